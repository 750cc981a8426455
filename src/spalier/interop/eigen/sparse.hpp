// as_matrix and as_writable_matrix: Eigen's sparse types as CSR and CSC.
#pragma once

#include <spalier/interop/eigen/sparse_arrays.hpp>

namespace spalier {
namespace detail {

template <class T>
using HostArray = Kokkos::View<T*, Kokkos::HostSpace>;

/// The format of these arrays that has a's shape and order, conjugated if a is.
template <class Value, class Sparse, class Offsets, class Indices, class Values>
auto in_order_of(const Sparse& a, const Offsets& offsets, const Indices& indices,
                 const Values& values, Order order) {
  using Index = typename Indices::non_const_value_type;
  using Matrix = std::conditional_t<SparseReader<Sparse>::is_by_rows,
                                    CsrMatrix<Value, Index, Index, Kokkos::HostSpace>,
                                    CscMatrix<Value, Index, Index, Kokkos::HostSpace>>;
  Matrix matrix(a.rows(), a.cols(), offsets, indices, values, Base::zero, order);
  if constexpr (SparseReader<Sparse>::is_conjugated) {
    return spalier::conjugated(matrix);
  } else {
    return matrix;
  }
}

/// T is Eigen's scalar, with or without const. A range that starts later is a window of offsets.
template <class T, class Sparse>
auto view_sparse(const char* function, const Sparse& a, Order order) {
  using Index = typename Sparse::StorageIndex;
  using Value = typename FromStd<T>::type;
  const auto arrays = SparseReader<Sparse>::arrays(function, a);
  if (arrays.lengths != nullptr)
    fail(ErrorCode::invalid_value, function,
         ": the matrix is uncompressed, and no format can skip its gaps; call makeCompressed()");
  const auto slots = static_cast<std::size_t>(arrays.slots());
  HostArray<const Index> offsets;
  if (arrays.starts != nullptr && arrays.lines > 0) {
    offsets = HostArray<const Index>(arrays.starts, arrays.lines + 1);
  } else {
    const auto own = allocate_view<Index>("spalier::offsets", OnHost(), arrays.lines + 1);
    own(0) = 0;
    own(arrays.lines) = static_cast<Index>(slots);
    offsets = own;
  }
  return in_order_of<Value>(
      a, offsets, HostArray<const Index>(arrays.indices, slots),
      HostArray<Value>(from_std(function, const_cast<T*>(arrays.values)), slots), order);
}

/// The same type as a view with const values, without gaps.
template <class Sparse>
auto copy_sparse(const char* function, const Sparse& a, Order order) {
  using Index = typename Sparse::StorageIndex;
  using Value = typename FromStd<typename Sparse::Scalar>::type;
  const auto arrays = SparseReader<Sparse>::arrays(function, a);
  const auto offsets = allocate_view<Index>("spalier::offsets", OnHost(), arrays.lines + 1);
  offsets(0) = 0;
  for (std::int64_t line = 0; line < arrays.lines; ++line)
    offsets(line + 1) = static_cast<Index>(offsets(line) + (arrays.end(line) - arrays.begin(line)));
  const std::int64_t count = offsets(arrays.lines);
  const auto indices = allocate_view<Index>("spalier::indices", OnHost(), count);
  const auto values = allocate_view<Value>("spalier::values", OnHost(), count);
  for (std::int64_t line = 0, to = 0; line < arrays.lines; ++line) {
    for (std::int64_t from = arrays.begin(line); from < arrays.end(line); ++from, ++to) {
      indices(to) = arrays.indices[from];
      values(to) = arrays.values[from];
    }
  }
  return in_order_of<const Value>(a, offsets, indices, values, order);
}

/// What a selfadjointView means for `matrix`, which stands for the one inside it.
template <class View, class Matrix>
auto as_self_adjoint(const Matrix& matrix) {
  static_assert(int{View::Mode} == int{Eigen::Lower} || int{View::Mode} == int{Eigen::Upper},
                "spalier: a selfadjointView must name one triangle, Lower or Upper");
  return spalier::hermitian(
      triangle_of(matrix, int{View::Mode} == int{Eigen::Lower}, Diagonal::stored));
}

}  // namespace detail

/// A row-major matrix as a CsrMatrix, and a column-major one as a CscMatrix, with const values. It
/// may be a SparseMatrix, a SparseVector, a Map, a Ref, a range of the outer vectors of one, or a
/// transpose, conjugate or adjoint; a conjugating one gives an adaptor.
///
/// The result views A's arrays. Only a temporary SparseMatrix or SparseVector, which nothing can
/// change later, is copied. A Ref, and an expression on anything but a Map, must have a name.
/// Throws `invalid_value` for a view of an uncompressed matrix, null pointers, and misaligned
/// complex values. Does not wait.
template <class Sparse, std::enable_if_t<detail::is_eigen<Sparse> &&
                                             !detail::is_self_adjoint_view<std::decay_t<Sparse>>,
                                         int> = 0>
auto as_matrix(Sparse&& A, Order order = Order::unknown) {
  using Type = detail::EigenType<Sparse>;
  constexpr bool is_temporary = !std::is_lvalue_reference_v<Sparse>;
  constexpr bool has_arrays = detail::SparseReader<Type>::has_arrays;
  static_assert(
      has_arrays,
      "spalier::as_matrix: this type of Eigen's has no sparse arrays to view; call eval() "
      "on a sparse expression, and as_view on a dense matrix");
  static_assert(!has_arrays || !is_temporary || !detail::may_refer_to_a_temporary<Type>,
                "spalier::as_matrix: an unnamed Eigen expression may refer to a temporary matrix; "
                "write transposed(as_matrix(K)) or adjoint(as_matrix(K)), or give K and the "
                "expression a name");
  if constexpr (has_arrays && is_temporary && detail::owns_its_entries<Type>) {
    return detail::copy_sparse<Type>("as_matrix", A, order);
  } else if constexpr (has_arrays) {
    return detail::view_sparse<const typename Type::Scalar, Type>("as_matrix", A, order);
  }
}

/// K.selfadjointView<Eigen::Lower>() as hermitian(lower(as_matrix(K))), and likewise for Upper. The
/// view must have a name, unless it is on a Map. Throws as the form above does. Does not wait.
template <class View, std::enable_if_t<detail::is_self_adjoint_view<std::decay_t<View>>, int> = 0>
auto as_matrix(View&& A, Order order = Order::unknown) {
  static_assert(std::is_lvalue_reference_v<View> || detail::is_on_a_map<std::decay_t<View>>,
                "spalier::as_matrix: an unnamed selfadjointView may refer to a temporary matrix; "
                "write hermitian(lower(as_matrix(K))), or give K and the view a name");
  return detail::as_self_adjoint<std::decay_t<View>>(
      spalier::as_matrix(std::as_const(A).matrix(), order));
}

/// A CsrMatrix or CscMatrix on A's arrays whose values can be written, as by `sddmm`. A is as for
/// `as_matrix`, but neither const nor a temporary matrix. Throws as that does. Does not wait.
template <class Sparse, std::enable_if_t<detail::is_eigen<Sparse>, int> = 0>
auto as_writable_matrix(Sparse&& A, Order order = Order::unknown) {
  using Type = detail::EigenType<Sparse>;
  constexpr bool is_writable = detail::SparseReader<Type>::has_arrays &&
                               Eigen::internal::is_lvalue<Type>::value &&
                               !std::is_const_v<std::remove_reference_t<Sparse>>;
  static_assert(is_writable,
                "spalier::as_writable_matrix takes a sparse matrix whose values are not const");
  static_assert(!is_writable || std::is_lvalue_reference_v<Sparse> || detail::is_on_a_map<Type>,
                "spalier::as_writable_matrix: what is written to a temporary would be lost; give "
                "the matrix, and any expression on it, a name");
  if constexpr (is_writable)
    return detail::view_sparse<typename Type::Scalar, Type>("as_writable_matrix", A, order);
}

}  // namespace spalier
