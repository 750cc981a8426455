// submatrix, prune and select: a new matrix from some of the entries of another.
//
// A is a sparse matrix of any format, with any adaptors, triangles included. Its repeats are added
// up first. Rows and columns count from 0, whatever A's base.
//
// The result is a sorted CsrMatrix with the base of `options`, in the memory of `exec`, and shares
// nothing with A. It has A's types, unless the call names others: submatrix<int,
// std::int64_t>(...). Each call throws as `to_csr` does, and waits.
#pragma once

#include <spalier/ops/entrywise/select.hpp>
#include <spalier/ops/entrywise/submatrix.hpp>

namespace spalier {

/// The matrix whose entry (i, j) is A(rows(i), cols(j)). Each of `rows` and `cols` is a rank-1 View
/// of integers, in any order and with any repeats; a Kokkos::pair or std::pair(first, last),
/// without `last`; or Kokkos::ALL. With one permutation as both, it reorders A.
///
/// Throws `invalid_pattern` with the place of an index that is out of range, and `invalid_size` for
/// such a range. Waits.
template <class Index = void, class Offset = void, class Exec, class Matrix, class Rows, class Cols>
auto submatrix(const Exec& exec, const Matrix& A, const Rows& rows, const Cols& cols,
               const Options& options = {}) {
  namespace entrywise = detail::entrywise;
  if constexpr (entrywise::accepts_selection<Exec, Matrix, Index, Offset>()) {
    constexpr bool accepted =
        entrywise::is_choice_for<Exec, Rows> && entrywise::is_choice_for<Exec, Cols>;
    static_assert(
        accepted,
        "spalier::submatrix: rows and cols must each be Kokkos::ALL, a pair of integers, or "
        "a rank-1 View of 32- or 64-bit integers in memory that the instance can access");
    if constexpr (accepted) {
      using Signed = detail::IndexOf<detail::Unwrapped<Matrix>>;
      const entrywise::CallOn<Exec, Matrix> c("submatrix", A, options);
      const auto of_rows = entrywise::checked_choice<Signed>(c.call, exec, "rows", rows, c.rows());
      const auto of_cols = entrywise::checked_choice<Signed>(c.call, exec, "cols", cols, c.cols());
      return entrywise::take_submatrix<entrywise::NewCsrFrom<Exec, Matrix, Index, Offset>>(
          c, exec, of_rows, of_cols, options.base);
    }
  }
}

/// A without the entries whose magnitude is at most `tolerance`. So a tolerance of 0 drops the
/// stored zeros. A NaN stays.
///
/// Throws `invalid_value` if the tolerance is NaN. Waits.
template <class Index = void, class Offset = void, class Exec, class Matrix>
auto prune(const Exec& exec, const Matrix& A, double tolerance, const Options& options = {}) {
  namespace entrywise = detail::entrywise;
  if constexpr (entrywise::accepts_selection<Exec, Matrix, Index, Offset>()) {
    const entrywise::CallOn<Exec, Matrix> c("prune", A, options);
    if (detail::FloatBits<double>(tolerance).is_nan())
      c.call.fail(ErrorCode::invalid_value, "the tolerance is NaN");
    return entrywise::keep_large_entries<entrywise::NewCsrFrom<Exec, Matrix, Index, Offset>>(
        c, exec, tolerance, options.base);
  }
}

/// The entries of A for which keep(row, col, value) is true. `keep` is a functor or a KOKKOS_LAMBDA
/// that runs on `exec`. It is called once for each entry, in no fixed order. Waits.
template <class Index = void, class Offset = void, class Exec, class Matrix, class Keep>
auto select(const Exec& exec, const Matrix& A, const Keep& keep, const Options& options = {}) {
  namespace entrywise = detail::entrywise;
  if constexpr (entrywise::accepts_selection<Exec, Matrix, Index, Offset>()) {
    using Signed = detail::IndexOf<detail::Unwrapped<Matrix>>;
    constexpr bool accepted = std::is_invocable_r_v<bool, const Keep&, Signed, Signed,
                                                    detail::ValueOf<detail::Unwrapped<Matrix>>>;
    static_assert(accepted,
                  "spalier::select: keep(row, col, value) must be const, take two integers and one "
                  "of the matrix's values, and return a bool");
    if constexpr (accepted) {
      const entrywise::CallOn<Exec, Matrix> c("select", A, options);
      return entrywise::keep_entries<entrywise::NewCsrFrom<Exec, Matrix, Index, Offset>>(
          c, exec, keep, options.base);
    }
  }
}

}  // namespace spalier
