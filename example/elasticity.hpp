// A model problem with three unknowns for each node, and the rigid motions that multigrid needs.
#pragma once

#include <spalier/spalier.hpp>

#include <array>
#include <cmath>
#include <vector>

/// The stiffness of a trilinear unit cube, for Young's modulus 1 and Poisson's ratio 0.3. Bit d of
/// a corner's number is its coordinate d, and unknown 3 corner + d is its displacement that way.
inline std::array<std::array<double, 24>, 24> cube_stiffness() {
  constexpr double lambda = 0.3 / (1.3 * 0.4);
  constexpr double mu = 1 / 2.6;
  // The integral of corner a's derivative along i times corner b's along j.
  const auto integral = [](int a, int i, int b, int j) {
    double product = 1;
    for (int d = 0; d < 3; ++d) {
      const double slope_a = (a >> d & 1) == 1 ? 1 : -1;
      const double slope_b = (b >> d & 1) == 1 ? 1 : -1;
      if (d == i || d == j) {
        product *= (d == i ? slope_a : 0.5) * (d == j ? slope_b : 0.5);
      } else {
        product *= slope_a == slope_b ? 1.0 / 3 : 1.0 / 6;
      }
    }
    return product;
  };
  std::array<std::array<double, 24>, 24> stiffness{};
  for (int row = 0; row < 24; ++row) {
    for (int column = 0; column < 24; ++column) {
      const int a = row / 3, i = row % 3, b = column / 3, j = column % 3;
      double entry = lambda * integral(a, i, b, j) + mu * integral(a, j, b, i);
      for (int d = 0; d < 3 && i == j; ++d) entry += mu * integral(a, d, b, d);
      stiffness[row][column] = entry;
    }
  }
  return stiffness;
}

/// Linear elasticity on a cube of n^3 free nodes, which stands on a layer of fixed ones. Each pair
/// of neighbours has a whole 3 x 3 block, with its zeros.
inline spalier::CsrMatrix<double, int, int, Kokkos::HostSpace> elasticity(int n) {
  const auto stiffness = cube_stiffness();
  const auto node_at = [n](int x, int y, int z, int corner) {
    return x + (corner & 1) + n * (y + (corner >> 1 & 1) + n * (z + (corner >> 2)));
  };
  const std::int64_t most = std::int64_t{24} * 24 * n * n * n;
  const Kokkos::View<int*, Kokkos::HostSpace> rows("rows", most);
  const Kokkos::View<int*, Kokkos::HostSpace> columns("columns", most);
  const Kokkos::View<double*, Kokkos::HostSpace> values("values", most);
  std::size_t count = 0;
  for (int cube = 0; cube < (n - 1) * (n - 1) * n; ++cube) {
    const int x = cube % (n - 1), y = cube / (n - 1) % (n - 1), z = cube / (n - 1) / (n - 1) - 1;
    for (int row = z < 0 ? 12 : 0; row < 24; ++row) {
      for (int column = z < 0 ? 12 : 0; column < 24; ++column) {
        rows(count) = 3 * node_at(x, y, z, row / 3) + row % 3;
        columns(count) = 3 * node_at(x, y, z, column / 3) + column % 3;
        values(count++) = stiffness[row][column];
      }
    }
  }
  const auto used = [count](const auto& all) {
    return Kokkos::subview(all, std::pair<std::size_t, std::size_t>(0, count));
  };
  const int size = 3 * n * n * n;
  return spalier::to_csr(Kokkos::DefaultHostExecutionSpace(),
                         spalier::CooMatrix(size, size, used(rows), used(columns), used(values)));
}

/// An unknown's displacement in one of the six rigid motions: three shifts, and then three turns.
inline double rigid_motion(int n, std::int64_t unknown, int motion) {
  const std::int64_t node = unknown / 3;
  const std::int64_t position[] = {node % n, node / n % n, node / n / n};
  const int direction = static_cast<int>(unknown % 3);
  if (motion < 3) return direction == motion ? 1 : 0;
  const int from = (motion + 1) % 3, to = (motion + 2) % 3;
  if (direction == from) return static_cast<double>(-position[to]);
  return direction == to ? static_cast<double>(position[from]) : 0;
}
