// Cuts a CSR pattern into the CPU's slices (see kernels.hpp), and encodes their columns.
//
// Rows are taken a window at a time. Eight neighbours of like length stay together. The window's
// other rows are sorted by length, so that little is padded and the loops' lengths are predictable.
// A row with no peers gets all eight lanes, and a very long one is cut into pieces.
//
// This is a variant of SELL-C-sigma, with C = 8 and sigma = 256. See Kreutzer, Hager, Wellein,
// Fehske and Bishop, "A unified sparse matrix data format for efficient general sparse
// matrix-vector multiplication on modern processors with wide SIMD units".
#pragma once

#include <spalier/formats/matrix_ref.hpp>
#include <spalier/ops/spmv/cpu/kernels.hpp>

#include <algorithm>
#include <array>
#include <numeric>

namespace spalier::detail::spmv {

/// The rows of a window. A slice stores its rows as bytes, counted from the window's first.
inline constexpr int cpu_window_rows = 256;
/// The most steps in a slice, whose lengths are bytes.
inline constexpr int cpu_most_steps = 255;

/// Where a slice's entries stand in the source.
class SliceEntries {
 public:
  /// `along_row` is the first entry of a slice whose lanes lie along a row.
  template <class Index>
  SliceEntries(const CpuSlice<Index>& slice, const Positions& offsets, std::int64_t along_row)
      : stride_(slice.shape == SliceShape::one_row || slice.shape == SliceShape::piece ? cpu_lanes
                                                                                       : 1) {
    for (int lane = 0; lane < cpu_lanes; ++lane) {
      first_[lane] = stride_ == 1 ? offsets[slice.first_row + slice.rows[lane]] : along_row + lane;
    }
  }

  /// The position of a lane's k-th entry.
  std::int64_t operator()(int lane, int k) const {
    return first_[lane] + std::int64_t{k} * stride_;
  }

  /// Writes item_of(position) for each entry, step by step, and zeros after a lane's last.
  template <class Index, class Item, class ItemOf>
  void interleave(const CpuSlice<Index>& slice, Item* items, const ItemOf& item_of) const {
    const int full = slice.full_steps;
    for (int step = 0; step < full; ++step) {
      for (int lane = 0; lane < cpu_lanes; ++lane)
        items[step * cpu_lanes + lane] = item_of((*this)(lane, step));
    }
    if (full == slice.steps) return;
    std::fill(items + full * cpu_lanes, items + slice.steps * cpu_lanes, Item(0));
    for (int lane = 0; lane < cpu_lanes; ++lane) {
      for (int step = full, length = slice.lengths[lane]; step < length; ++step)
        items[step * cpu_lanes + lane] = item_of((*this)(lane, step));
    }
  }

  /// Writes each lane's items to the steps whose byte of `lanes` has its bit, and zeros to the
  /// others.
  template <class Index, class Item, class ItemOf>
  void spread(const CpuSlice<Index>& slice, const unsigned char* lanes, Item* items,
              const ItemOf& item_of) const {
    const int steps = slice.steps;
    std::fill_n(items, steps * cpu_lanes, Item(0));
    for (int lane = 0; lane < cpu_lanes; ++lane) {
      // The steps are listed first, since a branch on the bits would often be mispredicted.
      std::uint8_t places[cpu_most_steps + 1];
      int count = 0;
      for (int step = 0; step < steps; ++step) {
        places[count] = static_cast<std::uint8_t>(step);
        count += lanes[step] >> lane & 1;
      }
      for (int k = 0; k < count; ++k)
        items[places[k] * cpu_lanes + lane] = item_of((*this)(lane, k));
    }
  }

 private:
  std::int64_t first_[cpu_lanes];
  int stride_;
};

template <class Index>
std::int64_t index_bytes(const CpuSlice<Index>& slice) {
  constexpr std::int64_t size = sizeof(Index);
  if (slice.encoding == ColumnEncoding::runs)
    return slice.steps * size + round_up(slice.steps, size);
  return std::int64_t{slice.steps} * cpu_lanes *
         (slice.encoding == ColumnEncoding::wide ? size : 2);
}

template <class Index>
class CpuSlicer {
  using Slice = CpuSlice<Index>;

 public:
  explicit CpuSlicer(const CsrPattern<Index>& a) : a_(a) {}

