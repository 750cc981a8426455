// Solves on the layout of tasks.hpp, in one launch. Rows wait for their unknowns and not at a
// barrier, which the field calls a sync-free solve: see Liu, Li, Hogg, Duff and Vinter, "A
// Synchronization-Free Algorithm for Parallel Sparse Triangular Solves". Unlike there, the rows are
// first sorted by level.
//
// A team draws a ticket for a job, and its lane groups take the job's tasks in turn. A group loads
// its entries first, and then polls the unknowns that they need: in the team's scratch if they are
// of this job, and in the workspace if not. Along a chain of narrow levels the groups thus read
// several levels ahead, and a level costs one trip to scratch.
//
// Several columns are cut into *tiles*, of which a lane carries one, and a job takes a team for
// each tile of a *band*. In a chain each team keeps to its tile. In a wide level the tiles of a row
// go to neighbouring lanes, which then read and write whole cache lines.
//
// No order of teams is assumed. A task needs only earlier tasks, whose tickets have been drawn, so
// the earliest unfinished one can always run. Sums have a fixed order and use no atomics, so every
// run gives the same bits.
//
// Where waiting is not safe, the same kernel is launched for each level, and finds all that it
// needs at the first poll. That is level scheduling.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>
#include <spalier/ops/solve/gpu/cell.hpp>
#include <spalier/ops/solve/gpu/cell_store.hpp>
#include <spalier/ops/solve/operands.hpp>
#include <spalier/ops/solve/pivot.hpp>

namespace spalier::detail::solve {

template <class Exec, class Value, class Index, class Sum, int columns>
struct SolveTasks : GroupKernel {
  using L = Lanes<Exec>;
  using Unknowns = Cell<Sum, columns>;
  static constexpr int unroll = level_tuning::unroll;

  struct Shared {
    Unknowns cells[job_slots<Exec>];
    std::uint32_t ticket;
  };
  static constexpr int team_groups = level_tuning::team_groups;
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;
  static constexpr int resident_groups =
      sizeof(Unknowns) > 8 ? gpu_tuning::resident_tile_groups : gpu_tuning::resident_groups;

  TaskArrays<Index> t;
  const Value* values;
  System<Sum> system;
  Bands bands;
  bool waits;  ///< if false, the launch solves one level: [first_task, last_task)
  std::int64_t first_task;
  std::int64_t last_task;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member member(group, scratch);
    const int in_band = bands.count.divide(static_cast<int>(member.team));
    const int band = static_cast<int>(member.team) - in_band * bands.count.value();
    const std::uint32_t ticket = waits ? draw(member, band) : in_band;
    const int shift = bands.tile_shift;
    const std::int64_t job = Bands::number_of(ticket) >> shift;
    const int share = Bands::number_of(ticket) & ((1 << shift) - 1);
    const std::int64_t first = waits ? t.job_tasks[job] : first_task + job * Member::groups;
    const std::int64_t last = waits ? t.job_tasks[job + 1] : min(first + Member::groups, last_task);

    const bool keeps_tile = shift == 0 || last - first > Member::groups;
    // Unless a team keeps to its tile, the groups of the job's teams take the tasks in order,
    // several to a task.
    const int piece = share * Member::groups + member.rank;
    std::int64_t number = first + (keeps_tile ? member.rank : piece >> shift);
    if (number >= last) return;
    const Index first_of_job = waits && keeps_tile ? t.tasks[first].first_slot : t.slots;
    SPALIER_NO_UNROLL
    for (; number < last; number += Member::groups) {
      const SolveTask task = load_whole(t.tasks + number);
      int lane = L::id();
      int tile = share;
      if (!keeps_tile) {
        const int thread = (piece & ((1 << shift) - 1)) * L::width + L::id();
        lane = thread >> (task.lane_shift + shift) << task.lane_shift | task.part_of(thread);
        tile = thread >> task.lane_shift & ((1 << shift) - 1);
      }
      solve(task, lane, (std::int64_t{band} * columns << shift) + tile,
            {bands.cells<Unknowns>(band, ticket) + tile,
             bands.next_cells<Unknowns>(band, ticket) + tile, shift, member.shared.cells,
             first_of_job});
    }
  }

 private:
  /// Other tiles read the same entries soon after.
  static constexpr Reuse reuse = columns == 1 ? Reuse::once : Reuse::often;

  /// Where a tile's unknowns are.
  struct Places {
    Unknowns* all;
    Unknowns* of_next_solve;
    int shift;
    Unknowns* of_job;
    Index first_of_job;

