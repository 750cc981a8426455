// Eigen's types as formats, as Views and in HostContext, with Eigen's products as the reference.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/interop/eigen.hpp>

namespace spalier::test {
namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using ByColumns = Eigen::SparseMatrix<double>;
using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

template <class Dense>
Dense whole_dense(Eigen::Index rows, Eigen::Index cols, unsigned seed) {
  using Scalar = typename Dense::Scalar;
  constexpr bool is_complex = Eigen::NumTraits<Scalar>::IsComplex != 0;
  const Numbers numbers = whole_numbers(rows * cols, is_complex, seed);
  Dense dense(rows, cols);
  for (Eigen::Index k = 0; k < dense.size(); ++k) {
    if constexpr (is_complex) {
      dense.data()[k] = numbers[k];
    } else {
      dense.data()[k] = numbers[k].real();
    }
  }
  return dense;
}

/// 5 x 7, and uncompressed.
template <class Sparse>
Sparse whole_sparse() {
  const auto dense = whole_dense<Eigen::Matrix<typename Sparse::Scalar, -1, -1>>(5, 7, 1);
  Sparse a(5, 7);
  a.reserve(Eigen::VectorXi::Constant(a.outerSize(), 9));
  for (int k = 0; k < 35; k += 3) a.insert(k % 5, k / 5) = dense(k);
  return a;
}

template <class Sparse>
void expect_eigens_product(const Sparse& a) {
  const auto x = whole_dense<Eigen::VectorXd>(a.cols(), 1, 2);
  Eigen::VectorXd y(a.rows());
  spmv(HostExec(), 1, as_matrix(a), as_view(x), 0, as_view(y));
  EXPECT_EQ(y, Eigen::VectorXd(a * x));
}

template <class Sparse>
class EigenOrders : public testing::Test {};
using BothOrders = testing::Types<ByRows, ByColumns>;
TYPED_TEST_SUITE(EigenOrders, BothOrders, );

TYPED_TEST(EigenOrders, AnUncompressedMatrixIsCopiedAndACompressedOneViewed) {
  auto a = whole_sparse<TypeParam>();
  ASSERT_FALSE(a.isCompressed());
  EXPECT_EQ(as_matrix(a).nnz(), 12);
  expect_eigens_product(a);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_writable_matrix(a); }));
  a.makeCompressed();
  EXPECT_EQ(as_matrix(a).values().data(), a.valuePtr());
  EXPECT_EQ(as_writable_matrix(a).values().data(), a.valuePtr());
  EXPECT_EQ(as_matrix(a).indices().data(), a.innerIndexPtr());
  expect_eigens_product(a);
  expect_eigens_product(TypeParam(3, 4));
  expect_eigens_product(TypeParam());
}

TYPED_TEST(EigenOrders, TransposesRangesAndMapsAreMatricesToo) {
  auto a = whole_sparse<TypeParam>();
  a.makeCompressed();
  expect_eigens_product(a.transpose());
  expect_eigens_product(a.innerVectors(0, 3));
  expect_eigens_product(a.innerVectors(2, 2));
  expect_eigens_product(
      Eigen::Map<const TypeParam>(5, 7, 12, a.outerIndexPtr(), a.innerIndexPtr(), a.valuePtr()));
}

TEST(EigenViews, KeepTheStridesOfBlocksRowsAndTransposes) {
  auto a = whole_dense<Eigen::MatrixXd>(6, 5, 1);
  EXPECT_EQ(&as_view(a)(4, 3), &a(4, 3));
  EXPECT_EQ(&as_view(a.block(1, 2, 3, 2))(2, 1), &a(3, 3));
  EXPECT_EQ(&as_view(a.transpose())(3, 4), &a(4, 3));
  EXPECT_EQ(&as_view(a.row(2))(4), &a(2, 4));
  EXPECT_EQ(as_view(a.row(2)).extent(0), 5U);
  static_assert(std::is_const_v<decltype(as_view(std::as_const(a)))::value_type>);
}

TEST(EigenContext, MultipliesVectorsMatricesAndExpressions) {
  HostContext context{DefaultExec()};
  const auto a = whole_sparse<ByColumns>();
  const auto x = whole_dense<Eigen::VectorXd>(7, 1, 2);
  const auto b = whole_dense<Eigen::Matrix<double, -1, -1, Eigen::RowMajor>>(5, 3, 3);
  EXPECT_EQ(context.multiply(a, x), Eigen::VectorXd(a * x));
  EXPECT_EQ(context.multiply(a, x + x), Eigen::VectorXd(a * x * 2));
  const Eigen::MatrixXd expected = a.transpose() * b;
  EXPECT_EQ(context.multiply(transposed(a), b), expected);
  EXPECT_EQ(context.multiply(a.transpose(), b), expected);

  auto wide = whole_dense<Eigen::MatrixXd>(9, 5, 4);
  Eigen::MatrixXd updated = wide;
  updated.block(1, 1, 7, 3) = 2 * expected - wide.block(1, 1, 7, 3);
  context.multiply(2, transposed(a), b, -1, wide.block(1, 1, 7, 3));
  EXPECT_EQ(wide, updated);
}

TEST(EigenContext, TakesComplexValuesAndTheirAdjoints) {
  HostContext context{DefaultExec()};
  const auto a = whole_sparse<Eigen::SparseMatrix<std::complex<double>>>();
  const auto x = whole_dense<Eigen::VectorXcd>(5, 1, 2);
  const Eigen::VectorXcd expected = a.adjoint() * x;
  EXPECT_EQ(context.multiply(adjoint(a), x), expected);
  EXPECT_EQ(context.multiply(a.adjoint(), x), expected);
  Eigen::VectorXcd y = expected;
  spmv(HostExec(), std::complex<double>(0, 1), as_matrix(a.adjoint()), as_view(x), 1, as_view(y));
  EXPECT_EQ(y, Eigen::VectorXcd(std::complex<double>(1, 1) * expected));
}

}  // namespace
}  // namespace spalier::test
