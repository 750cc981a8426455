// The numeric phase of single entries on a GPU, in one launch that reads A and writes the factors.
//
// A lane group takes a batch (row_batches.hpp), and holds its rows in scratch until they are done.
// A row's lanes work on a few steps at a time. Each lane owns one step's division, and takes its
// share of every step's row of U: it looks up those columns in the held row, and then polls the
// entries that have a match. So all searching is done before the wait, and what stands between two
// levels is one trip to the L2 cache and a few divisions.
#pragma once

#include <spalier/kernels/levels/gpu/team_tickets.hpp>
#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/factor/gpu/awaited.hpp>
#include <spalier/ops/factor/gpu/row_batches.hpp>
#include <spalier/ops/factor/start_values.hpp>

namespace spalier::detail::factor {

/// The algebra of a row that its lanes hold, while other rows are read as they are published.
template <class Number, class Index>
struct HeldRow {
  static constexpr int side = 1;

  Number* values;
  const Index* columns;
  Index first;  ///< the position of its first entry in the pattern
  Index length;
  const Number* published;

  KOKKOS_FORCEINLINE_FUNCTION Number multiplier(Index entry) const { return values[entry - first]; }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(std::int64_t target, const Number& times,
                                            std::int64_t source) const {
    values[target - first] -= times * Awaited<Number>::read(published + source);
  }

  KOKKOS_FORCEINLINE_FUNCTION int finish(Index pivot, Index row, bool cholesky) const {
    return Scalars<Number>{values}.finish(pivot - first, row, cholesky);
  }
};

/// What a launch finds.
struct Outcome {
  std::int64_t first_fault;
  std::int64_t has_large_entries;  ///< 1 if one may not be finite as the stored type
};

template <class Exec, class Index, class Number, int in_flight = tuning::steps_in_flight,
          int rounds = tuning::rounds_in_flight, int resident = tuning::resident_row_groups>
struct EliminateBatches : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int steps = min(in_flight, L::width);
  static constexpr int team_groups = tuning::team_groups;
  static constexpr int resident_groups =
      sizeof(Number) + sizeof(Index) > 12 ? resident / 2 : resident;

  struct Shared {
    static constexpr int entries =
        groups_in_team<Exec>(team_groups) * L::width * tuning::held_per_lane;

    Number values[entries];
    Index columns[entries];
    std::uint32_t ticket;
  };
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;

