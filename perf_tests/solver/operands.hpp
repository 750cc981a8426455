// A whole solve, as each library is asked for it.
#pragma once

#include "driver/suite.hpp"
#include "solver/krylov.hpp"

#include <spalier/ops/smooth/recipe.hpp>

namespace spalier::bench {

/// A x = b, with everything on the device.
template <class Value>
struct System {
  CsrMatrix<Value> a;
  Kokkos::View<Value*> b;
  KrylovVectors<Value> vectors;
  KrylovGoal goal;
};

struct Method {
  std::string name;
  detail::smooth::Recipe recipe;
};

/// A runner that solves with these calls. Its `convergence` works out the true residual on the
/// host, and throws Unsuited unless that meets the goal.
template <class Value>
Runner solver_runner(const System<Value>& system, const KrylovCalls& calls,
                     const std::string& description, double bytes);

template <class Value>
void add_spalier(const System<Value>& system, const Method& method, const Arguments& arguments,
                 std::vector<Contender>& contenders);

/// Adds a solver for each peer that has the method. `on_host` is A with its whole diagonal.
void add_solvers_of_peers(const System<double>& system, const Pattern& on_host,
                          const Method& method, const Arguments& arguments,
                          std::vector<Contender>& contenders);

/// Adds CG with smoothed aggregation, by Spalier and by cuSPARSE, to an empty list.
void add_multigrid(const System<double>& system, const Arguments& arguments,
                   std::vector<Contender>& contenders);
/// Is defined only if cuSPARSE was found.
void add_cusparse_multigrid(const System<double>& system, std::vector<Contender>& contenders);

}  // namespace spalier::bench
