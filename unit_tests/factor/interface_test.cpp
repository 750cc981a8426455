// Ilu and Ic as a caller meets them: members, errors, limits and warm calls.
#include "support/device.hpp"
#include "support/events.hpp"
#include "support/expect_error.hpp"
#include "support/memory_cap.hpp"

#include <spalier/convert.hpp>
#include <spalier/order.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

#include <climits>

namespace spalier::test::factor_tests {
namespace {

using Doubles = std::vector<double>;

class Factors : public testing::Test {
 protected:
  /// The pattern with a dominant diagonal.
  static CsrMatrix<double> dominant(HostMatrix a) {
    for (std::int64_t row = 0; row < a.rows; ++row) {
      for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
        a.values[k] = a.indices[k] == row ? static_cast<double>(a.rows) : -1;
    }
    return on_device(a);
  }

  DefaultExec exec_;
  CsrMatrix<double> a_ = on_device(from_dense({{2, 1}, {4, 5}}));
  Vector<double> b_ = to_device<double>({4, 14});
  Vector<double> x_ = to_device<double>({9, 9});
};

TEST_F(Factors, AResidualNeedsTheMatrixToBeKept) {
  const auto m = prepare(exec_, a_, Ilu{});
  const Vector<double> r("r", 2);
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Ilu::smoother", [&] { smooth(exec_, m, b_, x_); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Ilu::smoother",
                     [&] { precondition(exec_, m, b_, x_, r); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "matrix: Ilu has none", [&] { m.matrix(); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Ilu has none", [&] { m.largest_eigenvalue(); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "with_transpose",
                     [&] { precondition(exec_, transposed(m), b_, x_); }));
  EXPECT_EQ(to_host(x_), (Doubles{9, 9}));
  precondition(exec_, m, b_, x_);
  EXPECT_EQ(to_host(x_), (Doubles{1, 2}));

  const auto kept = prepare(exec_, a_, Ilu{0, Ordering::natural, 0, true});
  spmv(exec_, 1, kept.matrix(), x_, 0, r);
  EXPECT_EQ(to_host(r), to_host(b_));
  EXPECT_GT(kept.bytes(), prepare(exec_, a_, Ilu{}).bytes());
}

TEST_F(Factors, AMethodOutOfRangeIsNamed) {
  const auto is_refused = [&](const char* words, const auto& method, const Options& options = {}) {
    return throws(ErrorCode::invalid_value, words, [&] { prepare(exec_, a_, method, options); });
  };
  EXPECT_TRUE(is_refused("Ilu::fill", Ilu{-1}));
  EXPECT_TRUE(is_refused("Ic::shift", Ic{0, Ordering::natural, inf}));
  EXPECT_TRUE(is_refused("Ordering(2)", Ic{0, Ordering(2)}));
  EXPECT_TRUE(is_refused("not for this call", Ilu{}, with_algorithm("sliced")));
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "as many columns", [&] {
    prepare(exec_, on_device(from_dense({{1}, {1}})), Ilu{});
  }));
}

TEST_F(Factors, TheColoredOrderIsThatOfGraphColor) {
  const auto a = dominant(stencil(5, 2));
  const auto m = prepare(exec_, a, Ic{1, Ordering::colored});
  EXPECT_EQ(to_host(m.permutation()), to_host(graph_color(exec_, a).permutation()));
  EXPECT_TRUE(contains(m.describe(), "IC(1) in colored order"));
}

TEST_F(Factors, FactorsThatOverflowAreRefusedWithTheirRow) {
  const auto a = on_device(from_dense({{1, 0, 0}, {0, 1e-300, 0}, {0, 1e300, 1}}));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "too large for double", [&] { prepare(exec_, a, Ilu{}); }, 2));
  const auto blocks =
      on_device(from_dense({{1e-300, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1e300, 0, 0, 1}}));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "too large for double",
      [&] {
        prepare(exec_, to_bsr(exec_, blocks, {2, 2}), Ilu{});
      },
      3));
}

