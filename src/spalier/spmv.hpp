// spmv and spmv_dot: a sparse matrix times a dense vector.
#pragma once

#include <spalier/ops/prepared/spmv.hpp>
#include <spalier/ops/spmv/triangle_call.hpp>
#include <spalier/prepare.hpp>

namespace spalier {
namespace detail {

/// Stops compilation with one message, for the first argument whose type is wrong.
template <class Exec, class Alpha, class Matrix, class X, class Beta, class Z, class Y>
constexpr bool accepts_spmv() {
  using M = Unwrapped<Matrix>;
  constexpr bool matrix =
      is_matrix_for<Exec, M>() || (is_prepared_for<Exec, M> && !reads_a_triangle<Matrix>);
  constexpr bool vectors =
      is_input_for<Exec, X>() && is_input_for<Exec, Z>() && is_output_for<Exec, Y>();
  constexpr bool has_columns = view_rank<X>() > 1 || view_rank<Z>() > 1 || view_rank<Y>() > 1;
  if constexpr (!is_execution_space<Exec>) {
    static_assert(is_execution_space<Exec>,
                  "spalier::spmv: the first argument must be an execution space instance");
  } else if constexpr (!matrix) {
    static_assert(matrix,
                  "spalier::spmv: A must be a matrix in memory that the instance can access, or "
                  "one prepared for its execution space and with no adaptor but transposed, "
                  "adjoint or conjugated");
  } else if constexpr (has_columns) {
    static_assert(!has_columns, "spalier::spmv takes Views of rank 1; for rank 2, call spmm");
  } else if constexpr (!vectors) {
    static_assert(vectors,
                  "spalier::spmv: x, z and y must be rank-1 Views of a value type "
                  "(Kokkos::complex, not std::complex), in memory that "
                  "the instance can access, and y must not be const");
  } else {
    using Sum = SumOf<ValueOf<M>, typename X::non_const_value_type,
                      typename Z::non_const_value_type, typename Y::value_type>;
    constexpr bool fits = can_hold<typename Y::value_type, Sum>;
    constexpr bool scalars = is_scalar<Exec, Sum, Alpha>() && is_scalar<Exec, Sum, Beta>();
    static_assert(fits, "spalier::spmv: y must be complex if A, x or z is");
    static_assert(scalars || !fits,
                  "spalier::spmv: alpha and beta must be numbers, or rank-0 Views that the "
                  "instance can access, and "
                  "may be complex only if y is");
    return fits && scalars;
  }
  return false;
}

template <class Matrix, class Alpha, class X, class Beta, class Z, class Y>
auto spmv_operands(const Call& call, const Alpha& alpha, const Matrix& A, const X& x,
                   const Beta& beta, const Z& z, const Y& y) {
  using Ops = OperandsFor<ValueOf<Unwrapped<Matrix>>, ValueOf<X>, ValueOf<Z>, ValueOf<Y>>;
  const auto output = as_output(call, "y", y);
  return Ops{as_scalar<typename Ops::Sum>(call, "alpha", alpha),
             as_scalar<typename Ops::Sum>(call, "beta", beta),
             as_input(call, "x", x),
             as_input(call, "z", z),
             output,
             adaptors_of(A).op.conjugate};
}

template <class Exec, class Matrix, class Ops>
void run_spmv(const Call& call, const Exec& exec, const Matrix& A, const Ops& ops,
              const Options& options) {
  using Plain = Unwrapped<Matrix>;
  if constexpr (reads_a_triangle<Matrix>) {
    spmv::TriangleSpmv<Exec, ValueOf<Plain>, IndexOf<Plain>, Ops>::run(
        call, exec, as_ref(stored(whole_of(A))), adaptors_of(A), ops, options);
  } else if constexpr (is_matrix<Plain>) {
    spmv::PlainSpmv<Exec, kernel_format<Plain>, ValueOf<Plain>, IndexOf<Plain>, Ops>::run(
        call, exec, as_ref(stored(A)), op_of(A), ops, options);
  } else {
    prepared::PreparedSpmv<Exec, ValueOf<Plain>, IndexOf<Plain>, Ops>::run(
        call, exec, HandleAccess::state(call, stored(A)), op_of(A), ops, options);
  }
}

}  // namespace detail

/// y = alpha A x + beta z, in one pass. With alpha = -1 and beta = 1, y is the residual of z.
///
/// A is a matrix of any format or a PreparedMatrix, as it is or transposed, adjoint or conjugated.
/// Of a format, it may also be a triangle, or `symmetric` or `hermitian` of one.
/// The vectors are rank-1 Views of any stride. The scalars are numbers, or rank-0 Views that are
/// read when the kernel runs. Sums use the widest type among A and the vectors. If beta is 0, z is
/// not read; if alpha is 0, neither A nor x is. z may be y; otherwise y shares no element with any
/// input.
///
/// Throws `invalid_size`, `invalid_value` or `not_supported` before it writes. A plain matrix's
/// indices are trusted, unless the vendor is forced or the environment has SPALIER_CHECK=1; only
/// then does the call wait. Once warm, it allocates nothing.
template <class Exec, class Alpha, class Matrix, class X, class Beta, class Z, class Y,
          class = std::enable_if_t<detail::is_view<Y>>>
void spmv(const Exec& exec, const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta,
          const Z& z, const Y& y, const Options& options = {}) {
  if constexpr (detail::accepts_spmv<Exec, Alpha, Matrix, X, Beta, Z, Y>()) {
    const detail::Call call("spmv", options);
    detail::run_spmv(call, exec, A, detail::spmv_operands(call, alpha, A, x, beta, z, y), options);
  }
}

/// y = alpha A x + beta y: the form above, with z = y.
template <class Exec, class Alpha, class Matrix, class X, class Beta, class Y>
void spmv(const Exec& exec, const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta,
          const Y& y, const Options& options = {}) {
  static_assert(detail::is_view<Y>, "spalier::spmv: y must be a rank-1 View");
  if constexpr (detail::is_view<Y>) spalier::spmv(exec, alpha, A, x, beta, y, y, options);
}

/// y = alpha A x + beta y, and then result = the sum of conj(w(i)) y(i). With w = x it is the
/// curvature of conjugate gradients, and with w = y the squared norm of the new y.
///
/// w is a rank-1 View with an entry for each row, and may be x or y. `result` is a rank-0 View in
/// memory that `exec` can access, and is complex if w or y is. The terms are added in double
/// precision, and the result is as reproducible as the product. Most prepared matrices, and CSR
/// that is not transposed, add them in the product's own pass.
///
/// It is otherwise like `spmv`, and also throws `invalid_value` if `result` shares memory with an
/// operand. It does not wait.
template <class Exec, class Alpha, class Matrix, class X, class Beta, class W, class Y,
          class Result>
void spmv_dot(const Exec& exec, const Alpha& alpha, const Matrix& A, const X& x, const Beta& beta,
              const W& w, const Y& y, const Result& result, const Options& options = {}) {
  if constexpr (detail::accepts_spmv<Exec, Alpha, Matrix, X, Beta, Y, Y>()) {
    constexpr bool accepted = [] {
      if constexpr (detail::is_input_for<Exec, W>()) {
        using Terms = detail::SumOf<detail::ValueOf<W>, detail::ValueOf<Y>>;
        return detail::is_output_holding<Exec, Result, Terms, 0>();
      } else {
        return false;
      }
    }();
    static_assert(
        accepted,
        "spalier::spmv_dot: w must be a rank-1 View, and result a writable rank-0 View that "
        "is a Kokkos::complex if w or y is, both in memory that the instance can access");
    if constexpr (accepted) {
      const detail::Call call("spmv_dot", options);
      auto ops = detail::spmv_operands(call, alpha, A, x, beta, y, y);
      if (result.data() == nullptr)
        call.fail(ErrorCode::invalid_value, "result is a View without memory");
      using Ops = detail::Dotted<decltype(ops), detail::ValueOf<W>, detail::ValueOf<Result>>;
      detail::run_spmv(call, exec, A, Ops{ops, detail::as_input(call, "w", w), result.data()},
                       options);
    }
  }
}

}  // namespace spalier
