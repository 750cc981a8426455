// A smoother's call, as each library is asked for it.
#pragma once

#include "driver/contender.hpp"

#include <spalier/ops/smooth/recipe.hpp>

namespace spalier::bench {

/// x += M⁻¹ (b - A x), or x = M⁻¹ b, with everything on the device. Gauss-Seidel is symmetric and
/// nothing is damped.
template <class Value>
struct Smoothing {
  CsrMatrix<Value> a;
  detail::smooth::Recipe recipe;
  bool from_zero;
  Kokkos::View<Value*> b;
  Kokkos::View<Value*> x;
};

/// What Spalier has found out about the matrix, which the peers and the reference are given.
struct Findings {
  double largest_eigenvalue = 0;  ///< for Chebyshev
  std::vector<int> order = {};    ///< the rows of a forward sweep
};

template <class Value>
Findings find_with_spalier(const Smoothing<Value>& task);

/// Each adds the contenders of one library, and is defined only if that library was found.
template <class Value>
void add_spalier(const Smoothing<Value>& task, const Arguments& arguments,
                 std::vector<Contender>& contenders);
void add_kokkos_kernels(const Smoothing<double>& task, std::vector<Contender>& contenders);
void add_serial_loop(const Smoothing<double>& task, std::vector<Contender>& contenders);

/// Adds the smoothers that are composed of each library's own calls.
void add_composed_polynomials(const Smoothing<double>& task, double largest_eigenvalue,
                              std::vector<Contender>& contenders);
void add_composed_sweeps(const Smoothing<double>& task, std::vector<Contender>& contenders);

/// Spalier's prepared y = A x, with `dot` = x' y unless that has no memory.
template <class Value>
Runner spalier_product(const CsrMatrix<Value>& a, const Kokkos::View<Value*>& x,
                       const Kokkos::View<Value*>& y, const Kokkos::View<Value>& dot,
                       const Arguments& arguments);

}  // namespace spalier::bench
