// Lists the entries of any format row by row, or column by column. This is how every format passes
// through CSR. It does not depend on the type of the values, so it is compiled once for all of
// them.
#pragma once

#include <spalier/kernels/check/facts.hpp>
#include <spalier/kernels/pattern/cpu_transpose.hpp>
#include <spalier/kernels/pattern/each_entry.hpp>
#include <spalier/kernels/pattern/mirror.hpp>
#include <spalier/kernels/pattern/triangle.hpp>
#include <spalier/kernels/sort/entries.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

template <class Index>
struct ListBlockEntry {
  BsrPattern<Index> a;
  std::int64_t first;  ///< the position of the window's first value
  Index* indices;
  PositionWriter origins;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    const std::int64_t block_row = a.block.height.divide(row);
    const std::int64_t along = first + entry - a[row];
    const std::int64_t later = a.block.width.divide(along);
    const std::int64_t block = a.blocks.offsets[block_row] + later;
    const int j = static_cast<int>(along - later * a.block.width.value());
    indices[entry] = a.blocks.column(block) * a.block.width.value() + j;
    origins.set(entry, a.block.position(
                           block, static_cast<int>(row - block_row * a.block.height.value()), j));
  }
};

template <class Index>
struct ListBlockOffsets {
  BsrPattern<Index> a;
  std::int64_t first;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { offsets.set(row, a[row] - first); }
};

struct CountFrom {
  std::int64_t first;
  PositionWriter positions;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { positions.set(i, first + i); }
};

template <class Index>
struct CountEllRows {
  using value_type = std::int64_t;

  EllPattern<Index> a;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& entries, bool is_final) const {
    if (is_final) offsets.set(row, entries);
    for (std::int64_t slot = 0; row < a.rows && slot < a.width; ++slot)
      entries += a.index(row, slot) != a.padding;
  }
};

/// A lane group takes one row after another, with its lanes along the row so that the writes are
/// coalesced. The reads are not, but the following rows find theirs in the cache.
template <class Exec, class Index>
struct ListEllRows : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int rows_each = 8;
  static constexpr int resident_groups = 48;

  EllPattern<Index> a;
  Positions offsets;
  Index* indices;
  PositionWriter origins;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    std::int64_t entry = offsets[group * rows_each];
    for (std::int64_t row = group * rows_each; row < min(a.rows, (group + 1) * rows_each); ++row) {
      for (std::int64_t done = 0; done < a.width; done += L::width) {
        const std::int64_t slot = done + L::id();
        const Index index = slot < a.width ? a.index(row, slot) : a.padding;
        const typename L::Mask stored = L::ballot(index != a.padding);
        if (index != a.padding) {
          indices[entry + L::place_in(stored)] = index - a.base;
          origins.set(entry + L::place_in(stored), slot * a.rows + row);
        }
        entry += count_bits(stored);
      }
    }
  }
};

struct ListRequest {
  bool transposed = false;
  bool in_order = false;   ///< no row may fall, so that repeats are adjacent, in the source's order
  bool as_on_gpu = false;  ///< takes the GPU's algorithms on a CPU too
};

template <class Exec, class Index>
struct EntryLister {
  /// Lists a matrix that has been checked and has entries. The result may refer to its arrays. May
  /// wait.
  static MappedCsr<Index> list(const Exec& exec, const PatternRef<Index>& a,
                               const PatternFacts& facts, ListRequest request);

  /// Lists a checked matrix under its adaptors, with each row in order. It may have no entries.
  static MappedCsr<Index> list_in_order(const Exec& exec, const PatternRef<Index>& a,
                                        const PatternFacts& facts, const Adaptors& adaptors);

  /// Completes a square triangle whose rows are in order, as `adaptors` say. Waits.
  static MappedCsr<Index> mirror(const Exec& exec, const MappedCsr<Index>& triangle,
                                 const Adaptors& adaptors, OriginCodes codes);

  /// Lists the arrays as they are: CSC gives its transpose. COO must be sorted.
  static MappedCsr<Index> as_stored(const Exec& exec, const PatternRef<Index>& a,
                                    const PatternFacts& facts);
};

template <class Exec, class Index>
MappedCsr<Index> EntryLister<Exec, Index>::list(const Exec& exec, const PatternRef<Index>& a,
                                                const PatternFacts& facts, ListRequest request) {
  const bool flip = request.transposed != a.is_flipped();
  const bool is_coo = a.format == Format::coo;
  if (!flip && (facts.sorted || (!request.in_order && !is_coo))) return as_stored(exec, a, facts);

  const MappedCsr<Index> source = is_coo ? MappedCsr<Index>{} : as_stored(exec, a, facts);
  MappedCsr<Index> result = MappedCsr<Index>::allocated(exec, request.transposed ? a.cols : a.rows,
                                                        request.transposed ? a.rows : a.cols,
                                                        facts.entries, a.nnz, facts.sorted);
  const PositionWriter origins = result.origins.writer();
  if constexpr (is_cpu<Exec>) {
    if (flip && !is_coo && !request.as_on_gpu) {
      const int parts = cpu_parts(exec, facts.entries);
      if (origins.wide) {
        cpu_transpose<std::int64_t>(exec, source, result, parts);
      } else {
        cpu_transpose<std::int32_t>(exec, source, result, parts);
      }
      return result;
    }
  }
  EntrySort<Exec, Index>::run(exec, {is_coo ? a : as_pattern_ref(source.pattern),
                                     flip,
                                     facts.sorted,
                                     request.as_on_gpu,
                                     result.offsets.writer(),
                                     result.indices.data(),
                                     {source.origins.reader().data, origins.data, origins.wide}});
  return result;
}

