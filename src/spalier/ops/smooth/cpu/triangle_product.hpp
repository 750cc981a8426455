// A strict triangle times x, on the layout of the solve (ops/solve/cpu/step_layout.hpp), so that a
// smoother stores the triangle once. Each thread reads the rows that it also solves, and waits for
// nothing.
#pragma once

#include <spalier/ops/solve/cpu/step_layout.hpp>
#include <spalier/portable/prefetch.hpp>

namespace spalier::detail::smooth {

/// Calls out.store(row, sum) on each row.
template <class Exec, class Value, class Index, class Sum, class Out>
void triangle_product(const Exec& exec, const solve::StepLayout<Exec, Index>& layout,
                      const Value* all_values, const Sum* x, Sum* /*spare*/, const Out& given) {
  const CpuSchedule& schedule = layout.schedule();
  for_each_part("spalier::smoother::triangle_product", exec, schedule.lanes(), [&](int lane) {
    constexpr int ahead = solve::cpu_tuning::stream_ahead;
    const Out out = given;  // a copy, which the stores cannot alias
    for (std::int64_t task = schedule.lane_tasks[lane]; task < schedule.lane_tasks[lane + 1];
         ++task) {
      const solve::TaskRows<Index> rows = layout.rows_of(&schedule.tasks[task]);
      const Index* indices = rows.indices;
      const Value* values = all_values + rows.first_entry;
      const auto term = [&](std::int64_t k) {
        __builtin_prefetch(x + indices[k + solve::cpu_tuning::gather_ahead]);
        return multiply<Sum>(values[k], x[indices[k]]);
      };
      for (std::int64_t i = 0; i < rows.count; ++i) {
        const std::int64_t length = rows.lengths[i];
        Sum even(0);
        Sum odd(0);
        prefetch_ahead(indices, ahead * sizeof(Index));
        for (std::int64_t k = 0; k + 1 < length; k += 2) {
          prefetch_ahead(values + k, ahead * sizeof(Value));
          even += term(k);
          odd += term(k + 1);
        }
        if (length % 2 == 1) even += term(length - 1);
        out.store(indices[length], even + odd);
        indices += length + 1;
        values += length + 1;
      }
    }
  });
}

}  // namespace spalier::detail::smooth
