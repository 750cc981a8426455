// The rules by which `prepare` chooses a layout of the whole matrix on a CPU.
#pragma once

#include <spalier/ops/prepared/layout_builder.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Index>
ChosenLayout<Exec, Index> choose_for_a_cpu(LayoutBuilder<Exec, Index>& build) {
  const bool is_live = build.request().is_live;
  const bool keeps_order = is_live || build.sample().equal >= tuning::equal_percent;
  if (keeps_order && build.longest() <= spmv::longest_stretched_row) {
    return build.chosen(spmv::StretchLayout<Exec, Index>(build.exec(), build.pattern()),
                        algorithms::cpu_stretches,
                        is_live ? "live values keep their order" : "its rows share their columns");
  }
  if (!is_live) {
    return build.chosen(spmv::CpuLayout<Exec, Index>(build.exec(), build.pattern()),
                        algorithms::cpu_sliced, "it is the CPU's fastest layout");
  }
  if (!build.is_sorted()) build.list(/*in_order=*/true);
  return build.as_csr(algorithms::cpu_rows, "threads must share its longest row");
}

}  // namespace spalier::detail::prepared
