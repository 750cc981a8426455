// The systems that the Trilinos example and its benchmark solve.
#pragma once

#include "distributed.hpp"
#include "elasticity.hpp"
#include "poisson.hpp"

#include <regex>

struct ModelProblem {
  Teuchos::RCP<Tpetra::CrsMatrix<>> matrix;
  int unknowns = 1;  ///< of a node
  /// What multigrid must keep on its coarse levels. Null stands for the constants.
  Teuchos::RCP<Tpetra::MultiVector<>> near_null_space = {};

  /// "poisson-N" or "elasticity-N" on N^3 nodes, or a real Matrix Market file.
  static ModelProblem named(const std::string& name) {
    std::smatch parts;
    if (!std::regex_match(name, parts, std::regex("(poisson|elasticity)-([0-9]+)"))) {
      const auto A = spalier::read_matrix_market<double>(name);
      if (A.rows() != A.cols()) throw std::runtime_error("the matrix is not square");
      return {distribute(A)};
    }
    const bool is_poisson = parts[1] == "poisson";
    const int most = is_poisson ? 600 : 120;
    const int n = parts[2].length() > 3 ? 0 : std::stoi(parts[2]);
    if (n < 2 || n > most)
      throw std::runtime_error(name + ": N must be from 2 to " + std::to_string(most));
    if (is_poisson) return {distribute(poisson(n))};
    ModelProblem problem{distribute(elasticity(n), 3), 3};
    problem.near_null_space =
        problem.vectors(6, [n](auto row, int k) { return rigid_motion(n, row, k); });
    return problem;
  }

  /// A times numbers from -1 to 1, which are the same on any number of ranks.
  Teuchos::RCP<Tpetra::MultiVector<>> right_hand_side() const {
    const auto x = vectors(1, [](auto row, int /*column*/) {
      return std::sin(1e-3 * static_cast<double>(row * row % 1000003));
    });
    auto b = Teuchos::rcp(new Tpetra::MultiVector<>(matrix->getRangeMap(), 1));
    matrix->apply(*x, *b);
    return b;
  }

  template <class Entry>
  Teuchos::RCP<Tpetra::MultiVector<>> vectors(int columns, const Entry& entry) const {
    const auto map = matrix->getDomainMap();
    auto result = Teuchos::rcp(new Tpetra::MultiVector<>(map, columns));
    const auto host = result->getLocalViewHost(Tpetra::Access::OverwriteAll);
    for (int i = 0; i <= map->getMaxLocalIndex(); ++i) {
      for (int k = 0; k < columns; ++k) host(i, k) = entry(map->getGlobalElement(i), k);
    }
    return result;
  }
};
