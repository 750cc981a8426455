// One task of a solve for a single contiguous vector, run by run.
#pragma once

#include <spalier/ops/solve/cpu/runs.hpp>
#include <spalier/ops/solve/operands.hpp>
#include <spalier/ops/solve/pivot.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail::solve {

/// A cursor that moves along the task's rows. The indices are followed by `gather_ahead` more.
template <class Value, class Index, class Sum, bool prefetches>
struct VectorRows {
  using Run = RowRun<Index>;

  const Index* lengths;
  const Index* indices;
  const Value* values;
  bool conjugate;
  Sum alpha;
  const Sum* b;
  Sum* x;
  std::int64_t rows_ahead;

  /// Solves `count` rows. `rows` is a copy, which the stores to x cannot alias.
  static void solve(VectorRows rows, const Run* run, std::int64_t count) {
    for (const Index* const end = rows.lengths + count; rows.lengths != end; ++run) {
      if (run->length == Run::chained) {
        rows.template uneven<true>(run->rows);
      } else if (!rows.even_among(*run, EvenLengths{})) {
        rows.template uneven<false>(run->rows);
      }
      rows.lengths += run->rows;
    }
  }

 private:
  /// A complex row has too much arithmetic to notice its branches.
  using EvenLengths =
      std::make_integer_sequence<int, is_complex<Sum> ? 0 : cpu_tuning::longest_even_row + 1>;

  template <int... length>
  [[gnu::always_inline]] bool even_among([[maybe_unused]] Run run,
                                         std::integer_sequence<int, length...> /*lengths*/) {
    return ((run.length == length && (even<length>(run.rows), true)) || ...);
  }

  [[gnu::always_inline]] Value value(std::int64_t k) const {
    return conjugate_if(conjugate, values[k]);
  }

  [[gnu::always_inline]] void advance(std::int64_t entries) {
    indices += entries;
    values += entries;
  }

  template <bool is_wanted = prefetches>
  [[gnu::always_inline]] void prefetch_matrix() const {
    if constexpr (is_wanted) {
      prefetch_ahead(values, cpu_tuning::stream_ahead * sizeof(Value));
      prefetch_ahead(indices, cpu_tuning::stream_ahead * sizeof(Index));
    }
  }

  /// An entry times its unknown.
  template <bool gathers>
  [[gnu::always_inline]] Sum term(int k) const {
    if constexpr (gathers) __builtin_prefetch(x + indices[k + cpu_tuning::gather_ahead]);
    return multiply<Sum>(value(k), x[indices[k]]);
  }

  /// Solves rows of one length. They overlap, so the time that a division takes does not matter.
  template <int length>
  [[gnu::always_inline]] void even(std::int64_t count) {
    constexpr int later_row = cpu_tuning::gather_ahead / (length + 1) * (length + 1) + length;
    for (const Index* const end = indices + count * (length + 1); indices != end;) {
      const std::int64_t row = indices[length];
      if (prefetches || rows_ahead != 0) {
        prefetch_matrix<true>();
        const std::int64_t later = rows_ahead != 0 ? row : indices[later_row];
        prefetch_ahead(b + later, rows_ahead * sizeof(Sum));
        prefetch_ahead(x + later, rows_ahead * sizeof(Sum));
      }
      Sum sum = alpha * b[row];
      for (int k = 0; k < length; ++k) sum -= term<prefetches>(k);
      x[row] = sum / value_cast<Sum>(values[length]);
      advance(length + 1);
    }
  }

  /// Solves rows of any length. In a chain, the latest unknown comes last, and from a register.
  template <bool is_chain>
  [[gnu::always_inline]] void uneven(std::int64_t count) {
    constexpr bool gathers = prefetches && !is_chain;
    std::int64_t previous_row = -1;
    Sum previous(0);
    for (std::int64_t i = 0; i < count; ++i) {
      prefetch_matrix();
      const std::int64_t length = lengths[i];
      const std::int64_t row = indices[length];
      const Pivot<Value, Sum> pivot(value(length));
      const bool follows = is_chain && length > 0 && indices[length - 1] == previous_row;
      const Index* const end = indices + (follows ? length - 1 : length);
      Sum sum = times_alpha(alpha, b[row]);
      if (end - indices >= 4) {
        Sum parts[] = {term<gathers>(0), term<gathers>(1), term<gathers>(2)};
        sum -= term<gathers>(3);
        for (advance(4); end - indices >= 4; advance(4)) {
          prefetch_matrix();
          for (int k = 0; k < 3; ++k) parts[k] += term<gathers>(k);
          sum -= term<gathers>(3);
        }
        sum -= (parts[0] + parts[1]) + parts[2];
      }
      for (; indices != end; advance(1)) sum -= term<gathers>(0);
      if (follows) {
        sum -= multiply<Sum>(value(0), previous);
        advance(1);
      }
      x[row] = previous = pivot.divide(sum);
      previous_row = row;
      advance(1);
    }
  }
};

}  // namespace spalier::detail::solve
