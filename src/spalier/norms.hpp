// row_sums, row_norms and frobenius_norm.
//
// A is a sparse matrix of any format, with any adaptors, triangles included. Its repeats are first
// added up, as by `to_csr`. All other sums are in double precision, and have the same bits on every
// run. Each call throws as `to_csr` does, and waits.
#pragma once

#include <spalier/ops/entrywise/norms.hpp>

namespace spalier {

/// The sum of the magnitudes, the root of the sum of their squares, or the largest of them.
enum class Norm { one, two, infinity };

/// d(i) = the sum of row i of A. d is a rank-1 View with an entry for each row, and is complex if A
/// is. transposed(A) gives the sums of the columns.
///
/// Before it writes, it throws `invalid_size`; `invalid_value` if d shares memory with A; and
/// `overflow`, with the row, if the sum of finite values is too large for d. Waits.
template <class Exec, class Matrix, class Vector>
void row_sums(const Exec& exec, const Matrix& A, const Vector& d, const Options& options = {}) {
  using Plain = detail::Unwrapped<Matrix>;
  constexpr bool accepted = [] {
    if constexpr (detail::is_matrix_for<Exec, Plain>()) {
      return detail::is_output_holding<Exec, Vector, detail::ValueOf<Plain>>();
    } else {
      return false;
    }
  }();
  static_assert(accepted,
                "spalier::row_sums takes an execution space instance, a sparse matrix that is not "
                "prepared, and a writable rank-1 View that is a Kokkos::complex if the matrix is, "
                "both in memory that the instance can access");
  if constexpr (accepted) {
    using Total = detail::entrywise::PlainSum<detail::SumOf<detail::ValueOf<Plain>, double>>;
    const detail::entrywise::CallOn<Exec, Matrix> c("row_sums", A, options);
    detail::entrywise::write_row_totals<Total>(c, exec, detail::as_output(c.call, "d", d));
  }
}

/// d(i) = that norm of row i of A. d is a rank-1 View with an entry for each row, and may be real
/// where A is complex. Nothing overflows or underflows on the way, and a row with a NaN gives NaN.
///
/// Throws as `row_sums` does. Waits.
template <class Exec, class Matrix, class Vector>
void row_norms(const Exec& exec, const Matrix& A, Norm norm, const Vector& d,
               const Options& options = {}) {
  namespace entrywise = detail::entrywise;
  constexpr bool accepted = detail::is_matrix_for<Exec, detail::Unwrapped<Matrix>>() &&
                            detail::is_output_for<Exec, Vector>();
  static_assert(accepted,
                "spalier::row_norms takes an execution space instance, a sparse matrix that is not "
                "prepared, a Norm, and a writable rank-1 View, in memory that it can access");
  if constexpr (accepted) {
    const entrywise::CallOn<Exec, Matrix> c("row_norms", A, options);
    detail::check_enumerator(c.call.name(), "Norm", norm, Norm::infinity);
    const auto norms = detail::as_output(c.call, "d", d);
    if (norm == Norm::one) entrywise::write_row_totals<entrywise::OneNorm>(c, exec, norms);
    if (norm == Norm::two) entrywise::write_row_totals<entrywise::TwoNorm>(c, exec, norms);
    if (norm == Norm::infinity)
      entrywise::write_row_totals<entrywise::InfinityNorm>(c, exec, norms);
  }
}

/// The root of the sum of the squared magnitudes of A's entries: a double if A is in double
/// precision, and otherwise a float. Nothing overflows or underflows on the way. Throws
/// `overflow` if A is finite, but the result is too large for its type. Waits.
template <class Exec, class Matrix>
auto frobenius_norm(const Exec& exec, const Matrix& A, const Options& options = {}) {
  using Plain = detail::Unwrapped<Matrix>;
  constexpr bool accepted = detail::is_matrix_for<Exec, Plain>();
  static_assert(accepted,
                "spalier::frobenius_norm takes an execution space instance, and a sparse matrix "
                "that is not prepared, in memory that it can access");
  if constexpr (accepted) {
    const detail::entrywise::CallOn<Exec, Matrix> c("frobenius_norm", A, options);
    return detail::entrywise::norm_of_all(c, exec);
  }
}

}  // namespace spalier
