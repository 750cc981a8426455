// Copies a matrix into other types.
#pragma once

#include <spalier/ops/entrywise/call.hpp>

namespace spalier::detail::entrywise {

template <class From, class To>
struct CastColumns {
  CsrPattern<From> a;
  int base;
  To* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    indices[entry] = static_cast<To>(a.column(entry)) + base;
  }
};

/// Waits.
template <class Value, class Index, class Offset, class Exec, class Source, class From>
auto cast_matrix(const MatrixCall<Exec, Source, From>& c, const Exec& exec, Base base) {
  NewCsr<Exec, Value, Index, Offset> result(c.call, exec, c.rows(), c.cols(), base);
  const auto source = c.sorted(exec);
  const CsrPattern<From>& a = source.pattern();
  const auto to = result.allocate(a.nnz, [&](const auto& pattern) {
    for_each_light("spalier::cast::offsets", exec, a.rows + 1,
                   CopyPositions{a.offsets, pattern.offsets});
    for_each_light("spalier::cast::indices", exec, a.nnz,
                   CastColumns<From, SignedIndex<Index>>{a, pattern.offsets.base, pattern.indices});
  });
  source.write_values(c.call, exec, c.a, to.values);
  return result.finish();
}

}  // namespace spalier::detail::entrywise
