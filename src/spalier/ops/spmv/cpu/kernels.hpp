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
  loose,    ///< each row has a length and columns of its own
  scanned   ///< loose rows that are short, and so are summed by one segmented scan
};

/// Some consecutive rows whose values are in the order of CSR. The indices of shifted or equal rows
/// are the first row's columns. Those of the others are: where each row ends, in 16 bits, or 0 if
/// it is empty; if they are scanned, a bit for each entry that begins a row; and all columns.
template <class Index>
struct CpuStretch {
  Index lowest_column;
  std::uint32_t entries;
  std::uint16_t rows;
  StretchShape shape;
  ColumnEncoding encoding;  ///< narrow or wide; shifted rows are wide
};

/// For each byte of bits that begin rows, how many entries of its row precede each of the eight. A
/// row that began before them has `cpu_lanes`.
struct ScanDepths {
  std::uint8_t of[1U << cpu_lanes][cpu_lanes] = {};

  constexpr ScanDepths() {
    for (unsigned bits = 0; bits < 1U << cpu_lanes; ++bits) {
      for (int lane = 0, depth = cpu_lanes; lane < cpu_lanes; ++lane) {
        depth = (bits >> lane & 1U) != 0 ? 0 : depth + (depth < cpu_lanes ? 1 : 0);
        of[bits][lane] = static_cast<std::uint8_t>(depth);
      }
    }
  }
};

