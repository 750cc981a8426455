// The numbers behind the GPU's SpMV kernels, measured on an H100 and an H200. None affects a result
// beyond the order of its sums.
#pragma once

namespace spalier::detail::spmv::gpu_tuning {

/// Lane groups on a multiprocessor. More hide latency, but leave each thread fewer registers (48).
inline constexpr int resident_groups = 40;
/// Lane groups on a multiprocessor, for the kernels that need 64 registers.
inline constexpr int roomy_resident_groups = 32;

// Plain products.

/// Products that a row's lane may have to add in a round before the whole group helps.
inline constexpr int plain_products_per_lane = 48;
/// The entries of a lane in a product with a triangle. More amortise the search for the first row.
inline constexpr int triangle_rounds = 8;

// Plain COO, ELL and BSR.

/// Entries that a lane loads before it uses any. More hide latency, and cost registers.
inline constexpr int ell_unroll = 8;
inline constexpr int bsr_unroll = 8;
/// The consecutive COO entries of a lane. More need fewer scans across the lanes, and spread each
/// load over more cache lines.
inline constexpr int coo_strip_length = 4;
/// Lane groups in a team. Neighbouring groups gather from x through one L1 cache.
inline constexpr int coo_team_groups = 16;
/// Lane groups on a multiprocessor. More hide latency, but leave each thread fewer registers.
inline constexpr int coo_resident_groups = 48;
inline constexpr int ell_resident_groups = 32;
inline constexpr int bsr_resident_groups = 32;
/// A row of blocks gets more lanes until each has at most this many entries. Longer walks amortise
/// finding the row; more lanes read longer stretches of memory.
inline constexpr int bsr_entries_per_lane = 48;
/// A row has at least two lanes, and at least four if it is longer than this.
inline constexpr int bsr_longest_for_two_lanes = 48;
/// In column-major blocks a group keeps this many rows, since their values are the adjacent ones.
inline constexpr int bsr_rows_down_columns = 8;

// Slices.

/// Entries that a lane loads before it uses any. It must divide the lanes of a GPU's group.
inline constexpr int slice_unroll = 8;
/// The same where a sum has 16 bytes. More would take so many registers that few groups fit.
inline constexpr int wide_slice_unroll = 4;
/// Lines of values that a slice of runs asks for while its runs are on their way. More crowd the L2
/// cache.
inline constexpr int slice_prefetch_lines = 16;
/// A row leaves its slice for the tiles only if it is this many times the slice's average row.
inline constexpr int outlier_ratio = 4;
/// A row up to this length stays in its slice: the detour would cost more than the idle lanes.
inline constexpr int outlier_length = 32;
/// Runs that a slice may have per 100 entries of its longest row. Each is a step for all lanes.
inline constexpr int runs_percent = 125;
/// The longest rows of the two kernels for live values. Their scratch grows with these, and fewer
/// lane groups fit a multiprocessor.
inline constexpr int longest_short_live_row = 8;
inline constexpr int longest_live_row = 32;
/// Lane groups in a team, and on a multiprocessor, for those two kernels.
inline constexpr int short_live_team_groups = 8;
inline constexpr int long_live_team_groups = 2;
inline constexpr int short_live_resident_groups = 48;
inline constexpr int long_live_resident_groups = 20;

// Block rows.

/// The columns that a lane loads before it uses any, each with a value for every row.
inline constexpr int block_row_unroll = 4;
/// A crew gets more lanes until each has at most this many columns of an average block row.
inline constexpr int block_row_columns_per_lane = 5;
/// Lane groups in a team, and on a multiprocessor.
inline constexpr int block_row_team_groups = 8;
inline constexpr int block_row_resident_groups = 32;

// Tiles.

/// Irregular rows gather from all over x, so neighbouring tiles gain from sharing an L1 cache.
inline constexpr int tile_team_groups = 20;
/// Complex sums and 64-bit indices need more registers, with which only one such team would fit.
inline constexpr int roomy_tile_team_groups = 8;
inline constexpr int complex_resident_groups = 24;
/// The most rounds of loads in a tile. More split fewer rows, and balance worse.
inline constexpr int tile_rounds = 2;
/// Lane groups in a team, and on a multiprocessor, with live values. Their scratch bounds both.
inline constexpr int live_team_groups = 8;
inline constexpr int live_resident_groups = 32;

// Patches.

/// The rows of a patch, a power of two. More share more of their columns, and need more scratch.
inline constexpr int patch_rows = 512;
/// The entries of x that a patch can hold in scratch, a power of two.
inline constexpr int patch_columns = 2048;
/// Lane groups in a patch's team, and on a multiprocessor.
inline constexpr int patch_team_groups = 8;
inline constexpr int patch_resident_groups = 40;
/// The entries of x that a lane gathers at once. A list is read in whole such rounds.
inline constexpr int patch_gathers = 5;
/// The bytes of values that a lane loads before it uses any.
inline constexpr int patch_bytes_in_flight = 80;
/// The patches that are tried in the caller's order, before all rows are.
inline constexpr int sampled_patches = 64;
/// Patches repay their gathers if each column that they list serves this many entries.
inline constexpr int least_entries_per_column = 2;
/// Rows are regrouped if the caller's order lists over this many columns for each 100 rows.
inline constexpr int most_columns_percent = 300;
/// The rows that a cluster has on average. Its wedges fill several patches if it is large.
inline constexpr int cluster_rows = 256;
/// Clusters are worth sorting if this share of the entries stays within them.
inline constexpr int least_inner_percent = 45;

// Half storage.

/// Entries that a lane loads before it uses any. Nine take a stencil of 27 points in three rounds.
inline constexpr int diagonal_unroll = 9;
/// Lane groups in a team, and on a multiprocessor. Those of a team find near mirrors in the L1
/// cache.
inline constexpr int diagonal_team_groups = 8;
inline constexpr int diagonal_resident_groups = 32;

// Bins.

/// Entries that a lane loads at once. A row gets enough lanes to need no second round.
inline constexpr int bin_unroll = 8;
/// The most lane groups that share a row without going through memory. Larger teams spread less
/// evenly.
inline constexpr int bin_team_groups = 4;
/// The rounds of a whole team after which a row is cut into pieces. Joining those costs about two.
inline constexpr int bin_rounds_before_split = 3;

}  // namespace spalier::detail::spmv::gpu_tuning
