// The kernels that cut rows in level order into tasks and jobs, and copy their entries.
#pragma once

#include <spalier/formats/shape_checks.hpp>
#include <spalier/kernels/levels/gpu/tasks.hpp>
#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/kernels/sort/pass.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

/// A row for the sort. The key is its level and then its shape, and the origin is its rank.
using RowRecord = SortRecord<std::uint64_t>;

/// Writes each row's RowRecord, and finds the greatest depth.
template <class Exec, class Index>
struct KeyRows {
  TrianglePattern<Index> t;
  const Index* depths;
  RowRecord* records;

  KOKKOS_FUNCTION void operator()(std::int64_t rank, std::int64_t& deepest) const {
    const std::uint64_t level = depths[rank] - 1;
    records[rank] = {level << RowShape<Exec>::bits | RowShape<Exec>::of(t.length(rank)),
                     static_cast<std::uint64_t>(rank)};
    deepest = max<std::int64_t>(deepest, depths[rank]);
  }
};

/// A *run* is the rows of one level and shape.
template <class Exec>
struct Runs {
  const RowRecord* sorted;
  std::int64_t* first_slots;  ///< where each run's slots begin, and the last run's end
  std::int64_t* first_tasks;  ///< where each run's tasks begin, and the last run's end
  std::int64_t count = 0;

  KOKKOS_INLINE_FUNCTION std::int64_t level(std::int64_t run) const {
    return static_cast<std::int64_t>(sorted[first_slots[run]].key >> RowShape<Exec>::bits);
  }
  KOKKOS_INLINE_FUNCTION int shape(std::int64_t run) const {
    return static_cast<int>(sorted[first_slots[run]].key % (1U << RowShape<Exec>::bits));
  }

  /// The first run of the level so many after that of `run`.
  KOKKOS_INLINE_FUNCTION std::int64_t first_of_level(std::int64_t run, int later) const {
    const std::int64_t wanted = level(run) + later;
    const std::int64_t reach = (max(later, -later) + 1) * RowShape<Exec>::count;
    return first_where(max<std::int64_t>(0, run - reach), min(count, run + reach),
                       [&](std::int64_t other) { return level(other) >= wanted; });
  }
};

/// A scan of the slots, which counts the runs, and notes the slot of each row.
template <class Exec, class Index>
struct FindRuns {
  using value_type = std::int64_t;

  TrianglePattern<Index> t;
  Runs<Exec> runs;
  Index* slots;  ///< the slot of each rank
  std::int64_t* count;

  KOKKOS_FUNCTION void operator()(std::int64_t slot, std::int64_t& run, bool is_final) const {
    const RowRecord record = runs.sorted[slot];
    if (slot == 0 || record.key != runs.sorted[slot - 1].key) {
      if (is_final) runs.first_slots[run] = slot;
      ++run;
    }
    if (!is_final) return;
    slots[record.origin] = static_cast<Index>(slot);
    if (slot + 1 < t.size()) return;
    runs.first_slots[run] = t.size();
    *count = run;
  }
};

/// A scan of as many runs as there might be, so that the host need not wait for their count.
template <class Exec>
struct NumberTasks {
  enum { tasks, runs_seen };
  using value_type = Counts<2>;

  Runs<Exec> runs;
  const std::int64_t* count;

  KOKKOS_FUNCTION void operator()(std::int64_t run, value_type& sums, bool is_final) const {
    if (run >= *count) return;
    if (is_final) runs.first_tasks[run] = sums[tasks];
    ++sums[runs_seen];
    sums[tasks] += divide_up(runs.first_slots[run + 1] - runs.first_slots[run],
                             RowShape<Exec>::task_rows(runs.shape(run)));
    if (is_final && run + 1 == *count) runs.first_tasks[run + 1] = sums[tasks];
  }
};

template <class Exec>
struct ListLevelTasks {
  Runs<Exec> runs;
  std::int64_t* first_tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t level) const {
    first_tasks[level] = runs.first_tasks[first_where(
        0, runs.count, [&](std::int64_t run) { return runs.level(run) >= level; })];
  }
};

/// Writes each task and its rows, but with its weight in the place of its first entry.
template <class Exec, class Index>
struct MeasureTasks {
  TrianglePattern<Index> t;
  Runs<Exec> runs;
  Index* rows;
  SolveTask* tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t run = first_where(
        0, runs.count, [&](std::int64_t r) { return runs.first_tasks[r + 1] > number; });
    const int most_rows = RowShape<Exec>::task_rows(runs.shape(run));

