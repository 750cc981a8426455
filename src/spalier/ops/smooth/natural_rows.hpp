// What Gauss-Seidel in natural order does for a row, besides the triangular solves.
//
// With the pivots P = D / damping and their excess E = P - D, a forward pass solves
// (L + P) x' = c, where c = b - U x + E x. That tells L x' = c - P x' without a product.
#pragma once

#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/ops/smooth/source.hpp>
#include <spalier/portable/prefetch.hpp>

namespace spalier::detail::smooth {

/// out = b - solved_for + excess x - (a strict triangle times x). With `solved_for` that is the
/// residual, and without it the right-hand side of a pass.
template <class Value, class Sum>
struct TriangleResidual {
  const Sum* b;
  const Sum* solved_for;
  const SumOf<Value, double>* excess;  ///< null without damping
  const Sum* x;
  Sum* out;

  /// Has a CPU fetch what a row that lies `bytes` after this one will need.
  [[gnu::always_inline]] void prefetch(std::int64_t row, std::uintptr_t bytes) const {
    prefetch_ahead(x + row, bytes);
    prefetch_ahead(b + row, bytes);
    prefetch_ahead(out + row, bytes);
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, Sum sum) const {
    Sum rest = b[row];
    if (solved_for != nullptr) rest -= solved_for[row];
    if (excess != nullptr)
      rest += value_cast<Sum>(multiply<SumOf<Sum, double>>(excess[row], x[row]));
    out[row] = rest - sum;
  }
};

/// The right-hand side of a pass, from that of the opposite pass before it.
template <class Value, class Sum>
struct TurnSweep {
  TriangleResidual<Value, Sum> terms;
  const Value* pivots;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    terms.store(row, -multiply<Sum>(pivots[row], terms.x[row]));
  }
};

template <class Value>
struct DampDiagonal {
  using value_type = std::int64_t;
  using Wide = SumOf<Value, double>;

  RowValues<Value> a;
  double damping;
  Value* pivots = nullptr;
  Wide* excess = nullptr;

  KOKKOS_INLINE_FUNCTION Value pivot(std::int64_t row) const {
    if (damping == 1) return a.diagonal(row);
    return value_cast<Value>(value_cast<Wide>(a.diagonal(row)) * (1 / damping));
  }

  /// Finds the first row whose pivot overflows or vanishes.
  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const Value damped = pivot(row);
    if (is_finite(a.diagonal(row)) && (!is_finite(damped) || equals(value_cast<Wide>(damped), 0)))
      first = min(first, row);
  }

  /// The excess is that of the rounded pivot, so that rounding changes only the damping.
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    pivots[row] = pivot(row);
    if (excess != nullptr)
      excess[row] = value_cast<Wide>(pivots[row]) - value_cast<Wide>(a.diagonal(row));
  }
};

template <class Value, class Index>
struct PlacePivots {
  TrianglePattern<Index> t;
  const Value* pivots;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    values[t.position(t.pivot_entry(t.row(row)))] = pivots[row];
  }
};

}  // namespace spalier::detail::smooth
