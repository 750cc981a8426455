// Test matrices without types or Views, and the reference product that every result is held
// against.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace spalier::test {

using Number = std::complex<double>;
using Numbers = std::vector<Number>;

/// Lies around an output. Around an input lies NaN, which spoils any sum that takes it in.
inline constexpr double guard = -768;

inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double inf = std::numeric_limits<double>::infinity();

enum class Op { normal, transposed, adjoint, conjugated };
inline constexpr Op all_ops[] = {Op::normal, Op::transposed, Op::adjoint, Op::conjugated};

constexpr bool flips(Op op) { return op == Op::transposed || op == Op::adjoint; }
constexpr bool conjugates(Op op) { return op == Op::adjoint || op == Op::conjugated; }

/// Zero-based CSR.
struct HostMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::int64_t> indices = {};
  Numbers values = {};

  std::int64_t x_size(Op op) const { return flips(op) ? rows : cols; }
  std::int64_t y_size(Op op) const { return flips(op) ? cols : rows; }
  bool is_sorted() const;
};

/// Stores the entries that are not zero.
HostMatrix from_dense(const std::vector<Numbers>& rows);

/// Each row has the columns that `columns_of` gives it, in that order, with the value 1.
HostMatrix from_rows(std::int64_t rows, std::int64_t cols,
                     const std::function<std::vector<std::int64_t>(std::int64_t)>& columns_of);

/// Small whole numbers other than zero. Their sums are exact in any type and any order, so a result
/// can be compared for equality, and no lost entry can hide in a tolerance.
Numbers whole_numbers(std::size_t count, bool complex, unsigned seed);

/// Numbers of many sizes, whose sums depend on their order. Each is exact as a float.
Numbers rough_numbers(std::size_t count, bool complex, unsigned seed);

/// alpha op(A) x + beta z, in long double.
Numbers reference_product(Number alpha, const HostMatrix& a, Op op, const Numbers& x, Number beta,
                          const Numbers& z);

struct Shape {
  std::string name;
  HostMatrix matrix;
};

/// Patterns that reach each encoding, and sit on the borders of slices, tiles, bins and pieces.
const std::vector<Shape>& awkward_shapes();

/// A 7-point stencil on n^3 nodes, with full blocks of `unknowns` rows a node.
HostMatrix stencil(std::int64_t n, std::int64_t unknowns = 1);

/// The pattern of a square matrix, with its rows and columns in one random order.
HostMatrix shuffled(const HostMatrix& a);

/// The diagonal, and a full row and column through `hub`.
HostMatrix star(std::int64_t rows, std::int64_t hub);

/// Sorted rows whose lengths follow a power law.
HostMatrix skewed(std::int64_t rows);

}  // namespace spalier::test
