// The values of a product on a known pattern, unless its rows suit crews (crew_values.hpp).
//
// A lane group takes a *tile* of consecutive entries of C, whatever the rows: many short ones, or a
// window of a long one. So no row is too large, the work is spread evenly over C, and C is read and
// written once, coalesced. The tile's columns and sums lie in scratch. The lanes take the entries
// of A in its rows, cut each row of B down to the tile, share out the products (segments.hpp), and
// find each one's sum by a binary search.
//
// Where C is small and a row of A is long, the tiles would be too few. The rows of A are then cut
// into *slices*, and a group takes one slice of each of its rows, and adds its sums to C
// atomically.
//
// Two lanes may meet at one sum, which is then added atomically. For the same bits on every run,
// the segments add in turn instead; no segment has a column twice. There are then no slices.
//
// Under a mask, a row of B may be far longer than the row of C. The group then searches it for each
// of that row's columns instead.
#pragma once

#include <spalier/ops/spgemm/gpu/crew_values.hpp>
#include <spalier/ops/spgemm/gpu/hub_values.hpp>
#include <spalier/portable/atomics.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/memory.hpp>
#include <spalier/portable/scratch_atomics.hpp>

namespace spalier::detail::spgemm {

template <class Exec, class Sum, class Index, bool is_mask>
struct SumTiles : GroupKernel {
  using L = Lanes<Exec>;
  using Walk = SegmentWalk<Exec, Index, gpu_tuning::value_unroll>;
  static constexpr int unroll = Walk::unroll;
  static constexpr int largest_tile = gpu_tuning::tile_per_lane * L::width;

  /// The places of a row's entries in the tile.
  struct alignas(4) Places {
    std::int16_t first;
    std::int16_t last;  ///< the place of the row's last entry
  };

  struct Shared {
    Sum sums[largest_tile];
    Sum factors[L::width];  ///< the entry of A that each segment is multiplied by
    typename Walk::Shifts shifts;
    Index indices[largest_tile];  ///< the tile's columns, in B's base
    Places places[L::width];      ///< the places of each segment's row
  };
  static constexpr int scratch_bytes = sizeof(Shared);
  static constexpr int resident_groups =
      sizeof(Sum) + sizeof(Index) <= 12 ? gpu_tuning::resident_value_groups : 24;

  SampledProduct<Sum, Index> p;
  int tile;
  Divisor slices;
  std::int64_t slice_entries;
  HubLengths hubs;
  bool is_reproducible;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    Shared& shared = *static_cast<Shared*>(scratch);
    const std::int64_t number = slices.divide(group);
    const std::int64_t skipped = (group - number * slices.value()) * slice_entries;
    const std::int64_t first = number * tile;
    const int count = static_cast<int>(min<std::int64_t>(tile, p.c.nnz - first));
    for (int k = L::id(); k < count; k += L::width) {
      shared.indices[k] = load<Reuse::once>(p.c.indices + first + k) + (p.b.base() - p.c.base());
      shared.sums[k] = Sum(0);
    }
    L::barrier();
    std::int64_t row = 0;
    for (int done = 0; done < count; row += L::width) {
      const auto reaches = [&](std::int64_t r) { return p.c.offsets[r + 1] > first + done; };
      if (done == 0 || !reaches(row)) row = L::first_where(row, p.c.rows, reaches);
      done = add_rows(min(row + L::id(), p.c.rows), skipped, first, count, shared);
    }
    L::barrier();
    for (int k = L::id(); k < count; k += L::width) {
      Sum* const value = p.values + first + k;
      const Sum sum = scaled_by<Sum>(p.alpha, shared.sums[k]);
      if (slices.value() == 1) {
        store_once(value,
                   !is_mask || p.beta.is_zero() ? sum : sum + scaled_by<Sum>(p.beta, *value));
      } else if (!equals(sum, 0)) {
        atomic_accumulate(value, sum);
      }
    }
  }

