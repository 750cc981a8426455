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

struct Adaptors {
  Op op;
  std::optional<Selection> triangle = {};  ///< selected after `op` is applied

  Adaptors transposed() const {
    Adaptors turned{op.then({/*transpose=*/true, /*conjugate=*/false})};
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
    return op.transpose == other.op.transpose && triangle == other.triangle;
  }
};

template <class M>
Adaptors adaptors_of(const M& matrix) {
  if constexpr (is_triangle<M>) {
    return {op_of(matrix.whole()),
            Selection{matrix.has_lower(), matrix.has_upper(), matrix.diagonal()}};
  } else {
    return {op_of(matrix)};
  }
}

}  // namespace spalier::detail
