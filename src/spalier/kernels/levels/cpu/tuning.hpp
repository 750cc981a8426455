// The constants of the CPU's schedule. *Work* counts entries, with a few more for each row.
#pragma once

#include <cstdint>

namespace spalier::detail::step_tuning {

/// A triangle with more entries comes from memory, not from a cache. It is prefetched, and keeps
/// chained rows in their order, which the hardware's own prefetching of b and x needs.
inline constexpr std::int64_t cached_entries = 1 << 20;

/// What a row costs besides its entries.
inline constexpr std::int64_t row_work = 3;

/// The work that a thread may take in one step: each of these is tried. Long steps wait less
/// often, and short ones find parallelism where there is little.
inline constexpr std::int64_t step_works[] = {65536, 16384, 4096, 1024};

/// What the hand-over between two steps costs, and what starting the threads does.
inline constexpr std::int64_t work_of_a_wait = 700;
inline constexpr std::int64_t work_of_a_launch = 6000;

/// What it costs that one more thread uses a line of x, which one thread alone would have cached.
inline constexpr std::int64_t work_of_a_shared_line = 100;
inline constexpr int rows_in_a_line = 8;

/// Threads must promise this share of the serial time, or less.
inline constexpr double worthwhile_time = 0.85;

/// The consecutive rows of a task that are reordered among themselves. A wider window finds longer
/// runs of like rows, but spreads them over more lines of b and x.
inline constexpr int window_rows = 2048;

/// Pauses after which a waiting thread looks for a task that nobody has taken. After twice as
/// many, it gives up its core.
inline constexpr int patience = 256;

}  // namespace spalier::detail::step_tuning
