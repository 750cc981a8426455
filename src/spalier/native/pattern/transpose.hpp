// The explicit transpose of a pattern.
#pragma once

#include <spalier/native/cpu_parts.hpp>
#include <spalier/native/pattern/cpu_transpose.hpp>
#include <spalier/native/pattern/gpu_transpose.hpp>

namespace spalier::detail {

/// The result's rows are in rising order, with repeats in the order of the source. `a` has entries.
/// `as_on_gpu` takes the GPU's algorithm on a CPU too. Waits.
template <class Exec, class Index>
DerivedPattern<Index> transpose(const Exec& exec, const CsrPattern<Index>& a,
                                [[maybe_unused]] bool as_on_gpu) {
  const std::int64_t largest = max(a.nnz, a.rows);
  DerivedPattern<Index> t{a.cols, a.rows,
                          PositionArray("spalier::transpose::offsets", exec, a.cols + 1, largest),
                          allocate<Index>("spalier::transpose::indices", exec, a.nnz),
                          PositionArray("spalier::transpose::origins", exec, a.nnz, largest)};
  const auto fill = [&](auto key) {
    using Key = decltype(key);
    if constexpr (is_cpu<Exec>) {
      if (!as_on_gpu) return cpu_transpose<Key>(exec, a, t, cpu_parts(exec, a.nnz));
    }
    return gpu_transpose<Key>(exec, a, t);
  };
  if (t.offsets.reader().wide) {
    fill(std::int64_t{});
  } else {
    fill(std::int32_t{});
  }
  fence(exec, "spalier::transpose");
  return t;
}

}  // namespace spalier::detail
