// Hands a schedule's tasks to threads as they become ready, with a counter for each lane.
//
// A thread takes the tasks of its own lane. If it waits long for a lane that nobody is running, it
// takes that lane's task itself. So a solve ends even if the threads run one after another, as in
// a nested parallel region.
#pragma once

#include <spalier/kernels/levels/cpu/schedule.hpp>

#include <atomic>

namespace spalier::detail {

/// Twice the tasks that a lane has finished, plus one while the next is being run.
struct LaneProgress {
  std::atomic<std::int64_t> state;
  char apart[120];  ///< two cache lines from the next, since processors fetch them in pairs
};

/// One thread's view of a solve.
class TaskQueue {
 public:
  /// Each lane's progress must be zero when the solve begins.
  TaskQueue(const CpuSchedule& schedule, LaneProgress* progress, int lane)
      : schedule_(schedule), progress_(progress), lane_(lane) {}

  /// Finishes the task that it last returned, and waits for another that is ready. Null once this
  /// thread's lane is done.
  const CpuTask* next();

 private:
  /// A lane for which a task still waits, or -1.
  int blocker_of(const CpuTask* task) const;

  const CpuSchedule& schedule_;
  LaneProgress* progress_;
  int lane_;
  int running_ = -1;  ///< the lane of the task last returned
};

}  // namespace spalier::detail
