// The values of a product whose rows are short and alike, as in multigrid.
//
// A *crew* of a few lanes takes a row. It goes through A's entries in turn, and its lanes lie along
// each row of B. That has no column twice, so they add to the sums in scratch without atomics, and
// always in the same order. Each product finds its sum by a binary search. If the group's rows do
// not fit its scratch, it takes them a *window* at a time.
//
// With blocks (../blocks.hpp), a crew takes up to three rows with equal columns, and a block's
// depth of A's entries at once. One search then serves all the products of a block's column.
#pragma once

#include <spalier/ops/spgemm/gpu/segments.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail::spgemm {

template <class Exec, class Sum, class Index, int tallest>
struct SumCrewRows : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int unroll =
      tallest == 1 ? gpu_tuning::crew_value_unroll : gpu_tuning::block_value_unroll;
  static constexpr int window =
      (tallest == 1 ? gpu_tuning::crew_sum_bytes_per_lane : gpu_tuning::block_sum_bytes_per_lane) /
      static_cast<int>(sizeof(Index) + tallest * sizeof(Sum)) * L::width;

  struct Shared {
    Sum sums[tallest][window];
    Index indices[window];  ///< in B's base
  };
  static constexpr int scratch_bytes = sizeof(Shared);
  static constexpr int resident_groups =
      tallest == 1 && sizeof(Sum) + sizeof(Index) <= 12 ? gpu_tuning::resident_value_groups : 20;

  SampledProduct<Sum, Index> p;
  int lanes_log2;
  Divisor height = {};  ///< the rows of a crew, up to `tallest`
  Divisor depth = {};

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    Shared& shared = *static_cast<Shared*>(scratch);
    const std::int64_t row =
        min((group * (L::width >> lanes_log2) + (L::id() >> lanes_log2)) * rows(), p.c.rows);
    const std::int64_t next = min(row + 1, p.c.rows);
    const std::int64_t begin = p.c.offsets[row];
    const auto length = static_cast<int>(p.c.offsets[next] - begin);
    const std::int64_t a_begin = p.a.offsets[row];
    const auto a_length = static_cast<int>(p.a.offsets[next] - a_begin);
    // Places count the entries of each crew's first row.
    const std::int64_t origin = L::shuffle(begin, 0);
    const auto before = static_cast<int>(begin - origin);
    const int first = tallest == 1 ? before : height.divide(before);
    const int total = L::shuffle(first + length, L::width - 1);
    SPALIER_NO_UNROLL
    for (int done = 0; done < total; done += window) {
      const int low = max(first - done, 0);
      const int high = min(first + length - done, +window);
      // Calls visit(place, position in C) on the window's entries of first rows.
      const auto for_each_place = [&](const auto& visit) {
        if constexpr (tallest == 1) {
          for (int k = L::id(); k < min(total - done, +window); k += L::width)
            visit(k, origin + done + k);
        } else {
          for (int k = low + place_in_crew(); k < high; k += 1 << lanes_log2)
            visit(k, begin + (done + k - first));
        }
      };
      L::barrier();
      for_each_place([&](int k, std::int64_t position) {
        shared.indices[k] = load<Reuse::once>(p.c.indices + position) + (p.b.base() - p.c.base());
        SPALIER_UNROLL
        for (int r = 0; r < tallest; ++r) shared.sums[r][k] = Sum(0);
      });
      L::barrier();
      add_row(a_begin, low < high ? a_length : 0, {low, high - 1}, shared);
      for_each_place([&](int k, std::int64_t position) {
        SPALIER_UNROLL
        for (int r = 0; r < tallest; ++r) {
          if (r < rows())
            store_once(p.values + position + r * length,
                       scaled_by<Sum>(p.alpha, shared.sums[r][k]));
        }
      });
    }
  }

 private:
  /// The places of a row in the window.
  struct Places {
    int first;
    int last;
  };

  KOKKOS_FORCEINLINE_FUNCTION int rows() const { return tallest == 1 ? 1 : height.value(); }
  KOKKOS_FORCEINLINE_FUNCTION int deep() const { return tallest == 1 ? 1 : depth.value(); }
  KOKKOS_FORCEINLINE_FUNCTION int place_in_crew() const {
    return L::id() & ((1 << lanes_log2) - 1);
  }

  /// Each lane looks up a row of B, a round ahead, and the crew then takes those in turn.
  KOKKOS_FORCEINLINE_FUNCTION void add_row(std::int64_t a_begin, int a_length, Places places,
                                           Shared& shared) const {
    const int lanes = 1 << lanes_log2;
    if (a_length == 0) places = {0, 0};
    const int reach = L::max(places.last - places.first);
    const int longest = L::max(a_length);
    const auto met_by = [&](int entry) {
      return entry < a_length ? Segment<Index>::met_by(a_begin + entry, p.a, p.b)
                              : Segment<Index>{};
    };
    Segment<Index> next = met_by(place_in_crew() * deep());
    SPALIER_NO_UNROLL
    for (int entry = 0; entry < longest;) {
      const Segment<Index> mine = next;
      next = met_by(entry + (lanes + place_in_crew()) * deep());
      SPALIER_NO_UNROLL
      for (int turn = 0; turn < lanes && entry < longest; ++turn, entry += deep()) {
        const int owner = (L::id() & -lanes) + turn;
        const std::int64_t b_begin = L::shuffle(mine.begin, owner);
        const int length = L::shuffle(static_cast<int>(mine.length), owner);
        const Sum* const factors = p.a.values + a_begin + entry;
        SPALIER_NO_UNROLL
        for (int k = place_in_crew(); L::ballot(k < length) != 0; k += unroll * lanes)
          add_products({factors, a_length, b_begin + k, length, length - k}, places, reach, shared);
        L::barrier();
      }
    }
  }

  /// A lane's part in one entry or block of A.
  struct Step {
    const Sum* factors;
    int a_length;
    std::int64_t entry;  ///< of B
    int b_length;
    int left;  ///< in the row of B, from `entry` on
  };

  KOKKOS_FORCEINLINE_FUNCTION void add_products(const Step& step, Places places, int reach,
                                                Shared& shared) const {
    Index indices[unroll];
    Sum terms[tallest][unroll] = {};
    int place[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      indices[u] = u << lanes_log2 < step.left ? p.b.indices[step.entry + (u << lanes_log2)] : -1;
      place[u] = places.first;
    }
    for (int level = 0; level < deep() && step.left > 0; ++level) {
      const Sum* const of_b = p.b.values + step.entry + level * step.b_length;
      Sum values[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        values[u] = u << lanes_log2 < step.left ? of_b[u << lanes_log2] : Sum(0);
      SPALIER_UNROLL
      for (int r = 0; r < tallest; ++r) {
        const Sum factor = step.factors[min(r, rows() - 1) * step.a_length + level];
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u)
          terms[r][u] = tallest == 1 ? factor * values[u] : terms[r][u] + factor * values[u];
      }
    }
    SPALIER_NO_UNROLL
    for (int jump = (2 << highest_bit(2 * reach + 1)) / 4; jump > 0; jump /= 2) {
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int probe = min(place[u] + jump, places.last);
        if (shared.indices[probe] <= indices[u]) place[u] = probe;
      }
    }
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      if (shared.indices[place[u]] != indices[u]) continue;
      SPALIER_UNROLL
      for (int r = 0; r < tallest; ++r) shared.sums[r][place[u]] += terms[r][u];
    }
  }
};

