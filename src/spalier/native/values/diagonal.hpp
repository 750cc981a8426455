// Extracts the diagonal. A lane takes a row: it bisects a sorted one and scans a short unsorted
// one. The whole lane group scans a long unsorted row.
#pragma once

#include <spalier/core/dense.hpp>
#include <spalier/formats/csr_ref.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

template <class Exec, class Value, class Index, class Out>
struct ExtractDiagonal : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = SumOf<Value, Out>;
  /// Past this length, one lane scanning alone would hold up its group for longer than a joint
  /// scan.
  static constexpr int longest_row_for_a_lane = 128;

  CsrRef<Value, Index> a;
  Strided<Out> d;

  KOKKOS_INLINE_FUNCTION Sum scan(std::int64_t row, std::int64_t begin, std::int64_t end,
                                  int step) const {
    Sum sum(0);
    for (std::int64_t entry = begin; entry < end; entry += step) {
      if (a.column(entry) == row) sum += convert<Sum>(a.values[entry]);
    }
    return sum;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t row = group * L::width + L::id();
    const bool has_entries = row < d.size && a.nnz > 0;
    std::int64_t begin = has_entries ? a.offsets[row] : 0;
    std::int64_t end = has_entries ? a.offsets[row + 1] : 0;
    if (a.order == Order::sorted) {
      begin = first_where(begin, end, [&](std::int64_t entry) { return a.column(entry) >= row; });
      end = min(end, begin + 1);
    }
    const bool is_long = end - begin > longest_row_for_a_lane;
    Sum sum = is_long ? Sum(0) : scan(row, begin, end, 1);
    for (const int lane : SetBits{L::ballot(is_long)}) {
      const Sum joint = L::sum(scan(L::shuffle(row, lane), L::shuffle(begin, lane) + L::id(),
                                    L::shuffle(end, lane), L::width));
      if (L::id() == lane) sum = joint;
    }
    if (row < d.size) d[row] = convert<Out>(sum);
  }
};

}  // namespace spalier::detail