    KOKKOS_FORCEINLINE_FUNCTION const Unknowns* nearest(Index slot) const {
      return slot >= first_of_job ? of_job + (slot - first_of_job)
                                  : all + (std::int64_t{slot} << shift);
    }
  };

  /// A lane's entries of one round.
  struct Round {
    Index needed[unroll];
    Value values[unroll];
  };

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t draw(const Member& member, int band) const {
    if (member.thread == 0) member.shared.ticket = bands.draw(band);
    SPALIER_UNROLL
    for (int done = 0; done < job_slots<Exec>; done += Member::threads) {
      if (done + member.thread < job_slots<Exec>)
        member.shared.cells[done + member.thread] = Unknowns::blank(false);
    }
    L::team_barrier();
    return L::shuffle(member.shared.ticket, 0);
  }

  /// Does the work of the task's `lane`. The columns of a tile are a band's tiles apart.
  KOKKOS_FORCEINLINE_FUNCTION void solve(SolveTask task, int lane, std::int64_t column,
                                         const Places& places) const {
    const Sum alpha = system.alpha.get().value;
    const bool is_zero = equals(alpha, 0);
    if (is_zero) task.steps = 0;
    const std::int64_t slot = task.slot_of(lane);
    const bool leads = lane < task.busy_lanes() && task.part_of(lane) == 0;
    const std::int64_t row = load<reuse>(t.rows + slot);
    const Value diagonal = load<reuse>(values + t.entries + slot);
    Round round = load_round(task, lane, 0);
    L::issue_loads();

    // Only the lane that will write a row of x reads that of b, which it may be.
    const auto owns = [&](int c) { return leads && column + (c << places.shift) < system.x.cols; };
    Sum b[columns];
    Sum sums[columns];
    SPALIER_UNROLL
    for (int c = 0; c < columns; ++c) {
      b[c] = owns(c) && !is_zero ? system.b(row, column + (c << places.shift)) : Sum(0);
      sums[c] = Sum(0);
    }
    if (waits && leads)
      publish_words(places.of_next_solve[slot << places.shift].words, Unknowns::blank(false).words);
    const Pivot<Value, Sum> pivot(conjugate_if(system.conjugate, diagonal));
    if (task.gate != 0) wait_for(places.nearest(static_cast<Index>(task.first_slot - task.gate)));
    SPALIER_NO_UNROLL
    for (std::int64_t step = unroll;; step += unroll) {
      add_round(round, places, sums);
      if (step >= task.steps) break;
      round = load_round(task, lane, step);
    }
    SPALIER_NO_UNROLL
    for (int span = 1 << task.lane_shift; span > 1; span /= 2) {
      SPALIER_UNROLL
      for (int c = 0; c < columns; ++c) sums[c] += L::shuffle(sums[c], L::id() ^ (span / 2));
    }
    SPALIER_UNROLL
    for (int c = 0; c < columns; ++c) sums[c] = times_alpha(alpha, b[c]) - sums[c];
    if (!is_zero) pivot.divide_each(sums);

    if (leads) {
      const Unknowns cell = Unknowns::holding(sums);
      if (slot >= places.first_of_job)
        publish_words(places.of_job[slot - places.first_of_job].words, cell.words);
      publish_words(places.all[slot << places.shift].words, cell.words);
    }
    SPALIER_UNROLL
    for (int c = 0; c < columns; ++c) {
      if (owns(c)) system.x(row, column + (c << places.shift)) = sums[c];
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void wait_for(const Unknowns* cell) {
    Unknowns seen;
    do poll_words(cell->words, seen.words);
    while (must_poll_again<Exec>(!seen.is_filled()));
  }

  KOKKOS_FORCEINLINE_FUNCTION Round load_round(const SolveTask& task, int lane,
                                               std::int64_t step) const {
    const int stride = task.busy_lanes();
    const int count =
        lane < stride ? static_cast<int>(min<std::int64_t>(unroll, task.steps - step)) : 0;
    const std::int64_t first = task.first_entry + step * stride + lane;
    Round round;
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      round.needed[u] = u < count ? load<reuse>(t.needed + first + u * stride) : t.padding;
      round.values[u] =
          u < count ? load<reuse>(values + first + u * stride) : value_cast<Value>(0.0F);
    }
    return round;
  }

  /// Waits for a round's unknowns, and adds its products. Padding is zero times zero.
  KOKKOS_FORCEINLINE_FUNCTION void add_round(const Round& round, const Places& places,
                                             Sum (&sums)[columns]) const {
    Unknowns seen[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) seen[u] = Unknowns::blank(round.needed[u] == t.padding);
    bool is_waiting = false;
    do {
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (!seen[u].is_filled()) poll_words(places.nearest(round.needed[u])->words, seen[u].words);
      }
      is_waiting = false;
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) is_waiting |= !seen[u].is_filled();
    } while (must_poll_again<Exec>(is_waiting));
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      Sum x[columns];
      seen[u].read(x);
      SPALIER_UNROLL
      for (int c = 0; c < columns; ++c)
        sums[c] += multiply<Sum>(conjugate_if(system.conjugate, round.values[u]), x[c]);
    }
  }
};

