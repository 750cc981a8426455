// transposed, adjoint, conjugated, lower, upper, symmetric and hermitian: other readings of a
// matrix that move no data. What they do is a run-time value, so nesting them gives few new types.
#pragma once

#include <spalier/core/error.hpp>
#include <spalier/formats/held.hpp>
#include <spalier/portable/kokkos.hpp>

#include <string>

namespace spalier {
namespace detail {

/// How a stored matrix is read.
struct Op {
  bool transpose = false;
  bool conjugate = false;

  /// This reading with another applied on top.
  Op then(Op other) const { return {transpose != other.transpose, conjugate != other.conjugate}; }

  /// The matrix as a message names it.
  std::string name(const std::string& letter = "A") const {
    if (!transpose && !conjugate) return letter;
    return (!transpose ? "conjugated(" : conjugate ? "adjoint(" : "transposed(") + letter + ")";
  }
};

}  // namespace detail

/// A sparse or dense matrix, transposed, conjugated or both: what `transposed`, `adjoint` and
/// `conjugated` return. It shares a format's or a View's data as a copy would, and keeps a prepared
/// matrix alive.
template <class Matrix>
class Adapted {
 public:
  /// The matrix as it is. This lets a variable hold an adaptor that is chosen at run time.
  Adapted(const Matrix& matrix, detail::Op op = {}) : held_(matrix), op_(op) {}
  Adapted(Matrix&& matrix, detail::Op op = {}) : held_(std::move(matrix)), op_(op) {}
  Adapted(const Matrix&& matrix, detail::Op op = {}) : held_(std::move(matrix)), op_(op) {}
  /// Another adaptor on top of those of `inner`.
  Adapted(const Adapted& inner, detail::Op op) : held_(inner.held_), op_(inner.op_.then(op)) {}

  /// The matrix without its adaptors.
  const Matrix& matrix() const { return held_.get(); }

  bool is_transposed() const { return op_.transpose; }
  bool is_conjugated() const { return op_.conjugate; }
  std::int64_t rows() const { return stored_extent(is_transposed() ? 1 : 0); }
  std::int64_t cols() const { return stored_extent(is_transposed() ? 0 : 1); }

 private:
  std::int64_t stored_extent(int axis) const {
    if constexpr (detail::is_view<Matrix>) {
      return static_cast<std::int64_t>(matrix().extent(detail::view_rank<Matrix>() - 2 + axis));
    } else {
      return axis == 0 ? matrix().rows() : matrix().cols();
    }
  }

  detail::Held<Matrix> held_;
  detail::Op op_;
};

/// What a triangle has on its diagonal: the matrix's own entries, ones, or nothing.
enum class Diagonal { stored, unit, none };

/// A triangle of a matrix's leading square block: what `lower` and `upper` return.
template <class Matrix>
class Triangle {
 public:
  Triangle(const Adapted<Matrix>& whole, bool lower, bool upper, Diagonal diagonal)
      : whole_(whole), lower_(lower), upper_(upper), diagonal_(diagonal) {
    detail::check_enumerator("a triangle", "Diagonal", diagonal, Diagonal::none);
  }

  /// The matrix, with its other adaptors, from which the triangle is taken.
  const Adapted<Matrix>& whole() const { return whole_; }
  /// Whether the entries below, or above, the diagonal count. In lower(upper(A)), neither do.
  bool has_lower() const { return lower_; }
  bool has_upper() const { return upper_; }
  Diagonal diagonal() const { return diagonal_; }
  std::int64_t rows() const { return detail::min(whole_.rows(), whole_.cols()); }
  std::int64_t cols() const { return rows(); }

