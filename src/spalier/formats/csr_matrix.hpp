// The compressed sparse row format.
#pragma once

#include <spalier/core/error.hpp>
#include <spalier/core/numbers.hpp>
#include <spalier/core/options.hpp>

#include <limits>

namespace spalier {
namespace detail {

/// Whether a View of type From can stand as one of a format's arrays, of type To.
template <class To, class From>
constexpr bool is_array_for() {
  if constexpr (view_rank<From>() == 1) {
    return std::is_convertible_v<typename From::value_type*, typename To::value_type*> &&
           Kokkos::SpaceAccessibility<typename To::memory_space,
                                      typename From::memory_space>::assignable;
  } else {
    return false;
  }
}

/// Shares `view` as a To. Throws if its elements are not adjacent.
template <class To, class From>
To share_array(const char* format, const char* name, const From& view) {
  if constexpr (is_array_for<To, From>()) {
    if (view.extent(0) == 0) return To();
    if (view.stride(0) == 1) return To(view);
    fail(ErrorCode::invalid_value, format, ": ", name, " has stride ", view.stride(0),
         " (a matrix's arrays must be contiguous)");
  } else {
    return To();  // the format's constructor has stopped compilation
  }
}

/// Throws unless the lengths of CSR arrays fit a shape, and the shape fits the integer types.
void check_csr_shape(std::int64_t rows, std::int64_t cols, std::int64_t offsets,
                     std::int64_t indices, std::int64_t values, Base base, std::int64_t max_index,
                     std::uint64_t max_offset);

}  // namespace detail

/// Row i holds the entries from offsets[i] up to offsets[i + 1]; entry k is values[k], in column
/// indices[k]. With Base::one, offsets and indices both count from 1. A row's indices may come in
/// any order, and repeats add up.
///
/// The matrix shares the caller's Views and is cheap to copy. Only Value may be const.
template <class Value, class Index = int, class Offset = Index,
          class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class CsrMatrix {
  static_assert(detail::is_value<std::remove_const_t<Value>>,
                "spalier::CsrMatrix: values must be float, double, or Kokkos::complex of either");
  static_assert(
      detail::is_index<Index> && detail::is_index<Offset> && !std::is_const_v<Index> &&
          !std::is_const_v<Offset>,
      "spalier::CsrMatrix: Index and Offset must be integers of 32 or 64 bits, without const");

 public:
  using value_type = Value;
  using index_type = Index;
  using offset_type = Offset;
  using memory_space = typename MemorySpace::memory_space;
  using OffsetsView = Kokkos::View<const Offset*, memory_space>;
  using IndicesView = Kokkos::View<const Index*, memory_space>;
  using ValuesView = Kokkos::View<Value*, memory_space>;

  /// A 0 x 0 matrix.
  CsrMatrix() = default;

  /// Needs rows + 1 offsets (or none, without entries) and as many indices as values. Throws
  /// `invalid_size` or `overflow` on the lengths; `validate` checks the contents. Does not wait.
  template <class Offsets, class Indices, class Values>
  CsrMatrix(std::int64_t rows, std::int64_t cols, const Offsets& offsets, const Indices& indices,
            const Values& values, Base base = Base::zero, Order order = Order::unknown)
      : rows_(rows),
        cols_(cols),
        offsets_(detail::share_array<OffsetsView>("CsrMatrix", "offsets", offsets)),
        indices_(detail::share_array<IndicesView>("CsrMatrix", "indices", indices)),
        values_(detail::share_array<ValuesView>("CsrMatrix", "values", values)),
        base_(base),
        order_(order) {
    static_assert(detail::is_array_for<OffsetsView, Offsets>() &&
                      detail::is_array_for<IndicesView, Indices>() &&
                      detail::is_array_for<ValuesView, Values>(),
                  "spalier::CsrMatrix: offsets, indices and values must be rank-1 Views of the "
                  "matrix's types, in one memory space");
    detail::check_csr_shape(rows, cols, static_cast<std::int64_t>(offsets_.extent(0)), nnz(),
                            static_cast<std::int64_t>(values_.extent(0)), base,
                            std::numeric_limits<detail::SignedIndex<Index>>::max(),
                            std::numeric_limits<Offset>::max());
  }

  /// A matrix converts to one with const values.
  template <class Other, class Space,
            class = std::enable_if_t<std::is_convertible_v<Other*, Value*> &&
                                     std::is_same_v<typename Space::memory_space, memory_space>>>
  CsrMatrix(const CsrMatrix<Other, Index, Offset, Space>& other)
      : CsrMatrix(other.rows(), other.cols(), other.offsets(), other.indices(), other.values(),
                  other.base(), other.order()) {}

  std::int64_t rows() const { return rows_; }
  std::int64_t cols() const { return cols_; }
  std::int64_t nnz() const { return static_cast<std::int64_t>(indices_.extent(0)); }
  const OffsetsView& offsets() const { return offsets_; }
  const IndicesView& indices() const { return indices_; }
  const ValuesView& values() const { return values_; }
  Base base() const { return base_; }
  Order order() const { return order_; }

  /// The same pattern with other values, which may have another type.
  template <class Values>
  CsrMatrix<typename Values::value_type, Index, Offset, MemorySpace> with_values(
      const Values& values) const {
    return {rows_, cols_, offsets_, indices_, values, base_, order_};
  }

 private:
  std::int64_t rows_ = 0;
  std::int64_t cols_ = 0;
  OffsetsView offsets_;
  IndicesView indices_;
  ValuesView values_;
  Base base_ = Base::zero;
  Order order_ = Order::unknown;
};

template <class Offsets, class Indices, class Values>
CsrMatrix(std::int64_t, std::int64_t, const Offsets&, const Indices&, const Values&,
          Base = Base::zero, Order = Order::unknown)
    -> CsrMatrix<typename Values::value_type, typename Indices::non_const_value_type,
                 typename Offsets::non_const_value_type, typename Values::memory_space>;

namespace detail {

template <class M>
inline constexpr bool is_csr = false;

template <class Value, class Index, class Offset, class MemorySpace>
inline constexpr bool is_csr<CsrMatrix<Value, Index, Offset, MemorySpace>> = true;

}  // namespace detail
}  // namespace spalier
