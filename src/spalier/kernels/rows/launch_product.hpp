// Launches a lane-group product with any epilogue (see operands.hpp).
//
// With a dot product, each lane adds up the terms of the rows that it writes, and a GridSum joins
// the lanes. Which lane writes a split row depends on timing, so such a row's term goes to a slot
// of its own, and a second, small launch adds those up. That keeps the bits the same on every run.
#pragma once

#include <spalier/kernels/rows/dotted.hpp>

namespace spalier::detail {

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

  GridSum<Exec, Dot> grid;
  Dot* joined;
  Dot* total;  ///< where the sum waits for the second launch; null if there is none

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch = nullptr) const {
    const int ticket = grid.draw(group);
    const LaneDot<Ops> out{this->ops, joined};
    this->multiply_rows(out, group, scratch);
    if (!grid.add(group, ticket, out.sum) || Lanes<Exec>::id() != 0) return;
    if (total != nullptr) {
      *total = out.sum;
    } else {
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
    const std::int64_t before = round_up((chunks + 1) * std::int64_t{sizeof(Dot)}, 128);
    unsigned char* const memory = grid_memory<Dot>(exec, workspace, groups, before);
    auto* const joined = reinterpret_cast<Dot*>(memory);
    for_each_group(
        label, exec, groups,
        WithDot<Exec, Kernel, Ops>{
            kernel, {memory + before, groups}, joined, chunks > 0 ? joined + chunks : nullptr});
    if (chunks == 0) return;
    using Join = SumTerms<Exec, Dot, typename Ops::Result, TakeTerms<Dot>>;
    const std::int64_t few = Join::groups_for(chunks + 1);
    for_each_group("spalier::spmv::dot", exec, few,
                   Join{{}, {joined}, chunks + 1, few, {memory + before, few}, kernel.ops.dot});
  } else {
    for_each_group(label, exec, groups, kernel);
  }
}

}  // namespace spalier::detail
