// Eigen's types as formats, as Views and in HostContext, with Eigen's products as the reference.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/interop/eigen.hpp>
#include <spalier/sddmm.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test {
namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using ByColumns = Eigen::SparseMatrix<double>;
using ByRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

// Under nvcc, Eigen's iterator over a general sparse block calls itself without end.
#ifdef __NVCC__
const bool eigen_reads_any_block = false;
#else
const bool eigen_reads_any_block = true;
#endif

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
Sparse compressed() {
  auto a = whole_sparse<Sparse>();
  a.makeCompressed();
  return a;
}

template <class Sparse>
Eigen::Map<Sparse> map_of(Sparse& a) {
  return {a.rows(), a.cols(), a.nonZeros(), a.outerIndexPtr(), a.innerIndexPtr(), a.valuePtr()};
}

template <class Sparse, class Ours>
void expect_product_of(const Sparse& a, const Ours& ours) {
  const auto x = whole_dense<Eigen::VectorXd>(a.cols(), 1, 2);
  Eigen::VectorXd y(a.rows());
  spmv(HostExec(), 1, ours, as_view(x), 0, as_view(y));
  EXPECT_EQ(y, Eigen::VectorXd(Eigen::MatrixXd(a) * x));
}

template <class Sparse>
void expect_eigens_product(const Sparse& a) {
  expect_product_of(a, as_matrix(a));
}

/// `reading` is on the arrays of `owner`.
template <class Owner, class Sparse>
void expect_live_view(Owner& owner, const Sparse& reading) {
  const auto view = as_matrix(reading);
  owner.coeffs() += 1;
  expect_product_of(reading, view);
}

template <class Sparse>
class EigenOrders : public testing::Test {};
using BothOrders = testing::Types<ByRows, ByColumns>;
TYPED_TEST_SUITE(EigenOrders, BothOrders, );

TYPED_TEST(EigenOrders, AnUncompressedMatrixIsRefusedAndACompressedOneViewed) {
  auto a = whole_sparse<TypeParam>();
  ASSERT_FALSE(a.isCompressed());
  const auto flipped = a.transpose();
  const auto range = a.innerVectors(1, 2);
  const Eigen::Ref<const TypeParam> reference(a);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_matrix(a); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_matrix(flipped); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_matrix(range); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_matrix(reference); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "makeCompressed", [&] { as_writable_matrix(a); }));
  a.makeCompressed();
  EXPECT_EQ(as_matrix(a).values().data(), a.valuePtr());
  EXPECT_EQ(as_writable_matrix(a).values().data(), a.valuePtr());
  EXPECT_EQ(as_matrix(a).indices().data(), a.innerIndexPtr());
  expect_live_view(a, a);
  expect_eigens_product(TypeParam(3, 4));
  expect_eigens_product(TypeParam());
}

TYPED_TEST(EigenOrders, TransposesMapsAndRefsAreLiveViews) {
  auto a = compressed<TypeParam>();
  expect_live_view(a, a.transpose());
  expect_live_view(a, a.adjoint());
  expect_live_view(a, a.innerVectors(0, 3));
  expect_live_view(a, map_of(a));
  expect_live_view(a, map_of(a).transpose());
  expect_live_view(a, Eigen::Ref<TypeParam>(a));
  expect_live_view(a, Eigen::Ref<const TypeParam>(a));
  expect_eigens_product(a.innerVectors(2, 0));
}

TYPED_TEST(EigenOrders, ARangeThatStartsLaterIsALiveWindow) {
  auto a = compressed<TypeParam>();
  expect_live_view(a, a.innerVectors(2, 2));
  expect_live_view(a, a.innerVector(3));
  expect_live_view(a, a.innerVectors(2, 2).transpose());
  expect_live_view(a, Eigen::Ref<const TypeParam>(a.innerVectors(2, 2)));
  if (eigen_reads_any_block) {
    expect_live_view(a, a.transpose().innerVectors(1, 3));
    expect_live_view(a, a.innerVectors(1, 4).innerVectors(1, 2));
    expect_live_view(a, map_of(a).innerVectors(2, 2));
  }
}

TYPED_TEST(EigenOrders, WritingThroughAWindowLeavesTheOtherEntries) {
  auto a = compressed<TypeParam>();
  TypeParam expected = a;
  for (int k = a.outerIndexPtr()[2]; k < a.outerIndexPtr()[4]; ++k) expected.valuePtr()[k] = 1;
  auto range = a.innerVectors(2, 2);
  const Eigen::MatrixXd left = Eigen::MatrixXd::Ones(range.rows(), 1);
  const Eigen::MatrixXd right = Eigen::MatrixXd::Ones(1, range.cols());
  sddmm(HostExec(), 1, as_view(left), as_view(right), 0, as_writable_matrix(range));
  EXPECT_EQ(Eigen::MatrixXd(a), Eigen::MatrixXd(expected));
}

