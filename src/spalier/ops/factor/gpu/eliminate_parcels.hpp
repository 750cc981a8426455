// The numeric phase of single entries on a GPU, in one launch that reads A and writes the factors.
//
// A lane group takes a parcel (parcels.hpp), and holds its rows in scratch until they are done. It
// asks for the sources of a whole flight at once, and makes each round's moves as soon as they have
// come. So little more stands between two levels than two trips to the L2 cache and a division.
//
// A parcel without a plan holds its rows in global memory, and searches for each step's updates.
#pragma once

#include <spalier/kernels/levels/gpu/team_tickets.hpp>
#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/factor/gpu/awaited.hpp>
#include <spalier/ops/factor/gpu/parcels.hpp>
#include <spalier/ops/factor/start_values.hpp>

namespace spalier::detail::factor {

/// The algebra of a row that its lanes hold, while other rows are read as they are published.
template <class Number, class Index>
struct HeldRow {
  static constexpr int side = 1;

  Number* values;
  Index first;  ///< the position of its first entry in the pattern
  const Number* published;

  KOKKOS_FORCEINLINE_FUNCTION void divide(Index entry, Index source, Index pivot,
                                          Index /*pivot_row*/) const {
    const Number dividend =
        source == entry ? values[entry - first] : conjugate_if(true, read(source));
    values[entry - first] = quotient(dividend, read(pivot));
  }

  KOKKOS_FORCEINLINE_FUNCTION Number multiplier(Index entry) const { return values[entry - first]; }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(std::int64_t target, const Number& times,
                                            std::int64_t source) const {
    values[target - first] -= times * read(source);
  }

  KOKKOS_FORCEINLINE_FUNCTION int finish(Index pivot, Index row, bool cholesky) const {
    return Scalars<Number>{values}.finish(pivot - first, row, cholesky);
  }

  /// The pivot of that entry's row has come, so the entry is on its way, and a lane may wait alone.
  KOKKOS_FORCEINLINE_FUNCTION Number read(std::int64_t source) const {
    auto entry = Awaited<Number>::if_needed(true);
    while (entry.is_missing()) entry.poll(published + source);
    return entry.number();
  }
};

/// What the numeric phase finds.
struct Outcome {
  std::int64_t first_fault;
  std::int64_t has_large_entries;  ///< 1 if one may not be finite as the stored type
};

template <class Exec, class Index, class Number>
struct EliminateParcels : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int team_groups = tuning::row_team_groups;
  static constexpr int resident_groups = is_complex<Number> || sizeof(Index) > 4
                                             ? tuning::resident_row_groups / 2
                                             : tuning::resident_row_groups;

  struct Shared {
    Number values[groups_in_team<Exec>(team_groups)][held_entries<Exec>];
    Index pivots[groups_in_team<Exec>(team_groups)][held_entries<Exec>];  ///< each step's position
    std::uint32_t ticket;
  };
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;

