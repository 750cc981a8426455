// The pattern of large rows, with a team for each. The team sweeps the row's columns in *windows*,
// and skips the stretches between them that have no product. A window is a bitmap in scratch; or,
// where that would stay nearly empty, a wider stretch whose few products are sorted there. So no
// row needs any memory but that scratch. Each window reads the whole row of A, so a long one is
// handed on: to many groups if B is narrow, and else to the sort if it would need many windows.
#pragma once

#include <spalier/ops/spgemm/gpu/column_list.hpp>
#include <spalier/ops/spgemm/gpu/column_sets.hpp>

namespace spalier::detail::spgemm {

template <class Exec, class Index>
struct CollectTeamRows : GroupKernel {
  using L = Lanes<Exec>;
  using Walk = SegmentWalk<Exec, Index>;
  using Bitmap = ColumnBitmap<Exec, Index>;
  using Span = ProductSpan<Index>;
  static constexpr int team_groups = gpu_tuning::team_groups;
  static constexpr int groups = groups_in_team<Exec>(team_groups);
  static constexpr int window_words = gpu_tuning::window_words_per_thread * groups * L::width;
  static constexpr int window_keys = window_words / static_cast<int>(sizeof(Index) / 4);

  struct Shared {
    union {
      std::uint32_t words[window_words];
      Index keys[window_keys];
    };
    typename Walk::Shifts shifts[groups];
    Span spans[groups];
    int counts[groups];
    int listed;
  };
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;
  static constexpr int resident_groups = gpu_tuning::resident_team_groups;

  /// A row of A that is shorter than this is never handed on.
  static constexpr int shortest_sorted = 16 * Member::threads;

  RowPass<Index> pass;
  Index* rows;  ///< a row that has been handed on becomes -1
  RowList<Index> larger;
  RowList<Index> longer;  ///< gets the rows of A with `shortest_shared` entries or more
  std::int64_t shortest_shared;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member me(group, scratch);
    const std::int64_t row = rows[me.team];
    if (row < 0) return;
    Window window{pass.a.offsets[row], pass.a.offsets[row + 1], -1, -1};
    if (!pass.writes && window.last - window.first == 1) {
      if (me.thread == 0) pass.counts[row] = segment_in(window, window.first).length;
      return;
    }
    const bool is_shared = window.last - window.first >= shortest_shared;
    if (!pass.writes && (is_shared || needs_many_windows(me, window))) {
      (is_shared ? longer : larger).template add_if<Exec>(me.thread == 0, row);
      if (me.thread == 0) rows[me.team] = -1;
      return;
    }
    Index* const out = pass.writes ? pass.indices + pass.offsets[row] : nullptr;
    Index found = 0;
    do {
      window.done = window.greatest;
      window.greatest = -1;
      const Span span = next_window(me, window);
      if (span.count == 0) break;
      if (span.greatest - span.least < bitmap_columns) {
        const Bitmap bitmap{me.shared.words, span.least};
        const int words = Bitmap::words_for(span.least, span.greatest);
        const Share share = share_of(me, words);
        bitmap.clear(share.first, share.last);
        collect(me, window, bitmap);
        found = emit(me, bitmap, share, found, out);
      } else {
        const ColumnList<Exec, Index> list{me.shared.keys, &me.shared.listed};
        if (me.thread == 0) me.shared.listed = 0;
        collect(me, window, list);
        list.sort(static_cast<int>(span.count), me.thread, Member::threads);
        found = emit(me, list, share_of(me, static_cast<int>(span.count)), found, out);
      }
    } while (window.greatest >= 0);
    if (!pass.writes && me.thread == 0) pass.counts[row] = found;
  }

 private:
  static constexpr Index bitmap_columns = window_words * Bitmap::word_bits;

  /// The products of A's entries [first, last) whose stored indices are above `done`, and not above
  /// `greatest`. -1 is no limit.
  struct Window {
    std::int64_t first;
    std::int64_t last;
    Index done;
    Index greatest;
  };

