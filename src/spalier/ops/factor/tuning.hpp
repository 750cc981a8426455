// The numbers behind the incomplete factorisations. None affects the factors.
#pragma once

namespace spalier::detail::factor::tuning {

/// Up to this level, fill is found by sparse products. Level k takes k (k + 1) / 2 of them, so
/// beyond it one pass over the rows on the host is quicker.
inline constexpr int most_fill_by_products = 4;

/// A CPU thread finds a row's columns in a table with up to 2^table_bits places. A larger one has
/// fewer rows that must search, and takes more cache.
inline constexpr int table_bits = 14;
/// It searches an earlier row that is this many times longer than the row at hand, and so does not
/// walk along a hub.
inline constexpr int searched_ratio = 8;
/// The steps between two stages of its prefetching. Together they must cover a miss of the cache.
inline constexpr int prefetch_stage = 12;

/// Lane groups on a multiprocessor. More look further ahead of the level that is ready, but leave
/// each thread fewer registers.
inline constexpr int resident_row_groups = 32;
inline constexpr int resident_block_groups = 16;
/// The pause between two polls. Longer ones leave more of the L2 cache to the rows that can move.
inline constexpr int pause_ns = 100;

/// How many bytes ahead a CPU prefetches the blocks of a solve, and how many blocks ahead their x.
inline constexpr int prefetch_distance = 2048;
inline constexpr int blocks_ahead = 32;

}  // namespace spalier::detail::factor::tuning
