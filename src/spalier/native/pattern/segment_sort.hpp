// Sorts distinct keys within each segment, with a thread per key, whatever the segments' lengths.
//
// The first pass orders runs of up to `first_run` keys: a key's place is the number of smaller
// keys in its run, which neighbouring threads count from the same cache lines. Each later pass
// merges pairs of runs: a key moves up by the number of smaller keys in the other run, found by
// bisection. A segment drops out once it is one run, so short rows pay for a single pass.
#pragma once

#include <spalier/core/array.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

template <class Key, class Segment>
struct SegmentSortPass {
  /// Longer runs save passes, and cost comparisons in proportion.
  static constexpr int first_run = 128;

  const Key* offsets;
  const Segment* segment_of;
  const Key* unsorted;
  Key* sorted;
  Key* spare;
  std::int64_t run;  ///< the length of the runs to merge, or 0 in the first pass

  /// Where a segment's runs of a given length live. The passes alternate, and end in `sorted`.
  KOKKOS_INLINE_FUNCTION Key* home(std::int64_t length, std::int64_t run_length) const {
    bool in_sorted = true;
    for (; run_length < length; run_length *= 2) in_sorted = !in_sorted;
    return in_sorted ? sorted : spare;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t begin = offsets[segment_of[i]];
    const std::int64_t length = offsets[segment_of[i] + 1] - begin;
    const std::int64_t place = i - begin;
    if (run == 0) {
      const std::int64_t first = place / first_run * first_run;
      const int count = static_cast<int>(min<std::int64_t>(first_run, length - first));
      const Key key = unsorted[i];
      const Key* others = unsorted + begin + first;
      int smaller = 0;
      for (int k = 0; k < count; ++k) smaller += others[k] < key;
      home(length, first_run)[begin + first + smaller] = key;
    } else if (run < length) {
      const Key* keys = home(length, run) + begin;
      const Key key = keys[place];
      const std::int64_t own = place & -run;
      const std::int64_t other = min(own ^ run, length);
      const std::int64_t smaller = first_where(other, min(other + run, length),
                                               [&](std::int64_t k) { return keys[k] > key; }) -
                                   other;
      home(length, 2 * run)[begin + (own & ~run) + (place - own) + smaller] = key;
    }
  }
};

/// `longest` is the greatest length of a segment.
template <class Exec, class Key, class Segment>
void sort_segments(const Exec& exec, const Key* offsets, const Segment* segment_of,
                   std::int64_t count, std::int64_t longest, const Key* unsorted, Key* sorted) {
  using Pass = SegmentSortPass<Key, Segment>;
  const auto spare =
      allocate<Key>("spalier::sort::spare", exec, longest > Pass::first_run ? count : 0);
  Pass pass{offsets, segment_of, unsorted, sorted, spare.data(), 0};
  for_each("spalier::sort::runs", exec, count, pass);
  for (pass.run = Pass::first_run; pass.run < longest; pass.run *= 2) {
    for_each("spalier::sort::merge", exec, count, pass);
  }
}

}  // namespace spalier::detail
