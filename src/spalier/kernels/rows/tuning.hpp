// The numbers by which a GPU shares rows among lane groups, measured on an H100. None affects a
// result beyond the order of its sums.
#pragma once

namespace spalier::detail::row_tuning {

/// The number of lane groups that keep a large GPU busy. With fewer, latency counts, and work is
/// cut finer.
inline constexpr int groups_to_fill_device = 4096;
/// Entries that a lane loads before it uses any. More hide latency, and cost registers and scratch.
inline constexpr int plain_unroll = 8;
/// Rounds of loads that a group of average rows should fill. More amortise reading the offsets.
inline constexpr int plain_rounds_per_group = 3;
/// The most rounds in a piece of a heavy group. Longer pieces need fewer searches, and balance
/// worse.
inline constexpr int plain_rounds_per_piece = 8;
/// With more lane groups than this, a dot product's tickets cost more than a second launch.
inline constexpr int most_groups_summed_in_launch = 8192;
/// The most turns that a lane group takes in a product with a dot. More leave fewer sums to add,
/// and balance worse.
inline constexpr int most_dot_turns = 4;
/// In a transposed product, rows with at most this many lanes each are walked side by side if they
/// are of like length. Longer rows find more neighbouring columns within themselves.
inline constexpr int scatter_lanes_side_by_side = 2;

}  // namespace spalier::detail::row_tuning
