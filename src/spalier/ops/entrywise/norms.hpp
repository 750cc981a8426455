// Sums and norms of the rows, and of the whole matrix. Repeats are added up before a magnitude is
// taken.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/kernels/rows/reduce_rows.hpp>
#include <spalier/ops/entrywise/call.hpp>
#include <spalier/ops/entrywise/magnitudes.hpp>

namespace spalier::detail::entrywise {

/// Huge terms have a scaled sum of their own, so that no partial sum overflows.
template <class Sum>
struct PlainSum {
  /// 2^63 smaller numbers have a finite sum, and so have as many larger ones times `down`.
  static constexpr double least_huge = 0x1p960;
  static constexpr double down = 0x1p-64;

  Sum ordinary = Sum(0);
  Sum huge = Sum(0);

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Value& value) {
    const Sum term = value_cast<Sum>(value);
    if constexpr (is_complex<Sum>) {
      add_part(term.real(), ordinary.real(), huge.real());
      add_part(term.imag(), ordinary.imag(), huge.imag());
    } else {
      add_part(term, ordinary, huge);
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const PlainSum& other) {
    ordinary += other.ordinary;
    huge += other.huge;
  }
  KOKKOS_FORCEINLINE_FUNCTION Sum total() const {
    if constexpr (is_complex<Sum>) {
      return {join_parts(ordinary.real(), huge.real()), join_parts(ordinary.imag(), huge.imag())};
    } else {
      return join_parts(ordinary, huge);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void add_part(double term, double& small, double& scaled) {
    if (::fabs(term) >= least_huge) {
      scaled += hidden_from_fast_math(term * down);
    } else {
      small += term;
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION static double join_parts(double small, double scaled) {
    return FloatBits<double>(scaled).is_zero()
               ? small
               : hidden_from_fast_math(scaled + small * down) / down;
  }
};

/// A Reduction for reduce_rows. Total is PlainSum or one of the norms.
template <class Total, class Value, class Out>
struct RowTotals {
  using Partial = Total;

  const Value* values;
  Out* totals;

  KOKKOS_FORCEINLINE_FUNCTION void add(Total& total, std::int64_t /*row*/,
                                       std::int64_t entry) const {
    total.add(values[entry]);
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, const Total& total) const {
    totals[row] = value_cast<Out>(total.total());
  }
};

template <class Value>
KOKKOS_INLINE_FUNCTION bool is_finite_row(const Positions& offsets, const Value* values,
                                          std::int64_t row) {
  for (std::int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
    if (!is_finite(values[entry])) return false;
  }
  return true;
}

template <class Value, class Out>
struct FindOverflow {
  Positions offsets;
  const Value* values;
  const Out* totals;

  /// Finds the first row whose total is not finite, although its values are.
  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    if (!is_finite(totals[row]) && is_finite_row(offsets, values, row)) first = min(first, row);
  }
};

template <class Out>
struct DeliverTotals {
  const Out* totals;
  Strided<Out> d;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { d[row] = totals[row]; }
};

/// Checks d and the pattern, and writes each row's Total once all are known to fit. Waits.
template <class Total, class Exec, class Value, class Index, class Out>
void write_row_totals(const MatrixCall<Exec, Value, Index>& c, const Exec& exec,
                      const Strided<Out>& d) {
  c.check_output("d", d);
  const auto source = c.sorted(exec);
  const auto values = source.values(c.call, exec, c.a);
  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  Out* const totals = state.workspace.scratch<Out>(exec, d.size);
  reduce_rows("spalier::row_totals", exec, source.pattern(),
              RowTotals<Total, Value, Out>{values.data, totals});
  const FindOverflow<Value, Out> check{source.pattern().offsets, values.data, totals};
  const std::int64_t row = find_least("spalier::row_totals::check", exec, d.size, check, d.size);
  if (row < d.size) {
    throw Error(ErrorCode::overflow,
                join(c.call.name(), ": row ", row,
                     " is finite, but its result is too large for d's ", name_of(kind_of<Out>)),
                row);
  }
  for_each("spalier::row_totals::deliver", exec, d.size, DeliverTotals<Out>{totals, d});
  fence(exec, "spalier::row_totals");
}

template <class Value>
struct SumSquares {
  /// More entries shorten a CPU's chain of additions; fewer coalesce a GPU's loads better.
  static constexpr int entries_per_item = 4;

  const Value* values;
  std::int64_t entries;

  KOKKOS_FUNCTION void operator()(std::int64_t item, TwoNorm::Squares& squares) const {
    TwoNorm norm;
    const std::int64_t end = min(entries, (item + 1) * entries_per_item);
    for (std::int64_t entry = item * entries_per_item; entry < end; ++entry)
      norm.add(values[entry]);
    squares += norm.squares;
  }
};

/// Checks the pattern, and returns the Frobenius norm. Waits.
template <class Exec, class Value, class Index>
WideRealOf<Value> norm_of_all(const MatrixCall<Exec, Value, Index>& c, const Exec& exec) {
  const auto source = c.sorted(exec, EmptyRows::may_be_left_out);
  const auto values = source.values(c.call, exec, c.a);
  const SumSquares<Value> sum{values.data, source.pattern().nnz};
  const TwoNorm norm{reduce<Kokkos::Sum, TwoNorm::Squares>(
      "spalier::frobenius_norm", exec, divide_up(sum.entries, SumSquares<Value>::entries_per_item),
      sum)};
  const auto result = value_cast<WideRealOf<Value>>(norm.total());
  if (!is_finite(result) && norm.has_finite_terms()) {
    c.call.fail(ErrorCode::overflow, "A is finite, but its norm is too large for ",
                name_of(kind_of<WideRealOf<Value>>));
  }
  return result;
}

}  // namespace spalier::detail::entrywise
