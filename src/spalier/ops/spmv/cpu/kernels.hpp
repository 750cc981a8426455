// One thread's share of a product, on slices, stretches or plain rows, for any SIMD pack and
// epilogue.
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

enum class StretchShape : std::uint8_t {
  shifted,  ///< each row has the columns of the one before, plus one
  equal,    ///< all rows have the same columns
  loose     ///< each row has a length and columns of its own
};

/// Some consecutive rows whose values are in the order of CSR. Their indices are the lengths of
/// loose rows, in 16 bits, and then the columns: only the first row's, unless they are loose.
template <class Index>
struct CpuStretch {
  Index lowest_column;
  std::uint32_t entries;
  std::uint16_t rows;
  StretchShape shape;
  ColumnEncoding encoding;  ///< narrow or wide; shifted rows are wide
};

/// Where a thread is in the arrays of stretches.
template <class Value, class Index>
struct StretchShare {
  const CpuStretch<Index>* first;
  const CpuStretch<Index>* last;
  std::int64_t row;
  const Value* values;
  const unsigned char* indices;
};

/// A part of plain CSR: the entries [first_entry, last_entry), which finish the rows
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

/// The sums of a part's entries before its first whole row, and after its last.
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

  /// Multiplies a share of stretches, and returns where the indices of the next one begin.
  static const unsigned char* stretches(const StretchShare<Value, Index>& share,
                                        const Vectors& vectors) {
    const Vectors v = vectors;
    StretchShare<Value, Index> at = share;
    for (; at.first != at.last; ++at.first) {
      prefetch(at.first);
      if (at.first->shape == StretchShape::shifted) {
        shifted_rows(at, v);
      } else if (at.first->encoding == ColumnEncoding::narrow) {
        indexed_rows<NarrowColumn>(at, v);
      } else {
        indexed_rows<Index>(at, v);
      }
      at.row += at.first->rows;
      at.values += at.first->entries;
    }
    v.template finish<Pack>();
    return at.indices;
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

  /// Values and columns side by side. The columns count from `origin`.
  template <class Column>
  struct Entries {
    const Value* values;
    const Column* indices;
    std::int64_t origin;
  };

  [[gnu::always_inline]] static Entries<Index> entries_of(const Rows& a) {
    return {a.values, a.indices, -a.base};
  }

  template <bool looks_ahead, class Column>
  [[gnu::always_inline]] static void add_entry(Sum& sum, const Entries<Column>& a, const Vectors& v,
                                               std::int64_t entry) {
    if constexpr (looks_ahead) prefetch_x(v, a.indices + entry, 1);
    sum += Pack::product(a.values[entry], v, a.origin, a.indices[entry]);
  }

  /// Straight code with an exit before each entry. A loop takes a branch for each, which bounds
  /// short rows.
  template <bool looks_ahead, class Column, int... k>
  [[gnu::always_inline]] static void add_few(Sum& sum, const Entries<Column>& a, const Vectors& v,
                                             std::int64_t entry, std::int64_t count,
                                             std::integer_sequence<int, k...> /*most*/) {
    static_cast<void>(((k < count && (add_entry<looks_ahead>(sum, a, v, entry + k), true)) && ...));
  }

  template <bool looks_ahead, class Column>
  [[gnu::always_inline]] static Sum dot(const Entries<Column>& a, const Vectors& v,
                                        std::int64_t entry, std::int64_t end) {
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
        pack.add_gathered(a.values + entry, v, a.origin, a.indices + entry);
      }
      Sum sums[cpu_lanes];
      pack.store(sums);
      sum = total(sums);
    }
    add_few<looks_ahead>(sum, a, v, entry, end - entry,
                         std::make_integer_sequence<int, cpu_tuning::shortest_simd_row - 1>());
    return sum;
  }

  /// Takes `count` items from the indices, which stay aligned for an Index.
  template <class T>
  [[gnu::always_inline]] static const T* take(const unsigned char*& indices, std::size_t count) {
    const auto* const first = reinterpret_cast<const T*>(indices);
    indices += (count * sizeof(T) + sizeof(Index) - 1) / sizeof(Index) * sizeof(Index);
    return first;
  }

  /// Stores `count` rows that share their indices. Each has its columns `shift` past the last
  /// one's.
  template <int count, int shift, class Column>
  [[gnu::always_inline]] static void rows_together(const Entries<Column>& a, const Vectors& v,
                                                   std::int64_t length, std::int64_t row) {
    constexpr int per_line = 64 / sizeof(Value);
    for (std::int64_t k = 0; k < count * length; k += per_line) prefetch(a.values + k);
    Sum sums[count] = {};
    for (std::int64_t k = 0; k < length; ++k) {
      for (int r = 0; r < count; ++r)
        sums[r] += Pack::product(a.values[r * length + k], v, a.origin + r * shift, a.indices[k]);
    }
    v.template store<Pack, count>(row, sums);
  }

  [[gnu::always_inline]] static void shifted_rows(StretchShare<Value, Index>& at,
                                                  const Vectors& v) {
    constexpr int together = cpu_tuning::shifted_rows_together;
    const int rows = at.first->rows;
    const std::int64_t length = at.first->entries / rows;
    const Index* const columns = take<Index>(at.indices, length);
    const auto from = [&](int row) {
      return Entries<Index>{at.values + row * length, columns, row};
    };
    int done = 0;
    for (; done + together <= rows; done += together)
      rows_together<together, 1>(from(done), v, length, at.row + done);
    for (; done < rows; ++done) rows_together<1, 1>(from(done), v, length, at.row + done);
  }

  template <class Column>
  [[gnu::always_inline]] static void indexed_rows(StretchShare<Value, Index>& at,
                                                  const Vectors& v) {
    const CpuStretch<Index> stretch = *at.first;
    if (stretch.shape == StretchShape::equal) {
      const std::int64_t length = stretch.entries / stretch.rows;
      prefetch(at.indices);
      Entries<Column> a{at.values, take<Column>(at.indices, length), stretch.lowest_column};
      int done = 0;
      for (; stretch.rows - done > 4 || stretch.rows - done == 3; done += 3, a.values += 3 * length)
        rows_together<3, 0>(a, v, length, at.row + done);
      for (; done < stretch.rows; done += 2, a.values += 2 * length)
        rows_together<2, 0>(a, v, length, at.row + done);
      return;
    }
    const auto* const lengths = take<std::uint16_t>(at.indices, stretch.rows);
    const Entries<Column> a{at.values, take<Column>(at.indices, stretch.entries),
                            stretch.lowest_column};
    // Columns too far apart for 16 bits are worth a look ahead. The indices end in enough padding.
    constexpr bool looks_ahead = std::is_same_v<Column, Index>;
    std::int64_t entry = 0;
    for (int k = 0; k < stretch.rows; entry += lengths[k++])
      store(v, at.row + k, dot<looks_ahead>(a, v, entry, entry + lengths[k]));
  }

  [[gnu::noinline]] static Sum loose_end(const Rows& a, const Vectors& v, std::int64_t entry,
                                         std::int64_t end) {
    return dot<false>(entries_of(a), v, entry, end);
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
      store(v, row, dot<looks_ahead>(entries_of(a), v, entry, end));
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
  const unsigned char* (*stretches)(const StretchShare<Value, Index>&, const Vectors&);
  LooseEnds<Sum> (*rows)(const RowShareOnCpu<Value, Index>&, const Vectors&);

  template <class Pack>
  static CpuKernelTable of() {
    using Kernels = CpuKernels<Pack, Value, Index, Vectors>;
    return {&Kernels::slices, &Kernels::stretches, &Kernels::rows};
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
