// Builds a diagonal matrix, with a thread for each row.
#pragma once

#include <spalier/ops/entrywise/call.hpp>

namespace spalier::detail::entrywise {

template <class Value, class Index>
struct FillDiagonalMatrix {
  Strided<const Value> d;  ///< without data, all ones
  PositionWriter offsets;
  Index* indices;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    offsets.set(row, row);
    if (row == d.size) return;
    indices[row] = static_cast<Index>(row + offsets.base);
    values[row] = d.data != nullptr ? d[row] : value_cast<Value>(1.0F);
  }
};

/// Waits.
template <class Index, class Offset, class Exec, class Value>
auto build_diagonal(const Call& call, const Exec& exec, const Strided<const Value>& d,
                    const Options& options) {
  check_native_only(call, options);
  call.trace([&] { return join(describe_vector("d", d), "; on ", Exec::name(), ": native"); });
  NewCsr<Exec, Value, Index, Offset> result(call, exec, d.size, d.size, options.base);
  const auto to = result.allocate(d.size, [](const auto& /*pattern*/) {});
  for_each("spalier::diagonal_matrix", exec, d.size + 1,
           FillDiagonalMatrix<Value, SignedIndex<Index>>{d, to.offsets, to.indices, to.values});
  return result.finish();
}

}  // namespace spalier::detail::entrywise
