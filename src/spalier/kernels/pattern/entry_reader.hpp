// The entries of any format in the order of their values, for kernels that treat each entry alone.
// The format is a run-time value, so that one kernel serves them all.
#pragma once

#include <spalier/formats/batch_ref.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail {

/// An entry's place, counting from 0. Where there is no entry, the row and the column still exist.
template <class Index>
struct Entry {
  std::int64_t position;  ///< the position of its value; negative if there is no entry
  Index row;
  Index column;

  KOKKOS_FORCEINLINE_FUNCTION bool exists() const { return position >= 0; }
};

template <class Index>
struct RowColumns {
  const Index* indices;
  std::int64_t count;
  int base;

  std::int64_t operator[](std::int64_t k) const { return indices[k] - base; }
};

/// The lanes of a CPU's thread.
using OneLane = Lanes<void>;

/// Reads the arrays as they are: CSC gives its transpose. ELL is read row by row.
template <class Index>
class EntryReader {
 public:
  /// Without entries, only count() may be called.
  EntryReader(const PatternRef<Index>& a, BatchSteps steps)
      : format_(a.format),
        count_(a.nnz),
        lines_(a.compressed()),
        block_(a.block),
        row_indices_(a.row_indices),
        slots_(a.format == Format::ell && a.nnz > 0 ? static_cast<int>(a.ell().width) : 1),
        index_stride_(a.index_stride),
        value_stride_(a.value_stride),
        steps_(steps) {}

  /// The slots of one member.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return count_; }

  /// The items in [first, last) that lie in a member's window. The range may end before it begins.
  KOKKOS_FORCEINLINE_FUNCTION SlotRange within(int member, std::int64_t first,
                                               std::int64_t last) const {
    if (!has_offsets()) return {first, min(last, count_)};
    const SlotRange window = steps_.pattern_of(lines_, member).window();
    return {max(first, window.begin * block_.size.value()),
            min(last, window.end * block_.size.value())};
  }

  /// COO counts as lines of this many entries.
  static constexpr int coo_line = 8;

  std::int64_t lines() const {
    return format_ == Format::coo ? divide_up(count_, coo_line) : lines_.rows;
  }

  /// The offsets of a member's lines. For COO, the last may lie beyond count().
  KOKKOS_FORCEINLINE_FUNCTION LineOffsets offsets(int member) const {
    return {steps_.pattern_of(lines_, member).offsets,
            format_ == Format::coo ? coo_line : slots_.value() * block_.size.value()};
  }

  /// The line (the row, or the row of blocks) from which to read an item. All lanes call it alike.
  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t line_of(int member, std::int64_t item) const {
    if (!has_offsets()) return 0;
    const Positions offsets = steps_.pattern_of(lines_, member).offsets;
    const std::int64_t block = block_.size.divide(item);
    return L::first_where(0, lines_.rows - 1,
                          [&](std::int64_t line) { return offsets[line + 1] > block; });
  }

  /// Gives lane i the item first + i if that is below `last`, and moves `line` on. The lanes hold
  /// the ends of one line each, among which an entry finds its own by shuffles.
  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> read(int member, std::int64_t first, std::int64_t last,
                                                std::int64_t& line) const {
    const bool inside = first + L::id() < last;
    const std::int64_t item = inside ? first + L::id() : last - 1;
    const Entry<Index> entry = format_ == Format::coo   ? from_coo(item)
                               : format_ == Format::ell ? from_ell(item)
                                                        : from_lines<L>(member, item, line);
    return {inside ? entry.position : -1, entry.row, entry.column};
  }

  /// Whether each line is one row, whose items are its entries.
  KOKKOS_FORCEINLINE_FUNCTION bool has_single_rows() const {
    return format_ == Format::csr || format_ == Format::csc;
  }

  /// An item of a known row, if has_single_rows(). Where none exists, the row may lie past the
  /// last.
  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> in_row(int member, std::int64_t row, std::int64_t item,
                                                  bool exists) const {
    return {exists ? item : -1, static_cast<Index>(min(row, lines_.rows - 1)),
            exists ? steps_.pattern_of(lines_, member).column(item) : 0};
  }

  /// For a CPU's thread: calls visit(row, first position, columns) on adjacent entries of a row,
  /// for the first member's items [first, last), which lie in its window.
  template <class Visit>
  void each_in_rows(std::int64_t first, std::int64_t last, const Visit& visit) const {
    if (first >= last) return;
    std::int64_t line = line_of<OneLane>(0, first);
    for (const CsrPattern<Index> a = lines_; has_single_rows() && first < last; ++line) {
      const std::int64_t end = min(a.offsets[line + 1], last);
      visit(line, first, RowColumns<Index>{a.indices + first, end - first, a.base()});
      first = end;
    }
    for (; first < last; ++first) {
      const Entry<Index> entry = read<OneLane>(0, first, last, line);
      if (entry.exists()) visit(entry.row, entry.position, RowColumns<Index>{&entry.column, 1, 0});
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION bool has_offsets() const {
    return format_ != Format::coo && format_ != Format::ell;
  }

  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> from_coo(std::int64_t item) const {
    return {item, row_indices_[item] - lines_.base(), lines_.column(item)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> from_ell(std::int64_t item) const {
    const std::int64_t row = slots_.divide(item);
    const std::int64_t slot = item - row * slots_.value();
    const Index index = lines_.indices[slot * index_stride_ + row];
    if (index == EllPattern<Index>::padding) return {-1, 0, 0};
    return {slot * value_stride_ + row, static_cast<Index>(row), index - lines_.base()};
  }

  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> from_lines(int member, std::int64_t item,
                                                      std::int64_t& line) const {
    const CsrPattern<Index> a = steps_.pattern_of(lines_, member);
    const bool in_blocks = format_ == Format::bsr;
    const std::int64_t block = in_blocks ? block_.size.divide(item) : item;
    const Index column = a.column(block);

    const std::int64_t first = L::shuffle(block, 0);
    const std::int64_t end = a.offsets[min(line + L::id() + 1, a.rows)] - first;
    const int near_end = static_cast<int>(min<std::int64_t>(end, L::width));
    const int place = static_cast<int>(block - first);
    std::int64_t mine = line + L::count_up_to(near_end, place);
    if (L::shuffle(near_end, L::width - 1) <= place) mine = a.row_from(block, mine + 1);
    line = L::shuffle(mine, L::width - 1);
    if (!in_blocks) return {item, static_cast<Index>(mine), column};

    const auto [i, j] = block_.place_of(static_cast<int>(item - block * block_.size.value()));
    return {item, static_cast<Index>(mine * block_.height.value() + i),
            column * block_.width.value() + j};
  }

  Format format_;
  std::int64_t count_;
  CsrPattern<Index> lines_;  ///< holds only the indices and the base for COO and ELL
  BlockLayout block_;
  const Index* row_indices_;
  Divisor slots_;
  std::int64_t index_stride_;
  std::int64_t value_stride_;
  BatchSteps steps_;
};

}  // namespace spalier::detail
