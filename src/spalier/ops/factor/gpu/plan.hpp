// Builds the parcels and the moves of parcels.hpp, so that the numeric phase need not search.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>
#include <spalier/ops/factor/elimination.hpp>
#include <spalier/ops/factor/gpu/parcels.hpp>
#include <spalier/portable/capacity.hpp>

namespace spalier::detail::factor {

/// A lane group finds the fewest lanes for a row with which each parcel of a task fits the scratch.
template <class Exec, class Index>
struct MeasureParcels : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int resident_groups = 64;

  TaskArrays<Index> t;
  FactorRows<Index> f;
  int most_entries;
  unsigned char* lane_shifts;
  std::int64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const SolveTask task = t.tasks[number];
    const Index row = f.own(t.rows[task.first_slot + min<int>(L::id(), task.rows - 1)]);
    const Index length = L::id() < task.rows ? f.offsets[row + 1] - f.offsets[row] : 0;
    int entries = static_cast<int>(min<Index>(length, most_entries + 1));
    int shift = floor_log2(L::width);
    for (; shift > 0 && (L::width >> shift) < task.rows; --shift) {
      entries += L::shuffle(entries, L::id() ^ (L::width >> shift));
      if (L::ballot(entries > most_entries) != 0) break;
    }
    if (L::id() != 0) return;
    lane_shifts[number] = static_cast<unsigned char>(shift);
    counts[number] = divide_up(task.rows, L::width >> shift);
  }
};

template <class Exec>
struct ListParcels {
  const SolveTask* tasks;
  const unsigned char* lane_shifts;
  const std::int64_t* firsts;
  RowParcel* parcels;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const SolveTask task = tasks[number];
    const int rows = Lanes<Exec>::width >> lane_shifts[number];
    for (int first = 0; first < task.rows; first += rows) {
      parcels[firsts[number] + first / rows] = {task.first_slot + first, 0, 0,
                                                min(rows, task.rows - first), lane_shifts[number]};
    }
  }
};

/// A lane group takes a parcel, and each lane a step at a time, whose two stretches it merges. The
/// kernel runs twice: to count the rounds, and to write the moves.
template <class Exec, class Index>
struct PlanParcel : GroupKernel {
  using L = Lanes<Exec>;
  using Lane = ParcelLane<Exec, Index>;
  static constexpr int resident_groups = 48;

