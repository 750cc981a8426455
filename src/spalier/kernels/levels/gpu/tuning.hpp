// The constants of the GPU's schedule. None affects a result but `unroll`, which orders the sums.
#pragma once

namespace spalier::detail::level_tuning {

/// Entries that a lane has in flight. A row gets the fewest lanes that cover it in one such round.
inline constexpr int unroll = 4;

/// Lane groups in a team. More of them read further ahead along a chain of narrow levels; fewer
/// spread a wide level over more multiprocessors.
inline constexpr int team_groups = 16;

/// A level of at most this many tasks stays in the team of its neighbours. Handing values to
/// another team costs a trip to the L2 cache, but one team has only its own groups to work with.
inline constexpr int narrow_level_tasks = 8;

/// The rows of narrow levels that one team takes, for each lane of a group. They fill its scratch.
inline constexpr int chain_rows_per_lane = 32;

/// A task leaves its unknowns alone until the level this far before its own has begun. Polls that
/// come earlier only slow those that matter; a shorter distance makes the task itself late.
inline constexpr int gate_levels = 3;

/// Lane groups on a multiprocessor while levels are found, where only more rows in flight help.
inline constexpr int resident_depth_groups = 64;

/// The pause between two polls for a level. Longer pauses leave more of the L2 cache to rows that
/// can move.
inline constexpr int depth_pause_ns = 200;

}  // namespace spalier::detail::level_tuning
