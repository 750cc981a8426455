// Eigen's sparse and dense types as Spalier's formats and as Views, and as operands of HostContext.
//
// All that is returned lies in Kokkos::HostSpace, and has Kokkos::complex for std::complex. A view
// does not keep Eigen's object alive, and is invalid once that reallocates.
#pragma once

#include <spalier/interop/host_context.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace spalier {
namespace detail {

template <class M>
inline constexpr bool is_eigen = std::is_base_of_v<Eigen::EigenBase<M>, M>;

template <class M>
inline constexpr bool is_cheap_to_copy<M, std::enable_if_t<is_eigen<M>>> = false;

template <class T>
struct FromStd {
  using type = T;
};

template <class Real>
struct FromStd<std::complex<Real>> {
  using type = Kokkos::complex<Real>;
};

template <class T>
struct FromStd<const T> {
  using type = const typename FromStd<T>::type;
};

/// Kokkos::complex may need a stricter alignment than std::complex has.
template <class T>
auto* from_std(const char* function, T* values) {
  using Value = typename FromStd<T>::type;
  if (reinterpret_cast<std::uintptr_t>(values) % alignof(Value) != 0)
    fail(ErrorCode::invalid_value, function, ": the values are not aligned to ", alignof(Value),
         " bytes, as Kokkos needs");
  return reinterpret_cast<Value*>(values);
}

template <class T>
using HostArray = Kokkos::View<T*, Kokkos::HostSpace>;

template <class Value, class Sparse, class Offsets, class Indices, class Values>
auto in_order_of(const Sparse& a, const Offsets& offsets, const Indices& indices,
                 const Values& values, Order order) {
  using Index = typename Sparse::StorageIndex;
  using Matrix =
      std::conditional_t<Sparse::IsRowMajor != 0, CsrMatrix<Value, Index, Index, Kokkos::HostSpace>,
                         CscMatrix<Value, Index, Index, Kokkos::HostSpace>>;
  return Matrix(a.rows(), a.cols(), offsets, indices, values, Base::zero, order);
}

/// False for an uncompressed matrix, a block that starts after the first entry, and a SparseVector.
template <class Sparse>
bool has_plain_arrays(const Sparse& a) {
  return a.isCompressed() && a.outerIndexPtr() != nullptr && a.outerIndexPtr()[0] == 0;
}

template <class Sparse, class T>
auto view_compressed(const Sparse& a, T* values, Order order) {
  using Indices = HostArray<const typename Sparse::StorageIndex>;
  auto* const shared = from_std("as_matrix", values);
  using Value = std::remove_pointer_t<decltype(shared)>;
  const auto count = static_cast<std::size_t>(a.outerIndexPtr()[a.outerSize()]);
  return in_order_of<Value>(a, Indices(a.outerIndexPtr(), a.outerSize() + 1),
                            Indices(a.innerIndexPtr(), count), HostArray<Value>(shared, count),
                            order);
}

template <class Sparse>
auto compressed_copy(const Sparse& a, Order order) {
  using Index = typename Sparse::StorageIndex;
  using Value = typename FromStd<typename Sparse::Scalar>::type;
  const auto offsets =
      allocate_view<Index, Kokkos::HostSpace>("spalier::offsets", a.outerSize() + 1);
  const auto indices = allocate_view<Index, Kokkos::HostSpace>("spalier::indices", a.nonZeros());
  const auto values = allocate_view<Value, Kokkos::HostSpace>("spalier::values", a.nonZeros());
  Index count = 0;
  offsets(0) = 0;
  for (Eigen::Index line = 0; line < a.outerSize(); ++line) {
    for (typename Eigen::SparseCompressedBase<Sparse>::InnerIterator entry(a, line); entry;
         ++entry, ++count) {
      indices(count) = entry.index();
      values(count) = entry.value();
    }
    offsets(line + 1) = count;
  }
  return in_order_of<const Value>(a, offsets, indices, values, order);
}

template <class Dense, class T>
auto view_dense(const Dense& a, T* values) {
  auto* const shared = from_std("as_view", values);
  using Strided = StridedMatrix<std::remove_pointer_t<decltype(shared)>>;
  if constexpr (Dense::IsVectorAtCompileTime != 0) {
    return as_strided_view<1, Kokkos::HostSpace>(Strided{shared, a.size(), 1, a.innerStride()});
  } else {
    return as_strided_view<2, Kokkos::HostSpace>(
        Strided{shared, a.rows(), a.cols(), a.rowStride(), a.colStride()});
  }
}

template <class Scalar, class Nested>
using EigenConjugate = Eigen::CwiseUnaryOp<Eigen::internal::scalar_conjugate_op<Scalar>, Nested>;

}  // namespace detail

