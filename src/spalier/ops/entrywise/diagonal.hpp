// Extracts the diagonal, from each format.
#pragma once

#include <spalier/formats/matrix_ref.hpp>
#include <spalier/kernels/pattern/each_entry.hpp>
#include <spalier/kernels/rows/scattered_sums.hpp>

namespace spalier::detail::entrywise {

/// Takes BSR, and CSR as blocks of 1 x 1. A lane scans a short row, and the whole lane group a long
/// one. Bisecting would trust a promise of order that nothing has checked.
template <class Exec, class Value, class Index, class Out>
struct ExtractDiagonal : GroupKernel {
  using L = Lanes<Exec>;
  using Sum = SumOf<Value, Out>;
  /// Past this length, one lane scanning alone would hold up its group for longer than a joint
  /// scan.
  static constexpr int longest_row_for_a_lane = 128;

  BsrRef<Value, Index> a;
  Strided<Out> d;

  /// Narrows a row to its diagonal block if it has just one, in a loop of SIMD instructions.
  KOKKOS_INLINE_FUNCTION void narrow(std::int64_t column, std::int64_t& begin,
                                     std::int64_t& end) const {
    using Unsigned = std::make_unsigned_t<Index>;
    if (end - begin > max_index<Index>) return;
    const Index* const indices = a.blocks.indices + begin;
    const auto wanted = static_cast<Index>(column + a.blocks.base());
    Unsigned found = 0;
    Unsigned places = 0;
    for (Index k = 0, length = static_cast<Index>(end - begin); k < length; ++k) {
      found += indices[k] == wanted ? 1 : 0;
      places += indices[k] == wanted ? k : 0;
    }
    if (found != 1) return;
    begin += static_cast<std::int64_t>(places);
    end = begin + 1;
  }

  KOKKOS_INLINE_FUNCTION Sum scan(std::int64_t row, std::int64_t begin, std::int64_t end,
                                  int step) const {
    const std::int64_t column = a.block.width.divide(row);
    const int i = static_cast<int>(row - a.block.height.divide(row) * a.block.height.value());
    const int j = static_cast<int>(row - column * a.block.width.value());
    if constexpr (is_cpu<Exec>) narrow(column, begin, end);
    Sum sum(0);
    for (std::int64_t block = begin; block < end; block += step) {
      if (a.blocks.column(block) == column)
        sum += value_cast<Sum>(a.values[a.block.position(block, i, j)]);
    }
    return sum;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t row = group * L::width + L::id();
    const bool has_entries = row < d.size && a.blocks.nnz > 0;
    const std::int64_t begin = has_entries ? a.blocks.offsets[a.block.height.divide(row)] : 0;
    const std::int64_t end = has_entries ? a.blocks.offsets[a.block.height.divide(row) + 1] : 0;
    const bool is_long = end - begin > longest_row_for_a_lane;
    Sum sum = is_long ? Sum(0) : scan(row, begin, end, 1);
    for (const int lane : L::those(is_long)) {
      const Sum joint = L::sum(scan(L::shuffle(row, lane), L::shuffle(begin, lane) + L::id(),
                                    L::shuffle(end, lane), L::width));
      if (L::id() == lane) sum = joint;
    }
    if (row < d.size) d[row] = value_cast<Out>(sum);
  }
};

/// A thread scans a row.
template <class Value, class Index, class Out>
struct ExtractEllDiagonal {
  EllRef<Value, Index> a;
  Strided<Out> d;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    SumOf<Value, Out> sum(0);
    for (std::int64_t slot = 0; slot < a.width; ++slot) {
      if (a.index(row, slot) == row + a.base)
        sum += value_cast<decltype(sum)>(a.values[slot * a.value_stride + row]);
    }
    d[row] = value_cast<Out>(sum);
  }
};

template <class Sum, class Value, class Sums>
struct AddDiagonalEntry {
  const Value* values;
  Sums sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t position, std::int64_t row,
                                              std::int64_t column) const {
    if (row == column) sums.add(row, value_cast<Sum>(values[position]));
  }
};

template <Format format, class Exec, class Value, class Index, class Out>
void extract_diagonal(const Exec& exec, const MatrixRef<Value, Index>& a, const Strided<Out>& d,
                      [[maybe_unused]] bool reproducible) {
  if constexpr (format == Format::ell) {
    for_each("spalier::diagonal", exec, d.size,
             ExtractEllDiagonal<Value, Index, Out>{{a.ell(), a.values}, d});
  } else if constexpr (format == Format::coo) {
    using Ops = OperandsFor<Value, Out>;
    using Sum = typename Ops::Sum;
    InstanceState& state = instance_state(exec);
    const std::lock_guard<std::mutex> lock(state.mutex);

    scatter_terms(exec, Ops{{Sum(1)}, {Sum(0)}, {}, {}, d}, a.nnz, reproducible, state.workspace,
                  [&](auto sums, bool /*apply_alpha*/) {
                    for_each_entry("spalier::diagonal", exec, a.coo(),
                                   AddDiagonalEntry<Sum, Value, decltype(sums)>{a.values, sums});
                  });
  } else {
    for_each_group("spalier::diagonal", exec, divide_up(d.size, Lanes<Exec>::width),
                   ExtractDiagonal<Exec, Value, Index, Out>{{}, {a.bsr(), a.values}, d});
  }
}

}  // namespace spalier::detail::entrywise