/// The most rows of a crew.
inline constexpr int tallest_crew = 3;

/// Whether the factors suit crews, so that the rows of the result are worth measuring.
template <class Exec, class Index>
bool may_suit_crews(const FactorPatterns<Index>& factors, const ProductRows& rows) {
  namespace tuning = gpu_tuning;
  const CsrPattern<Index>& a = factors.a;
  const std::int64_t average = divide_up(a.nnz, a.rows);
  const int height = rows.blocks.rows_together(tallest_crew);
  const bool has_blocks = height * rows.blocks.depth > 1;
  const int fewest =
      has_blocks ? tuning::fewest_block_crews_per_lane : tuning::fewest_crews_per_lane;
  return (has_blocks || is_tall(factors.b) ||
          100 * rows.longest <= tuning::even_rows_percent * average) &&
         a.rows / height >= fewest * Lanes<Exec>::width &&
         rows.longest <= tuning::crew_skew * average &&
         rows.longest / rows.blocks.depth <= tuning::most_crew_steps;
}

/// Computes the values of `p`, which is no mask, and returns true; or false if its rows are too few
/// or too unlike for crews.
template <class Exec, class Sum, class Index>
bool sum_by_crews(const Exec& exec, const SampledProduct<Sum, Index>& p, const ProductRows& rows) {
  namespace tuning = gpu_tuning;
  using L = Lanes<Exec>;
  const int height = rows.blocks.rows_together(tallest_crew);
  const bool has_blocks = height * rows.blocks.depth > 1;
  const int window = has_blocks ? SumCrewRows<Exec, Sum, Index, tallest_crew>::window
                                : SumCrewRows<Exec, Sum, Index, 1>::window;
  const std::int64_t crews = p.c.rows / height;
  if (rows.longest_result == 0 ||
      rows.longest_result > min<std::int64_t>(tuning::most_crew_windows * window,
                                              tuning::crew_skew * divide_up(p.c.nnz, p.c.rows)))
    return false;
  const int unroll = has_blocks ? tuning::block_value_unroll : tuning::crew_value_unroll;
  int lanes_log2 = 0;
  const auto groups = [&] { return divide_up(crews, L::width >> lanes_log2); };
  while (1 << lanes_log2 < L::width &&
         ((unroll * p.b.rows << lanes_log2) < p.b.nnz ||
          100 * p.c.nnz > tuning::crew_window_percent * window * height * groups() ||
          groups() < tuning::wanted_crew_groups * L::width / 32))
    ++lanes_log2;
  if (has_blocks) {
    for_each_group("spalier::spgemm::sum_blocks", exec, groups(),
                   SumCrewRows<Exec, Sum, Index, tallest_crew>{
                       {}, p, lanes_log2, Divisor(height), Divisor(rows.blocks.depth)});
  } else {
    for_each_group("spalier::spgemm::sum_by_crews", exec, groups(),
                   SumCrewRows<Exec, Sum, Index, 1>{{}, p, lanes_log2});
  }
  return true;
}

}  // namespace spalier::detail::spgemm
