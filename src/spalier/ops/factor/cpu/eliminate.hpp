// The numeric phase on a CPU. A row needs the same rows as in the solve with L, so it runs on that
// solve's schedule.
//
// A thread notes the positions of a row's columns in a small hash table, so that an update needs no
// search. Old notes need no clearing, since they lie outside the row. The rare row in which two
// columns collide searches instead.
#pragma once

#include <spalier/kernels/levels/cpu/each_task.hpp>
#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/solve/cpu/step_layout.hpp>

namespace spalier::detail::factor {

template <class Index>
struct ColumnTable {
  Index* positions;
  std::size_t mask;

  /// Neighbouring columns get neighbouring places, and the planes of a grid get different ones.
  Index& operator[](Index column) const {
    constexpr std::size_t golden_share = 40503;
    const auto bits = static_cast<std::size_t>(column);
    return positions[(bits + (bits >> unsigned{tuning::table_bits}) * golden_share) & mask];
  }

  /// Returns false if two columns collide.
  bool note(const Index* columns, Stretch<Index> row) const {
    bool collides = false;
    for (Index k = row.begin; k < row.end; ++k) {
      const Index old = std::exchange((*this)[columns[k]], k);
      collides |= old >= row.begin && old < k;
    }
    return !collides;
  }
};

/// `work` is a copy, which the stores cannot alias.
template <class Index, class Algebra>
void eliminate_task(const Elimination<Index, Algebra> work, const solve::TaskRows<Index>& task,
                    ColumnTable<Index> table) {
  const FactorRows<Index>& f = work.f;
  const Index* name = task.indices;
  for (std::int64_t i = 0; i < task.count; ++i) {
    name += task.lengths[i];
    const Index row = f.own(*name++);
    const Stretch<Index> whole{f.offsets[row], f.offsets[row + 1]};
    const bool has_table = task.lengths[i] > 0 && table.note(f.columns, whole);
    for (Index entry = whole.begin; entry < whole.begin + task.lengths[i]; ++entry) {
      const Step<Index> step = work.step_at(row, entry);
      work.divide(step);
      if (!has_table || step.sources.size() / tuning::searched_ratio > step.targets.size()) {
        work.update(step, 0, 1);
        continue;
      }
      const auto times = work.algebra.multiplier(entry);
      for (Index source = step.sources.begin; source < step.sources.end; ++source) {
        const Index target = table[f.columns[source]];
        if (target > entry && target < whole.end && f.columns[target] == f.columns[source])
          work.algebra.subtract(target, times, source);
      }
    }
    work.finish(row);
  }
}

/// `lower` is the layout of L.
template <class Exec, class Index, class Algebra>
void eliminate(const Exec& exec, const solve::StepLayout<Exec, Index>& lower,
               const Elimination<Index, Algebra>& work, Workspace& workspace) {
  const CpuSchedule& schedule = lower.schedule();
  const std::int64_t rows = schedule.tasks.back().first_slot;
  const std::size_t size =
      std::size_t{1} << static_cast<unsigned>(min(floor_log2(2 * rows - 1), tuning::table_bits));
  Index* const tables =
      workspace.zeroed<Index>(exec, static_cast<std::int64_t>(size) * schedule.lanes());
  for_each_task("spalier::factor::eliminate", exec, schedule, workspace,
                [&](const CpuTask* task, int thread) {
                  eliminate_task(work, lower.rows_of(task), {tables + size * thread, size - 1});
                });
}

}  // namespace spalier::detail::factor
