// Kokkos Kernels' sptrsv, with each of its level-scheduled algorithms.
#include "driver/libraries/kokkos_kernels.hpp"
#include "solve/operands.hpp"

#include <KokkosSparse_sptrsv.hpp>

namespace spalier::bench {
namespace {

using Algorithm = KokkosSparse::Experimental::SPTRSVAlgorithm;

/// A run of levels with at most so many rows each shares one launch, and so one team. More saves
/// launches, but leaves the rest of the machine idle for longer.
constexpr int rows_in_chain = detail::is_cpu<Exec> ? 64 : 256;
/// A team takes a row, and the rows of a triangle are short.
constexpr int team_size = detail::is_cpu<Exec> ? 1 : 32;

Runner set_up(const VectorSolve<double>& solve, Algorithm algorithm, const std::string& name) {
  const Kokkos::View<const int*> offsets = solve.t.offsets();
  const Kokkos::View<const int*> indices = solve.t.indices();
  const Kokkos::View<const double*> values = solve.t.values();
  const int rows = static_cast<int>(solve.t.rows());
  const auto handle = std::make_shared<KernelsHandle>();
  handle->create_sptrsv_handle(algorithm, rows, !solve.form.is_upper);
  if (algorithm == Algorithm::SEQLVLSCHD_TP1CHAIN)
    handle->get_sptrsv_handle()->reset_chain_threshold(rows_in_chain);
  kernels::sptrsv_symbolic(handle.get(), offsets, indices);
  // Only now, since the analysis prints a warning for a team that is smaller than the threshold.
  handle->get_sptrsv_handle()->set_team_size(team_size);
  const auto run = [=] {
    for (int j = 0; j < solve.vectors; ++j) {
      kernels::sptrsv_solve(handle.get(), offsets, indices, values,
                            Kokkos::View<double*>(solve.b_at(j), rows),
                            Kokkos::View<double*>(solve.x_at(j), rows));
    }
  };
  return {run, name};
}

}  // namespace

void add_kokkos_kernels(const VectorSolve<double>& solve, std::vector<Contender>& contenders) {
  if (solve.form.op != Op::normal) return;
  const auto add = [&](Algorithm algorithm, const std::string& name) {
    contenders.push_back(
        {"kokkos-kernels", "prepared", [=] { return set_up(solve, algorithm, name); }, name});
  };
  add(Algorithm::SEQLVLSCHD_RP, "SEQLVLSCHD_RP");
  add(Algorithm::SEQLVLSCHD_TP1, "SEQLVLSCHD_TP1");
  add(Algorithm::SEQLVLSCHD_TP1CHAIN, "SEQLVLSCHD_TP1CHAIN");
}

}  // namespace spalier::bench
