// The types, options and errors of conversions and of assembly.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"
#include "support/labels.hpp"

#include <spalier/assemble.hpp>
#include <spalier/convert.hpp>

#include <numeric>

namespace spalier::test::convert_tests {
namespace {

using Doubles = std::vector<double>;

class Convert : public testing::Test {
 protected:
  DefaultExec exec_;
  CsrMatrix<double> a_ = on_device(small_matrix());
};

TEST_F(Convert, TheResultHasTheSourcesTypesUnlessOthersAreNamed) {
  const CsrMatrix<const double, int, std::size_t> source =
      on_device<double, DefaultExec, int, std::size_t>(small_matrix());
  const CscMatrix<double, int, std::size_t> csc = to_csc(exec_, source);
  const CooMatrix<double> coo = to_coo(exec_, csc);
  const CsrMatrix<double, int, long> wide = to_csr<int, long>(exec_, coo);
  const BsrMatrix<double, unsigned, int> bsr = to_bsr<unsigned, int>(exec_, wide, {1, 3});
  const Kokkos::View<double**> dense("dense", 3, 3);
  to_dense(exec_, bsr, dense);
  const CsrMatrix<double> narrow = to_csr(exec_, Kokkos::View<const double**>(dense));
  EXPECT_EQ(from_device(narrow), csr(small_matrix()));
  const CsrMatrix<double, long, long> from_dense = to_csr<long>(exec_, dense);
  EXPECT_EQ(from_device(from_dense), csr(small_matrix()));
}

TEST_F(Convert, TheResultSharesNothingWithTheSource) {
  const auto copy = to_csr(exec_, to_csr(exec_, a_));
  const auto again = to_csr(exec_, copy);
  EXPECT_NE(again.values().data(), copy.values().data());
  EXPECT_NE(again.indices().data(), copy.indices().data());
  EXPECT_NE(again.offsets().data(), copy.offsets().data());
}

TEST_F(Convert, NestedTrianglesLeaveTheDiagonal) {
  EXPECT_EQ(from_device(to_csr(exec_, lower(upper(a_)))),
            csr(from_dense({{1, 0, 0}, {0, 0, 0}, {0, 0, 4}})));
  EXPECT_EQ(from_device(to_csr(exec_, lower(upper(a_), Diagonal::unit))),
            csr(from_dense({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})));
  EXPECT_EQ(from_device(to_csr(exec_, transposed(upper(a_, Diagonal::none)))),
            csr(from_dense({{0, 0, 0}, {0, 0, 0}, {2, 0, 0}})));
}

TEST_F(Convert, NanIsAnEntryOfADenseMatrixAndMinusZeroIsNot) {
  const Vector<double> values = to_device<double>({-0.0, nan, inf, 0});
  const auto a = to_csr(exec_, Kokkos::View<double**, Kokkos::LayoutRight>(values.data(), 2, 2));
  EXPECT_EQ(from_device(a), csr({2, 2, {0, 1, 2}, {1, 0}, {nan, inf}}));
}

TEST_F(Convert, ColumnsMayBeFarMoreThanTheMemory) {
  constexpr long far = 1L << 60;
  const CooMatrix a(2, far + 1, to_device<long>({1, 0, 1, 1}), to_device<long>({far, 5, 3, far}),
                    to_device<double>({1, 2, 3, 4}));
  EXPECT_EQ(from_device(to_csr(exec_, a)), csr({2, far + 1, {0, 1, 3}, {5, 3, far}, {2, 3, 5}}));
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "cannot allocate 1152921504606846978 x 8 bytes",
                     [&] { to_csc(exec_, a); }));
}

TEST_F(Convert, AResultBeyondTheMemoryIsRefusedWithItsSize) {
  constexpr std::int64_t n = 1 << 20;
  HostMatrix one_row{n, n, Integers(n + 1, n), Integers(n), Numbers(n, 1)};
  one_row.offsets[0] = 0;
  std::iota(one_row.indices.begin(), one_row.indices.end(), 0);
  EXPECT_TRUE(throws(
      ErrorCode::out_of_memory,
      "1048576 rows x 1048576 slots for 1048576 entries, which takes 1099511627776 x 16 bytes",
      [&] { to_ell(exec_, on_device<double, DefaultExec, long>(one_row)); }));
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "1024 blocks of 1048576 x 1024", [&] {
    to_bsr(exec_, on_device(one_row), {n, 1024});
  }));
}

