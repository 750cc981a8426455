// The model problem of the solver examples.
#pragma once

#include <spalier/spalier.hpp>

/// The 7-point Laplacian on a cube of n^3 nodes.
inline spalier::CsrMatrix<double, int, int, Kokkos::HostSpace> poisson(int n) {
  const int rows = n * n * n;
  const int entries = 7 * rows - 6 * n * n;
  const Kokkos::View<int*, Kokkos::HostSpace> offsets("offsets", rows + 1);
  const Kokkos::View<int*, Kokkos::HostSpace> indices("indices", entries);
  const Kokkos::View<double*, Kokkos::HostSpace> values("values", entries);
  int next = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const int step : {-n * n, -n, -1, 0, 1, n, n * n}) {
      if (step != 0 && row / std::abs(step) % n == (step < 0 ? 0 : n - 1)) continue;
      indices(next) = static_cast<int>(row + step);
      values(next++) = step == 0 ? 6 : -1;
    }
    offsets(row + 1) = next;
  }
  return {rows, rows, offsets, indices, values, spalier::Base::zero, spalier::Order::sorted};
}
