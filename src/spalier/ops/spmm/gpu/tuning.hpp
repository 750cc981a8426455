// The numbers behind the GPU's SpMM kernels, measured on an H100. None affects a result beyond the
// order of its sums.
#pragma once

#include <spalier/core/chunk.hpp>
#include <spalier/kernels/rows/tuning.hpp>

namespace spalier::detail::spmm::gpu_tuning {

using row_tuning::groups_to_fill_device;

/// What a lane holds of a row of B, and the resources of the kernel that works so.
template <int chunk_elements, int chunks_each, int rows_in_flight, int rounds, int groups_in_team,
          int groups_resident>
struct Strip {
  static constexpr int length = chunk_elements;
  static constexpr int chunks = chunks_each;
  /// Rows of B that a lane loads before it uses any. More hide latency, and cost registers.
  static constexpr int unroll = rows_in_flight;
  /// Entries that each lane stages. More keep lines together; scratch comes out of the L1 cache.
  static constexpr int stage_rounds = rounds;
  /// These two are GroupKernel's constants. The resident groups are the most at which the kernel
  /// hardly spills.
  static constexpr int team_groups = groups_in_team;
  static constexpr int resident_groups = groups_resident;
};

template <class Value, class Index, class Sum, int height>
struct Strips {
  static constexpr int length = chunk_length<Sum>;
  static constexpr bool is_tall = height > 1;
  /// Complex numbers and 64-bit indices take more registers and scratch.
  static constexpr bool is_heavy = is_complex<Sum> || sizeof(Index) == 8;
  static constexpr int resident = is_heavy ? 16 : is_tall ? 24 : 32;
  static constexpr int rounds = is_tall ? 3 : 4;
  static constexpr int more_rounds = is_tall || sizeof(Value) + sizeof(Index) > 16 ? rounds : 8;

  /// A strip of one chunk, for a few columns.
  using Narrow = Strip<length, 1, is_tall ? 4 : 8, more_rounds, 8, is_heavy ? 16 : 32>;
  /// A strip of two chunks, which halves the reads of the stage.
  using Wide = Strip<length, 2, 3, rounds, 4, is_heavy ? 20 : resident + 4>;
  /// A strip of single elements, for any strides. Eight columns keep a column-major block in one
  /// lane.
  using Scalar =
      Strip<1, (is_tall || sizeof(Sum) > 8 ? 4 : 8), 2, more_rounds, 4, min(resident, 24)>;
};

// Tiles.

/// The bytes of a line of the L1 cache.
inline constexpr int line_bytes = 128;
/// The most bytes of a row in a tile. Wider ones read A less often, and keep fewer rows of B
/// cached.
inline constexpr int widest_tile = 512;
/// Longer rows gain more from narrow strips, with which a team's rows meet in the L1 cache.
inline constexpr int longest_for_wide_strips = 512;
/// A matrix is skewed only if its longest row is more than this many times the average.
inline constexpr int skewed_ratio = 64;
/// Skew counts only from this average length of a row on, where B's bytes outweigh C's.
inline constexpr int shortest_skewed_average = 12;
/// The L2 cache that a dense operand can count on.
inline constexpr int cached_bytes = 32 << 20;

// Lane groups.

/// The bytes of B that a lane group gathers. More amortise its start; fewer keep the rows that the
/// device works on close together.
inline constexpr int group_bytes = 64 << 10;
/// The entries of a lane group with the widest tiles, where keeping rows close together counts for
/// more.
inline constexpr int widest_group_entries = 72;
/// A stencil whose rows average at most this many entries gets a line for each lane, even with the
/// widest tiles.
inline constexpr int longest_short_stencil = 8;
/// A line that takes its crews more steps than this, and twice the average, gets all crews.
inline constexpr int outlier_steps = 32;

// Long lines.

/// The bytes of B that a piece gathers, and its most entries. Longer pieces need fewer joins; they
/// balance worse, and fall behind the rows around them.
inline constexpr int piece_bytes = 128 << 10;
inline constexpr int longest_piece = 1024;
/// Pieces grow until their sums fit a workspace of this many bytes for each entry of A, whatever
/// the number of columns.
inline constexpr int slot_bytes_per_entry = 4;
/// The sums of pieces may always take this much workspace.
inline constexpr std::int64_t least_slot_bytes = 16 << 20;
/// This limit on a piece keeps a group's entries within an int.
inline constexpr int most_piece_log2 = 28;

// Small products.

/// A product is small while its entries, or rows, times its tiles are at most this. Beyond it, a
/// quick start counts for less than the order in which the rows of B meet the caches.
inline constexpr int most_small_gathers = 1 << 20;
/// The share of the lanes that must have a column.
inline constexpr int least_small_lane_percent = 75;
/// A row gets a team if it has twice the average's entries, but never up to the first of these
/// lengths, and always beyond the second.
inline constexpr int longest_without_a_team = 32;
inline constexpr int longest_for_a_group = 256;
/// A team finishes within the launch if its row has at most one in this many of all gathers.
inline constexpr int small_row_share = 256;
/// The most rows of a lane group. More amortise its start.
inline constexpr int most_small_rows = 4;
/// A lane group takes several rows only if this many waves of groups remain to even out the load.
inline constexpr int least_small_waves = 4;
/// Rows of B that a lane loads before it uses any. More hide latency, and cost registers.
inline constexpr int small_rows_in_flight = 8;
/// Lane groups in a team, and on a multiprocessor (see GroupKernel).
inline constexpr int small_team_groups = 4;
inline constexpr int small_resident_groups = 32;

// Scattering.

/// The columns of a lane, whose loads are in flight together.
inline constexpr int scatter_columns = 4;
/// Up to this many row-major columns scatter row by row of CSR, as column-major ones do. More fill
/// their sectors in any order of the entries.
inline constexpr int widest_scattered_from_csr = 8;
/// The entries of a lane. More amortise the search for the first row.
inline constexpr int scatter_rounds = 4;

}  // namespace spalier::detail::spmm::gpu_tuning
