// transposed, adjoint, conjugated, lower and upper: other readings of a matrix that move no data.
// What they do is a run-time value, so nesting them in any order gives no new type.
#pragma once

#include <spalier/portable/kokkos.hpp>

#include <string>

namespace spalier {
namespace detail {

/// How a stored matrix is read.
struct Reading {
  bool transpose = false;
  bool conjugate = false;

  /// This reading with another applied on top.
  Reading then(Reading other) const {
    return {transpose != other.transpose, conjugate != other.conjugate};
  }

  /// The matrix as a message names it.
  std::string name(const std::string& letter = "A") const {
    if (!transpose && !conjugate) return letter;
    return (!transpose ? "conjugated(" : conjugate ? "adjoint(" : "transposed(") + letter + ")";
  }
};

/// Whether a copy of an M shares its data. interop/ marks the types of other libraries that do not.
template <class M, class = void>
inline constexpr bool is_cheap_to_copy = std::is_copy_constructible_v<M>;

}  // namespace detail

/// A sparse or dense matrix, transposed, conjugated or both. It holds a copy of a format or a View
/// (which shares the data), and a reference to a prepared matrix or one of Eigen's.
template <class Matrix>
class Adapted {
  static constexpr bool by_value = detail::is_cheap_to_copy<Matrix>;

 public:
  /// The matrix as it is. This lets a variable hold an adaptor that is chosen at run time.
  Adapted(const Matrix& matrix, detail::Reading reading = {})
      : held_(hold(matrix)), reading_(reading) {}

  /// The matrix without its adaptors.
  const Matrix& matrix() const {
    if constexpr (by_value) {
      return held_;
    } else {
      return *held_;
    }
  }

  bool is_transposed() const { return reading_.transpose; }
  bool is_conjugated() const { return reading_.conjugate; }
  std::int64_t rows() const { return stored_extent(is_transposed() ? 1 : 0); }
  std::int64_t cols() const { return stored_extent(is_transposed() ? 0 : 1); }

 private:
  using Held = std::conditional_t<by_value, Matrix, const Matrix*>;

  static Held hold(const Matrix& matrix) {
    if constexpr (by_value) {
      return matrix;
    } else {
      return &matrix;
    }
  }

  std::int64_t stored_extent(int axis) const {
    if constexpr (detail::is_view<Matrix>) {
      return static_cast<std::int64_t>(matrix().extent(detail::view_rank<Matrix>() - 2 + axis));
    } else {
      return axis == 0 ? matrix().rows() : matrix().cols();
    }
  }

  Held held_;
  detail::Reading reading_;
};

/// What a triangle has on its diagonal.
enum class Diagonal { stored, unit, none };

/// A triangle of a matrix's leading square block.
template <class Matrix>
class Triangle {
 public:
  Triangle(const Adapted<Matrix>& whole, bool lower, bool upper, Diagonal diagonal)
      : whole_(whole), lower_(lower), upper_(upper), diagonal_(diagonal) {}

  /// The matrix, with its other adaptors, from which the triangle is taken.
  const Adapted<Matrix>& whole() const { return whole_; }
  /// Whether the entries below the diagonal count. In lower(upper(A)), neither side's do.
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
  return adapted.matrix();
}

template <class M>
inline constexpr bool is_triangle = false;

template <class M>
inline constexpr bool is_triangle<Triangle<M>> = true;

/// The matrix from which a triangle is taken; any other stands for itself.
template <class M>
const M& whole_of(const M& matrix) {
  return matrix;
}

template <class M>
const Adapted<M>& whole_of(const Triangle<M>& triangle) {
  return triangle.whole();
}

/// The type of a matrix without any adaptor.
template <class M>
using Unwrapped = Stored<std::decay_t<decltype(whole_of(std::declval<const M&>()))>>;

template <class M>
Reading reading_of(const M& /*matrix*/) {
  return {};
}

template <class M>
Reading reading_of(const Adapted<M>& adapted) {
  return {adapted.is_transposed(), adapted.is_conjugated()};
}

template <class M>
Adapted<Stored<M>> adapt(const M& matrix, Reading reading) {
  static_assert(!is_view<M> || view_rank<M>() >= 2,
                "spalier: an adaptor wraps a matrix, so a View needs rank 2 or more");
  return {stored(matrix), reading_of(matrix).then(reading)};
}

template <class M>
Triangle<M> adapt(const Triangle<M>& triangle, Reading reading) {
  return {adapt(triangle.whole(), reading),
          reading.transpose ? triangle.has_upper() : triangle.has_lower(),
          reading.transpose ? triangle.has_lower() : triangle.has_upper(), triangle.diagonal()};
}

template <class M>
Triangle<Stored<M>> select(const M& matrix, bool lower, Diagonal diagonal) {
  return {adapt(matrix, {}), lower, !lower, diagonal};
}

template <class M>
Triangle<M> select(const Triangle<M>& triangle, bool lower, Diagonal diagonal) {
  return {triangle.whole(), lower && triangle.has_lower(), !lower && triangle.has_upper(),
          diagonal == Diagonal::stored ? triangle.diagonal() : diagonal};
}

}  // namespace detail

template <class M>
auto transposed(const M& matrix) {
  return detail::adapt(matrix, {true, false});
}

/// The conjugate transpose; for real values, the transpose.
template <class M>
auto adjoint(const M& matrix) {
  return detail::adapt(matrix, {true, true});
}

template <class M>
auto conjugated(const M& matrix) {
  return detail::adapt(matrix, {false, true});
}

template <class M>
auto lower(const M& matrix, Diagonal diagonal = Diagonal::stored) {
  return detail::select(matrix, true, diagonal);
}

template <class M>
auto upper(const M& matrix, Diagonal diagonal = Diagonal::stored) {
  return detail::select(matrix, false, diagonal);
}

}  // namespace spalier
