// y = alpha A x + beta z on plain CSR arrays.
//
// A lane group reads the entries of its rows (see kernels/rows/row_groups.hpp) as one stream, so
// every load is coalesced and every lane busy whatever the rows' lengths. The products go through
// scratch memory to the lanes of their rows, which add them up. The field calls this CSR-Stream.
#pragma once

#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/kernels/rows/row_groups.hpp>
#include <spalier/kernels/rows/split_rows.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Index, class Ops>
struct GatherProduct {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  static constexpr int unroll = row_tuning::plain_unroll;
  static constexpr int round = RowGroups<Exec>::round;

  /// Skips a slot now and then, so that rows of 8 or 16 entries do not meet in one memory bank.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int k) { return k + (k >> 4); }

  static constexpr int scratch_bytes = (round + round / 16) * sizeof(Sum);
  static constexpr int team_groups = GroupKernel::team_groups;
  static constexpr int resident_groups = is_complex<Sum>      ? GroupKernel::resident_groups
                                         : sizeof(Index) == 8 ? gpu_tuning::roomy_resident_groups
                                                              : gpu_tuning::resident_groups;

  CsrRef<Value, Index> a;
  Ops ops;
  RowGroups<Exec> groups;
  SplitRows<Exec, Sum> split_rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    multiply_rows(ops, group, scratch);
  }

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_rows(const Out& out, std::int64_t group,
                                                 void* scratch) const {
    if (out.template only_scales<L>(group, groups.lane_groups())) return;
    RowShare share;
    if (!groups.find_share(a.offsets, group, share)) return;
    if (share.whole) out.prefetch(share.row);
    auto* const products = static_cast<Sum*>(scratch);

    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int done = 0; done < share.entries; done += round) {
      multiply_round(share.first_entry + done, share.entries - done, products);
      L::barrier();
      sum += add_row(products, max(share.begin - done, 0), min(share.end - done, round));
      L::barrier();
    }
    groups.finish(a.offsets, share, sum, split_rows, out);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void multiply_round(std::int64_t first, int count,
                                                  Sum* products) const {
    const Index* const indices = opaque(a.indices + first + L::id());
    const Value* const values = opaque(a.values + first + L::id());
    const VectorReader<typename Ops::X> vector(ops.x, -a.base());
    count -= L::id();
    Index index[unroll];
    Value value[unroll];
    typename Ops::X x[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      index[u] = u * L::width < count ? load<Reuse::once>(indices + u * L::width) : Index(0);
      value[u] = u * L::width < count ? load<Reuse::once>(values + u * L::width) : Value(0);
    }
    L::issue_loads();
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      x[u] = u * L::width < count ? vector[index[u]] : typename Ops::X(0);
    }
    L::issue_loads();
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      products[slot(u * L::width) + slot(L::id())] =
          multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x[u]);
    }
  }

  /// This lane's part of the sum of products [begin, end).
  KOKKOS_FORCEINLINE_FUNCTION Sum add_row(const Sum* products, int begin, int end) const {
    const auto add = [&](int from, int to, int step) {
      Sum part(0);
      for (int k = from; k < to; k += step) part += products[slot(k)];
      return part;
    };
    const bool is_long = end - begin > gpu_tuning::plain_products_per_lane * groups.lanes_per_row();
    Sum sum = add(begin + groups.place_in_row(), is_long ? 0 : end, groups.lanes_per_row());
    for (const int lane : L::those(is_long && groups.place_in_row() == 0)) {
      const Sum joint =
          L::sum(add(L::shuffle(begin, lane) + L::id(), L::shuffle(end, lane), L::width));
      if (L::id() == lane) sum = joint;
    }
    return sum;
  }
};

template <class Exec, class Value, class Index, class Ops>
void gather_product(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops,
                    Workspace& workspace) {
  const RowGroups<Exec> groups(a.rows, a.nnz);
  launch_product(
      "spalier::spmv::row_groups", exec, groups.lane_groups(),
      groups.pieces() > 1 ? groups.pieces() : 0, workspace,
      GatherProduct<Exec, Value, Index, Ops>{a, ops, groups, {exec, workspace, groups.pieces()}});
}

}  // namespace spalier::detail::spmv
