// The algebra of elimination.hpp for square blocks, each stored row by row. A pivot is inverted
// once, by Gauss-Jordan elimination, so that a step and a solve only multiply.
#pragma once

#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/factor/parameters.hpp>

namespace spalier::detail::factor {

template <class Number>
struct Blocks {
  static constexpr int resident_groups = tuning::resident_block_groups;

  Number* values;
  Number* inverses;  ///< of each row's pivot
  int side;

  /// entry = source pivot⁻¹, with the source's adjoint if it is the entry's mirror image.
  KOKKOS_INLINE_FUNCTION void divide(std::int64_t entry, std::int64_t source,
                                     std::int64_t /*pivot*/, std::int64_t pivot_row) const {
    const bool mirrors = source != entry;
    const Number* const from = block(values, source);
    const Number* const inverse = block(inverses, pivot_row);
    for (int i = 0; i < side; ++i) {
      Number row[largest_side];
      for (int j = 0; j < side; ++j)
        row[j] = conjugate_if(mirrors, from[mirrors ? j * side + i : i * side + j]);
      for (int j = 0; j < side; ++j) block(values, entry)[i * side + j] = dot(row, inverse + j);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION const Number* multiplier(std::int64_t entry) const {
    return block(values, entry);
  }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(std::int64_t target, const Number* times,
                                            std::int64_t source) const {
    Number* const to = block(values, target);
    const Number* const from = block(values, source);
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) to[i * side + j] -= dot(times + i * side, from + j);
    }
  }

  /// Inverts a pivot. Returns the first of its columns that breaks down, or -1. Cholesky keeps the
  /// order of the rows, since only then do the pivots tell whether the block is positive definite.
  KOKKOS_INLINE_FUNCTION int finish(std::int64_t pivot, std::int64_t row, bool cholesky) const {
    Number* const a = block(inverses, row);
    for (int k = 0; k < side * side; ++k) a[k] = block(values, pivot)[k];
    int swapped_with[largest_side];
    for (int k = 0; k < side; ++k) {
      swapped_with[k] = cholesky ? k : largest_in_column(a, k);
      swap_lines(a + k * side, a + swapped_with[k] * side, 1);
      if (is_breakdown(a[k * side + k], cholesky)) return k;
      clear_column(a, k);
    }
    for (int k = side - 1; k >= 0; --k) swap_lines(a + k, a + swapped_with[k], side);
    return -1;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Number* block(Number* all, std::int64_t number) const {
    return all + number * side * side;
  }

  KOKKOS_FORCEINLINE_FUNCTION Number dot(const Number* row, const Number* column) const {
    Number sum = row[0] * column[0];
    for (std::int64_t k = 1; k < side; ++k) sum += row[k] * column[k * side];
    return sum;
  }

  /// The row from k on whose entry in column k has the largest part.
  KOKKOS_INLINE_FUNCTION int largest_in_column(const Number* a, int k) const {
    const auto size = [&](int i) {
      return max(std::fabs(part_of(a[i * side + k], 0)), std::fabs(part_of(a[i * side + k], 1)));
    };
    int best = k;
    for (int i = k + 1; i < side; ++i) best = size(i) > size(best) ? i : best;
    return best;
  }

  KOKKOS_INLINE_FUNCTION void swap_lines(Number* one, Number* other, std::int64_t stride) const {
    for (std::int64_t k = 0; k < side && one != other; ++k) {
      const Number kept = one[k * stride];
      one[k * stride] = other[k * stride];
      other[k * stride] = kept;
    }
  }

  /// Column k of the identity takes the place of the column that is cleared.
  KOKKOS_INLINE_FUNCTION void clear_column(Number* a, int k) const {
    const Number pivot = a[k * side + k];
    a[k * side + k] = Number(1);
    for (int i = 0; i < side; ++i) {
      if (i == k) continue;
      const Number times = quotient(a[i * side + k], pivot);
      a[i * side + k] = Number(0);
      for (int j = 0; j < side; ++j) a[i * side + j] -= times * a[k * side + j];
    }
    for (int j = 0; j < side; ++j) a[k * side + j] = quotient(a[k * side + j], pivot);
  }
};

}  // namespace spalier::detail::factor
