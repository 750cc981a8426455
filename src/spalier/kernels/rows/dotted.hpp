// The epilogue (see operands.hpp) of spmv_dot, and the pass over w and y that serves the kernels
// without an epilogue.
#pragma once

#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/kernels/rows/grid_sum.hpp>
#include <spalier/kernels/rows/operands.hpp>

namespace spalier::detail {

/// The operands of a product, and *dot = the sum of conj(w(i)) y(i). w may be y.
template <class Ops, class WType, class ResultType>
struct Dotted : Ops {
  using Product = Ops;
  using W = WType;
  using Result = ResultType;
  using Dot = SumOf<typename Ops::Y, W, double>;
  static constexpr bool reduces = true;

  Strided<const W> w;
  Result* dot;

  /// A row's term, once the row is written.
  KOKKOS_FORCEINLINE_FUNCTION Dot term(std::int64_t row, const typename Ops::Y& written) const {
    return multiply<Dot>(conjugate_if(true, w[row]), written);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t row) const { prefetch_line(&w[row]); }
};

template <class Value>
using DottedFor = Dotted<OperandsFor<Value, Value>, Value, Value>;

/// The operands of the product alone.
template <class Ops>
const auto& product_of(const Ops& ops) {
  if constexpr (Ops::reduces) {
    return static_cast<const typename Ops::Product&>(ops);
  } else {
    return ops;
  }
}

template <class Ops>
struct DotTerms {
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION typename Ops::Dot operator()(std::int64_t row) const {
    return ops.term(row, ops.y[row]);
  }
};

/// result = the sum of terms(i) over [0, count). The groups take turns, a few loads at a time.
template <class Exec, class Dot, class Result, class Terms>
struct SumTerms : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int unroll = 4;
  /// So many fill a large device. More would only deepen the tree.
  static constexpr std::int64_t most_groups = 4096;
  static constexpr int resident_groups = 32;

  static std::int64_t groups_for(std::int64_t count) {
    return min(most_groups, count / (unroll * L::width) + 1);
  }

  Terms terms;
  std::int64_t count;
  std::int64_t groups;
  GridSum<Exec, Dot> grid;
  Result* result;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const int ticket = grid.draw(group);
    Dot sum(0);
    for (std::int64_t first = group * unroll * L::width + L::id(); first < count;
         first += groups * unroll * L::width) {
      Dot held[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        held[u] = first + u * L::width < count ? terms(first + u * L::width) : Dot(0);
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) sum += held[u];
    }
    if (grid.add(group, ticket, sum) && L::id() == 0) *result = value_cast<Result>(sum);
  }
};

/// Zeroed memory for the GridSum of any SumTerms, or of so many groups, after `before` bytes.
template <class Dot, class Exec>
unsigned char* grid_memory(const Exec& exec, Workspace& workspace, std::int64_t groups = 0,
                           std::int64_t before = 0) {
  const std::int64_t least = SumTerms<Exec, Dot, Dot, int>::most_groups;
  return workspace.zeroed_sums<unsigned char>(
      exec, before + GridSum<Exec, Dot>::bytes(max(groups, least)));
}

/// Each of a CPU's threads writes one sum. This adds them in order, and writes the result.
template <class Ops>
class SumsOfParts {
  using Dot = typename Ops::Dot;

 public:
  template <class Exec>
  SumsOfParts(const Exec& exec, const Ops& ops, int parts, Workspace& workspace)
      : ops_(ops),
        parts_(parts),
        sums_(workspace.spare<Dot>(exec, max(parts, exec.concurrency()))) {
    std::fill_n(sums_, parts, Dot(0));
  }

  Dot* of(int part) const { return sums_ + part; }

  /// Writes a row that the calling thread has joined, after the others are done.
  void store(std::int64_t row, typename Ops::Sum sum) const {
    ops_.store(row, sum);
    sums_[0] += ops_.term(row, ops_.y[row]);
  }

  void finish() const {
    Dot total(0);
    for (int part = 0; part < parts_; ++part) total += sums_[part];
    *ops_.dot = value_cast<typename Ops::Result>(total);
  }

 private:
  const Ops& ops_;
  int parts_;
  Dot* sums_;
};

/// Finishes a product that ran on product_of(ops).
template <class Exec, class Ops>
void reduce_output([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Ops& ops,
                   [[maybe_unused]] Workspace& workspace) {
  if constexpr (Ops::reduces) {
    using Dot = typename Ops::Dot;
    const DotTerms<Ops> terms{ops};
    const std::int64_t rows = ops.y.size;
    if constexpr (is_cpu<Exec>) {
      const int parts = cpu_parts(exec, rows);
      const SumsOfParts<Ops> sums(exec, ops, parts, workspace);
      for_each_part("spalier::spmv::dot", exec, parts, [&](int part) {
        Dot sum(0);
        const std::int64_t end = share_begin(rows, part + 1, parts);
        for (std::int64_t row = share_begin(rows, part, parts); row < end; ++row) sum += terms(row);
        *sums.of(part) = sum;
      });
      sums.finish();
    } else {
      using Kernel = SumTerms<Exec, Dot, typename Ops::Result, DotTerms<Ops>>;
      const std::int64_t groups = Kernel::groups_for(rows);
      for_each_group(
          "spalier::spmv::dot", exec, groups,
          Kernel{{}, terms, rows, groups, {grid_memory<Dot>(exec, workspace), groups}, ops.dot});
    }
  }
}

/// For a CPU: if alpha is zero, does all that is left of the product, and returns true.
template <class Exec, class Ops>
bool only_scales([[maybe_unused]] const Exec& exec, [[maybe_unused]] const Ops& ops,
                 [[maybe_unused]] Workspace& workspace) {
  if constexpr (Ops::has_scalars) {
    if (ops.alpha_is_zero()) {
      scale_output(exec, product_of(ops));
      reduce_output(exec, ops, workspace);
      return true;
    }
  }
  return false;
}

}  // namespace spalier::detail
