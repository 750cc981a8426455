// Checks an SpMM on a prepared matrix, and runs it in the way that the layout allows.
#pragma once

#include <spalier/ops/prepared/algorithms.hpp>
#include <spalier/ops/prepared/method.hpp>
#include <spalier/ops/spmm/by_columns.hpp>
#include <spalier/ops/spmm/checks.hpp>
#include <spalier/ops/spmm/plain.hpp>
#include <spalier/ops/spmm/vendor.hpp>
#include <spalier/ops/spmv/checks.hpp>

namespace spalier::detail::prepared {

/// Runs the kernels of SpMV: on two real columns at once where the layout can, and else on each.
template <class Exec, class Value, class Index, class Ops>
void multiply_as_vectors(const Exec& exec, const PreparedCopy<Exec, Value, Index>& copy, Ops ops,
                         Workspace& workspace) {
  using Real = RealOf<typename Ops::Sum>;
  if constexpr (!is_cpu<Exec> && std::is_same_v<typename Ops::OfColumn, OperandsFor<Real, Real>>) {
    const std::int64_t paired = copy.takes_two_columns() ? ops.c.cols / 2 * 2 : 0;
    for (int member = 0; member < ops.members(); ++member) {
      for (std::int64_t j = 0; j < paired; j += 2)
        copy.multiply_own_values(
            exec, TwoColumns<Real>(ops.column(member, j), ops.column(member, j + 1)), workspace);
    }
    ops = ops.panel(paired, ops.c.cols - paired);
  }
  spmm::multiply_by_columns(exec, ops, workspace, [&](const auto& column) {
    copy.multiply_natively(exec, column, workspace);
  });
}

template <class Exec, class Value, class Index, class Ops = spmm::SpmmOperandsFor<Value, Value>>
struct PreparedSpmm {
  static void run(const Call& call, const Exec& exec, const State<Exec, Value, Index>& p,
                  spmm::Factors factors, const Ops& given, const Options& options);
};

template <class Exec, class Value, class Index, class Ops>
void PreparedSpmm<Exec, Value, Index, Ops>::run(const Call& call, const Exec& exec,
                                                const State<Exec, Value, Index>& p,
                                                spmm::Factors factors, const Ops& given,
                                                const Options& options) {
  const Op op = factors.applied();
  if (op.transpose && !p.with_transpose) {
    call.fail(ErrorCode::not_supported, factors.dense_first ? "A times " : "",
              factors.sparse.name(factors.sparse_letter()), " needs ", factors.sparse_letter(),
              " to be prepared with Options::with_transpose");
  }
  const Ops ops = spmm::normalise(call, factors, p.rows(), p.cols(), 1, given);
  if (p.live_values && ops.c.footprint().overlaps(p.live_values->footprint()))
    call.fail(ErrorCode::invalid_value, "C shares memory with the sparse matrix");
  // `prepare` fixed the options, but nonsense is still an error.
  resolve(call, options, facts_of<Exec>(), operation);
  if (!ops.c.is_empty()) {
    call.replay([&] {
      return product_command("spmm", p.replayed[0], op,
                             {kind_of<typename Ops::Sum>, ops.c.cols, ops.b.is_row_major()});
    });
  }
  const auto trace = [&](const auto& how) {
    call.trace([&] {
      return join(describe_factor(p, op), "; ", spmm::describe_operands(factors, ops), "; on ",
                  Exec::name(), ": ", how());
    });
  };
  if (ops.c.is_empty() || has_no_entries(p) || ops.alpha.is_known_zero()) {
    trace([] { return "native, scaling C only"; });
    if (!ops.c.is_empty()) spmm::scale_matrix(exec, ops);
    return;
  }

  const auto& copy = p.copy_for(op);
  const auto& pattern = copy.pattern();
  const auto scratch = copy.scratch_on(exec);
  Workspace& workspace = scratch->workspace;
  Request request = copy.request();
  Refusal refusal = copy.refusal();
  if (!pattern.csr() || (spmm::is_one_column(ops) && refusal != nullptr)) {
    trace([&] {
      return join("native, ", pattern.algorithm().name, " (as spmv, column by column)",
                  request.explain(refusal));
    });
    return multiply_as_vectors(exec, copy, ops, workspace);
  }

  const BatchRef<Value, Index> a{copy.csr(exec, workspace)};
  if (refusal == nullptr) {
    request.vendor_algorithm = request.namesake_among(request.vendor->facts().spmm_algorithms);
    refusal = !request.forces_vendor() && !ops.alpha.on_host()
                  ? "a scalar is in a View"
                  : spmm::refusal_of_spmm(request.vendor->facts(), a,
                                          op.then({op.transpose, /*conjugate=*/false}), ops,
                                          p.reproducible, request.vendor_algorithm);
  }
  if constexpr (Vendor<Exec>::exists && spmv::has_one_type<Value, typename Ops::OfColumn>) {
    if (refusal == nullptr) {
      trace([&] { return request.describe_vendor(); });
      return copy.with_handle(exec, [&](void* handle) {
        spmm::vendor_spmm(exec, {*request.vendor, handle, *request.vendor_algorithm}, a, {}, ops,
                          workspace);
      });
    }
  }
  const spmm::NativeSpmm<Exec, Value, Index, Ops> product(
      a, ops, {pattern.algorithm(), /*transpose=*/false, /*reproducible=*/true},
      pattern.csr()->hints());
  trace([&] { return join("native, ", product.describe(), request.explain(refusal)); });
  product.run(exec, workspace);
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PREPARED_SPMM(linkage, Exec, Value, Index) \
  linkage template struct prepared::PreparedSpmm<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_PREPARED_SPMM, extern)
}  // namespace spalier::detail
