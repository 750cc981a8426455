// y = alpha A x + beta z, and its transposed form, on plain BSR arrays.
//
// The matrix is shared out row by row, as if it were CSR (see kernels/rows/row_groups.hpp), so all
// lanes are busy whatever the shape of a block, and a long row is split. A row's lanes walk along
// it side by side, each with its sum in a register. The rows of one block are neighbours in the
// group, so together they read whole blocks, and share the loads of indices and of x. The number of
// lanes for a row follows from the length of the rows and the shape and order of the blocks.
#pragma once

#include <spalier/kernels/pattern/each_entry.hpp>
#include <spalier/kernels/rows/row_groups.hpp>
#include <spalier/kernels/rows/scattered_sums.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Index>
int bsr_lanes_log2(const BsrPattern<Index>& a) {
  constexpr int width = Lanes<Exec>::width;
  const int least_rows =
      a.block.col_stride == 1 ? 1 : min(gpu_tuning::bsr_rows_down_columns, a.block.height.value());
  const std::int64_t length = a.nnz() / a.rows();
  const auto wants_more_than = [&](int lanes) {
    if (a.rows() * lanes < row_tuning::groups_to_fill_device * width)
      return length > lanes * gpu_tuning::bsr_unroll;
    if (lanes < 4) return lanes == 1 || length > gpu_tuning::bsr_longest_for_two_lanes;
    return width / (2 * lanes) >= least_rows && length > lanes * gpu_tuning::bsr_entries_per_lane;
  };
  int log2 = 0;
  while (1 << log2 < width && wants_more_than(1 << log2)) ++log2;
  return log2;
}

template <class Exec, class Value, class Index, class Ops>
struct BsrProduct : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  static constexpr int unroll = gpu_tuning::bsr_unroll;
  static constexpr int resident_groups = is_complex<Sum> || sizeof(Index) == 8
                                             ? GroupKernel::resident_groups
                                             : gpu_tuning::bsr_resident_groups;

  BsrRef<Value, Index> a;
  Ops ops;
  RowGroups<Exec> groups;
  SplitRows<Exec, Sum> split_rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t lane_group) const {
    if (ops.template only_scales<L>(lane_group, groups.lane_groups())) return;
    RowShare share;
    if (!groups.find_share(a, lane_group, share)) return;
    const Stretch mine = stretch_of(share);
    const int count = share.end - share.begin;
    // A row with far more than its lanes' share of the group's entries is left to the whole group.
    const bool is_long = count * groups.rows_per_group() > 3 * share.entries &&
                         count > unroll * groups.lanes_per_row();
    Sum sum = add_up(mine, is_long ? mine.end : mine.begin + groups.place_in_row(),
                     groups.lanes_per_row());
    for (const int lane : L::those(is_long && groups.place_in_row() == 0)) {
      const Stretch stretch = L::shuffle(mine, lane);
      const Sum joint = L::sum(add_up(stretch, stretch.begin + L::id(), L::width));
      if (L::id() == lane) sum = joint;
    }
    groups.finish(a, share, sum, split_rows, ops);
  }

 private:
  /// Entries [begin, end) of a row, counted from the start of a block.
  struct Stretch {
    const Index* indices;
    const Value* values;
    int begin;
    int end;
  };

  KOKKOS_FORCEINLINE_FUNCTION Stretch stretch_of(const RowShare& share) const {
    const auto row = static_cast<Index>(min(share.row, a.rows() - 1));
    const Index block_row = a.block.height.divide(row);
    std::int64_t block = a.blocks.offsets[block_row];
    int begin = 0;
    if (share.is_split()) {
      const std::int64_t skipped = share.first_entry + share.begin - a[row];
      const std::int64_t blocks = a.block.width.divide(skipped);
      block += blocks;
      begin = static_cast<int>(skipped - blocks * a.block.width.value());
    }
    const int i = static_cast<int>(row - block_row * a.block.height.value());
    return {opaque(a.blocks.indices + block), opaque(a.values + a.block.position(block, i, 0)),
            begin, begin + share.end - share.begin};
  }

  /// The sum over the entries first, first + step, ... All lanes call it together.
  KOKKOS_FORCEINLINE_FUNCTION Sum add_up(const Stretch& stretch, int first, int step) const {
    const int width = a.block.width.value();
    const VectorReader<X> vector(ops.x, 0);
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (; L::ballot(first < stretch.end) != 0; first += unroll * step) {
      Index index[unroll];
      int j[unroll];
      Value value[unroll];
      X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int k = first + u * step;
        const int block = a.block.width.divide(k);
        j[u] = k - block * width;
        index[u] = k < stretch.end ? load<Reuse::often>(stretch.indices + block) : Index(0);
        value[u] = k < stretch.end
                       ? load<Reuse::once>(stretch.values + a.block.position(block, 0, j[u]))
                       : Value(0);
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        x[u] = first + u * step < stretch.end ? vector[(index[u] - a.blocks.base()) * width + j[u]]
                                              : X(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        sum += multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x[u]);
    }
    return sum;
  }
};

/// Takes one column of one block: it adds up that column's products, and so needs one atomic for
/// them.
template <class Value, class Index, class Ops, class Sums>
struct ScatterBlockColumn {
  using Sum = typename Ops::Sum;

  BsrRef<Value, Index> a;
  Ops ops;
  Sums sums;
  bool apply_alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item, std::int64_t block_row) const {
    if (ops.alpha_is_zero()) return;
    const std::int64_t block = a.block.width.divide(item);
    const int j = static_cast<int>(item - block * a.block.width.value());
    Sum sum(0);
    for (int i = 0; i < a.block.height.value(); ++i) {
      sum += multiply<Sum>(conjugate_if(ops.conjugate, a.values[a.block.position(block, i, j)]),
                           ops.x[block_row * a.block.height.value() + i]);
    }
    sums.add(a.blocks.column(block) * a.block.width.value() + j,
             apply_alpha ? ops.alpha.get().times(sum) : sum);
  }
};

template <class Exec, class Value, class Index, class Ops>
void gather_product(const Exec& exec, const BsrRef<Value, Index>& a, const Ops& ops,
                    Workspace& workspace) {
  const RowGroups<Exec> groups(a.rows(), a.nnz(), bsr_lanes_log2<Exec>(a));
  for_each_group(
      "spalier::spmv::bsr", exec, groups.lane_groups(),
      BsrProduct<Exec, Value, Index, Ops>{{}, a, ops, groups, {exec, workspace, groups.pieces()}});
}

template <class Exec, class Value, class Index, class Ops>
void scatter_product(const Exec& exec, const BsrRef<Value, Index>& a, const Ops& ops,
                     bool reproducible, Workspace& workspace) {
  scatter_terms(
      exec, ops, a.blocks.nnz * a.block.width.value(), reproducible, workspace,
      [&](auto sums, bool apply_alpha) {
        walk_rows("spalier::spmv::bsr_scatter", exec, a.blocks,
                  ScatterBlockColumn<Value, Index, Ops, decltype(sums)>{a, ops, sums, apply_alpha},
                  a.block.width.value());
      });
}

}  // namespace spalier::detail::spmv
