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

/// The smoother that the command line calls `name`, with so many sweeps or that degree.
inline detail::smooth::Recipe smoother_named(const std::string& name, int steps) {
  using Kind = detail::smooth::Recipe::Kind;
  detail::smooth::Recipe recipe{Kind::gauss_seidel, steps};
  if (name == "jacobi") recipe.kind = Kind::jacobi;
  if (name == "chebyshev") recipe.kind = Kind::chebyshev;
  recipe.ratio = 30;
  recipe.forward = recipe.backward = true;
  recipe.colored = name == "colored-gauss-seidel";
  return recipe;
}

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

/// Each way in which a peer computes y = A x.
std::vector<Contender> products_of_peers(const CsrMatrix<double>& a, const Kokkos::View<double*>& x,
                                         const Kokkos::View<double*>& y);

/// The peers' own smoothers, and those that are composed of their calls. In colored order they
/// have colours of their own.
std::vector<Contender> smoothers_of_peers(const Smoothing<double>& task, const Pattern& pattern,
                                          const Findings& findings);

/// Spalier's prepared y = A x, with `dot` = x' y unless that has no memory.
template <class Value>
Runner spalier_product(const CsrMatrix<Value>& a, const Kokkos::View<Value*>& x,
                       const Kokkos::View<Value*>& y, const Kokkos::View<Value>& dot,
                       const Arguments& arguments);

/// Spalier's prepared product, as a unit of time. It has its own benchmark, so it is not checked
/// here: `passes_the_check` runs in its place.
template <class Value>
Contender spmv_as_unit(const CsrMatrix<Value>& a, const Kokkos::View<Value*>& x,
                       const Arguments& arguments, const std::function<void()>& passes_the_check) {
  return {"native", "spmv", [a, x, &arguments, passes_the_check] {
            Runner runner = spalier_product<Value>(a, x, new_array<Value>(a.rows()), {}, arguments);
            runner.run_for_check = passes_the_check;
            return runner;
          }};
}

}  // namespace spalier::bench
