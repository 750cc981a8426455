// Deals the entries of a lane group's rows (see row_groups.hpp) to its lanes, for the kernels that
// scatter them with atomics. An atomic costs the memory sectors that its instruction touches.
//
// Short rows of like length are walked side by side, since neighbouring rows tend to have
// neighbouring columns. Other rows are read as one stream, which keeps all lanes busy; an entry
// then finds its row by bisecting the lanes.
#pragma once

#include <spalier/kernels/rows/row_groups.hpp>

namespace spalier::detail {

/// Calls add(exists, column, value, of_its_row) in all lanes together. `of_row` is what each lane
/// knows of its own row, and reaches the lane that has an entry of it.
template <class Exec, class Value, class Index, class OfRow, class Add>
KOKKOS_FORCEINLINE_FUNCTION void walk_share(const CsrRef<Value, Index>& a,
                                            const RowGroups<Exec>& groups, const RowShare& share,
                                            OfRow of_row, const Add& add) {
  using L = Lanes<Exec>;
  constexpr int unroll = row_tuning::plain_unroll / 2;
  const int lanes = groups.lanes_per_row();
  // Takes the entries first, first + step, ... below `end`.
  const auto batch = [&](auto reuse, int first, int step, int end, const auto& row_of) {
    Index index[unroll];
    Value value[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const std::int64_t entry = share.first_entry + max(min(first + u * step, end - 1), 0);
      index[u] = load<decltype(reuse)::value>(a.indices + entry);
      value[u] = load<decltype(reuse)::value>(a.values + entry);
    }
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u)
      add(first + u * step < end, index[u] - a.base(), value[u], row_of(first + u * step));
  };

  const int steps = L::max((share.end - share.begin + lanes - 1) / lanes);
  if (lanes <= row_tuning::scatter_lanes_side_by_side &&
      3 * steps * L::width <= 4 * share.entries) {
    for (int step = 0; step < steps; step += unroll) {
      batch(std::integral_constant<Reuse, Reuse::often>(),
            share.begin + groups.place_in_row() + step * lanes, lanes, share.end,
            [&](int) { return of_row; });
    }
    return;
  }
  for (int done = 0; done < share.entries; done += unroll * L::width) {
    batch(std::integral_constant<Reuse, Reuse::once>(), done + L::id(), L::width, share.entries,
          [&](int entry) {
            int owner = 0;
            for (int step = L::width / 2; step >= lanes; step /= 2) {
              if (L::shuffle(share.begin, owner + step) <= entry) owner += step;
            }
            return L::shuffle(of_row, owner);
          });
  }
}

}  // namespace spalier::detail
