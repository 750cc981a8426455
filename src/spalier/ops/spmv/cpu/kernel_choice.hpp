// Chooses the CPU's SpMV kernels for a call: the SIMD ones where its types, strides and scalars
// allow, and otherwise the portable ones.
#pragma once

#include <spalier/config.hpp>
#include <spalier/core/settings.hpp>
#include <spalier/kernels/rows/dotted.hpp>
#include <spalier/ops/spmv/cpu/pack.hpp>

namespace spalier::detail::spmv {

/// An epilogue as the CPU's kernels take it. With a dot product, they add their part to `total`.
template <class Ops, class Total = void>
auto cpu_vectors(const Ops& ops, [[maybe_unused]] Total* total = nullptr) {
  using Sum = typename Ops::Sum;
  if constexpr (Ops::reduces) {
    const auto vectors = cpu_vectors(product_of(ops));
    return CpuDotted<std::remove_const_t<decltype(vectors)>, typename Ops::W, typename Ops::Dot>{
        vectors, ops.w.data, ops.w.stride, static_cast<typename Ops::Dot*>(total)};
  } else if constexpr (Ops::has_scalars) {
    const auto alpha = ops.alpha.get();
    const auto beta = ops.beta.get();
    return CpuVectors<Sum, typename Ops::X, typename Ops::Z, typename Ops::Y>{
        alpha.value, beta.value,   ops.x.data,    ops.x.stride,    ops.z.data,  ops.z.stride,
        ops.y.data,  ops.y.stride, ops.conjugate, !beta.is_zero(), alpha.scale, beta.scale};
  } else {
    return CpuRelaxation<Sum, typename Ops::Inverse, typename Ops::Wide>{
        ops.x.data,  ops.b, ops.y, ops.inverse, ops.weights ? *ops.weights : StepWeights{},
        ops.previous};
  }
}

template <class Ops>
using CpuVectorsOf = decltype(cpu_vectors(std::declval<Ops>()));

template <class Value, class Ops, class Sum = typename Ops::Sum>
inline constexpr bool has_simd_kernels =
    SPALIER_HAS_X86_SIMD != 0 && !is_half<Value> && !is_complex<Sum> &&
    (std::is_same_v<CpuVectorsOf<Ops>, CpuVectors<Sum>> ||
     std::is_same_v<CpuVectorsOf<Ops>, CpuDotted<CpuVectors<Sum>>> ||
     std::is_same_v<CpuVectorsOf<Ops>, CpuRelaxation<Sum>>);

/// Whether alpha or beta has a scale. It reads the scalars, so it is only for a CPU.
template <class Ops>
bool has_scaled_factor(const Ops& ops) {
  return ops.alpha.get().has_scale() || ops.beta.get().has_scale();
}

template <class Value, class Ops>
InstructionSet instruction_set_for(const Ops& ops) {
  bool takes_simd = has_simd_kernels<Value, Ops> && ops.x.stride == 1;
  if constexpr (Ops::has_scalars) takes_simd = takes_simd && !has_scaled_factor(ops);
  return takes_simd ? settings().simd : InstructionSet::portable;
}

template <class Value, class Index, class Ops>
CpuKernelTable<Value, Index, CpuVectorsOf<Ops>> cpu_kernels([[maybe_unused]] const Ops& ops) {
  using Vectors = CpuVectorsOf<Ops>;
  if constexpr (has_simd_kernels<Value, Ops>) {
    const InstructionSet set = instruction_set_for<Value>(ops);
    if (set == InstructionSet::avx512) return avx512_kernels<Value, Index, Vectors>();
    if (set == InstructionSet::avx2) return avx2_kernels<Value, Index, Vectors>();
  }
  return CpuKernelTable<Value, Index, Vectors>::template of<PortablePack<typename Ops::Sum>>();
}

/// Hands the sums of some consecutive rows to a thread's epilogue.
template <class Vectors>
void store_rows(const Vectors& vectors, std::int64_t row, std::int64_t count,
                typename Vectors::Sum* sums) {
  using Pack = PortablePack<typename Vectors::Sum>;
  std::int64_t k = 0;
  for (; k + cpu_lanes <= count; k += cpu_lanes)
    vectors.template store<Pack, cpu_lanes>(row + k, sums + k);
  for (; k < count; ++k) vectors.template store<Pack, 1>(row + k, sums + k);
}

/// Calls run(vectors_of, out). vectors_of(part) is a thread's epilogue, and `out` writes the rows
/// that are joined after the threads are done.
template <class Exec, class Ops, class Run>
void with_cpu_epilogue([[maybe_unused]] const Exec& exec, const Ops& ops,
                       [[maybe_unused]] int parts, [[maybe_unused]] Workspace& workspace,
                       const Run& run) {
  if constexpr (Ops::reduces) {
    const SumsOfParts<Ops> sums(exec, ops, parts, workspace);
    run([&](int part) { return cpu_vectors(ops, sums.of(part)); }, sums);
    sums.finish();
  } else {
    run([&](int /*part*/) { return cpu_vectors(ops); }, ops);
  }
}

}  // namespace spalier::detail::spmv
