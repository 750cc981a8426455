// The pattern of level 0: the blocks of A's leading square, with a whole diagonal. For Cholesky it
// is the lower triangle and its mirror image. Where A itself is not that already, the entries are
// listed as pairs and sorted.
#pragma once

#include <spalier/ops/factor/parameters.hpp>
#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/order/call.hpp>

namespace spalier::detail::factor {

/// The position of an entry of a strictly sorted pattern, or -1.
template <class Index>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t position_in(const CsrPattern<Index>& a, std::int64_t row,
                                                     std::int64_t column) {
  const std::int64_t end = a.offsets[row + 1];
  const std::int64_t entry =
      first_where(a.offsets[row], end, [&](std::int64_t k) { return a.column(k) >= column; });
  return entry < end && a.column(entry) == column ? entry : -1;
}

/// Counts the rows that lack a diagonal entry, and writes the others' positions.
template <class Index>
struct FindDiagonals {
  CsrPattern<Index> a;
  Index* diagonals;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& missing) const {
    diagonals[row] = static_cast<Index>(position_in(a, row, row));
    missing += diagonals[row] < 0 ? 1 : 0;
  }
};

/// The offsets of the rows of blocks, from those of their first rows.
struct BlockOffsets {
  Positions of_rows;
  std::int64_t side;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    offsets.set(row, of_rows[row * side] / (side * side));
  }
};

/// Lists each block as a pair. One that is to be dropped repeats the diagonal instead.
template <class Index>
struct ListPair {
  CsrPattern<Index> a;
  CsrPattern<Index> blocks;  ///< without indices
  Index side;
  bool mirrors;
  const Index* ranks;  ///< the new number of each row of blocks; null if they keep theirs
  Index* rows;
  Index* columns;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t block, std::int64_t row) const {
    const std::int64_t first = blocks.offsets[row];
    std::int64_t column = a.column((first * side + block - first) * side) / side;
    if (column >= blocks.rows || (mirrors && column > row)) column = row;
    const Index i = ranks != nullptr ? ranks[row] : static_cast<Index>(row);
    const Index j = ranks != nullptr ? ranks[column] : static_cast<Index>(column);
    rows[block] = i;
    columns[block] = j;
    if (!mirrors) return;
    rows[blocks.nnz + block] = j;
    columns[blocks.nnz + block] = i;
  }
};

template <class Exec, class Index>
SquarePattern<Index> copy_of(const Exec& exec, const CsrPattern<Index>& a, const SizeLimit& limit) {
  limit.check(a.nnz, "entries or more");
  const auto copy = SquarePattern<Index>::allocated(exec, a.rows, a.nnz);
  for_each("spalier::factor::offsets", exec, a.rows + 1,
           CopyPositions{a.offsets, copy.offset_writer()});
  copy_columns(exec, a, copy.columns.data(), 0);
  fence(exec, "spalier::factor::copy");
  return copy;
}

/// Lists a's blocks and a diagonal, and sorts them. Waits.
template <class Exec, class Index>
SquarePattern<Index> sorted_blocks(const Exec& exec, const CsrPattern<Index>& a, int side,
                                   bool mirrors, const Index* ranks, const SizeLimit& limit) {
  const std::int64_t rows = a.rows / side;
  const std::int64_t count = a.nnz / (std::int64_t{side} * side);
  const PositionArray offsets("spalier::factor::block_offsets", exec, rows + 1, count);
  for_each("spalier::factor::block_offsets", exec, rows + 1,
           BlockOffsets{a.offsets, side, offsets.writer()});
  const CsrPattern<Index> blocks{rows, rows, count, offsets.reader()};

  const std::int64_t pairs = (mirrors ? 2 : 1) * count + rows;
  const auto ends = allocate<Index>("spalier::factor::pairs", exec, 2 * pairs);
  Index* const lists[] = {ends.data(), ends.data() + pairs};
  walk_rows("spalier::factor::pairs", exec, blocks,
            ListPair<Index>{a, blocks, side, mirrors, ranks, lists[0], lists[1]});
  for (Index* const list : lists) {
    for_each("spalier::factor::diagonal_pairs", exec, rows,
             CountFrom{0, {list + pairs - rows, /*wide=*/sizeof(Index) == 8}});
  }
  const PatternRef<Index> listed{
      {Format::coo, rows, rows, pairs}, Order::unknown, {}, lists[1], lists[0]};
  return copy_of(exec, SortedSource<Exec, Index>(limit.call, exec, listed, {}).pattern(), limit);
}

/// The pattern in the caller's order. `diagonals` has room for a position in each row. Waits.
template <class Exec, class Index>
SquarePattern<Index> first_pattern(const Exec& exec, const CsrPattern<Index>& a,
                                   const Parameters& parameters, const SizeLimit& limit,
                                   Index* diagonals) {
  if (parameters.side == 1 &&
      reduce<Kokkos::Sum, std::int64_t>("spalier::factor::diagonals", exec, a.rows,
                                        FindDiagonals<Index>{a, diagonals}) == 0) {
    MappedCsr<Index> square{a};
    if (a.cols > a.rows) {
      square =
          select_triangle(exec, square, leading_square, a.nnz, NamedRows<Index>{a.rows, a.rows});
    }
    if (!parameters.cholesky || order::is_symmetric(exec, square.pattern))
      return copy_of(exec, square.pattern, limit);
  }
  return sorted_blocks<Exec, Index>(exec, a, parameters.side, parameters.cholesky, nullptr, limit);
}

}  // namespace spalier::detail::factor