TYPED_TEST(EigenOrders, ASparseVectorIsALiveView) {
  Eigen::SparseVector<double, TypeParam::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor> v(6);
  expect_eigens_product(v);
  v.insert(1) = 2;
  v.insert(4) = 3;
  expect_live_view(v, v);
  expect_live_view(v, v.transpose());
}

TYPED_TEST(EigenOrders, ATemporaryMatrixOutlivesItsStatement) {
  auto a = compressed<TypeParam>();
  const auto of_a_sum = as_matrix((a + a).eval());
  const auto of_an_uncompressed = as_matrix(whole_sparse<TypeParam>());
  const auto adapted = transposed(as_matrix(compressed<TypeParam>()));
  EXPECT_GT(of_a_sum.values().use_count(), 0);
  expect_product_of(a + a, of_a_sum);
  expect_product_of(a, of_an_uncompressed);
  expect_product_of(a.transpose(), adapted);
}

TYPED_TEST(EigenOrders, AMapNeedsNoName) {
  auto a = compressed<TypeParam>();
  const auto whole = as_writable_matrix(map_of(a));
  const auto flipped = as_matrix(map_of(a).transpose());
  const auto leading = as_matrix(map_of(a).innerVectors(0, 2));
  expect_product_of(a, whole);
  expect_product_of(a.transpose(), flipped);
  expect_product_of(a.innerVectors(0, 2), leading);
}

TYPED_TEST(EigenOrders, AMapOnNullPointersIsRefused) {
  auto a = compressed<TypeParam>();
  using Map = Eigen::Map<TypeParam>;
  const Eigen::VectorXd x = Eigen::VectorXd::Ones(7);
  for (const Map& map : {Map(5, 7, 12, nullptr, a.innerIndexPtr(), a.valuePtr()),
                         Map(5, 7, 12, a.outerIndexPtr(), nullptr, a.valuePtr()),
                         Map(5, 7, 12, a.outerIndexPtr(), a.innerIndexPtr(), nullptr)}) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "is null", [&] { as_matrix(map); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "is null",
                       [&] { HostContext(DefaultExec()).multiply(map, x); }));
  }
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

TEST(EigenViews, TakeEveryKindOfPartOfAVectorOrMatrix) {
  auto x = whole_dense<Eigen::VectorXd>(9, 1, 1);
  auto a = whole_dense<Eigen::MatrixXd>(6, 5, 1);
  const auto expect_view = [](auto&& part) {
    const auto view = as_view(std::forward<decltype(part)>(part));
    // NOLINTBEGIN(bugprone-use-after-move): as_view moves nothing
    ASSERT_EQ(view.extent(0), static_cast<std::size_t>(part.size()));
    for (Eigen::Index k = 0; k < part.size(); ++k)
      EXPECT_EQ(&view(k), part.data() + k * part.innerStride());
    // NOLINTEND(bugprone-use-after-move)
  };
  expect_view(x.head(3));
  expect_view(x.tail<2>());
  expect_view(x.segment(2, 4));
  expect_view(std::as_const(x).segment<3>(1));
  expect_view(x.tail(0));
  expect_view(x.array().head(5));
  expect_view(x.transpose().tail(5));
  expect_view(a.col(1).head(4));
  expect_view(a.row(1).tail(3));
  expect_view(a.diagonal());
  expect_view(Eigen::Ref<Eigen::VectorXd>(a.col(2)));
  expect_view(Eigen::Map<Eigen::ArrayXd, 0, Eigen::InnerStride<2>>(x.data(), 4));
  EXPECT_EQ(&as_view(a.row(1).tail(3))(2), &a(1, 4));
  EXPECT_EQ(&as_view(a.diagonal())(3), &a(3, 3));
  EXPECT_EQ(&as_view(a.bottomRightCorner<2, 2>())(1, 0), &a(5, 3));
  EXPECT_EQ(&as_view(a.array())(2, 3), &a(2, 3));
  const Eigen::Ref<const Eigen::MatrixXd> reference(a.middleCols(1, 2));
  EXPECT_EQ(&as_view(reference)(2, 1), &a(2, 2));
}

TEST(EigenViews, NegativeStridesAndNullPointersAreRefused) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  using StridedVector = Eigen::Map<Eigen::VectorXd, 0, Strides>;
  auto z = whole_dense<Eigen::VectorXd>(20, 1, 1);
  const Eigen::VectorXd before = z;
  StridedVector backwards(&z(19), 5, Strides(0, -1));
  const Eigen::Map<Eigen::MatrixXd, 0, Strides> mirrored(&z(10), 2, 3, Strides(-2, 1));
  Eigen::Map<Eigen::VectorXd> nowhere(nullptr, 5);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "negative stride", [&] { as_view(backwards); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "negative stride", [&] { as_view(mirrored); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "is null", [&] { as_view(nowhere); }));
  EXPECT_EQ(&as_view(StridedVector(&z(19), 1, Strides(0, -1)))(0), &z(19));
  EXPECT_EQ(as_view(Eigen::Map<Eigen::VectorXd>(nullptr, 0)).size(), 0U);

  HostContext context{DefaultExec()};
  const auto a = whole_sparse<ByRows>();
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "negative stride",
                     [&] { context.multiply(1, a, z.head(7), 0, backwards); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "is null",
                     [&] { context.multiply(transposed(a), nowhere); }));
  EXPECT_EQ(z, before);
}

