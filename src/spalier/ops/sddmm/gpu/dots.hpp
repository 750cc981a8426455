// SDDMM on a GPU, for any format and a whole batch in one launch.
//
// A lane group takes a few rows or a piece of heavy ones (see kernels/rows/row_groups.hpp). Long
// rows are cut further, into parts that are launched one after another, so that a team works on the
// same part of neighbouring rows and shares rows of Y in its L1 cache.
//
// Each lane reads one entry. A *crew* of eight lanes then lies along the inner dimension and works
// through eight of them. It keeps X's row in registers while the row lasts, so only Y is gathered.
// Each lane ends with a part of all eight sums; a transposing exchange adds them up in 7 shuffles
// instead of 24, and one more brings each sum to its entry's lane for a coalesced store.
//
// Rows of like length go *abreast*: each crew takes a row of its own. Rows with equal columns, as
// in a block, then load a row of Y together, and those of a stencil find it in the L1 cache.
#pragma once

#include <spalier/core/chunk.hpp>
#include <spalier/kernels/dense/launch_order.hpp>
#include <spalier/kernels/pattern/entry_reader.hpp>
#include <spalier/ops/sddmm/operands.hpp>
#include <spalier/ops/sddmm/tuning.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail::sddmm {

/// X and Y are in aligned chunks of `length` elements, unless that is 1.
template <class Exec, class Index, class Ops, int length>
struct SampleDots {
  using L = Lanes<Exec>;
  using Mask = typename L::Mask;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  using Y = typename Ops::Y;
  static constexpr int crew = min(tuning::crew, +L::width);
  static constexpr int crews = L::width / crew;
  /// The elements that a crew loads at once.
  static constexpr int step = crew * length;

  static constexpr int scratch_bytes = 0;
  static constexpr int team_groups = tuning::team_groups<sizeof(Sum)>;
  static constexpr int resident_groups = tuning::resident_groups<sizeof(Sum)>;
  static_assert((team_groups & (team_groups - 1)) == 0, "LaunchOrder needs a power of two");