  const RowBatch* batches;
  std::int64_t count;
  const Index* rows;  ///< the caller's row in each slot
  FactorRows<Index> f;
  StartValues<Number, Index> start;
  Number* factors;    ///< all unwritten at the launch
  Number* long_rows;  ///< as large as `factors`, for the rows that scratch cannot hold
  RealOf<Number> surely_fits;
  Outcome* outcome;
  TeamTickets tickets = {};

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member member(group, scratch);
    const std::int64_t number = tickets.draw<Exec>(member, member.shared.ticket);
    if (number >= count) return;
    const RowBatch batch = load_whole(batches + number);
    const int which = L::id() >> batch.lane_shift;
    const Lane lane{f.own(rows[batch.first_slot + min(which, batch.rows - 1)]),
                    L::id() & ((1 << batch.lane_shift) - 1), 1 << batch.lane_shift};
    const Index first = f.offsets[lane.row];
    const Index length = which < batch.rows ? f.offsets[lane.row + 1] - first : 0;
    const Index* const gate = batch.gate > 0 ? rows + (batch.first_slot - batch.gate) : nullptr;
    if (batch.is_long)
      return eliminate(lane, {long_rows + first, f.columns + first, first, length, factors}, gate);
    const int place = (member.thread - lane.part) * tuning::held_per_lane;
    SPALIER_UNROLL
    for (int u = 0; u < tuning::held_per_lane; ++u) {
      const int k = lane.part + u * lane.parts;
      if (k < length) member.shared.columns[place + k] = f.columns[first + k];
    }
    eliminate(lane,
              {member.shared.values + place, member.shared.columns + place, first, length, factors},
              gate);
  }

 private:
  using Row = HeldRow<Number, Index>;
  using Work = Elimination<Index, Row>;
  using Entry = Awaited<Number>;

  struct Lane {
    Index row;
    int part;   ///< its place among the row's lanes
    int parts;  ///< at least `steps`
  };

  /// What a lane does in the steps that are in flight.
  struct Flight {
    Index firsts[steps];           ///< the lane's first entry in each step's row of U
    Index targets[steps][rounds];  ///< the places in the held row, or -1
    Entry sources[steps][rounds];
    Entry pivot;
    Entry mirror;  ///< Cholesky's dividend
  };

  KOKKOS_FORCEINLINE_FUNCTION void eliminate(const Lane& lane, const Row& held,
                                             const Index* gate) const {
    const Work work{f, held, start.cholesky, &outcome->first_fault};
    const Index lower = held.length > 0 ? f.diagonals[lane.row] - held.first : 0;
    load_row(lane, held);
    if (start.changes_diagonal() && held.length > 0 && lane.part == lower % lane.parts)
      held.values[lower] = start.on_diagonal(held.values[lower]);
    L::barrier();

    // The steps are counted back from the last, which is the likeliest to wait, so that the last
    // flight is a full one.
    const Index most = L::max(lower);
    const int top_half =
        1 << highest_bit(static_cast<unsigned>(min<Index>(L::max(held.length), max_index<int>)));
    SPALIER_NO_UNROLL
    for (Index left = most > 0 ? (most - 1) | (lane.parts - 1) : -1; left >= 0;
         left -= lane.parts) {
      const Index own = lower - left - 1 + lane.part;
      Step<Index> step{};
      if (own >= 0) step = work.step_at(lane.row, held.first + own);
      SPALIER_NO_UNROLL
      for (int from = 0; from < lane.parts; from += steps) {
        if (left - from - steps + 1 >= most) continue;
        const bool divides = own >= 0 && lane.part >= from && lane.part < from + steps;
        Flight flight;
        match(lane, held, step, from, top_half, flight);
        wait(lane, step, divides, flight, gate);
        subtract(lane, work, step, divides, from, flight);
      }
    }
    if (held.length > 0 && lane.part == 0) work.finish(lane.row);
    L::barrier();
    publish_row(lane, held);
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_row(const Lane& lane, const Row& held) const {
    constexpr int unroll = tuning::held_per_lane;
    SPALIER_NO_UNROLL
    for (std::int64_t k = lane.part; k < held.length; k += unroll * lane.parts) {
      Number values[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        values[u] = start[held.first + min<std::int64_t>(k + u * lane.parts, held.length - 1)];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (k + u * lane.parts < held.length) held.values[k + u * lane.parts] = values[u];
      }
    }
  }

  /// Finds the targets of the steps that the lanes from `from` on own. All its bisections run side
  /// by side.
  KOKKOS_FORCEINLINE_FUNCTION void match(const Lane& lane, const Row& held, const Step<Index>& step,
                                         int from, int top_half, Flight& flight) const {
    Index columns[steps][rounds];
    SPALIER_UNROLL
    for (int s = 0; s < steps; ++s) {
      const int owner = L::id() - lane.part + from + s;
      const Index begin = L::shuffle(step.sources.begin, owner);
      const Index size = L::shuffle(step.sources.size(), owner);
      flight.firsts[s] = begin + min<Index>(lane.part, size);
      SPALIER_UNROLL
      for (int r = 0; r < rounds; ++r) {
        const int k = lane.part + r * lane.parts;
        columns[s][r] = k < size ? f.columns[begin + k] : -1;
        flight.targets[s][r] = 0;
      }
    }
    const Index last = max<Index>(held.length, 1) - 1;
    SPALIER_UNROLL
    for (int r = 0; r < rounds; ++r) {
      bool has_any = false;
      SPALIER_UNROLL
      for (int s = 0; s < steps; ++s) has_any |= columns[s][r] >= 0;
      SPALIER_NO_UNROLL
      for (int half = L::ballot(has_any) != 0 ? top_half : 0; half > 0; half /= 2) {
        SPALIER_UNROLL
        for (int s = 0; s < steps; ++s) {
          const Index probe = flight.targets[s][r] + min<Index>(half, last - flight.targets[s][r]);
          if (held.columns[probe] <= columns[s][r]) flight.targets[s][r] = probe;
        }
      }
      SPALIER_UNROLL
      for (int s = 0; s < steps; ++s) {
        if (columns[s][r] < 0 || held.columns[flight.targets[s][r]] != columns[s][r])
          flight.targets[s][r] = -1;
      }
    }
  }

  /// A row that is early first waits at its gate, so that its polls do not slow those that matter.
  KOKKOS_FORCEINLINE_FUNCTION void wait(const Lane& lane, const Step<Index>& step, bool divides,
                                        Flight& flight, const Index*& gate) const {
    flight.pivot = Entry::if_needed(divides);
    flight.mirror = Entry::if_needed(divides && start.cholesky);
    SPALIER_UNROLL
    for (int k = 0; k < steps * rounds; ++k)
      flight.sources[k / rounds][k % rounds] =
          Entry::if_needed(flight.targets[k / rounds][k % rounds] >= 0);
    for (;;) {
      flight.pivot.poll(factors + step.pivot);
      flight.mirror.poll(factors + step.sources.begin);
      SPALIER_UNROLL
      for (int k = 0; k < steps * rounds; ++k) {
        flight.sources[k / rounds][k % rounds].poll(factors + flight.firsts[k / rounds] +
                                                    k % rounds * lane.parts);
      }
      bool is_missing = flight.pivot.is_missing() | flight.mirror.is_missing();
      SPALIER_UNROLL
      for (int k = 0; k < steps * rounds; ++k)
        is_missing |= flight.sources[k / rounds][k % rounds].is_missing();
      if (!must_poll_again<Exec>(is_missing)) return;
      if (gate != nullptr) wait_at(factors + f.diagonals[f.own(*gate)]);
      gate = nullptr;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void wait_at(const Number* pivot) {
    Entry entry = Entry::if_needed(true);
    for (entry.poll(pivot); must_poll_again<Exec>(entry.is_missing()); entry.poll(pivot)) {
      if (SPALIER_IN_DEVICE_PASS != 0) pause_for(tuning::pause_ns);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(const Lane& lane, const Work& work,
                                            const Step<Index>& step, bool divides, int from,
                                            const Flight& flight) const {
    const Row& held = work.algebra;
    const Index covered = rounds * lane.parts;
    const bool has_rest = L::ballot(divides && step.sources.size() > covered) != 0;
    SPALIER_UNROLL
    for (int s = 0; s < steps; ++s) {
      const int owner = L::id() - lane.part + from + s;
      Number times(0);
      if (divides && L::id() == owner) {
        Number& entry = held.values[step.entry - held.first];
        times = entry =
            quotient(start.cholesky ? conjugate_if(true, flight.mirror.number()) : entry,
                     flight.pivot.number());
      }
      times = L::shuffle(times, owner);
      SPALIER_UNROLL
      for (int r = 0; r < rounds; ++r) {
        if (flight.targets[s][r] >= 0)
          held.values[flight.targets[s][r]] -= times * flight.sources[s][r].number();
      }
      L::barrier();
      if (!has_rest) continue;
      Step<Index> rest = L::shuffle(step, owner);
      rest.sources.begin += min(covered, rest.sources.size());
      if (rest.sources.size() > 0) work.update(rest, lane.part, lane.parts);
      L::barrier();
    }
  }

  /// From the end, since only the diagonal and what follows it are waited for.
  KOKKOS_FORCEINLINE_FUNCTION void publish_row(const Lane& lane, const Row& held) const {
    bool fits = true;
    for (Index k = held.length - 1 - lane.part; k >= 0; k -= lane.parts) {
      const Number value = held.values[k];
      Entry::publish(factors + held.first + k, value);
      fits &= is_finite(value);
      for (int part = 0; part < parts_in<Number>; ++part)
        fits &= ::fabs(part_of(value, part)) <= surely_fits;
    }
    if (!fits) store_relaxed(&outcome->has_large_entries, std::int64_t{1});
  }
};

}  // namespace spalier::detail::factor
