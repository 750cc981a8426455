// What the plan of a product or a sum holds.
#pragma once

#include <spalier/ops/spgemm/call.hpp>
#include <spalier/runtime/result_pattern.hpp>

namespace spalier::detail::spgemm {

/// The state of a plan. Matrix is the type of the results.
template <class Exec, class Matrix>
struct PlanState {
  using Value = typename Matrix::value_type;
  using Index = SignedIndex<typename Matrix::index_type>;

  static constexpr const char* when_empty = "the plan is empty (never made, or moved from)";

  SortedTerms<Exec, Index> terms;
  ResultPattern<Exec, Matrix> result;

  /// Makes a plan, which finds the result's pattern. Waits.
  static std::shared_ptr<const PlanState> make(const Call& call, const Exec& exec,
                                               const SpgemmPatterns<Index>& operands,
                                               const Options& options) {
    operands.check(call);
    call.replay([&] { return replay_command(call, exec, operands); });
    const Algorithm algorithm =
        plain_algorithm<Exec>(resolve(call, options, facts_of<Exec>(), native_operation).native);
    call.trace([&] {
      return join(operands.describe(), "; on ", Exec::name(), ": native, ", algorithm.name);
    });
    auto state = std::make_shared<PlanState>(
        PlanState{{call, exec, operands, algorithm, Hash::compute}, {options.base}});
    CsrArrays<Value, Index> arrays{};
    const auto target = state->result.views.target(exec, options.base);
    const CsrPattern<Index> c = state->terms.find_result(
        exec, operands, algorithm, ResultPlace<Index>::of(call, exec, target, arrays));
    state->terms.finish_plan(exec, operands, c);
    state->result.pattern = {
        {operands.by_columns ? Format::csc : Format::csr, operands.rows(), operands.cols(), c.nnz},
        Order::sorted,
        c.offsets,
        c.indices};
    return state;
  }

  std::int64_t bytes() const { return terms.bytes() + result.bytes(); }
};

}  // namespace spalier::detail::spgemm
