// The constants of the GPU's sparse times sparse. None changes a pattern, or a reproducible sum.
#pragma once

namespace spalier::detail::spgemm::gpu_tuning {

/// Products that a lane has in flight, while finding patterns and while summing. More hide the
/// memory's latency, but leave more lanes idle in the last round.
inline constexpr int pattern_unroll = 4;
inline constexpr int value_unroll = 2;

/// One lane merges a row of up to so many rows of B, each of which takes three registers, and up
/// to so many products, for which the other lanes of its group may have to wait.
inline constexpr int merged_rows = 8;
inline constexpr int merged_products = 128;

/// The columns that a merging crew collects for each lane before its group writes them out in runs.
inline constexpr int staged_columns = 16;

/// A merging crew has ways for this share of an average row of A, in percent. Its steps grow dear
/// with its lanes, so it has at most so many; more if B has this many rows for each column, which
/// then have much in common. Rows of B that are longer on average get no crew of several lanes,
/// and nor do too few rows (see `fewest_crews_per_lane`), whose time is that of the longest merge.
inline constexpr int merged_spare_percent = 150;
inline constexpr int most_merging_lanes = 2;
inline constexpr int most_merging_lanes_if_tall = 8;
inline constexpr int tall_ratio = 4;
inline constexpr int longest_merged_average = 16;

/// The products that a lane of a summing crew has in flight. The crew gets lanes enough to take an
/// average row of B at once.
inline constexpr int crew_value_unroll = 2;
inline constexpr int block_value_unroll = 3;
/// The scratch of a lane for the columns and sums of single rows, and of block rows. More takes
/// longer rows at once, and leaves room for fewer groups.
inline constexpr int crew_sum_bytes_per_lane = 144;
inline constexpr int block_sum_bytes_per_lane = 336;
/// It gets more until the rows of an average group fill at most this share of a window, in percent,
/// and there are this many groups.
inline constexpr int crew_window_percent = 80;
inline constexpr int wanted_crew_groups = 4096;
/// Crews beat tiles on blocks, if B is tall, or if no row of A is longer than this share of the
/// average, in percent.
inline constexpr int even_rows_percent = 125;
/// Tiles balance better if there are fewer crews for each lane of a group, or a row of A or C is so
/// many times the average; or if a row of C spans more windows, or one of A more entries or blocks.
inline constexpr int fewest_crews_per_lane = 512;
inline constexpr int fewest_block_crews_per_lane = 32;
inline constexpr int crew_skew = 4;
inline constexpr int most_crew_windows = 4;
inline constexpr int most_crew_steps = 1024;

/// The columns of a hashed row that each lane can sort. The table has twice as many slots.
inline constexpr int sorted_per_lane = 16;

/// A bitmap beats hashing and sorting until a row spans this many columns for each product.
inline constexpr int bitmap_columns_per_product = 256;

/// A row of more products, for each lane of a group, takes a team, lest it finish long after the
/// rest.
inline constexpr int group_products_per_lane = 512;

/// The lane groups of a team that takes one row, and the words of its bitmap for each of its
/// threads.
inline constexpr int team_groups = 8;
inline constexpr int window_words_per_thread = 24;

/// The entries of C whose values a group sums, for each lane. Larger tiles cut fewer rows, and
/// leave less of the L1 cache to B.
inline constexpr int tile_per_lane = 8;

/// A small C gets smaller tiles, down to this size, until there are this many.
inline constexpr int smallest_tile = 4;
inline constexpr int wanted_tiles = 8192;

/// A slice of A's rows has at least so many entries, and one for each so many entries of C, whose
/// other tiles take as long. Most groups find their slice empty, so their number is limited too.
inline constexpr int smallest_slice = 256;
inline constexpr int result_entries_per_slice_entry = 2048;
inline constexpr int most_sliced_groups = 1 << 19;

/// Lane groups that must fit one multiprocessor: with a row each, in teams, and while summing.
inline constexpr int resident_pattern_groups = 40;
inline constexpr int resident_team_groups = 32;
inline constexpr int resident_value_groups = 40;

/// Under a mask, a group walks at least this many entries of a row of B for each lane, in the time
/// that one search of it takes.
inline constexpr int least_searched_per_lane = 8;

/// A team reads a row of A once for each window. It hands the row to the sort if that makes more
/// than so many windows and so many entries for each thread, since the sort takes one row at a
/// time.
inline constexpr int windows_before_sorting = 4;
inline constexpr int reads_before_sorting = 8192;

/// A row of A with this many entries for each lane is shared by many groups, if its bitmap has at
/// most so many words for each lane; one group writes those out. All such rows get so many groups.
inline constexpr int shortest_shared_per_lane = 64;
inline constexpr int most_shared_words_per_lane = 256;
inline constexpr int wanted_sharing_groups = 16384;

/// A hub has more entries than so many tiles, in both A and C.
inline constexpr int tiles_of_a_hub = 32;
/// So many groups share the products of a chunk of its entries.
inline constexpr int groups_on_a_chunk = 32;
/// If no row of B has more entries than a group has lanes, a hub needs only so many entries of A
/// for each lane, and one group takes a chunk of so many.
inline constexpr int shortest_hub_per_lane = 32;
inline constexpr int lone_chunk_per_lane = 4;
/// The columns, for each lane, whose products a group adds up in scratch before they go to a hub.
inline constexpr int gathered_per_lane_log2 = 2;

}  // namespace spalier::detail::spgemm::gpu_tuning
