// The numbers behind the SDDMM kernels. None affects a result beyond the order of its sums.
#pragma once

namespace spalier::detail::sddmm::tuning {

/// A shorter dot product is not worth spreading over lanes, or packing for.
inline constexpr int shortest_for_crews = 5;

// On a GPU, measured on an H100.

/// The lanes along a dot product: with 16 bytes each they read a line of the L1 cache.
inline constexpr int crew = 8;
/// The chunks of X's row that a lane keeps, and the entries whose rows of Y it loads before it uses
/// any. More hide latency, and cost registers.
inline constexpr int chunks = 4;
inline constexpr int entries_in_flight = 2;

/// Lane groups in a team, and on a multiprocessor (see GroupKernel). Single precision has registers
/// to spare for more rows that meet in the L1 cache.
template <int sum_bytes>
inline constexpr int team_groups = sum_bytes == 4 ? 8 : 4;
template <int sum_bytes>
inline constexpr int resident_groups = sum_bytes == 4   ? 24
                                       : sum_bytes == 8 ? 20
                                                        : 12;

/// The most entries and rows of a lane group. More amortise its start; fewer keep the rows that the
/// device works on close together.
inline constexpr int group_entries = 256;
inline constexpr int group_rows_log2 = 4;
/// Rows go abreast if they are this short on average, and as long as this share of the longest one.
inline constexpr int longest_abreast = 128;
inline constexpr int abreast_fill_percent = 60;
/// A small matrix is cut finer, so as to have this many lane groups.
inline constexpr int fewest_groups = 8192;
/// The fewest entries of a lane group. It gets fewer than it has lanes only to reach half of
/// `fewest_groups`.
inline constexpr int least_share = 8;
/// A matrix that one wave of lane groups can take is cut to fill about this many multiprocessors.
inline constexpr int multiprocessors = 128;
/// Within one wave, rows go together until each group of them has this many cuts, which evens out
/// their lengths.
inline constexpr int fewest_cuts_in_a_wave = 6;

// On a CPU.

/// The entries that a thread reads at once. More amortise the search for their first row.
inline constexpr int cpu_block = 512;
/// How many entries ahead a row of Y is prefetched, and how much of it before the hardware takes
/// over.
inline constexpr int cpu_lookahead = 6;
inline constexpr int cpu_prefetch_bytes = 512;

}  // namespace spalier::detail::sddmm::tuning
