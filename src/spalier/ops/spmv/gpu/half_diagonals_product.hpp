// The product on half of a stencil's values (see half_diagonals.hpp), with a row for each lane. A
// lane loads every entry, also of a neighbour that does not exist, and drops those afterwards. So
// the mask travels together with the values.
#pragma once

#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/ops/spmv/half_diagonals.hpp>
#include <spalier/portable/divisor.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Ops>
struct HalfDiagonalsProduct : GroupKernel {
  using TakesTurns = void;
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  static constexpr int unroll = gpu_tuning::diagonal_unroll;
  static constexpr int team_groups = gpu_tuning::diagonal_team_groups;
  static constexpr int resident_groups =
      is_complex<Sum> ? GroupKernel::resident_groups : gpu_tuning::diagonal_resident_groups;

  HalfDiagonalsRef a;
  Divisor side;
  const Value* values;
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    multiply_rows(ops, group, nullptr);
  }

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_rows(const Out& out, std::int64_t group,
                                                 void* /*scratch*/) const {
    if (out.template only_scales<L>(group, divide_up(a.rows, L::width))) return;
    const int wanted = static_cast<int>(group) * L::width + L::id();
    const int row = min(wanted, a.rows - 1);
    const int node = side.divide(row);
    const int first = node * a.side;
    const std::uint32_t mask = a.mask(node);
    out.prefetch(row);
    const std::uint32_t mirror = first + static_cast<std::uint32_t>(row - first) * a.rows;
    const auto vector = reader_of(ops.x);
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int done = 0; done < a.count; done += unroll) {
      Value value[unroll];
      X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        // The steps are padded to whole rounds.
        const DiagonalStep step = load<Reuse::often>(a.steps + done + u);
        const std::uint32_t place = step.value + (step.is_mirror() ? mirror : row);
        const auto column = min<std::uint32_t>(first + step.column, a.rows - 1);
        value[u] = done + u < a.count ? load<Reuse::often>(values + place) : Value(0);
        x[u] = done + u < a.count ? vector[column] : X(0);
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int point = min(side.divide(done + u), 31);
        const bool conjugate =
            ops.conjugate != (a.is_hermitian && 2 * (done + u) < a.count - a.side);
        if ((mask >> point & 1U) != 0)
          sum += multiply<Sum>(conjugate_if(conjugate, value[u]), x[u]);
      }
    }
    if (wanted == row) out.store(row, sum);
  }
};

template <class Exec, class Value, class Ops>
void half_product(const Exec& exec, const HalfDiagonalsRef& a, const Value* values, const Ops& ops,
                  Workspace& workspace) {
  launch_product("spalier::spmv::half_diagonals", exec, divide_up(a.rows, Lanes<Exec>::width), 0,
                 workspace,
                 HalfDiagonalsProduct<Exec, Value, Ops>{{}, a, Divisor(a.side), values, ops});
}

}  // namespace spalier::detail::spmv
