// The constants of the CPU's solve.
#pragma once

namespace spalier::detail::solve::cpu_tuning {

/// Neighbouring independent rows of one length, up to this, get a loop without inner branches if
/// there are enough of them to repay choosing it.
inline constexpr int longest_even_row = 8;
inline constexpr int shortest_run = 4;

/// How many entries ahead the matrix is prefetched, and the elements of x that they name.
inline constexpr int stream_ahead = 512;
inline constexpr int gather_ahead = 192;
/// How many rows ahead a single thread prefetches the vectors.
inline constexpr int rows_ahead = 512;
/// A smaller triangle and its vectors stay in the core's own cache, and gain nothing from that.
inline constexpr int entries_near_the_core = 1 << 17;

/// Column-major operands pass through row-major panels from this many columns on.
inline constexpr int fewest_staged_columns = 4;

/// The bytes of a row of X whose sums stay in registers.
inline constexpr int strip_bytes = 64;

}  // namespace spalier::detail::solve::cpu_tuning
