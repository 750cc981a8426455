// Eigen's types as operands of HostContext. It uses them only during a call, so it also takes what
// no view could outlast: temporaries, expressions and uncompressed matrices.
#pragma once

#include <spalier/interop/eigen/dense.hpp>
#include <spalier/interop/eigen/sparse.hpp>

namespace spalier::detail {

template <class M>
struct HostOperand<M, std::enable_if_t<is_eigen<M>>> {
  using Type = EigenType<M>;

  /// An expression is evaluated first.
  template <class Use>
  static decltype(auto) visit(const Type& operand, const Use& use) {
    if constexpr (is_self_adjoint_view<Type>) {
      return HostOperand<std::decay_t<decltype(operand.matrix())>>::visit(
          operand.matrix(), [&](const auto& inner) { return use(as_self_adjoint<Type>(inner)); });
    } else if constexpr (SparseReader<Type>::has_arrays) {
      const char* const function = "HostContext::multiply";
      const auto arrays = SparseReader<Type>::arrays(function, operand);
      // A view of a range that starts later would send all earlier entries to a GPU too.
      const bool has_gaps = arrays.lengths != nullptr || (arrays.lines > 0 && arrays.begin(0) > 0);
      return use(has_gaps
                     ? copy_sparse(function, operand, Order::unknown)
                     : view_sparse<const typename Type::Scalar>(function, operand, Order::unknown));
    } else if constexpr (is_dense_in_memory<Type>) {
      return use(spalier::as_view(operand));
    } else {
      const typename Type::PlainObject evaluated = operand;
      return HostOperand<typename Type::PlainObject>::visit(evaluated, use);
    }
  }

  template <class Output>
  static auto output(Output& y) {
    return spalier::as_view(y);
  }

  template <class Value>
  static auto make(std::int64_t rows, std::int64_t cols) {
    using Scalar = std::conditional_t<is_complex<Value>, std::complex<RealOf<Value>>, Value>;
    if constexpr (Type::IsVectorAtCompileTime != 0) {
      return Eigen::Matrix<Scalar, Eigen::Dynamic, 1>(rows, cols);
    } else {
      constexpr int order = Type::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor;
      return Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, order>(rows, cols);
    }
  }
};

}  // namespace spalier::detail
