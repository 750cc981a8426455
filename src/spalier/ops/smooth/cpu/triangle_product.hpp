// A strict triangle times x, on the layout of the solve (ops/solve/cpu/step_layout.hpp), so that a
// smoother stores the triangle once. Each thread reads the rows that it also solves, and waits for
// nothing.
#pragma once

#include <spalier/ops/solve/cpu/step_layout.hpp>
#include <spalier/portable/prefetch.hpp>

namespace spalier::detail::smooth {

/// A cursor that moves along a task's rows, run by run as the solve does.
template <class Value, class Index, class Sum, class Out, bool prefetches>
struct TriangleRows {
  const Index* lengths;
  const Index* indices;
  const Value* values;
  const Sum* x;
  Out out;
  std::int64_t rows_ahead;

  /// Multiplies `count` rows. `rows` is a copy, which the stores cannot alias.
  static void multiply_all(TriangleRows rows, const solve::RowRun<Index>* run, std::int64_t count) {
    for (const Index* const end = rows.lengths + count; rows.lengths != end; ++run) {
      if (!rows.even_among(*run, EvenLengths{})) rows.uneven(run->rows);
      rows.lengths += run->rows;
    }
  }

 private:
  static constexpr int ahead = solve::cpu_tuning::stream_ahead;
  using EvenLengths =
      std::make_integer_sequence<int,
                                 is_complex<Sum> ? 0 : solve::cpu_tuning::longest_even_row + 1>;

  template <int... length>
  [[gnu::always_inline]] bool even_among([[maybe_unused]] solve::RowRun<Index> run,
                                         std::integer_sequence<int, length...> /*lengths*/) {
    return ((run.length == length && (even<length>(run.rows), true)) || ...);
  }

  [[gnu::always_inline]] Sum term(std::int64_t k) const {
    if constexpr (prefetches) __builtin_prefetch(x + indices[k + solve::cpu_tuning::gather_ahead]);
    return multiply<Sum>(values[k], x[indices[k]]);
  }

  [[gnu::always_inline]] void prefetch_matrix(std::int64_t k) const {
    prefetch_ahead(values + k, ahead * sizeof(Value));
    prefetch_ahead(indices + k, ahead * sizeof(Index));
  }

  [[gnu::always_inline]] void finish(std::int64_t length, Sum sum) {
    out.store(indices[length], sum);
    indices += length + 1;
    values += length + 1;
  }

  template <int length>
  [[gnu::always_inline]] void even(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
      if (prefetches || rows_ahead != 0) prefetch_matrix(0);
      if (rows_ahead != 0) out.prefetch(indices[length], rows_ahead * sizeof(Sum));
      Sum sum(0);
      for (int k = 0; k < length; ++k) sum += term(k);
      finish(length, sum);
    }
  }

  [[gnu::always_inline]] void uneven(std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t length = lengths[i];
      if constexpr (prefetches) prefetch_matrix(0);
      Sum parts[] = {Sum(0), Sum(0), Sum(0), Sum(0)};
      std::int64_t k = 0;
      for (; k + 4 <= length; k += 4) {
        if constexpr (prefetches) prefetch_matrix(k);
        for (int j = 0; j < 4; ++j) parts[j] += term(k + j);
      }
      for (; k < length; ++k) parts[0] += term(k);
      finish(length, (parts[0] + parts[1]) + (parts[2] + parts[3]));
    }
  }
};

/// Calls out.store(row, sum) on each row.
template <class Exec, class Value, class Index, class Sum, class Out>
void triangle_product(const Exec& exec, const solve::StepLayout<Exec, Index>& layout,
                      const Value* values, const Sum* x, Sum* /*spare*/, const Out& out) {
  const CpuSchedule& schedule = layout.schedule();
  for_each_part("spalier::smoother::triangle_product", exec, schedule.lanes(), [&](int lane) {
    for (std::int64_t task = schedule.lane_tasks[lane]; task < schedule.lane_tasks[lane + 1];
         ++task) {
      const solve::TaskRows<Index> rows = layout.rows_of(&schedule.tasks[task]);
      const auto run = [&](auto prefetches) {
        TriangleRows<Value, Index, Sum, Out, decltype(prefetches)::value>::multiply_all(
            {rows.lengths, rows.indices, values + rows.first_entry, x, out, rows.rows_ahead},
            rows.runs, rows.count);
      };
      rows.is_cached ? run(std::false_type{}) : run(std::true_type{});
    }
  });
}

}  // namespace spalier::detail::smooth