LABELLED_TEST_F(Convert, ADenseMatrixMayHaveMoreEntriesThanTheOffsetsCount, "slow") {
  const Vector<float> one = to_device<float>({1});
  const Kokkos::View<float**, Kokkos::LayoutStride> ones(one.data(),
                                                         Kokkos::LayoutStride(46341, 0, 46341, 0));
  EXPECT_TRUE(throws(ErrorCode::overflow, "the result has 2147488281 entries",
                     [&] { to_csr(exec_, ones); }));
}

TEST_F(Convert, BlocksMustDivideTheShape) {
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "to_bsr: the matrix is 3 x 3, which is no whole number of 3 x 2 blocks", [&] {
                       to_bsr(exec_, a_, {3, 2});
                     }));
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "the block is 1 x 0", [&] {
    to_bsr(exec_, a_, {1, 0});
  }));
}

TEST_F(Convert, ToDenseChecksItsOutputBeforeItWrites) {
  const Kokkos::View<double**, Kokkos::LayoutLeft> whole("whole", 6, 3);
  Kokkos::deep_copy(whole, 9);
  const auto rows = [&](int first) {
    return Kokkos::subview(whole, std::pair(first, first + 3), Kokkos::ALL);
  };
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "transposed(A) is 3 x 3, but D is 6 x 3",
                     [&] { to_dense(exec_, transposed(a_), whole); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "D shares memory",
                     [&] { to_dense(exec_, rows(0), rows(2)); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "strides 1 and 2", [&] {
    to_dense(exec_, a_,
             Kokkos::View<double**, Kokkos::LayoutStride>(whole.data(),
                                                          Kokkos::LayoutStride(3, 1, 3, 2)));
  }));
  HostMatrix bad = small_matrix();
  bad.indices[3] = 3;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "indices[3] is 3",
                     [&] { to_dense(exec_, on_device(bad), rows(0)); }));
  EXPECT_EQ(to_host(whole), Doubles(18, 9));

  to_dense(exec_, a_, rows(0));
  to_dense(exec_, transposed(rows(0)), rows(3));
  EXPECT_EQ(to_host(whole), (Doubles{1, 0, 0, 1, 0, 2, 0, 0, 3, 0, 0, 0, 2, 0, 4, 0, 3, 4}));
}