inline constexpr ScanDepths scan_depths;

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

  template <class T>
  [[gnu::always_inline]] static void prefetch_far(const T* stream) {
    prefetch_ahead(stream, cpu_tuning::stretch_prefetch_distance);
  }

  /// Asks for the x that later steps will gather. The caller sees to it that the indices reach so
  /// far. They need not be columns, since a prefetch cannot fault.
  template <class AnyVectors>
  [[gnu::always_inline]] static void prefetch_x(const AnyVectors& v, const Index* columns,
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

  [[gnu::always_inline]] static Sum total(const Pack& pack) {
    if constexpr (Pack::is_simd) {
      return pack.total();
    } else {
      Sum sums[cpu_lanes];
      pack.store(sums);
      return total(sums);
    }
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
      sum = total(pack);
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
    for (std::int64_t k = 0; k < count * length; k += per_line) prefetch_far(a.values + k);
    Sum sums[count] = {};
    for (std::int64_t k = 0; k < length; ++k) {
      for (int r = 0; r < count; ++r)
        sums[r] += Pack::product(a.values[r * length + k], v, a.origin + r * shift, a.indices[k]);
    }
    v.template store<Pack, count>(row, sums);
  }

  /// Sums eight shifted rows, one in each lane. Their x is contiguous, and their values are not.
  [[gnu::noinline]] static void sum_shifted(const Value* values, const Index* columns,
                                            std::int64_t length, const Sum* x, Sum* sums) {
    Pack pack;
    for (std::int64_t k = 0; k < length; ++k) {
      prefetch_far(values + k * cpu_lanes);
      pack.add_strided(values + k, length, x + columns[k]);
    }
    pack.store(sums);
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
    if constexpr (Pack::is_simd) {
      for (; done + cpu_lanes <= rows; done += cpu_lanes) {
        Sum sums[cpu_lanes];
        sum_shifted(at.values + done * length, columns, length, v.x + done, sums);
        v.template store<Pack, cpu_lanes>(at.row + done, sums);
      }
    }
    for (; done + together <= rows; done += together)
      rows_together<together, 1>(from(done), v, length, at.row + done);
    for (; done < rows; ++done) rows_together<1, 1>(from(done), v, length, at.row + done);
  }

  /// Sums `count` rows of at least eight entries, which share their columns and so each gather.
  template <int count, class Column, class AnyVectors>
  [[gnu::always_inline]] static void sum_in_lanes(const Entries<Column>& a, const AnyVectors& v,
                                                  std::int64_t length, Sum* sums) {
    Pack packs[count];
    std::int64_t k = 0;
    const auto look_ahead = [&]() __attribute__((always_inline)) {
      for (int r = 0; r < count; ++r) prefetch_far(a.values + k * count + r * cpu_lanes);
      prefetch_far(a.indices + k);
      if constexpr (count == 1 && std::is_same_v<Column, Index>) prefetch_x(v, a.indices + k);
    };
    for (; k + cpu_lanes < length; k += cpu_lanes) {
      look_ahead();
      for (int r = 0; r < count; ++r)
        packs[r].add_gathered(a.values + r * length + k, v, a.origin, a.indices + k);
    }
    look_ahead();
    // The last step ends with the row, and leaves out the lanes that have been added.
    const std::int64_t last = length - cpu_lanes;
    for (int r = 0; r < count; ++r) {
      packs[r].add_some(a.values + r * length + last, v, a.origin, a.indices + last,
                        0xFFU << (k - last));
    }
    for (int r = 0; r < count; ++r) sums[r] = packs[r].total();
  }

  template <int count, class Column>
  [[gnu::always_inline]] static void equal_rows(const Entries<Column>& a, const Vectors& v,
                                                std::int64_t length, std::int64_t row) {
    if constexpr (Pack::is_simd) {
      if (length >= cpu_tuning::shortest_simd_row) {
        Sum sums[count];
        sum_in_lanes<count>(a, v, length, sums);
        return v.template store<Pack, count>(row, sums);
      }
    }
    rows_together<count, 0>(a, v, length, row);
  }

  /// All that a SIMD pack needs of the vectors.
  struct OnlyX {
    const Sum* x;
  };

  /// Sums loose rows one by one. Like `scan`, it is not inlined.
  template <class Column>
  [[gnu::noinline]] static void sum_each(const Value* values, const Column* columns, const OnlyX v,
                                         const std::uint16_t* ends, int rows, Sum* sums) {
    std::int64_t entry = 0;
    for (int row = 0; row < rows; ++row) {
      const std::int64_t length = ends[row] == 0 ? 0 : ends[row] - entry;
      if (length >= cpu_lanes) {
        sum_in_lanes<1>(Entries<Column>{values + entry, columns + entry, 0}, v, length, sums + row);
      } else {
        prefetch_far(values + entry);
        Sum sum(0);
        for (std::int64_t k = entry; k < entry + length; ++k)
          sum += Pack::product(values[k], v, 0, columns[k]);
        sums[row] = sum;
      }
      entry += length;
    }
  }

  /// Multiplies the entries eight at a time, whatever their rows, and writes each one's running sum
  /// within its row. It is not inlined, since its loop needs all the registers.
  template <bool looks_ahead, class Column>
  [[gnu::noinline]] static void scan(const Value* values, const Column* columns, const OnlyX v,
                                     const std::uint8_t* begins, std::size_t count, Sum* running) {
    Pack pack;
    for (; count >= cpu_lanes; count -= cpu_lanes) {
      prefetch_far(values);
      prefetch_far(columns);
      if constexpr (looks_ahead) prefetch_x(v, columns);
      pack.scan(values, v, 0, columns, scan_depths.of[*begins++]);
      pack.store(running);
      values += cpu_lanes;
      columns += cpu_lanes;
      running += cpu_lanes;
    }
    for (std::size_t k = 0; k < count; ++k) {
      const Sum before = (*begins >> k & 1U) != 0 ? Sum(0) : *(running + k - 1);
      running[k] = before + Pack::product(values[k], v, 0, columns[k]);
    }
  }

  /// Stores loose or scanned rows with a SIMD pack. A scanned row's sum is the running sum at its
  /// end, so no branch depends on its length.
  template <bool looks_ahead, class Column>
  [[gnu::always_inline]] static void rows_in_simd(const CpuStretch<Index>& stretch,
                                                  const Entries<Column>& a, const Vectors& v,
                                                  const std::uint16_t* ends,
                                                  const std::uint8_t* begins, std::int64_t row) {
    static_assert(cpu_tuning::stretch_rows <= cpu_tuning::stretch_entries);
    alignas(64) Sum room[cpu_lanes + cpu_tuning::stretch_entries];
    const OnlyX from_origin{v.x + a.origin};
    for (const void* line = ends; line < a.indices; line = static_cast<const char*>(line) + 64)
      prefetch_far(line);
    if (stretch.shape == StretchShape::loose) {
      sum_each(a.values, a.indices, from_origin, ends, stretch.rows, room);
      for (int k = 0; k < stretch.rows; ++k) store(v, row + k, room[k]);
      return;
    }
    Sum* const running = room + cpu_lanes - 1;  // after k entries; an empty row finds a zero
    running[0] = Sum(0);
    scan<looks_ahead>(a.values, a.indices, from_origin, begins, stretch.entries, running + 1);
    int done = 0;
    for (; done + cpu_lanes <= stretch.rows; done += cpu_lanes) {
      Sum sums[cpu_lanes];
      for (int lane = 0; lane < cpu_lanes; ++lane) sums[lane] = running[ends[done + lane]];
      v.template store<Pack, cpu_lanes>(row + done, sums);
    }
    for (; done < stretch.rows; ++done) store(v, row + done, running[ends[done]]);
  }

  template <class Column>
  [[gnu::always_inline]] static void indexed_rows(StretchShare<Value, Index>& at,
                                                  const Vectors& v) {
    const CpuStretch<Index> stretch = *at.first;
    if (stretch.shape == StretchShape::equal) {
      const std::int64_t length = stretch.entries / stretch.rows;
      prefetch_far(at.indices);
      Entries<Column> a{at.values, take<Column>(at.indices, length), stretch.lowest_column};
      int done = 0;
      for (; stretch.rows - done > 4 || stretch.rows - done == 3; done += 3, a.values += 3 * length)
        equal_rows<3>(a, v, length, at.row + done);
      for (; done < stretch.rows; done += 2, a.values += 2 * length)
        equal_rows<2>(a, v, length, at.row + done);
      return;
    }
    const bool is_scanned = stretch.shape == StretchShape::scanned;
    const auto* const ends = take<std::uint16_t>(at.indices, stretch.rows);
    [[maybe_unused]] const auto* const begins = take<std::uint8_t>(
        at.indices, is_scanned ? (stretch.entries + cpu_lanes - 1) / cpu_lanes : 0);
    const Entries<Column> a{at.values, take<Column>(at.indices, stretch.entries),
                            stretch.lowest_column};
    // Columns too far apart for 16 bits are worth a look ahead. The indices end in enough padding.
    constexpr bool looks_ahead = std::is_same_v<Column, Index>;
    if constexpr (Pack::is_simd) {
      rows_in_simd<looks_ahead>(stretch, a, v, ends, begins, at.row);
    } else {
      std::int64_t entry = 0;
      for (int k = 0; k < stretch.rows; ++k) {
        const std::int64_t end = ends[k] == 0 ? entry : ends[k];
        store(v, at.row + k, dot<looks_ahead>(a, v, entry, end));
        entry = end;
      }
    }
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
