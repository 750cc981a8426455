// Checks an SpMM on a plain matrix or a batch of them, chooses what runs it, and runs it.
#pragma once

#include <spalier/kernels/check/batch.hpp>
#include <spalier/ops/spmm/algorithms.hpp>
#include <spalier/ops/spmm/by_columns.hpp>
#include <spalier/ops/spmm/checks.hpp>
#include <spalier/ops/spmm/plain.hpp>
#include <spalier/ops/spmm/vendor.hpp>
#include <spalier/ops/spmv/call.hpp>

namespace spalier::detail::spmm {

/// The format is a run-time value, so `spmv` brings the kernels for a single column.
template <class Exec, class Value, class Index, class Ops = SpmmOperandsFor<Value, Value>>
struct PlainSpmm {
  using Spmv = void (*)(const Exec&, Algorithm, const MatrixRef<Value, Index>&, bool transpose,
                        const typename Ops::OfColumn&, bool reproducible, Workspace&);

  static void run(const Call& call, const Exec& exec, const BatchRef<Value, Index>& a,
                  Factors factors, const Ops& given, const Options& options, Spmv spmv);
};

template <class Exec, class Value, class Index, class Ops>
void PlainSpmm<Exec, Value, Index, Ops>::run(const Call& call, const Exec& exec,
                                             const BatchRef<Value, Index>& a, Factors factors,
                                             const Ops& given, const Options& options, Spmv spmv) {
  const Ops ops = normalise(call, factors, a.rows, a.cols, a.steps.count, given);
  if (a.pattern_overlaps(ops.c.footprint()) || ops.c.footprint().overlaps(a.value_footprint()))
    call.fail(ErrorCode::invalid_value, "C shares memory with the sparse matrix");
  check_room_for_entries(call, a);
  Request request = resolve(call, options, facts_of<Exec>(), operation);
  if (!ops.c.is_empty()) {
    call.replay([&] {
      return product_command("spmm", replayed(call, exec, a, request, {}, ops.members()),
                             factors.applied(),
                             {kind_of<typename Ops::Sum>, ops.c.cols, ops.b.is_row_major()});
    });
  }
  const auto trace = [&](const auto& how) {
    call.trace([&] {
      return join(a.describe(factors.applied()), "; ", describe_operands(factors, ops), "; on ",
                  Exec::name(), ": ", how());
    });
  };
  if (ops.c.is_empty() || spmv::is_scaling_only(a.most_entries(), ops)) {
    trace([] { return "native, scaling C only"; });
    if (!ops.c.is_empty()) scale_matrix(exec, ops);
    return;
  }

  check_without_waiting(call, exec, a, a.steps);
  const Op stored = factors.applied().then({/*transpose=*/a.is_flipped(), /*conjugate=*/false});
  Refusal refusal = request.refusal_of_plain_call(
      [&] { return BatchCheck<Exec, Index>::run(call, exec, a, a.steps); });
  if (refusal == nullptr) {
    refusal = refusal_of_spmm(request.vendor->facts(), a, stored, ops, options.reproducible,
                              request.vendor_algorithm);
  }
  request.throw_if_forced(call, refusal);

  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  if constexpr (Vendor<Exec>::exists && spmv::has_one_type<Value, typename Ops::OfColumn>) {
    if (refusal == nullptr) {
      trace([&] { return request.describe_vendor(); });
      return vendor_spmm(exec,
                         {*request.vendor, vendor_handle(*request.vendor, state, queue_id(exec)),
                          *request.vendor_algorithm},
                         a, stored, ops, state.workspace);
    }
  }
  const SpmmMethod method{plain_algorithm<Exec>(request.native), stored.transpose,
                          options.reproducible};
  // Sums for all of C would outweigh the few entries that reach it.
  const bool has_few_terms =
      method.scatters(a.format) && a.steps.count == 1 && is_hypersparse(ops.c.rows, a.nnz) &&
      (method.reproducible || !std::is_same_v<typename Ops::Sum, typename Ops::C>);
  if (is_one_column(ops) || has_few_terms) {
    trace([&] {
      return join("native, ", method.algorithm.name, " (as spmv)", request.explain(refusal));
    });
    return multiply_by_columns(exec, ops, state.workspace, [&](const auto& column) {
      spmv(exec, method.algorithm, a, method.transpose, column, method.reproducible,
           state.workspace);
    });
  }
  const NativeSpmm<Exec, Value, Index, Ops> product(a, ops, method, RowHints<Index>::of(a));
  trace([&] { return join("native, ", product.describe(), request.explain(refusal)); });
  product.run(exec, state.workspace);
}

}  // namespace spalier::detail::spmm

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PLAIN_SPMM(linkage, Exec, Value, Index) \
  linkage template struct spmm::PlainSpmm<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_PLAIN_SPMM, extern)
}  // namespace spalier::detail
