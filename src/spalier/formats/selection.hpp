// The one form that all the adaptors of a matrix take inside the library, triangles included.
#pragma once

#include <spalier/formats/adaptors.hpp>
#include <spalier/formats/matrix_shape.hpp>

#include <optional>

namespace spalier::detail {

/// A Triangle without its matrix.
struct Selection {
  bool lower;
  bool upper;
  Diagonal diagonal;

  /// The stored entries of a row that count are those in the columns [first, last).
  KOKKOS_INLINE_FUNCTION std::int64_t first(std::int64_t row) const {
    return lower ? 0 : row + (diagonal == Diagonal::stored ? 0 : 1);
  }
  KOKKOS_INLINE_FUNCTION std::int64_t last(std::int64_t row, std::int64_t size) const {
    return upper ? size : row + (diagonal == Diagonal::stored ? 1 : 0);
  }

  /// Whether a stored entry counts, in a triangle with `size` rows.
  KOKKOS_INLINE_FUNCTION bool has(std::int64_t row, std::int64_t column, std::int64_t size) const {
    return row < size && column >= first(row) && column < last(row, size);
  }

  /// Names the triangle for the trace.
  std::string name() const {
    return std::string(diagonal == Diagonal::unit ? "unit " : "") + (lower   ? "lower triangle"
                                                                     : upper ? "upper triangle"
                                                                             : "diagonal");
  }

  bool operator==(const Selection& other) const {
    return lower == other.lower && upper == other.upper && diagonal == other.diagonal;
  }
};

/// Both triangles, which leaves out only the rows or columns beyond the diagonal's end.
inline constexpr Selection leading_square{/*lower=*/true, /*upper=*/true, Diagonal::stored};

/// How one triangle of a matrix follows from the other.
enum class Mirror : std::uint8_t { none, symmetric, hermitian };

struct Adaptors {
  Op op;
  std::optional<Selection> triangle = {};  ///< selected after `op` is applied
  /// It completes the triangle. Without one, it tells that the stored matrix has this symmetry.
  Mirror mirror = Mirror::none;

  bool mirrors() const { return triangle && mirror != Mirror::none; }

  /// The matrix as a message names it. `whole` names it without the triangle.
  std::string name(const std::string& whole) const {
    if (!triangle) return whole;
    return join("the ",
                mirror == Mirror::none        ? ""
                : mirror == Mirror::symmetric ? "symmetric matrix with the "
                                              : "Hermitian matrix with the ",
                triangle->name(), " of ", whole);
  }

  Adaptors transposed() const {
    Adaptors turned{op.then({/*transpose=*/true, /*conjugate=*/false}), {}, mirror};
    if (triangle) turned.triangle = Selection{triangle->upper, triangle->lower, triangle->diagonal};
    return turned;
  }

  /// The shape that a stored matrix has through these adaptors. A triangle is square.
  std::int64_t rows_of(const MatrixShape& stored) const {
    if (triangle) return min(stored.rows, stored.cols);
    return op.transpose ? stored.cols : stored.rows;
  }
  std::int64_t cols_of(const MatrixShape& stored) const {
    if (triangle) return rows_of(stored);
    return op.transpose ? stored.rows : stored.cols;
  }

  bool has_unit_diagonal() const { return triangle && triangle->diagonal == Diagonal::unit; }

  /// Whether both pick the same entries for the same places; conjugation does not matter to that.
  bool same_pattern(const Adaptors& other) const {
    return op.transpose == other.op.transpose && triangle == other.triangle &&
           mirror == other.mirror;
  }
};

template <class M>
Adaptors adaptors_of(const M& matrix) {
  if constexpr (is_mirrored<M>) {
    Adaptors adaptors = adaptors_of(matrix.triangle());
    adaptors.mirror = matrix.is_hermitian() ? Mirror::hermitian : Mirror::symmetric;
    return adaptors;
  } else if constexpr (is_triangle<M>) {
    return {op_of(matrix.whole()),
            Selection{matrix.has_lower(), matrix.has_upper(), matrix.diagonal()}};
  } else {
    return {op_of(matrix)};
  }
}

}  // namespace spalier::detail
