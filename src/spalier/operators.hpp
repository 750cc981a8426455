// Opt-in operators: into(exec, y) = 2.0 * A * x, and evaluate(exec, A * x).
//
// A is a sparse matrix, plain, batched or prepared, and x a View; either may have adaptors, and a
// dense matrix may come first. The factors are numbers on the host. An expression computes nothing
// by itself: it shares its operands, and holds the matrix as an adaptor does.
#pragma once

#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>

namespace spalier {

/// The expression alpha A, which a number times a sparse matrix gives.
template <class Alpha, class Sparse>
struct ScaledMatrix {
  Alpha alpha;
  Adapted<Sparse> matrix;
};

/// The expression alpha left right, where one operand is sparse and the other a View.
template <class Alpha, class Left, class Right>
struct ProductExpression {
  Alpha alpha;
  Left left;
  Right right;
};

namespace detail {

template <class M>
inline constexpr bool is_sparse_factor = is_matrix<M> || is_batched_matrix<M>;

template <class Value, class Index, class Exec>
inline constexpr bool is_sparse_factor<PreparedMatrix<Value, Index, Exec>> = true;

template <class M>
inline constexpr bool is_sparse_factor<Adapted<M>> = is_sparse_factor<M>;

template <class M>
inline constexpr bool is_sparse_factor<Triangle<M>> = is_matrix<M>;

template <class M>
inline constexpr bool is_sparse_factor<Mirrored<M>> = is_matrix<M>;

/// What a number can multiply.
template <class E>
inline constexpr bool is_scalable = is_sparse_factor<E>;

template <class Alpha, class Sparse>
inline constexpr bool is_scalable<ScaledMatrix<Alpha, Sparse>> = true;

template <class Alpha, class Left, class Right>
inline constexpr bool is_scalable<ProductExpression<Alpha, Left, Right>> = true;

template <class Number, class E>
using IfScales = std::enable_if_t<std::is_arithmetic_v<WideRealOf<Number>> && is_scalable<E>, int>;

template <class Dense, class E>
using IfMultiplies = std::enable_if_t<(view_rank<Stored<Dense>>() > 0) && is_scalable<E>, int>;

template <class Number>
auto widest_number(const Number& number) {
  if constexpr (is_complex<Number>) {
    return Kokkos::complex<double>(value_cast<double>(number.real()),
                                   value_cast<double>(number.imag()));
  } else {
    return value_cast<double>(number);
  }
}

template <class Sparse, class = std::enable_if_t<is_sparse_factor<Sparse>>>
ScaledMatrix<double, Stored<Sparse>> as_scaled(const Sparse& a) {
  return {1, adapt(a, {})};
}

template <class Alpha, class Sparse>
const ScaledMatrix<Alpha, Sparse>& as_scaled(const ScaledMatrix<Alpha, Sparse>& a) {
  return a;
}

template <class Factor, class E>
auto scaled_expression(Factor factor, const E& expression) {
  const auto& a = as_scaled(expression);
  return ScaledMatrix<decltype(factor * a.alpha), Stored<decltype(a.matrix)>>{factor * a.alpha,
                                                                              a.matrix};
}

template <class Factor, class Alpha, class Left, class Right>
auto scaled_expression(Factor factor, const ProductExpression<Alpha, Left, Right>& p) {
  return ProductExpression<decltype(factor * p.alpha), Left, Right>{factor * p.alpha, p.left,
                                                                    p.right};
}

template <class Alpha, class Left, class Right>
ProductExpression<Alpha, Left, Right> product_of(Alpha alpha, const Left& left,
                                                 const Right& right) {
  return {alpha, left, right};
}

}  // namespace detail

/// A sparse matrix or an expression, times a number on the host. It computes nothing.
template <class Number, class E, detail::IfScales<Number, E> = 0>
auto operator*(const Number& number, const E& expression) {
  return detail::scaled_expression(detail::widest_number(number), expression);
}

template <class E, class Number, detail::IfScales<Number, E> = 0>
auto operator*(const E& expression, const Number& number) {
  return number * expression;
}

/// A sparse matrix or an expression, times -1. It computes nothing.
template <class E, detail::IfScales<double, E> = 0>
auto operator-(const E& expression) {
  return -1.0 * expression;
}

/// The ProductExpression of a sparse matrix, perhaps scaled, and a View, in either order. It
/// computes and checks nothing until it is assigned or evaluated.
template <class Sparse, class Dense, detail::IfMultiplies<Dense, Sparse> = 0>
auto operator*(const Sparse& sparse, const Dense& dense) {
  const auto& a = detail::as_scaled(sparse);
  return detail::product_of(a.alpha, a.matrix, dense);
}

template <class Dense, class Sparse, detail::IfMultiplies<Dense, Sparse> = 0>
auto operator*(const Dense& dense, const Sparse& sparse) {
  const auto& a = detail::as_scaled(sparse);
  return detail::product_of(a.alpha, dense, a.matrix);
}

/// Where a product goes. Each assignment is one call of `spmv` or `spmm`, with no temporary, and
/// throws and waits as that does.
template <class Exec, class View>
class Destination {
 public:
  Destination(const Exec& exec, const View& view, Options options)
      : exec_(exec), view_(view), options_(std::move(options)) {}

