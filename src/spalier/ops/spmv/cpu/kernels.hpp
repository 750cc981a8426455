// One thread's share of a product, on slices or on plain rows, for any SIMD pack and epilogue.
//
// Files with other architecture flags compile this too. So it includes nothing of Kokkos, and all
// its code is a template on the pack: no function here can be merged across instruction sets.
#pragma once

#include <spalier/ops/spmv/column_encoding.hpp>
#include <spalier/ops/spmv/cpu/epilogues.hpp>
#include <spalier/ops/spmv/cpu/tuning.hpp>
#include <spalier/portable/prefetch.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace spalier::detail::spmv {

enum class SliceShape : std::uint8_t {
  neighbours,  ///< a lane for each of eight consecutive rows
  scattered,   ///< a lane for each of up to eight rows of like length
  one_row,     ///< all lanes along one row
  piece        ///< all lanes along a piece of a very long row
};

/// Eight lanes' entries, stored step by step and padded to the longest lane.
/// The indices of runs are one column per step, for lane 0, and then one byte of lanes per step.
template <class Index>
struct CpuSlice {
  Index first_row;
  Index lowest_column;
  std::uint8_t rows[cpu_lanes];  ///< each lane's row, counted from first_row
  std::uint8_t lengths[cpu_lanes];
  std::uint8_t row_count;
  std::uint8_t steps;
  std::uint8_t full_steps;  ///< the steps without padding
  ColumnEncoding encoding;
  SliceShape shape;
};

template <class Value, class Index>
struct SliceShare {
  const CpuSlice<Index>* first;
  const CpuSlice<Index>* last;
  const Value* values;
  const unsigned char* indices;
};

/// A stretch of plain CSR: the entries [first_entry, last_entry), which finish the rows
/// [first_row, last_row). It may begin and end inside a row.
template <class Value, class Index>
struct RowShareOnCpu {
  const void* offsets;
  bool wide_offsets;
  int base;
  const Index* indices;
  const Value* values;
  std::int64_t first_row, last_row;
  std::int64_t first_entry, last_entry;
  bool begins_inside_row;
};

/// The sums of a stretch's entries before its first whole row, and after its last.
template <class Sum>
struct LooseEnds {
  Sum head;
  Sum tail;
};

template <class Pack, class Value, class Index, class Vectors>
class CpuKernels {
  using Sum = typename Vectors::Sum;
  using Slice = CpuSlice<Index>;
  using Rows = RowShareOnCpu<Value, Index>;

 public:
  /// Multiplies a share of slices, and leaves the sum of each piece in `pieces`, in order.
  static void slices(const SliceShare<Value, Index>& share, const Vectors& vectors, Sum* pieces) {
    const Vectors v = vectors;
    const Value* values = share.values;
    const unsigned char* indices = share.indices;
    for (const Slice* slice = share.first; slice != share.last; ++slice) {
      prefetch(slice);
      prefetch(indices);
      Pack pack;
      if (slice->encoding == ColumnEncoding::runs) {
        add_runs(pack, *slice, values, indices, v);
      } else if (slice->encoding == ColumnEncoding::narrow) {
        add_indexed<NarrowColumn>(pack, *slice, values, indices, v);
      } else {
        add_indexed<Index>(pack, *slice, values, indices, v);
      }
      Sum sums[cpu_lanes];
      pack.store(sums);
      if (slice->shape == SliceShape::neighbours) {
        v.template store<Pack, cpu_lanes>(slice->first_row, sums);
      } else if (slice->shape == SliceShape::scattered) {
        for (int lane = 0; lane < slice->row_count; ++lane) {
          store(v, slice->first_row + slice->rows[lane], sums[lane]);
        }
      } else if (slice->shape == SliceShape::one_row) {
        store(v, slice->first_row, total(sums));
      } else {
        *pieces++ = total(sums);
      }
    }
    v.template finish<Pack>();
  }

  static LooseEnds<Sum> rows(const Rows& share, const Vectors& vectors) {
    return share.wide_offsets ? rows_with<std::uint64_t>(share, vectors)
                              : rows_with<std::uint32_t>(share, vectors);
  }

 private:
  template <class T>
  [[gnu::always_inline]] static void prefetch(const T* stream) {
    prefetch_ahead(stream, cpu_tuning::prefetch_distance);
  }

