// A triangle's rows stored in the order in which a CPU's threads solve them, so that each thread
// reads one stream. A row's last entry is its pivot, whose column names the row.
#pragma once

#include <spalier/kernels/levels/cpu/schedule.hpp>
#include <spalier/kernels/levels/cpu/tuning.hpp>
#include <spalier/ops/solve/cpu/runs.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail::solve {

/// The rows of one task.
template <class Index>
struct TaskRows {
  std::int64_t count;
  std::int64_t first_entry;
  const Index* lengths;  ///< each row's entries, without its pivot
  const Index* indices;
  const RowRun<Index>* runs;
  bool is_cached;
  /// If it is not 0, runs of even rows prefetch the vectors that many rows on. Within a window the
  /// rows jump about, so the hardware cannot foresee which lines they need.
  int rows_ahead;
};

template <class Exec, class Index>
class StepLayout {
 public:
  /// Lays out a triangle that has rows, and all its pivots.
  StepLayout(const Exec& exec, const TrianglePattern<Index>& t, ScheduleRequest request);

  const CpuSchedule& schedule() const { return schedule_; }

  TaskRows<Index> rows_of(const CpuTask* task) const {
    return {task[1].first_slot - task->first_slot,
            task->first_entry,
            lengths_.data() + task->first_slot,
            indices_.data() + task->first_entry,
            runs_.data() + first_runs_[task - schedule_.tasks.data()],
            value_count() <= step_tuning::cached_entries,
            schedule_.lanes() == 1 && value_count() > cpu_tuning::entries_near_the_core
                ? rows_ahead_
                : 0};
  }

  std::int64_t levels() const { return schedule_.levels; }
  std::int64_t value_count() const { return schedule_.tasks.back().first_entry; }
  std::int64_t bytes() const {
    return schedule_.bytes() + lengths_.bytes() + indices_.bytes() + runs_.bytes() +
           first_runs_.bytes();
  }

  std::string describe() const {
    return schedule_.lanes() == 1
               ? "one thread"
               : join(schedule_.steps, " steps on ", schedule_.lanes(), " threads");
  }

  /// Writes the values in the layout's order. Of `t`, it reads only the offsets.
  template <class Values, class Value>
  void fill(const Exec& exec, const TrianglePattern<Index>& t, const Values& source,
            Value* values) const {
    for_each_lane("spalier::solve::step_values", exec, [&](CpuTask first, CpuTask last) {
      std::int64_t place = first.first_entry;
      for (std::int64_t slot = first.first_slot; slot < last.first_slot; ++slot) {
        const std::int64_t entry = t.first_entry(t.row(indices_[place + lengths_[slot]]));
        for (Index k = 0; k <= lengths_[slot]; ++k) values[place++] = source[t.position(entry + k)];
      }
    });
  }

  /// Gives row and column i the number names[i]. After that, `fill` must not be called.
  void rename_rows(const Exec& exec, const Index* names) {
    for_each("spalier::solve::rename", exec, value_count(),
             RenameRow<Index>{names, indices_.data()});
  }

 private:
  /// Each lane's pages are first touched by the thread that will solve it.
  template <class Work>
  void for_each_lane(const char* label, const Exec& exec, const Work& work) const {
    for_each_part(label, exec, schedule_.lanes(), [&](int lane) {
      work(schedule_.tasks[schedule_.lane_tasks[lane]],
           schedule_.tasks[schedule_.lane_tasks[lane + 1]]);
    });
  }

  void list_runs(const Exec& exec);

  int rows_ahead_;
  CpuSchedule schedule_;
  Array<Index> lengths_;
  Array<Index> indices_;
  Array<RowRun<Index>> runs_;
  Array<std::int64_t> first_runs_;
};

template <class Exec, class Index>
StepLayout<Exec, Index>::StepLayout(const Exec& exec, const TrianglePattern<Index>& t,
                                    ScheduleRequest request)
    : rows_ahead_(t.upper ? -cpu_tuning::rows_ahead : cpu_tuning::rows_ahead) {
  const auto ranks = allocate<Index>("spalier::solve::ranks", exec, t.size());
  try {
    CpuScheduler<Index> scheduler(t, request, ranks.data());
    schedule_ = scheduler.schedule();
    if (!request.for_matrices) {
      for_each_part("spalier::solve::interleave", exec, schedule_.lanes(),
                    [&](int lane) { scheduler.interleave(lane); });
    }
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, "spalier::solve::schedule: cannot allocate about ", t.size(),
         " x ", 8 + sizeof(Index), " bytes in Host memory");
  }
  constexpr int overhang = cpu_tuning::gather_ahead;
  lengths_ = allocate<Index>("spalier::solve::lengths", exec, t.size());
  indices_ = allocate<Index>("spalier::solve::indices", exec, t.stored.nnz + overhang);
  for (int k = 0; k < overhang; ++k) indices_[t.stored.nnz + k] = 0;
  for_each_lane("spalier::solve::step_entries", exec, [&](CpuTask first, CpuTask last) {
    std::int64_t place = first.first_entry;
    for (std::int64_t slot = first.first_slot; slot < last.first_slot; ++slot) {
      const std::int64_t entry = t.first_entry(ranks[slot]);
      lengths_[slot] = static_cast<Index>(t.length(ranks[slot]));
      for (Index k = 0; k <= lengths_[slot]; ++k)
        indices_[place++] = t.stored.indices[t.position(entry + k)];
    }
  });
  list_runs(exec);
}

template <class Exec, class Index>
void StepLayout<Exec, Index>::list_runs(const Exec& exec) {
  const auto tasks = static_cast<std::int64_t>(schedule_.tasks.size()) - 1;
  first_runs_ = allocate<std::int64_t>("spalier::solve::first_runs", exec, tasks);
  const auto for_each_run_of = [&](std::int64_t number, const auto& visit) {
    const CpuTask* const task = &schedule_.tasks[number];
    for_each_run(&lengths_[task->first_slot], &indices_[task->first_entry],
                 task[1].first_slot - task->first_slot, visit);
  };
  std::int64_t count = 0;
  for (std::int64_t task = 0; task < tasks; ++task) {
    first_runs_[task] = count;
    for_each_run_of(task, [&](RowRun<Index> /*run*/) { ++count; });
  }
  runs_ = allocate<RowRun<Index>>("spalier::solve::runs", exec, count);
  count = 0;
  for (std::int64_t task = 0; task < tasks; ++task)
    for_each_run_of(task, [&](RowRun<Index> run) { runs_[count++] = run; });
}

}  // namespace spalier::detail::solve
