// Runs a GPU's team on one host thread, with a fibre for each lane. A lane runs until its next
// collective call, which completes when all lanes of its group have made it. So a lane that waits
// for another of its group hangs, as it would on a wavefront.
#pragma once

#include <cstdint>
#include <functional>

namespace spalier::test::lockstep {

/// Runs work(rank of the group) on each lane of each group. Throws `std::logic_error` if the lanes
/// of a group do not make the same collective calls.
void run_team(int groups, int width, const std::function<void(int)>& work);

// For the lanes.

int lane();
std::uint64_t ballot(bool vote);
std::uint32_t shuffle(std::uint32_t word, int from);
void barrier();
void team_barrier();

}  // namespace spalier::test::lockstep
