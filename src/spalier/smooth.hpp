// precondition and smooth: a Preconditioner applied to vectors.
//
// M is a Preconditioner of a matrix A, as it is or transposed, adjoint or conjugated; A is then
// read in the same way. b, x and r are Views of one rank, 1 or 2, and of any strides. b and r have
// a row for each of A's rows, and x for each of its columns. x's ghosts are never written. Sums
// have the widest type among M and the Views, and the results are the same bits on every run.
//
// Each call throws `invalid_size`, `invalid_value` or `not_supported` before it writes. It does not
// wait, and allocates only when it is first called on an instance.
#pragma once

#include <spalier/ops/smooth/call.hpp>
#include <spalier/preconditioner.hpp>

namespace spalier {
namespace detail {

/// Stops compilation with one message, for the first argument whose type is wrong.
template <class Exec, class M, class B, class X, class R>
constexpr bool accepts_smooth() {
  constexpr int rank = view_rank<B>() == 2 ? 2 : 1;
  constexpr bool method = is_preconditioner_for<Exec, M>;
  constexpr bool dense = is_input_for<Exec, B, rank>() && is_output_for<Exec, X, rank>() &&
                         is_output_for<Exec, R, rank>();
  if constexpr (!method) {
    static_assert(
        method,
        "spalier::precondition, smooth: the first arguments must be an execution space "
        "instance, and a Preconditioner for that space, as prepare(exec, A, Jacobi{}) gives");
  } else if constexpr (!dense) {
    static_assert(
        dense,
        "spalier::precondition, smooth: b, x and r must be Views of one rank, 1 or 2, and of "
        "a value type (Kokkos::complex, not std::complex), in memory that the instance can "
        "access, and x and r must not be const");
  } else {
    using Sum = SumOf<ValueOf<M>, ValueOf<B>, ValueOf<X>, ValueOf<R>>;
    constexpr bool fits = can_hold<ValueOf<X>, Sum> && can_hold<ValueOf<R>, Sum>;
    static_assert(fits, "spalier::precondition, smooth: x and r must be complex if any operand is");
    return fits;
  }
  return false;
}

template <class T, class V>
StridedMatrix<T> as_columns(const Call& call, const char* name, const V& view) {
  if constexpr (view_rank<V>() == 2) {
    return as_strided_matrix<T>(call, name, view);
  } else {
    const auto vector = as_output(call, name, view);
    return as_column(Strided<T>{vector.data, vector.size, vector.stride});
  }
}

/// r is null if no residual is wanted.
template <class Exec, class M, class B, class X, class R>
void apply_smoother(bool from_zero, const Exec& exec, const M& m, const B& b, const X& x,
                    const R* r, const Options& options) {
  using Plain = Stored<M>;
  if constexpr (accepts_smooth<Exec, Plain, B, X, R>()) {
    const Call call(from_zero ? "precondition" : "smooth", options);
    smooth::SmoothOperands<ValueOf<B>, ValueOf<X>, ValueOf<R>> ops{
        as_columns<const ValueOf<B>>(call, "b", b),
        as_columns<ValueOf<X>>(call, "x", x),
        {},
        from_zero,
        /*are_vectors=*/view_rank<B>() == 1};
    if (r != nullptr) ops.r = as_columns<ValueOf<R>>(call, "r", *r);
    smooth::Smooth<Exec, ValueOf<Plain>, IndexOf<Plain>, ValueOf<B>, ValueOf<X>, ValueOf<R>>::run(
        call, exec, HandleAccess::state(call, stored(m)), op_of(m), ops, options);
  }
}

}  // namespace detail

/// x = M⁻¹ b, which is `smooth` from a zero guess. The old x is not read, and its ghosts count as
/// zero. x may be b.
template <class Exec, class Method, class B, class X>
void precondition(const Exec& exec, const Method& M, const B& b, const X& x,
                  const Options& options = {}) {
  detail::apply_smoother(/*from_zero=*/true, exec, M, b, x, static_cast<const X*>(nullptr),
                         options);
}

/// The same, and r = b - A x for the new x. Either x or r may be b.
template <class Exec, class Method, class B, class X, class R,
          class = std::enable_if_t<detail::is_view<R>>>
void precondition(const Exec& exec, const Method& M, const B& b, const X& x, const R& r,
                  const Options& options = {}) {
  detail::apply_smoother(/*from_zero=*/true, exec, M, b, x, &r, options);
}

/// x += M⁻¹ (b - A x). The ghosts of x are read, and stay as they are through all steps. A
/// factorisation needs `smoother` for this call, and for any r.
template <class Exec, class Method, class B, class X>
void smooth(const Exec& exec, const Method& M, const B& b, const X& x,
            const Options& options = {}) {
  detail::apply_smoother(/*from_zero=*/false, exec, M, b, x, static_cast<const X*>(nullptr),
                         options);
}

/// The same, and r = b - A x for the new x. r may be b.
template <class Exec, class Method, class B, class X, class R,
          class = std::enable_if_t<detail::is_view<R>>>
void smooth(const Exec& exec, const Method& M, const B& b, const X& x, const R& r,
            const Options& options = {}) {
  detail::apply_smoother(/*from_zero=*/false, exec, M, b, x, &r, options);
}

}  // namespace spalier
