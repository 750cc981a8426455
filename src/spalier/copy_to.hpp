// copy_to: a deep copy of a matrix in another memory space.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/formats/csr_ref.hpp>

namespace spalier {
namespace detail {

template <class MemorySpace, class Exec, class View>
auto copy_array(const char* label, const Exec& exec, const View& source) {
  auto copy = allocate_view<typename View::non_const_value_type, MemorySpace>(
      label, static_cast<std::int64_t>(source.extent(0)));
  if (source.extent(0) > 0) Kokkos::deep_copy(exec, copy, source);
  return copy;
}

}  // namespace detail

/// A new matrix in the memory of `space` (a memory or an execution space), with A's contents, base
/// and order. It shares nothing with A, even if the memory is the same, and its values are not
/// const.
///
/// Throws `out_of_memory`. Waits.
template <class Exec, class Space, class Matrix>
auto copy_to(const Exec& exec, const Space& /*space*/, const Matrix& A,
             const Options& /*options*/ = {}) {
  constexpr bool accepted =
      detail::is_execution_space<Exec> && detail::is_csr<Matrix> &&
      (detail::is_execution_space<Space> || Kokkos::is_memory_space<Space>::value);
  static_assert(accepted,
                "spalier::copy_to takes an execution space instance, a memory or execution space, "
                "and a matrix without adaptors");
  if constexpr (accepted) {
    using Memory = typename Space::memory_space;
    const detail::Call call("copy_to");
    call.trace([&] {
      return detail::join(detail::as_ref(A).describe(), "; from ", Matrix::memory_space::name(),
                          " to ", Memory::name());
    });
    CsrMatrix copy(
        A.rows(), A.cols(), detail::copy_array<Memory>("spalier::offsets", exec, A.offsets()),
        detail::copy_array<Memory>("spalier::indices", exec, A.indices()),
        detail::copy_array<Memory>("spalier::values", exec, A.values()), A.base(), A.order());
    detail::fence(exec, "spalier::copy_to");
    return copy;
  }
}

}  // namespace spalier
