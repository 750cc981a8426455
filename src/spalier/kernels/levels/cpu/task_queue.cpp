#include <spalier/kernels/levels/cpu/task_queue.hpp>
#include <spalier/kernels/levels/cpu/tuning.hpp>
#include <spalier/portable/cores.hpp>

#include <thread>

namespace spalier::detail {

int TaskQueue::blocker_of(const CpuTask* task) const {
  for (std::int64_t i = task[0].first_wait; i < task[1].first_wait; ++i) {
    const CpuWait wait = schedule_.waits[i];
    if (progress_[wait.lane].state.load(std::memory_order_acquire) / 2 < wait.tasks)
      return wait.lane;
  }
  return -1;
}

const CpuTask* TaskQueue::next() {
  using step_tuning::patience;
  if (running_ >= 0) progress_[running_].state.fetch_add(1, std::memory_order_release);
  // A thread that has just had to help is likely to be alone, so it does not wait to help again.
  for (int pauses = running_ < 0 || running_ == lane_ ? 0 : patience;; ++pauses) {
    // Each blocker's next task is in an earlier step, unless it has moved on since; the count of
    // lanes bounds the search in any case.
    int lane = lane_;
    for (int hops = pauses < patience ? 1 : schedule_.lanes(); hops > 0 && lane >= 0; --hops) {
      std::int64_t state = progress_[lane].state.load(std::memory_order_acquire);
      const std::int64_t number = schedule_.lane_tasks[lane] + state / 2;
      const bool is_done = number == schedule_.lane_tasks[lane + 1];
      if (is_done && lane == lane_) return nullptr;
      if (is_done || state % 2 == 1) break;
      const CpuTask* const task = &schedule_.tasks[number];
      const int blocker = blocker_of(task);
      if (blocker < 0 && progress_[lane].state.compare_exchange_strong(state, state + 1)) {
        running_ = lane;
        return task;
      }
      lane = blocker;
    }
    if (pauses < 2 * patience) {
      pause_core();
    } else {
      std::this_thread::yield();
      pauses = 2 * patience;
    }
  }
}

}  // namespace spalier::detail