TEST_F(Factors, FillPastTheIndicesIsRefusedWithItsSize) {
  const auto arrow = on_device(star(100'000, 0));
  for (const int fill : {1, 3, INT_MAX}) {
    EXPECT_TRUE(throws(ErrorCode::overflow, "10000000000 entries or more",
                       [&] { prepare(exec_, arrow, Ilu{fill}); }));
  }
}

TEST_F(Factors, FillPastTheMemoryIsRefusedWithItsSize) {
  if (!detail::is_cpu<DefaultExec>) GTEST_SKIP() << "only the host's memory can be capped";
  const auto a = dominant(stencil(12));
  const MemoryCap cap(1'500'000);
  EXPECT_NO_THROW(prepare(exec_, a, Ilu{1}));
  for (const int fill : {3, 100})
    EXPECT_TRUE(throws(ErrorCode::out_of_memory, "the factors would have",
                       [&] { prepare(exec_, a, Ilu{fill}); }));
}

TEST_F(Factors, AHypersparseMatrixBreaksDownAtOnce) {
  constexpr int n = 2'000'000'000;
  const auto indices = to_device<int>({0, n - 1});
  const CooMatrix a(n, n, indices, indices, to_device<double>({1, 2}));
  EXPECT_TRUE(throws(
      ErrorCode::singular, "row 1 is zero", [&] { prepare(exec_, a, Ilu{}); }, 1));
}

TEST_F(Factors, AnUpdateRepeatsNoAnalysis) {
  const auto a = dominant(stencil(6));
  auto m = prepare(exec_, a, Ilu{2, Ordering::colored});
  const auto before = static_cast<std::int64_t>(m.bytes());
  m.update_values(exec_, a.values());
  EXPECT_GE(static_cast<std::int64_t>(m.bytes()), before + 8 * m.factors(exec_).nnz())
      << "the first keeps its memory";
  const Events seen = watch([&] { m.update_values(exec_, a.values()); });
  expect_labels(seen);
  for (const std::string& label : seen.allocations) EXPECT_NE(label, "spalier::factor::moves");
  const std::set<std::string> numeric{"spalier::factor::clear", "spalier::factor::load",
                                      "spalier::factor::eliminate", "spalier::factor::check_range",
                                      "spalier::factor::store"};
  for (const std::string& kernel : seen.kernels)
    EXPECT_TRUE(numeric.count(kernel) > 0 || kernel.rfind("Kokkos::", 0) == 0) << kernel;
}

TEST_F(Factors, TheSolvesArePairedOnlyWhereLevelsAreWide) {
  const auto description = [&](const HostMatrix& a, Ordering ordering) {
    return prepare(exec_, dominant(a), Ilu{0, ordering}, with_algorithm("polled")).describe();
  };
  EXPECT_TRUE(contains(description(stencil(12), Ordering::colored), "paired"));
  EXPECT_FALSE(contains(description(stencil(2), Ordering::natural), "paired"));
}

TEST_F(Factors, AfterOneCallNoOtherAllocatesOrFences) {
  const auto a = dominant(stencil(10, 2));
  const Kokkos::View<double**, Kokkos::LayoutRight> b("b", a.rows(), 2);
  const Kokkos::View<double**, Kokkos::LayoutRight> x("x", a.rows(), 2);
  Options options;
  options.with_transpose = true;
  const auto expect_warm = [&](const Preconditioner<double>& m) {
    precondition(exec_, m, b, x);
    const Events seen = watch([&] {
      smooth(exec_, m, b, x, b);
      precondition(exec_, transposed(m), b, x);
    });
    expect_labels(seen);
    EXPECT_EQ(seen.allocations, std::vector<std::string>()) << m.describe();
    EXPECT_TRUE(detail::is_cpu<DefaultExec> || seen.fences == 0) << m.describe();
  };
  expect_warm(prepare(exec_, a, Ilu{1, Ordering::colored, 0, true}, options));
  expect_warm(prepare(exec_, to_bsr(exec_, a, {2, 2}), Ic{0, Ordering::natural, 0, true}, options));
}

}  // namespace
}  // namespace spalier::test::factor_tests