  /// Asks for the x that later steps will gather. The caller sees to it that the indices reach so
  /// far. They need not be columns, since a prefetch cannot fault.
  [[gnu::always_inline]] static void prefetch_x(const Vectors& v, const Index* columns,
                                                int count = cpu_lanes) {
    for (int lane = 0; lane < count; ++lane) {
      prefetch_ahead(
          v.x,
          static_cast<std::uintptr_t>(columns[cpu_tuning::gather_lookahead + lane]) * sizeof(*v.x));
    }
  }

  [[gnu::always_inline]] static Sum total(const Sum (&s)[cpu_lanes]) {
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
  }

  [[gnu::always_inline]] static void store(const Vectors& v, std::int64_t row, Sum sum) {
    v.template store<Pack, 1>(row, &sum);
  }

  [[gnu::always_inline]] static void add_runs(Pack& pack, const Slice& slice, const Value*& values,
                                              const unsigned char*& indices, const Vectors& v) {
    const int steps = slice.steps;
    const auto* columns = reinterpret_cast<const Index*>(indices);
    const unsigned char* lanes = indices + steps * sizeof(Index);
    for (int step = 0; step < steps; ++step, values += cpu_lanes) {
      prefetch(values);
      pack.add_run(values, v, columns[step], lanes[step]);
    }
    indices = lanes + (steps + sizeof(Index) - 1) / sizeof(Index) * sizeof(Index);
  }

  template <class Column>
  [[gnu::always_inline]] static void add_indexed(Pack& pack, const Slice& slice,
                                                 const Value*& values,
                                                 const unsigned char*& indices, const Vectors& v) {
    const auto* columns = reinterpret_cast<const Column*>(indices);
    const auto look_ahead = [&]() __attribute__((always_inline)) {
      prefetch(values);
      prefetch(columns);
      if constexpr (std::is_same_v<Column, Index>) {
        if (v.x_stride == 1) prefetch_x(v, columns);  // the indices end in enough padding
      }
    };
    int step = 0;
    for (; step < slice.full_steps; ++step, values += cpu_lanes, columns += cpu_lanes) {
      look_ahead();
      pack.add_gathered(values, v, slice.lowest_column, columns);
    }
    for (; step < slice.steps; ++step, values += cpu_lanes, columns += cpu_lanes) {
      look_ahead();
      pack.add_gathered(values, v, slice.lowest_column, columns,
                        Pack::longer_than(slice.lengths, step));
    }
    indices = reinterpret_cast<const unsigned char*>(columns);
  }

  static bool is_scattered(const Rows& a, const Vectors& v) {
    const std::int64_t step = (a.last_entry - a.first_entry) / cpu_tuning::scatter_samples;
    if (v.x_stride != 1 || step <= cpu_tuning::scatter_span) return false;
    constexpr auto reach = static_cast<std::int64_t>(cpu_tuning::scatter_bytes / sizeof(*v.x));
    int far_apart = 0;
    for (int sample = 0; sample < cpu_tuning::scatter_samples; ++sample) {
      const Index* const at = a.indices + a.first_entry + sample * step;
      const std::int64_t distance = std::int64_t{at[cpu_tuning::scatter_span]} - at[0];
      if (distance > reach || distance < -reach) ++far_apart;
    }
    return 2 * far_apart > cpu_tuning::scatter_samples;
  }

  template <bool looks_ahead>
  [[gnu::always_inline]] static void add_entry(Sum& sum, const Rows& a, const Vectors& v,
                                               std::int64_t entry) {
    if constexpr (looks_ahead) prefetch_x(v, a.indices + entry, 1);
    sum += Pack::product(a.values[entry], v, -a.base, a.indices[entry]);
  }

  /// Straight code with an exit before each entry. A loop takes a branch for each, which bounds
  /// short rows.
  template <bool looks_ahead, int... k>
  [[gnu::always_inline]] static void add_few(Sum& sum, const Rows& a, const Vectors& v,
                                             std::int64_t entry, std::int64_t count,
                                             std::integer_sequence<int, k...> /*most*/) {
    static_cast<void>(((k < count && (add_entry<looks_ahead>(sum, a, v, entry + k), true)) && ...));
  }

