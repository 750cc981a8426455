// Runs the tasks of a LevelLayout, with a lane group for each.
//
// A group draws a ticket for its task. So every earlier task is running or done, in whatever order
// teams are scheduled, and a task may poll for their results. Where the layout forbids waiting,
// each level has a launch, and every poll succeeds at once.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>

namespace spalier::detail {

/// The words to set aside for the counter of tickets, so that it has a cache line to itself.
inline constexpr std::int64_t ticket_words = 16;

template <class Exec, class Index, class Body>
struct RunTasks : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int resident_groups = Body::resident_groups;

  TaskArrays<Index> t;
  Body body;
  std::int64_t* tickets;  ///< null if the launch has one level, which begins at `first`
  std::int64_t first;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    std::int64_t number = first + group;
    if (tickets != nullptr && L::id() == 0)
      number = Kokkos::atomic_fetch_add(tickets, std::int64_t{1});
    body(t, t.tasks[L::shuffle(number, 0)]);
  }
};

/// Calls body(arrays, task) on all lanes of a group. `tickets` must hold zero.
template <class Exec, class Index, class Body>
void for_each_task(const char* label, const Exec& exec, const LevelLayout<Exec, Index>& layout,
                   std::int64_t* tickets, const Body& body) {
  using Kernel = RunTasks<Exec, Index, Body>;
  const std::int64_t* const firsts = layout.level_tasks();
  if (firsts == nullptr)
    return for_each_group(label, exec, layout.tasks(),
                          Kernel{{}, layout.arrays(), body, tickets, 0});
  for (std::int64_t level = 0; level < layout.levels(); ++level) {
    for_each_group(label, exec, firsts[level + 1] - firsts[level],
                   Kernel{{}, layout.arrays(), body, nullptr, firsts[level]});
  }
}

}  // namespace spalier::detail
