// The rules by which `prepare` chooses a layout of the whole matrix on a CPU.
#pragma once

#include <spalier/ops/prepared/layout_builder.hpp>

namespace spalier::detail::prepared {

namespace cpu_tuning {
/// Rows with equal columns repay a stretch from this average length on. Slices gain more on shorter
/// ones.
inline constexpr int shortest_equal_average = 16;
/// A stencil with this many bytes of values is bound by memory, and stretches move the fewest
/// bytes. In the caches, slices are up to twice as fast.
inline constexpr int large_stencil_bytes = 64 << 20;
/// The share of a stencil's rows that shift the columns of the one before.
inline constexpr int shifted_percent = 75;
}  // namespace cpu_tuning

/// Why stretches suit the matrix better than slices, or null.
template <class Exec, class Index>
const char* reason_for_stretches(LayoutBuilder<Exec, Index>& build) {
  const CsrPattern<Index>& a = build.pattern();
  if (build.request().is_live) return "live values keep their order";
  if (a.nnz >= cpu_tuning::shortest_equal_average * a.rows &&
      build.sample().equal >= tuning::equal_percent)
    return "its rows share their columns";
  if (a.nnz * build.request().value_bytes >= cpu_tuning::large_stencil_bytes &&
      spmv::StretchCutter<Index>(a).shifted_percent() >= cpu_tuning::shifted_percent &&
      build.is_even())
    return "it is a large stencil";
  return nullptr;
}

template <class Exec, class Index>
ChosenLayout<Exec, Index> choose_for_a_cpu(LayoutBuilder<Exec, Index>& build) {
  const bool is_live = build.request().is_live;
  const char* const reason = reason_for_stretches(build);
  if (reason != nullptr && build.longest() <= spmv::longest_stretched_row) {
    return build.chosen(spmv::StretchLayout<Exec, Index>(build.exec(), build.pattern()),
                        algorithms::cpu_stretches, reason);
  }
  if (!is_live) {
    return build.chosen(spmv::CpuLayout<Exec, Index>(build.exec(), build.pattern()),
                        algorithms::cpu_sliced, "it is the CPU's fastest layout");
  }
  if (!build.is_sorted()) build.list(/*in_order=*/true);
  return build.as_csr(algorithms::cpu_rows, "threads must share its longest row");
}

}  // namespace spalier::detail::prepared
