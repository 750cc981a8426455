// The numbers behind the GPU's SpMV kernels, measured on an H100. None affects a result beyond
// the order of its sums.
#pragma once

namespace spalier::detail::gpu_tuning {

/// Lane groups that keep a large GPU busy. With fewer, latency counts, and work is cut finer.
inline constexpr int groups_to_fill_device = 4096;

// Plain products.

/// Entries that a lane loads before it uses any. More hide latency, and cost registers and scratch.
inline constexpr int plain_unroll = 8;
inline constexpr int plain_resident_teams = 10;
/// Rounds of loads that a group of average rows should fill. More amortise reading the offsets.
inline constexpr int plain_rounds_per_group = 3;
/// The most rounds in a piece of a heavy group. Longer pieces need fewer searches, and balance worse.
inline constexpr int plain_rounds_per_piece = 8;
/// Products that a row's lane may have to add in a round before the whole group helps.
inline constexpr int plain_products_per_lane = 24;

// Slices.

/// Entries that a lane loads before it uses any.
inline constexpr int slice_unroll = 4;
inline constexpr int slice_resident_teams = 16;
/// Lines of values that a slice asks for while its indices are on their way.
inline constexpr int slice_prefetch_lines = 16;
/// A row leaves its slice for the tiles if it is longer than this many of the slice's average rows,
inline constexpr int outlier_ratio = 4;
/// and longer than this, below which the detour costs more than the idle lanes.
inline constexpr int outlier_length = 32;
/// Diagonals that a slice may have per 100 entries of its longest row. Each is a step for all lanes.
inline constexpr int diagonals_percent = 125;
/// Slices are chosen if at least this share of their lanes' steps has an entry.
inline constexpr int slice_fill_percent = 60;
/// A matrix too small to fill the device is sliced only if its slices take at most this many steps.
inline constexpr int small_slice_steps = 8;

// Tiles.

inline constexpr int tile_resident_teams = 10;
/// The most rounds of loads in a tile. More split fewer rows, and balance worse.
inline constexpr int tile_rounds = 4;

}  // namespace spalier::detail::gpu_tuning
