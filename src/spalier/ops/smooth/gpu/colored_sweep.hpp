// A pass over some colours of the storage in colored_rows.hpp. A lane group takes a slice.
//
// A wide colour has a launch of its own. Narrow ones would be bound by their launches, so they
// share one: a team draws a ticket, which tells it its rows, sums their stale triangle, and then
// waits until a counter shows that all teams of the earlier colours are done. Those have drawn
// before it, and so are running, in whatever order teams are scheduled.
#pragma once

#include <spalier/ops/smooth/colored_layout.hpp>
#include <spalier/portable/polling.hpp>

namespace spalier::detail::smooth {

/// All zeros between launches.
struct TeamCounters {
  int drawn;
  char apart[124];  ///< keeps the polls of `done` out of the tickets' cache line
  int done;
};

template <class Exec, class Value, class Index, class Sum>
struct SweepColors : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int unroll = is_complex<Sum> ? tuning::unroll / 2 : tuning::unroll;
  static constexpr int team_groups = tuning::team_groups;
  static constexpr int resident_groups = tuning::resident_groups;
  using Member = TeamMember<Exec, team_groups, int>;
  static constexpr int scratch_bytes = Member::scratch_bytes;

  ColoredPass<Value, Index, Sum> pass;
  /// The launch's first colour, but with the end of its last one's teams.
  ColorRange span;
  const ColorRange* colors;
  int count;
  bool backward;
  TeamCounters* counters;  ///< null if no team waits

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member member(group, scratch);
    const int turn = counters != nullptr ? draw(member) : static_cast<int>(member.team);
    const int team = backward ? span.end_team - 1 - turn : span.first_team + turn;
    const ColorRange color = count == 1 ? span : color_of_team<Exec>(colors, count, team);
    const SliceLane<Exec> lane(
        color, std::int64_t{team - color.first_team} * Member::groups + member.rank);

    const Index row = lane.exists ? load<Reuse::once>(pass.rows + lane.slot) : 0;
    const Stretch stale = stretch_of(pass.stale, lane);
    const Stretch fresh = stretch_of(pass.fresh, lane);
    if (counters != nullptr) prefetch(pass.fresh, fresh);

