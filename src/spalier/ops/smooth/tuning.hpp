// The numbers behind Gauss-Seidel in colored order. None affects a result beyond the order of its
// sums.
#pragma once

namespace spalier::detail::smooth::tuning {

/// Entries that a lane loads before it uses any. More hide latency, and cost registers.
inline constexpr int unroll = 8;
/// Lane groups on a multiprocessor. More hide latency, but leave each thread fewer registers.
inline constexpr int resident_groups = 32;
/// Lane groups in a team. In a shared launch a team counts and polls once, but waits for its
/// slowest group.
inline constexpr int team_groups = 4;

/// The rows of a colour get more lanes until each has at most this many entries in the longer
/// triangle, on average. More lanes shorten the chain of loads, and leave more lanes idle.
inline constexpr int entries_per_lane = 16;
/// The same while a colour has fewer than `many_lanes`, so that only the chain counts.
inline constexpr int entries_per_few_lanes = 4;
inline constexpr int many_lanes = 16384;
/// A row with more steps than this leaves its slice, and gets all lanes of the group.
inline constexpr int most_steps = 32;

/// Neighbouring colours with fewer teams than this share a launch, and wait for each other inside
/// it. That saves a launch for each, and costs each team an atomic and a memory fence.
inline constexpr int teams_for_own_launch = 1500;
/// The pause between two polls. Longer ones leave more of the L2 cache to the teams that work.
inline constexpr int pause_ns = 40;

/// How many bytes ahead a CPU prefetches the entries.
inline constexpr int prefetch_distance = 2048;

}  // namespace spalier::detail::smooth::tuning
