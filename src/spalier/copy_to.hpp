// copy_to: a deep copy of a matrix or a sparse vector in another memory space.
#pragma once

#include <spalier/formats/batch_ref.hpp>
#include <spalier/formats/vector_ref.hpp>

namespace spalier {
namespace detail {

/// Of a rank-1 View, or of a LayoutLeft or LayoutRight one of rank 2, whose padding is dropped.
template <class Memory, class Exec, class View>
auto copy_array(const char* label, const Exec& exec, const View& source) {
  using T = typename View::non_const_value_type;
  const auto copy_run = [&](T* to, const T* from, std::int64_t count) {
    if (count > 0)
      Kokkos::deep_copy(kokkos_space(exec), as_bytes<Memory>(to, count),
                        as_bytes<typename View::memory_space>(from, count));
  };
  if constexpr (view_rank<View>() == 1) {
    auto copy = allocate_view<T, Memory>(label, extent_of(source));
    copy_run(copy.data(), source.data(), extent_of(source));
    return copy;
  } else {
    using Layout = typename View::array_layout;
    constexpr int slow = std::is_same_v<Layout, Kokkos::LayoutLeft> ? 1 : 0;
    const std::int64_t runs = extent_of(source, slow);
    const std::int64_t length = extent_of(source, 1 - slow);
    auto copy = allocate_as<Kokkos::View<T**, Layout, Memory>>(label, extent_of(source, 0),
                                                               extent_of(source, 1));
    if (length == 0 || runs <= 1 || static_cast<std::int64_t>(source.stride(slow)) == length) {
      copy_run(copy.data(), source.data(), runs * length);
    } else {
      for (std::int64_t j = 0; j < runs; ++j)
        copy_run(copy.data() + j * length, source.data() + j * source.stride(slow), length);
    }
    return copy;
  }
}

template <class Memory, class Exec, class M>
auto copy_format(const Exec& exec, const M& a) {
  const auto copy = [&](const char* label, const auto& view) {
    return copy_array<Memory>(label, exec, view);
  };
  const auto values = copy("spalier::values", a.values());
  if constexpr (is_sparse_vector<M>) {
    return SparseVector(a.size(), copy("spalier::indices", a.indices()), values, a.base(),
                        a.order());
  } else if constexpr (is_batched_matrix<M>) {
    const auto on = [&](const auto& offsets, const auto& indices) {
      return BatchedCsrMatrix(a.rows(), a.cols(), copy("spalier::offsets", offsets),
                              copy("spalier::indices", indices), values, a.base(), a.order());
    };
    return a.shares_pattern() ? on(a.offsets(), a.indices())
                              : on(a.batched_offsets(), a.batched_indices());
  } else if constexpr (format_of<M> == Format::coo) {
    return CooMatrix(a.rows(), a.cols(), copy("spalier::row_indices", a.row_indices()),
                     copy("spalier::col_indices", a.col_indices()), values, a.base(), a.order());
  } else if constexpr (format_of<M> == Format::ell) {
    return EllMatrix(a.rows(), a.cols(), copy("spalier::indices", a.indices()), values, a.base(),
                     a.order());
  } else {
    const auto offsets = copy("spalier::offsets", a.offsets());
    const auto indices = copy("spalier::indices", a.indices());
    if constexpr (format_of<M> == Format::bsr) {
      return BsrMatrix(a.block_rows(), a.block_cols(), a.block(), offsets, indices, values,
                       a.base(), a.order());
    } else if constexpr (format_of<M> == Format::csc) {
      return CscMatrix(a.rows(), a.cols(), offsets, indices, values, a.base(), a.order());
    } else {
      return CsrMatrix(a.rows(), a.cols(), offsets, indices, values, a.base(), a.order());
    }
  }
}

}  // namespace detail

/// A new matrix or sparse vector in the memory of `space` (a memory or an execution space), with
/// A's format, contents, base and order. It shares nothing with A, even if the memory is the same,
/// and its values are not const. The copy of an adaptor is that adaptor of a copy.
///
/// Throws `out_of_memory`. Waits.
template <class Exec, class Space, class M>
auto copy_to(const Exec& exec, [[maybe_unused]] const Space& space, const M& A,
             const Options& /*options*/ = {}) {
  using Plain = detail::Unwrapped<M>;
  constexpr bool accepted = detail::is_execution_space<Exec> &&
                            (detail::is_matrix<Plain> || detail::is_batched_matrix<Plain> ||
                             detail::is_sparse_vector<M>)&&(detail::is_execution_space<Space> ||
                                                            Kokkos::is_memory_space<Space>::value);
  static_assert(accepted,
                "spalier::copy_to takes an execution space instance, a memory or execution space, "
                "and a sparse matrix or vector");
  if constexpr (accepted && std::is_same_v<M, Adapted<Plain>>) {
    return detail::adapt(spalier::copy_to(exec, space, A.matrix()), detail::reading_of(A));
  } else if constexpr (accepted && std::is_same_v<M, Triangle<Plain>>) {
    return Triangle(spalier::copy_to(exec, space, A.whole()), A.has_lower(), A.has_upper(),
                    A.diagonal());
  } else if constexpr (accepted) {
    using Memory = typename Space::memory_space;
    const detail::Call call("copy_to");
    call.trace([&] {
      const std::string route =
          detail::join("; from ", M::memory_space::name(), " to ", Memory::name());
      if constexpr (detail::is_sparse_vector<M>) {
        return detail::as_sparse_input(A).describe() + route;
      } else {
        return detail::as_batch_ref(A).describe() + route;
      }
    });
    auto copy = detail::copy_format<Memory>(exec, A);
    detail::fence(exec, "spalier::copy_to");
    return copy;
  }
}

}  // namespace spalier
