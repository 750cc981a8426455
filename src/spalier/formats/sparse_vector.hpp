// A vector with few entries.
#pragma once

#include <spalier/formats/storage.hpp>

namespace spalier {

/// Entry indices[k] is values[k], and the others are zero. The indices may come in any order, but
/// none twice. As a format it is a column: rows() is size(), and cols() is 1.
///
/// The vector shares the caller's Views and is cheap to copy. Only Value may be const.
template <class Value, class Index = int, class MemorySpace = detail::DefaultMemory>
class SparseVector : public detail::Storage<Value, Index, Index, MemorySpace> {
 public:
  using IndicesView = Kokkos::View<const Index*, typename MemorySpace::memory_space>;
  using ValuesView = Kokkos::View<Value*, typename MemorySpace::memory_space>;

  /// A vector of size 0.
  SparseVector() : SparseVector::Storage("SparseVector", 0, 1, Base::zero, Order::unknown) {}

  /// Needs as many indices as values. Throws `invalid_size` or `overflow` on the lengths;
  /// `validate` checks the contents. Does not wait.
  template <class Indices, class Values>
  SparseVector(std::int64_t size, const Indices& indices, const Values& values,
               Base base = Base::zero, Order order = Order::unknown)
      : SparseVector::Storage("SparseVector", size, 1, base, order),
        indices_(detail::share_array<IndicesView>("SparseVector", "indices", indices)),
        values_(detail::share_array<ValuesView>("SparseVector", "values", values)) {
    static_assert(
        detail::is_array_for<IndicesView, Indices>() && detail::is_array_for<ValuesView, Values>(),
        "spalier::SparseVector: indices and values must be rank-1 Views of the vector's types, in "
        "one memory space");
    detail::check_shape("SparseVector", size, 1, nnz(), detail::max_index<Index>);
    detail::check_lengths("SparseVector", "indices", detail::extent_of(indices_), "values", nnz());
  }

  /// A vector converts to one with const values.
  template <class Other, class Space, class = detail::IfAddsConst<Other, Space, Value, MemorySpace>>
  SparseVector(const SparseVector<Other, Index, Space>& other)
      : SparseVector(other.size(), other.indices(), other.values(), other.base(), other.order()) {}

  std::int64_t size() const { return this->rows(); }
  std::int64_t nnz() const { return detail::extent_of(values_); }
  const IndicesView& indices() const { return indices_; }
  const ValuesView& values() const { return values_; }

  /// The same indices with other values, which may have another type.
  template <class Values>
  SparseVector<typename Values::value_type, Index, MemorySpace> with_values(
      const Values& values) const {
    return {size(), indices_, values, this->base(), this->order()};
  }

 private:
  IndicesView indices_;
  ValuesView values_;
};

template <class Indices, class Values>
SparseVector(std::int64_t, const Indices&, const Values&, Base = Base::zero, Order = Order::unknown)
    -> SparseVector<typename Values::value_type, typename Indices::non_const_value_type,
                    typename Values::memory_space>;

}  // namespace spalier