  const RowParcel* parcels;
  std::int64_t count;
  const Flight* flights;
  const Index* rows;  ///< the caller's row in each slot
  FactorRows<Index> f;
  StartValues<Number, Index> start;
  Number* factors;    ///< all unwritten at the launch
  Number* unplanned;  ///< as large as `factors`, if any parcel needs it
  RealOf<Number> surely_fits;
  Outcome* outcome;
  TeamTickets tickets = {};

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member member(group, scratch);
    const std::int64_t number = tickets.draw<Exec>(member, member.shared.ticket);
    if (number >= count) return;
    const RowParcel parcel = load_whole(parcels + number);
    const Flight* const mine = flights + parcel.first_flight * L::width + L::id();
    if (parcel.rounds > 0) prefetch_line(mine);
    const Lane lane(parcel, rows, f);
    if (parcel.rounds == RowParcel::unplanned) {
      const Work work = holding(lane, unplanned + lane.first);
      load_row(lane, work.algebra.values, nullptr);
      search(lane, work);
      return publish_row(lane, work);
    }
    const int length = static_cast<int>(lane.length);
    const int place = L::running_sum(lane.part == 0 ? length : 0) - length;
    Number* const values = member.shared.values[member.rank] + place;
    Index* const pivots = member.shared.pivots[member.rank] + place;
    load_row(lane, values, pivots);
    follow_plan(parcel.rounds, mine, values, pivots);
    publish_row(lane, holding(lane, values));
  }

 private:
  using Lane = ParcelLane<Exec, Index>;
  using Work = Elimination<Index, HeldRow<Number, Index>>;
  using Entry = Awaited<Number>;

  KOKKOS_FORCEINLINE_FUNCTION Work holding(const Lane& lane, Number* values) const {
    return {f, {values, lane.first, factors}, start.cholesky, &outcome->first_fault};
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_row(const Lane& lane, Number* values, Index* pivots) const {
    constexpr int unroll = 4;
    SPALIER_NO_UNROLL
    for (Index done = 0, left = lane.length - lane.part; done < left;
         done += min<Index>(unroll * lane.parts, left - done)) {
      Number loaded[unroll] = {};
      Index columns[unroll];
      const Index k = done + lane.part;
      const auto is_step = [&](int u) {
        return pivots != nullptr && u * lane.parts < lane.steps - k;
      };
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (u * lane.parts < left - done) loaded[u] = start[lane.first + k + u * lane.parts];
        columns[u] = is_step(u) ? f.columns[lane.first + k + u * lane.parts] : 0;
      }
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (is_step(u)) pivots[k + u * lane.parts] = f.diagonals[columns[u]];
        if (u * lane.parts < left - done) values[k + u * lane.parts] = loaded[u];
      }
    }
    if (start.changes_diagonal() && lane.length > 0 && lane.part == (lane.steps & (lane.parts - 1)))
      values[lane.steps] = start.on_diagonal(values[lane.steps]);
    L::barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void follow_plan(int left, const Flight* next, Number* values,
                                               const Index* pivots) const {
    constexpr int rounds = Flight::rounds;
    int step = -1;
    SPALIER_NO_UNROLL
    for (; left > 0; left = (left - 1) / rounds * rounds, next += L::width) {
      const Flight flight = load<Reuse::once>(next);
      if (left > rounds) prefetch_line(next + L::width);
      Entry sources[rounds];
      SPALIER_UNROLL
      for (int r = 0; r < rounds; ++r)
        sources[r] = Entry::if_needed(Move{flight.moves[r]}.target() != Move::no_target);
      poll_from(flight, 0, step, pivots, sources);
      SPALIER_UNROLL
      for (int r = 0; r < rounds; ++r) {
        if (r < (-left & (rounds - 1))) continue;
        wait_for_round(flight, r, step, pivots, sources);
        make(Move{flight.moves[r]}, sources[r].number(), step, values);
      }
    }
  }

  /// One lane spins, and only then do all ask again for what the flight lacks. If all lanes of all
  /// early groups spun, their loads would hold up those of the groups that can move.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for_round(const Flight& flight, int round, int step,
                                                  const Index* pivots,
                                                  Entry (&sources)[Flight::rounds]) const {
    // NOLINTNEXTLINE(bugprone-infinite-loop): each turn makes `missing` anew
    while (const typename L::Mask missing = L::ballot(sources[round].is_missing())) {
      const Move awaited{flight.moves[round]};
      const bool spins = L::id() == lowest_bit(missing);
      wait_for(spins ? pivots[step + awaited.opens()] + awaited.source() : 0, spins);
      poll_from(flight, round, step, pivots, sources);
    }
  }

  /// Asks once for the missing sources of that round and the later ones.
  KOKKOS_FORCEINLINE_FUNCTION void poll_from(const Flight& flight, int round, int step,
                                             const Index* pivots,
                                             Entry (&sources)[Flight::rounds]) const {
    SPALIER_UNROLL
    for (int r = 0; r < Flight::rounds; ++r) {
      if (r < round) continue;
      const Move move{flight.moves[r]};
      step += move.opens();
      if (sources[r].is_missing()) sources[r].poll(factors + (pivots[step] + move.source()));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void make(Move move, const Number& source, int& step,
                                        Number* values) const {
    step += move.opens();
    const bool is_on_step = move.target() == step;
    if (start.cholesky) {
      if (is_on_step && move.source() != 0) values[step] = conjugate_if(true, source);
      L::barrier();
    }
    if (is_on_step && move.source() == 0) values[step] = quotient(values[step], source);
    L::barrier();
    if (!is_on_step && move.target() != Move::no_target)
      values[move.target()] -= values[step] * source;
    L::barrier();
  }

  KOKKOS_FORCEINLINE_FUNCTION void search(const Lane& lane, const Work& work) const {
    for (Index k = 0; L::ballot(k < lane.steps) != 0; ++k) {
      Step<Index> step{};
      if (k < lane.steps) step = step_at(f, start.cholesky, lane.row, lane.first + k);
      wait_for(step.pivot, k < lane.steps);
      if (k < lane.steps && lane.part == 0) work.divide(step);
      L::barrier();
      if (k < lane.steps) work.update(step, lane.part, lane.parts);
      L::barrier();
    }
  }

  /// All lanes call it.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for(Index position, bool is_needed) const {
    Entry entry = Entry::if_needed(is_needed);
    do entry.poll(factors + position);
    while (must_poll_again<Exec>(entry.is_missing()));
  }

  /// From the end, since only the diagonal and what follows it are waited for.
  KOKKOS_FORCEINLINE_FUNCTION void publish_row(const Lane& lane, const Work& work) const {
    if (lane.length > 0 && lane.part == 0) work.finish(lane.row, lane.first + lane.steps);
    if (is_complex<Number>) L::barrier();
    bool fits = true;
    for (Index k = lane.length - 1 - lane.part; k >= 0; k -= lane.parts) {
      const Number value = work.algebra.values[k];
      Entry::publish(factors + lane.first + k, value);
      fits &= is_finite(value);
      for (int part = 0; part < parts_in<Number>; ++part)
        fits &= ::fabs(part_of(value, part)) <= surely_fits;
    }
    if (!fits) store_relaxed(&outcome->has_large_entries, std::int64_t{1});
  }
};

}  // namespace spalier::detail::factor
