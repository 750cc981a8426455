// The values of *hubs*: rows that are very long in both A and C. Each tile of such a row would go
// through all of its row of A, at a cost that grows with the product of the two lengths. So the
// tiles leave hubs out, and here each product searches its row of C and is added atomically.
#pragma once

#include <spalier/native/spgemm/gpu/segments.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail {

template <class Sum, class Index>
KOKKOS_FORCEINLINE_FUNCTION bool is_hub(const SampledProduct<Sum, Index>& p, std::int64_t row,
                                        std::int64_t hub_length) {
  return p.a.offsets[row + 1] - p.a.offsets[row] > hub_length &&
         p.c.offsets[row + 1] - p.c.offsets[row] > hub_length;
}

/// Several groups take one chunk of A's entries, and its rounds of products in turn, so that they
/// also share a long row of B.
template <class Exec, class Sum, class Index>
struct SumHubs : GroupKernel {
  using L = Lanes<Exec>;
  using Walk = SegmentWalk<Exec, Index, 1>;
  static constexpr int sharers = spgemm_tuning::groups_on_a_chunk;
  static constexpr int chunk = sharers * L::width;

  struct Shared {
    Sum factors[L::width];  ///< of each segment: alpha times its entry of A
    typename Walk::Shifts shifts;
  };
  static constexpr int scratch_bytes = sizeof(Shared);

  SampledProduct<Sum, Index> p;
  std::int64_t hub_length;  ///< at least a chunk, so a hub holds its first entry or its last

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const std::int64_t first = group / sharers * chunk;
    const std::int64_t last = min(first + chunk, p.a.nnz);
    const std::int64_t rows[] = {row_of(first), row_of(last - 1)};
    for (int side = 0; side < (rows[0] == rows[1] ? 1 : 2); ++side) {
      const std::int64_t row = rows[side];
      if (!is_hub(p, row, hub_length)) continue;
      const std::int64_t end = min<std::int64_t>(last, p.a.offsets[row + 1]);
      std::int64_t turn = group;
      for (std::int64_t k = max<std::int64_t>(first, p.a.offsets[row]); k < end; k += L::width)
        add_entries(row, k + L::id() < end ? k + L::id() : -1, turn++ % sharers,
                    *static_cast<Shared*>(scratch));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t entry) const {
    return L::first_where(0, p.a.rows, [&](std::int64_t r) { return p.a.offsets[r + 1] > entry; });
  }

  /// Each lane brings an entry of the row, or -1.
  KOKKOS_FORCEINLINE_FUNCTION void add_entries(std::int64_t row, std::int64_t entry,
                                               std::int64_t first_round, Shared& shared) const {
    const auto segment = entry < 0 ? Segment<Index>() : Segment<Index>::met_by(entry, p.a, p.b);
    const Walk walk(segment, shared.shifts);
    if (segment.length > 0)
      shared.factors[walk.number()] = scaled_by<Sum>(p.alpha, p.a.values[entry]);
    L::barrier();
    const std::int64_t end = p.c.offsets[row + 1];
    SPALIER_NO_UNROLL
    for (std::int64_t first = first_round * Walk::round; first < walk.total();
         first += sharers * Walk::round) {
      const typename Walk::Products product = walk.at(first);
      if (product.segment[0] < 0) continue;
      const std::int64_t column = p.b.column(product.entry[0]);
      const std::int64_t place = first_where(
          p.c.offsets[row], end, [&](std::int64_t k) { return p.c.column(k) >= column; });
      if (place < end && p.c.column(place) == column)
        atomic_accumulate(p.values + place,
                          shared.factors[product.segment[0]] * p.b.values[product.entry[0]]);
    }
  }
};

}  // namespace spalier::detail
