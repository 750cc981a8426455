// The transpose of a pattern, with a thread per entry throughout.
//
// Entries draw their places within a column from atomic counters, in no fixed order. Sorting each
// column by source position then makes the result sorted, and the same on every run.
#pragma once

#include <spalier/native/pattern/derived.hpp>
#include <spalier/native/pattern/expand_rows.hpp>
#include <spalier/native/pattern/segment_sort.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

template <class Index, class Key>
struct DrawPlaces {
  CsrPattern<Index> a;
  Key* counts;
  Key* places;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    places[entry] = Kokkos::atomic_fetch_add(&counts[a.column(entry)], Key{1});
  }
};

template <class Key>
struct LargestCount {
  const Key* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, Key& largest) const {
    largest = max(largest, counts[i]);
  }
};

template <class Index, class Key>
struct MoveToColumns {
  CsrPattern<Index> a;
  const Key* offsets;
  const Key* places;
  Key* origins;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    origins[offsets[a.column(entry)] + places[entry]] = static_cast<Key>(entry);
  }
};

template <class Index, class Key>
struct LookUpRows {
  const Key* origins;
  const Key* source_rows;
  Index* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    indices[entry] = static_cast<Index>(source_rows[origins[entry]]);
  }
};

/// Fills t, whose positions have the type Key. Arrays serve twice, since allocating is slow.
template <class Key, class Exec, class Index>
void gpu_transpose(const Exec& exec, const CsrPattern<Index>& a, const DerivedPattern<Index>& t) {
  auto* const offsets = static_cast<Key*>(t.offsets.writer().data);
  auto* const origins = static_cast<Key*>(t.origins.writer().data);
  const auto temporary = allocate<Key>("spalier::transpose::temporary", exec, a.nnz);

  Key* const places = origins;
  fill_with_zeros(exec, offsets, a.cols + 1);
  for_each("spalier::transpose::count", exec, a.nnz, DrawPlaces<Index, Key>{a, offsets, places});
  Key longest = 0;
  Kokkos::parallel_reduce("spalier::transpose::longest", Range<Exec>(exec, 0, a.cols),
                          LargestCount<Key>{offsets}, Kokkos::Max<Key>(longest));
  exclusive_scan("spalier::transpose::offsets", exec, offsets, a.cols + 1);

  Key* const unsorted = temporary.data();
  Index* const columns = t.indices.data();
  for_each("spalier::transpose::move", exec, a.nnz,
           MoveToColumns<Index, Key>{a, offsets, places, unsorted});
  expand_rows(exec, t.pattern(), columns);
  sort_segments(exec, offsets, columns, a.nnz, longest, unsorted, origins);

  Key* const source_rows = temporary.data();
  expand_rows(exec, a, source_rows);
  for_each("spalier::transpose::indices", exec, a.nnz,
           LookUpRows<Index, Key>{origins, source_rows, t.indices.data()});
}

}  // namespace spalier::detail
