// The product on half of a stencil's values (see half_diagonals.hpp) on a CPU. Each thread takes an
// equal share of the nodes, a few at a time. With one row for each node, a diagonal is then a loop
// over consecutive values, entries of x and sums, which the compiler turns into SIMD code.
#pragma once

#include <spalier/ops/spmv/cpu/kernel_choice.hpp>
#include <spalier/ops/spmv/half_diagonals.hpp>

namespace spalier::detail::spmv {

/// Adds one step to the sums of the rows from `first` on. It takes any side and stride.
template <class Sum, class Value, class X>
void add_step_by_rows(const HalfDiagonalsRef& a, const DiagonalStep& step, std::uint32_t bit,
                      const Value* values, const Strided<const X>& x, bool conjugate, int first,
                      int nodes, const std::uint32_t* masks, Sum* sums) {
  const std::uint32_t apart = step.is_mirror() ? a.rows : 1;
  for (int node = 0; node < nodes; ++node, first += a.side, sums += a.side) {
    if ((masks[node] & bit) == 0) continue;
    for (int i = 0; i < a.side; ++i)
      sums[i] += multiply<Sum>(conjugate_if(conjugate, values[step.value + first + i * apart]),
                               x[first + step.column]);
  }
}

/// Writes the sums of `nodes` nodes. It knows no epilogue, so that one instance serves them all.
template <class Sum, class Value, class X>
void sum_half_diagonals(const HalfDiagonalsRef a, const Value* values, const Strided<const X> x,
                        bool conjugate, int first_node, int nodes, Sum* __restrict sums) {
  constexpr int width = cpu_tuning::diagonal_nodes;
  std::uint32_t masks[width];
  std::uint32_t in_all = ~0U;
  for (int node = 0; node < nodes; ++node) in_all &= masks[node] = a.mask(first_node + node);
  const int first = first_node * a.side;
  std::fill_n(sums, nodes * a.side, Sum(0));
  for (const DiagonalStep* step = a.steps; step < a.steps + a.count; ++step) {
    const bool conjugates = conjugate != (a.is_hermitian && step->is_mirror());
    const std::uint32_t bit = 1U << (a.side > 1 ? (step - a.steps) / a.side : step - a.steps);
    const int column = first + step->column;
    if (a.side > 1 || x.stride != 1 || nodes < width || column < 0 || column + width > a.rows) {
      add_step_by_rows(a, *step, bit, values, x, conjugates, first, nodes, masks, sums);
      continue;
    }
    const Value* const from = values + (step->value + first);
    const X* const factors = x.data + column;
    for (std::size_t byte = 0; byte < width * sizeof(Value); byte += 64)
      prefetch_ahead(from, byte + cpu_tuning::diagonal_prefetch_distance);
    if ((in_all & bit) != 0) {
      for (int k = 0; k < width; ++k)
        sums[k] += multiply<Sum>(conjugate_if(conjugates, from[k]), factors[k]);
      continue;
    }
    for (int k = 0; k < width; ++k) {
      const Sum term = multiply<Sum>(conjugate_if(conjugates, from[k]), factors[k]);
      sums[k] += (masks[k] & bit) != 0 ? term : Sum(0);
    }
  }
}

template <class Exec, class Value, class Ops>
void cpu_half_product(const Exec& exec, const HalfDiagonalsRef& a, const Value* values,
                      const Ops& ops, Workspace& workspace) {
  using Sum = typename Ops::Sum;
  constexpr int width = cpu_tuning::diagonal_nodes;
  const int nodes = a.rows / a.side;
  const int parts = cpu_parts(exec, std::int64_t{a.rows} * (a.count + 1));
  with_cpu_epilogue(exec, ops, parts, workspace, [&](const auto& vectors_of, const auto& /*out*/) {
    for_each_part("spalier::spmv::cpu_half_diagonals", exec, parts, [&](int part) {
      const auto v = vectors_of(part);
      const auto begin_of = [&](int which) {
        return static_cast<int>(share_begin(divide_up(nodes, width), which, parts)) * width;
      };
      for (int node = begin_of(part), last = begin_of(part + 1); node < last; node += width) {
        const int count = min(width, nodes - node);
        Sum sums[width * largest_half_side];
        sum_half_diagonals(a, values, ops.x, ops.conjugate, node, count, sums);
        store_rows(v, node * a.side, count * a.side, sums);
      }
      v.template finish<PortablePack<Sum>>();
    });
  });
}

}  // namespace spalier::detail::spmv
