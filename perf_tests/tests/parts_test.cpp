// The parts of spalier-bench that no run on a CPU can be made to reach: sliced ELL, the check
// of a wrong solve, and what a table says of sliced ELL and of noise.
#include "driver/libraries/sliced_ell.hpp"
#include "driver/operands.hpp"
#include "driver/result.hpp"
#include "solve/residual.hpp"

#include <gtest/gtest.h>

namespace spalier::bench {
namespace {

CsrMatrix<double> matrix_with_rows(const std::vector<int>& lengths) {
  Pattern a{static_cast<int>(lengths.size()), *std::max_element(lengths.begin(), lengths.end())};
  for (const int length : lengths) {
    for (int k = 0; k < length; ++k) a.indices.push_back(a.cols - length + k);
    a.offsets.push_back(static_cast<int>(a.nnz()));
  }
  std::vector<double> values(a.nnz());
  std::iota(values.begin(), values.end(), 1);
  return to_device(a, values);
}

TEST(SlicedEll, StoresEachSliceByColumnsAndPadsTheLastToItsFullHeight) {
  const SlicedEll<double> sliced = to_sliced_ell(matrix_with_rows({1, 3, 0, 0, 2}), 2);
  EXPECT_EQ(to_host(sliced.offsets), (std::vector<int>{0, 6, 6, 10}));
  EXPECT_EQ(to_host(sliced.indices), (std::vector<int>{2, 0, -1, 1, -1, 2, 1, -1, 2, -1}));
  EXPECT_EQ(to_host(sliced.values), (std::vector<double>{1, 2, 0, 3, 0, 4, 5, 0, 6, 0}));
  EXPECT_EQ(sliced.bytes(), 14 * sizeof(int) + 10 * sizeof(double));
}

TEST(SlicedEll, IsLeftOutOnlyWhereALargeMatrixWouldBeMostlyPadding) {
  const auto convert = [](const CsrMatrix<double>& a) {
    return to_sliced_ell(a, 32, most_useful_slots(a.nnz()));
  };
  EXPECT_EQ(convert(matrix_with_rows({1000, 1})).values.size(), 32000U);
  EXPECT_THROW(convert(matrix_with_rows({200000, 1})), Unsuited);
}

TEST(SolveCheck, PassesOnlyTheSolution) {
  const Kokkos::LayoutStride column(1, 2, 2, 1, 1, 1);
  const MatrixSolve<double> solve{
      to_device(Pattern{2, 2, {0, 1, 3}, {0, 0, 1}}, std::vector{2.0, 1.0, 4.0}),
      {false, Op::normal},
      Dense<double>("b", column),
      Dense<double>("x", column),
      true};
  const auto writing = [&](const std::vector<double>& x) {
    return [&solve, x] {
      Kokkos::deep_copy(Kokkos::View<double*>(solve.x.data(), x.size()), to_device(x));
    };
  };
  writing({1, 3})();
  multiply_out(solve);
  EXPECT_NO_THROW(check_solve(solve, writing({1, 3})));
  EXPECT_THROW(check_solve(solve, writing({1})), std::runtime_error);
  EXPECT_THROW(check_solve(solve, writing({1, 3 + 1e-12})), std::runtime_error);
  EXPECT_THROW(check_solve(solve, writing({1, std::numeric_limits<double>::infinity()})),
               std::runtime_error);
}

Measurement timed(const char* library, const char* mode, double seconds, double spread = 0) {
  Measurement m;
  m.library = library;
  m.mode = mode;
  m.seconds = seconds;
  m.spread = spread;
  m.set_up_seconds = 8;
  return m;
}

testing::AssertionResult table_has(const std::vector<Measurement>& measurements,
                                   const std::string& text) {
  Result result;
  result.csr_bytes = result.bandwidth = 1;
  result.measurements = measurements;
  const std::string table = table_of(result);
  return testing::AssertionResult(table.find(text) != std::string::npos) << table;
}

TEST(Table, SaysWhenTheNoiseExceedsTheDifference) {
  const auto with_spread = [](double spread) {
    return std::vector{timed("native", "prepared", 1, spread), timed("native", "plain", 1.25),
                       timed("eigen", "plain", 1.25)};
  };
  const std::string remark =
      "The noise exceeds the difference between native, prepared and eigen, plain.";
  EXPECT_TRUE(table_has(with_spread(0.6), remark));
  EXPECT_TRUE(table_has(with_spread(0.6), "8.00 s  unclear"));
  EXPECT_FALSE(table_has(with_spread(0.4), remark));
  EXPECT_TRUE(table_has(with_spread(0.4), "8.00 s       32"));
}

TEST(Table, TakesTheSpeedUpOverTheBestFormatAndShowsCsrBesideIt) {
  const std::vector all{timed("native", "prepared", 1), timed("vendor", "prepared", 3),
                        timed("vendor", "sell", 2)};
  EXPECT_TRUE(table_has(all, "memory  over CSR\n"));
  EXPECT_TRUE(table_has(all, "2.00x     8.00 s                      3.00x\n"));
  EXPECT_TRUE(table_has(all, "over the fastest peer: vendor, sell."));
}

TEST(Table, GivesTheExplicitTransposeALineOfItsOwn) {
  const std::vector all{timed("native", "prepared", 1), timed("vendor", "prepared", 4),
                        timed("vendor", "explicit", 3), timed("vendor", "explicit-sell", 2)};
  EXPECT_TRUE(table_has(all, "over the fastest peer: vendor, prepared."));
  EXPECT_TRUE(table_has(all, "transpose (vendor, explicit-sell), native, prepared has 2.00x."));
}

TEST(Table, DoesNotCallAContenderThatWasLeftOutAFailure) {
  Measurement sliced = timed("vendor", "sell", 0);
  sliced.failure = "too much padding";
  sliced.is_left_out = true;
  EXPECT_TRUE(table_has({timed("native", "prepared", 1), sliced},
                        "vendor, sell left out: too much padding"));
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  return RUN_ALL_TESTS();
}
