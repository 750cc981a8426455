// Solves on the layout of step_layout.hpp. A row's arithmetic does not depend on the thread that
// does it, so every run gives the same bits.
#pragma once

#include <spalier/kernels/levels/cpu/each_task.hpp>
#include <spalier/ops/solve/cpu/matrix_rows.hpp>
#include <spalier/ops/solve/cpu/step_layout.hpp>
#include <spalier/ops/solve/cpu/vector_rows.hpp>

namespace spalier::detail::solve {

/// Solves one task. The system's alpha must be a host value.
template <class Value, class Index, class Sum>
void solve_task(const TaskRows<Index>& task, const Value* all_values, const System<Sum>& system) {
  const Value* const values = all_values + task.first_entry;
  const auto as_vector = [&](auto prefetches) {
    VectorRows<Value, Index, Sum, decltype(prefetches)::value>::solve(
        {task.lengths, task.indices, values, system.conjugate, system.alpha.value, system.b.data,
         system.x.data, task.rows_ahead},
        task.runs, task.count);
  };
  if (system.x.cols > 1 || system.x.row_stride != 1 || system.b.row_stride != 1) {
    MatrixRows<Value, Index, Sum>::solve({task.lengths, task.indices, values, system}, task.count);
  } else {
    task.is_cached ? as_vector(std::false_type{}) : as_vector(std::true_type{});
  }
}

template <class B, class X>
bool have_contiguous_rows(const StridedMatrix<B>& b, const StridedMatrix<X>& x) {
  return x.cols == 1 || (b.col_stride == 1 && x.col_stride == 1);
}

/// Whether operands are better solved as they lie, column by column if need be, than through
/// row-major panels. Those cost two passes, and save reading the triangle for each column.
template <class B, class X>
bool is_solved_unstaged(const StridedMatrix<B>& b, const StridedMatrix<X>& x) {
  return have_contiguous_rows(b, x) || x.cols < cpu_tuning::fewest_staged_columns;
}

template <class Exec, class Value, class Index, class Sum>
void solve_by_steps(const Exec& exec, const StepLayout<Exec, Index>& layout, const Value* values,
                    System<Sum> system, Workspace& workspace) {
  system.alpha = {system.alpha.get().value};
  if (system.alpha.is_known_zero()) return write_zeros(system.x);
  const std::int64_t width = have_contiguous_rows(system.b, system.x) ? system.x.cols : 1;
  for (std::int64_t first = 0; first < system.x.cols; first += width) {
    const System<Sum> part = system.columns(first, width);
    for_each_task("spalier::solve::steps", exec, layout.schedule(), workspace,
                  [&](const CpuTask* task, int /*thread*/) {
                    solve_task(layout.rows_of(task), values, part);
                  });
  }
}

}  // namespace spalier::detail::solve
