// spmm: a sparse matrix times a dense one, or a dense matrix times a sparse one.
#pragma once

#include <spalier/ops/prepared/spmm.hpp>
#include <spalier/ops/spmm/call.hpp>
#include <spalier/ops/spmm/triangle_call.hpp>
#include <spalier/prepare.hpp>

namespace spalier {
namespace detail {

/// Stops compilation with one message, for the first argument whose type is wrong.
template <class Exec, class Alpha, class Matrix, class Dense, class Beta, class Z, class C>
constexpr bool accepts_spmm() {
  using Sparse = Unwrapped<Matrix>;
  constexpr bool sparse = reads_a_triangle<Matrix> ? is_matrix_for<Exec, Sparse>()
                                                   : is_sparse_batch_for<Exec, Sparse>() ||
                                                         is_prepared_for<Exec, Sparse>;
  constexpr bool factors = sparse && is_batch_for<Exec, Dense>();
  constexpr bool result =
      is_batch_for<Exec, Z>() && is_output_for<Exec, C, max(view_rank<C>(), 2)>();
  if constexpr (!is_execution_space<Exec>) {
    static_assert(is_execution_space<Exec>,
                  "spalier::spmm: the first argument must be an execution space instance");
  } else if constexpr (!factors) {
    static_assert(factors,
                  "spalier::spmm: of A and B, one must be a sparse matrix (plain, batched or "
                  "prepared for the execution space) and the other a View of rank 2 or more, in "
                  "memory that the instance can access; only a plain matrix may be a triangle; for "
                  "rank 1, call spmv, and for std::complex, write Kokkos::complex");
  } else if constexpr (!result) {
    static_assert(result,
                  "spalier::spmm: Z and C must be Views of rank 2 or more and of a value type "
                  "(Kokkos::complex, not std::complex), in "
                  "memory that the instance can access, and C must not be const");
  } else {
    using Sum = SumOf<ValueOf<Sparse>, typename Dense::non_const_value_type,
                      typename Z::non_const_value_type, typename C::value_type>;
    constexpr bool fits = can_hold<typename C::value_type, Sum>;
    constexpr bool scalars = is_scalar<Exec, Sum, Alpha>() && is_scalar<Exec, Sum, Beta>();
    static_assert(fits, "spalier::spmm: C must be complex if A, B or Z is");
    static_assert(scalars || !fits,
                  "spalier::spmm: alpha and beta must be numbers, or rank-0 Views that the "
                  "instance can access, and may be complex only if C is");
    return fits && scalars;
  }
  return false;
}

template <class Exec, class Alpha, class Matrix, class Dense, class Beta, class Z, class C>
void spmm_of(const Exec& exec, const Alpha& alpha, const Matrix& matrix, const Dense& dense,
             const Beta& beta, const Z& z, const C& c, spmm::Factors factors,
             const Options& options) {
  if constexpr (accepts_spmm<Exec, Alpha, Matrix, Dense, Beta, Z, C>()) {
    using Sparse = Unwrapped<Matrix>;
    const Sparse& sparse = stored(whole_of(matrix));
    using Value = ValueOf<Sparse>;
    using Index = IndexOf<Sparse>;
    using Ops = spmm::SpmmOperandsFor<Value, typename Dense::non_const_value_type,
                                      typename Z::non_const_value_type, typename C::value_type>;
    using Sum = typename Ops::Sum;
    const Call call("spmm", options);
    const auto output = as_dense_batch<typename Ops::C>(call, "C", c);
    const Ops ops{as_scalar<Sum>(call, "alpha", alpha), as_scalar<Sum>(call, "beta", beta),
                  as_dense_batch<const typename Ops::B>(call, factors.dense_letter(), dense),
                  as_dense_batch<const typename Ops::Z>(call, "Z", z), output};
    if constexpr (reads_a_triangle<Matrix>) {
      spmm::multiply_triangle(call, exec, as_ref(sparse), adaptors_of(matrix), factors, ops,
                              options);
    } else if constexpr (is_prepared_for<Exec, Sparse>) {
      prepared::PreparedSpmm<Exec, Value, Index, Ops>::run(
          call, exec, HandleAccess::state(call, sparse), factors, ops, options);
    } else {
      spmm::PlainSpmm<Exec, Value, Index, Ops>::run(
          call, exec, as_batch_ref(sparse), factors, ops, options,
          &spmv::PlainSpmv<Exec, kernel_format<Sparse>, Value, Index,
                           typename Ops::OfColumn>::run_natively);
    }
  }
}

}  // namespace detail

/// C = alpha A B + beta Z, in one pass. With alpha = -1 and beta = 1, C is the residual of Z.
///
/// One of A and B is a matrix of any format, a BatchedCsrMatrix or a PreparedMatrix, and the other
/// is a View; each as it is or transposed, adjoint or conjugated. A format may also be a
/// triangle, or `symmetric` or `hermitian` of one. The Views have any layout. Their
/// dimensions before the last two are a batch, and each input has C's batch or is broadcast.
/// Scalars and sums are as for `spmv`. If beta is 0, Z is not read; if alpha is 0, neither A nor B
/// is. Z may be C; otherwise C shares no element with any input.
///
/// Throws `invalid_size`, `invalid_value` or `not_supported` before it writes. A plain matrix's
/// indices are trusted, unless the vendor is forced or the environment has SPALIER_CHECK=1; only
/// then does the call wait. Once warm, it allocates nothing.
template <class Exec, class Alpha, class Left, class Right, class Beta, class Addend, class Result,
          class = std::enable_if_t<detail::is_view<Result>>>
void spmm(const Exec& exec, const Alpha& alpha, const Left& A, const Right& B, const Beta& beta,
          const Addend& Z, const Result& C, const Options& options = {}) {
  const detail::Op left = detail::adaptors_of(A).op;
  const detail::Op right = detail::adaptors_of(B).op;
  if constexpr (detail::is_view<detail::Stored<Left>>) {
    detail::spmm_of(exec, alpha, B, detail::stored(A), beta, Z, C, {right, left, true}, options);
  } else {
    detail::spmm_of(exec, alpha, A, detail::stored(B), beta, Z, C, {left, right, false}, options);
  }
}

/// C = alpha A B + beta C: the form above, with Z = C.
template <class Exec, class Alpha, class Left, class Right, class Beta, class Result>
void spmm(const Exec& exec, const Alpha& alpha, const Left& A, const Right& B, const Beta& beta,
          const Result& C, const Options& options = {}) {
  static_assert(detail::is_view<Result>, "spalier::spmm: C must be a View of rank 2 or more");
  if constexpr (detail::is_view<Result>) spalier::spmm(exec, alpha, A, B, beta, C, C, options);
}

}  // namespace spalier
