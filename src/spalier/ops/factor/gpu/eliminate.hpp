// The numeric phase on a GPU for blocks, and for a launch per level, in place. A row needs the same
// rows as in the solve with L, so it runs on that solve's tasks, and its lanes share the updates of
// each step.
//
// A row raises a flag when it is done. A step waits only for the row that it needs, so all but the
// last steps of a row overlap with the levels before it. The rows of a task are of one level, so
// none waits for another of its group.
#pragma once

#include <spalier/kernels/levels/gpu/each_task.hpp>
#include <spalier/ops/factor/elimination.hpp>

namespace spalier::detail::factor {

template <class Exec, class Index, class Algebra>
struct EliminateTask {
  using L = Lanes<Exec>;
  static constexpr int resident_groups = Algebra::resident_groups;

  Elimination<Index, Algebra> work;
  int* flags;  ///< all zeros at the start

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const TaskArrays<Index>& t, SolveTask task) const {
    const bool is_busy = L::id() < task.busy_lanes();
    const int part = task.part_of(L::id());
    const Index row = work.f.own(t.rows[task.slot_of(L::id())]);
    Stretch<Index> lower{work.f.offsets[row], work.f.diagonals[row]};
    if (!is_busy) lower.begin = lower.end;
    Index unseen = lower.begin;
    while (L::ballot(lower.size() > 0) != 0) {
      const bool moves = lower.size() > 0;
      Step<Index> step{};
      if (moves) step = step_at(work.f, work.cholesky, row, lower.begin);
      if (L::ballot(moves && unseen == lower.begin) != 0) wait_for_first(lower, unseen);
      if (moves && part == 0) work.divide(step);
      L::barrier();
      if (moves) work.update(step, part, 1 << task.lane_shift);
      L::barrier();
      lower.begin += moves ? 1 : 0;
    }
    if (!is_busy || part != 0) return;
    work.finish(row, work.f.diagonals[row]);
    Kokkos::memory_fence();
    store_relaxed(flags + row, 1);
  }

 private:
  /// Moves `unseen` past all rows that are done, and at least past the first. One fence then makes
  /// the values of all of them visible.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for_first(Stretch<Index> lower, Index& unseen) const {
    for (;;) {
      while (unseen < lower.end && load_relaxed(flags + work.f.columns[unseen]) != 0) ++unseen;
      if (!must_poll_again<Exec>(lower.size() > 0 && unseen == lower.begin)) break;
      if (SPALIER_IN_DEVICE_PASS != 0) pause_for(tuning::pause_ns);
    }
    Kokkos::memory_fence();
  }
};

/// `lower` is the layout of L.
template <class Exec, class Index, class Algebra>
void eliminate(const Exec& exec, const LevelLayout<Exec, Index>& lower,
               const Elimination<Index, Algebra>& work, Workspace& workspace) {
  auto* const words =
      workspace.zeroed<std::int64_t>(exec, ticket_words + divide_up(lower.arrays().slots, 2));
  int* const flags = reinterpret_cast<int*>(words + ticket_words);
  for_each_task("spalier::factor::eliminate", exec, lower, words,
                EliminateTask<Exec, Index, Algebra>{work, flags});
}

}  // namespace spalier::detail::factor
