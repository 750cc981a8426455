// The smoothers and incomplete factorisations, and the Preconditioner that `prepare` makes of a
// matrix and one of them. D is the diagonal of A.
#pragma once

#include <spalier/ops/factor/as_csr.hpp>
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

/// M = L U, the incomplete LU factorisation of A + shift D. A diagonal entry that is not stored is
/// added. BSR with square blocks of 2 to 8 is factored by blocks, with pivoting inside the diagonal
/// ones.
struct Ilu {
  /// The level of fill. With 0, the factors have the pattern of A.
  int fill = 0;
  Ordering ordering = Ordering::natural;
  double shift = 0;
  /// Keeps A, which `smooth` and the residual need.
  bool smoother = false;
};

/// M = L Lᴴ, the incomplete Cholesky factorisation of the Hermitian matrix that the lower triangle
/// of A + shift D defines. Its members are those of Ilu.
struct Ic {
  int fill = 0;
  Ordering ordering = Ordering::natural;
  double shift = 0;
  bool smoother = false;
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

  /// The prepared A of Jacobi, Chebyshev or a factorisation with `smoother`, for `spmv` and `spmm`,
  /// so that it is stored once. It follows `update_values`. The reference lasts until the
  /// preconditioner is assigned to or gone.
  const PreparedMatrix<Value, Index, ExecSpace>& matrix() const {
    const detail::Call call("Preconditioner::matrix");
    const auto& smoother = smoother_if(call, [](const auto& held) { return held.matrix(); });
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

  /// The rows in the order in which Gauss-Seidel or a factorisation visits them, as a new View.
  /// Waits.
  Kokkos::View<Index*, typename ExecSpace::memory_space> permutation(
      const ExecSpace& exec = {}) const {
    const detail::Call call("Preconditioner::permutation");
    const auto& smoother = smoother_if(call, [](const auto& held) { return !held.polynomial(); });
    const auto rows = detail::allocate_view<Index>("spalier::permutation", exec, this->rows());
    if (smoother.sweeps()) {
      smoother.sweeps()->write_permutation(exec, detail::as_signed(rows.data()));
    } else if (const auto& held = smoother.factored()->factors()) {
      held->write_permutation(exec, detail::as_signed(rows.data()));
    }
    return rows;
  }

  /// A factorisation's factors as a new, sorted and square matrix, with rows and columns in the
  /// order of `permutation()`. For Ilu it holds U, and L without its unit diagonal; a diagonal
  /// block belongs to U. For Ic it is L. Waits.
  CsrMatrix<Value, Index, Index, typename ExecSpace::memory_space> factors(
      const ExecSpace& exec) const {
    const detail::Call call("Preconditioner::factors");
    const auto& held = smoother_if(call, [](const auto& smoother) { return smoother.factored(); })
                           .factored()
                           ->factors();
    const std::int64_t entries = held ? detail::factor::count_entries(*held) : 0;
    const auto offsets = detail::allocate_view<Index>("spalier::offsets", exec, this->rows() + 1);
    const auto indices = detail::allocate_view<Index>("spalier::indices", exec, entries);
    const auto values = detail::allocate_view<Value>("spalier::values", exec, entries);
    detail::fill_with_zeros(exec, offsets.data(), 1);
    if (held) {
      detail::factor::write_as_csr(exec, *held, detail::as_signed(offsets.data()),
                                   detail::as_signed(indices.data()), values.data());
    }
    detail::fence(exec, "spalier::factors");
    return {this->rows(), this->rows(), offsets, indices, values, Base::zero, Order::sorted};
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

template <class Method,
          class = std::enable_if_t<std::is_same_v<Method, Ilu> || std::is_same_v<Method, Ic>>>
smooth::Recipe recipe_of(const Method& method) {
  check_enumerator("prepare", "Ordering", method.ordering, Ordering::colored);
  smooth::Recipe recipe{std::is_same_v<Method, Ic> ? smooth::Recipe::Kind::ic
                                                   : smooth::Recipe::Kind::ilu};
  recipe.fill = method.fill;
  recipe.colored = method.ordering == Ordering::colored;
  recipe.shift = method.shift;
  recipe.keeps_matrix = method.smoother;
  return recipe;
}

/// Does all that `prepare` does for a method. A recipe may also have an exchange with other ranks.
template <class Precision, class Exec, class Matrix>
auto prepare_smoother(const Exec& exec, const Matrix& A, smooth::Recipe recipe,
                      const Options& options) {
  if constexpr (accepts_prepare<Precision, Exec, Matrix>()) {
    using Source = ValueOf<Unwrapped<Matrix>>;
    using Value = OrElse<Precision, Source>;
    using Index = typename Unwrapped<Matrix>::index_type;
    using Handle = PreparedMatrix<Value, Index, Exec>;
    recipe.mirror = adaptors_of(A).mirror;
    const auto state =
        PreparedSetup<smooth::Method<Exec, Value, SignedIndex<Index>>, Source>::prepare(
            exec, as_ref(stored(whole_of(A))), adaptors_of(A), {options, recipe});
    if (const auto matrix = state->copies[0].matrix()) {
      matrix->replayed = state->replayed;
      state->copies[0].matrix_handle =
          std::make_shared<Handle>(HandleAccess::holding<Handle>(matrix));
    }
    return HandleAccess::holding<Preconditioner<Value, Index, Exec>>(state);
  }
}

}  // namespace detail

/// A Preconditioner of A with its adaptors applied, built on `exec`. `method` is a Jacobi, a
/// Chebyshev, a GaussSeidel, an Ilu or an Ic. A has any format, and may have more columns than
/// rows: the extra ones are *ghosts*. prepare<float>(exec, A, method) stores the values in another
/// precision. `options` fixes the algorithm and `with_transpose` for every later call.
///
/// Throws `invalid_value` for a member of the method that is out of range; `invalid_size` if A has
/// fewer columns than rows; `invalid_pattern` as `validate` does; `singular`, with the row, for a
/// smoother's zero or missing diagonal entry, or a factorisation's breakdown; `overflow` if a
/// finite value, a number that the method derives from a row, or the size of the factors is out of
/// range; and `out_of_memory`. Waits; A may then be freed.
template <class Precision = void, class Exec, class Matrix, class Method,
          class = decltype(detail::recipe_of(std::declval<const Method&>()))>
auto prepare(const Exec& exec, const Matrix& A, const Method& method, const Options& options = {}) {
  return detail::prepare_smoother<Precision>(exec, A, detail::recipe_of(method), options);
}

}  // namespace spalier
