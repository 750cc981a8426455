// The pattern of short rows, with a *crew* of one or a few lanes for each. A lane holds the next
// column of some rows of B in registers, and the crew takes the least of them in turn: no table, no
// sort, and no lane idles as it would in a group of its own. A step costs the same however many
// rows have that column, so merging gains most where many do, as in multigrid. The columns pass
// through scratch, so that they are written in runs.
#pragma once

#include <spalier/ops/spgemm/gpu/row_pass.hpp>

namespace spalier::detail::spgemm {

template <class Exec, class Index>
struct MergeRows : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int ways = gpu_tuning::merged_rows;
  static constexpr int staged = gpu_tuning::staged_columns;

  using Stage = Index[L::width * (staged + 1)];
  static constexpr int scratch_bytes = sizeof(Stage);
  static constexpr int resident_groups = sizeof(Index) == 4 ? 32 : 24;

  RowPass<Index> pass;
  RowList<Index> larger;
  int lanes_log2;  ///< of a crew

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const std::int64_t row = (group * L::width + L::id()) >> lanes_log2;
    const bool exists = row < pass.a.rows;
    Heads heads;
    const bool is_short = open(row, exists, heads);
    if (pass.writes) {
      write(heads, is_short ? pass.offsets[row] : 0, *static_cast<Stage*>(scratch));
      return;
    }
    larger.template add_if<Exec>(exists && !is_short && place_in_crew() == 0, row);
    Index count = 0;
    for (bool has_more = true; L::ballot(has_more) != 0; count += has_more ? 1 : 0)
      has_more = heads.take(1 << lanes_log2) != Heads::none;
    if (is_short && place_in_crew() == 0) pass.counts[row] = count;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION int place_in_crew() const {
    return L::id() & ((1 << lanes_log2) - 1);
  }

  struct Heads {
    using Key = std::make_unsigned_t<Index>;
    static constexpr Key none = ~Key{0};

    Key keys[ways];
    const Index* ends[ways];
    int left[ways];  ///< the entries of each row of B after its key

    KOKKOS_FORCEINLINE_FUNCTION void advance(int way) {
      keys[way] = left[way] > 0 ? static_cast<Key>(ends[way][-left[way]]) : none;
      --left[way];
    }

    KOKKOS_FORCEINLINE_FUNCTION Key take(int lanes) {
      Key least = none;
      SPALIER_UNROLL
      for (int way = 0; way < ways; ++way) least = min(least, keys[way]);
      SPALIER_NO_UNROLL
      for (int step = lanes / 2; step > 0; step /= 2)
        least = min(least, L::shuffle(least, L::id() ^ step));
      SPALIER_UNROLL
      for (int way = 0; way < ways; ++way) {
        if (keys[way] == least) advance(way);
      }
      return least;
    }
  };

  /// Starts the merge of a row, and returns whether it is short. If not, the heads are empty.
  KOKKOS_FORCEINLINE_FUNCTION bool open(std::int64_t row, bool exists, Heads& heads) const {
    const int most = gpu_tuning::merged_products << lanes_log2;
    const std::int64_t first = exists ? pass.a.offsets[row] : 0;
    const std::int64_t length = exists ? pass.a.offsets[row + 1] - first : 0;
    const bool fits = exists && length <= ways << lanes_log2;
    int products = fits ? 0 : most + 1;
    SPALIER_UNROLL
    for (int way = 0; way < ways; ++way) {
      const int entry = (way << lanes_log2) + place_in_crew();
      Segment<Index> segment;
      if (fits && entry < length) segment = segment.met_by(first + entry, pass.a, pass.b);
      heads.ends[way] = pass.b.indices + segment.begin + segment.length;
      heads.left[way] = static_cast<int>(min<Index>(segment.length, most + 1));
      products += heads.left[way];
    }
    products = L::sum(products, 1 << lanes_log2);
    SPALIER_UNROLL
    for (int way = 0; way < ways; ++way) {
      if (products > most) heads.left[way] = 0;
      heads.advance(way);
    }
    return products <= most;
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(Heads& heads, std::int64_t place, Stage& stage) const {
    const int room = staged << lanes_log2;
    // The odd length keeps the crews in different banks.
    const auto staged_by = [&](int crew) { return stage + crew * (room + 1); };
    Index* const own = staged_by(L::id() >> lanes_log2);
    for (int steps = room; steps == room; place += room) {
      int count = 0;
      for (steps = 0; steps < room; ++steps) {
        const typename Heads::Key key = heads.take(1 << lanes_log2);
        if (L::ballot(key != Heads::none) == 0) break;
        if (place_in_crew() == 0) own[steps] = static_cast<Index>(key);
        count += key != Heads::none ? 1 : 0;
      }
      if (steps == 0) return;
      L::barrier();
      const int run_log2 = highest_bit(static_cast<std::uint32_t>(2 * steps - 1));
      for (int done = 0; done < L::width >> lanes_log2 << run_log2; done += L::width) {
        const int crew = (done + L::id()) >> run_log2;
        const int k = (done + L::id()) & ((1 << run_log2) - 1);
        const std::int64_t to = L::shuffle(place, crew << lanes_log2) + k;
        if (k < L::shuffle(count, crew << lanes_log2) && crew << lanes_log2 < L::width)
          pass.indices[to] = pass.rebased(staged_by(crew)[k]);
      }
      L::barrier();
    }
  }
};

/// The lanes of a crew that suit most rows of a product, as a power of two.
template <class Exec, class Index>
int merging_lanes_log2(const FactorPatterns<Index>& factors, std::int64_t longest) {
  namespace tuning = gpu_tuning;
  const auto& [a, b] = factors;
  if (a.rows < tuning::fewest_crews_per_lane * Lanes<Exec>::width) return 0;
  const std::int64_t ways =
      min(longest, divide_up(a.nnz * tuning::merged_spare_percent, 100 * a.rows));
  const int most = min(+Lanes<Exec>::width, is_tall(b) ? tuning::most_merging_lanes_if_tall
                                                       : tuning::most_merging_lanes);
  int log2 = 0;
  while (tuning::merged_rows << log2 < ways && 1 << log2 < most) ++log2;
  const bool takes_most_rows = a.nnz <= tuning::merged_rows * a.rows << log2;
  return takes_most_rows && b.nnz <= tuning::longest_merged_average * b.rows ? log2 : 0;
}

}  // namespace spalier::detail::spgemm
