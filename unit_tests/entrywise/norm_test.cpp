// row_sums, row_norms and frobenius_norm as a caller meets them: their range and their errors.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"

#include <spalier/norms.hpp>

namespace spalier::test::entrywise_tests {
namespace {

template <class Value>
std::vector<double> norms_of(const CsrMatrix<Value>& a, Norm norm) {
  const Vector<double> d("d", a.rows());
  row_norms(DefaultExec(), a, norm, d);
  return to_host(d);
}

TEST(Norms, SquaresNeitherOverflowNorUnderflow) {
  const DefaultExec exec;
  for (const double unit : {0x1p1020, 0x1p479, 1.0, 0x1p-482, 0x1p-1070}) {
    const auto a = on_device(from_dense({{3 * unit, -4 * unit}}));
    EXPECT_EQ(norms_of(a, Norm::two)[0], 5 * unit);
    EXPECT_EQ(frobenius_norm(exec, a), 5 * unit);
    const auto z = on_device<Kokkos::complex<double>>(from_dense({{{3 * unit, -4 * unit}}}));
    for (const Norm norm : {Norm::one, Norm::two, Norm::infinity})
      EXPECT_EQ(norms_of(z, norm)[0], 5 * unit);
  }
  // Each pair lies on both sides of a border between two sums.
  for (const double unit : {0x1p480 / 3.5, 0x1p-480 / 3.5})
    EXPECT_DOUBLE_EQ(frobenius_norm(exec, on_device(from_dense({{3 * unit, 4 * unit}}))), 5 * unit);
  const auto floats = on_device<float>(from_dense({{0x3p120, 0x4p120}}));
  static_assert(std::is_same_v<decltype(frobenius_norm(exec, floats)), float>);
  EXPECT_EQ(frobenius_norm(exec, floats), 0x5p120F);
}

TEST(Norms, APartialSumDoesNotOverflow) {
  const Vector<double> d("d", 2);
  row_sums(DefaultExec(), on_device(from_dense({{1e308, 1e308, -1e308}, {1e308, 1e-310, -1e308}})),
           d);
  EXPECT_EQ(to_host(d), (std::vector<double>{1e308, 1e-310}));
}

TEST(Norms, AResultThatIsTooLargeForItsTypeIsRefused) {
  const DefaultExec exec;
  const HostMatrix wide = from_dense({{inf, 1}, {3e38, 3e38}});
  const auto d = to_device<float>({9, 9});
  const auto is_refused = [](const std::function<void()>& call, int row) {
    return throws(ErrorCode::overflow, "too large for", call, row);
  };
  EXPECT_TRUE(is_refused([&] { row_sums(exec, on_device(wide), d); }, 1));
  EXPECT_TRUE(is_refused([&] { row_norms(exec, on_device<float>(wide), Norm::two, d); }, 1));
  EXPECT_EQ(to_host(d), (std::vector<float>{9, 9}));
  const auto huge = on_device(from_dense({{1.5e308, 1.5e308}}));
  EXPECT_TRUE(is_refused([&] { norms_of(huge, Norm::one); }, 0));
  EXPECT_TRUE(is_refused([&] { frobenius_norm(exec, huge); }, -1));
  EXPECT_TRUE(is_refused(
      [&] {
        frobenius_norm(exec, on_device<float>(from_dense({{3e38, 3e38}})));
      },
      -1));
}

TEST(Norms, ANanOrAnInfinityReachesOnlyItsRow) {
  const auto a =
      on_device(from_dense({{1e300, nan, 1e-300}, {1, -inf, 2}, {inf, nan, 0}, {0, 0, 2}}));
  for (const Norm norm : {Norm::one, Norm::two, Norm::infinity}) {
    const std::vector<double> d = norms_of(a, norm);
    EXPECT_TRUE(std::isnan(d[0]) && std::isnan(d[2]));
    EXPECT_EQ(std::pair(d[1], d[3]), std::pair(inf, 2.0));
  }
  EXPECT_TRUE(std::isnan(frobenius_norm(DefaultExec(), a)));
}

TEST(Norms, WrongOperandsAreRefusedBeforeAnythingIsWritten) {
  const DefaultExec exec;
  HostMatrix wide = from_dense({{1, 0, 2}, {0, 3, 0}});
  const auto a = on_device(wide);
  const auto d = to_device<double>({9, 9});
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "row_sums: transposed(A) is 3 x 2, but d has 2 entries (expected 3)",
                     [&] { row_sums(exec, transposed(a), d); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "d shares memory", [&] {
    row_norms(exec, a, Norm::one, Kokkos::subview(a.values(), std::pair(1, 3)));
  }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "Norm(3)", [&] { row_norms(exec, a, Norm(3), d); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "not for this call",
                     [&] { frobenius_norm(exec, a, with_algorithm("sliced")); }));
  wide.indices[2] = 3;
  EXPECT_TRUE(throws(
      ErrorCode::invalid_pattern, "indices[2] is 3", [&] { row_sums(exec, on_device(wide), d); },
      1));
  EXPECT_EQ(to_host(d), (std::vector<double>{9, 9}));
}

}  // namespace
}  // namespace spalier::test::entrywise_tests