  template <bool looks_ahead>
  [[gnu::always_inline]] static Sum dot(const Rows& a, const Vectors& v, std::int64_t entry,
                                        std::int64_t end) {
    static_assert(cpu_tuning::shortest_simd_row >= cpu_lanes);
    Sum sum(0);
    prefetch(a.values + entry);
    prefetch(a.indices + entry);
    if (end - entry >= cpu_tuning::shortest_simd_row) {
      Pack pack;
      for (; entry + cpu_lanes <= end; entry += cpu_lanes) {
        prefetch(a.values + entry);
        prefetch(a.indices + entry);
        if constexpr (looks_ahead) prefetch_x(v, a.indices + entry);
        pack.add_gathered(a.values + entry, v, -a.base, a.indices + entry);
      }
      Sum sums[cpu_lanes];
      pack.store(sums);
      sum = total(sums);
    }
    add_few<looks_ahead>(sum, a, v, entry, end - entry,
                         std::make_integer_sequence<int, cpu_tuning::shortest_simd_row - 1>());
    return sum;
  }

  [[gnu::noinline]] static Sum loose_end(const Rows& a, const Vectors& v, std::int64_t entry,
                                         std::int64_t end) {
    return dot<false>(a, v, entry, end);
  }

  /// Stores the whole rows [row, last).
  template <bool looks_ahead, class Offset>
  [[gnu::noinline]] static void whole_rows(const Rows& share, const Vectors& vectors,
                                           const Offset* offsets, std::int64_t row,
                                           std::int64_t last) {
    const Rows a = share;
    const Vectors v = vectors;
    for (auto entry = static_cast<std::int64_t>(offsets[row]) - a.base; row < last; ++row) {
      const std::int64_t end = static_cast<std::int64_t>(offsets[row + 1]) - a.base;
      store(v, row, dot<looks_ahead>(a, v, entry, end));
      entry = end;
    }
    v.template finish<Pack>();
  }

  template <class Offset>
  static LooseEnds<Sum> rows_with(const Rows& a, const Vectors& v) {
    const auto* const offsets = static_cast<const Offset*>(a.offsets);
    const auto begin_of = [&](std::int64_t row) {
      return static_cast<std::int64_t>(offsets[row]) - a.base;
    };
    if (a.first_row == a.last_row) return {Sum(0), loose_end(a, v, a.first_entry, a.last_entry)};

    std::int64_t row = a.first_row;
    const Sum head = a.begins_inside_row ? loose_end(a, v, a.first_entry, begin_of(++row)) : Sum(0);
    if (is_scattered(a, v)) {
      // The last rows do not look ahead, since the indices may end with them.
      std::int64_t last = a.last_row;
      while (last > row && begin_of(last) + cpu_tuning::gather_lookahead > a.last_entry) --last;
      whole_rows<true>(a, v, offsets, row, last);
      row = last;
    }
    whole_rows<false>(a, v, offsets, row, a.last_row);
    return {head, loose_end(a, v, begin_of(a.last_row), a.last_entry)};
  }
};

/// The kernels of one instruction set.
template <class Value, class Index, class Vectors>
struct CpuKernelTable {
  using Sum = typename Vectors::Sum;

  void (*slices)(const SliceShare<Value, Index>&, const Vectors&, Sum*);
  LooseEnds<Sum> (*rows)(const RowShareOnCpu<Value, Index>&, const Vectors&);

  template <class Pack>
  static CpuKernelTable of() {
    using Kernels = CpuKernels<Pack, Value, Index, Vectors>;
    return {&Kernels::slices, &Kernels::rows};
  }
};

/// The SIMD kernels, which the library holds for real vectors of one type that is no narrower than
/// the matrix's.
template <class Value, class Index, class Vectors>
CpuKernelTable<Value, Index, Vectors> avx2_kernels();
template <class Value, class Index, class Vectors>
CpuKernelTable<Value, Index, Vectors> avx512_kernels();

#define SPALIER_INSTANTIATE_SIMD_EPILOGUES(kernels, Value, Index, Real)         \
  template CpuKernelTable<Value, Index, CpuVectors<Real>> kernels();            \
  template CpuKernelTable<Value, Index, CpuDotted<CpuVectors<Real>>> kernels(); \
  template CpuKernelTable<Value, Index, CpuRelaxation<Real>> kernels()

#define SPALIER_INSTANTIATE_SIMD_KERNELS(kernels, Index)              \
  SPALIER_INSTANTIATE_SIMD_EPILOGUES(kernels, double, Index, double); \
  SPALIER_INSTANTIATE_SIMD_EPILOGUES(kernels, float, Index, double);  \
  SPALIER_INSTANTIATE_SIMD_EPILOGUES(kernels, float, Index, float)

}  // namespace spalier::detail::spmv