 private:
  /// Each lane brings a row, or the number of rows. Returns the place at which the last one ends.
  KOKKOS_FORCEINLINE_FUNCTION int add_rows(std::int64_t row, std::int64_t skipped,
                                           std::int64_t first, int count, Shared& shared) const {
    const std::int64_t next = min(row + 1, p.c.rows);
    // One beyond the tile means that it cuts the row there.
    const auto place_of = [&](std::int64_t r) {
      return static_cast<int>(
          max<std::int64_t>(-1, min<std::int64_t>(p.c.offsets[r] - first, count + 1)));
    };
    const int begin = place_of(row);
    const int end = place_of(next);
    const std::int64_t a_begin = p.a.offsets[row] + skipped;
    const std::int64_t in_slice =
        max<std::int64_t>(0, min(p.a.offsets[next] - a_begin, slice_entries));
    const bool is_mine = max(begin, 0) < min(end, count) && !hubs.is_hub(p, row);
    const std::int64_t length = is_mine ? in_slice : 0;
    const std::int64_t through = L::running_sum(length);
    const std::int64_t shift = a_begin - (through - length);

    const std::int64_t total = L::shuffle(through, L::width - 1);
    SPALIER_NO_UNROLL
    for (std::int64_t done = 0; done < total; done += L::width) {
      const int owner = L::count_up_to(
          static_cast<int>(max<std::int64_t>(0, min<std::int64_t>(through - done, L::width))),
          L::id());
      const std::int64_t entry = L::shuffle(shift, owner) + done + L::id();
      add_entries(done + L::id() < total ? entry : -1, L::shuffle(begin, owner),
                  L::shuffle(end, owner), count, shared);
    }
    return L::shuffle(end, L::width - 1);
  }

  /// Each lane brings an entry of A, or -1, and the places of its row.
  KOKKOS_FORCEINLINE_FUNCTION void add_entries(std::int64_t entry, int begin, int end, int count,
                                               Shared& shared) const {
    Segment<Index> segment;
    Sum factor(0);
    if (entry >= 0) {
      factor = p.a.values[entry];
      segment = segment.met_by(entry, p.a, p.b);
    }
    // The products of a short segment cost less to look up in vain than to search for.
    if (segment.length > 2 * unroll) {
      if (begin < 0) segment.drop_below(p.b.indices, shared.indices[0]);
      if (end > count) segment.drop_above(p.b.indices, shared.indices[count - 1]);
    }
    const Places places{static_cast<std::int16_t>(max(begin, 0)),
                        static_cast<std::int16_t>(min(end, count) - 1)};
    if constexpr (is_mask) search_long_segments(segment, factor, places, shared);
    const int reach = L::max(segment.length > 0 ? places.last - places.first : 0);
    const Walk walk(segment, shared.shifts);
    if (segment.length > 0) {
      shared.factors[walk.number()] = factor;
      shared.places[walk.number()] = places;
    }
    L::barrier();
    SPALIER_NO_UNROLL
    for (std::int64_t first = 0; first < walk.total(); first += Walk::round)
      add_products(walk.at(first), reach, shared);
  }

  /// Adds the products of the segments that are worth searching, and empties those.
  KOKKOS_FORCEINLINE_FUNCTION void search_long_segments(Segment<Index>& mine, Sum factor,
                                                        Places places, Shared& shared) const {
    const bool is_long =
        mine.length > 0 && is_worth_searching(mine.length, places.last - places.first + 1,
                                              gpu_tuning::least_searched_per_lane * L::width);
    for (const int lane : L::those(is_long)) {
      const Segment<Index> segment{L::shuffle(mine.begin, lane), L::shuffle(mine.length, lane)};
      const Sum its_factor = L::shuffle(factor, lane);
      const Places its = L::shuffle(places, lane);
      L::barrier();
      for (int place = its.first + L::id(); place <= its.last; place += L::width) {
        const Index below = segment.template count_below<false>(p.b.indices, shared.indices[place]);
        if (below < segment.length && p.b.indices[segment.begin + below] == shared.indices[place])
          shared.sums[place] += its_factor * p.b.values[segment.begin + below];
      }
    }
    if (is_long) mine.length = 0;
  }

