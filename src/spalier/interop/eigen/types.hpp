// What Spalier needs to know of Eigen's types: who owns the memory behind one, and its values.
#pragma once

#include <spalier/interop/host_context.hpp>

#include <Eigen/Core>
#include <Eigen/SparseCore>

namespace spalier::detail {

template <class Derived>
Derived* eigen_type_of(const Eigen::EigenBase<Derived>*);

/// The class that Eigen takes an M for. That of `head`, for one, only derives from Eigen::Block.
template <class M>
using EigenType = std::remove_pointer_t<decltype(eigen_type_of(std::declval<std::decay_t<M>*>()))>;

template <class M, class = void>
inline constexpr bool is_eigen = false;

template <class M>
inline constexpr bool is_eigen<M, std::void_t<EigenType<M>>> = true;

template <class Scalar, class Nested>
using EigenConjugate = Eigen::CwiseUnaryOp<Eigen::internal::scalar_conjugate_op<Scalar>, Nested>;

/// Whether an M holds its entries itself.
template <class M>
inline constexpr bool owns_its_entries = std::is_base_of_v<Eigen::PlainObjectBase<M>, M>;

template <class Scalar, int options, class Index>
inline constexpr bool owns_its_entries<Eigen::SparseMatrix<Scalar, options, Index>> = true;

template <class Scalar, int options, class Index>
inline constexpr bool owns_its_entries<Eigen::SparseVector<Scalar, options, Index>> = true;

/// Whether an M is a Map or a reading of one, whose memory lasts however soon the M is gone.
template <class M>
inline constexpr bool is_on_a_map = false;

template <class Plain, int options, class Stride>
inline constexpr bool is_on_a_map<Eigen::Map<Plain, options, Stride>> = true;

template <class Nested>
inline constexpr bool is_on_a_map<Eigen::Transpose<Nested>> = is_on_a_map<EigenType<Nested>>;

template <class Nested, int rows, int cols, bool is_panel>
inline constexpr bool is_on_a_map<Eigen::Block<Nested, rows, cols, is_panel>> =
    is_on_a_map<EigenType<Nested>>;

template <class Scalar, class Nested>
inline constexpr bool is_on_a_map<EigenConjugate<Scalar, Nested>> = is_on_a_map<EigenType<Nested>>;

template <class Nested, unsigned mode>
inline constexpr bool is_on_a_map<Eigen::SparseSelfAdjointView<Nested, mode>> =
    is_on_a_map<EigenType<Nested>>;

template <class M>
inline constexpr bool is_self_adjoint_view = false;

template <class Nested, unsigned mode>
inline constexpr bool is_self_adjoint_view<Eigen::SparseSelfAdjointView<Nested, mode>> = true;

template <class M>
inline constexpr bool is_cheap_to_copy<M, std::enable_if_t<is_eigen<M>>> = false;

/// K.transpose() and make().transpose() have one type, so either may.
template <class M>
inline constexpr bool may_refer_to_a_temporary<M, std::enable_if_t<is_eigen<M>>> =
    !owns_its_entries<EigenType<M>> && !is_on_a_map<EigenType<M>>;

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

}  // namespace spalier::detail
