// Checks an SpMV on a prepared matrix, and runs it.
#pragma once

#include <spalier/ops/prepared/method.hpp>
#include <spalier/ops/spmv/call.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Value, class Index, class Ops = OperandsFor<Value, Value>>
struct PreparedSpmv {
  static void run(const Call& call, const Exec& exec, const State<Exec, Value, Index>& p, Op op,
                  const Ops& ops, const Options& options);
};

template <class Exec, class Value, class Index, class Ops>
void PreparedSpmv<Exec, Value, Index, Ops>::run(const Call& call, const Exec& exec,
                                                const State<Exec, Value, Index>& p, Op op,
                                                const Ops& ops, const Options& options) {
  if (op.transpose && !p.with_transpose) {
    call.fail(ErrorCode::not_supported, op.name(),
              " needs A to be prepared with Options::with_transpose");
  }
  spmv::check_operands(call, op, op.transpose ? p.cols() : p.rows(),
                       op.transpose ? p.rows() : p.cols(), ops);
  if (p.live_values) {
    const MatrixFootprint values = p.live_values->footprint();
    spmv::check_outputs_apart(
        call, ops, [&](const MatrixFootprint& output) { return overlap(output, values); });
  }
  // `prepare` fixed the options, but nonsense is still an error.
  resolve(call, options, facts_of<Exec>(), operation);
  call.replay(
      [&] { return product_command("spmv", p.replayed[0], op, {kind_of<typename Ops::Sum>}); });
  const auto trace = [&](const auto& how) {
    call.trace([&] {
      return join(describe_factor(p, op), "; ", spmv::describe_operands(ops), "; on ", Exec::name(),
                  ": ", how());
    });
  };
  if (has_no_entries(p) || ops.alpha.is_known_zero()) {
    trace([] { return "native, scaling y only"; });
    if (!Ops::reduces || p.copies.empty()) return spmv::scale_and_reduce(exec, ops);
    scale_output(exec, product_of(ops));
    return reduce_output(exec, ops, p.copy_for(op).scratch_on(exec)->workspace);
  }
  p.copy_for(op).multiply(exec, ops, trace);
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PREPARED_SPMV(linkage, Exec, Value, Index) \
  linkage template struct prepared::PreparedSpmv<Exec, Value, Index>;   \
  linkage template struct prepared::PreparedSpmv<Exec, Value, Index, DottedFor<Value>>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_PREPARED_SPMV, extern)
}  // namespace spalier::detail