  /// A group's words or keys.
  struct Share {
    int first;
    int last;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Share share_of(const Member& me, int count) {
    const int each = static_cast<int>(divide_up(count, Member::threads)) * L::width;
    return {me.rank * each, min(count, (me.rank + 1) * each)};
  }

  KOKKOS_FORCEINLINE_FUNCTION Segment<Index> segment_in(const Window& window,
                                                        std::int64_t entry) const {
    Segment<Index> segment = Segment<Index>::met_by(entry, pass.a, pass.b);
    if (window.done >= 0) segment.drop_below(pass.b.indices, window.done + 1);
    if (window.greatest >= 0) segment.drop_above(pass.b.indices, window.greatest);
    return segment;
  }

  KOKKOS_FORCEINLINE_FUNCTION Span survey(const Member& me, const Window& window) const {
    Span span;
    for (std::int64_t entry = window.first + me.thread; entry < window.last;
         entry += Member::threads)
      span.add(segment_in(window, entry), pass.b.indices);
    span = span.template joined<Exec>();
    if (L::id() == 0) me.shared.spans[me.rank] = span;
    L::team_barrier();
    span = L::id() < groups ? me.shared.spans[L::id()] : Span{};
    L::team_barrier();
    return span.template joined<Exec>();
  }

  KOKKOS_FORCEINLINE_FUNCTION bool needs_many_windows(const Member& me, const Window& whole) const {
    const std::int64_t length = whole.last - whole.first;
    if (length < shortest_sorted) return false;
    const Span span = survey(me, whole);
    if (span.count == 0) return false;
    const std::int64_t windows = min<std::int64_t>((span.greatest - span.least) / bitmap_columns,
                                                   2 * span.count / window_keys);
    return windows > gpu_tuning::windows_before_sorting &&
           windows * length > std::int64_t{gpu_tuning::reads_before_sorting} * Member::threads;
  }

  /// Limits a window that has all the rest of the row, until its products fit a bitmap or a list.
  /// The first try takes them to be spread evenly.
  KOKKOS_FORCEINLINE_FUNCTION Span next_window(const Member& me, Window& window) const {
    SPALIER_NO_UNROLL
    for (;;) {
      const Span span = survey(me, window);
      const Index width = span.count == 0 ? 0 : span.greatest - span.least;
      if (width < bitmap_columns || span.count <= window_keys) return span;
      const auto even = static_cast<Index>(width / divide_up(2 * span.count, window_keys));
      window.greatest = span.least + max<Index>(even, bitmap_columns - 1);
    }
  }

  /// The groups take turns with the entries of a long row of A, and with the rounds of a short one.
  template <class Set>
  KOKKOS_FORCEINLINE_FUNCTION void collect(const Member& me, const Window& window,
                                           const Set& set) const {
    const bool is_long = window.last - window.first > Member::threads / 2;
    // Taken a group apart, so that the long rows of B, which often are neighbours, spread.
    const int mine = is_long ? L::id() * groups + me.rank : L::id();
    L::team_barrier();
    for (std::int64_t first = window.first; first < window.last;
         first += is_long ? Member::threads : L::width) {
      const Segment<Index> segment =
          first + mine < window.last ? segment_in(window, first + mine) : Segment<Index>{};
      walk_indices(Walk(segment, me.shared.shifts[me.rank]), pass.b.indices, is_long ? 0 : me.rank,
                   is_long ? 1 : groups, set);
    }
    L::team_barrier();
  }

  /// Writes the columns after the `found` earlier ones, unless `out` is null. Returns how many all
  /// are.
  template <class Set>
  KOKKOS_FORCEINLINE_FUNCTION Index emit(const Member& me, const Set& set, Share share, Index found,
                                         Index* out) const {
    const int count = set.count(share.first, share.last);
    if (L::id() == 0) me.shared.counts[me.rank] = count;
    L::team_barrier();
    Index place = found;
    for (int other = 0; other < groups; ++other) {
      if (other < me.rank) place += me.shared.counts[other];
      found += me.shared.counts[other];
    }
    if (out != nullptr) set.write(share.first, share.last, pass, out + place);
    return found;
  }
};

}  // namespace spalier::detail::spgemm
