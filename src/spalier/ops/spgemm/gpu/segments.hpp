// How a lane group shares out products. Each lane brings a *segment*, a stretch of one row of B.
// The segments are laid end to end, and the lanes take their entries side by side. So loads are
// coalesced and no lane idles, however the lengths of B's rows differ.
#pragma once

#include <spalier/ops/spgemm/gpu/tuning.hpp>
#include <spalier/ops/spgemm/kernel_operands.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail::spgemm {

/// Whether the rows of B have few columns among them, as those of a prolongator do.
template <class Index>
bool is_tall(const CsrPattern<Index>& b) {
  return b.rows / gpu_tuning::tall_ratio >= b.cols;
}

/// Where a column's search begins in a hash table of 2^bits slots.
template <class Key>
KOKKOS_FORCEINLINE_FUNCTION unsigned slot_of(Key key, int bits) {
  constexpr auto golden = static_cast<Key>(0x9E3779B97F4A7C15ULL >> (64 - 8 * sizeof(Key)));
  return static_cast<unsigned>(key * golden >> (8 * sizeof(Key) - bits));
}

template <class Index>
struct Segment {
  std::int64_t begin = 0;
  Index length = 0;

  /// The row of B that an entry of A meets.
  KOKKOS_FORCEINLINE_FUNCTION static Segment met_by(std::int64_t entry, const CsrPattern<Index>& a,
                                                    const CsrPattern<Index>& b) {
    const std::int64_t row = a.column(entry);
    const std::int64_t first = b.offsets[row];
    return {first, static_cast<Index>(b.offsets[row + 1] - first)};
  }

  /// How many of its stored indices are below `limit`, or with `or_equal` not above it.
  template <bool or_equal>
  KOKKOS_FORCEINLINE_FUNCTION Index count_below(const Index* indices, Index limit) const {
    const Index* const mine = indices + begin;
    Index count = 0;
    for (Index left = length; left > 0;) {
      const Index half = left / 2;
      const bool is_below = or_equal ? mine[count + half] <= limit : mine[count + half] < limit;
      count += is_below ? half + 1 : 0;
      left = is_below ? left - half - 1 : half;
    }
    return count;
  }

  KOKKOS_FORCEINLINE_FUNCTION void drop_below(const Index* indices, Index least) {
    const Index dropped = count_below<false>(indices, least);
    begin += dropped;
    length -= dropped;
  }

  KOKKOS_FORCEINLINE_FUNCTION void drop_above(const Index* indices, Index greatest) {
    length = count_below<true>(indices, greatest);
  }
};

/// Walks the products of the lanes' segments. All lanes of a group make each call together.
template <class Exec, class Index, int in_flight = gpu_tuning::pattern_unroll>
class SegmentWalk {
  using L = Lanes<Exec>;
  using Mask = typename L::Mask;

 public:
  static constexpr int unroll = in_flight;
  static constexpr int round = unroll * L::width;

  /// The group's scratch: for each segment with entries, from a product's number to its entry of B.
  using Shifts = std::int64_t[L::width];

  /// A lane's products of one round.
  struct Products {
    int segment[unroll];  ///< numbered as by `number`; negative beyond the last product
    std::int64_t entry[unroll];
  };

  KOKKOS_FORCEINLINE_FUNCTION SegmentWalk(const Segment<Index>& mine, Shifts& shifts)
      : shifts_(shifts) {
    const std::int64_t end = L::running_sum(std::int64_t{mine.length});
    total_ = L::shuffle(end, L::width - 1);
    start_ = mine.length > 0 ? end - mine.length : never;
    number_ = L::place_in(L::ballot(mine.length > 0));
    L::barrier();
    if (mine.length > 0) shifts_[number_] = mine.begin - start_;
    L::barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t total() const { return total_; }

  /// The number of this lane's segment among those with entries.
  KOKKOS_FORCEINLINE_FUNCTION int number() const { return number_; }

  /// The round that begins with product `first`.
  KOKKOS_FORCEINLINE_FUNCTION Products at(std::int64_t first) const {
    const auto start =
        static_cast<unsigned>(start_ < first ? round : min<std::int64_t>(start_ - first, round));
    const int left = static_cast<int>(min<std::int64_t>(total_ - first, round));
    int passed = count_bits(L::ballot(start_ < first));
    Products products;
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const Mask starts =
          L::any_bits(static_cast<int>(start / L::width) == u ? Mask{1} << start % L::width : 0);
      const int segment = passed + L::place_in(starts);
      passed += count_bits(starts);
      products.segment[u] = u * L::width + L::id() < left ? segment : -1;
      products.entry[u] = shifts_[segment] + first + (u * L::width + L::id());
    }
    return products;
  }

 private:
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  Shifts& shifts_;
  std::int64_t start_;
  std::int64_t total_;
  int number_;
};

/// Calls use(indices) with the stored indices of each round from `first_round` on, every
/// `round_step`-th, until it returns false. -1 stands for no product. Returns whether it got
/// through.
template <class Exec, class Index, class Use>
KOKKOS_FORCEINLINE_FUNCTION bool walk_indices(const SegmentWalk<Exec, Index>& walk,
                                              const Index* of_b, int first_round, int round_step,
                                              const Use& use) {
  using Walk = SegmentWalk<Exec, Index>;
  SPALIER_NO_UNROLL
  for (std::int64_t first = first_round * Walk::round; first < walk.total();
       first += round_step * Walk::round) {
    const typename Walk::Products products = walk.at(first);
    Index indices[Walk::unroll];
    SPALIER_UNROLL
    for (int u = 0; u < Walk::unroll; ++u)
      indices[u] = products.segment[u] < 0 ? -1 : of_b[products.entry[u]];
    if (!use(indices)) return false;
  }
  return true;
}

/// The products of some entries of A: how many, and their least and greatest stored index.
template <class Index>
struct ProductSpan {
  std::int64_t count = 0;
  Index least = largest;
  Index greatest = -1;

  static constexpr Index largest = std::numeric_limits<Index>::max();

  KOKKOS_FORCEINLINE_FUNCTION void add(const Segment<Index>& segment, const Index* of_b) {
    if (segment.length == 0) return;
    count += segment.length;
    least = min(least, of_b[segment.begin]);
    greatest = max(greatest, of_b[segment.begin + segment.length - 1]);
  }

  /// The span of all lanes together.
  template <class Exec>
  KOKKOS_FORCEINLINE_FUNCTION ProductSpan joined() const {
    using L = Lanes<Exec>;
    return {L::sum(count), L::min(least), L::max(greatest)};
  }
};

}  // namespace spalier::detail::spgemm
