// Checks a solve on a plain or a prepared triangle, chooses what runs it, and runs it.
#pragma once

#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/solve/checks.hpp>
#include <spalier/ops/solve/cpu/plain_solve.hpp>
#include <spalier/ops/solve/method.hpp>

namespace spalier::detail::solve {

template <class Exec, class Value, class Index, class Ops = SolveOperands<Value>>
struct Solve {
  using Solver = Method<Exec, Value, Index>;
  using State = PreparedState<Solver>;

  static void prepared(const Call& call, const Exec& exec, const State& p, Op op, Sides sides,
                       const Ops& given, const Options& options);
  /// Solves on a triangle that is not prepared. Waits.
  static void plain(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
                    const Adaptors& adaptors, Sides sides, const Ops& given,
                    const Options& options);

 private:
  static std::string replay_command(const ReplayedMatrix& t, Sides sides, const Ops& ops) {
    if (ops.x.cols == 0) return {};
    return solve_command(t, {{}, sides.are_vectors ? 0 : ops.x.cols, ops.x.is_row_major()});
  }

  /// describe() names the triangle for the trace.
  template <class Describe>
  static auto tracer(const Call& call, Sides sides, const Ops& ops, Describe describe) {
    return [&call, &ops, sides, describe](const auto& how) {
      call.trace([&] {
        return join(describe(), "; ", describe_operands(sides, ops), "; on ", Exec::name(), ": ",
                    how());
      });
    };
  }
};

template <class Exec, class Value, class Index, class Ops>
void Solve<Exec, Value, Index, Ops>::prepared(const Call& call, const Exec& exec, const State& p,
                                              Op op, Sides sides, const Ops& given,
                                              const Options& options) {
  if (op.transpose && !p.with_transpose) {
    call.fail(ErrorCode::not_supported, op.name("T"),
              " needs T to be prepared with Options::with_transpose");
  }
  Ops ops = normalise(call, sides, p.rows(), given);
  ops.conjugate_values = is_complex<Value> && op.conjugate;
  // `prepare` fixed the options, but nonsense is still an error.
  resolve(call, options, facts_of<Exec>(), operation);
  call.replay([&] { return replay_command(p.replayed[op.transpose ? 1 : 0], sides, ops); });
  const auto trace = tracer(call, sides, ops, [&] {
    return join(op.name("T"), " with T prepared ", Solver::describe_shape(p));
  });
  if (p.rows() == 0 || ops.x.cols == 0) return trace([] { return "native, nothing to solve"; });
  p.copy_for(op).solve(exec, ops, trace);
}

template <class Exec, class Value, class Index, class Ops>
void Solve<Exec, Value, Index, Ops>::plain(const Call& call, const Exec& exec,
                                           const MatrixRef<Value, Index>& a,
                                           const Adaptors& adaptors, Sides sides, const Ops& given,
                                           const Options& options) {
  Solver::check(call, a, adaptors, options);
  const Ops ops = normalise(call, sides, min(a.rows, a.cols), given);
  if (a.overlaps(ops.x.footprint()))
    call.fail(ErrorCode::invalid_value, sides.x_letter(),
              " shares memory with the triangle's matrix");
  Request request = resolve(call, options, facts_of<Exec>(), operation);
  const PatternFacts facts = PatternCheck<Exec, Index>::run(call, exec, a);
  call.replay([&] {
    return replay_command(Solver::replayed(call, exec, a, request, adaptors), sides, ops);
  });
  const auto trace = tracer(call, sides, ops, [&] {
    return join(adaptors.triangle->name(), " of ", a.describe(adaptors.op));
  });
  if (ops.x.rows == 0) return trace([] { return "native, nothing to solve"; });

  if constexpr (is_cpu<Exec>) {
    if (!request.forces_vendor() &&
        (request.native == algorithms::automatic || request.native == algorithms::cpu_serial)) {
      InstanceState& state = instance_state(exec);
      const std::lock_guard<std::mutex> lock(state.mutex);
      const CpuPlainSolve<Exec, Value, Index> solve(call, exec, a, facts, adaptors,
                                                    state.workspace);
      trace([] { return join("native, ", algorithms::cpu_serial.name); });
      return solve_as_systems(exec, ops, /*takes_strides=*/true, state.workspace, solve,
                              [](std::int64_t /*columns*/) {});
    }
  }
  if (request.backend == Backend::automatic && (a.order != Order::sorted || !ops.alpha.on_host()))
    request.backend = Backend::native;
  Options once;
  once.reproducible = options.reproducible;
  once.columns =
      static_cast<int>(max<std::int64_t>(1, min<std::int64_t>(ops.x.cols, max_index<int>)));
  const auto p = PreparedSetup<Solver>::build(call, exec, a, {a, facts, adaptors}, request, once);
  request.throw_if_forced(call, p->copies[0].template refusal_of<Ops>());
  if (ops.x.cols == 0) return trace([] { return "native, nothing to solve"; });
  p->copies[0].solve(exec, ops, trace);
  fence(exec, "spalier::solve");
}

}  // namespace spalier::detail::solve

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SOLVE(linkage, Exec, Value, Index) \
  linkage template struct solve::Solve<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SOLVE, extern)
}  // namespace spalier::detail
