// How a matrix is stored by colour, and what a pass does for each row.
//
// The rows are sorted by colour, and a row's place is its *slot*. The lower and the upper triangle
// of that order are two CSR matrices, so a pass reads only what it needs. Their columns are the
// caller's: x is updated where it lies, which saves permuting it in and out.
//
// On a GPU the rows of a colour get a power of two of lanes each, and a *slice* is the rows of one
// lane group. Its entries stay in their stretch of the CSR arrays, but are stored step by step
// without padding, as in ops/spmv/gpu/slices.hpp. Rows that are far too long follow the others.
#pragma once

#include <spalier/formats/positions.hpp>
#include <spalier/ops/smooth/tuning.hpp>
#include <spalier/ops/solve/pivot.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail::smooth {

/// If the band allows it, a column is stored as its distance from the row.
using NearColumn = std::int16_t;

/// The rows of a colour, and the teams that take them.
struct alignas(16) ColorRange {
  std::int64_t first_slot;
  std::int64_t end_slot;
  int first_team;
  int end_team;
  int lanes_log2;  ///< of the lanes that share a row
};

/// A lane's place in the slice of the given lane group of a colour.
template <class Exec>
struct SliceLane {
  using L = Lanes<Exec>;

  KOKKOS_FORCEINLINE_FUNCTION SliceLane(const ColorRange& color, std::int64_t group)
      : lanes_log2(color.lanes_log2),
        place(L::id() & ((1 << lanes_log2) - 1)),
        slot(min(color.first_slot + ((group * L::width + L::id()) >> lanes_log2), color.end_slot)),
        exists(slot < color.end_slot) {}

  /// Calls visit(owner, first, step, count) for the short rows together, and then for each long
  /// one. This lane takes `count` entries of a row, from its `first` on and `step` apart. `owner`
  /// is a long row's first lane, or -1.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_stretch(std::int64_t length, const Visit& visit) const {
    const bool is_long =
        lanes_log2 < floor_log2(L::width) && length > (tuning::most_steps << lanes_log2);
    typename L::Mask long_rows = L::ballot(is_long && place == 0);
    int owner = -1;
    std::int64_t count = is_long ? 0 : (length - place + (1 << lanes_log2) - 1) >> lanes_log2;
    SPALIER_NO_UNROLL
    for (;;) {
      visit(owner, owner < 0 ? place : L::id(), owner < 0 ? 1 << lanes_log2 : L::width, count);
      if (long_rows == 0) return;
      owner = lowest_bit(long_rows);
      long_rows &= long_rows - 1;
      count = divide_up(L::shuffle(length, owner) - L::id(), L::width);
    }
  }

  int lanes_log2;
  int place;
  std::int64_t slot;
  bool exists;
};

template <class Value>
struct ColoredTriangle {
  Positions offsets = {};  ///< empty if the pass does not read this triangle
  const void* columns = nullptr;
  const Value* values = nullptr;
};

/// A pass (see half_sweep.hpp), or the residual after one.
template <class Value, class Index, class Sum>
struct ColoredPass {
  const Index* rows;    ///< the row in each slot
  const Value* pivots;  ///< the diagonal entry in each slot
  bool has_near_columns;
  Sum* x;
  const Sum* b = nullptr;  ///< null if `kept` holds it
  ColoredTriangle<Value> stale = {};
  ColoredTriangle<Value> fresh = {};
  /// For each slot, minus the fresh sum of the pass before; plus b, if that pass had `keeps_b`.
  const Sum* kept = nullptr;
  Sum* keep = nullptr;
  bool keeps_b = false;
  bool reads_x = false;
  RealOf<Sum> damping = 1;
  Sum* r = nullptr;  ///< if it is not null, x stays, and the residual goes here

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t slot, std::int64_t row, Sum stale_sum,
                                         Sum fresh_sum) const {
    const Value pivot = pivots[slot];
    const Sum given = b != nullptr ? b[row] : Sum(0);
    const Sum old = reads_x ? x[row] : Sum(0);
    const Sum rest = given + (kept != nullptr ? kept[slot] : Sum(0)) - stale_sum - fresh_sum;
    if (r != nullptr) {
      r[row] = rest - multiply<Sum>(pivot, old);
      return;
    }
    if (keep != nullptr) keep[slot] = (keeps_b ? given : Sum(0)) - fresh_sum;
    const Sum solved = solve::Pivot<Value, Sum>(pivot).divide(rest);
    x[row] = damping == 1 ? solved : old + (solved - old) * damping;
  }
};

}  // namespace spalier::detail::smooth
