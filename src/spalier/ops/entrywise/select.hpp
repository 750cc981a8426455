// Keeps the entries that a functor chooses. The functor sees each entry once, and its answers are
// kept as bits. All kernels share out entries and not rows, so no hub holds them up.
#pragma once

#include <spalier/kernels/pattern/entry_set.hpp>
#include <spalier/ops/entrywise/call.hpp>
#include <spalier/ops/entrywise/magnitudes.hpp>

namespace spalier::detail::entrywise {

/// The choice of `prune`.
struct IsAbove {
  double tolerance;

  template <class Index, class Value>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(Index /*row*/, Index /*column*/,
                                              const Value& value) const {
    const double size = magnitude(value);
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
  CsrPattern<Index> a;
  const Value* from;
  int base;
  Index* indices;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t rank) const {
    indices[rank] = a.column(entry) + base;
    values[rank] = from[entry];
  }
};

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
  const CsrArrays<Value, Index> to = result.allocate(kept.size());
  for_each("spalier::select::offsets", exec, a.rows + 1,
           RankOffsets{{a.offsets, kept.words()}, to.offsets});
  kept.for_each_member(
      "spalier::select::copy", exec,
      CopyKept<Value, Index>{a, values.data, to.offsets.base, to.indices, to.values});
  return result.finish();
}

}  // namespace spalier::detail::entrywise
