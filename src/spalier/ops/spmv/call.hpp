// Checks an SpMV on a plain matrix, chooses what runs it, and runs it.
#pragma once

#include <spalier/kernels/check/pattern.hpp>
#include <spalier/ops/spmv/algorithms.hpp>
#include <spalier/ops/spmv/checks.hpp>
#include <spalier/ops/spmv/plain.hpp>
#include <spalier/ops/spmv/vendor.hpp>
#include <spalier/runtime/replay.hpp>

namespace spalier::detail::spmv {

/// Does all of a call whose product is known to be zero.
template <class Exec, class Ops>
void scale_and_reduce(const Exec& exec, const Ops& ops) {
  scale_output(exec, product_of(ops));
  if constexpr (Ops::reduces) {
    InstanceState& state = instance_state(exec);
    const std::lock_guard<std::mutex> lock(state.mutex);
    reduce_output(exec, ops, state.workspace);
  }
}

/// Checks that no output lies in a plain matrix's arrays, and that its shape has room for them.
template <class Value, class Index, class Ops>
void check_apart_from_matrix(const Call& call, const MatrixRef<Value, Index>& a, const Ops& ops) {
  check_outputs_apart(call, ops, [&](const MatrixFootprint& output) { return a.overlaps(output); });
  check_room_for_entries(call, a);
}

/// Only the kernels of `format` are compiled; CSR's serve CSC too.
template <class Exec, Format format, class Value, class Index,
          class Ops = OperandsFor<Value, Value>>
struct PlainSpmv {
  static void run(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a, Op op,
                  const Ops& ops, const Options& options);

  /// Runs a native kernel, without any check. `transpose` applies to the arrays as they are stored.
  static void run_natively(const Exec& exec, Algorithm algorithm, const MatrixRef<Value, Index>& a,
                           bool transpose, const Ops& ops, bool reproducible, Workspace& workspace);

 private:
  /// Why the vendor cannot take the call, or null. Also picks the vendor's algorithm.
  static Refusal ask_vendor(Request& request, const VendorMatrix& a, Op op, const Ops& ops,
                            bool reproducible);
};

template <class Exec, Format format, class Value, class Index, class Ops>
void PlainSpmv<Exec, format, Value, Index, Ops>::run(const Call& call, const Exec& exec,
                                                     const MatrixRef<Value, Index>& a, Op op,
                                                     const Ops& ops, const Options& options) {
  check_operands(call, op, op.transpose ? a.cols : a.rows, op.transpose ? a.rows : a.cols, ops);
  check_apart_from_matrix(call, a, ops);
  Request request = resolve(call, options, facts_of<Exec>(), operation);
  call.replay([&] {
    return product_command("spmv", replayed(call, exec, a, request), op,
                           {kind_of<typename Ops::Sum>});
  });
  const auto trace = [&](const auto& how) {
    call.trace([&] {
      return join(a.describe(op), "; ", describe_operands(ops), "; on ", Exec::name(), ": ", how());
    });
  };

  if (is_scaling_only(a.most_entries(), ops)) {
    trace([] { return "native, scaling y only"; });
    return scale_and_reduce(exec, ops);
  }
  VendorMatrix described = as_vendor_matrix(a);
  check_without_waiting(call, exec, a);
  Refusal refusal = request.refusal_of_plain_call([&] {
    const PatternFacts facts = PatternCheck<Exec, Index>::run(call, exec, a);
    described.may_have_gaps = facts.has_gaps;
    return facts.sorted && facts.spans;
  });
  // How the arrays are read.
  const Op stored = op.then({/*transpose=*/a.is_flipped(), /*conjugate=*/false});
  if (refusal == nullptr)
    refusal = ask_vendor(request, described, stored, ops, options.reproducible);
  request.throw_if_forced(call, refusal);

  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  if constexpr (Vendor<Exec>::exists && has_one_type<Value, Ops>) {
    if (refusal == nullptr) {
      // On a GPU, a workspace that grows later in this call keeps this memory alive.
      stage_slice(exec, described, state.workspace.scratch<unsigned char>(exec, staged_bytes));
      const VendorSpmv product(*request.vendor, described, stored, *request.vendor_algorithm);
      trace([&] { return product.describe(); });
      void* const handle = vendor_handle(*request.vendor, state, queue_id(exec));
      const std::int64_t bytes = vendor_buffer_bytes(product, handle, ops.x.data, ops.y.data);
      vendor_product<Exec, Value>(exec, product, handle, product_of(ops),
                                  state.workspace.scratch<unsigned char>(exec, bytes));
      return reduce_output(exec, ops, state.workspace);
    }
  }
  const Algorithm algorithm = plain_algorithm<Exec>(request.native);
  trace([&] {
    return join("native, ",
                stored.transpose || format == Format::coo ? join(algorithm.name, " (scattering)")
                : format == Format::csr                   ? describe_kernel<Value>(algorithm, ops)
                                                          : algorithm.name,
                request.explain(refusal));
  });
  run_natively(exec, algorithm, a, stored.transpose, ops, options.reproducible, state.workspace);
}

template <class Exec, Format format, class Value, class Index, class Ops>
void PlainSpmv<Exec, format, Value, Index, Ops>::run_natively(const Exec& exec, Algorithm algorithm,
                                                              const MatrixRef<Value, Index>& a,
                                                              bool transpose, const Ops& ops,
                                                              bool reproducible,
                                                              Workspace& workspace) {
  const auto stored = a.template with_values_as<format>();
  if constexpr (Ops::reduces && format == Format::csr) {
    if (!transpose) return row_product(exec, algorithm, stored, ops, workspace);
  }
  plain_product(exec, algorithm, stored, transpose, product_of(ops), reproducible, workspace);
  reduce_output(exec, ops, workspace);
}

template <class Exec, Format format, class Value, class Index, class Ops>
Refusal PlainSpmv<Exec, format, Value, Index, Ops>::ask_vendor(Request& request,
                                                               const VendorMatrix& a, Op op,
                                                               const Ops& ops, bool reproducible) {
  const VendorFacts& vendor = request.vendor->facts();
  if (const Refusal refusal = refusal_of_matrix(vendor, a, op)) return refusal;
  if (const Refusal refusal = refusal_of_operands<Value>(vendor, ops)) return refusal;
  return choose_algorithm(vendor.spmv_algorithms, format, reproducible, op.transpose,
                          request.vendor_algorithm);
}

}  // namespace spalier::detail::spmv

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PLAIN_SPMV(linkage, Exec, Value, Index)        \
  linkage template struct spmv::PlainSpmv<Exec, Format::csr, Value, Index>; \
  linkage template struct spmv::PlainSpmv<Exec, Format::coo, Value, Index>; \
  linkage template struct spmv::PlainSpmv<Exec, Format::ell, Value, Index>; \
  linkage template struct spmv::PlainSpmv<Exec, Format::bsr, Value, Index>; \
  linkage template struct spmv::PlainSpmv<Exec, Format::csr, Value, Index, DottedFor<Value>>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_PLAIN_SPMV, extern)
}  // namespace spalier::detail
