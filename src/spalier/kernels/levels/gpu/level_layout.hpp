// The analysis of a triangle on the device: its levels, and from them the layout of tasks.hpp.
#pragma once

#include <spalier/core/borrowed_scratch.hpp>
#include <spalier/kernels/levels/gpu/depths.hpp>
#include <spalier/kernels/levels/gpu/tasks_build.hpp>
#include <spalier/kernels/sort/gpu_pass.hpp>
#include <spalier/portable/precompiled.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

template <class Exec, class Index>
class LevelLayout {
 public:
  /// Lays out a triangle that has rows, and all its pivots. If lane groups may not wait for each
  /// other, one of them finds all levels, and the solve is a launch per level. Waits.
  LevelLayout(const Exec& exec, const TrianglePattern<Index>& t, bool may_wait);

  TaskArrays<Index> arrays() const {
    return {tasks_.data(),  job_tasks_.data(), rows_.data(),
            needed_.data(), rows_.size(),      needed_.size()};
  }

  std::int64_t levels() const { return levels_; }
  std::int64_t tasks() const { return tasks_.size(); }
  std::int64_t jobs() const { return jobs_; }
  /// A host array of where each level's tasks begin, and the last level's end. Null if groups may
  /// wait.
  const std::int64_t* level_tasks() const { return level_tasks_.data(); }
  std::int64_t value_count() const { return needed_.size() + rows_.size(); }

  std::int64_t bytes() const {
    return tasks_.bytes() + job_tasks_.bytes() + rows_.bytes() + needed_.bytes() +
           level_tasks_.bytes();
  }
  std::string describe() const { return join(tasks_.size(), " tasks in ", jobs(), " jobs"); }

  /// Writes the values in the layout's order. Of `t`, it reads only the offsets.
  template <class Values, class Value>
  void fill(const Exec& exec, const TrianglePattern<Index>& t, const Values& source,
            Value* values) const {
    using Visit = WriteTaskValue<Index, Values, Value>;
    for_each_group(
        "spalier::solve::task_values", exec, tasks_.size(),
        WalkTasks<Exec, Index, Visit>{{}, t, arrays(), /*with_pivots=*/true, {t, source, values}});
  }

  /// Gives row i the number names[i]. After that, `fill` must not be called.
  void rename_rows(const Exec& exec, const Index* names) {
    for_each("spalier::solve::rename", exec, rows_.size(), RenameRow<Index>{names, rows_.data()});
  }

 private:
  /// Sorts the rows by level and shape. Both buffers have a record for each row. Returns the one
  /// with the result, and then the other.
  std::pair<RowRecord*, RowRecord*> sort_rows(const Exec& exec, std::int64_t rows, RowRecord* from,
                                              RowRecord* to, std::int64_t* table) const;
  void find_levels(const Exec& exec, const TrianglePattern<Index>& t, bool may_wait, Index* depths,
                   RowRecord* records);
  std::int64_t cut_tasks(const Exec& exec, const TrianglePattern<Index>& t, const Runs<Exec>& runs);
  void allocate_tasks(const Exec& exec, std::int64_t rows, std::int64_t tasks);
  void list_level_tasks(const Exec& exec, const Runs<Exec>& runs);

  std::int64_t levels_ = 0;
  std::int64_t jobs_ = 0;
  Array<SolveTask> tasks_;
  Array<std::int64_t> job_tasks_;
  Array<Index> rows_;
  Array<Index> needed_;
  Array<std::int64_t> level_tasks_;
};

template <class Exec, class Index>
LevelLayout<Exec, Index>::LevelLayout(const Exec& exec, const TrianglePattern<Index>& t,
                                      bool may_wait) {
  // An allocation costs as much as several of these kernels, so they share one.
  const std::int64_t size = t.size();
  const std::int64_t stretch = round_up(size + 1, 16);
  const BorrowedScratch memory("spalier::solve::analysis", exec,
                               5 * stretch + SortTile<Exec, std::uint64_t>::table_size(size));
  auto* const records = reinterpret_cast<RowRecord*>(memory.data());
  // The rows' depths, and later their slots.
  auto* const by_rank = reinterpret_cast<Index*>(memory.data() + 4 * stretch);

  find_levels(exec, t, may_wait, by_rank, records);
  std::int64_t* const table = memory.data() + 5 * stretch;
  const auto [sorted, spare] = sort_rows(exec, size, records, records + stretch, table);
  auto* const of_runs = reinterpret_cast<std::int64_t*>(spare);
  Runs<Exec> runs{sorted, of_runs, of_runs + stretch};
  std::int64_t* const run_count = table;
  enqueue_scan("spalier::solve::find_runs", exec, size,
               FindRuns<Exec, Index>{t, runs, by_rank, run_count});
  using Number = NumberTasks<Exec>;
  const auto total = scan("spalier::solve::number_tasks", exec,
                          min(size, levels_ * RowShape<Exec>::count), Number{runs, run_count});
  runs.count = total[Number::runs_seen];
  allocate_tasks(exec, size, total[Number::tasks]);
  needed_ = allocate<Index>("spalier::solve::needed", exec, cut_tasks(exec, t, runs));
  if (!may_wait) list_level_tasks(exec, runs);
  for_each_group("spalier::solve::task_entries", exec, tasks_.size(),
                 WalkTasks<Exec, Index, WriteNeeded<Index>>{
                     {}, t, arrays(), /*with_pivots=*/false, {t, by_rank, needed_.data()}});
  fence(exec, "spalier::solve::layout");
}

