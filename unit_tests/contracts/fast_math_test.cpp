// Calls in a program that is compiled and linked with -ffast-math. Such a program cannot compare
// special values, so the tests look at bits.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/convert.hpp>
#include <spalier/norms.hpp>
#include <spalier/ops/factor/elimination.hpp>
#include <spalier/prepare.hpp>
#include <spalier/select.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsv.hpp>

namespace spalier::test {
namespace {

template <class To, class From>
To with_bits_of(From from) {
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

const float no_number = with_bits_of<float>(0x7FC00000U);

bool is_nan(float value) {
  return (with_bits_of<std::uint32_t>(value) & 0x7FFFFFFFU) > 0x7F800000U;
}

template <class Exec>
class FastMath : public testing::Test {
 protected:
  template <class Value>
  static auto single(Value value) {
    return CsrMatrix(1, 1, to_device<int, Exec>({0, 1}), to_device<int, Exec>({0}),
                     to_device<Value, Exec>({value}));
  }

  Exec exec_;
};
TYPED_TEST_SUITE(FastMath, Spaces, );

TYPED_TEST(FastMath, OverflowIsNoticed) {
  EXPECT_TRUE(throws(ErrorCode::overflow, "float",
                     [&] { prepare<float>(this->exec_, this->single(1e39)); }));
}

TYPED_TEST(FastMath, ASolveDividesByAHugePivot) {
  const auto t = lower(this->single(3e38F));
  const auto x = to_device<float, TypeParam>({3e38F});
  spsv(this->exec_, 1, t, x, x);
  EXPECT_EQ(to_host(x)[0], 1);
  overwrite(x, {3e38F});
  spsv(this->exec_, 1, prepare(this->exec_, t), x, x);
  EXPECT_EQ(to_host(x)[0], 1);
}

// A whole factorisation would take as long to compile as all else here.
TEST(FastMathPivot, ANanIsABreakdownAndAHugePivotDivides) {
  const std::vector<float> pivots = to_host(to_device<float>({no_number, 3e38F}));
  for (const bool cholesky : {false, true}) {
    EXPECT_TRUE(detail::factor::is_breakdown(pivots[0], cholesky));
    EXPECT_FALSE(detail::factor::is_breakdown(pivots[1], cholesky));
  }
  EXPECT_EQ(detail::factor::quotient(pivots[1] / 2, pivots[1]), 0.5F);
}

TYPED_TEST(FastMath, ANanInADenseSourceIsAnEntry) {
  const auto values = to_device<float, TypeParam>({0, no_number});
  const auto a = to_csr(
      this->exec_, Kokkos::View<float**, typename TypeParam::memory_space>(values.data(), 2, 1));
  ASSERT_EQ(a.nnz(), 1);
  EXPECT_TRUE(is_nan(to_host(a.values())[0]));
}

TYPED_TEST(FastMath, NormsKeepTheirRangeAndNeitherTheyNorPruningLoseANan) {
  for (const double size : {0x1p1000, 0x1p-1000})
    EXPECT_EQ(frobenius_norm(this->exec_, this->single(-size)), size);
  const auto a = this->single(no_number);
  for (const Norm norm : {Norm::one, Norm::two, Norm::infinity}) {
    const auto d = to_device<float, TypeParam>({1});
    row_norms(this->exec_, a, norm, d);
    EXPECT_TRUE(is_nan(to_host(d)[0]));
  }
  EXPECT_EQ(prune(this->exec_, a, 1).nnz(), 1);
}

TYPED_TEST(FastMath, ANanScalarIsNotZeroAndAZeroBetaReadsNothing) {
  const auto a = this->single(2.0F);
  const auto y = to_device<float, TypeParam>({no_number});
  spmv(this->exec_, 1, a, a.values(), 0, y);
  EXPECT_EQ(with_bits_of<std::uint32_t>(to_host(y)[0]), with_bits_of<std::uint32_t>(4.0F));
  spmv(this->exec_, no_number, a, a.values(), 0, y);
  EXPECT_TRUE(is_nan(to_host(y)[0]));
}

}  // namespace
}  // namespace spalier::test
