// prepare: a tuned copy of a matrix for repeated products, or of a triangle for repeated solves.
#pragma once

#include <spalier/ops/prepared/method.hpp>
#include <spalier/ops/solve/method.hpp>
#include <spalier/runtime/prepared_handle.hpp>

namespace spalier {

/// A copy of a matrix in whatever layout multiplies fastest, for `spmv` and `spmm`. `prepare` makes
/// it. Changes to the source reach it only through `update_values`, unless it has
/// Options::live_values. It is move-only, and is used
/// through const references, by any number of host threads and instances at once. Like a View, it
/// and its adaptors must be gone before Kokkos::finalize.
template <class Value, class Index = int, class ExecSpace = Kokkos::DefaultExecutionSpace>
class PreparedMatrix
    : public detail::PreparedHandle<Value, Index, ExecSpace, detail::prepared::Method> {
 public:
  /// An empty matrix, which throws `invalid_value` when it is used.
  PreparedMatrix() = default;

 private:
  friend struct detail::HandleAccess;
  explicit PreparedMatrix(typename PreparedMatrix::Slot slot)
      : PreparedMatrix::PreparedHandle(std::move(slot)) {}
};

/// A copy of a triangle, with the analysis for `spsv` and `spsm`. `prepare` makes it from `lower`
/// or `upper` of a matrix. It is updated, moved, shared and destroyed like a PreparedMatrix.
template <class Value, class Index = int, class ExecSpace = Kokkos::DefaultExecutionSpace>
class PreparedTriangle
    : public detail::PreparedHandle<Value, Index, ExecSpace, detail::solve::Method> {
 public:
  /// An empty triangle, which throws `invalid_value` when it is used.
  PreparedTriangle() = default;

  /// The number of rows on the longest chain in which each needs the one before.
  std::int64_t levels() const {
    return this->rows() == 0 ? 0 : this->held_state()->copies[0].levels();
  }

 private:
  friend struct detail::HandleAccess;
  explicit PreparedTriangle(typename PreparedTriangle::Slot slot)
      : PreparedTriangle::PreparedHandle(std::move(slot)) {}
};

namespace detail {

template <class Exec, class M>
inline constexpr bool is_prepared_for = false;

template <class Exec, class Value, class Index>
inline constexpr bool is_prepared_for<Exec, PreparedMatrix<Value, Index, Exec>> = true;

template <class Exec, class M>
inline constexpr bool is_prepared_triangle_for = false;

template <class Exec, class Value, class Index>
inline constexpr bool is_prepared_triangle_for<Exec, PreparedTriangle<Value, Index, Exec>> = true;

/// Stops compilation with one message if a type is wrong.
template <class Precision, class Exec, class Matrix>
constexpr bool accepts_prepare() {
  using Plain = Unwrapped<Matrix>;
  constexpr bool accepted = is_matrix_for<Exec, Plain>();
  static_assert(accepted,
                "spalier::prepare takes an execution space instance and a matrix in memory that it "
                "can access, with or without adaptors");
  if constexpr (accepted) {
    constexpr bool storable =
        is_source_for<Exec, OrElse<Precision, ValueOf<Plain>>, typename Plain::index_type, Plain>();
    static_assert(storable,
                  "spalier::prepare<T>: T must be a value type (Kokkos::complex, not "
                  "std::complex), and complex if the matrix is");
    return storable;
  } else {
    return false;
  }
}

}  // namespace detail

/// A PreparedMatrix of A with its adaptors applied, built on `exec`; or a PreparedTriangle, if A is
/// a triangle. prepare<float>(exec, A) stores the values in another precision. `options` fixes the
/// back end, the algorithm, `reproducible` and `with_transpose` for every later call. With
/// Options::live_values a PreparedMatrix shares A's values as a View would, and reads them in each
/// product.
///
/// Throws `invalid_pattern` as `validate` does, `overflow` if a finite value would not stay finite,
/// `singular` for a triangle with a zero or missing pivot, `not_supported` if a forced vendor
/// cannot take A or live values would need another precision or a solve, and `out_of_memory`.
/// Waits; A may then be freed.
template <class Precision = void, class Exec, class Matrix>
auto prepare(const Exec& exec, const Matrix& A, const Options& options = {}) {
  using Plain = detail::Unwrapped<Matrix>;
  if constexpr (detail::accepts_prepare<Precision, Exec, Matrix>()) {
    using Source = detail::ValueOf<Plain>;
    using Value = detail::OrElse<Precision, Source>;
    using Index = typename Plain::index_type;
    using Signed = detail::SignedIndex<Index>;
    const auto a = detail::as_ref(detail::stored(detail::whole_of(A)));
    if constexpr (detail::is_triangle<Matrix>) {
      return detail::HandleAccess::holding<PreparedTriangle<Value, Index, Exec>>(
          detail::PreparedSetup<detail::solve::Method<Exec, Value, Signed>, Source>::prepare(
              exec, a, detail::adaptors_of(A), options));
    } else {
      const auto state =
          detail::PreparedSetup<detail::prepared::Method<Exec, Value, Signed>, Source>::prepare(
              exec, a, detail::adaptors_of(A), options);
      if (options.live_values) {
        const auto& values = detail::stored(detail::whole_of(A)).values();
        state->live_owner = std::make_shared<std::decay_t<decltype(values)>>(values);
      }
      return detail::HandleAccess::holding<PreparedMatrix<Value, Index, Exec>>(state);
    }
  }
}

}  // namespace spalier
