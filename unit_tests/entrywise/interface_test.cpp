// diagonal, scale_rows and scale_columns as a caller meets them: the errors that they give.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"

#include <spalier/diagonal.hpp>
#include <spalier/scale.hpp>

namespace spalier::test::entrywise_tests {
namespace {

template <class Exec>
class Diagonals : public testing::Test {};
TYPED_TEST_SUITE(Diagonals, Spaces, );

TYPED_TEST(Diagonals, AWrongOutputIsRefused) {
  const TypeParam exec;
  const auto a = on_device<double, TypeParam>(small_matrix());
  const Vector<double, TypeParam> two("two", 2);
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "diagonal: A is 3 x 3, but d has 2 entries (expected 3)",
                     [&] { diagonal(exec, a, two); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "d shares memory",
                     [&] { diagonal(exec, a, Kokkos::subview(a.values(), std::pair(1, 4))); }));
}

TEST(Scaling, RefusesTheWrongSizeAndItsOwnValues) {
  const DefaultExec exec;
  const auto a = std::get<CscMatrix<double>>(OnDevice<DefaultExec, double>::load(
      store(from_dense({{1, 0, 2}, {0, 3, 0}}), {Format::csc})));
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "scale_rows: A is 2 x 3, but d has 3 entries (expected 2)",
                     [&] { scale_rows(exec, Vector<double>("d", 3), a); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "scale_columns: d shares memory",
                     [&] { scale_columns(exec, a.values(), a); }));
  scale_columns(exec, to_device<float>({2, 3, 4}), a);
  EXPECT_EQ(to_host(a.values()), (std::vector<double>{2, 9, 8}));
}

}  // namespace
}  // namespace spalier::test::entrywise_tests
