// The numbers behind the CPU's SpMV kernels. None affects a result beyond the order of its sums.
#pragma once

namespace spalier::detail::spmv::cpu_tuning {

/// How far ahead the values are prefetched, in bytes. The hardware's prefetcher stops at each page.
inline constexpr int prefetch_distance = 2048;
/// The same for stretches, whose loads pause while a stretch's rows are stored, and for copies.
inline constexpr int stretch_prefetch_distance = 4096;
/// How far ahead the set-up of slices prefetches the source, which it reads a window at a time.
inline constexpr int source_prefetch_distance = 16384;
/// How many entries ahead x is prefetched where columns are scattered. In a slice, that is where
/// they are too far apart for 16 bits. It must name enough different lines to cover a miss, also
/// where blocks make many entries share one; a longer one lets lines fall out of the L1 cache.
inline constexpr int gather_lookahead = 256;
/// Plain rows are scattered if most of so many pairs of entries, `scatter_span` apart in the
/// matrix, are over `scatter_bytes` apart in x: about an L2 cache. Elsewhere a prefetch costs up to
/// a fifth.
inline constexpr int scatter_samples = 32;
inline constexpr int scatter_span = 1021;
inline constexpr int scatter_bytes = 512 * 1024;
/// A plain row takes the SIMD path from this length on; below it, adding up the lanes costs more.
inline constexpr int shortest_simd_row = 16;
/// Neighbouring rows stay together in a slice if they fill this share of it. That keeps runs and
/// whole-register stores; sorting them by length would save their padding.
inline constexpr int neighbour_fill_percent = 85;
/// A row of at least `shortest_simd_row` entries gets all lanes to itself if the rows next to it in
/// length would fill less than this share of a slice.
inline constexpr int sorted_fill_percent = 75;
/// What a slice costs beside its steps, in steps, when work is shared among threads.
inline constexpr int slice_overhead_steps = 2;
/// The nodes whose diagonals are walked together. More make longer loops, and meet more boundaries.
inline constexpr int diagonal_nodes = 64;
/// Diagonals begin this many values after a multiple of the period, about a way of the L1 cache.
inline constexpr int diagonal_period = 512;
inline constexpr int diagonal_gap = 72;
/// How far ahead each diagonal of half storage is prefetched, in bytes. All of them share the L1
/// cache.
inline constexpr int diagonal_prefetch_distance = 512;
/// How many mirrored blocks ahead one is prefetched.
inline constexpr int mirror_lookahead = 24;
/// The most rows of a stretch, and the most entries of one with several loose rows. Shorter
/// stretches more often fit 16-bit columns, and have more records.
inline constexpr int stretch_rows = 256;
inline constexpr int stretch_entries = 1024;
/// Shifted rows are summed this many at a time, so fewer make no stretch.
inline constexpr int shifted_rows_together = 4;
/// Shifted or equal rows make a stretch from this many entries on. A stretch saves their indices,
/// and costs a few mispredicted branches.
inline constexpr int fewest_like_entries = 32;
/// Loose rows are scanned if there are so many, and their average is at most so long. A scan costs
/// more for each entry than a loop, and nearly nothing for each row.
inline constexpr int fewest_scanned_rows = 8;
inline constexpr int longest_scanned_average = 32;
/// The slots of ELL that are walked together. Each is two more streams for the prefetcher.
inline constexpr int ell_slots_together = 4;

}  // namespace spalier::detail::spmv::cpu_tuning
