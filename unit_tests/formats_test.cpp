// CsrMatrix, the adaptors, validate and copy_to.
#include "support/device.hpp"
#include "support/expect_error.hpp"

namespace spalier::test {
namespace {

template <class T>
using OnHost = Kokkos::View<T*, Kokkos::HostSpace>;

TEST(CsrMatrix, DeducesItsTypesAndSharesTheViews) {
  const OnHost<std::size_t> offsets("offsets", 3);
  const OnHost<const int> indices = OnHost<int>("indices", 4);
  const OnHost<float> values("values", 4);
  const CsrMatrix a(2, 5, offsets, indices, values, Base::one, Order::sorted);
  static_assert(
      std::is_same_v<decltype(a), const CsrMatrix<float, int, std::size_t, Kokkos::HostSpace>>);
  EXPECT_EQ(std::tuple(a.rows(), a.cols(), a.nnz()), std::tuple(2, 5, 4));
  EXPECT_EQ(a.offsets().data(), offsets.data());
  EXPECT_EQ(a.values().data(), values.data());

  const CsrMatrix<const float, int, std::size_t, Kokkos::HostSpace> frozen = a;
  EXPECT_EQ(frozen.values().data(), values.data());
  const auto other = frozen.with_values(OnHost<double>("other", 4));
  static_assert(std::is_same_v<decltype(other)::value_type, double>);
  EXPECT_EQ(other.indices().data(), indices.data());
  EXPECT_EQ(std::pair(other.base(), other.order()), std::pair(Base::one, Order::sorted));
}

TEST(CsrMatrix, RefusesArraysThatDoNotFitTheShape) {
  const auto fails = [](ErrorCode code, const char* words, std::int64_t rows, std::int64_t cols,
                        int offsets, int indices, int values) {
    return throws(code, words, [&] {
      return CsrMatrix(rows, cols, OnHost<int>("offsets", offsets), OnHost<int>("indices", indices),
                       OnHost<double>("values", values));
    });
  };
  EXPECT_TRUE(fails(ErrorCode::invalid_size, "negative", -1, 2, 0, 0, 0));
  EXPECT_TRUE(fails(ErrorCode::invalid_size, "2 offsets for 2 rows", 2, 2, 2, 1, 1));
  EXPECT_TRUE(fails(ErrorCode::invalid_size, "0 offsets for 2 rows", 2, 2, 0, 1, 1));
  EXPECT_TRUE(fails(ErrorCode::invalid_size, "1 indices but 2 values", 2, 2, 3, 1, 2));
  EXPECT_TRUE(fails(ErrorCode::invalid_size, "cannot hold", 2, 0, 3, 1, 1));
  EXPECT_TRUE(
      fails(ErrorCode::overflow, "beyond the index type", 2, std::int64_t{1} << 31, 3, 1, 1));
}

TEST(CsrMatrix, RefusesAStridedArray) {
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> block("block", 2, 3);
  const OnHost<int> two("two", 2);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "values has stride 3", [&] {
    return CsrMatrix(1, 2, two, two, Kokkos::subview(block, Kokkos::ALL, 0));
  }));
}

TEST(Adaptors, NestAndMoveNoData) {
  const auto a = on_device(from_dense({{1, 0, 2}, {0, 3, 0}}));
  const auto twice = conjugated(transposed(adjoint(transposed(a))));
  EXPECT_TRUE(twice.is_transposed());
  EXPECT_FALSE(twice.is_conjugated());
  EXPECT_EQ(std::pair(twice.rows(), twice.cols()), std::pair(a.cols(), a.rows()));
  EXPECT_EQ(twice.matrix().values().data(), a.values().data());

  const auto batch = adjoint(Kokkos::View<double***>("batch", 7, 2, 5));
  EXPECT_EQ(std::tuple(batch.rows(), batch.cols(), batch.is_conjugated()), std::tuple(5, 2, true));
}

TEST(Adaptors, ATriangleTurnsWithItsMatrix) {
  const auto a = on_device(from_dense({{1, 0, 2}, {0, 3, 0}}));
  const auto sides = [](const auto& t) {
    return std::tuple(t.has_lower(), t.has_upper(), t.whole().is_transposed(), t.diagonal());
  };
  EXPECT_EQ(sides(lower(a)), std::tuple(true, false, false, Diagonal::stored));
  EXPECT_EQ(sides(transposed(lower(a, Diagonal::unit))),
            sides(upper(transposed(a), Diagonal::unit)));
  EXPECT_EQ(sides(lower(upper(a, Diagonal::unit))),
            std::tuple(false, false, false, Diagonal::unit));
  EXPECT_EQ(upper(a).cols(), 2);
}

