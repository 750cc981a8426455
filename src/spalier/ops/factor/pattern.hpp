// The pattern of the factors: L and U in one square matrix, with rows in the order of elimination.
// An *entry* of it stands for a block, if the factorisation has blocks.
#pragma once

#include <spalier/formats/patterns.hpp>

namespace spalier::detail::factor {

/// Zero-based and strictly sorted.
template <class Index>
struct SquarePattern {
  Array<Index> offsets;
  Array<Index> columns;

  template <class Exec>
  static SquarePattern allocated(const Exec& exec, std::int64_t rows, std::int64_t entries) {
    return {allocate<Index>("spalier::factor::offsets", exec, rows + 1),
            allocate<Index>("spalier::factor::columns", exec, entries)};
  }

  std::int64_t rows() const { return offsets.size() - 1; }
  std::int64_t entries() const { return columns.size(); }
  std::int64_t bytes() const { return offsets.bytes() + columns.bytes(); }

  PositionWriter offset_writer() const { return {offsets.data(), /*wide=*/sizeof(Index) == 8}; }
  CsrPattern<Index> csr() const {
    return {rows(), rows(), entries(), offset_writer().reader(), columns.data()};
  }
};

template <class Index>
struct InvertOrder {
  const Index* order;
  Index* ranks;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    ranks[order[row]] = static_cast<Index>(row);
  }
};

/// Consecutive entries of one row.
template <class Index>
struct Stretch {
  Index begin;
  Index end;

  KOKKOS_FORCEINLINE_FUNCTION Index size() const { return end - begin; }
};

/// The pattern as the kernels read it. Every row has its diagonal entry.
template <class Index>
struct FactorRows {
  const Index* offsets;
  const Index* columns;
  const Index* diagonals;  ///< the position of each row's diagonal entry
  const Index* order;      ///< the caller's number of each row; null in natural order
  const Index* ranks;      ///< the inverse of `order`

  KOKKOS_FORCEINLINE_FUNCTION Index callers(Index row) const {
    return order != nullptr ? order[row] : row;
  }
  KOKKOS_FORCEINLINE_FUNCTION Index own(Index callers_row) const {
    return ranks != nullptr ? ranks[callers_row] : callers_row;
  }

  /// The first entry of a stretch whose column is at least `column`, or the stretch's end.
  KOKKOS_FORCEINLINE_FUNCTION Index search(Stretch<Index> in, Index column) const {
    while (in.begin < in.end) {
      const Index middle = in.begin + in.size() / 2;
      if (columns[middle] < column) {
        in.begin = middle + 1;
      } else {
        in.end = middle;
      }
    }
    return in.begin;
  }
};

}  // namespace spalier::detail::factor