    SolveTask task{};
    task.first_slot = runs.first_slots[run] + (number - runs.first_tasks[run]) * most_rows;
    task.rows = static_cast<std::int16_t>(
        min<std::int64_t>(most_rows, runs.first_slots[run + 1] - task.first_slot));
    task.lane_shift = static_cast<std::int16_t>(RowShape<Exec>::lane_shift(runs.shape(run)));
    for (std::int64_t slot = task.first_slot; slot < task.first_slot + task.rows; ++slot)
      rows[slot] = static_cast<Index>(t.row(static_cast<std::int64_t>(runs.sorted[slot].origin)));
    task.steps = divide_up(t.length(t.row(rows[task.first_slot])), 1 << task.lane_shift);

    const std::int64_t gate =
        task.first_slot - runs.first_slots[runs.first_of_level(run, -level_tuning::gate_levels)];
    // A task of several rounds has work to do long before its level.
    if (runs.level(run) > level_tuning::gate_levels && task.steps <= level_tuning::unroll &&
        gate <= max_index<int>)
      task.gate = static_cast<int>(gate);
    const std::int64_t level_tasks = runs.first_tasks[runs.first_of_level(run, 1)] -
                                     runs.first_tasks[runs.first_of_level(run, 0)];
    task.first_entry =
        level_tasks <= level_tuning::narrow_level_tasks ? task.rows : wide_task_weight<Exec>;
    tasks[number] = task;
  }
};

/// A scan of the measured tasks, which gives each its first entry, and finds where the jobs begin.
/// The last task's weight is left out, so that the sum tells its job.
template <class Exec>
struct PlaceTasks {
  enum { entries, weight };
  using value_type = Counts<2>;

  std::int64_t count;
  SolveTask* tasks;
  std::int64_t* job_tasks;

  KOKKOS_FUNCTION void operator()(std::int64_t number, value_type& sums, bool is_final) const {
    const SolveTask task = tasks[number];
    const std::int64_t job = sums[weight] / job_weight<Exec>;
    if (is_final) tasks[number].first_entry = sums[entries];
    sums[entries] += task.steps * task.busy_lanes();
    sums[weight] += number + 1 < count ? task.first_entry : 0;
    if (!is_final) return;
    if (number == 0) job_tasks[0] = 0;
    if (number + 1 == count || job < sums[weight] / job_weight<Exec>)
      job_tasks[job + 1] = number + 1;
  }
};

/// A lane group takes a task, as the solve will. Calls visit(place in the layout, entry of the
/// triangle), with -1 for padding.
template <class Exec, class Index, class Visit>
struct WalkTasks : GroupKernel {
  static constexpr int resident_groups = 32;

  TrianglePattern<Index> t;
  TaskArrays<Index> layout;
  bool with_pivots;
  Visit visit;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const SolveTask task = layout.tasks[number];
    const int lane = Lanes<Exec>::id();
    if (lane >= task.busy_lanes()) return;
    const std::int64_t rank = t.row(layout.rows[task.slot_of(lane)]);
    const std::int64_t first = t.first_entry(rank) + task.part_of(lane);
    const std::int64_t pivot = t.pivot_entry(rank);
    for (std::int64_t step = 0; step < task.steps; ++step) {
      const std::int64_t entry = first + (step << task.lane_shift);
      visit(task.first_entry + step * task.busy_lanes() + lane, entry < pivot ? entry : -1);
    }
    if (with_pivots && task.part_of(lane) == 0) visit(layout.entries + task.slot_of(lane), pivot);
  }
};

template <class Index>
struct WriteNeeded {
  TrianglePattern<Index> t;
  const Index* slots;  ///< the slot of each rank
  Index* needed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t place, std::int64_t entry) const {
    needed[place] = entry < 0 ? TaskArrays<Index>::padding : slots[t.needed(entry)];
  }
};

template <class Index, class Values, class Value>
struct WriteTaskValue {
  TrianglePattern<Index> t;
  Values source;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t place, std::int64_t entry) const {
    values[place] = entry < 0 ? value_cast<Value>(0.0F) : source[t.position(entry)];
  }
};

}  // namespace spalier::detail