  EntryReader<Index> entries;
  Ops ops;
  RowGroups<Exec> groups;
  LaunchOrder order;
  Divisor places;
  Divisor cuts;   ///< the number of parts into which a group's entries are cut
  bool by_crews;  ///< if false, each lane computes its own entry's dot product
  bool may_go_abreast;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t lane_group) const {
    const int pass = places.divide(static_cast<int>(lane_group));
    const int member = cuts.divide(pass);
    const int group = order.group_at(static_cast<int>(lane_group) - pass * places.value());
    RowShare share;
    if (group < 0 || !groups.find_share(entries.offsets(member), group, share)) return;
    const std::int64_t each = round_up(cuts.divide(share.entries + cuts.value() - 1), crews);
    std::int64_t first = share.first_entry + (pass - member * cuts.value()) * each;
    const std::int64_t last =
        min(min(first + each, share.first_entry + share.entries), entries.count());
    std::int64_t line = L::shuffle(share.row, 0);
    // The ballot, and the barrier below, show the compiler that the lanes stay together.
    const bool has_terms = L::ballot(ops.has_no_terms()) == 0;
    Abreast abreast{share.begin, share.end, may_go_abreast ? L::max(share.end - share.begin) : 0};
    if (100 * std::int64_t{share.entries} < std::int64_t{tuning::abreast_fill_percent} *
                                                round_up(abreast.longest, crew) *
                                                groups.rows_per_group())
      abreast.longest = 0;
    SPALIER_NO_UNROLL
    while (first < last) {
      Entry<Index> entry;
      int count = 0;
      if (abreast.longest > 0) {
        entry = read_abreast(opaque(member), first, line, abreast);
        count = highest_bit(L::ballot(entry.exists()) | 1U) + 1;
        if (abreast.rows_done == groups.rows_per_group()) first = last;
      } else {
        entry = entries.template read<L>(opaque(member), first, last, line);
        count = static_cast<int>(min<std::int64_t>(last - first, L::width));
        first += L::width;
      }
      Sum sum(0);
      if (has_terms && (length > 1 || by_crews)) {
        sum = dot_in_crews(member, entry, count);
      } else if (has_terms) {
        sum = dot_alone(member, entry);
      }
      if (entry.exists() && has_terms) ops.store(member, entry.position, sum);
      if (entry.exists() && !has_terms) ops.scale(member, entry.position);
      L::barrier();
    }
  }

 private:
  /// The entries that the lanes hold. In step u, crew c works on that of lane u crews + c.
  struct Round {
    Entry<Index> mine;
    int count;
    Mask new_rows;  ///< the entries whose row is not the one that their crew had before
  };

  /// How far the crews have come through rows that go abreast.
  struct Abreast {
    int begin;  ///< of the row that the lane has in the RowShare
    int end;
    int longest;  ///< 0 unless they go abreast
    int rows_done = 0;
    int entries_done = 0;  ///< in each of the rows at work
  };

  KOKKOS_FORCEINLINE_FUNCTION Entry<Index> read_abreast(int member, std::int64_t first_entry,
                                                        std::int64_t first_line,
                                                        Abreast& at) const {
    const int row = at.rows_done + L::id() % crews;
    const int holder = row * groups.lanes_per_row();
    const int place = L::shuffle(at.begin, holder) + at.entries_done + L::id() / crews;
    const int end = L::shuffle(at.end, holder);
    at.entries_done += crew;
    if (L::ballot(place + crew < end) == 0) {
      at.entries_done = 0;
      at.rows_done += crews;
    }
    return entries.in_row(member, first_line + row, first_entry + place, place < end);
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum dot_alone(int member, const Entry<Index>& entry) const {
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int term = 0; term < ops.terms; ++term) {
      sum += ops.dot(&ops.x.member(member + term)(entry.row, 0),
                     &ops.y.member(member + term)(entry.column, 0));
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum dot_in_crews(int member, const Entry<Index>& entry,
                                               int count) const {
    constexpr int chunks = tuning::chunks;
    const Round round{entry, count, L::ballot(entry.row != L::shuffle(entry.row, L::id() - crews))};
    Sum parts[crew];
    SPALIER_UNROLL
    for (int u = 0; u < crew; ++u) parts[u] = Sum(0);
    SPALIER_NO_UNROLL
    for (int term = 0; term < ops.terms; ++term) {
      std::int64_t done = 0;
      SPALIER_NO_UNROLL
      for (; done + chunks * step <= ops.inner; done += chunks * step)
        add_strip<chunks>(opaque(member + term), done, round, parts);
      SPALIER_NO_UNROLL
      for (; done < ops.inner; done += step)
        add_strip<1>(opaque(member + term), done, round, parts);
    }
    // Each step halves the sums that a lane holds, and doubles the lanes that each one covers.
    SPALIER_UNROLL
    for (int half = crew / 2; half > 0; half /= 2) {
      const bool keeps_upper = (L::id() & half) != 0;
      SPALIER_UNROLL
      for (int k = 0; k < crew / 2; ++k) {
        if (k >= half) continue;
        const Sum lower = parts[k];
        const Sum upper = parts[k + half];
        parts[k] =
            (keeps_upper ? upper : lower) + L::shuffle(keeps_upper ? lower : upper, L::id() ^ half);
      }
    }
    return L::shuffle(parts[0], L::id() % crews * crew + L::id() / crews);
  }

  /// Adds `count` of this lane's chunks, from element `first` of the rows on, for each entry of its
  /// crew. A single chunk may lie beyond the rows.
  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void add_strip(int member, std::int64_t first, const Round& round,
                                             Sum (&parts)[crew]) const {
    constexpr int batch = min(tuning::entries_in_flight * (count > 1 ? 1 : 2), +crew);
    first += L::id() % crew * length;
    const bool exists = count > 1 || first < ops.inner;
    const X* const x_origin = opaque(ops.x.member(member).data + (exists ? first : 0));
    const Y* const y_origin = opaque(ops.y.member(member).data + (exists ? first : 0));
    const int my_crew = opaque(L::id() / crew);
    Chunk<X, length> x[count];
    SPALIER_UNROLL
    for (int done = 0; done < crew; done += batch) {
      if (done * crews >= round.count) break;
      Chunk<Y, length> y[batch][count];
      SPALIER_UNROLL
      for (int u = 0; u < batch; ++u) {
        const Index column = L::shuffle(round.mine.column, my_crew + (done + u) * crews);
        load_row(row_at<length>(y_origin, ops.y, column), y[u]);
      }
      SPALIER_UNROLL
      for (int u = done; u < done + batch; ++u) {
        // All crews reload if any must (see Chunk::at). Single chunks do without the branch, so
        // that those of several entries are loaded together.
        if (count == 1 || u == 0 || (round.new_rows >> (u * crews) & ((Mask{1} << crews) - 1)) != 0)
          load_row(row_at<length>(x_origin, ops.x, L::shuffle(round.mine.row, my_crew + u * crews)),
                   x);
        SPALIER_UNROLL
        for (int k = 0; k < count * length; ++k) {
          if (exists)
            parts[u] += ops.term(x[k / length][k % length], y[u - done][k / length][k % length]);
        }
      }
    }
  }

  template <class T, int count>
  KOKKOS_FORCEINLINE_FUNCTION static void load_row(const T* row,
                                                   Chunk<T, length> (&chunks)[count]) {
    SPALIER_UNROLL
    for (int c = 0; c < count; ++c) chunks[c] = Chunk<T, length>::at(row + c * step);
  }
};

/// A lane group takes one of the cuts through the entries of its rows, or of a piece of heavy ones.
struct DotShares {
  int lines_log2;
  std::int64_t cuts;
  int piece_log2;
};

/// Shares the entries among lane groups, of which `wave` run at once. `abreast` rows could go so.
inline DotShares share_dots(std::int64_t lines, std::int64_t entries, std::int64_t members,
                            int width, std::int64_t wave, int abreast) {
  using namespace tuning;
  constexpr std::int64_t longest = 1 << 27;  // keeps a group's entries within an int
  const std::int64_t average = min(longest, divide_up(entries, lines));
  const int most_lines_log2 = min(floor_log2(width), group_rows_log2);
  if (lines * members <= wave && entries * members <= wave * group_entries) {
    // One wave can do it all, and a second would double the time.
    int lines_log2 = 0;
    const auto cuts = [&] { return wave / members / divide_up(lines, 1 << lines_log2); };
    while (lines_log2 < most_lines_log2 && cuts() < fewest_cuts_in_a_wave) ++lines_log2;
    const std::int64_t held = average << lines_log2;
    return {lines_log2, min(cuts(), max<std::int64_t>(1, 2 * held / least_share)),
            floor_log2(8 * held - 1)};
  }
  const std::int64_t fair = entries * members / fewest_groups;
  const std::int64_t wanted =
      max<std::int64_t>(group_entries, average <= longest_abreast ? abreast * average : 0);
  const auto share = max<std::int64_t>(width, min(wanted, fair));
  const int lines_log2 = min(most_lines_log2, floor_log2(share / average));
  const std::int64_t cut = min(share, max<std::int64_t>(least_share, 2 * fair));
  return {lines_log2, divide_up(average << lines_log2, cut),
          floor_log2(2 * max(share, 2 * average) - 1)};
}

template <int length, class Exec, class Index, class Ops>
void launch_dots(const Exec& exec, const EntryReader<Index>& entries, const Ops& ops,
                 bool by_crews) {
  using Kernel = SampleDots<Exec, Index, Ops, length>;
  constexpr int width = Lanes<Exec>::width;
  const int abreast = by_crews && entries.has_single_rows() ? Kernel::crews : 0;
  const DotShares shares = share_dots(entries.lines(), entries.count(), ops.members, width,
                                      tuning::multiprocessors * Kernel::resident_groups, abreast);
  const Divisor cuts(static_cast<int>(shares.cuts));
  const RowGroups<Exec> groups(entries.lines(), entries.count(), entries.count(),
                               floor_log2(width) - shares.lines_log2, shares.piece_log2);
  const std::int64_t passes = std::int64_t{ops.members} * cuts.value();
  const LaunchOrder order(groups, groups_per_team<Exec, Kernel>, passes);
  for_each_group("spalier::sddmm::dots", exec, passes * order.places(),
                 Kernel{entries, ops, groups, order, Divisor(order.places()), cuts, by_crews,
                        abreast > 1 && shares.cuts == 1 && groups.rows_per_group() >= abreast});
}

template <class Exec, class Index, class Ops>
void gpu_dots(const Exec& exec, const EntryReader<Index>& entries, const Ops& ops) {
  constexpr int length = chunk_length<typename Ops::Sum>;
  const bool by_crews = ops.inner >= tuning::shortest_for_crews && ops.x.has_contiguous_rows() &&
                        ops.y.has_contiguous_rows();
  if (by_crews && has_chunks_of<length>(ops.x) && has_chunks_of<length>(ops.y))
    return launch_dots<length>(exec, entries, ops, /*by_crews=*/true);
  return launch_dots<1>(exec, entries, ops, by_crews);
}

}  // namespace spalier::detail::sddmm
