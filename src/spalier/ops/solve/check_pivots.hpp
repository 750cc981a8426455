// Finds the first row whose pivot is zero or missing.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::solve {

enum class PivotState { usable, missing, zero, too_large };

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION PivotState state_of_pivot(const Value& pivot) {
  return equals(value_cast<SumOf<Value>>(pivot), 0) ? PivotState::zero : PivotState::usable;
}

/// Holds the row and the state of its pivot in one number, so that a minimum finds both.
template <class Pivots>
struct FindBadPivot {
  Pivots pivots;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const PivotState state = pivots(row);
    if (state != PivotState::usable) first = min(first, 4 * row + static_cast<int>(state));
  }
};

/// Throws `singular` or `overflow` unless pivots(row) is usable for every row. Waits.
template <class Exec, class Pivots>
void check_pivots(const Call& call, const Exec& exec, std::int64_t rows, const Pivots& pivots) {
  const std::int64_t first = find_least("spalier::solve::check_pivots", exec, rows,
                                        FindBadPivot<Pivots>{pivots}, 4 * rows);
  if (first == 4 * rows) return;
  const auto state = static_cast<PivotState>(first % 4);
  throw Error(state == PivotState::too_large ? ErrorCode::overflow : ErrorCode::singular,
              join(call.name(), ": the pivot of row ", first / 4, " is ",
                   state == PivotState::zero ? "zero"
                   : state == PivotState::missing
                       ? "missing"
                       : "a sum of finite repeats that is too large for its type"),
              first / 4);
}

/// Gives the state of each row's pivot. A pattern without indices has been checked before, so no
/// pivot is missing.
template <class Value, class Index, class Source>
struct PivotsOfTriangle {
  TrianglePattern<Index> t;
  MergedValues<Value, Source> values;

  KOKKOS_FUNCTION PivotState operator()(std::int64_t row) const {
    const std::int64_t rank = t.row(row);
    const std::int64_t pivot = t.pivot_entry(rank);
    if (t.length(rank) < 0 || (t.stored.indices != nullptr && t.needed(pivot) != rank))
      return PivotState::missing;
    return state_of_pivot(values[t.position(pivot)]);
  }
};

}  // namespace spalier::detail::solve
