// How the numeric phase shares out rows on a GPU. A *batch* is the rows of one lane group. They are
// part of one task of the solve with L, so none needs another. But a row gets more lanes than in
// the solve, since they also cover the rows of U that it subtracts.
#pragma once

#include <spalier/kernels/levels/gpu/level_layout.hpp>
#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>

namespace spalier::detail::factor {

struct alignas(16) RowBatch {
  std::int64_t first_slot;
  int gate;  ///< as in SolveTask
  std::int16_t rows;
  std::int8_t lane_shift;  ///< log2 of the neighbouring lanes that share a row
  bool is_long;            ///< whether a row may exceed its lanes' share of the scratch
};

template <class Exec, class Index>
struct CutBatches {
  enum { batches, long_batches };
  using value_type = Counts<2>;
  static constexpr int width = Lanes<Exec>::width;

  TaskArrays<Index> t;
  FactorRows<Index> f;
  RowBatch* to;  ///< null while they are counted

  KOKKOS_FUNCTION void operator()(std::int64_t number, value_type& sums, bool is_final) const {
    const SolveTask task = t.tasks[number];
    std::int64_t longest = 0;
    for (int k = 0; k < task.rows; ++k) {
      const Index row = f.own(t.rows[task.first_slot + k]);
      longest = max<std::int64_t>(longest, f.offsets[row + 1] - f.offsets[row]);
    }
    std::int8_t shift = 0;
    while (1 << shift < width &&
           (1 << shift < tuning::steps_in_flight || tuning::entries_per_lane << shift < longest))
      ++shift;
    const bool is_long = longest > tuning::held_per_lane << shift;
    for (int first = 0; first < task.rows; first += width >> shift, ++sums[batches]) {
      sums[long_batches] += is_long ? 1 : 0;
      if (!is_final || to == nullptr) continue;
      const bool has_gate = task.gate > 0 && task.gate <= max_index<int> - first;
      to[sums[batches]] = {task.first_slot + first, has_gate ? task.gate + first : 0,
                           static_cast<std::int16_t>(min(width >> shift, task.rows - first)), shift,
                           is_long};
    }
  }
};

struct RowBatches {
  Array<RowBatch> all;
  bool has_long_rows = false;

  /// `lower` is the layout of L, with the caller's numbers for its rows. Waits.
  template <class Exec, class Index>
  static RowBatches of(const Exec& exec, const LevelLayout<Exec, Index>& lower,
                       const FactorRows<Index>& f) {
    using Cut = CutBatches<Exec, Index>;
    const auto cut_into = [&](RowBatch* to) {
      return scan("spalier::factor::batches", exec, lower.tasks(), Cut{lower.arrays(), f, to});
    };
    const auto total = cut_into(nullptr);
    const auto batches = allocate<RowBatch>("spalier::factor::batches", exec, total[Cut::batches]);
    cut_into(batches.data());
    return {batches, total[Cut::long_batches] > 0};
  }
};

}  // namespace spalier::detail::factor