  /// Overwrites the View with the product, and does not read it.
  template <class... Parts>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): a handle
  const Destination& operator=(const ProductExpression<Parts...>& product) const {
    return update(product, 0);
  }

  /// Adds the product to the View.
  template <class... Parts>
  const Destination& operator+=(const ProductExpression<Parts...>& product) const {
    return update(product, 1);
  }

  /// Subtracts the product from the View.
  template <class... Parts>
  const Destination& operator-=(const ProductExpression<Parts...>& product) const {
    return update(-product, 1);
  }

 private:
  template <class Product>
  const Destination& update(const Product& p, int beta) const {
    if constexpr (detail::view_rank<View>() == 1) {
      spalier::spmv(exec_, p.alpha, p.left, p.right, beta, view_, options_);
    } else {
      spalier::spmm(exec_, p.alpha, p.left, p.right, beta, view_, options_);
    }
    return *this;
  }

  Exec exec_;
  View view_;
  Options options_;
};

/// The View y as the left side of an assignment: into(exec, y) = A * x. It runs nothing itself; the
/// assignment runs on `exec`, with `options`.
template <class Exec, class View>
Destination<Exec, View> into(const Exec& exec, const View& y, const Options& options = {}) {
  return {exec, y, options};
}

/// The product in a new View of the dense operand's rank, 1 or 2, and its layout unless that is
/// LayoutStride. Its type is that of the sums, and complex if the factor is. Throws as `spmv` and
/// `spmm` do, and `out_of_memory`. Does not wait for the product.
template <class Exec, class Alpha, class Left, class Right>
auto evaluate(const Exec& exec, const ProductExpression<Alpha, Left, Right>& product,
              const Options& options = {}) {
  using First = detail::Unwrapped<Left>;
  using Second = detail::Unwrapped<Right>;
  using Dense = std::conditional_t<detail::is_view<First>, First, Second>;
  using Value =
      detail::SumOf<detail::ValueOf<First>, detail::ValueOf<Second>,
                    std::conditional_t<detail::is_complex<Alpha>, Kokkos::complex<float>, float>>;
  using Memory = typename Exec::memory_space;
  static_assert(detail::view_rank<Dense>() <= 2,
                "spalier::evaluate takes no batches; allocate their result, and use into");
  auto result = [&] {
    if constexpr (detail::view_rank<Dense>() == 1) {
      return detail::allocate_view<Value>("spalier::evaluate", exec, product.left.rows());
    } else {
      using Layout =
          std::conditional_t<std::is_same_v<typename Dense::array_layout, Kokkos::LayoutStride>,
                             typename Exec::array_layout, typename Dense::array_layout>;
      return detail::allocate_as<Kokkos::View<Value**, Layout, Memory>>(
          "spalier::evaluate", exec, detail::adapt(product.left, {}).rows(),
          detail::adapt(product.right, {}).cols());
    }
  }();
  spalier::into(exec, result, options) = product;
  return result;
}

}  // namespace spalier
