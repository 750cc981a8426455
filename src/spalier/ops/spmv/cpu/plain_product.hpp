// y = alpha A x + beta z on plain CSR arrays on a CPU. Each thread takes an equal share of entries
// plus rows, cut anywhere, even inside a row: the merge path (see kernels/rows/row_cuts.hpp).
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/formats/patterns.hpp>
#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/kernels/rows/row_cuts.hpp>
#include <spalier/ops/spmv/cpu/kernel_choice.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Index, class Ops>
void cpu_gather_product(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops,
                        Workspace& workspace) {
  using Sum = typename Ops::Sum;
  struct Loose {
    LooseEnds<Sum> sums;
    std::int64_t head_row;  ///< the row that the head finishes, or -1
  };
  const int parts = cpu_parts(exec, steps_through(a));
  auto* const loose = workspace.scratch<Loose>(exec, parts);
  const auto kernel = cpu_kernels<Value, Index>(ops).rows;
  with_cpu_epilogue(exec, ops, parts, workspace, [&](const auto& vectors_of, const auto& out) {
    for_each_part("spalier::spmv::cpu_rows", exec, parts, [&](int part) {
      const RowCut first = cut_before(a, part, parts);
      const RowCut last = cut_before(a, part + 1, parts);
      const bool inside = first.entry > a.offsets[first.row];
      loose[part] = {kernel({a.offsets.data, a.offsets.wide, a.base(), a.indices, a.values,
                             first.row, last.row, first.entry, last.entry, inside},
                            vectors_of(part)),
                     inside && first.row < last.row ? first.row : -1};
    });

    Sum carry(0);
    for (int part = 0; part < parts; ++part) {
      if (loose[part].head_row >= 0) {
        out.store(loose[part].head_row, carry + loose[part].sums.head);
        carry = Sum(0);
      }
      carry += loose[part].sums.tail;
    }
  });
}

}  // namespace spalier::detail::spmv
