// Launches a lane-group product with any epilogue (see operands.hpp).
//
// With a dot product, each lane adds up the terms of the rows that it writes. A small product joins
// the lanes with a GridSum. In a large one each group leaves its sum in a slot, and a second, small
// launch adds up the slots. So it is with split rows: which lane writes one depends on timing, and
// a slot of its own keeps the bits the same on every run.
#pragma once

#include <spalier/kernels/rows/dotted.hpp>
#include <spalier/kernels/rows/tuning.hpp>
#include <spalier/kernels/rows/two_columns.hpp>

namespace spalier::detail {

/// A kernel whose groups are brief and never meet may say `using TakesTurns = void`. One group then
/// does the work of several, so that adding up a dot product costs it less.
template <class Kernel, class = void>
inline constexpr bool takes_turns = false;
template <class Kernel>
inline constexpr bool takes_turns<Kernel, typename Kernel::TakesTurns> = true;

/// The epilogue of one lane.
template <class Ops>
struct LaneDot : Ops {
  using Dot = typename Ops::Dot;

  Dot* joined;  ///< the term of the split row that each chunk opens
  mutable Dot sum = Dot(0);

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, typename Ops::Sum of_row) const {
    sum += write(row, of_row);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_joined(int chunk, std::int64_t row,
                                                typename Ops::Sum of_row) const {
    joined[chunk] = write(row, of_row);
  }

  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION bool only_scales(std::int64_t group, std::int64_t groups) const {
    if (!Ops::template only_scales<L>(group, groups)) return false;
    for (std::int64_t row = group * L::width + L::id(); row < this->y.size;
         row += groups * L::width)
      sum += this->term(row, this->y[row]);
    return true;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Dot write(std::int64_t row, typename Ops::Sum of_row) const {
    const typename Ops::Y written = this->result(row, of_row);
    this->y[row] = written;
    return this->term(row, written);
  }
};

template <class Exec, class Kernel, class Ops>
struct WithDot : Kernel {
  using Dot = typename Ops::Dot;
  using L = Lanes<Exec>;
  /// The sum makes the kernel a long one, and takes registers. Without these two it would spill,
  /// and take up to twice the time.
  using IsShort = std::false_type;
  static constexpr int resident_groups = Kernel::resident_groups - Kernel::resident_groups / 10 /
                                                                       Kernel::team_groups *
                                                                       Kernel::team_groups;

  GridSum<Exec, Dot> grid;
  Dot* joined;
  Dot* of_groups;      ///< null if there is no second launch
  std::int64_t count;  ///< the kernel's own groups, of which each one here takes `turns`
  int turns;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch = nullptr) const {
    const int ticket = of_groups == nullptr ? grid.draw(group) : 0;
    const LaneDot<Ops> out{this->ops, joined};
    if constexpr (takes_turns<Kernel>) {
      // A team keeps neighbouring rows in each turn.
      constexpr int team = groups_per_team<Exec, Kernel>;
      std::int64_t next = group / team * team * turns + group % team;
      SPALIER_NO_UNROLL
      for (int turn = 0; turn < turns && next < count; ++turn, next += team)
        this->multiply_rows(out, next, scratch);
    } else {
      this->multiply_rows(out, group, scratch);
    }
    if (of_groups != nullptr) {
      const Dot sum = L::sum(out.sum);
      if (L::id() == 0) of_groups[group] = sum;
    } else if (grid.add(group, ticket, out.sum) && L::id() == 0) {
      *out.dot = value_cast<typename Ops::Result>(out.sum);
    }
  }
};

/// Gives each number once, and leaves a zero.
template <class Dot>
struct TakeTerms {
  Dot* terms;

  KOKKOS_FORCEINLINE_FUNCTION Dot operator()(std::int64_t i) const {
    const Dot term = terms[i];
    terms[i] = Dot(0);
    return term;
  }
};

/// Kernel has the member `ops`, and multiply_rows(out, group, scratch), which writes rows through
/// `out`. `chunks` is the number of its chunks that SplitRows knows, or 0 if no row can be split.
template <class Exec, class Kernel>
void launch_product(const char* label, const Exec& exec, std::int64_t groups,
                    [[maybe_unused]] std::int64_t chunks, [[maybe_unused]] Workspace& workspace,
                    const Kernel& kernel) {
  using Ops = decltype(Kernel::ops);
  if constexpr (Ops::reduces) {
    using Dot = typename Ops::Dot;
    constexpr std::int64_t most_groups = row_tuning::most_groups_summed_in_launch;
    const bool is_one_launch = chunks == 0 && groups <= most_groups;
    const std::int64_t count = groups;
    const auto turns = static_cast<int>(
        takes_turns<Kernel> ? min<std::int64_t>(count / most_groups, row_tuning::most_dot_turns)
                            : 0);
    if (turns > 1) groups = round_up(divide_up(count, turns), groups_per_team<Exec, Kernel>);
    const std::int64_t slots = is_one_launch ? 0 : chunks + groups;
    const std::int64_t before = round_up(slots * std::int64_t{sizeof(Dot)}, 128);
    unsigned char* const memory =
        grid_memory<Dot>(exec, workspace, is_one_launch ? groups : 0, before);
    auto* const joined = reinterpret_cast<Dot*>(memory);
    for_each_group(label, exec, groups,
                   WithDot<Exec, Kernel, Ops>{kernel,
                                              {memory + before, groups},
                                              joined,
                                              is_one_launch ? nullptr : joined + chunks,
                                              count,
                                              max(turns, 1)});
    if (is_one_launch) return;
    using Join = SumTerms<Exec, Dot, typename Ops::Result, TakeTerms<Dot>>;
    const std::int64_t few = Join::groups_for(slots);
    for_each_group("spalier::spmv::dot", exec, few,
                   Join{{}, {joined}, slots, few, {memory + before, few}, kernel.ops.dot});
  } else {
    for_each_group(label, exec, groups, kernel);
  }
}

template <class Ops>
struct FinishRows {
  Ops ops;
  const typename Ops::Sum* sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const { ops.store(row, sums[row]); }
};

/// Gives any epilogue to a kernel that only stores its sums, through a second pass over the
/// vectors. multiply(operands) launches it.
template <class Exec, class Ops, class Multiply>
void with_epilogue_apart(const Exec& exec, const Ops& ops, [[maybe_unused]] std::int64_t rows,
                         Workspace& workspace, const Multiply& multiply) {
  if constexpr (Ops::has_scalars || is_two_columns<Ops>) {
    multiply(product_of(ops));
    reduce_output(exec, ops, workspace);
  } else {
    using Sum = typename Ops::Sum;
    Sum* const sums = workspace.of_layout<Sum>(exec, rows);
    multiply(OperandsFor<Sum, Sum>{{Sum(1)}, {Sum(0)}, ops.x, {sums, rows}, {sums, rows}});
    for_each_light("spalier::spmv::finish_rows", exec, rows, FinishRows<Ops>{ops, sums});
  }
}

}  // namespace spalier::detail
