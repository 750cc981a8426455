// C = alpha A B + beta Z for a small prepared matrix and wide rows of B. Such a product takes a few
// waves of lane groups, so its time is the start of a group plus the longest chain of loads.
//
// A lane group lies across a tile of columns, a chunk for each lane, and takes whole rows one after
// another. Each lane holds one entry, which a shuffle hands to the others, so nothing is staged and
// no row is searched for. `prepare` has listed the long rows: each gets a team at the head of the
// launch, whose groups take its entries in turn and meet in scratch.
#pragma once

#include <spalier/core/chunk.hpp>
#include <spalier/native/spmm/gpu/long_rows.hpp>
#include <spalier/native/spmm/operands.hpp>

namespace spalier::detail {

template <class Exec, class Value, class Index, class Ops>
struct SmallProduct : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using B = typename Ops::B;
  using C = typename Ops::C;
  static constexpr int length = chunk_length<Sum>;
  static constexpr int tile_columns = L::width * length;
  static constexpr int unroll = spmm_tuning::small_rows_in_flight;
  using Sums = Chunk<Sum, length>;

  static constexpr int team_groups = spmm_tuning::small_team_groups;
  static constexpr int groups = groups_in_team<Exec>(team_groups);
  using Member = TeamMember<Exec, team_groups, Sums[groups][L::width]>;
  static constexpr int scratch_bytes = Member::scratch_bytes;
  static constexpr int resident_groups = spmm_tuning::small_resident_groups<Index, Sum>;

  CsrRef<Value, Index> a;
  Ops ops;
  LongRowsRef<Index> long_rows;
  Divisor tiles;
  int rows_each;  ///< of a lane group

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member me(group, scratch);
    const int place = tiles.divide(static_cast<int>(me.team));
    const int tile = static_cast<int>(me.team) - place * tiles.value();
    const int column = tile * tile_columns + L::id() * length;
    // A lane beyond the last column repeats that one.
    const B* const b = pinned(ops.b.data + min(column, static_cast<int>(ops.c.cols) - length));
    const bool is_long = place < long_rows.count;
    const int first = is_long ? static_cast<int>(long_rows.rows[place])
                              : ((place - long_rows.count) * groups + me.rank) * rows_each;
    const int last = min(first + (is_long ? 1 : rows_each), static_cast<int>(a.rows));
    SPALIER_NO_UNROLL
    for (int row = L::shuffle(first, 0); L::ballot(row < last) != 0; ++row) {
      const int begin = static_cast<int>(a.offsets[row]);
      const int end = static_cast<int>(a.offsets[row + 1]);
      if (L::ballot(!is_long && end - begin > long_rows.limit) != 0) continue;
      Sums sums = add(b, begin + (is_long ? me.rank : 0), ops.alpha_is_zero() ? 0 : end,
                      is_long ? groups : 1);
      if (is_long && !add_groups(me, sums)) return;
      if (column < ops.c.cols) store(row, column, sums);
    }
  }

 private:
  /// A shuffle moves whole words, so a value is widened first.
  using Factor = std::conditional_t<is_complex<Value>, Sum, RealOf<Sum>>;

  struct Entry {
    int column;
    Factor value;
  };

  /// A missing entry names B's first row (see Chunk::at).
  KOKKOS_FORCEINLINE_FUNCTION Entry entry_at(int position, int end) const {
    if (position >= end) return {0, Factor(0)};
    return {static_cast<int>(a.column(position)), convert<Factor>(a.values[position])};
  }

  /// The sums over the entries next, next + step, ... below `end`.
  KOKKOS_FORCEINLINE_FUNCTION Sums add(const B* b, int next, int end, int step) const {
    Sums sums;
    SPALIER_UNROLL
    for (int j = 0; j < length; ++j) sums[j] = Sum(0);
    Entry ahead = entry_at(next + L::id() * step, end);
    SPALIER_NO_UNROLL
    while (L::ballot(next < end) != 0) {
      const Entry held{ahead.column, conjugate_if(ops.conjugate_values, ahead.value)};
      ahead = entry_at(next + (L::width + L::id()) * step, end);
      SPALIER_NO_UNROLL
      for (int lane = 0; lane < L::width && L::ballot(next < end) != 0; lane += unroll) {
        Chunk<B, length> rows[unroll];
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u) {
          rows[u] =
              Chunk<B, length>::at(row_at<length>(b, ops.b, L::shuffle(held.column, lane + u)));
        }
        L::issue_loads();
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u, next += step) {
          const Factor value = L::shuffle(held.value, lane + u);
          if (next >= end) continue;
          SPALIER_UNROLL
          for (int j = 0; j < length; ++j) sums[j] += multiply<Sum>(value, rows[u][j]);
        }
      }
    }
    return sums;
  }

  /// True in the one group that then holds the team's sums.
  KOKKOS_FORCEINLINE_FUNCTION static bool add_groups(const Member& me, Sums& sums) {
    me.shared[me.rank][L::id()] = sums;
    L::team_barrier();
    if (me.rank != 0) return false;
    SPALIER_NO_UNROLL
    for (int rank = 1; rank < groups; ++rank) {
      const Sums part = me.shared[rank][L::id()];
      SPALIER_UNROLL
      for (int j = 0; j < length; ++j) sums[j] += part[j];
    }
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int row, int column, Sums sums) const {
    const Sum alpha = ops.alpha.get();
    const Sum beta = ops.beta.get();
    Chunk<C, length> chunk;
    SPALIER_UNROLL
    for (int j = 0; j < length; ++j) {
      sums[j] = alpha * conjugate_if(ops.conjugate_sums, sums[j]);
      chunk[j] = convert<C>(sums[j]);
    }
    if (beta != Sum(0) || alpha == Sum(0)) {
      SPALIER_UNROLL
      for (int j = 0; j < length; ++j) {
        const auto& z = ops.z(row, column + j);
        chunk[j] =
            alpha == Sum(0) ? scaled_by<C>(beta, z) : convert<C>(sums[j] + multiply<Sum>(beta, z));
      }
    }
    store_once(reinterpret_cast<Chunk<C, length>*>(ops.c.data + row * ops.c.row_stride + column),
               chunk);
  }
};