  /// Calls emit(slice, first entry) for each slice of a window. It reads no index.
  template <class Emit>
  void cut_window(std::int64_t window, const Emit& emit) const {
    const std::int64_t first_row = window * cpu_window_rows;
    const int rows = static_cast<int>(min<std::int64_t>(cpu_window_rows, a_.rows - first_row));
    Window left;
    int count = 0;
    for (int row = 0; row < rows; ++row) {
      left[count++] = {a_.offsets[first_row + row + 1] - a_.offsets[first_row + row], row};
      if (row % cpu_lanes != cpu_lanes - 1) continue;
      Row* const group = &left[count - cpu_lanes];
      if (!fills(group, cpu_lanes, cpu_tuning::neighbour_fill_percent)) continue;
      for (int lane = 0; lane < cpu_lanes; ++lane) group[lane].number = lane;
      emit(across_rows(SliceShape::neighbours, first_row + row + 1 - cpu_lanes, group, cpu_lanes),
           0);
      count -= cpu_lanes;
    }

    sort_by_length(left, count);
    for (int next = 0; next < count;) {
      const int lanes = min(cpu_lanes, count - next);
      if (left[next].length < cpu_tuning::shortest_simd_row ||
          fills(&left[next], lanes, cpu_tuning::sorted_fill_percent)) {
        emit(across_rows(SliceShape::scattered, first_row, &left[next], lanes), 0);
        next += lanes;
      } else {
        cut_row(first_row + left[next++].number, emit);
      }
    }
  }

  void choose_encoding(Slice& slice, const SliceEntries& entries) const {
    // A run costs a padded step, so more than an eighth too many would undo the saving.
    const int limit = min(slice.steps + slice.steps / 8, cpu_most_steps);
    const int runs = for_each_run(slice, entries, limit, [](int, Index, unsigned) {});
    if (runs <= limit) {
      slice.encoding = ColumnEncoding::runs;
      slice.steps = static_cast<std::uint8_t>(runs);
      return;
    }
    Index lowest = no_column;
    Index highest = 0;
    const auto include = [&](std::int64_t entry) {
      lowest = min(lowest, a_.column(entry));
      highest = max(highest, a_.column(entry));
    };
    if (slice.shape == SliceShape::scattered) {
      for (int lane = 0; lane < cpu_lanes; ++lane) {
        for (int k = 0, length = slice.lengths[lane]; k < length; ++k) include(entries(lane, k));
      }
    } else {
      // The entries are adjacent, so one loop without exits in between takes them all.
      const int count = std::accumulate(slice.lengths, slice.lengths + cpu_lanes, 0);
      for (std::int64_t entry = entries(0, 0), end = entry + count; entry < end; ++entry)
        include(entry);
    }
    const bool narrow = highest - lowest <= narrow_reach;
    slice.encoding = narrow ? ColumnEncoding::narrow : ColumnEncoding::wide;
    slice.lowest_column = narrow ? lowest : 0;
  }

  void write_indices(const Slice& slice, const SliceEntries& entries, unsigned char* target) const {
    if (slice.encoding == ColumnEncoding::runs) {
      for_each_run(slice, entries, slice.steps, [&](int step, Index column, unsigned lanes) {
        reinterpret_cast<Index*>(target)[step] = column;
        target[slice.steps * sizeof(Index) + step] = static_cast<unsigned char>(lanes);
      });
    } else if (slice.encoding == ColumnEncoding::narrow) {
      write_columns(slice, entries, reinterpret_cast<NarrowColumn*>(target));
    } else {
      write_columns(slice, entries, reinterpret_cast<Index*>(target));
    }
  }

 private:
  static constexpr Index no_column = std::numeric_limits<Index>::max();

  struct Row {
    std::int64_t length;
    int number;
  };

  using Window = std::array<Row, cpu_window_rows>;

