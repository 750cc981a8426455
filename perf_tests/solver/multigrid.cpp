// Spalier's CG with smoothed aggregation, which is the hierarchy of example/multigrid.cpp.
#include "../../example/hierarchy.hpp"
#include "solver/operands.hpp"

namespace spalier::bench {
namespace {

/// The narrow hierarchy, and the product beside it, are told of the symmetry.
template <class Precision>
Runner set_up_multigrid(const System<double>& system) {
  constexpr bool is_narrow = !std::is_same_v<Precision, double>;
  const auto m = std::make_shared<multigrid::Hierarchy<Precision>>(Exec(), system.a, is_narrow);
  std::shared_ptr<const PreparedMatrix<double>> p;
  if constexpr (is_narrow) {
    p = std::make_shared<PreparedMatrix<double>>(prepare(Exec(), symmetric(lower(system.a))));
  } else {
    p = {m, &m->matrix()};
  }
  const KrylovVectors<double>& w = system.vectors;
  const KrylovCalls calls{
      [m, w, exec = Exec()] { m->precondition(exec, w.m_in, w.m_out); },
      [p, w, exec = Exec()] { spmv_dot(exec, 1, *p, w.a_in, 0, w.a_in, w.a_out, w.curvature); },
      /*gives_curvature=*/true};
  Runner runner = solver_runner(system, calls, m->describe(), 0);
  if (!is_narrow) runner.update = [m, a = system.a] { m->update_values(Exec(), a); };
  return runner;
}

}  // namespace

void add_multigrid(const System<double>& system, const Arguments& arguments,
                   std::vector<Contender>& contenders) {
  if (arguments.wants("native")) {
    contenders.push_back({"native", "multigrid", [=] { return set_up_multigrid<double>(system); }});
    if (arguments.narrow) {
      contenders.push_back(
          {"native", "narrow-multigrid", [=] { return set_up_multigrid<float>(system); }});
    }
  }
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) {
    if (arguments.wants("vendor")) add_cusparse_multigrid(system, contenders);
  }
  // That the method does not suit the matrix is an answer, not a failure.
  for (Contender& contender : contenders) {
    contender.set_up = [set_up = contender.set_up] {
      try {
        return set_up();
      } catch (const std::domain_error& error) {
        throw Unsuited(error.what());
      } catch (const Error& error) {
        if (error.code() != ErrorCode::singular && error.code() != ErrorCode::overflow) throw;
        throw Unsuited(error.what());
      }
    };
  }
}

}  // namespace spalier::bench
