// Finds the diagonals of a symmetric stencil, and builds their half storage (see
// half_diagonals.hpp).
#pragma once

#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/ops/spmv/cpu/half_diagonals_product.hpp>
#include <spalier/ops/spmv/gpu/half_diagonals_product.hpp>
#include <spalier/ops/spmv/half_layout.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace spalier::detail::spmv {

/// Each node adds the distances to its later neighbours to a short list. One more than fit ends it.
template <class Index>
struct ListDiagonals {
  CsrPattern<Index> a;
  int side;
  int* distances;  ///< 0 where there is none yet

  KOKKOS_FUNCTION void operator()(std::int64_t node) const {
    const std::int64_t row = node * side;
    for (std::int64_t k = a.offsets[row + 1] - side; k >= a.offsets[row] && a.column(k) > row;
         k -= side) {
      const auto distance = static_cast<int>(a.column(k) - row);
      int place = 0;
      for (; place < most_half_diagonals; ++place) {
        int held = load_relaxed(distances + place);
        if (held == 0) held = Kokkos::atomic_compare_exchange(distances + place, 0, distance);
        if (held == 0 || held == distance) break;
      }
      if (place == most_half_diagonals) return;
    }
  }
};

/// Gives a row's values their origins. A neighbour that does not exist gets the 1 of a unit
/// diagonal, which is never used.
template <class Index>
struct WriteDiagonals {
  CsrPattern<Index> a;
  Positions entry_origins;
  OriginCodes codes;
  HalfDiagonalsRef half;
  void* masks;
  PositionWriter origins;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t first = row - row % half.side;
    const std::int64_t end = a.offsets[row + 1];
    std::int64_t entry = a.offsets[row];
    std::uint32_t mask = 0;
    for (int k = 0; k < half.count; ++k) {
      const DiagonalStep step = half.steps[k];
      const bool exists = entry < end && a.column(entry) == first + step.column;
      if (!step.is_mirror())
        origins.set(step.value + row, exists ? entry_origins.or_itself(entry) : codes.unit());
      mask |= exists ? 1U << (k / half.side) : 0;
      entry += exists ? 1 : 0;
    }
    if (row != first) return;
    if (half.has_byte_masks) {
      static_cast<std::uint8_t*>(masks)[row / half.side] = static_cast<std::uint8_t>(mask);
    } else {
      static_cast<std::uint32_t*>(masks)[row / half.side] = mask;
    }
  }
};

/// Gives an origin to the unused values after each block diagonal.
struct WriteGaps {
  std::int64_t used;
  std::int64_t gap;
  std::int64_t origin;
  PositionWriter origins;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    origins.set((k / gap + 1) * used + k, origin);
  }
};

template <class Exec, class Index>
class HalfDiagonalsLayout : public HalfLayout<Exec, HalfDiagonalsRef> {
 public:
  /// `whole` is symmetric, has each row in order, and consists of blocks with that side. Gives
  /// nothing if it has repeats or too many diagonals, or would need over `most_values`. Waits.
  static std::optional<HalfDiagonalsLayout> of(const Exec& exec, const MappedCsr<Index>& whole,
                                               Mirror mirror, OriginCodes codes, int side,
                                               std::int64_t most_values);

  std::int64_t bytes() const { return steps_.bytes() + masks_.bytes(); }
  std::string describe() const {
    const HalfDiagonalsRef& a = this->ref_;
    return join("a stencil of ", a.count / a.side, " points",
                a.side > 1 ? join(" with blocks of ", a.side, " x ", a.side) : "", ", of which ",
                a.count / a.side / 2 + 1, " are stored");
  }

