// Sliced storage, for regular rows, and its product. It is sliced ELL (SELL) without padding, and
// without the sorting of rows that SELL-C-sigma adds.
//
// A slice is one consecutive row per lane. Its values are stored step by step: the first entry of
// each row, then the second of each row that has one, and so on. Loads are coalesced, nothing is
// padded, and a lane finds its value by counting the lanes below it that take part in the step. A
// lane keeps its row's sum in a register, so there is no reduction.
//
// The product is bound by memory, so it gains what the indices lose in size. On a stencil each step
// is a run, which has one index for all lanes. Otherwise indices are laid out like the values, in
// 16 bits if they can be, and a row with the same columns as the one before it (the unknowns of one
// mesh node) stores none.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/column_encoding.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/portable/lanes.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Index>
struct alignas(widest_load) Slice {
  using Mask = typename Lanes<Exec>::Mask;

  std::int64_t first_value;
  std::int64_t first_index_byte;
  Index lowest_column;
  Mask rows;     ///< the lanes whose rows exist and were not left to the tiles
  Mask leaders;  ///< the lanes that store indices; the others read those of the leader below them
  std::uint16_t steps;
  ColumnEncoding encoding;
};

/// One step in which every lane that takes part has the column `row + shift`.
template <class Exec, class Index>
struct alignas(2 * sizeof(Index)) Run {
  Index shift;
  typename Lanes<Exec>::Mask lanes;
};

template <class Exec, class Index>
struct SlicesRef {
  std::int64_t count = 0;
  const Slice<Exec, Index>* slices = nullptr;
  const std::uint8_t* lengths = nullptr;  ///< one per lane; null if all slices are runs or empty
  const unsigned char* indices = nullptr;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION const T* indices_of(const Slice<Exec, Index>& slice) const {
    return opaque(reinterpret_cast<const T*>(indices + slice.first_index_byte));
  }
};

/// Hands each lane its values step by step, from a slice's own array.
template <class Exec, class Value>
struct InterleavedValues {
  using L = Lanes<Exec>;

  const Value* values;
  int place = 0;

  /// Asks for the first values of so many steps.
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int steps) const {
    constexpr int values_per_line = 128 / sizeof(Value);
    if (L::id() < gpu_tuning::slice_prefetch_lines && L::id() * values_per_line < steps * L::width)
      prefetch_line(values + L::id() * values_per_line);
  }

  /// Where this lane's value lies, if it is among the lanes of the step.
  KOKKOS_FORCEINLINE_FUNCTION const Value* address(typename L::Mask lanes) const {
    return values + (place + L::place_in(lanes));
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value read(const Value* from) {
    return load<Reuse::once>(from);
  }
  KOKKOS_FORCEINLINE_FUNCTION void advance(typename L::Mask lanes) { place += count_bits(lanes); }
};

template <class Exec, class Value, class Index, class Ops>
class SliceProduct {
  using L = Lanes<Exec>;
  using Mask = typename L::Mask;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  static constexpr int unroll =
      sizeof(Sum) > 8 ? gpu_tuning::wide_slice_unroll : gpu_tuning::slice_unroll;

 public:
  KOKKOS_FORCEINLINE_FUNCTION static void run(const SlicesRef<Exec, Index>& a,
                                              const Value* all_values, const Ops& ops,
                                              std::int64_t number) {
    const std::int64_t row = number * L::width + L::id();
    const int length = a.lengths != nullptr ? load<Reuse::once>(a.lengths + row) : 0;
    const Slice<Exec, Index> slice = load_whole(a.slices + number);
    if (L::is_in(slice.rows)) ops.prefetch(row);
    const Sum sum =
        sum_row(a, slice, row, length,
                InterleavedValues<Exec, Value>{opaque(all_values + slice.first_value)}, ops);
    if (L::is_in(slice.rows)) ops.store(row, sum);
  }

  /// The sum of this lane's row. Values has the members of InterleavedValues.
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static Sum sum_row(const SlicesRef<Exec, Index>& a,
                                                 const Slice<Exec, Index>& slice, std::int64_t row,
                                                 int length, const Values& values, const Ops& ops) {
    if (slice.encoding == ColumnEncoding::runs)
      return sum_runs(a.template indices_of<Run<Exec, Index>>(slice), values, slice.steps,
                      static_cast<Index>(row), ops);
    if (slice.encoding == ColumnEncoding::narrow)
      return sum_indexed(a.template indices_of<NarrowColumn>(slice), values, slice, length, ops);
    return sum_indexed(a.template indices_of<Index>(slice), values, slice, length, ops);
  }

 private:
  /// Adds a round of products. Lanes that skip a step hold zero for both factors.
  KOKKOS_FORCEINLINE_FUNCTION static void accumulate(Sum& sum, const Value (&value)[unroll],
                                                     const X (&x)[unroll], const Ops& ops) {
    L::issue_loads();
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u)
      sum += multiply<Sum>(conjugate_if(ops.conjugate, value[u]), x[u]);
  }

  /// The lanes fetch one run each and pass them round, so no load waits for an index.
  template <class Values>
  KOKKOS_FORCEINLINE_FUNCTION static Sum sum_runs(const Run<Exec, Index>* runs, Values values,
                                                  int steps, Index row, const Ops& ops) {
    values.prefetch(steps);
    Sum sum(0);
    const auto vector = reader_of(ops.x);
    SPALIER_NO_UNROLL
    for (int done = 0; done < steps; done += L::width) {
      const Run<Exec, Index> held = done + L::id() < steps
                                        ? load<Reuse::once>(runs + done + L::id())
                                        : Run<Exec, Index>{0, 0};
      SPALIER_NO_UNROLL
      for (int first = 0; first < min(steps - done, L::width); first += unroll) {
        Value value[unroll];
        X x[unroll];
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u) {
          const Mask lanes = u < L::width ? L::shuffle(held.lanes, first + u) : 0;
          const Index shift = L::shuffle(held.shift, first + u);
          const bool takes_part = L::is_in(lanes);
          const Value* const address = values.address(lanes);
          value[u] = takes_part ? Values::read(address) : Value(0);
          x[u] = takes_part ? vector[row + shift] : X(0);
          values.advance(lanes);
        }
        accumulate(sum, value, x, ops);
      }
    }
    return sum;
  }

  template <class Column, class Values>
  KOKKOS_FORCEINLINE_FUNCTION static Sum sum_indexed(const Column* columns, Values values,
                                                     const Slice<Exec, Index>& slice, int length,
                                                     const Ops& ops) {
    Sum sum(0);
    const auto vector = reader_of(ops.x, slice.lowest_column);
    int column_place = 0;
    SPALIER_NO_UNROLL
    for (int first = 0; first < slice.steps; first += unroll) {
      Index column[unroll];
      Value value[unroll];
      X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const bool takes_part = first + u < length;
        const Mask lanes = L::ballot(takes_part);
        const Mask leaders = lanes & slice.leaders;
        const int my_column = column_place + L::place_in(leaders);
        column[u] = takes_part ? load<Reuse::once>(columns + my_column) : 0;
        value[u] = takes_part ? Values::read(values.address(lanes)) : Value(0);
        column_place += count_bits(leaders);
        values.advance(lanes);
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        x[u] = first + u < length ? vector[column[u]] : X(0);
      }
      accumulate(sum, value, x, ops);
    }
    return sum;
  }
};

}  // namespace spalier::detail::spmv
