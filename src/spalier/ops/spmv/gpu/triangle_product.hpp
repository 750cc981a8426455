// y = alpha T x + beta z for one triangle of a plain matrix of any format, which may be mirrored.
//
// A lane group takes an equal share of the slots, and then of a unit diagonal. Neighbouring lanes
// add up their terms for one row before an atomic takes them to y. A term for a column gets an
// atomic of its own.
#pragma once

#include <spalier/kernels/rows/scattered_sums.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/ops/spmv/triangle_terms.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Index, class Ops, class Sums>
struct TriangleProduct : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  static constexpr int share = gpu_tuning::triangle_rounds * L::width;
  static constexpr int resident_groups = gpu_tuning::roomy_resident_groups;

  TriangleRef<Value, Index> a;
  Ops ops;
  Sums sums;
  bool apply_alpha;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    if (ops.alpha_is_zero()) return;
    const std::int64_t start = group * share;
    for (std::int64_t row = start + L::id(); row < min(start + share, a.units()); row += L::width)
      add(row, value_cast<Sum>(ops.x[row]));
    if (start >= a.entries.count()) return;
    auto [first, last] = a.entries.within(0, start, start + share);
    if (first >= last) return;
    std::int64_t line = a.entries.template line_of<L>(0, first);
    SPALIER_NO_UNROLL
    for (; first < last; first += L::width)
      add_round(a.entries.template read<L>(0, first, last, line));
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add(std::int64_t row, Sum term) const {
    sums.add(row, apply_alpha ? ops.alpha.get().times(term) : term);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_round(const Entry<Index>& entry) const {
    const bool counts = entry.exists() && a.rule.counts(entry.row, entry.column);
    const Value value = counts ? load<Reuse::once>(a.values + entry.position) : Value(0);
    if (counts && a.rule.adds_to_column(entry.row, entry.column))
      add(entry.column, a.rule.column_term(ops, value, entry.row));
    if (!a.rule.adds_to_row()) return;
    const Index row = counts ? entry.row : -1;
    const bool follows = L::shuffle(row, L::id() - 1) == row;
    const typename L::Mask starts = L::ballot(!follows || L::id() == 0);
    const Sum sum = L::running_sum(counts ? a.rule.row_term(ops, value, row, entry.column) : Sum(0),
                                   L::nearest_in(starts));
    if (counts && L::next_in(starts) == L::id() + 1) add(row, sum);
  }
};

template <class Exec, class Value, class Index, class Ops>
void triangle_product(const Exec& exec, const TriangleRef<Value, Index>& a, const Ops& ops,
                      bool reproducible, Workspace& workspace) {
  scatter_terms(exec, ops, a.most_terms(), reproducible, workspace,
                [&](auto sums, bool apply_alpha) {
                  using Kernel = TriangleProduct<Exec, Value, Index, Ops, decltype(sums)>;
                  for_each_group("spalier::spmv::triangle", exec,
                                 divide_up(max(a.entries.count(), a.units()), Kernel::share),
                                 Kernel{{}, a, ops, sums, apply_alpha});
                });
}

}  // namespace spalier::detail::spmv
