// The numbers behind the incomplete factorisations. None affects the factors.
#pragma once

namespace spalier::detail::factor::tuning {

/// Up to this level, fill is found by sparse products. Level k takes k (k + 1) / 2 of them, so
/// beyond it one pass over the rows on the host is quicker.
inline constexpr int most_fill_by_products = 4;

/// Up to this length, rows are sorted into colored order by comparing every pair of their entries.
inline constexpr int longest_ranked_row = 256;

/// A CPU thread finds a row's columns in a table with up to 2^table_bits places. A larger one has
/// fewer rows that must search, and takes more cache.
inline constexpr int table_bits = 14;
/// It searches an earlier row that is this many times longer than the row at hand, and so does not
/// walk along a hub.
inline constexpr int searched_ratio = 8;
/// The steps between two stages of its prefetching. Together they must cover a miss of the cache.
inline constexpr int prefetch_stage = 12;

/// The entries that scratch holds for each lane. More give a row fewer lanes, of which fewer are
/// idle, but lengthen its chain of rounds.
inline constexpr int held_per_lane = 8;
/// The same where levels are not wide, so that the chain counts.
inline constexpr int held_in_narrow_levels = 2;
/// The plan takes at most one part in this many of the memory. Parcels that would need more than
/// their entries' share of that search instead, which is several times slower.
inline constexpr int plan_share = 8;
/// They also search if they have this many moves for each entry more than they have entries. Such a
/// plan would be nearly all padding, as along a chain of short rows.
inline constexpr int spare_moves = 48;
/// Lane groups that share a ticket. A team holds its place until its slowest group is done.
inline constexpr int row_team_groups = 4;
inline constexpr int paired_team_groups = 8;

/// Lane groups on a multiprocessor. More look further ahead of the level that is ready, but leave
/// each thread fewer registers.
inline constexpr int resident_row_groups = 32;
inline constexpr int resident_block_groups = 16;
/// The pause between two polls. Longer ones leave more of the L2 cache to the rows that can move.
inline constexpr int pause_ns = 100;

/// Levels are wide if they have this many tasks on average, so that few groups wait at a time.
inline constexpr int wide_level_tasks = 1024;
/// The solves are paired if levels are wide, or if there are at most this many and they average
/// more than level_tuning::narrow_level_tasks.
inline constexpr int few_levels = 100;
/// The lane groups of paired solves on a multiprocessor. With more, their registers would spill.
inline constexpr int resident_wide_groups = 48;
/// How far ahead they prefetch the tasks: more than a device runs at once.
inline constexpr int tasks_ahead = 16384;

/// How many bytes ahead a CPU prefetches the blocks of a solve, and how many blocks ahead their x.
inline constexpr int prefetch_distance = 2048;
inline constexpr int blocks_ahead = 32;

}  // namespace spalier::detail::factor::tuning
