// The epilogue (see operands.hpp) that turns a product into a step of Jacobi or Chebyshev:
//
//   y = x + residual_weight D⁻¹ (b - A x) + momentum (x - previous)
//
// or, without D⁻¹, into y = b - A x. What it leaves out is chosen at run time, so each layout has
// one kernel for all smoothers. The three-term form moves a vector less than one that keeps the
// last correction.
#pragma once

#include <spalier/core/dense.hpp>
#include <spalier/kernels/rows/step_weights.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail {

/// All vectors are contiguous. y may be b or `previous`, but not x. Inverse is double or complex
/// double, in which the reciprocal of every float is in range.
template <class SumType, class InverseType>
struct Relaxation {
  using Sum = SumType;
  using X = Sum;
  using Inverse = InverseType;
  using Wide = SumOf<Sum, Inverse>;
  static constexpr bool has_scalars = false;
  static constexpr bool reduces = false;
  static constexpr bool conjugate = false;

  Strided<const Sum> x;
  const Sum* b;
  Sum* y;
  const Inverse* inverse = nullptr;
  const StepWeights* weights = nullptr;
  const Sum* previous = nullptr;  ///< null stands for zeros

  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION bool only_scales(std::int64_t /*group*/,
                                               std::int64_t /*groups*/) const {
    return false;
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t row) const {
    prefetch_line(b + row);
    if (inverse != nullptr) prefetch_line(inverse + row);
    if (previous != nullptr) prefetch_line(previous + row);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, Sum sum) const {
    if (inverse == nullptr) {
      y[row] = b[row] - sum;
      return;
    }
    const Sum wanted = b[row];
    const Inverse factor = inverse[row];
    const Sum now = x.data[row];
    const Sum before = previous != nullptr ? previous[row] : Sum(0);
    const StepWeights step = *weights;
    y[row] = now + value_cast<Sum>(multiply<Wide>(factor, wanted - sum) * step.residual +
                                   value_cast<Wide>(now - before) * step.momentum);
  }
};

}  // namespace spalier::detail
