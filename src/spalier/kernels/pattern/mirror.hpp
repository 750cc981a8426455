// Joins a triangle and its transpose into the whole symmetric or Hermitian matrix. The rows of both
// are in order, so each row of the result is a stretch of one followed by a stretch of the other.
#pragma once

#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/kernels/pattern/walk_rows.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

/// The lower triangle brings the diagonal, so each row of the upper one starts past it.
template <class Index>
struct MeasureJoinedRows {
  CsrPattern<Index> lower;
  CsrPattern<Index> upper;
  std::int64_t* lengths;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    lengths[row] = 0;
    if (row == lower.rows) return;
    const std::int64_t end = upper.offsets[row + 1];
    const std::int64_t past_diagonal =
        first_where(upper.offsets[row], end, [&](std::int64_t k) { return upper.column(k) > row; });
    lengths[row] = lower.offsets[row + 1] - lower.offsets[row] + end - past_diagonal;
  }
};

template <class Index>
struct CopyJoinedRows {
  CsrPattern<Index> lower;
  CsrPattern<Index> upper;
  bool lower_is_given;
  bool is_hermitian;
  OriginCodes codes;
  Positions given_origins;
  Positions given_entries;  ///< the entry of the given triangle that each turned one mirrors
  Positions offsets;
  Index* indices;
  PositionWriter origins;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    std::int64_t k = lower.offsets[row] + (entry - offsets[row]);
    const bool is_lower = k < lower.offsets[row + 1];
    if (!is_lower) k = upper.offsets[row + 1] - (offsets[row + 1] - entry);
    const Index column = is_lower ? lower.column(k) : upper.column(k);
    const bool is_turned = is_lower != lower_is_given;
    std::int64_t origin = given_origins[is_turned ? given_entries[k] : k];
    if (is_hermitian && column == row) {
      origin = codes.real_part_of(origin);
    } else if (is_hermitian && is_turned) {
      origin = codes.conjugate_of(origin);
    }
    indices[entry] = column;
    origins.set(entry, origin);
  }
};

/// `given` has entries and origins. The origins of `turned` are entries of `given`. Waits.
template <class Exec, class Index>
MappedCsr<Index> join_triangles(const Exec& exec, const MappedCsr<Index>& given,
                                const MappedCsr<Index>& turned, const Adaptors& adaptors,
                                OriginCodes codes) {
  const bool lower_is_given = adaptors.triangle->lower;
  const CsrPattern<Index>& lower = (lower_is_given ? given : turned).pattern;
  const CsrPattern<Index>& upper = (lower_is_given ? turned : given).pattern;
  const std::int64_t size = lower.rows;
  const auto offsets = allocate<std::int64_t>("spalier::mirror::rows", exec, size + 1);
  for_each("spalier::mirror::measure", exec, size + 1,
           MeasureJoinedRows<Index>{lower, upper, offsets.data()});
  const std::int64_t nnz = exclusive_scan("spalier::mirror::place", exec, offsets.data(), size + 1);

  MappedCsr<Index> whole = MappedCsr<Index>::allocated(
      exec, size, size, nnz, codes.largest(adaptors.mirror), given.sorted);
  for_each("spalier::mirror::offsets", exec, size + 1,
           CopyPositions{{offsets.data(), /*wide=*/true}, whole.offsets.writer()});
  const bool is_hermitian = adaptors.mirror == Mirror::hermitian;
  walk_rows(
      "spalier::mirror::copy", exec, whole.pattern,
      CopyJoinedRows<Index>{lower, upper, lower_is_given, is_hermitian, codes,
                            given.origins.reader(), turned.origins.reader(), whole.pattern.offsets,
                            whole.indices.data(), whole.origins.writer()});
  fence(exec, "spalier::mirror");
  return whole;
}

}  // namespace spalier::detail
