// Lists the source of an assembly, without the entries of COO whose row or column is -1.
#pragma once

#include <spalier/kernels/pattern/entry_set.hpp>
#include <spalier/kernels/pattern/occupied_rows.hpp>

namespace spalier::detail::convert {

template <class Index>
struct MarkAssembled {
  CooPattern<Index> a;
  unsigned char* marks;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    marks[entry] = a.has_minus_one(entry) ? 0 : 1;
  }
};

template <class Index>
struct CopyAssembled {
  CooPattern<Index> a;
  Index* row_indices;
  Index* col_indices;
  PositionWriter origins;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t rank) const {
    row_indices[rank] = a.row_indices[entry];
    col_indices[rank] = a.col_indices[entry];
    origins.set(rank, entry);
  }
};

/// Gives what EntryLister::list_in_order gives. Waits.
template <class Exec, class Index>
MappedCsr<Index> list_assembled(const Exec& exec, const PatternRef<Index>& a,
                                const PatternFacts& facts, const Adaptors& adaptors) {
  const auto list = [&](const PatternRef<Index>& pattern) {
    return EntryLister<Exec, Index>::list_in_order(exec, pattern, facts, adaptors);
  };
  if (a.format != Format::coo || facts.entries == a.nnz) return list(a);

  const std::int64_t count = facts.entries;
  const EntrySet assembled(exec, a.nnz, [&](unsigned char* marks) {
    for_each("spalier::assemble::mark", exec, a.nnz, MarkAssembled<Index>{a.coo(), marks});
  });
  const auto indices = allocate<Index>("spalier::assemble::indices", exec, 2 * count);
  const PositionArray positions("spalier::assemble::kept", exec, count + 1, a.nnz);
  assembled.for_each_member(
      "spalier::assemble::keep", exec,
      CopyAssembled<Index>{a.coo(), indices.data(), indices.data() + count, positions.writer()});
  // The origin that stands for a unit diagonal is one past the last.
  for_each("spalier::assemble::keep", exec, 1, CountFrom{a.nnz, positions.writer().from(count)});

  PatternRef<Index> kept = a;
  kept.nnz = count;
  kept.row_indices = indices.data();
  kept.indices = indices.data() + count;
  MappedCsr<Index> mapped = list(kept);
  const PositionArray origins("spalier::list_entries::origins", exec, mapped.pattern.nnz, a.nnz);
  for_each("spalier::assemble::origins", exec, mapped.pattern.nnz,
           ComposeOrigins{mapped.origins.reader(), positions.reader(), origins.writer()});
  fence(exec, "spalier::assemble::skip");
  mapped.origins = origins;
  return mapped;
}

}  // namespace spalier::detail::convert
