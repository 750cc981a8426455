// Joins the sums of a row that is spread over consecutive chunks of entries, within one launch.
// Each chunk leaves its sum in a slot and counts itself in. The last to arrive adds the slots in
// a fixed order, so the result is the same on every run, and no lane group ever waits for another.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/portable/lanes.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail {

template <class Exec, class Sum>
class SplitRows {
 public:
  SplitRows(const Exec& exec, Workspace& workspace, std::int64_t chunks)
      : slots_(workspace.scratch<Sum>(exec, 2 * chunks)), arrivals_(workspace.counters(exec, chunks)) {}

  /// One lane leaves a chunk's sum. A chunk can end one row and open another, so it has two slots.
  KOKKOS_FORCEINLINE_FUNCTION void leave(std::int64_t chunk, bool opens_row, Sum sum) const {
    slots_[2 * chunk + (opens_row ? 1 : 0)] = sum;
  }

  /// All lanes then arrive for the row, which spans the chunks from `first` through `last`.
  template <class Ops>
  KOKKOS_INLINE_FUNCTION void arrive(std::int64_t first, std::int64_t last, std::int64_t row,
                                     const Ops& ops) const {
    using L = Lanes<Exec>;
    L::barrier();
    const int earlier = L::id() == 0 ? release_increment(&arrivals_[first]) : 0;
    if (L::shuffle(earlier, 0) != last - first) return;
    acquire();
    L::barrier();
    Sum sum = L::id() == 0 ? slots_[2 * first + 1] : Sum(0);
    for (std::int64_t chunk = first + 1 + L::id(); chunk <= last; chunk += L::width) sum += slots_[2 * chunk];
    sum = L::sum(sum);
    if (L::id() == 0) {
      arrivals_[first] = 0;
      ops.store(row, sum);
    }
  }

 private:
  Sum* slots_;
  int* arrivals_;
};

}  // namespace spalier::detail
