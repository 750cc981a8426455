// A triangular solve by blocks on a CPU, on the layout of the scalar solve with a block in the
// place of each value.
#pragma once

#include <spalier/kernels/levels/cpu/each_task.hpp>
#include <spalier/ops/factor/block_system.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/ops/solve/cpu/step_layout.hpp>
#include <spalier/portable/prefetch.hpp>

namespace spalier::detail::factor {

/// With a `known_side` other than 0, the loops unroll and the sums stay in registers.
template <int known_side, class Value, class Index, class Sum>
void solve_block_task(const BlockSystem<Value, Sum> system, const solve::TaskRows<Index>& task) {
  constexpr int room = known_side > 0 ? known_side : largest_side;
  constexpr int line_values = 64 / sizeof(Value);
  const std::int64_t side = known_side > 0 ? known_side : system.side;
  const Value* block = system.values + task.first_entry * side * side;
  const Index* column = task.indices;
  const auto row_times = [&](std::int64_t i, const Sum* x) {
    Sum sum = multiply<Sum>(conjugate_if(system.conjugate, block[i * side]), x[0]);
    for (std::int64_t j = 1; j < side; ++j)
      sum += multiply<Sum>(conjugate_if(system.conjugate, block[i * side + j]), x[j]);
    return sum;
  };
  const auto prefetch = [&] {
    for (std::int64_t k = 0; k < side * side; k += line_values)
      prefetch_ahead(block + k, tuning::prefetch_distance);
  };
  for (std::int64_t done = 0; done < task.count; ++done, ++column, block += side * side) {
    const Index* const pivot = column + task.lengths[done];
    Sum rest[room] = {};
    for (std::int64_t i = 0; i < side; ++i) rest[i] = system.b[*pivot * side + i];
    for (; column != pivot; ++column, block += side * side) {
      prefetch();
      __builtin_prefetch(system.x + column[tuning::blocks_ahead] * side);
      for (std::int64_t i = 0; i < side; ++i) rest[i] -= row_times(i, system.x + *column * side);
    }
    prefetch();
    Sum* const x = system.x + *pivot * side;
    // A copy, so that `rest` can stay in registers.
    Sum line[room];
    for (std::int64_t i = 0; i < side; ++i) (system.is_unit ? x : line)[i] = rest[i];
    if (system.is_unit) continue;
    solve_pivot_block<room>(BlockReader<Value>{block, 1, static_cast<int>(side), system.conjugate},
                            system.orders[*pivot], system.is_transposed, line, x);
  }
}

template <class Exec, class Index>
BlockPlaces block_places(const solve::StepLayout<Exec, Index>& /*layout*/, int side) {
  return {std::int64_t{side} * side, 1};
}

template <class Exec, class Index, class Value, class Sum>
void solve_blocks(const Exec& exec, const solve::StepLayout<Exec, Index>& layout,
                  const BlockSystem<Value, Sum>& system, Workspace& workspace) {
  auto* solve_task = solve_block_task<0, Value, Index, Sum>;
  // Larger and complex blocks have enough arithmetic to hide their loops.
  if constexpr (!is_complex<Sum>) {
    if (system.side == 2) solve_task = solve_block_task<2, Value, Index, Sum>;
    if (system.side == 3) solve_task = solve_block_task<3, Value, Index, Sum>;
    if (system.side == 4) solve_task = solve_block_task<4, Value, Index, Sum>;
  }
  for_each_task(
      "spalier::factor::block_solve", exec, layout.schedule(), workspace,
      [&](const CpuTask* task, int /*thread*/) { solve_task(system, layout.rows_of(task)); });
}

}  // namespace spalier::detail::factor
