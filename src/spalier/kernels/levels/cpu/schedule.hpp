// Which thread solves which rows, in what order, and what it waits for.
//
// The rows are packed into *steps*. Within a step, a row needs only rows of earlier steps and of
// its own *task*, which is one thread's share of that step. A *lane* is the tasks of one thread. A
// task waits only for the lanes that it needs (point-to-point synchronisation), with no barrier
// between steps.
#pragma once

#include <spalier/kernels/levels/triangle_pattern.hpp>

#include <vector>

namespace spalier::detail {

struct CpuTask {
  std::int64_t first_slot;  ///< a row's slot is its place in the order of solving, lane by lane
  std::int64_t first_entry;
  std::int64_t first_wait;
};

/// What a task waits for: `lane` must have finished `tasks` of its tasks.
struct CpuWait {
  int lane;
  int tasks;
};

struct CpuSchedule {
  std::int64_t levels = 0;
  int steps = 1;
  /// Where each lane's tasks begin, and the last end.
  std::vector<std::int64_t> lane_tasks;
  /// The tasks, lane by lane, and one more that marks the end.
  std::vector<CpuTask> tasks;
  std::vector<CpuWait> waits;

  int lanes() const { return static_cast<int>(lane_tasks.size()) - 1; }

  std::int64_t bytes() const {
    return static_cast<std::int64_t>(lane_tasks.size() * sizeof(std::int64_t) +
                                     tasks.size() * sizeof(CpuTask) +
                                     waits.size() * sizeof(CpuWait));
  }
};

struct ScheduleRequest {
  int lanes;
  bool must_use_all_lanes;  ///< even if one would be faster
  /// Solves will have several columns. A row of them fills cache lines and keeps the processor busy
  /// by itself, so the rows keep their order, which the hardware can prefetch.
  bool for_matrices;
};

/// Builds a CpuSchedule. The library holds it for both widths of index.
template <class Index>
class CpuScheduler {
 public:
  /// Schedules a triangle that has rows, and all its pivots. Writes the rank of each slot's row to
  /// `ranks`. Throws std::bad_alloc.
  CpuScheduler(const TrianglePattern<Index>& t, ScheduleRequest request, Index* ranks);

  const CpuSchedule& schedule() const { return schedule_; }

  /// Reorders a lane's rows within their tasks, so that neighbours are independent and equally
  /// long: the processor then overlaps them, and predicts their loops. Lanes may run at once.
  void interleave(int lane);

 private:
  void interleave_window(std::int64_t first, std::int64_t last);
  void list_tasks(int lanes);
  void list_waits();

  TrianglePattern<Index> t_;
  Index* ranks_;
  CpuSchedule schedule_;
  std::vector<std::uint32_t> bins_;  ///< the step and the lane of each rank
  std::vector<Index> levels_;        ///< each rank's level in the triangle, and later in its window
};

}  // namespace spalier::detail
