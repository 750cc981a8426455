// Checks and runs an SpMV with one triangle of a plain matrix, as it is or mirrored. No vendor's
// SpMV takes one, and one pair of kernels serves all formats.
#pragma once

#include <spalier/ops/spmv/call.hpp>
#include <spalier/ops/spmv/gpu/triangle_product.hpp>

namespace spalier::detail::spmv {

inline constexpr Operation triangle_operation{algorithms::table};

/// Whether the product is zero whatever the arrays hold.
inline bool has_no_terms(const MatrixShape& a, const Adaptors& adaptors) {
  return adaptors.rows_of(a) == 0 || (a.most_entries() == 0 && !adaptors.has_unit_diagonal());
}

template <class Exec, class Value, class Index, class Ops = OperandsFor<Value, Value>>
struct TriangleSpmv {
  static void run(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
                  const Adaptors& adaptors, const Ops& ops, const Options& options);

  /// Runs a kernel, without any check. `ops` says whether the values are conjugated.
  static void run_natively(const Exec& exec, Algorithm algorithm, const MatrixRef<Value, Index>& a,
                           const Adaptors& adaptors, const Ops& ops, bool reproducible,
                           Workspace& workspace);
};

template <class Exec, class Value, class Index, class Ops>
void TriangleSpmv<Exec, Value, Index, Ops>::run(const Call& call, const Exec& exec,
                                                const MatrixRef<Value, Index>& a,
                                                const Adaptors& adaptors, const Ops& ops,
                                                const Options& options) {
  check_operands(call, Shape{"A", a.rows, a.cols, 1, adaptors.op, /*is_triangle=*/true}, ops);
  check_apart_from_matrix(call, a, ops);
  const Request request = resolve(call, options, facts_of<Exec>(), triangle_operation);
  call.replay([&] {
    return product_command("spmv", replayed_under(call, exec, a, request, adaptors), {},
                           {kind_of<typename Ops::Sum>});
  });
  const bool scales_only = has_no_terms(a, adaptors) || ops.alpha.is_known_zero();
  const Algorithm algorithm = plain_algorithm<Exec>(request.native);
  call.trace([&] {
    return join(adaptors.name(a.describe(adaptors.op)), "; ", describe_operands(ops), "; on ",
                Exec::name(), ": native, ",
                scales_only ? "scaling y only" : join(algorithm.name, " (scattering)"));
  });
  if (scales_only) return scale_and_reduce(exec, ops);
  check_without_waiting(call, exec, a);

  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  const auto& product = product_of(ops);
  TriangleSpmv<Exec, Value, Index, std::decay_t<decltype(product)>>::run_natively(
      exec, algorithm, a, adaptors, product, options.reproducible, state.workspace);
  reduce_output(exec, ops, state.workspace);
}

template <class Exec, class Value, class Index, class Ops>
void TriangleSpmv<Exec, Value, Index, Ops>::run_natively(const Exec& exec, Algorithm algorithm,
                                                         const MatrixRef<Value, Index>& a,
                                                         const Adaptors& adaptors, const Ops& ops,
                                                         bool reproducible, Workspace& workspace) {
  const TriangleRef<Value, Index> triangle{{a, {}}, a.values, {a, adaptors}};
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      if (ops.alpha_is_zero()) return scale_output(exec, ops);
      return cpu_scatter_product(exec, triangle, ops, workspace);
    }
  }
  triangle_product(exec, triangle, ops, reproducible, workspace);
}

}  // namespace spalier::detail::spmv

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_TRIANGLE_SPMV(linkage, Exec, Value, Index) \
  linkage template struct spmv::TriangleSpmv<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_TRIANGLE_SPMV, extern)
}  // namespace spalier::detail
