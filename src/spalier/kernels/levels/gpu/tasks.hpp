// How a triangle is laid out for the GPU's solve.
//
// The rows are sorted by level, and within it by their *shape*; a row's place is its *slot*. A
// *task* is as many rows of one level and shape as fill a lane group, so no lane ever waits for
// another of its group. A *job* is the consecutive tasks of one team: one for each of its groups
// where levels are wide, and a long chain where they are narrow.
#pragma once

#include <spalier/kernels/levels/gpu/tuning.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail {

/// The lanes of a row, and the entries that each of them takes, as one small number.
template <class Exec>
struct RowShape {
  /// Rows that need more than one round have a group each, and share the last shape.
  static constexpr int steps_told_apart = level_tuning::unroll + 2;
  static constexpr int count = (floor_log2(Lanes<Exec>::width) + 1) * steps_told_apart;
  static constexpr int bits = floor_log2(count - 1) + 1;

  KOKKOS_INLINE_FUNCTION static int of(std::int64_t length) {
    int shift = 0;
    while ((1 << shift) < Lanes<Exec>::width && (level_tuning::unroll << shift) < length) ++shift;
    return shift * steps_told_apart +
           static_cast<int>(min<std::int64_t>(divide_up(length, 1 << shift), steps_told_apart - 1));
  }

  KOKKOS_INLINE_FUNCTION static int lane_shift(int shape) { return shape / steps_told_apart; }
  KOKKOS_INLINE_FUNCTION static int task_rows(int shape) {
    return Lanes<Exec>::width >> lane_shift(shape);
  }
};

/// The rows that one lane group solves. Their entries are stored step by step, with one for each
/// busy lane. The pivots are apart.
struct alignas(16) SolveTask {
  std::int64_t first_entry;
  std::int64_t first_slot;
  std::int64_t steps;
  int gate;  ///< unless 0, the task first waits for the slot this far before its own
  std::int16_t rows;
  std::int16_t lane_shift;  ///< log2 of the neighbouring lanes that share a row

  KOKKOS_FORCEINLINE_FUNCTION int busy_lanes() const { return rows << lane_shift; }

  /// The slot of a lane's row. An idle lane gets the task's last slot.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t slot_of(int lane) const {
    return first_slot + min<int>(lane >> lane_shift, rows - 1);
  }

  /// A lane's place among the lanes of its row.
  KOKKOS_FORCEINLINE_FUNCTION int part_of(int lane) const { return lane & ((1 << lane_shift) - 1); }
};

/// A job closes once its tasks weigh this much. No task weighs less than its rows.
template <class Exec>
inline constexpr int job_weight = level_tuning::chain_rows_per_lane* Lanes<Exec>::width;

/// The tasks of a job in a wide level: one for each group, or several for a lone lane.
template <class Exec>
inline constexpr int wide_job_tasks = Lanes<Exec>::width > 1
                                          ? groups_in_team<Exec>(level_tuning::team_groups)
                                          : level_tuning::team_groups;

/// The weight of a task in a wide level.
template <class Exec>
inline constexpr int wide_task_weight = job_weight<Exec> / wide_job_tasks<Exec>;
static_assert(level_tuning::chain_rows_per_lane % level_tuning::team_groups == 0);

/// The most rows in a job.
template <class Exec>
inline constexpr int job_slots = job_weight<Exec> + Lanes<Exec>::width;

template <class Index>
struct TaskArrays {
  static constexpr Index padding = -1;

  const SolveTask* tasks;
  const std::int64_t* job_tasks;  ///< where each job begins, and the last one ends
  const Index* rows;              ///< the row in each slot
  const Index* needed;            ///< the slot that each entry needs, or padding
  std::int64_t slots;
  std::int64_t entries;  ///< the number of entries, whose values precede each slot's pivot
};

}  // namespace spalier::detail
