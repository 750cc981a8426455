// HostContext on Spalier's own formats and on Views.
#include "support/device.hpp"
#include "support/events.hpp"
#include "support/expect_error.hpp"

#include <spalier/convert.hpp>
#include <spalier/interop/host_context.hpp>

#include <thread>

namespace spalier::test {
namespace {

class OnTheHost : public testing::Test {
 protected:
  using Host = Kokkos::DefaultHostExecutionSpace;
  using Doubles = std::vector<double>;

  HostContext<> context_{DefaultExec()};
  Vector<int, Host> indices_ = to_device<int, Host>({0, 2, 1, 2});
  Vector<double, Host> values_ = to_device<double, Host>({1, 2, 3, 4});
  CsrMatrix<double, int, int, Kokkos::HostSpace> a_{3, 3, to_device<int, Host>({0, 2, 2, 4}),
                                                    indices_, values_};
  Vector<double, Host> x_ = to_device<double, Host>({1, 10, 100});
  Vector<double, Host> y_ = to_device<double, Host>({nan, nan, nan});
};

TEST_F(OnTheHost, ChangesBehindTheSamePointersGiveTheNewAnswer) {
  EXPECT_EQ(to_host(context_.multiply(a_, x_)), (Doubles{201, 0, 430}));
  values_(0) = 5;
  EXPECT_EQ(to_host(context_.multiply(a_, x_)), (Doubles{205, 0, 430}));
  indices_(2) = 0;
  EXPECT_EQ(to_host(context_.multiply(a_, x_)), (Doubles{205, 0, 403}));
  x_(2) = 0;
  EXPECT_EQ(to_host(context_.multiply(a_, x_)), (Doubles{5, 0, 3}));
}

TEST_F(OnTheHost, AWarmContextAllocatesNothing) {
  context_.multiply(1, a_, x_, 0, y_);
  const std::size_t held = context_.bytes();
  EXPECT_EQ(held == 0, detail::is_cpu<DefaultExec>);
  EXPECT_EQ(watch([&] { context_.multiply(2, a_, x_, -1, y_); }).allocations,
            std::vector<std::string>{});
  EXPECT_EQ(context_.bytes(), held);
  EXPECT_EQ(to_host(y_), (Doubles{201, 0, 430}));
}

TEST_F(OnTheHost, EveryFormatAndAdaptorWorks) {
  const auto expect_transposed = [&](const auto& a) {
    EXPECT_EQ(to_host(context_.multiply(transposed(a), x_)), (Doubles{1, 300, 402}));
  };
  expect_transposed(a_);
  expect_transposed(to_csc(Host(), a_));
  expect_transposed(to_coo(Host(), a_));
  expect_transposed(to_ell(Host(), a_));
  expect_transposed(to_bsr(Host(), a_, {3, 1}));
  EXPECT_EQ(to_host(context_.multiply(symmetric(lower(a_)), x_)), (Doubles{1, 300, 430}));
  EXPECT_EQ(context_.multiply(decltype(a_)(), Vector<double, Host>()).size(), 0U);
}

TEST_F(OnTheHost, StridedOperandsKeepWhatLiesBetweenTheirEntries) {
  const auto memory = to_device<double, Host>({1, 1, 1, 1, 10, 100});
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> b(memory.data(), 2, 3);
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> c("c", 3, 3);
  Kokkos::deep_copy(c, 7);
  context_.multiply(1, a_, transposed(b), 1, Kokkos::subview(c, Kokkos::ALL, std::pair(1, 3)));
  EXPECT_EQ(to_host(c), (Doubles{7, 10, 208, 7, 7, 7, 7, 14, 437}));
  context_.multiply(1, a_, Kokkos::subview(c, Kokkos::ALL, 1), 0,
                    Kokkos::subview(c, Kokkos::ALL, 0));
  EXPECT_EQ(to_host(c), (Doubles{38, 10, 208, 0, 7, 7, 77, 14, 437}));
}

TEST_F(OnTheHost, AMistakeWritesNothingAndLeavesTheContextUsable) {
  const Vector<double, Host> two("two", 2);
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "x has 2 entries",
                     [&] { context_.multiply(1, a_, two, 0, x_); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "shares memory",
                     [&] { context_.multiply(1, a_, x_, 0, x_); }));
  EXPECT_EQ(to_host(context_.multiply(a_, x_)), (Doubles{201, 0, 430}));
}

TEST_F(OnTheHost, NullPointersAndFoldedOutputsAreRefused) {
  const Vector<double, Host> nowhere(static_cast<double*>(nullptr), 3);
  const Kokkos::View<double**, Kokkos::LayoutStride, Kokkos::HostSpace> folded(
      y_.data(), Kokkos::LayoutStride(3, 1, 2, 0));
  const Kokkos::View<double**, Kokkos::HostSpace> b("b", 3, 2);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "with each other",
                     [&] { context_.multiply(1, a_, b, 0, folded); }));
  EXPECT_TRUE(
      throws(ErrorCode::invalid_value, "null", [&] { context_.multiply(1, a_, nowhere, 0, y_); }));
  EXPECT_TRUE(
      throws(ErrorCode::invalid_value, "null", [&] { context_.multiply(1, a_, x_, 0, nowhere); }));
}

TEST_F(OnTheHost, TwoThreadsMayShareAContext) {
  if (detail::is_cpu<DefaultExec>) GTEST_SKIP() << "only on a GPU do calls share buffers";
  const auto add_up = [&](const Vector<double, Host>& x, const Vector<double, Host>& y) {
    for (int k = 0; k < 100; ++k) context_.multiply(1, a_, x, 1, y);
  };
  const Vector<double, Host> first("first", 3);
  const Vector<double, Host> second("second", 3);
  std::thread other(add_up, to_device<double, Host>({1, 1, 1}), second);
  add_up(x_, first);
  other.join();
  EXPECT_EQ(to_host(first), (Doubles{20100, 0, 43000}));
  EXPECT_EQ(to_host(second), (Doubles{300, 0, 700}));
}

}  // namespace
}  // namespace spalier::test