 private:
  /// The distances in rows, rising from 0. Past the limit, some are missing. Waits.
  static std::vector<int> distances_of(const Exec& exec, const CsrPattern<Index>& a, int side) {
    const auto listed =
        allocate_zeros<int>("spalier::half_diagonals::distances", exec, most_half_diagonals);
    for_each("spalier::half_diagonals::list", exec, a.rows / side,
             ListDiagonals<Index>{a, side, listed.data()});
    std::vector<int> distances(most_half_diagonals + 1);
    read_on_host(exec, listed.data(), distances.data(), most_half_diagonals);
    std::sort(distances.begin(), distances.end());
    distances.erase(std::unique(distances.begin(), distances.end()), distances.end());
    return distances;
  }

  /// From one block diagonal to the next. On a CPU, those of a grid with a round size would
  /// otherwise all meet in the same sets of the caches.
  static std::int64_t pitch_of(std::int64_t values) {
    return is_cpu<Exec> ? round_up(values, cpu_tuning::diagonal_period) + cpu_tuning::diagonal_gap
                        : values;
  }

  /// The steps in the order of their columns.
  static std::vector<DiagonalStep> steps_of(const std::vector<int>& distances, int side,
                                            std::int64_t rows) {
    const int stored = static_cast<int>(distances.size());
    std::vector<DiagonalStep> steps;
    for (int point = 1 - stored; point < stored; ++point) {
      const int distance = point < 0 ? -distances[-point] : distances[point];
      const std::int64_t diagonal = std::abs(point) * pitch_of(rows * side);
      for (int j = 0; j < side; ++j) {
        steps.push_back({distance + j, static_cast<std::uint32_t>(
                                           diagonal + (point < 0 ? distance + j : j * rows))});
      }
    }
    return steps;
  }

  Array<DiagonalStep> steps_;
  Array<unsigned char> masks_;
};

template <class Exec, class Index>
auto HalfDiagonalsLayout<Exec, Index>::of(const Exec& exec, const MappedCsr<Index>& whole,
                                          Mirror mirror, OriginCodes codes, int side,
                                          std::int64_t most_values)
    -> std::optional<HalfDiagonalsLayout> {
  const CsrPattern<Index>& a = whole.pattern;
  // A row plus a distance must fit an int.
  if (a.rows > std::numeric_limits<int>::max() / 2) return {};
  const std::vector<int> distances = distances_of(exec, a, side);
  const auto stored = static_cast<std::int64_t>(distances.size());
  const std::int64_t values = stored * pitch_of(side * a.rows);
  if (distances.size() > most_half_diagonals || stored * side * a.rows > most_values ||
      values > std::numeric_limits<std::uint32_t>::max() ||
      Merge<Exec, Index>(exec, whole).has_repeats())
    return {};

  std::vector<DiagonalStep> steps = steps_of(distances, side, a.rows);
  const int count = static_cast<int>(steps.size());
  const bool has_byte_masks = count / side <= 8;
  steps.resize(round_up(count, gpu_tuning::diagonal_unroll));
  HalfDiagonalsLayout layout;
  layout.steps_ = allocate<DiagonalStep>("spalier::half_diagonals::steps", exec,
                                         static_cast<std::int64_t>(steps.size()));
  write_from_host(exec, steps.data(), layout.steps_.data(), layout.steps_.size());
  layout.masks_ = allocate<unsigned char>("spalier::half_diagonals::masks", exec,
                                          a.rows / side * (has_byte_masks ? 1 : 4));
  layout.ref_ = {static_cast<int>(a.rows),
                 side,
                 count,
                 layout.steps_.data(),
                 layout.masks_.data(),
                 has_byte_masks,
                 mirror == Mirror::hermitian};
  const PositionWriter origins = layout.allocate_origins(exec, values, codes.largest(mirror));
  const std::int64_t gap = values / stored - side * a.rows;
  for_each("spalier::half_diagonals::gaps", exec, stored * gap,
           WriteGaps{side * a.rows, gap, codes.unit(), origins});
  for_each("spalier::half_diagonals::write", exec, a.rows,
           WriteDiagonals<Index>{a, whole.origins.reader(), codes, layout.ref_,
                                 layout.masks_.data(), origins});
  fence(exec, "spalier::half_diagonals");
  return layout;
}

}  // namespace spalier::detail::spmv
