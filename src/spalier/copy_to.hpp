// copy_to: a deep copy of a matrix or a sparse vector in another memory space.
#pragma once

#include <spalier/ops/convert/deep_copy.hpp>

namespace spalier {

/// A new matrix or sparse vector in the memory of `space` (a memory or an execution space), with
/// A's format, contents, base and order. It shares nothing with A, even if the memory is the same,
/// and its values are not const. The copy of an adaptor is that adaptor of a copy.
///
/// Throws `out_of_memory`. Waits.
template <class Exec, class Space, class M>
auto copy_to(const Exec& exec, [[maybe_unused]] const Space& space, const M& A,
             const Options& options = {}) {
  using Plain = detail::Unwrapped<M>;
  constexpr bool accepted = detail::is_execution_space<Exec> &&
                            (detail::is_matrix<Plain> || detail::is_batched_matrix<Plain> ||
                             detail::is_sparse_vector<M>)&&(detail::is_execution_space<Space> ||
                                                            Kokkos::is_memory_space<Space>::value);
  static_assert(accepted,
                "spalier::copy_to takes an execution space instance, a memory or execution space, "
                "and a sparse matrix or vector");
  if constexpr (accepted && !std::is_same_v<M, Plain>) {
    return detail::with_adaptors_of(
        A, [&](const Plain& plain) { return spalier::copy_to(exec, space, plain, options); });
  } else if constexpr (accepted) {
    using Memory = typename Space::memory_space;
    const detail::Call call("copy_to", options);
    call.trace([&] {
      const std::string route =
          detail::join("; from ", M::memory_space::name(), " to ", Memory::name());
      if constexpr (detail::is_sparse_vector<M>) {
        return detail::as_sparse_input(A).describe() + route;
      } else {
        return detail::as_batch_ref(A).describe() + route;
      }
    });
    auto copy = detail::convert::copy_format<Memory>(exec, A);
    detail::fence(exec, "spalier::copy_to");
    return copy;
  }
}

}  // namespace spalier
