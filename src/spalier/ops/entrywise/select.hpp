// Keeps the entries that a functor chooses. The functor sees each entry once, and its answers are
// kept as bits. All kernels share out entries and not rows, so no hub holds them up.
#pragma once

#include <spalier/core/borrowed_scratch.hpp>
#include <spalier/kernels/pattern/entry_set.hpp>
#include <spalier/ops/entrywise/call.hpp>
#include <spalier/ops/entrywise/magnitudes.hpp>

namespace spalier::detail::entrywise {

/// The choice of `prune`, which needs neither rows nor columns.
template <class Value>
struct IsAbove {
  const Value* values;
  double tolerance;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(std::int64_t entry) const {
    const double size = magnitude(values[entry]);
    return FloatBits<double>(size).is_nan() | (size > tolerance);
  }
};

template <class Value, class Index, class Keep>
struct MarkKept {
  CsrPattern<Index> a;
  const Value* values;
  Keep keep;
  unsigned char* marks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    marks[entry] = keep(static_cast<Index>(row), a.column(entry), values[entry]) ? 1 : 0;
  }
};

template <class Value, class Index>
struct CopyKept {
  /// A GPU's thread takes a few entries in turn. This far ahead lies one of its later ones.
  static constexpr int prefetch_distance = 256;

  CsrPattern<Index> a;
  const Value* from;
  int base;
  Index* indices;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t rank) const {
    const std::int64_t later = min(entry + prefetch_distance, a.nnz - 1);
    prefetch_line(a.indices + later);
    prefetch_line(from + later);
    indices[rank] = a.column(entry) + base;
    values[rank] = from[entry];
  }
};

template <class Result, class Exec, class Value, class Index>
auto copy_kept(const Exec& exec, const CsrPattern<Index>& a, const Value* values,
               const EntrySet& kept, Result& result) {
  const CsrArrays<Value, Index> to = result.allocate(kept.size(), [&](const auto& pattern) {
    for_each_light("spalier::select::offsets", exec, a.rows + 1,
                   RankOffsets{{a.offsets, kept.words()}, pattern.offsets});
  });
  kept.for_each_member("spalier::select::copy", exec,
                       CopyKept<Value, Index>{a, values, to.offsets.base, to.indices, to.values});
  return result.finish();
}

/// Result is the NewCsr to build. Waits.
template <class Result, class Exec, class Value, class Index, class Keep>
auto keep_entries(const MatrixCall<Exec, Value, Index>& c, const Exec& exec, const Keep& keep,
                  Base base) {
  Result result(c.call, exec, c.rows(), c.cols(), base);
  const auto source = c.sorted(exec);
  const CsrPattern<Index>& a = source.pattern();
  const auto values = source.values(c.call, exec, c.a);
  const EntrySet kept(exec, a.nnz, [&](unsigned char* marks) {
    walk_rows("spalier::select::mark", exec, a,
              MarkKept<Value, Index, Keep>{a, values.data, keep, marks});
  });
  return copy_kept(exec, a, values.data, kept, result);
}

/// The same for the entries above a tolerance.
template <class Result, class Exec, class Value, class Index>
auto keep_large_entries(const MatrixCall<Exec, Value, Index>& c, const Exec& exec, double tolerance,
                        Base base) {
  Result result(c.call, exec, c.rows(), c.cols(), base);
  const auto source = c.sorted(exec);
  const CsrPattern<Index>& a = source.pattern();
  const auto values = source.values(c.call, exec, c.a);
  const BorrowedScratch room("spalier::entry_set", exec, EntrySet::room_for(a.nnz));
  const EntrySet kept =
      EntrySet::where(exec, a.nnz, IsAbove<Value>{values.data, tolerance}, room.data());
  return copy_kept(exec, a, values.data, kept, result);
}

}  // namespace spalier::detail::entrywise
