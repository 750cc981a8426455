// Finds the square blocks of which a CSR pattern consists.
#pragma once

#include <spalier/formats/patterns.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::spmv {

/// Blocks of 6 x 6 or 8 x 8 count as smaller ones.
inline constexpr int largest_half_side = 5;

/// Counts the rows, of every `step`-th, that do not consist of whole, aligned blocks.
template <class Index>
struct CountMisfitRows {
  CsrPattern<Index> a;
  int side;
  std::int64_t step;

  KOKKOS_FUNCTION void operator()(std::int64_t item, std::int64_t& misfits) const {
    const std::int64_t row = item * step;
    const std::int64_t leader = a.offsets[row - row % side];
    const std::int64_t begin = a.offsets[row];
    const std::int64_t length = a.offsets[row + 1] - begin;
    bool fits = length % side == 0 && length == a.offsets[row - row % side + 1] - leader;
    for (std::int64_t k = 0; fits && k < length; k += side) {
      const Index first = a.column(leader + k);
      fits = first % side == 0;
      for (int j = 0; j < side; ++j) fits &= a.column(begin + k + j) - j == first;
    }
    misfits += fits ? 0 : 1;
  }
};

/// The side of the largest blocks that make up `a`, or 1. Its rows are in order. Waits.
template <class Exec, class Index>
int block_side_of(const Exec& exec, const CsrPattern<Index>& a) {
  constexpr std::int64_t samples = 64;
  const auto fits = [&](int side, std::int64_t step) {
    return reduce<Kokkos::Sum, std::int64_t>("spalier::pattern::block_side", exec,
                                             divide_up(a.rows, step),
                                             CountMisfitRows<Index>{a, side, step}) == 0;
  };
  for (int side = largest_half_side; side > 1; --side) {
    if (a.rows % side == 0 && a.nnz % (side * side) == 0 &&
        fits(side, divide_up(a.rows, samples)) && fits(side, 1))
      return side;
  }
  return 1;
}

}  // namespace spalier::detail::spmv
