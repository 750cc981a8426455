// A strict triangle times x, on the layout of the solve (kernels/levels/gpu/tasks.hpp), so that a
// smoother stores the triangle once. A lane group takes a task, and waits for nothing. The entries
// name slots, so x is first copied into their order.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail::smooth {

template <class Index, class Sum>
struct OrderBySlot {
  const Index* rows;
  const Sum* x;
  Sum* by_slot;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const { by_slot[slot] = x[rows[slot]]; }
};

template <class Exec, class Value, class Index, class Sum, class Out>
struct MultiplyTasks : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int unroll = level_tuning::unroll;
  static constexpr int resident_groups = is_complex<Sum> ? 32 : 48;

  TaskArrays<Index> t;
  const Value* values;
  const Sum* by_slot;
  Out out;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const SolveTask task = load_whole(t.tasks + number);
    const int stride = task.busy_lanes();
    const std::int64_t row = load<Reuse::once>(t.rows + task.slot_of(L::id()));
    const std::int64_t end = L::id() < stride ? task.first_entry + task.steps * stride : 0;
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (std::int64_t first = task.first_entry + L::id(); first < end; first += unroll * stride) {
      Index needed[unroll];
      Value value[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const std::int64_t entry = first + u * stride;
        needed[u] = entry < end ? load<Reuse::once>(t.needed + entry) : t.padding;
        value[u] = entry < end ? load<Reuse::once>(values + entry) : value_cast<Value>(0.0F);
      }
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        sum += multiply<Sum>(value[u], needed[u] != t.padding ? by_slot[needed[u]] : Sum(0));
    }
    sum = L::sum(sum, 1 << task.lane_shift);
    if (L::id() < stride && task.part_of(L::id()) == 0) out.store(row, sum);
  }
};

/// Calls out.store(row, sum) on each row. `spare` has room for a vector.
template <class Exec, class Value, class Index, class Sum, class Out>
void triangle_product(const Exec& exec, const LevelLayout<Exec, Index>& layout, const Value* values,
                      const Sum* x, Sum* spare, const Out& out) {
  const TaskArrays<Index> t = layout.arrays();
  for_each("spalier::smoother::by_slot", exec, t.slots, OrderBySlot<Index, Sum>{t.rows, x, spare});
  for_each_group("spalier::smoother::triangle_product", exec, layout.tasks(),
                 MultiplyTasks<Exec, Value, Index, Sum, Out>{{}, t, values, spare, out});
}

}  // namespace spalier::detail::smooth