/// Calls use(the columns of a tile, as a constant) for a solve of that many columns.
template <class Sum, class Use>
void with_solve_tile(std::int64_t columns, const Use& use) {
  if (columns == 1) return use(std::integral_constant<int, 1>());
  use(std::integral_constant<int, gpu_tuning::tile_bytes / sizeof(Sum)>());
}

/// The cells for the next launch of a solve that has `left` of `all` its columns to go, in tiles of
/// `columns`.
template <class Sum, int columns, class Exec, class Index>
Bands next_bands(const Exec& exec, const LevelLayout<Exec, Index>& layout, std::int64_t left,
                 std::int64_t all, CellStore& store) {
  const std::int64_t tiles = divide_up(all, columns);
  const int shift = floor_log2(2 * min<std::int64_t>(tiles, gpu_tuning::band_tiles) - 1);
  return store.bands(exec, layout.arrays().slots, sizeof(Cell<Sum, columns>), shift, layout.jobs(),
                     divide_up(left, columns << shift));
}

template <int columns, class Exec, class Value, class Index, class Sum>
void solve_tiles(const Exec& exec, const LevelLayout<Exec, Index>& layout, const Value* values,
                 const System<Sum>& system, CellStore& store) {
  using Kernel = SolveTasks<Exec, Value, Index, Sum, columns>;
  constexpr int groups = Kernel::Member::groups;
  const TaskArrays<Index> t = layout.arrays();
  for (std::int64_t first = 0; first < system.x.cols;) {
    const Bands bands =
        next_bands<Sum, columns>(exec, layout, system.x.cols - first, system.x.cols, store);
    const std::int64_t teams = std::int64_t{bands.count.value()} << bands.tile_shift;
    const std::int64_t width = min(teams * columns, system.x.cols - first);
    const std::int64_t* const level_tasks = layout.level_tasks();
    Kernel kernel{
        {}, t, values, system.columns(first, width), bands, /*waits=*/level_tasks == nullptr, 0, 0};
    if (kernel.waits)
      for_each_group("spalier::solve::polled", exec, layout.jobs() * groups * teams, kernel);
    for (std::int64_t level = 0; !kernel.waits && level < layout.levels(); ++level) {
      kernel.first_task = level_tasks[level];
      kernel.last_task = level_tasks[level + 1];
      for_each_group("spalier::solve::level", exec,
                     round_up(kernel.last_task - kernel.first_task, groups) * teams, kernel);
    }
    first += width;
  }
}

/// Whether an operand is better solved where it lies than through a panel.
template <class T>
bool suits_levels(const StridedMatrix<T>& operand) {
  return operand.cols == 1 || operand.is_row_major() ||
         operand.rows * operand.cols * std::int64_t{sizeof(T)} < gpu_tuning::staged_bytes;
}

template <class Exec, class Value, class Index, class Sum>
void solve_by_levels(const Exec& exec, const LevelLayout<Exec, Index>& layout, const Value* values,
                     const System<Sum>& system, CellStore& store) {
  with_solve_tile<Sum>(system.x.cols, [&](auto tile) {
    solve_tiles<decltype(tile)::value>(exec, layout, values, system, store);
  });
}

/// Allocates what solve_by_levels would for that many columns.
template <class Sum, class Exec, class Index>
void reserve_for_levels(const Exec& exec, const LevelLayout<Exec, Index>& layout,
                        std::int64_t columns, CellStore& store) {
  with_solve_tile<Sum>(columns, [&](auto tile) {
    next_bands<Sum, decltype(tile)::value>(exec, layout, columns, columns, store);
  });
}

}  // namespace spalier::detail::solve
