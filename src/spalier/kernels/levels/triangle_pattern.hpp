// A triangle as its analysis sees it. An upper one is read backwards, which makes it a lower one.
#pragma once

#include <spalier/formats/patterns.hpp>

namespace spalier::detail {

/// The *rank* of a row is its place in a serial solve. Entries are numbered in that order too: a
/// row has those that it needs by rising rank, and then its pivot.
template <class Index>
struct TrianglePattern {
  CsrPattern<Index> stored;  ///< zero-based and strictly sorted
  bool upper;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return stored.rows; }

  /// The row that has a rank. The map is its own inverse, so it also gives the rank of a row.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row(std::int64_t rank) const {
    return upper ? stored.rows - 1 - rank : rank;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t first_entry(std::int64_t rank) const {
    return upper ? stored.nnz - stored.offsets[stored.rows - rank] : stored.offsets[rank];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t pivot_entry(std::int64_t rank) const {
    return first_entry(rank + 1) - 1;
  }

  /// How many other rows the row of that rank needs.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t length(std::int64_t rank) const {
    return pivot_entry(rank) - first_entry(rank);
  }

  /// The position of an entry in `stored`.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t position(std::int64_t entry) const {
    return upper ? stored.nnz - 1 - entry : entry;
  }

  /// The rank of an entry's column.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t needed(std::int64_t entry) const {
    return row(stored.indices[position(entry)]);
  }
};

template <class Index>
struct RenameRow {
  const Index* names;
  Index* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { rows[k] = names[rows[k]]; }
};

}  // namespace spalier::detail
