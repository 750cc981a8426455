// How the numeric phase of single entries is laid out for a GPU.
//
// A *parcel* is the rows of one lane group. They are part of one task of the solve with L, so none
// needs another, and together they fit the group's scratch.
//
// A parcel has a list of *moves* for each lane, which the lanes take together in *rounds*. A step
// (see elimination.hpp) is a division and then its updates, dealt out to the row's lanes from a new
// round on. A *flight* is the rounds that are loaded and waited for together. The lists are padded
// in front, since the last rounds are the likeliest to wait.
#pragma once

#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail::factor {

struct alignas(16) RowParcel {
  static constexpr int unplanned = -1;

  std::int64_t first_slot;
  std::int64_t first_flight;
  int rounds;  ///< `unplanned` if its rows must search for their updates
  int rows;
  int lane_shift;  ///< log2 of the neighbouring lanes that share a row
};

/// A move reads the entry `source` places after the step's pivot, and changes the entry `target` of
/// its own row. If that is the step's entry, it is divided by the pivot, or for Cholesky first set
/// from its mirror image.
struct Move {
  static constexpr int no_target = 255;
  static constexpr int most_source = 127;

  std::uint32_t bits;

  KOKKOS_FORCEINLINE_FUNCTION static std::uint16_t pack(bool opens, int source, int target) {
    return static_cast<std::uint16_t>((opens ? 1 << 15 : 0) | source << 8 | (no_target - target));
  }

  /// 1 in the first round of a step.
  KOKKOS_FORCEINLINE_FUNCTION int opens() const { return static_cast<int>(bits >> 15U & 1U); }
  KOKKOS_FORCEINLINE_FUNCTION int source() const { return static_cast<int>(bits >> 8U & 127U); }
  KOKKOS_FORCEINLINE_FUNCTION int target() const { return static_cast<int>(~bits & 255U); }
};

/// One lane's moves of a flight. All zeros do nothing.
struct alignas(16) Flight {
  static constexpr int rounds = 8;

  std::uint16_t moves[rounds];
};

/// The entries that a group's scratch holds.
template <class Exec>
inline constexpr int held_entries = tuning::held_per_lane* Lanes<Exec>::width;

/// A lane's place in its parcel. One without a row gets the last row, without entries.
template <class Exec, class Index>
struct ParcelLane {
  using L = Lanes<Exec>;

  /// `rows` has the caller's row in each slot.
  KOKKOS_FORCEINLINE_FUNCTION ParcelLane(const RowParcel& parcel, const Index* rows,
                                         const FactorRows<Index>& f)
      : parts(1 << parcel.lane_shift), part(L::id() & (parts - 1)) {
    const int which = L::id() >> parcel.lane_shift;
    row = f.own(rows[parcel.first_slot + min(which, parcel.rows - 1)]);
    first = f.offsets[row];
    length = which < parcel.rows ? f.offsets[row + 1] - first : 0;
    steps = which < parcel.rows ? f.diagonals[row] - first : 0;
  }

  int parts;  ///< the lanes of its row
  int part;
  Index row;
  Index first;  ///< the position of the row's first entry
  Index length;
  Index steps;
};

}  // namespace spalier::detail::factor
