// The two solves of an application on a GPU, where levels are few and wide, as in colored order.
// Their time is then that of moving the factors, and not of waiting for levels.
//
// So this kernel leaves out what shortens the waits of the general one (ops/solve/gpu/), and more
// lane groups fit a multiprocessor. A group takes one task, and polls its unknowns in cells. The
// first solve writes nothing but its cells, and the second takes its right-hand side from those.
// Each empties the other's cells.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>
#include <spalier/kernels/levels/gpu/team_tickets.hpp>
#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/ops/solve/gpu/cell.hpp>
#include <spalier/ops/solve/pivot.hpp>

namespace spalier::detail::factor {

/// One triangle of a pair.
template <class Value, class Index>
struct PairedTriangle {
  TaskArrays<Index> t;
  std::int64_t tasks;
  const Value* values;
  bool is_unit;
};

template <class Exec, class Value, class Index, class Sum>
struct SolveWideLevels : GroupKernel {
  using L = Lanes<Exec>;
  using Unknown = solve::Cell<Sum, 1>;
  using IsShort = void;
  static constexpr int unroll = level_tuning::unroll;
  static constexpr int team_groups = tuning::paired_team_groups;
  static constexpr int resident_groups = is_complex<Sum> || sizeof(Index) > 4
                                             ? tuning::resident_wide_groups * 2 / 3
                                             : tuning::resident_wide_groups;
  using Member = TeamMember<Exec, team_groups, std::uint32_t>;
  static constexpr int scratch_bytes = Member::scratch_bytes;

  PairedTriangle<Value, Index> triangle;
  bool conjugate;
  const Index* origins;  ///< where each slot finds its right-hand side
  const Sum* b;          ///< null in the second solve
  Sum* x;                ///< null in the first
  Unknown* cells;
  Unknown* others;
  TeamTickets tickets = {};

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member member(group, scratch);
    const std::int64_t number = tickets.draw<Exec>(member, member.shared);
    if (number >= triangle.tasks) return;
    const TaskArrays<Index>& t = triangle.t;
    const SolveTask task = load_whole(t.tasks + number);
    if (L::id() == 0 && number + tuning::tasks_ahead < triangle.tasks)
      prefetch_line(t.tasks + number + tuning::tasks_ahead);
    const auto slot = static_cast<Index>(task.slot_of(L::id()));
    const bool leads = L::id() < task.busy_lanes() && task.part_of(L::id()) == 0;
    const Index origin = load<Reuse::once>(origins + slot);
    if (!triangle.is_unit) prefetch_line(triangle.values + t.entries + slot);
    if (x != nullptr) prefetch_line(t.rows + slot);

    Sum sum[1] = {Sum(0)};
    Round round = load_round(task, 0);
    L::issue_loads();
    if (leads && b != nullptr) sum[0] = b[origin];
    if (leads && b == nullptr) others[origin].read(sum);
    SPALIER_NO_UNROLL
    for (Index step = unroll;; step += unroll) {
      sum[0] -= add_round(round);
      if (step >= task.steps) break;
      round = load_round(task, step);
    }
    const Index row = x != nullptr ? load<Reuse::once>(t.rows + slot) : 0;
    const Value pivot =
        triangle.is_unit ? Value() : load<Reuse::once>(triangle.values + t.entries + slot);
    sum[0] = L::sum(sum[0], 1 << task.lane_shift);
    if (!leads) return;
    if (!triangle.is_unit)
      sum[0] = solve::Pivot<Value, Sum>(conjugate_if(conjugate, pivot)).divide_directly(sum[0]);
    publish_words(cells[slot].words, Unknown::holding(sum).words);
    others[x != nullptr ? origin : slot] = Unknown::blank(false);
    if (x != nullptr) x[row] = sum[0];
  }

 private:
  struct Round {
    Index needed[unroll];
    Value values[unroll];
  };

