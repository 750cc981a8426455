// Writes the row of each entry. A thread takes a few entries and searches for the first one's row,
// so neither a huge row nor a stretch of empty ones slows it.
#pragma once

#include <spalier/formats/csr_ref.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

template <class Index, class Row>
struct ExpandRows {
  static constexpr int entries_per_thread = 8;

  CsrPattern<Index> a;
  Row* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t first = thread * entries_per_thread;
    std::int64_t row = a.row_of(first);
    for (std::int64_t entry = first; entry < min(first + entries_per_thread, a.nnz); ++entry) {
      row = a.row_from(entry, row);
      rows[entry] = static_cast<Row>(row);
    }
  }
};

/// Reads only a's offsets.
template <class Exec, class Index, class Row>
void expand_rows(const Exec& exec, const CsrPattern<Index>& a, Row* rows) {
  using Kernel = ExpandRows<Index, Row>;
  for_each("spalier::pattern::expand_rows", exec, divide_up(a.nnz, Kernel::entries_per_thread),
           Kernel{a, rows});
}

}  // namespace spalier::detail