 private:
  Adapted<Matrix> whole_;
  bool lower_;
  bool upper_;
  Diagonal diagonal_;
};

/// A triangle carries its adaptors itself. This is one under the name that every adapted matrix
/// has, so that a variable of the type Adapted<decltype(T)> can hold T or transposed(T).
template <class Matrix>
class Adapted<Triangle<Matrix>> : public Triangle<Matrix> {
 public:
  Adapted(const Triangle<Matrix>& triangle) : Triangle<Matrix>(triangle) {}
};

/// The whole matrix that one triangle defines: what `symmetric` and `hermitian` return.
template <class Matrix>
class Mirrored {
 public:
  Mirrored(const Triangle<Matrix>& triangle, bool hermitian)
      : triangle_(triangle), hermitian_(hermitian) {}

  /// The entries that are read.
  const Triangle<Matrix>& triangle() const { return triangle_; }
  /// Whether the other triangle is conjugated, and the diagonal real.
  bool is_hermitian() const { return hermitian_; }
  std::int64_t rows() const { return triangle_.rows(); }
  std::int64_t cols() const { return rows(); }

 private:
  Triangle<Matrix> triangle_;
  bool hermitian_;
};

/// A mirrored matrix under the name that every adapted matrix has, as for a triangle.
template <class Matrix>
class Adapted<Mirrored<Matrix>> : public Mirrored<Matrix> {
 public:
  Adapted(const Mirrored<Matrix>& mirrored) : Mirrored<Matrix>(mirrored) {}
};

namespace detail {

template <class M>
struct StoredType {
  using type = M;
};

template <class M>
struct StoredType<Adapted<M>> {
  using type = M;
};

/// The type of a matrix without transposed, adjoint and conjugated.
template <class M>
using Stored = typename StoredType<M>::type;

template <class M>
const M& stored(const M& matrix) {
  return matrix;
}

template <class M>
const M& stored(const Adapted<M>& adapted) {
  if constexpr (std::is_base_of_v<M, Adapted<M>>) {
    return adapted;
  } else {
    return adapted.matrix();
  }
}

template <class M>
inline constexpr bool is_triangle = false;

template <class M>
inline constexpr bool is_triangle<Triangle<M>> = true;

template <class M>
inline constexpr bool is_triangle<Adapted<Triangle<M>>> = true;

template <class M>
inline constexpr bool is_mirrored = false;

template <class M>
inline constexpr bool is_mirrored<Mirrored<M>> = true;

template <class M>
inline constexpr bool is_mirrored<Adapted<Mirrored<M>>> = true;

/// Whether only one triangle of the stored matrix counts.
template <class M>
inline constexpr bool reads_a_triangle = is_triangle<M> || is_mirrored<M>;

/// The matrix from which a triangle is taken; any other stands for itself.
template <class M>
const auto& whole_of(const M& matrix) {
  if constexpr (is_triangle<M>) {
    return matrix.whole();
  } else if constexpr (is_mirrored<M>) {
    return matrix.triangle().whole();
  } else {
    return matrix;
  }
}

/// The type of a matrix without any adaptor.
template <class M>
using Unwrapped = Stored<std::decay_t<decltype(whole_of(std::declval<const M&>()))>>;

template <class M>
Op op_of(const M& /*matrix*/) {
  return {};
}

template <class M>
Op op_of(const Adapted<M>& adapted) {
  return {adapted.is_transposed(), adapted.is_conjugated()};
}

/// Puts an adaptor around a matrix, which may have some already.
template <class M>
auto adapt(M&& matrix, Op op) {
  using Given = std::decay_t<M>;
  static_assert(!is_view<Given> || view_rank<Given>() >= 2,
                "spalier: an adaptor wraps a matrix, so a View needs rank 2 or more");
  if constexpr (is_triangle<Given>) {
    return Triangle(adapt(matrix.whole(), op),
                    op.transpose ? matrix.has_upper() : matrix.has_lower(),
                    op.transpose ? matrix.has_lower() : matrix.has_upper(), matrix.diagonal());
  } else if constexpr (is_mirrored<Given>) {
    return Mirrored(adapt(matrix.triangle(), op), matrix.is_hermitian());
  } else {
    return Adapted<Stored<Given>>(std::forward<M>(matrix), op);
  }
}

template <class M>
auto triangle_of(M&& matrix, bool lower, Diagonal diagonal) {
  using Given = std::decay_t<M>;
  if constexpr (is_mirrored<Given>) {
    static_assert(!is_mirrored<Given>,
                  "spalier: lower and upper take no symmetric or hermitian matrix; use its "
                  "triangle(), or the transpose of that");
    return matrix.triangle();
  } else if constexpr (is_triangle<Given>) {
    return Triangle(matrix.whole(), lower && matrix.has_lower(), !lower && matrix.has_upper(),
                    diagonal == Diagonal::stored ? matrix.diagonal() : diagonal);
  } else {
    return Triangle<Stored<Given>>(adapt(std::forward<M>(matrix), {}), lower, !lower, diagonal);
  }
}

template <class T>
auto mirror(const T& triangle, bool hermitian) {
  static_assert(is_triangle<T>,
                "spalier: symmetric and hermitian take a triangle, as in symmetric(lower(A))");
  if constexpr (is_triangle<T>) {
    return Mirrored<Unwrapped<T>>(triangle, hermitian);
  } else {
    return triangle;
  }
}

/// replace(the stored matrix of `model`), under the adaptors of `model`.
template <class M, class Replace>
auto with_adaptors_of(const M& model, const Replace& replace) {
  if constexpr (is_mirrored<M>) {
    return Mirrored(with_adaptors_of(model.triangle(), replace), model.is_hermitian());
  } else if constexpr (is_triangle<M>) {
    return Triangle(with_adaptors_of(model.whole(), replace), model.has_lower(), model.has_upper(),
                    model.diagonal());
  } else if constexpr (std::is_same_v<M, Stored<M>>) {
    return replace(model);
  } else {
    return adapt(replace(model.matrix()), op_of(model));
  }
}

}  // namespace detail

/// The transpose of a sparse matrix (plain, batched or prepared), of a triangle, or of a View of
/// rank 2 or more. It moves no data, runs no kernel and does not wait. The transpose of a prepared
/// matrix needs Options::with_transpose, which the call that uses it checks.
template <class M>
auto transposed(M&& matrix) {
  return detail::adapt(std::forward<M>(matrix), {true, false});
}

/// The conjugate transpose; for real values, the transpose. It is otherwise like `transposed`.
template <class M>
auto adjoint(M&& matrix) {
  return detail::adapt(std::forward<M>(matrix), {true, true});
}

/// The complex conjugate of each entry; for real values, the matrix itself. It takes what
/// `transposed` takes, moves no data and does not wait.
template <class M>
auto conjugated(M&& matrix) {
  return detail::adapt(std::forward<M>(matrix), {false, true});
}

/// The entries (i, j) with j < i of the leading square block, and the diagonal that `diagonal`
/// names. The matrix may hold other entries too, which are ignored. It moves no data and does not
/// wait. Throws `invalid_value` if `diagonal` is no enumerator.
template <class M>
auto lower(M&& matrix, Diagonal diagonal = Diagonal::stored) {
  return detail::triangle_of(std::forward<M>(matrix), true, diagonal);
}

/// The entries (i, j) with j > i, and otherwise like `lower`.
template <class M>
auto upper(M&& matrix, Diagonal diagonal = Diagonal::stored) {
  return detail::triangle_of(std::forward<M>(matrix), false, diagonal);
}

/// The symmetric matrix that has this triangle, as in symmetric(lower(A)). The rest of A is
/// ignored. `prepare` keeps only half of its values where that is faster. It moves no data and does
/// not wait.
template <class T>
auto symmetric(const T& triangle) {
  return detail::mirror(triangle, /*hermitian=*/false);
}

/// The Hermitian matrix that has this triangle. The imaginary part of the diagonal is ignored. It
/// is otherwise like `symmetric`.
template <class T>
auto hermitian(const T& triangle) {
  return detail::mirror(triangle, /*hermitian=*/true);
}

}  // namespace spalier
