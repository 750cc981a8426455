// C = alpha transposed(A) B + beta Z on plain CSR arrays, for a C that is column-major or narrow.
//
// A lane group takes the entries that it would in SpMV (kernels/rows/walk_share.hpp), and reads
// them once for a tile of columns. Where C is column-major, each lane adds its own entry's terms.
// Where it is row-major, a *crew* of lanes lies across the tile and takes the entries of several
// lanes in turn. Either way the atomics of neighbouring rows fall into few memory sectors.
#pragma once

#include <spalier/kernels/rows/walk_share.hpp>
#include <spalier/ops/spmm/gpu/tuning.hpp>
#include <spalier/ops/spmm/scattered_sums.hpp>

namespace spalier::detail::spmm {

template <class Exec, class Value, class Index, class Ops>
struct ScatterCsr : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using Wide = std::conditional_t<is_complex<Value>, Sum, RealOf<Sum>>;
  static constexpr int columns = gpu_tuning::scatter_columns;

  CsrRef<Value, Index> a;
  Ops ops;
  SumsTarget<Sum> to;
  RowGroups<Exec> groups;
  int crew_log2;
  Divisor shares;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t tile = shares.divide(group);
    RowShare share;
    if (ops.alpha_is_zero() || !groups.find_share(a.offsets, group - tile * shares.value(), share))
      return;
    const int crew = 1 << crew_log2;
    const std::int64_t column = tile * columns + (L::id() & (crew - 1));
    const auto b_row = static_cast<Index>(share.begin < share.end ? share.row : 0);
    walk_share(a, groups, share, b_row, [&](bool exists, Index index, Value stored, Index row) {
      const Wide value = value_cast<Wide>(conjugate_if(ops.conjugate_values, stored));
      const Index c_row = exists ? index : Index(-1);
      if (crew == 1) return add<columns>(value, row, c_row, column);
      SPALIER_NO_UNROLL
      for (int owner = L::id() >> crew_log2; owner < L::width; owner += L::width >> crew_log2) {
        add<1>(L::shuffle(value, owner), L::shuffle(row, owner), L::shuffle(c_row, owner), column);
      }
    });
  }

 private:
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add(Wide value, Index b_row, Index c_row,
                                       std::int64_t column) const {
    if (c_row < 0) return;
    const auto b = ops.b.member(0);
    const AtomicSums<Sum> sums{{to.target.data + c_row * to.target.row_stride, 0, 1}};
    Sum term[count] = {};
    SPALIER_UNROLL
    for (int j = 0; j < count; ++j) {
      if (column + j < ops.c.cols) term[j] = multiply<Sum>(value, b(b_row, column + j));
    }
    SPALIER_UNROLL
    for (int j = 0; j < count; ++j) {
      if (column + j >= ops.c.cols) continue;
      sums.add((column + j) * to.target.col_stride,
               to.is_output ? ops.alpha.get().times(conjugate_if(ops.conjugate_sums, term[j]))
                            : term[j]);
    }
  }
};

/// Whether the kernel above is the faster one for this C.
template <class Ops>
bool suits_scatter_csr(const Ops& ops) {
  return ops.members() == 1 &&
         (!ops.c.is_row_major() || ops.c.cols <= gpu_tuning::widest_scattered_from_csr);
}

template <class Exec, class Value, class Index, class Ops>
void scatter_csr(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops,
                 Workspace& workspace) {
  const RowGroups<Exec> groups(a.rows, a.nnz);
  const Divisor shares(static_cast<int>(groups.lane_groups()));
  using Kernel = ScatterCsr<Exec, Value, Index, Ops>;
  sum_terms(exec, ops, workspace, [&](const Ops& panel, const SumsTarget<typename Ops::Sum>& to) {
    int crew_log2 = 0;
    if (Lanes<Exec>::width > 1 && to.target.is_row_major() && panel.c.cols <= Lanes<Exec>::width) {
      while (1 << crew_log2 < panel.c.cols) ++crew_log2;
    }
    const std::int64_t tiles = crew_log2 > 0 ? 1 : divide_up(panel.c.cols, Kernel::columns);
    for_each_group("spalier::spmm::scatter_csr", exec, tiles * shares.value(),
                   Kernel{{}, a, panel, to, groups, crew_log2, shares});
  });
}

}  // namespace spalier::detail::spmm