    const Sum stale_sum = add(pass.stale, stale, lane, row);
    if (counters != nullptr)
      wait_for(member,
               backward ? span.end_team - color.end_team : color.first_team - span.first_team);
    const Sum fresh_sum = add(pass.fresh, fresh, lane, row);
    if (lane.exists && lane.place == 0) pass.store(lane.slot, row, stale_sum, fresh_sum);
    if (counters != nullptr) count_done(member);
  }

 private:
  /// The entries of a lane's row, as CSR would place them.
  struct Stretch {
    std::int64_t begin;
    Index length;
  };

  KOKKOS_FORCEINLINE_FUNCTION static Stretch stretch_of(const ColoredTriangle<Value>& t,
                                                        const SliceLane<Exec>& lane) {
    if (t.offsets.empty()) return {0, 0};
    const std::int64_t begin = t.offsets[lane.slot];
    return {begin, static_cast<Index>(t.offsets[lane.slot + (lane.exists ? 1 : 0)] - begin)};
  }

  /// Starts moving the first lines of a slice's entries into the L2 cache.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const ColoredTriangle<Value>& t, Stretch mine) const {
    const std::int64_t entry =
        L::shuffle(mine.begin, 0) + L::id() * std::int64_t{128 / sizeof(Value)};
    if (entry >= L::shuffle(mine.begin + mine.length, L::width - 1)) return;
    prefetch_line(t.values + entry);
    prefetch_line(static_cast<const char*>(t.columns) +
                  entry * (pass.has_near_columns ? sizeof(NearColumn) : sizeof(Index)));
  }

  /// The sum of a row's entries times x, in its first lane.
  KOKKOS_FORCEINLINE_FUNCTION Sum add(const ColoredTriangle<Value>& t, Stretch mine,
                                      const SliceLane<Exec>& lane, Index row) const {
    Sum total(0);
    if (L::ballot(mine.length > 0) == 0) return total;
    std::int64_t place = L::shuffle(mine.begin, 0);
    lane.for_each_stretch(
        mine.length, [&](int owner, int /*first*/, int step, std::int64_t entries) {
          const Sum sum = L::sum(
              pass.has_near_columns
                  ? add_steps<NearColumn>(t, pass.x + L::shuffle(row, owner < 0 ? L::id() : owner),
                                          static_cast<Index>(entries), place)
                  : add_steps<Index>(t, pass.x, static_cast<Index>(entries), place),
              step);
          if (owner < 0 || owner == L::id()) total = sum;
        });
    return total;
  }

  /// Adds this lane's entries, which count their columns from `x`, and moves `place` past all
  /// lanes'.
  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION static Sum add_steps(const ColoredTriangle<Value>& t, const Sum* x,
                                                   Index entries, std::int64_t& place) {
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (; L::ballot(entries > 0) != 0; entries -= unroll) {
      const Column* const columns = opaque(static_cast<const Column*>(t.columns) + place);
      const Value* const values = opaque(t.values + place);
      Index column[unroll];
      Value value[unroll];
      Sum factor[unroll];
      int passed = 0;
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const typename L::Mask lanes = L::ballot(u < entries);
        const int mine = passed + L::place_in(lanes);
        column[u] = u < entries ? load<Reuse::once>(columns + mine) : 0;
        value[u] = u < entries ? load<Reuse::once>(values + mine) : value_cast<Value>(0.0F);
        passed += count_bits(lanes);
      }
      place += passed;
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) factor[u] = u < entries ? x[column[u]] : Sum(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) sum += multiply<Sum>(value[u], factor[u]);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION int draw(const Member& member) const {
    if (member.thread == 0) member.shared = Kokkos::atomic_fetch_add(&counters->drawn, 1);
    L::team_barrier();
    return L::shuffle(member.shared, 0);
  }

  /// The fence here and that in count_done hand the rows of x from team to team.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for(const Member& member, int teams) const {
    if (teams == 0) return;
    if (member.rank == 0) {
      while (must_poll_again<Exec>(load_relaxed(&counters->done) < teams)) {
        if (SPALIER_IN_DEVICE_PASS != 0) pause_for(tuning::pause_ns);
      }
      Kokkos::memory_fence();
    }
    L::team_barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void count_done(const Member& member) const {
    L::team_barrier();
    if (member.thread != 0) return;
    Kokkos::memory_fence();
    if (Kokkos::atomic_fetch_add(&counters->done, 1) + 1 < span.end_team - span.first_team) return;
    store_relaxed(&counters->drawn, 0);
    store_relaxed(&counters->done, 0);
  }
};

/// Runs the colours [first, last) in one launch. Unless `counters` is null, they wait for each
/// other.
template <class Exec, class Value, class Index, class Sum>
void launch_colors(const Exec& exec, const ColoredLayout<Exec, Index>& layout,
                   const ColoredPass<Value, Index, Sum>& pass, int first, int last, bool backward,
                   TeamCounters* counters) {
  using Kernel = SweepColors<Exec, Value, Index, Sum>;
  ColorRange span = layout.colors()[first];
  span.end_team = layout.colors()[last - 1].end_team;
  for_each_group(
      "spalier::smoother::colors", exec,
      std::int64_t{span.end_team - span.first_team} * Kernel::Member::groups,
      Kernel{{}, pass, span, layout.colors_on_device() + first, last - first, backward, counters});
}

/// Runs a pass over the first `count` colours. Those with fewer teams than `wide` may share
/// launches.
template <class Exec, class Value, class Index, class Sum>
void gpu_sweep(const Exec& exec, const ColoredLayout<Exec, Index>& layout,
               const ColoredPass<Value, Index, Sum>& pass, int count, bool backward, int wide,
               Workspace& workspace) {
  auto* const counters = workspace.zeroed<TeamCounters>(exec, 1);
  const auto is_narrow = [&](int turn) {
    const ColorRange& color = layout.colors()[backward ? count - 1 - turn : turn];
    return color.end_team - color.first_team < wide;
  };
  for (int done = 0; done < count;) {
    int end = done + 1;
    while (end < count && is_narrow(done) && is_narrow(end)) ++end;
    launch_colors(exec, layout, pass, backward ? count - end : done, backward ? count - done : end,
                  backward, end - done > 1 ? counters : nullptr);
    done = end;
  }
}

}  // namespace spalier::detail::smooth
