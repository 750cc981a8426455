// y = alpha transposed(A) x + beta z on plain CSR arrays.
//
// A lane group adds the products of its rows to their columns' sums with atomics, in the order that
// kernels/rows/walk_share.hpp gives them.
#pragma once

#include <spalier/kernels/rows/scattered_sums.hpp>
#include <spalier/kernels/rows/walk_share.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Index, class Ops, class Sums>
struct ScatterProduct : GroupKernel {
  using Sum = typename Ops::Sum;

  CsrRef<Value, Index> a;
  Ops ops;
  RowGroups<Exec> groups;
  Sums sums;
  bool apply_alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t lane_group) const {
    RowShare share;
    if (ops.alpha_is_zero() || !groups.find_share(a.offsets, lane_group, share)) return;
    const Sum x = share.begin < share.end ? value_cast<Sum>(ops.x[share.row]) : Sum(0);
    // alpha comes last, since alpha x could leave the range in which alpha (a x) lies.
    const Factor<Sum> alpha = ops.alpha.get();
    walk_share(a, groups, share, x, [&](bool exists, Index column, Value value, Sum its_x) {
      const Sum term = multiply<Sum>(conjugate_if(ops.conjugate, value), its_x);
      if (exists) sums.add(column, apply_alpha ? alpha.times(term) : term);
    });
  }
};

template <class Exec, class Value, class Index, class Ops>
void scatter_product(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops,
                     bool reproducible, Workspace& workspace) {
  const RowGroups<Exec> groups(a.rows, a.nnz);
  scatter_terms(exec, ops, a.nnz, reproducible, workspace, [&](auto sums, bool apply_alpha) {
    for_each_group("spalier::spmv::scatter", exec, groups.lane_groups(),
                   ScatterProduct<Exec, Value, Index, Ops, decltype(sums)>{
                       {}, a, ops, groups, sums, apply_alpha});
  });
}

}  // namespace spalier::detail::spmv