/// A row-major matrix as a CsrMatrix, and a column-major one as a CscMatrix, with const values. It
/// may be a SparseMatrix, a Map, a Ref, a range of its outer vectors, or the transpose of one.
///
/// A compressed matrix is viewed. An uncompressed one has gaps that no format can skip, so the
/// result is then a copy, which later changes do not reach; the same holds for a range that leaves
/// out earlier entries. Throws `invalid_value` for misaligned complex values.
template <class Derived>
auto as_matrix(const Eigen::SparseCompressedBase<Derived>& A, Order order = Order::unknown) {
  return detail::has_plain_arrays(A.derived())
             ? detail::view_compressed(A.derived(), A.derived().valuePtr(), order)
             : detail::compressed_copy(A.derived(), order);
}

/// A.adjoint() and A.conjugate() of complex values, as adaptors.
template <class Scalar, class Nested>
auto as_matrix(const detail::EigenConjugate<Scalar, Nested>& A, Order order = Order::unknown) {
  return spalier::conjugated(spalier::as_matrix(A.nestedExpression(), order));
}

/// A view of a temporary would dangle.
template <class Scalar, int options, class Index>
void as_matrix(Eigen::SparseMatrix<Scalar, options, Index>&&, Order = Order::unknown) = delete;

/// A view whose values can be written, as by `sddmm`. Throws `invalid_value` unless A is
/// compressed.
template <class Derived>
auto as_writable_matrix(Eigen::SparseCompressedBase<Derived>& A, Order order = Order::unknown) {
  if (!detail::has_plain_arrays(A.derived()))
    detail::fail(ErrorCode::invalid_value,
                 "as_writable_matrix: A is not a whole compressed matrix (see makeCompressed)");
  return detail::view_compressed(A.derived(), A.derived().valuePtr(), order);
}

/// A Matrix, an Array, a Map, a Ref, a block or a transpose as a LayoutStride View of its memory:
/// of rank 1 if its type is a vector, and const if it is. Throws `invalid_value` for misaligned
/// complex values.
template <class Dense, class Plain = std::decay_t<Dense>,
          std::enable_if_t<std::is_base_of_v<Eigen::DenseBase<Plain>, Plain>, int> = 0>
auto as_view(Dense&& A) {
  constexpr bool in_memory = (Plain::Flags & Eigen::DirectAccessBit) != 0;
  static_assert(in_memory && (std::is_lvalue_reference_v<Dense> ||
                              !std::is_base_of_v<Eigen::PlainObjectBase<Plain>, Plain>),
                "spalier::as_view: an Eigen expression or a temporary matrix has no lasting memory "
                "to view; store it first");
  if constexpr (in_memory) return detail::view_dense(A, A.data());
}

namespace detail {

template <class M>
struct HostOperand<M, std::enable_if_t<is_eigen<M>>> {
  /// An expression is evaluated first.
  template <class Use>
  static decltype(auto) visit(const M& operand, const Use& use) {
    if constexpr (std::is_base_of_v<Eigen::SparseCompressedBase<M>, M>) {
      return use(spalier::as_matrix(operand));
    } else if constexpr ((M::Flags & Eigen::DirectAccessBit) != 0) {
      return use(spalier::as_view(operand));
    } else {
      const typename M::PlainObject evaluated = operand;
      return HostOperand<typename M::PlainObject>::visit(evaluated, use);
    }
  }

  template <class Output>
  static auto output(Output& y) {
    return spalier::as_view(y);
  }

  template <class Value>
  static auto make(std::int64_t rows, std::int64_t cols) {
    using Scalar = std::conditional_t<is_complex<Value>, std::complex<RealOf<Value>>, Value>;
    if constexpr (M::IsVectorAtCompileTime != 0) {
      return Eigen::Matrix<Scalar, Eigen::Dynamic, 1>(rows, cols);
    } else {
      return Eigen::Matrix < Scalar, Eigen::Dynamic, Eigen::Dynamic,
             M::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor > (rows, cols);
    }
  }
};

}  // namespace detail
}  // namespace spalier
