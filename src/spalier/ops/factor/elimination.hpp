// What eliminating a row means, whichever thread does it. It is Gaussian elimination row by row
// (the "IKJ" form), which drops every update that the pattern has no entry for.
//
// A *step* takes the row's next entry below the diagonal, in column k. It divides that entry by the
// pivot of row k, and subtracts the multiple of row k of U from the rest of the row. Each entry so
// gets its updates in rising order of k, on any number of threads.
//
// Cholesky is L D Lᴴ with U = D Lᴴ. Its step takes L's entry from its mirror image in U, and
// updates only U, which is half of the work.
//
// An *algebra* does the arithmetic: `Scalars` here, `Blocks` (blocks.hpp), or `HeldRow`
// (gpu/eliminate_parcels.hpp).
#pragma once

#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/ops/solve/pivot.hpp>
#include <spalier/portable/atomics.hpp>

namespace spalier::detail::factor {

/// Whether a pivot ends the factorisation: a zero, a NaN, or for Cholesky one that is not positive.
template <class Number>
KOKKOS_FORCEINLINE_FUNCTION bool is_breakdown(const Number& pivot, bool cholesky) {
  const FloatBits<RealOf<Number>> real(part_of(pivot, 0));
  if (cholesky) return real.is_nan() || real.is_zero() || real.is_negative();
  const FloatBits<RealOf<Number>> imag(part_of(pivot, 1));
  return real.is_nan() || imag.is_nan() || (real.is_zero() && imag.is_zero());
}

/// A true quotient, so that equal rows cancel to a zero pivot.
template <class Number>
KOKKOS_FORCEINLINE_FUNCTION Number quotient(const Number& dividend, const Number& divisor) {
  return solve::Pivot<Number, Number>(divisor).divide_directly(dividend);
}

template <class Number>
struct Scalars {
  static constexpr int side = 1;
  static constexpr int resident_groups = tuning::resident_row_groups;

  Number* values;

  /// entry = source / pivot, with the source conjugated if it is the entry's mirror image.
  KOKKOS_FORCEINLINE_FUNCTION void divide(std::int64_t entry, std::int64_t source,
                                          std::int64_t pivot, std::int64_t /*pivot_row*/) const {
    values[entry] = quotient(conjugate_if(source != entry, values[source]), values[pivot]);
  }

  KOKKOS_FORCEINLINE_FUNCTION Number multiplier(std::int64_t entry) const { return values[entry]; }

  KOKKOS_FORCEINLINE_FUNCTION void subtract(std::int64_t target, const Number& times,
                                            std::int64_t source) const {
    values[target] -= times * values[source];
  }

  /// Completes a pivot. Returns the row within it that breaks down, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int finish(std::int64_t pivot, std::int64_t /*row*/,
                                         bool cholesky) const {
    if (is_complex<Number> && cholesky) values[pivot] = Number(part_of(values[pivot], 0));
    return is_breakdown(values[pivot], cholesky) ? 0 : -1;
  }
};

/// The entries that a step works on.
template <class Index>
struct Step {
  Index entry;
  Index pivot_row;
  Index pivot;
  Stretch<Index> sources;  ///< in row `pivot_row` of U
  Stretch<Index> targets;  ///< in the row at hand
};

/// It reads only the pattern, so it need not wait for any row.
template <class Index>
KOKKOS_FORCEINLINE_FUNCTION Step<Index> step_at(const FactorRows<Index>& f, bool cholesky,
                                                Index row, Index entry) {
  const Index k = f.columns[entry];
  const Index pivot = f.diagonals[k];
  Step<Index> step{entry, k, pivot, {pivot + 1, f.offsets[k + 1]}, {entry + 1, f.offsets[row + 1]}};
  if (cholesky) {
    step.sources.begin = f.search(step.sources, row);
    step.targets.begin = f.diagonals[row];
  }
  return step;
}

template <class Index, class Algebra>
struct Elimination {
  FactorRows<Index> f;
  Algebra algebra;
  bool cholesky;
  /// The first breakdown so far, as a row of single entries in the order of elimination.
  std::int64_t* first_fault;

  KOKKOS_FORCEINLINE_FUNCTION void divide(const Step<Index>& step) const {
    algebra.divide(step.entry, cholesky ? step.sources.begin : step.entry, step.pivot,
                   step.pivot_row);
  }

  /// Does the share `part` of `parts` of a step's updates. It walks along the shorter stretch and
  /// searches the longer, so a full row or column costs a logarithm.
  KOKKOS_FORCEINLINE_FUNCTION void update(const Step<Index>& step, int part, int parts) const {
    const bool walks_sources = step.sources.size() <= step.targets.size();
    const Stretch<Index> walked = walks_sources ? step.sources : step.targets;
    Stretch<Index> searched = walks_sources ? step.targets : step.sources;
    const auto times = algebra.multiplier(step.entry);
    for (std::int64_t k = std::int64_t{walked.begin} + part; k < walked.end; k += parts) {
      searched.begin = f.search(searched, f.columns[k]);
      if (searched.size() == 0) return;
      if (f.columns[searched.begin] != f.columns[k]) continue;
      algebra.subtract(walks_sources ? searched.begin : k, times,
                       walks_sources ? k : searched.begin);
    }
  }

  /// Later rows go on after a breakdown, so nothing waits for ever.
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index row, Index pivot) const {
    const int inside = algebra.finish(pivot, row, cholesky);
    if (inside < 0) return;
    const std::int64_t fault = std::int64_t{row} * algebra.side + inside;
    if (fault < load_relaxed(first_fault)) Kokkos::atomic_fetch_min(first_fault, fault);
  }
};

}  // namespace spalier::detail::factor
