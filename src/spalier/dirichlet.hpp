// apply_dirichlet: fixes some unknowns of a linear system, in place.
#pragma once

#include <spalier/ops/entrywise/dirichlet.hpp>

namespace spalier {

/// Changes A and b so that the solution of A x = b has x(rows(k)) = values(k). Those rows and
/// columns of A become the identity's, b(rows(k)) becomes values(k), and every other b(i) loses the
/// sum of A(i, rows(k)) values(k). So a symmetric A stays symmetric. The pattern stays, with stored
/// zeros.
///
/// A is a square matrix of any format, without adaptors. `rows` is a rank-1 View of integers that
/// count from 0, and may name a row again with an equal value. `values` and b are rank-1 Views. The
/// last bits of b may differ from run to run, unless Options::reproducible is set.
///
/// Before it writes, it throws `invalid_size`; `invalid_pattern` for a fault in A, for a row that
/// is out of range, or for one that stores no diagonal entry; `invalid_value` if a row is given two
/// values or operands share memory; and `overflow` if a new entry of b is too large for
/// it. Waits.
template <class Exec, class Rows, class Values, class Matrix, class Vector>
void apply_dirichlet(const Exec& exec, const Rows& rows, const Values& values, const Matrix& A,
                     const Vector& b, const Options& options = {}) {
  constexpr bool accepted = [] {
    if constexpr (detail::entrywise::is_editable<Exec, Matrix>() &&
                  detail::is_index_list_for<Exec, Rows>() && detail::is_input_for<Exec, Values>()) {
      using Terms = detail::SumOf<detail::ValueOf<Matrix>, detail::ValueOf<Values>>;
      return detail::is_output_holding<Exec, Vector, Terms>();
    } else {
      return false;
    }
  }();
  static_assert(accepted,
                "spalier::apply_dirichlet takes an execution space instance, rank-1 Views of "
                "integers and of values, a matrix without adaptors whose values are not const, and "
                "a writable rank-1 View that is a Kokkos::complex if either is, all in memory that "
                "the instance can access");
  if constexpr (accepted) {
    const detail::entrywise::CallOn<Exec, Matrix> c("apply_dirichlet", A, options);
    detail::entrywise::fix_rows<detail::kernel_format<Matrix>>(
        c, exec, detail::as_list(c.call, "rows", rows), detail::as_input(c.call, "values", values),
        A.values().data(), detail::as_output(c.call, "b", b), options.reproducible);
  }
}

}  // namespace spalier
