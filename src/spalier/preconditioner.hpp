// The smoothers, and the Preconditioner that `prepare` makes of a matrix and one of them. D is the
// diagonal of A.
#pragma once

#include <spalier/ops/smooth/method.hpp>
#include <spalier/prepare.hpp>

namespace spalier {

/// Each sweep is x += damping D⁻¹ (b - A x).
struct Jacobi {
  int sweeps = 1;
  double damping = 1;
  /// Takes each row's absolute sum for D. That converges on any positive definite matrix.
  bool l1 = false;
};

/// The Chebyshev polynomial of the first kind for the eigenvalues of D⁻¹A that lie in
/// [largest / ratio, largest].
struct Chebyshev {
  /// How often D⁻¹ is applied.
  int degree = 2;
  double ratio = 30;
  /// With 0, it is estimated from a fixed seed, raised by a tenth, and capped by Gershgorin's
  /// bound. `update_values` then estimates it anew.
  double largest = 0;
};

/// The direction of Gauss-Seidel. A symmetric sweep goes forward, and then backward.
enum class Sweep { forward, backward, symmetric };

/// The order in which rows are visited: the caller's, or that of `graph_color`. Either gives the
/// sequential method's result on every back end, and the caller's vectors keep their order.
enum class Ordering { natural, colored };

/// Gauss-Seidel, or with a damping other than 1, successive over-relaxation (SOR).
struct GaussSeidel {
  int sweeps = 1;
  Sweep direction = Sweep::symmetric;
  /// Each row moves this share of the way to the value that solves its equation.
  double damping = 1;
  Ordering ordering = Ordering::natural;
};

/// A copy of a matrix with a method, for `precondition` and `smooth`. `prepare` makes it. It is
/// updated, moved, shared and destroyed like a PreparedMatrix, but `update_values` always waits.
///
/// The members below throw `not_supported` if the method lacks them, and `invalid_value` if the
/// object is empty.
template <class Value, class Index = int, class ExecSpace = Kokkos::DefaultExecutionSpace>
class Preconditioner
    : public detail::PreparedHandle<Value, Index, ExecSpace, detail::smooth::Method> {
 public:
  /// An empty preconditioner, which throws `invalid_value` when it is used.
  Preconditioner() = default;

  /// The prepared A of Jacobi or Chebyshev, for `spmv` and `spmm`, so that it is stored once. It
  /// follows `update_values`. The reference lasts until the preconditioner is assigned to or gone.
  const PreparedMatrix<Value, Index, ExecSpace>& matrix() const {
    const detail::Call call("Preconditioner::matrix");
    const auto& smoother = smoother_if(call, [](const auto& held) { return held.polynomial(); });
    return *static_cast<const PreparedMatrix<Value, Index, ExecSpace>*>(
        smoother.matrix_handle.get());
  }

  /// The upper end of Chebyshev's interval, as it was given or estimated.
  double largest_eigenvalue() const {
    const detail::Call call("Preconditioner::largest_eigenvalue");
    return smoother_if(call,
                       [](const auto& held) {
                         return held.recipe().kind == detail::smooth::Recipe::Kind::chebyshev;
                       })
        .polynomial()
        ->largest_eigenvalue();
  }

  /// The rows in the order in which Gauss-Seidel visits them, as a new View. Waits.
  Kokkos::View<Index*, typename ExecSpace::memory_space> permutation(
      const ExecSpace& exec = {}) const {
    const detail::Call call("Preconditioner::permutation");
    const auto& smoother = smoother_if(call, [](const auto& held) { return held.sweeps(); });
    const auto rows = detail::allocate_view<Index>("spalier::permutation", exec, this->rows());
    smoother.sweeps()->write_permutation(exec, detail::as_signed(rows.data()));
    return rows;
  }

  /// The factors of an incomplete factorisation. No smoother has any, so for them it throws.
  CsrMatrix<Value, Index, Index, typename ExecSpace::memory_space> factors(
      const ExecSpace& /*exec*/) const {
    const detail::Call call("Preconditioner::factors");
    call.fail(ErrorCode::not_supported, this->state(call).copies[0].recipe().name(), " has none");
  }

 private:
  friend struct detail::HandleAccess;
  explicit Preconditioner(typename Preconditioner::Slot slot)
      : Preconditioner::PreparedHandle(std::move(slot)) {}

  template <class Has>
  const auto& smoother_if(const detail::Call& call, const Has& has) const {
    const auto& smoother = this->state(call).copies[0];
    if (!has(smoother)) call.fail(ErrorCode::not_supported, smoother.recipe().name(), " has none");
    return smoother;
  }
};

namespace detail {

template <class Exec, class M>
inline constexpr bool is_preconditioner_for = false;

template <class Exec, class Value, class Index>
inline constexpr bool is_preconditioner_for<Exec, Preconditioner<Value, Index, Exec>> = true;

inline smooth::Recipe recipe_of(const Jacobi& method) {
  return {smooth::Recipe::Kind::jacobi, method.sweeps, method.damping, method.l1};
}

inline smooth::Recipe recipe_of(const Chebyshev& method) {
  smooth::Recipe recipe{smooth::Recipe::Kind::chebyshev, method.degree};
  recipe.ratio = method.ratio;
  recipe.largest = method.largest;
  return recipe;
}

inline smooth::Recipe recipe_of(const GaussSeidel& method) {
  check_enumerator("prepare", "Sweep", method.direction, Sweep::symmetric);
  check_enumerator("prepare", "Ordering", method.ordering, Ordering::colored);
  smooth::Recipe recipe{smooth::Recipe::Kind::gauss_seidel, method.sweeps, method.damping};
  recipe.forward = method.direction != Sweep::backward;
  recipe.backward = method.direction != Sweep::forward;
  recipe.colored = method.ordering == Ordering::colored;
  return recipe;
}

/// Does all that `prepare` does for a method. A recipe may also name the ranks.
template <class Precision, class Exec, class Matrix>
auto prepare_smoother(const Exec& exec, const Matrix& A, const smooth::Recipe& recipe,
                      const Options& options) {
  if constexpr (accepts_prepare<Precision, Exec, Matrix>()) {
    using Source = ValueOf<Unwrapped<Matrix>>;
    using Value = OrElse<Precision, Source>;
    using Index = typename Unwrapped<Matrix>::index_type;
    using Handle = PreparedMatrix<Value, Index, Exec>;
    const auto state =
        PreparedSetup<smooth::Method<Exec, Value, SignedIndex<Index>>, Source>::prepare(
            exec, as_ref(stored(whole_of(A))), adaptors_of(A), {options, recipe});
    if (const auto* const polynomial = state->copies[0].polynomial()) {
      polynomial->matrix()->replayed = state->replayed;
      state->copies[0].matrix_handle =
          std::make_shared<Handle>(HandleAccess::holding<Handle>(polynomial->matrix()));
    }
    return HandleAccess::holding<Preconditioner<Value, Index, Exec>>(state);
  }
}

}  // namespace detail

/// A Preconditioner of A with its adaptors applied, built on `exec`. `method` is a Jacobi, a
/// Chebyshev or a GaussSeidel. A has any format, and may have more columns than rows: the extra
/// ones are *ghosts*. prepare<float>(exec, A, method) stores the values in another precision.
/// `options` fixes the algorithm and `with_transpose` for every later call.
///
/// Throws `invalid_value` for a member of the method that is out of range; `invalid_size` if A has
/// fewer columns than rows; `invalid_pattern` as `validate` does; `singular`, with the row, for a
/// zero or missing diagonal entry; `overflow` if a finite value, or a number that the method
/// derives from a row, is out of range; and `out_of_memory`. Waits; A may then be freed.
template <class Precision = void, class Exec, class Matrix, class Method,
          class = decltype(detail::recipe_of(std::declval<const Method&>()))>
auto prepare(const Exec& exec, const Matrix& A, const Method& method, const Options& options = {}) {
  return detail::prepare_smoother<Precision>(exec, A, detail::recipe_of(method), options);
}

}  // namespace spalier
