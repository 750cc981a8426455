// How a plain CSR matrix is shared among lane groups, knowing only its shape and entry count.
//
// A lane group takes a few consecutive rows: the longer the average row, the fewer rows and the
// more lanes for each. A group of rows with far more entries than that is *heavy*. Its own lane
// group stops at the next multiple of the piece length, and each such multiple has a further lane
// group, which searches for the rows there and, if they are heavy, takes the next piece of them.
// So no lane group gets more than two pieces' worth of entries, however long a row is, and a
// regular matrix pays only for searches that give up after a few steps.
#pragma once

#include <spalier/formats/csr_ref.hpp>
#include <spalier/native/spmv/gpu/tuning.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail {

/// What one lane knows of its group's work.
struct RowShare {
  std::int64_t first_entry;  ///< the group's entries are `entries` from here on
  int entries;
  std::int64_t row;  ///< this lane's row, whose entries among those are [begin, end)
  int begin;
  int end;
  bool whole;  ///< the row lies here entirely; false if there is no such row

  KOKKOS_FORCEINLINE_FUNCTION bool is_split() const { return !whole && begin < end; }
};

template <class Exec>
class RowGroups {
  using L = Lanes<Exec>;

 public:
  /// The entries that a lane group loads at once.
  static constexpr int round = L::width * gpu_tuning::plain_unroll;

  template <class Index>
  explicit RowGroups(const CsrPattern<Index>& a) : offsets_(a.offsets), rows_(a.rows) {
    const std::int64_t share = max<std::int64_t>(round, a.nnz / gpu_tuning::groups_to_fill_device);
    const std::int64_t group_entries =
        min<std::int64_t>(share, round * gpu_tuning::plain_rounds_per_group);
    while (lanes_per_row() < L::width && rows_per_group() * a.nnz > group_entries * a.rows)
      ++lanes_log2_;
    while (piece() < round ||
           2 * piece() <= min<std::int64_t>(share, round * gpu_tuning::plain_rounds_per_piece)) {
      ++piece_log2_;
    }
    row_groups_ = divide_up(a.rows, rows_per_group());
    searchers_ = a.nnz > 2 * piece() ? piece_of(a.nnz - 1) : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION int lanes_per_row() const { return 1 << lanes_log2_; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t lane_groups() const { return searchers_ + row_groups_; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t pieces() const { return searchers_ + 1; }
  KOKKOS_FORCEINLINE_FUNCTION int piece_of(std::int64_t entry) const {
    return static_cast<int>(entry >> piece_log2_);
  }

  /// False, in all lanes, if the lane group has nothing to do. The longest work comes first.
  KOKKOS_FORCEINLINE_FUNCTION bool find_share(std::int64_t lane_group, RowShare& share) const {
    const bool searches = lane_group < searchers_;
    std::int64_t group = lane_group - searchers_;
    std::int64_t first = (lane_group + 1) << piece_log2_;
    if (searches && !find_heavy_group(first, group)) return false;

    share.row = group * rows_per_group() + (L::id() >> lanes_log2_);
    const std::int64_t row_begin = offsets_[min(share.row, rows_)];
    const std::int64_t row_end = offsets_[min(share.row + 1, rows_)];
    const std::int64_t group_begin = L::shuffle(row_begin, 0);
    const std::int64_t group_end = L::shuffle(row_end, L::width - 1);
    if (!searches) first = group_begin;
    const std::int64_t last = is_heavy(group_end - group_begin)
                                  ? min(group_end, ((first >> piece_log2_) + 1) << piece_log2_)
                                  : group_end;
    share.first_entry = first;
    share.entries = static_cast<int>(last - first);
    share.begin = static_cast<int>(min(max(row_begin, first), last) - first);
    share.end = static_cast<int>(min(max(row_end, first), last) - first);
    // An empty row on the border of two pieces belongs to the later one.
    share.whole = share.row < rows_ && row_begin >= first && row_end <= last &&
                  (row_begin < last || last == group_end);
    return true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int rows_per_group() const { return L::width >> lanes_log2_; }
  KOKKOS_FORCEINLINE_FUNCTION int piece() const { return 1 << piece_log2_; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_heavy(std::int64_t entries) const {
    return entries > 2 * piece();
  }

  /// Finds a heavy group that holds `entry` and begins before it. Each lane probes one place, which
  /// narrows the range by the number of lanes; a range that is light as a whole ends the search.
  KOKKOS_INLINE_FUNCTION bool find_heavy_group(std::int64_t entry, std::int64_t& group) const {
    constexpr int ways = max(L::width, 2);
    const auto start_of = [&](std::int64_t g) {
      return offsets_[min(g * rows_per_group(), rows_)];
    };
    std::int64_t begin = 0;
    std::int64_t end = offsets_[rows_];
    group = 0;
    for (std::int64_t span = row_groups_; span > 1 && is_heavy(end - begin);) {
      span = divide_up(span, ways);
      const std::int64_t probe = start_of(group + (L::id() + 1) * span);
      const int passed = count_bits(L::ballot(probe <= entry));
      const std::int64_t below = L::shuffle(probe, passed - 1);
      const std::int64_t above = L::shuffle(probe, passed);
      if (passed > 0) begin = below;
      if (passed < L::width) end = above;
      group += passed * span;
    }
    return is_heavy(end - begin) && begin < entry && is_heavy(start_of(group + 1) - begin);
  }

  Positions offsets_;
  std::int64_t rows_;
  std::int64_t row_groups_ = 0;
  std::int64_t searchers_ = 0;
  int lanes_log2_ = 0;
  int piece_log2_ = 0;
};

}  // namespace spalier::detail
