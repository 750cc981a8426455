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
struct ColumnNote {
  Index column;
  Index position;

  bool lies_in(Stretch<Index> row) const {
    using Unsigned = std::make_unsigned_t<Index>;
    return static_cast<Unsigned>(position - row.begin) < static_cast<Unsigned>(row.size());
  }
};

template <class Index>
struct ColumnTable {
  ColumnNote<Index>* notes;
  std::size_t mask;

  /// Neighbouring columns get neighbouring places, and the planes of a grid get different ones.
  ColumnNote<Index>& operator[](Index column) const {
    constexpr std::size_t golden_share = 40503;
    const auto bits = static_cast<std::size_t>(column);
    return notes[(bits + (bits >> unsigned{tuning::table_bits}) * golden_share) & mask];
  }

  /// Returns false if two columns collide.
  bool note(const Index* columns, Stretch<Index> row) const {
    bool collides = false;
    for (Index k = row.begin; k < row.end; ++k)
      collides |= std::exchange((*this)[columns[k]], {columns[k], k}).lies_in({row.begin, k});
    return !collides;
  }
};

/// Asks for the rows that later steps need, in stages, since each array leads to the next. `names`
/// points into the indices of L's layout, which end in enough padding.
template <class Index, class Algebra>
[[gnu::always_inline]] inline void prefetch_rows(const Elimination<Index, Algebra>& work,
                                                 const Index* names) {
  constexpr std::ptrdiff_t stage = tuning::prefetch_stage;
  static_assert(3 * stage <= solve::cpu_tuning::gather_ahead);
  const FactorRows<Index>& f = work.f;
  if (f.ranks != nullptr) __builtin_prefetch(f.ranks + names[3 * stage]);
  const Index later = f.own(names[2 * stage]);
  __builtin_prefetch(f.diagonals + later);
  __builtin_prefetch(f.offsets + later + 1);
  const Index row = f.own(names[stage]);
  for (const Index entry : {f.diagonals[row], static_cast<Index>(f.offsets[row + 1] - 1)}) {
    __builtin_prefetch(f.columns + entry);
    __builtin_prefetch(work.algebra.values +
                       std::int64_t{entry} * work.algebra.side * work.algebra.side);
  }
}

template <class Index, class Algebra>
[[gnu::always_inline]] inline void update_by_table(const Elimination<Index, Algebra>& work,
                                                   const Step<Index>& step,
                                                   ColumnTable<Index> table) {
  const auto times = work.algebra.multiplier(step.entry);
  for (std::int64_t source = step.sources.begin; source < step.sources.end; ++source) {
    const Index column = work.f.columns[source];
    const ColumnNote<Index>& note = table[column];
    if (note.column == column && note.lies_in(step.targets))
      work.algebra.subtract(note.position, times, source);
  }
}

/// `work` is a copy, which the stores cannot alias.
template <class Index, class Algebra>
void eliminate_task(const Elimination<Index, Algebra> work, const solve::TaskRows<Index>& task,
                    ColumnTable<Index> table) {
  const FactorRows<Index>& f = work.f;
  const Index* name = task.indices;
  for (std::int64_t i = 0; i < task.count; ++i) {
    const Index row = f.own(name[task.lengths[i]]);
    const Stretch<Index> whole{f.offsets[row], f.offsets[row + 1]};
    const bool has_table = task.lengths[i] > 0 && table.note(f.columns, whole);
    for (Index entry = whole.begin; entry < whole.begin + task.lengths[i]; ++entry) {
      prefetch_rows(work, name++);
      const Step<Index> step = step_at(work.f, work.cholesky, row, entry);
      work.divide(step);
      if (!has_table || step.sources.size() / tuning::searched_ratio > step.targets.size()) {
        work.update(step, 0, 1);
      } else {
        update_by_table(work, step, table);
      }
    }
    prefetch_rows(work, name++);
    work.finish(row, work.f.diagonals[row]);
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
  auto* const tables =
      workspace.zeroed<ColumnNote<Index>>(exec, static_cast<std::int64_t>(size) * schedule.lanes());
  for_each_task("spalier::factor::eliminate", exec, schedule, workspace,
                [&](const CpuTask* task, int thread) {
                  eliminate_task(work, lower.rows_of(task), {tables + size * thread, size - 1});
                });
}

}  // namespace spalier::detail::factor