template <class Exec>
class Validate : public testing::Test {
 protected:
  static testing::AssertionResult refuses(const HostMatrix& a, const char* words, std::int64_t row,
                                          Base base = Base::zero, Order order = Order::unknown) {
    const auto narrow = throws(
        ErrorCode::invalid_pattern, words,
        [&] { validate(Exec(), on_device<double, Exec>(a, base, order)); }, row);
    if (!narrow) return narrow;
    return throws(
        ErrorCode::invalid_pattern, words,
        [&] { validate(Exec(), on_device<double, Exec, long, long>(a, base, order)); }, row);
  }
};
TYPED_TEST_SUITE(Validate, Spaces, );

TYPED_TEST(Validate, AcceptsWhatIsLegalAndKnowsWhatIsSorted) {
  EXPECT_NO_THROW(validate(TypeParam(), CsrMatrix<double, int, int, TypeParam>()));
  for (const Shape& shape : awkward_shapes()) {
    const Order order = shape.matrix.is_sorted() ? Order::sorted : Order::unknown;
    EXPECT_NO_THROW(validate(
        TypeParam(), transposed(on_device<double, TypeParam>(shape.matrix, Base::one, order))))
        << shape.name;
  }
}

TYPED_TEST(Validate, NamesTheFirstBadOffset) {
  const std::vector<std::int64_t> indices{0, 1, 2};
  const Numbers values(3, 1);
  EXPECT_TRUE(this->refuses({3, 3, {1, 1, 2, 3}, indices, values},
                            "validate: offsets[0] is 1 (expected the base, 0)", 0));
  EXPECT_TRUE(this->refuses({3, 3, {-1, 1, 2, 3}, indices, values},
                            "offsets[0] is 0 (expected the base, 1)", 0, Base::one));
  EXPECT_TRUE(
      this->refuses({3, 3, {0, 2, 1, 3}, indices, values}, "offsets[2] is 1 (expected 2 to 3)", 1));
  EXPECT_TRUE(this->refuses({3, 3, {0, -5, 2, 3}, indices, values}, "offsets[1] is -5", 0));
  EXPECT_TRUE(
      this->refuses({3, 3, {0, 1, 2000000000, 3}, indices, values}, "offsets[2] is 2000000000", 1));
  EXPECT_TRUE(this->refuses({3, 3, {0, 1, 2, 2}, indices, values},
                            "offsets[3] is 2 (expected 3, since there are 3 entries)", 2));
  EXPECT_TRUE(this->refuses({2, 2, {0, 0, 1}}, "offsets[2] is 1", 1));
}

TYPED_TEST(Validate, NamesTheFirstBadIndex) {
  HostMatrix a = stencil(8);
  a.indices[a.offsets[400]] = 512;
  a.indices.back() = -1;
  EXPECT_TRUE(this->refuses(a, "is 512, in row 400 (expected 0 to 511)", 400));
  a.indices[a.offsets[400]] = 0;
  EXPECT_TRUE(this->refuses(a, "is 0, in row 511 (expected 1 to 512)", 511, Base::one));
}

TYPED_TEST(Validate, HoldsAMatrixToItsPromiseOfOrder) {
  const Numbers values(4, 1);
  EXPECT_TRUE(this->refuses({3, 3, {0, 2, 2, 4}, {0, 2, 2, 1}, values},
                            "indices[3] is 1 after 2 in row 2", 2, Base::zero, Order::sorted));
  EXPECT_TRUE(this->refuses({3, 3, {0, 2, 2, 4}, {1, 1, 0, 2}, values}, "promises Order::sorted", 0,
                            Base::zero, Order::sorted));
}

TEST(CopyTo, MakesADeepCopyInEitherDirection) {
  const DefaultExec exec;
  const auto a =
      on_device<double, DefaultExec, int, std::size_t>(small_matrix(), Base::one, Order::sorted);
  const CsrMatrix<const double, int, std::size_t> frozen = a;
  const CsrMatrix<double, int, std::size_t, Kokkos::HostSpace> on_host =
      copy_to(exec, Kokkos::HostSpace(), frozen);
  const auto back = copy_to(exec, exec, on_host);
  on_host.values()(0) = 100;
  EXPECT_EQ(to_host(a.values()), (std::vector<double>{1, 2, 3, 4}));
  EXPECT_EQ(to_host(back.values()), to_host(a.values()));
  EXPECT_EQ(to_host(back.offsets()), (std::vector<std::size_t>{1, 3, 3, 5}));
  EXPECT_EQ(to_host(back.indices()), (std::vector<int>{1, 3, 2, 3}));
  EXPECT_EQ(std::pair(back.base(), back.order()), std::pair(Base::one, Order::sorted));
  EXPECT_EQ(copy_to(exec, Kokkos::HostSpace(), on_device({2, 3, {}})).cols(), 3);
}

}  // namespace
}  // namespace spalier::test
