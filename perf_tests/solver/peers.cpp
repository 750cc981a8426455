// A peer's solver: its product and its preconditioner, each in the way that serves it best.
#include "driver/operands.hpp"
#include "driver/race.hpp"
#include "factor/host_matrix.hpp"
#include "factor/operands.hpp"
#include "smooth/operands.hpp"
#include "solver/operands.hpp"

namespace spalier::bench {
namespace {

/// A way's set-up is weighed against so many calls.
constexpr int typical_iterations = 100;

std::vector<Contender> of_library(std::vector<Contender> all, const std::string& library) {
  const auto is_other = [&](const Contender& one) { return one.library != library; };
  all.erase(std::remove_if(all.begin(), all.end(), is_other), all.end());
  return all;
}

/// In colored order the peers get the whole system reordered, which is not timed.
std::vector<Contender> peers_factors(System<double>& system, const Pattern& on_host,
                                     const Method& method, const Arguments& arguments) {
  const KrylovVectors<double>& w = system.vectors;
  const FactorPattern found =
      pattern_of_spalier(Factoring<double>{system.a, method.recipe, {}, {}}, arguments);
  const bool is_cholesky = method.recipe.kind == detail::smooth::Recipe::Kind::ic;
  Pattern factored = completed(on_host, is_cholesky, 1);
  if (method.recipe.colored) {
    const Pattern whole = reordered(on_host, found.order);
    system.a = to_device(whole, values_for<double>(whole));
    system.b = to_device(permuted(to_host(system.b), found.order));
    factored = reordered(factored, found.order);
  }
  factored = shifted(std::move(factored), method.recipe.shift);
  return factors_of_peers({to_device(factored, values_for<double>(factored)), method.recipe, w.m_in,
                           w.m_out, found.entries});
}

std::vector<Contender> peers_smoothers(const System<double>& system, const Pattern& on_host,
                                       const Method& method) {
  const Smoothing<double> task{system.a, method.recipe, /*from_zero=*/true, system.vectors.m_in,
                               system.vectors.m_out};
  return smoothers_of_peers(task, on_host, find_with_spalier(task));
}

}  // namespace

void add_solvers_of_peers(const System<double>& system, const Pattern& on_host,
                          const Method& method, const Arguments& arguments,
                          std::vector<Contender>& contenders) {
  const std::vector<std::string> libraries{"vendor", "mkl", "kokkos-kernels", "serial-loop"};
  const auto is_wanted = [&](const std::string& library) { return arguments.wants(library); };
  if (std::none_of(libraries.begin(), libraries.end(), is_wanted)) return;
  System<double> own = system;
  std::vector<Contender> preconditioners;
  try {
    preconditioners = method.recipe.is_factorisation()
                          ? peers_factors(own, on_host, method, arguments)
                          : peers_smoothers(own, on_host, method);
  } catch (const Error& error) {
    // Spalier's own row says why the method does not suit.
    if (error.code() == ErrorCode::singular || error.code() == ErrorCode::overflow) return;
    throw;
  }
  const KrylovVectors<double>& w = own.vectors;
  for (const auto& input : {w.m_in, w.a_in}) Kokkos::deep_copy(input, own.b);
  const std::vector<Contender> products = products_of_peers(own.a, w.a_in, w.a_out);
  for (const std::string& library : libraries) {
    const std::vector<Contender> ways = of_library(preconditioners, library);
    // The serial loop has no product, and borrows the best.
    const std::vector<Contender> multipliers =
        library == "serial-loop" ? products : of_library(products, library);
    if (!is_wanted(library) || ways.empty() || multipliers.empty()) continue;
    const auto set_up = [own, m = cheapest(ways, typical_iterations).set_up,
                         a = cheapest(multipliers, typical_iterations).set_up] {
      const Runner preconditioner = m();
      const Runner product = a();
      return solver_runner(own, {preconditioner.run, product.run}, preconditioner.detail, 0);
    };
    contenders.push_back({library, method.name, set_up});
  }
}

}  // namespace spalier::bench
