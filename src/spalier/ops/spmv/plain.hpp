// The native product on the plain arrays of any format, on any back end.
#pragma once

#include <spalier/ops/spmv/algorithms.hpp>
#include <spalier/ops/spmv/cpu/bsr_product.hpp>
#include <spalier/ops/spmv/cpu/ell_product.hpp>
#include <spalier/ops/spmv/cpu/plain_product.hpp>
#include <spalier/ops/spmv/cpu/scatter_product.hpp>
#include <spalier/ops/spmv/gpu/bsr_product.hpp>
#include <spalier/ops/spmv/gpu/coo_product.hpp>
#include <spalier/ops/spmv/gpu/ell_product.hpp>
#include <spalier/ops/spmv/gpu/gather_product.hpp>
#include <spalier/ops/spmv/gpu/scatter_product.hpp>

namespace spalier::detail::spmv {

/// What runs a product, for the trace.
template <class Value, class Ops>
std::string describe_kernel(Algorithm algorithm, const Ops& ops) {
  const bool uses_simd = algorithm == algorithms::cpu_rows || algorithm == algorithms::cpu_sliced;
  return uses_simd ? join(algorithm.name, " (", name_of(instruction_set_for<Value>(ops)), ")")
                   : algorithm.name;
}

/// Runs the native product of a matrix that has entries, as it is stored. CSR takes any epilogue.
template <class Exec, class Value, class Pattern, class Ops>
void row_product(const Exec& exec, [[maybe_unused]] Algorithm algorithm,
                 const WithValues<Value, Pattern>& a, const Ops& ops, Workspace& workspace) {
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      if (!only_scales(exec, ops, workspace)) cpu_gather_product(exec, a, ops, workspace);
      return;
    }
  }
  gather_product(exec, a, ops, workspace);
}

/// Runs the native product. `a` must have entries.
template <class Exec, class Value, class Pattern, class Ops>
void plain_product(const Exec& exec, Algorithm algorithm, const WithValues<Value, Pattern>& a,
                   bool transpose, const Ops& ops, bool reproducible, Workspace& workspace) {
  if (!transpose) return row_product(exec, algorithm, a, ops, workspace);
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      if (ops.alpha_is_zero()) return scale_output(exec, ops);
      return cpu_scatter_product(exec, a, ops, workspace);
    }
  }
  scatter_product(exec, a, ops, reproducible, workspace);
}

/// COO has no rows to gather, so either of its products scatters.
template <class Exec, class Value, class Index, class Ops>
void plain_product(const Exec& exec, [[maybe_unused]] Algorithm algorithm,
                   const CooRef<Value, Index>& stored, bool transpose, const Ops& ops,
                   bool reproducible, Workspace& workspace) {
  const CooRef<Value, Index> a =
      transpose ? CooRef<Value, Index>{stored.transposed(), stored.values} : stored;
  if constexpr (is_cpu<Exec>) {
    if (algorithm == algorithms::cpu_rows) {
      if (ops.alpha_is_zero()) return scale_output(exec, ops);
      return cpu_scatter_product(exec, a, ops, workspace);
    }
  }
  return coo_product(exec, a, ops, reproducible, workspace);
}

}  // namespace spalier::detail::spmv
