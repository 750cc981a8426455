// Numbers the teams of a launch in the order in which they start. A team may then wait for any with
// a lower number, in whatever order they are scheduled, since that one is running or done.
#pragma once

#include <spalier/portable/atomics.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

struct TeamTickets {
  std::uint32_t* counter;  ///< zero between launches
  std::uint32_t teams;

  /// The number of the calling lane group. All threads of a team call it, with one word of scratch.
  template <class Exec, class Member>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t draw(const Member& member, std::uint32_t& shared) const {
    if (member.thread == 0) {
      shared = Kokkos::atomic_fetch_add(counter, 1U);
      if (shared == teams - 1) store_relaxed(counter, 0U);
    }
    Lanes<Exec>::team_barrier();
    return std::int64_t{Lanes<Exec>::shuffle(shared, 0)} * Member::groups + member.rank;
  }
};

/// Runs a kernel on whole teams with at least so many groups, and sets its member `tickets`.
template <class Exec, class Kernel>
void for_each_ticket(const char* label, const Exec& exec, std::int64_t groups,
                     std::uint32_t* counter, Kernel kernel) {
  constexpr int team = groups_per_team<Exec, Kernel>;
  kernel.tickets = {counter, static_cast<std::uint32_t>(divide_up(groups, team))};
  for_each_group(label, exec, round_up(groups, team), kernel);
}

}  // namespace spalier::detail
