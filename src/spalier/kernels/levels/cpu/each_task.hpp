// Runs the tasks of a schedule on a CPU's threads, each after those that it needs.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/kernels/levels/cpu/task_queue.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

/// Calls work(task, thread). No two calls with the same `thread`, which is below the schedule's
/// lanes, run at once.
template <class Exec, class Work>
void for_each_task(const char* label, const Exec& exec, const CpuSchedule& schedule,
                   Workspace& workspace, const Work& work) {
  if (schedule.lanes() == 1) return work(schedule.tasks.data(), 0);
  auto* const progress = workspace.scratch<LaneProgress>(exec, schedule.lanes());
  for (int lane = 0; lane < schedule.lanes(); ++lane) new (progress + lane) LaneProgress{{0}, {}};
  for_each_part(label, exec, schedule.lanes(), [&](int lane) {
    TaskQueue queue(schedule, progress, lane);
    while (const CpuTask* const task = queue.next()) work(task, lane);
  });
}

}  // namespace spalier::detail