/// `depths` has room for a ticket after those of the rows.
template <class Exec, class Index>
void LevelLayout<Exec, Index>::find_levels(const Exec& exec, const TrianglePattern<Index>& t,
                                           bool may_wait, Index* depths, RowRecord* records) {
  constexpr int width = Lanes<Exec>::width;
  const std::int64_t groups =
      may_wait ? min(divide_up(t.size(), width), divide_up(exec.concurrency(), width)) : 1;
  fill_with_zeros(exec, depths, t.size() + 1);
  auto* const words = reinterpret_cast<std::make_unsigned_t<Index>*>(depths);
  for_each_group("spalier::solve::depths", exec, groups,
                 FindDepths<Exec, Index>{{}, t, words, words + t.size()});
  levels_ = reduce<Kokkos::Max, std::int64_t>("spalier::solve::key_rows", exec, t.size(),
                                              KeyRows<Exec, Index>{t, depths, records});
}

template <class Exec, class Index>
std::pair<RowRecord*, RowRecord*> LevelLayout<Exec, Index>::sort_rows(const Exec& exec,
                                                                      std::int64_t rows,
                                                                      RowRecord* from,
                                                                      RowRecord* to,
                                                                      std::int64_t* table) const {
  const int bits = floor_log2(2 * levels_ - 1) + RowShape<Exec>::bits;
  const int step = static_cast<int>(divide_up(bits, divide_up(bits, sort_tuning::gpu_digit_bits)));
  for (int shift = 0; shift < bits; shift += step) {
    gpu_sort_pass(exec, SortPass<std::uint64_t, Index>{rows, shift, step, from, nullptr, 0, to},
                  table);
    std::swap(from, to);
  }
  return {from, to};
}

/// Measures and places the tasks. Returns the entries of all of them, padding included.
template <class Exec, class Index>
std::int64_t LevelLayout<Exec, Index>::cut_tasks(const Exec& exec, const TrianglePattern<Index>& t,
                                                 const Runs<Exec>& runs) {
  const std::int64_t count = tasks_.size();
  for_each("spalier::solve::measure_tasks", exec, count,
           MeasureTasks<Exec, Index>{t, runs, rows_.data(), tasks_.data()});
  using Place = PlaceTasks<Exec>;
  const auto total = scan("spalier::solve::place_tasks", exec, count,
                          Place{count, tasks_.data(), job_tasks_.data()});
  jobs_ = total[Place::weight] / job_weight<Exec> + 1;
  return total[Place::entries];
}

template <class Exec, class Index>
void LevelLayout<Exec, Index>::allocate_tasks(const Exec& exec, std::int64_t rows,
                                              std::int64_t tasks) {
  constexpr std::int64_t cache_line = 128;
  const std::int64_t jobs = divide_up(tasks, wide_job_tasks<Exec>) + 1;
  const std::int64_t jobs_at = tasks * std::int64_t{sizeof(SolveTask)};
  const std::int64_t rows_at =
      round_up(jobs_at + jobs * std::int64_t{sizeof(std::int64_t)}, cache_line);
  const Array<char> memory =
      allocate<char>("spalier::solve::tasks", exec, rows_at + rows * std::int64_t{sizeof(Index)});
  tasks_ = memory.part<SolveTask>(0, tasks);
  job_tasks_ = memory.part<std::int64_t>(jobs_at, jobs);
  rows_ = memory.part<Index>(rows_at, rows);
}

template <class Exec, class Index>
void LevelLayout<Exec, Index>::list_level_tasks(const Exec& exec, const Runs<Exec>& runs) {
  const auto on_device = allocate<std::int64_t>("spalier::solve::level_tasks", exec, levels_ + 1);
  level_tasks_ = allocate<std::int64_t>("spalier::solve::level_tasks", OnHost(), levels_ + 1);
  for_each("spalier::solve::list_level_tasks", exec, levels_ + 1,
           ListLevelTasks<Exec>{runs, on_device.data()});
  read_on_host(exec, on_device.data(), level_tasks_.data(), levels_ + 1);
}

#define SPALIER_INSTANCES_OF_LEVEL_LAYOUT(linkage, Exec, Index) \
  linkage template class LevelLayout<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_LEVEL_LAYOUT, extern)
}  // namespace spalier::detail