  RowParcel* parcels;
  const Index* rows;
  FactorRows<Index> f;
  bool cholesky;
  std::int64_t most_moves_per_entry;
  unsigned char* step_rounds;    ///< for each entry of the pattern
  std::int64_t* parcel_flights;  ///< their number in the first run, and their place in the second
  std::int64_t* any_unplanned;
  Flight* flights;  ///< null in the first run, and zeros before the second

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const RowParcel parcel = parcels[number];
    if (flights != nullptr && parcel.rounds <= 0) return;
    const Lane lane(parcel, rows, f);
    flights == nullptr ? count(number, lane) : write(number, lane, parcel.rounds);
  }

 private:
  /// Calls visit(source, target) for each move of a step.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_move(const Lane& lane, Step<Index> step,
                                             const Visit& visit) const {
    if (cholesky) visit(step.sources.begin - step.pivot, step.entry - lane.first);
    visit(0, step.entry - lane.first);
    Index source = step.sources.begin;
    Index target = step.targets.begin;
    while (source < step.sources.end && target < step.targets.end) {
      const Index from = f.columns[source];
      const Index to = f.columns[target];
      if (from == to) visit(source - step.pivot, target - lane.first);
      source += from <= to ? 1 : 0;
      target += to <= from ? 1 : 0;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void count(std::int64_t number, const Lane& lane) const {
    bool fits = lane.length <= min(Move::no_target, held_entries<Exec>);
    int rounds = 0;
    for (Index k = lane.part; k < lane.steps && fits; k += lane.parts) {
      const Step<Index> step = step_at(f, cholesky, lane.row, lane.first + k);
      fits = step.sources.end - step.pivot <= Move::most_source + 1;
      int moves = lane.parts - 1;
      if (fits) each_move(lane, step, [&](Index /*source*/, Index /*target*/) { ++moves; });
      step_rounds[step.entry] =
          static_cast<unsigned char>(moves >> highest_bit(static_cast<unsigned>(lane.parts)));
      rounds += step_rounds[step.entry];
    }
    rounds = L::max(L::sum(rounds, lane.parts));
    const std::int64_t entries = L::sum(fits && lane.part == 0 ? static_cast<int>(lane.length) : 0);
    const std::int64_t allowed = min(most_moves_per_entry, tuning::spare_moves + entries) * entries;
    const bool is_planned =
        L::ballot(!fits) == 0 && round_up(rounds, Flight::rounds) * L::width <= allowed;
    if (L::id() != 0) return;
    parcels[number].rounds = is_planned ? rounds : RowParcel::unplanned;
    parcel_flights[number] = is_planned ? divide_up(rounds, Flight::rounds) : 0;
    if (!is_planned) store_relaxed(any_unplanned, std::int64_t{1});
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(std::int64_t number, const Lane& lane, int rounds) const {
    const int first_lane = L::id() - lane.part;
    Flight* const mine = flights + parcel_flights[number] * L::width + first_lane;
    if (L::id() == 0) parcels[number].first_flight = parcel_flights[number];
    int end = static_cast<int>(round_up(rounds, Flight::rounds));
    // From the last step on, so that the lists end together.
    for (Index k = lane.steps - 1 - lane.part; L::ballot(k >= 0) != 0; k -= lane.parts) {
      const int later = L::running_sum(k >= 0 ? int{step_rounds[lane.first + k]} : 0, first_lane);
      const int opening = end - later;
      end -= L::shuffle(later, first_lane + lane.parts - 1);
      if (k < 0) continue;
      int round = opening;
      int part = 0;
      const auto put = [&](Index source, Index target) {
        mine[round / Flight::rounds * L::width + part].moves[round % Flight::rounds] =
            Move::pack(round == opening, static_cast<int>(source), static_cast<int>(target));
        part = (part + 1) & (lane.parts - 1);
        round += part == 0 ? 1 : 0;
      };
      each_move(lane, step_at(f, cholesky, lane.row, lane.first + k), put);
      for (int idle = round == opening ? lane.parts - part : 0; idle > 0; --idle)
        put(0, Move::no_target);
    }
  }
};

template <class Exec, class Index>
class Plan {
 public:
  /// `lower` is the layout of L, with the caller's numbers for its rows. Waits.
  Plan(const Exec& exec, const LevelLayout<Exec, Index>& lower, const FactorRows<Index>& f,
       std::int64_t entries, bool cholesky);

  const Array<RowParcel>& parcels() const { return parcels_; }
  const Flight* flights() const { return flights_.data(); }
  bool has_unplanned_parcels() const { return has_unplanned_parcels_; }
  std::int64_t bytes() const { return parcels_.bytes() + flights_.bytes(); }

 private:
  Array<RowParcel> parcels_;
  Array<Flight> flights_;
  bool has_unplanned_parcels_;
};

template <class Exec, class Index>
Plan<Exec, Index>::Plan(const Exec& exec, const LevelLayout<Exec, Index>& lower,
                        const FactorRows<Index>& f, std::int64_t entries, bool cholesky) {
  const TaskArrays<Index> t = lower.arrays();
  // Each array serves the tasks and then the parcels. Neither outnumber the rows or the entries.
  const auto memory = allocate<std::int64_t>("spalier::factor::planning", exec,
                                             t.slots + 1 + divide_up(entries, 8));
  std::int64_t* const any_unplanned = memory.data();
  std::int64_t* const counts = any_unplanned + 1;
  auto* const bytes = reinterpret_cast<unsigned char*>(counts + t.slots);

  const bool is_wide = lower.tasks() / lower.levels() > tuning::wide_level_tasks;
  const int most_entries =
      Lanes<Exec>::width * (is_wide ? tuning::held_per_lane : tuning::held_in_narrow_levels);
  for_each_group("spalier::factor::measure_parcels", exec, lower.tasks(),
                 MeasureParcels<Exec, Index>{{}, t, f, most_entries, bytes, counts});
  parcels_ = allocate<RowParcel>(
      "spalier::factor::parcels", exec,
      exclusive_scan("spalier::factor::place_parcels", exec, counts, lower.tasks()));
  for_each("spalier::factor::parcels", exec, lower.tasks(),
           ListParcels<Exec>{t.tasks, bytes, counts, parcels_.data()});

  fill_with_zeros(exec, any_unplanned, 1);
  PlanParcel<Exec, Index> kernel{
      {},     parcels_.data(), t.rows,
      f,      cholesky,        memory_bytes(exec) / tuning::plan_share / (2 * entries),
      bytes,  counts,          any_unplanned,
      nullptr};
  for_each_group("spalier::factor::count_moves", exec, parcels_.size(), kernel);
  const std::int64_t count =
      exclusive_scan("spalier::factor::place_moves", exec, counts, parcels_.size());
  flights_ = allocate_zeros<Flight>("spalier::factor::moves", exec, count * Lanes<Exec>::width);
  kernel.flights = flights_.data();
  if (count > 0) for_each_group("spalier::factor::write_moves", exec, parcels_.size(), kernel);
  has_unplanned_parcels_ = read_on_host(exec, any_unplanned) != 0;
}

}  // namespace spalier::detail::factor

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_FACTOR_PLAN(linkage, Exec, Index) \
  linkage template class factor::Plan<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_FACTOR_PLAN, extern)
}  // namespace spalier::detail