/// Whether the kernel can take a product, and is the faster one for it.
template <class Exec, class Ops>
bool is_small_product(const LineCounts& a, const Ops& ops) {
  using namespace spmm_tuning;
  constexpr int length = chunk_length<typename Ops::Sum>;
  constexpr int tile_columns = Lanes<Exec>::width * length;
  const std::int64_t tiles = divide_up(ops.c.cols, tile_columns);
  return ops.members() == 1 && tiles <= most_small_gathers / max(a.entries, a.lines) &&
         100 * ops.c.cols >= least_small_lane_percent * tiles * tile_columns &&
         a.longest <= max<std::int64_t>(longest_for_a_group, a.entries * tiles / small_row_share) &&
         has_chunks_of<length>(ops.b) && has_chunks_of<length>(ops.c);
}

template <class Exec, class Value, class Index, class Ops>
void multiply_small(const Exec& exec, const CsrRef<Value, Index>& a,
                    const LongRowsRef<Index>& long_rows, const Ops& ops) {
  using namespace spmm_tuning;
  using Kernel = SmallProduct<Exec, Value, Index, Ops>;
  const auto tiles = static_cast<int>(divide_up(ops.c.cols, Kernel::tile_columns));
  const auto rows_each = static_cast<int>(std::clamp<std::int64_t>(
      a.rows * tiles / (least_small_waves * groups_to_fill_device), 1, most_small_rows));
  const std::int64_t places = long_rows.count + divide_up(a.rows, Kernel::groups * rows_each);
  for_each_group("spalier::spmm::small", exec, places * tiles * Kernel::groups,
                 Kernel{{}, a, ops, long_rows, Divisor(tiles), rows_each});
}

}  // namespace spalier::detail