  KOKKOS_FORCEINLINE_FUNCTION Round load_round(const SolveTask& task, Index step) const {
    const int stride = task.busy_lanes();
    const Index count = L::id() < stride ? static_cast<Index>(task.steps) - step : 0;
    const std::int64_t first = task.first_entry + std::int64_t{step} * stride + L::id();
    const Index* const needed = opaque(triangle.t.needed + first);
    const Value* const values = opaque(triangle.values + first);
    Round round;
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      round.needed[u] = u < count ? load<Reuse::once>(needed + u * stride) : triangle.t.padding;
      round.values[u] =
          u < count ? load<Reuse::once>(values + u * stride) : value_cast<Value>(0.0F);
    }
    return round;
  }

  /// Waits for a round's unknowns. Padding is zero times zero.
  KOKKOS_FORCEINLINE_FUNCTION Sum add_round(const Round& round) const {
    Unknown seen[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u)
      seen[u] = Unknown::blank(round.needed[u] == triangle.t.padding);
    bool is_waiting = false;
    do {
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (!seen[u].is_filled()) poll_words(cells[round.needed[u]].words, seen[u].words);
      }
      is_waiting = false;
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) is_waiting |= !seen[u].is_filled();
    } while (must_poll_again<Exec>(is_waiting));
    Sum total(0);
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      Sum unknown[1];
      seen[u].read(unknown);
      total += multiply<Sum>(conjugate_if(conjugate, round.values[u]), unknown[0]);
    }
    return total;
  }
};

template <class Index>
struct FindSlot {
  const Index* rows;
  const Index* slots;
  Index* to;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const { to[slot] = slots[rows[slot]]; }
};

/// For each slot of the second triangle, that of the same row in the first. Empty if the general
/// kernel suits them better. Waits.
template <class Exec, class Index>
Array<Index> link_pair(const Exec& exec, const LevelLayout<Exec, Index>& first,
                       const LevelLayout<Exec, Index>& second) {
  const auto is_wide = [](const LevelLayout<Exec, Index>& layout) {
    const std::int64_t width = layout.tasks() / layout.levels();
    return layout.level_tasks() == nullptr &&
           width > (layout.levels() <= tuning::few_levels ? level_tuning::narrow_level_tasks
                                                          : tuning::wide_level_tasks);
  };
  if (!is_wide(first) || !is_wide(second)) return {};
  const std::int64_t rows = first.arrays().slots;
  const auto slots = allocate<Index>("spalier::factor::slots", exec, rows);
  const auto links = allocate<Index>("spalier::factor::links", exec, rows);
  for_each("spalier::factor::slots", exec, rows,
           InvertOrder<Index>{first.arrays().rows, slots.data()});
  for_each("spalier::factor::links", exec, rows,
           FindSlot<Index>{second.arrays().rows, slots.data(), links.data()});
  fence(exec, "spalier::factor::links");
  return links;
}

/// x = second⁻¹ first⁻¹ b, with the links of link_pair. x may be b.
template <class Exec, class Value, class Index, class Sum>
void solve_pair(const Exec& exec, const PairedTriangle<Value, Index>& first,
                const PairedTriangle<Value, Index>& second, const Index* links, bool conjugate,
                const Sum* b, Sum* x, Workspace& workspace) {
  using Kernel = SolveWideLevels<Exec, Value, Index, Sum>;
  using Unknown = typename Kernel::Unknown;
  constexpr std::int64_t line = 128 / sizeof(Unknown);  // the counter's
  auto* const zeros = workspace.zeroed<Unknown>(exec, line + first.t.slots);
  auto* const counter = reinterpret_cast<std::uint32_t*>(zeros);
  Unknown* const cells[] = {zeros + line, workspace.scratch<Unknown>(exec, first.t.slots)};
  for_each_ticket("spalier::factor::first_solve", exec, first.tasks, counter,
                  Kernel{{}, first, conjugate, first.t.rows, b, nullptr, cells[0], cells[1]});
  for_each_ticket("spalier::factor::second_solve", exec, second.tasks, counter,
                  Kernel{{}, second, conjugate, links, nullptr, x, cells[1], cells[0]});
}

}  // namespace spalier::detail::factor
