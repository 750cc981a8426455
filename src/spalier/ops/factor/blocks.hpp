// The algebra of elimination.hpp for square blocks, each stored row by row. A finished pivot is
// held as its own factors (pivot_block.hpp).
#pragma once

#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/factor/pivot_block.hpp>

namespace spalier::detail::factor {

template <class Number>
struct Blocks {
  static constexpr int resident_groups = tuning::resident_block_groups;

  Number* values;
  RowOrder* orders;  ///< of each row's pivot
  int side;

  /// entry = source pivot⁻¹, with the source's adjoint if it is the entry's mirror image.
  KOKKOS_INLINE_FUNCTION void divide(std::int64_t entry, std::int64_t source, std::int64_t pivot,
                                     std::int64_t pivot_row) const {
    const bool mirrors = source != entry;
    const Number* const from = block(source);
    const Number* const lu = block(pivot);
    const RowOrder order = orders[pivot_row];
    for (int i = 0; i < side; ++i) {
      Number line[largest_side];
      for (int j = 0; j < side; ++j) {
        Number rest = conjugate_if(mirrors, from[mirrors ? j * side + i : i * side + j]);
        for (int k = 0; k < j; ++k) rest -= line[k] * lu[k * side + j];
        line[j] = quotient(rest, lu[j * side + j]);
      }
      for (int j = side - 1; j >= 0; --j) {
        for (int k = j + 1; k < side; ++k) line[j] -= line[k] * lu[k * side + j];
        block(entry)[i * side + order[j]] = line[j];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION const Number* multiplier(std::int64_t entry) const {
    return block(entry);
  }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(std::int64_t target, const Number* times,
                                            std::int64_t source) const {
    Number* const to = block(target);
    const Number* const from = block(source);
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) to[i * side + j] -= dot(times + i * side, from + j);
    }
  }

  /// Factors a pivot in place. Returns the row within it that breaks down, or -1. Cholesky keeps
  /// the order of the rows, since only then do the pivots tell whether the block is positive
  /// definite.
  KOKKOS_INLINE_FUNCTION int finish(std::int64_t pivot, std::int64_t row, bool cholesky) const {
    Number* const a = block(pivot);
    RowOrder order;
    int fault = -1;
    for (int k = 0; k < side && fault < 0; ++k) {
      const int best = cholesky ? k : largest_in_column(a, k);
      order.exchange(k, best);
      for (int j = 0; j < side && best != k; ++j) {
        const Number kept = a[k * side + j];
        a[k * side + j] = a[best * side + j];
        a[best * side + j] = kept;
      }
      if (Scalars<Number>{a}.finish(k * side + k, k, cholesky) >= 0) fault = order[k];
      for (int i = k + 1; i < side; ++i) {
        const Number times = a[i * side + k] = quotient(a[i * side + k], a[k * side + k]);
        for (int j = k + 1; j < side; ++j) a[i * side + j] -= times * a[k * side + j];
      }
    }
    orders[row] = order;
    return fault;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Number* block(std::int64_t number) const {
    return values + number * side * side;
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
};

}  // namespace spalier::detail::factor
