// A part of a sorted matrix: a triangle in some order of the rows, or the ghost columns. It is kept
// as a bit for each entry, which is all that new values need to find their places.
#pragma once

#include <spalier/kernels/pattern/entry_set.hpp>
#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/kernels/pattern/walk_rows.hpp>

namespace spalier::detail::smooth {

enum class Side { lower, upper, ghosts };

template <class Index>
struct MarkSide {
  CsrPattern<Index> a;
  Side side;
  /// If it is not null, the triangles are those of the colored order, and lack the diagonal.
  const Index* colors;
  unsigned char* marks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    marks[entry] = holds(row, a.column(entry)) ? 1 : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool holds(std::int64_t row, std::int64_t column) const {
    if (side == Side::ghosts || column >= a.rows) return side == Side::ghosts && column >= a.rows;
    if (colors == nullptr) return side == Side::lower ? column <= row : column >= row;
    return side == Side::lower ? colors[column] < colors[row] : colors[column] > colors[row];
  }
};

template <class T>
struct CopyMember {
  const T* from;
  T* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t rank) const {
    to[rank] = from[entry];
  }
};

template <class Index>
struct CopyMemberColumn {
  CsrPattern<Index> a;
  Index* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t rank) const {
    to[rank] = a.column(entry);
  }
};

/// Waits.
template <class Exec, class Index>
EntrySet entries_on(const Exec& exec, const CsrPattern<Index>& a, Side side,
                    const Index* colors = nullptr) {
  return {
      exec, a.nnz, [&](unsigned char* marks) {
        walk_rows("spalier::smoother::mark_side", exec, a, MarkSide<Index>{a, side, colors, marks});
      }};
}

/// The part as zero-based CSR.
template <class Exec, class Index>
MappedCsr<Index> pattern_of(const Exec& exec, const CsrPattern<Index>& a, const EntrySet& part) {
  MappedCsr<Index> result;
  result.offsets = PositionArray("spalier::smoother::part_offsets", exec, a.rows + 1, part.size());
  result.indices = allocate<Index>("spalier::smoother::part_indices", exec, part.size());
  for_each("spalier::smoother::part_offsets", exec, a.rows + 1,
           RankOffsets{{a.offsets, part.words()}, result.offsets.writer()});
  part.for_each_member("spalier::smoother::part_indices", exec,
                       CopyMemberColumn<Index>{a, result.indices.data()});
  result.pattern = {a.rows, a.cols, part.size(), result.offsets.reader(), result.indices.data()};
  return result;
}

/// Room for any part as CSR, through which its values pass on their way to a layout.
template <class Value>
struct PartRoom {
  PositionArray offsets;
  Array<Value> values;
};

template <class Exec, class Value>
void copy_values_of(const Exec& exec, const EntrySet& part, const Value* all, Value* to) {
  part.for_each_member("spalier::smoother::part_values", exec, CopyMember<Value>{all, to});
}

}  // namespace spalier::detail::smooth