  /// Adds a round of products to their sums. No row's last place is more than `reach` beyond its
  /// first.
  KOKKOS_FORCEINLINE_FUNCTION void add_products(const typename Walk::Products& products, int reach,
                                                Shared& shared) const {
    Index indices[unroll];
    Sum terms[unroll];
    int place[unroll];
    int last[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const bool exists = products.segment[u] >= 0;
      indices[u] = exists ? p.b.indices[products.entry[u]] : -1;
      terms[u] = exists ? p.b.values[products.entry[u]] : Sum(0);
      const Places places = shared.places[max(products.segment[u], 0)];
      place[u] = places.first;
      last[u] = places.last;
    }
    SPALIER_NO_UNROLL
    for (int step = (2 << highest_bit(2 * reach + 1)) / 4; step > 0; step /= 2) {
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int probe = min(place[u] + step, last[u]);
        if (shared.indices[probe] <= indices[u]) place[u] = probe;
      }
    }
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const int segment = products.segment[u];
      const bool is_stored = shared.indices[place[u]] == indices[u];
      const Sum term = shared.factors[max(segment, 0)] * terms[u];
      if (L::width > 1 && is_reproducible) {
        add_in_turn(is_stored ? segment : L::width, shared.sums + place[u], term);
      } else if (is_stored) {
        add_in_scratch<Exec>(shared.sums + place[u], term);
      }
    }
  }

  /// Adds the lanes' terms in the order of their turns. A lane whose turn is the group's width adds
  /// nothing.
  KOKKOS_FORCEINLINE_FUNCTION static void add_in_turn(int turn, Sum* sum, Sum term) {
    SPALIER_NO_UNROLL
    for (int now = L::min(turn); now < L::width; now = L::min(turn)) {
      if (turn == now) {
        *sum += term;
        turn = L::width;
      }
      L::barrier();
    }
  }
};

template <class Sum>
struct ScaleSums {
  Factor<Sum> beta;
  Sum* values;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    values[k] = scaled_by<Sum>(beta, values[k]);
  }
};

/// Computes the values of `p`.
template <class Exec, class Sum, class Index>
void gpu_sampled_product(const Exec& exec, const SampledProduct<Sum, Index>& p,
                         const ProductRows& rows, bool reproducible) {
  namespace tuning = gpu_tuning;
  if (!p.is_mask && sum_by_crews(exec, p, rows)) return;
  const HubValues<Exec, Sum, Index> hubs(exec, p, rows, reproducible);
  const std::int64_t longest = hubs.longest_other();
  using Kernel = SumTiles<Exec, Sum, Index, false>;
  const int tile = static_cast<int>(
      min<std::int64_t>(Kernel::largest_tile,
                        max<std::int64_t>(tuning::smallest_tile, p.c.nnz / tuning::wanted_tiles)));
  const std::int64_t tiles = divide_up(p.c.nnz, tile);
  const std::int64_t slice_entries =
      max<std::int64_t>(tuning::smallest_slice, p.c.nnz / tuning::result_entries_per_slice_entry);
  const std::int64_t most = reproducible ? 1 : tuning::most_sliced_groups / tiles;
  const int slices = static_cast<int>(max<std::int64_t>(1, min(longest / slice_entries, most)));
  if (slices > 1)
    for_each("spalier::spgemm::scale", exec, p.c.nnz, ScaleSums<Sum>{p.beta, p.values});
  const auto sum_tiles = [&](auto is_mask) {
    for_each_group("spalier::spgemm::sum_tiles", exec, tiles * slices,
                   SumTiles<Exec, Sum, Index, decltype(is_mask)::value>{{},
                                                                        p,
                                                                        tile,
                                                                        Divisor(slices),
                                                                        divide_up(longest, slices),
                                                                        hubs.lengths(),
                                                                        reproducible});
  };
  p.is_mask ? sum_tiles(std::true_type()) : sum_tiles(std::false_type());
  hubs.add(exec);
}

}  // namespace spalier::detail::spgemm
