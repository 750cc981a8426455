// A triangular solve by blocks on a GPU, on the tasks of the scalar solve with a block in the place
// of each value. A lane multiplies whole blocks, and polls their unknowns in cells, as that solve
// does (ops/solve/gpu/cell.hpp). A small launch first empties the cells.
#pragma once

#include <spalier/kernels/levels/gpu/each_task.hpp>
#include <spalier/ops/factor/block_system.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/ops/solve/gpu/cell.hpp>

namespace spalier::detail::factor {

template <class Exec, class Value, class Index, class Sum>
struct SolveBlockTask {
  using L = Lanes<Exec>;
  using Unknown = solve::Cell<Sum, 1>;
  static constexpr int resident_groups = tuning::resident_block_groups;

  BlockSystem<Value, Sum> system;
  Unknown* cells;  ///< for each slot, one for each row of its block

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const TaskArrays<Index>& t, SolveTask task) const {
    const bool is_busy = L::id() < task.busy_lanes();
    const std::int64_t slot = task.slot_of(L::id());
    const std::int64_t first_row = std::int64_t{t.rows[slot]} * system.side;
    const bool leads = is_busy && task.part_of(L::id()) == 0;
    // Only the lane that will write a row of x reads that of b, which it may be.
    Sum rest[largest_side];
    SPALIER_UNROLL
    for (int i = 0; i < largest_side; ++i)
      rest[i] = leads && i < system.side ? system.b[first_row + i] : Sum(0);
    RowOrder order;
    if (leads && !system.is_unit) {
      prefetch(t.entries + slot);
      order = system.orders[t.rows[slot]];
    }

    SPALIER_NO_UNROLL
    for (std::int64_t step = 0; step < task.steps; ++step) {
      const std::int64_t place = task.first_entry + step * task.busy_lanes() + L::id();
      subtract_block(place, is_busy ? t.needed[place] : t.padding, rest);
    }
    SPALIER_UNROLL
    for (int i = 0; i < largest_side; ++i) {
      if (i < system.side) rest[i] = L::sum(rest[i], 1 << task.lane_shift);
    }
    if (!leads) return;

    // Copies, so that `rest` can stay in registers.
    Sum line[largest_side];
    Sum solved[largest_side];
    SPALIER_UNROLL
    for (int i = 0; i < largest_side; ++i) line[i] = solved[i] = rest[i];
    if (!system.is_unit) {
      solve_pivot_block<largest_side>(block_at(t.entries + slot), order, system.is_transposed, line,
                                      solved);
    }
    SPALIER_NO_UNROLL
    for (int i = 0; i < system.side; ++i) {
      const Sum x[] = {solved[i]};
      publish_words(cells[slot * system.side + i].words, Unknown::holding(x).words);
      system.x[first_row + i] = x[0];
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION BlockReader<Value> block_at(std::int64_t place) const {
    return {system.values + system.places(place, 0), system.places.element_stride, system.side,
            system.conjugate};
  }

  /// So that the trip to memory is over when the unknowns arrive.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t place) const {
    for (int element = 0; element < system.side * system.side; ++element)
      prefetch_line(system.values + system.places(place, element));
  }

  /// All lanes call it. `needed` is the slot of the block's column, or padding.
  KOKKOS_FORCEINLINE_FUNCTION void subtract_block(std::int64_t place, Index needed,
                                                  Sum (&rest)[largest_side]) const {
    const bool exists = needed != TaskArrays<Index>::padding;
    if (exists) prefetch(place);
    SPALIER_NO_UNROLL
    for (int j = 0; j < system.side; ++j) {
      Unknown seen = Unknown::blank(/*holds_zeros=*/!exists);
      do {
        if (!seen.is_filled())
          poll_words(cells[std::int64_t{needed} * system.side + j].words, seen.words);
      } while (must_poll_again<Exec>(!seen.is_filled()));
      Sum x[1];
      seen.read(x);
      SPALIER_UNROLL
      for (int i = 0; i < largest_side; ++i) {
        if (exists && i < system.side) rest[i] -= multiply<Sum>(block_at(place)(i, j), x[0]);
      }
    }
  }
};

struct EmptyWords {
  std::int64_t* words;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { words[k] = 0; }
};

template <class Exec, class Index>
BlockPlaces block_places(const LevelLayout<Exec, Index>& layout, int /*side*/) {
  return {1, layout.value_count()};
}

template <class Exec, class Index, class Value, class Sum>
void solve_blocks(const Exec& exec, const LevelLayout<Exec, Index>& layout,
                  const BlockSystem<Value, Sum>& system, Workspace& workspace) {
  using Body = SolveBlockTask<Exec, Value, Index, Sum>;
  const std::int64_t count =
      ticket_words + divide_up(layout.arrays().slots * system.side * std::int64_t{sizeof(Sum)}, 8);
  auto* const words = workspace.scratch<std::int64_t>(exec, count);
  for_each("spalier::factor::empty_cells", exec, count, EmptyWords{words});
  for_each_task("spalier::factor::block_solve", exec, layout, words,
                Body{system, reinterpret_cast<typename Body::Unknown*>(words + ticket_words)});
}

}  // namespace spalier::detail::factor
