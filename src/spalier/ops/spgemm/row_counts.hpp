// From the entries of each row of a new pattern to its arrays and offsets.
#pragma once

#include <spalier/ops/spgemm/kernel_operands.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::spgemm {

template <class Index>
struct SumRowCounts {
  const Index* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& sum) const { sum += counts[row]; }
};

/// An item is a run of rows, for the reason that ExclusiveScan gives.
template <class Index>
struct PlaceCountedRows {
  using value_type = std::int64_t;
  static constexpr int run = ExclusiveScan<Index>::run;

  const Index* counts;
  std::int64_t rows;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t item, std::int64_t& sum, bool is_final) const {
    Index held[run];
    SPALIER_UNROLL
    for (int k = 0; k < run; ++k) held[k] = item * run + k < rows ? counts[item * run + k] : 0;
    SPALIER_UNROLL
    for (int k = 0; k < run; ++k) {
      if (is_final && item * run + k <= rows) offsets.set(item * run + k, sum);
      sum += held[k];
    }
  }
};

/// Allocates a pattern, and writes its offsets from the rows' counts. The total is known, and may
/// be refused, before anything is allocated.
template <class Exec, class Index>
NewPattern<Index> allocate_counted(const Exec& exec, const Index* counts, std::int64_t rows,
                                   const AllocatePattern<Index>& allocate_pattern) {
  const auto entries = reduce<Kokkos::Sum, std::int64_t>("spalier::spgemm::sum_rows", exec, rows,
                                                         SumRowCounts<Index>{counts});
  NewPattern<Index> c = allocate_pattern(entries);
  enqueue_scan("spalier::spgemm::place_rows", exec, rows / PlaceCountedRows<Index>::run + 1,
               PlaceCountedRows<Index>{counts, rows, c.offsets});
  return c;
}

}  // namespace spalier::detail::spgemm