template <class Exec, class Index>
MappedCsr<Index> EntryLister<Exec, Index>::list_in_order(const Exec& exec,
                                                         const PatternRef<Index>& a,
                                                         const PatternFacts& facts,
                                                         const Adaptors& adaptors) {
  const bool transposed = adaptors.op.transpose;
  MappedCsr<Index> whole =
      facts.entries > 0
          ? list(exec, a, facts, {transposed, /*in_order=*/true})
          : MappedCsr<Index>{{transposed ? a.cols : a.rows, transposed ? a.rows : a.cols, 0, {}}};
  if (!adaptors.triangle) return whole;
  const std::int64_t size = min(a.rows, a.cols);
  const MappedCsr<Index> triangle =
      select_triangle(exec, whole, *adaptors.triangle, a.nnz, NamedRows<Index>{size, size});
  return adaptors.mirrors() ? mirror(exec, triangle, adaptors, {a.nnz}) : triangle;
}

template <class Exec, class Index>
MappedCsr<Index> EntryLister<Exec, Index>::mirror(const Exec& exec,
                                                  const MappedCsr<Index>& triangle,
                                                  const Adaptors& adaptors, OriginCodes codes) {
  const CsrPattern<Index>& a = triangle.pattern;
  if (a.nnz == 0) return triangle;
  return join_triangles(exec, triangle,
                        list(exec, as_pattern_ref(a), {/*hash=*/0, triangle.sorted, a.nnz},
                             {/*transposed=*/true, /*in_order=*/true}),
                        adaptors, codes);
}

template <class Exec, class Index>
MappedCsr<Index> EntryLister<Exec, Index>::as_stored(const Exec& exec, const PatternRef<Index>& a,
                                                     const PatternFacts& facts) {
  if (a.format == Format::csr || a.format == Format::csc) {
    MappedCsr<Index> window{a.compressed(), facts.sorted};
    CsrPattern<Index>& lines = window.pattern;
    lines.nnz = facts.entries;
    if (facts.first == 0) return window;
    window.origins = PositionArray("spalier::list_entries::origins", exec, lines.nnz, a.nnz);
    window.offsets =
        PositionArray("spalier::list_entries::offsets", exec, lines.rows + 1, lines.nnz + a.base());
    const PositionWriter offsets = window.offsets.writer(a.base());
    for_each("spalier::list_entries::window", exec, lines.nnz,
             CountFrom{facts.first, window.origins.writer()});
    for_each("spalier::list_entries::window", exec, lines.rows + 1,
             CopyPositions{lines.offsets, offsets, facts.first});
    lines.offsets = offsets.reader();
    lines.indices += facts.first;
    return window;
  }
  if (a.format == Format::coo) {
    const PositionArray offsets("spalier::list_entries::offsets", exec, a.rows + 1,
                                a.nnz + a.base());
    compress_rows(exec, a.coo(), offsets.writer(a.base()));
    return {{a.rows, a.cols, a.nnz, offsets.writer(a.base()).reader(), a.indices},
            /*sorted=*/true,
            {},
            offsets};
  }
  MappedCsr<Index> result =
      MappedCsr<Index>::allocated(exec, a.rows, a.cols, facts.entries, a.nnz, facts.sorted);
  if (a.format == Format::bsr) {
    for_each("spalier::list_entries::block_offsets", exec, a.rows + 1,
             ListBlockOffsets<Index>{a.bsr(), facts.first, result.offsets.writer()});
    walk_rows("spalier::list_entries::blocks", exec, result.pattern,
              ListBlockEntry<Index>{a.bsr(), facts.first, result.indices.data(),
                                    result.origins.writer()});
  } else {
    enqueue_scan("spalier::list_entries::ell_offsets", exec, a.rows + 1,
                 CountEllRows<Index>{a.ell(), result.offsets.writer()});
    using Kernel = ListEllRows<Exec, Index>;
    for_each_group(
        "spalier::list_entries::ell", exec, divide_up(a.rows, Kernel::rows_each),
        Kernel{
            {}, a.ell(), result.pattern.offsets, result.indices.data(), result.origins.writer()});
  }
  return result;
}

#define SPALIER_INSTANCES_OF_LISTER(linkage, Exec, Index) \
  linkage template struct EntryLister<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_LISTER, extern)

}  // namespace spalier::detail