TEST_F(Convert, ItIsNativeOnly) {
  Options vendor;
  vendor.backend = Backend::vendor;
  EXPECT_TRUE(throws(ErrorCode::not_supported, "native only", [&] { to_ell(exec_, a_, vendor); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "not for this call",
                     [&] { assemble_symbolic(exec_, a_, with_algorithm("sliced")); }));
}

/// Two springs in a row, element by element.
class Assemble : public testing::Test {
 protected:
  static CooMatrix<double> springs(double left, double right) {
    return {3, 3, to_device<int>({0, 0, 1, 1, 1, 1, 2, 2}),
            to_device<int>({0, 1, 0, 1, 1, 2, 1, 2}),
            to_device<double>({left, -left, -left, left, right, -right, -right, right})};
  }

  DefaultExec exec_;
  AssemblyPlan<double> plan_ = assemble_symbolic(exec_, springs(0, 0));
  CsrMatrix<double> c_ = plan_.make_result(exec_);
};

TEST_F(Assemble, APlanOutlivesItsSourceAndServesAnyValues) {
  EXPECT_EQ(to_host(c_.values()), Doubles(7, 0));
  EXPECT_EQ(to_host(plan_.positions()), (Integers{0, 1, 2, 3, 3, 4, 5, 6}));
  EXPECT_GE(plan_.bytes(), 8 * sizeof(std::int64_t));
  for (const double k : {1.0, 5.0}) {
    assemble_numeric(exec_, plan_, springs(k, 2), c_);
    EXPECT_EQ(to_host(c_.values()), (Doubles{k, -k, -k, k + 2, -2, -2, 2}));
  }
}

TEST_F(Assemble, AnyMatrixWithTheResultsPatternWillDo) {
  Options from_one;
  from_one.base = Base::one;
  const auto c =
      to_csr<int, long>(exec_, springs(0, 0), from_one).with_values(Vector<float>("values", 7));
  assemble_numeric(exec_, plan_, springs(1, 2), c);
  EXPECT_EQ(to_host(c.values())[3], 3);
  EXPECT_EQ(to_host(plan_.make_result(exec_, from_one).offsets()), (std::vector<int>{1, 3, 6, 8}));
  EXPECT_EQ(assemble_symbolic(exec_, springs(0, 0), from_one).make_result(exec_).base(), Base::one);
}

TEST_F(Assemble, AnotherPatternIsRefusedBeforeAnythingIsWritten) {
  const CooMatrix<double> m = springs(1, 2);
  const auto expect = [&](ErrorCode code, const char* words, const auto& source,
                          const CsrMatrix<double>& c) {
    EXPECT_TRUE(throws(code, words, [&] { assemble_numeric(exec_, plan_, source, c); }));
  };
  // The same entries, in another order.
  expect(ErrorCode::invalid_pattern, "M's pattern",
         CooMatrix(3, 3, m.col_indices(), m.row_indices(), m.values()), c_);
  expect(ErrorCode::invalid_pattern, "other adaptors", transposed(m), c_);
  expect(ErrorCode::invalid_pattern, "other adaptors", lower(m), c_);
  expect(ErrorCode::invalid_pattern, "M is CSR, but the source of the plan is COO",
         to_csr(exec_, m), c_);
  expect(ErrorCode::invalid_size, "M is 4 x 3",
         CooMatrix(4, 3, m.row_indices(), m.col_indices(), m.values()), c_);
  expect(ErrorCode::invalid_pattern, "C's pattern", m,
         CsrMatrix(3, 3, c_.offsets(), to_device<int>({0, 2, 0, 1, 2, 1, 2}), c_.values()));
  expect(ErrorCode::invalid_value, "share memory", m,
         c_.with_values(Kokkos::subview(m.values(), std::pair(1, 8))));
  EXPECT_EQ(to_host(c_.values()), Doubles(7, 0));
}

TEST_F(Assemble, TheIndexMinusOneIsSkippedInEitherBase) {
  for (const Base base : {Base::zero, Base::one}) {
    const auto coo = [&](const Integers& rows, const Integers& cols, Order order = Order::unknown) {
      return CooMatrix(2, 2, to_device(counted<unsigned>(rows, base, true)),
                       to_device(counted<unsigned>(cols, base, true)),
                       to_device<double>({nan, 2, nan, 3, 4, nan}), base, order);
    };
    const auto m = coo({-1, 1, 0, 1, 1, -1}, {0, 0, -1, 1, 0, -1});
    const auto plan = assemble_symbolic(exec_, m);
    const auto c = plan.make_result(exec_);
    assemble_numeric(exec_, plan, m, c);
    EXPECT_EQ(from_device(c), csr(from_dense({{0, 0}, {6, 3}})));
    EXPECT_EQ(to_host(plan.positions()), (Integers{-1, 0, -1, 1, 0, -1}));

    const auto triangle = upper(transposed(m), Diagonal::unit);
    const auto of_triangle = assemble_symbolic(exec_, triangle);
    const auto t = of_triangle.make_result(exec_);
    assemble_numeric(exec_, of_triangle, triangle, t);
    EXPECT_EQ(from_device(t), csr(from_dense({{1, 6}, {0, 1}})));

    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "M's pattern", [&] {
      assemble_numeric(exec_, plan, coo({1, -1, 0, 1, 1, -1}, {0, 0, -1, 1, 0, -1}), c);
    }));
    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "or -1 to skip the entry", [&] {
      assemble_symbolic(exec_, coo({-1, 1, 0, -3, 1, -1}, {0, 0, -1, 1, 0, -1}));
    }));
    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "row_indices[0]", [&] { to_csr(exec_, m); }));
    const auto none = coo(Integers(6, -1), Integers(6, 1), Order::sorted);
    EXPECT_EQ(assemble_symbolic(exec_, none).make_result(exec_).nnz(), 0);
  }
}

TEST_F(Assemble, EveryUnknownMayBeConstrained) {
  const CooMatrix m(2, 0, to_device<int>({0, 1}), to_device<int>({-1, -1}),
                    to_device<double>({1, 2}));
  const auto plan = assemble_symbolic(exec_, m);
  const auto c = plan.make_result(exec_);
  assemble_numeric(exec_, plan, m, c);
  EXPECT_EQ(from_device(c), csr({2, 0, {0, 0, 0}}));
}

TEST_F(Assemble, AResultOutlivesItsPlan) {
  plan_ = {};
  EXPECT_EQ(to_host(c_.indices()), (std::vector<int>{0, 1, 0, 1, 2, 1, 2}));
}

TEST_F(Assemble, AnEmptyPlanSaysSo) {
  AssemblyPlan<double> plans[2];
  plans[0] = std::move(plan_);
  plans[1] = std::move(plans[0]);
  EXPECT_FALSE(plans[1].empty());
  EXPECT_EQ(plans[0].bytes(), 0U);
  EXPECT_TRUE(
      throws(ErrorCode::invalid_value, "plan is empty", [&] { plans[0].make_result(exec_); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "plan is empty",
                     [&] { assemble_numeric(exec_, plans[0], springs(1, 1), c_); }));
}

}  // namespace
}  // namespace spalier::test::convert_tests
