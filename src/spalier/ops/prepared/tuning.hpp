// The numbers by which `prepare` chooses a layout. None affects a result beyond the order of its
// sums.
#pragma once

namespace spalier::detail::prepared::tuning {

// On a GPU, measured on an H100 and an H200.

/// Below this many entries a product costs little more than its launch, and bins are quickest.
inline constexpr int entries_always_binned = 750'000;
/// Above this many, tiles repay their longer chain of instructions by moving fewer bytes than bins.
inline constexpr int most_entries_binned = 3'000'000;
/// Fewer slices, or fewer patches, leave too much of the device idle.
inline constexpr int fewest_slices = 1024;
inline constexpr int fewest_patches = 192;
/// Slices need this share of their lanes' steps to have an entry, and this share of all the
/// entries.
inline constexpr int slice_fill_percent = 80;
inline constexpr int sliced_entries_percent = 75;
/// A matrix of up to this many entries is too brief for tiles to gain. It gets bins if its average
/// row is longer than this, and otherwise slices with a lower fill.
inline constexpr int most_medium_entries = 6'000'000;
inline constexpr int longest_medium_average = 48;
inline constexpr int medium_fill_percent = 60;
/// Slices that need at most this many bytes of indices for each 100 entries leave patches no gain.
inline constexpr int few_index_bytes_percent = 100;
/// Shorter rows do not repay what a patch spends on each.
inline constexpr int shortest_patched_average = 9;
/// With at most this many, most columns fit 16 bits, and the numbering is good enough.
inline constexpr int local_index_bytes_percent = 250;
/// With this share of the entries beyond 16 bits from the diagonal, a numbering is as bad as
/// random.
inline constexpr int shuffled_far_percent = 75;
/// A matrix is skewed, and needs the balance of tiles, if a row is this many times the average.
inline constexpr int skewed_ratio = 32;
/// Up to this many dense columns, the layouts of SpMV are faster than the kernel of SpMM.
inline constexpr int most_columns_as_vectors = 3;
/// For tiles and block rows, that ends at two columns if the average row is this long, and at one
/// if it is skewed too.
inline constexpr int shortest_average_for_spmm = 12;

// On every back end.

/// Rows count as blocks if this share of the entries has an equal one in the next row.
inline constexpr int equal_percent = 45;

// Half storage.

/// Diagonals may hold this many values for each 100 entries; or this many, if the caller names
/// them.
inline constexpr int most_half_percent = 65;
inline constexpr int most_asked_half_percent = 1600;
/// The most entries in a row. One thread compares them all in the search for blocks.
inline constexpr int longest_half_row = 1024;
/// The bytes of values after which a mirror is taken to have left the caches, and the share of the
/// entries that may lie so far from the diagonal.
inline constexpr int cached_band_bytes = 8 << 20;
inline constexpr int most_far_percent = 10;
/// Below this many entries the whole matrix stays in a CPU's caches.
inline constexpr int fewest_half_entries_on_a_cpu = 1'000'000;

}  // namespace spalier::detail::prepared::tuning
