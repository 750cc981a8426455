// Systems for the tests of preconditioners and solvers, and their comparison with Trilinos's own.
#pragma once

#include "comparisons.hpp"

#include <spalier/portable/trilinos.hpp>

#include <cmath>

namespace spalier::test {

using Teuchos::ParameterList;
using Teuchos::RCP;

inline constexpr int grid_side = 14;
inline constexpr int grid_rows = grid_side * grid_side;

/// Diffusion on a square, with uneven coefficients. `wind` makes it unsymmetric, and `seed` gives
/// other values on the same pattern.
inline Entries grid(double wind = 0, int seed = 0) {
  return [=](Global i, Global j) {
    const auto weight = [&](Global a, Global b) {
      return 1 + static_cast<double>((a + b + seed) % 5) / 4;
    };
    if (i == j)
      return weight(i, i + 1) + weight(i, i + 4) + weight(i, i + grid_side) +
             weight(i, i + 4 * grid_side) + wind;
    const bool is_beside = std::abs(i - j) == 1 && i / grid_side == j / grid_side;
    if (!is_beside && std::abs(i - j) != grid_side) return 0.0;
    return -weight(i, j) + (j > i ? wind / 2 : 0);
  };
}

inline RCP<Crs> grid_matrix(const Entries& value = grid(), Spread spread = Spread::ranges) {
  const Map map = map_of(grid_rows, spread);
  return matrix_of(map, map, map, value);
}

/// Gives each stored entry a new value.
inline void refill(Crs& a, const Entries& value) {
  const auto entries = entries_in_row_views(a, a.getRowMap());
  a.resumeFill();
  for (const auto& stored : entries) {
    const auto [row, column] = stored.first;
    const double entry = value(row, column);
    a.replaceGlobalValues(row, 1, &entry, &column);
  }
  a.fillComplete();
}

inline void expect_close(const Vectors& found, const Vectors& expected, double tolerance = 1e-11) {
  const auto got = entries_of(found);
  const auto wanted = entries_of(expected);
  double largest = 0;
  for (const double entry : wanted) largest = std::max(largest, std::abs(entry));
  for (std::size_t k = 0; k < wanted.size(); ++k)
    ASSERT_NEAR(got[k], wanted[k], tolerance * largest) << k;
}

/// With `scatters`, ours gets three columns without a constant stride.
inline void expect_same_result(const Tpetra::Operator<>& reference, const Tpetra::Operator<>& ours,
                               const Map& map, int columns, bool scatters = false,
                               Teuchos::ETransp mode = Teuchos::NO_TRANS, int alpha = 1,
                               int beta = 0) {
  SCOPED_TRACE(detail::join(columns, " columns, mode ", static_cast<int>(mode), ", alpha ", alpha,
                            ", beta ", beta));
  const auto operand = [&](int seed) {
    Vectors whole = vectors_of(map, columns, seed);
    return scatters ? scattered(whole) : whole;
  };
  const Vectors b = operand(1);
  Vectors found = operand(2);
  Vectors expected(found, Teuchos::Copy);
  reference.apply(Vectors(b, Teuchos::Copy), expected, mode, alpha, beta);
  ours.apply(b, found, mode, alpha, beta);
  expect_close(found, expected);
}

/// On 1 and 3 columns; and on scattered ones, if no work stays with Trilinos, which may refuse
/// them.
inline void expect_same_results(const Tpetra::Operator<>& reference, const Tpetra::Operator<>& ours,
                                const Map& map, Teuchos::ETransp mode = Teuchos::NO_TRANS,
                                int alpha = 1, int beta = 0) {
  for (const int columns : {1, 3})
    expect_same_result(reference, ours, map, columns, false, mode, alpha, beta);
  if (ours.description().find("stays") == std::string::npos)
    expect_same_result(reference, ours, map, 4, /*scatters=*/true, mode, alpha, beta);
}

/// Whether Tpetra's random vectors, and so the estimates of eigenvalues, follow from rand() alone.
inline bool has_repeatable_estimates() {
  return Crs::execution_space().concurrency() == 1 && !detail::has_newer_chebyshev;
}

inline testing::AssertionResult says(const Teuchos::Describable& object, const std::string& words) {
  if (object.description().find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << words << "\" is not in: " << object.description();
}

}  // namespace spalier::test