TEST(EigenContext, TakesSegmentsAsInputsAndOutputs) {
  HostContext context{DefaultExec()};
  const auto a = whole_sparse<ByRows>();
  auto z = whole_dense<Eigen::VectorXd>(20, 1, 2);
  Eigen::VectorXd expected = z;
  EXPECT_EQ(context.multiply(a, z.tail(7)), Eigen::VectorXd(a * z.tail(7)));
  expected.tail(5) = a * z.head(7);
  context.multiply(1, a, z.head(7), 0, z.tail(5));
  expected.head<5>() += 2 * a * z.segment<7>(6);
  context.multiply(2, a, z.segment<7>(6), 1, z.head<5>());
  expected.segment(6, 7) = a.transpose() * z.head(5);
  context.multiply(1, transposed(a), z.array().head(5), 0, z.segment(6, 7));
  EXPECT_EQ(z, expected);
  EXPECT_EQ(context.multiply(a, z.head(7).reverse()), Eigen::VectorXd(a * z.head(7).reverse()));
  const auto every_other = z(Eigen::seqN(0, 7, 2));
  EXPECT_EQ(context.multiply(a, every_other), Eigen::VectorXd(a * Eigen::VectorXd(every_other)));
}

TEST(EigenContext, TakesTemporariesAndPartsOfUncompressedMatrices) {
  HostContext context{DefaultExec()};
  auto a = whole_sparse<ByRows>();
  const auto x = whole_dense<Eigen::VectorXd>(7, 1, 2);
  const Eigen::VectorXd expected = a * x;
  EXPECT_EQ(context.multiply(whole_sparse<ByRows>(), Eigen::VectorXd(x)), expected);
  EXPECT_EQ(context.multiply(ByRows(a.transpose()).transpose(), x), expected);
  EXPECT_EQ(context.multiply(a + a, x), Eigen::VectorXd(2 * expected));
  const auto kept = transposed(ByRows(a.transpose()));
  EXPECT_EQ(context.multiply(kept, x), expected);
  EXPECT_EQ(context.multiply(a.middleRows(2, 2), x), expected.segment(2, 2));
  if (eigen_reads_any_block) {
    EXPECT_EQ(context.multiply(a.leftCols(3), x.head(3)),
              Eigen::VectorXd(a.leftCols(3) * x.head(3)));
  }
  a.coeffRef(0, 0) += 3;
  EXPECT_EQ(context.multiply(a, x), Eigen::VectorXd(a * x));
  a.makeCompressed();
  EXPECT_EQ(context.multiply(a.middleRows(2, 2), x), expected.segment(2, 2));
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

TEST(EigenContext, ASelfadjointViewIsHermitian) {
  HostContext context{DefaultExec()};
  Eigen::SparseMatrix<std::complex<double>> a(2, 2);
  a.insert(0, 0) = 1;
  a.insert(1, 0) = {2, 3};
  a.insert(0, 1) = {0, 7};
  const Eigen::VectorXcd x = Eigen::Vector2cd(1, 10);
  EXPECT_EQ(context.multiply(a.selfadjointView<Eigen::Lower>(), x),
            Eigen::Vector2cd(Number(21, -30), Number(2, 3)));
  a.makeCompressed();
  const auto view = a.selfadjointView<Eigen::Upper>();
  Eigen::VectorXcd y(2);
  spmv(HostExec(), 1, as_matrix(view), as_view(x), 0, as_view(y));
  EXPECT_EQ(y, Eigen::VectorXcd(view * x));
}

TEST(EigenContext, TakesComplexValuesAndTheirAdjoints) {
  HostContext context{DefaultExec()};
  auto a = whole_sparse<Eigen::SparseMatrix<std::complex<double>>>();
  const auto x = whole_dense<Eigen::VectorXcd>(5, 1, 2);
  const Eigen::VectorXcd expected = a.adjoint() * x;
  EXPECT_EQ(context.multiply(adjoint(a), x), expected);
  EXPECT_EQ(context.multiply(a.adjoint(), x), expected);
  EXPECT_EQ(context.multiply(a.conjugate().transpose(), x), expected);
  EXPECT_EQ(context.multiply(a.adjoint().topRows(3), x), expected.head(3));
  a.makeCompressed();
  const auto a_adjoint = a.adjoint();
  Eigen::VectorXcd y = expected;
  spmv(HostExec(), std::complex<double>(0, 1), as_matrix(a_adjoint), as_view(x), 1, as_view(y));
  EXPECT_EQ(y, Eigen::VectorXcd(std::complex<double>(1, 1) * expected));
}

}  // namespace
}  // namespace spalier::test