  /// Puts the longest rows first, by counting. Those too long for a lane keep their order.
  static void sort_by_length(Window& rows, int count) {
    if (count < 2) return;
    const auto rank = [](const Row& row) {
      return max<std::int64_t>(cpu_most_steps + 1 - row.length, 0);
    };
    std::array<std::uint16_t, cpu_most_steps + 3> places{};
    Window given;
    std::copy_n(rows.begin(), count, given.begin());
    for (int k = 0; k < count; ++k) ++places[rank(given[k]) + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    for (int k = 0; k < count; ++k) rows[places[rank(given[k])]++] = given[k];
  }

  static bool fills(const Row* rows, int count, int percent) {
    std::int64_t longest = 0;
    std::int64_t total = 0;
    for (int lane = 0; lane < count; ++lane) {
      longest = max(longest, rows[lane].length);
      total += rows[lane].length;
    }
    return longest <= cpu_most_steps && 100 * total >= percent * longest * cpu_lanes;
  }

  static Slice with_steps(Slice slice) {
    slice.steps = *std::max_element(slice.lengths, slice.lengths + cpu_lanes);
    slice.full_steps = *std::min_element(slice.lengths, slice.lengths + cpu_lanes);
    return slice;
  }

  static Slice across_rows(SliceShape shape, std::int64_t first_row, const Row* rows, int count) {
    Slice slice{};
    slice.shape = shape;
    slice.first_row = static_cast<Index>(first_row);
    slice.row_count = static_cast<std::uint8_t>(count);
    for (int lane = 0; lane < count; ++lane) {
      slice.rows[lane] = static_cast<std::uint8_t>(rows[lane].number);
      slice.lengths[lane] = static_cast<std::uint8_t>(rows[lane].length);
    }
    return with_steps(slice);
  }

  template <class Emit>
  void cut_row(std::int64_t row, const Emit& emit) const {
    constexpr std::int64_t piece = std::int64_t{cpu_lanes} * cpu_most_steps;
    const std::int64_t begin = a_.offsets[row];
    const std::int64_t end = a_.offsets[row + 1];
    for (std::int64_t first = begin; first < end; first += piece) {
      Slice slice{};
      slice.shape = end - begin <= piece ? SliceShape::one_row : SliceShape::piece;
      slice.first_row = static_cast<Index>(row);
      for (int lane = 0; lane < cpu_lanes; ++lane) {
        slice.lengths[lane] =
            static_cast<std::uint8_t>(divide_up(min(piece, end - first) - lane, cpu_lanes));
      }
      emit(with_steps(slice), first);
    }
  }

  /// Whether each lane has the columns of the one before, plus one.
  bool is_one_row_shifted(const Slice& slice, const SliceEntries& entries) const {
    for (int lane = 0; lane < cpu_lanes; ++lane) {
      Index differences = slice.lengths[lane] ^ slice.full_steps;
      for (int k = 0; lane > 0 && k < slice.full_steps; ++k)
        differences |= (a_.column(entries(lane, k)) - lane) ^ a_.column(entries(0, k));
      if (differences != 0) return false;
    }
    return true;
  }

  /// Merges the lanes into runs, keeping each lane's own order, and calls visit(step, lane 0's
  /// column, lanes) on each. Returns their number, or gives up at `limit` + 1.
  template <class Visit>
  int for_each_run(const Slice& slice, const SliceEntries& entries, int limit,
                   const Visit& visit) const {
    if (is_one_row_shifted(slice, entries)) {
      for (int step = 0; step < slice.full_steps; ++step)
        visit(step, a_.column(entries(0, step)), 0xFFU);
      return slice.full_steps;
    }
    // Rows that were sorted by length seldom have runs, and the search is most of the set-up.
    if (slice.shape == SliceShape::scattered) return limit + 1;
    const auto longest = static_cast<int>(
        std::max_element(slice.lengths, slice.lengths + cpu_lanes) - slice.lengths);
    int taken[cpu_lanes] = {};
    Index next[cpu_lanes];
    const auto look = [&](int lane) {
      next[lane] = taken[lane] < slice.lengths[lane] ? a_.column(entries(lane, taken[lane])) - lane
                                                     : no_column;
    };
    for (int lane = 0; lane < cpu_lanes; ++lane) look(lane);
    int step = 0;
    for (;; ++step) {
      if (step + slice.lengths[longest] - taken[longest] > limit) return limit + 1;
      const Index column = *std::min_element(next, next + cpu_lanes);
      if (column == no_column) break;
      unsigned lanes = 0;
      for (int lane = 0; lane < cpu_lanes; ++lane) {
        if (next[lane] != column) continue;
        lanes |= 1U << lane;
        ++taken[lane];
        look(lane);
      }
      visit(step, column, lanes);
    }
    return step;
  }

  template <class Column>
  void write_columns(const Slice& slice, const SliceEntries& entries, Column* columns) const {
    const CsrPattern<Index> a = a_;
    const Index lowest = slice.lowest_column;
    entries.interleave(slice, columns, [&](std::int64_t entry) {
      return static_cast<Column>(a.column(entry) - lowest);
    });
  }

  CsrPattern<Index> a_;
};

}  // namespace spalier::detail::spmv
