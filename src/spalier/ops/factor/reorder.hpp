// The pattern with its rows and columns in another order. Short rows are sorted one by one: an
// entry's place is the number of its row's columns that are less than its own.
#pragma once

#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/kernels/pattern/longest_row.hpp>
#include <spalier/ops/factor/first_pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>

namespace spalier::detail::factor {

template <class Index>
struct PlaceReorderedRows {
  using value_type = std::int64_t;

  const Index* from;
  const Index* order;
  std::int64_t rows;
  Index* offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& entries, bool is_final) const {
    if (is_final) offsets[row] = static_cast<Index>(entries);
    if (row < rows) entries += from[order[row] + 1] - from[order[row]];
  }
};

template <class Index>
struct PlaceReorderedColumn {
  const Index* old_offsets;
  const Index* renamed;
  const Index* ranks;
  const Index* offsets;
  Index* columns;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t old_row) const {
    const Index column = renamed[entry];
    Index place = offsets[ranks[old_row]];
    for (Index k = old_offsets[old_row], end = old_offsets[old_row + 1]; k < end; ++k)
      place += renamed[k] < column ? 1 : 0;
    columns[place] = column;
  }
};

/// `order` has the old number of each row, and `ranks` the new one. Overwrites a's columns. Waits.
template <class Exec, class Index>
SquarePattern<Index> reordered(const Exec& exec, const SquarePattern<Index>& a, const Index* order,
                               const Index* ranks, const SizeLimit& limit) {
  if (longest_row(exec, a.csr()) > tuning::longest_ranked_row)
    return sorted_blocks(exec, a.csr(), 1, /*mirrors=*/false, ranks, limit);
  const auto result = SquarePattern<Index>::allocated(exec, a.rows(), a.entries());
  enqueue_scan("spalier::factor::reorder_rows", exec, a.rows() + 1,
               PlaceReorderedRows<Index>{a.offsets.data(), order, a.rows(), result.offsets.data()});
  for_each_light("spalier::factor::rename", exec, a.entries(),
                 RenameRow<Index>{ranks, a.columns.data()});
  walk_rows("spalier::factor::reorder", exec, a.csr(),
            PlaceReorderedColumn<Index>{a.offsets.data(), a.columns.data(), ranks,
                                        result.offsets.data(), result.columns.data()});
  fence(exec, "spalier::factor::reorder");
  return result;
}

}  // namespace spalier::detail::factor
