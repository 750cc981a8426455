// What spgemm, spadd and spmspv promise beside their values: types, plans, errors and memory.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"
#include "support/labels.hpp"

#include <spalier/convert.hpp>
#include <spalier/spadd.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmspv.hpp>
#include <spalier/validate.hpp>

#include <cstring>
#include <numeric>

namespace spalier::test::spgemm_tests {
namespace {

using DoubleCsr = CsrMatrix<double>;

/// The most bytes that `work` holds at once, beyond those that it still holds at the end.
std::int64_t peak_workspace(const std::function<void()>& work) {
  namespace hooks = Kokkos::Tools::Experimental;
  static std::int64_t held;
  static std::int64_t most;
  held = most = 0;
  hooks::set_allocate_data_callback([](Kokkos::Tools::SpaceHandle, const char* label, const void*,
                                       std::uint64_t bytes) {
    EXPECT_TRUE(std::strncmp(label, "spalier::", 9) == 0 || std::strncmp(label, "Kokkos::", 8) == 0)
        << label;
    most = std::max(most, held += static_cast<std::int64_t>(bytes));
  });
  hooks::set_deallocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        held -= static_cast<std::int64_t>(bytes);
      });
  work();
  hooks::set_callbacks({});
  return most - held;
}

std::int64_t size_in_bytes(const DoubleCsr& a) { return 12 * a.nnz() + 4 * (a.rows() + 1); }

DoubleCsr all_ones(std::int64_t rows, std::int64_t cols) {
  Integers columns(cols);
  std::iota(columns.begin(), columns.end(), 0);
  return on_device(from_rows(rows, cols, [&](std::int64_t /*row*/) { return columns; }));
}

class SparseProducts : public testing::Test {
 protected:
  template <class Matrix>
  static Numbers entries_of(const Matrix& c) {
    return dense_of(from_device(c).entries());
  }

  SparseVector<double> vector_of(std::int64_t size, const std::vector<int>& indices) const {
    return {size, to_device(indices), to_device(std::vector<double>(indices.size(), 1))};
  }

  const DefaultExec exec_{};
  const DoubleCsr a_ = on_device(small_matrix());
  const DoubleCsr identity_ = on_device(from_dense({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}));
  const Numbers square_{1, 6, 10, 0, 0, 0, 0, 12, 16};
};

TEST_F(SparseProducts, AnUnsortedMatrixIsSquared) {
  const DoubleCsr a = on_device({3, 3, {0, 2, 2, 4}, {2, 0, 2, 1}, {2, 1, 4, 3}});
  const DoubleCsr c = spgemm(exec_, 1, a, a);
  EXPECT_EQ(to_host(c.indices()), (std::vector<int>{0, 1, 2, 1, 2}));
  EXPECT_EQ(entries_of(c), square_);
}

TEST_F(SparseProducts, TermsThatCancelLeaveAStoredZero) {
  const DoubleCsr c = spgemm(exec_, 1, on_device(from_dense({{1, -1}})), all_ones(2, 1));
  EXPECT_EQ(to_host(c.values()), std::vector<double>{0});
  EXPECT_EQ(to_host(spadd(exec_, 1, a_, -1, a_).values()), std::vector<double>(4, 0));
}

TEST_F(SparseProducts, TheResultIsCscOnlyIfBothInputsArePlainCsc) {
  const CscMatrix<double> a = to_csc(exec_, a_);
  const CscMatrix<double> b = to_csc(exec_, on_device(from_dense({{1, 0}, {0, 5}, {1, 1}})));
  const DoubleCsr d = on_device(from_dense({{0, 1}, {7, 0}, {0, 0}}));
  const CscMatrix<double> c = spgemm(exec_, 1, a, b, 1, d);
  const Numbers expected{3, 3, 7, 0, 4, 19};
  EXPECT_EQ(entries_of(c), expected);
  EXPECT_TRUE(from_device(c).is_sorted());

  const SpgemmPlan<double, int, int, DefaultExec, CscMatrix> plan = spgemm_symbolic(exec_, a, b, d);
  const CscMatrix<double> again = plan.make_result(exec_);
  spgemm_numeric(exec_, plan, 1, a, b, 1, d, again);
  EXPECT_EQ(entries_of(again), expected);

  const CscMatrix<double> sum = spadd(exec_, 2, b, 1, to_csc(exec_, d));
  EXPECT_EQ(entries_of(sum), (Numbers{2, 1, 7, 10, 2, 2}));
  const DoubleCsr by_rows = spgemm(exec_, 1, conjugated(a), a);
  EXPECT_EQ(entries_of(by_rows), square_);
}

TEST_F(SparseProducts, TheResultHasTheWiderOffsetsOrThoseThatTheCallNames) {
  const auto wide = on_device<double, DefaultExec, int, std::size_t>(small_matrix());
  const CsrMatrix<double, int, std::size_t> c = spgemm(exec_, 1, a_, wide);
  const CsrMatrix<double, int, std::int64_t> named = spgemm<int, std::int64_t>(exec_, 1, a_, a_);
  EXPECT_EQ(entries_of(c), square_);
  EXPECT_EQ(entries_of(named), square_);
}

TEST_F(SparseProducts, ANarrowerOutputIsRoundedOnce) {
  // In single precision the two small terms would each be lost.
  const DoubleCsr row = on_device(from_dense({{1, 0x1p-24, 0x1p-24}}));
  const auto c = on_device<float>(from_dense({{1}}));
  spgemm_masked(exec_, 1, row, all_ones(3, 1), 0, c);
  EXPECT_EQ(to_host(c.values()), std::vector<float>{1 + 0x1p-23F});
}

TEST_F(SparseProducts, AWrongShapeIsNamed) {
  const DoubleCsr wide = all_ones(3, 4);
  const auto refuses = [](const std::string& message, const std::function<void()>& call) {
    EXPECT_TRUE(throws(ErrorCode::invalid_size, message, call));
  };
  refuses("spgemm: A is 3 x 3, but transposed(B) is 4 x 3 (expected 3 rows)",
          [&] { spgemm(exec_, 1, a_, transposed(wide)); });
  refuses("spgemm: the product is 3 x 4, but D is 3 x 3",
          [&] { spgemm(exec_, 1, a_, wide, 1, a_); });
  refuses("spgemm_masked: the product is 3 x 3, but C is 3 x 4",
          [&] { spgemm_masked(exec_, 1, a_, a_, 0, wide); });
  refuses("spadd_symbolic: A is 3 x 3, but B is 3 x 4", [&] { spadd_symbolic(exec_, a_, wide); });
  refuses("spmspv: A is 3 x 4, but v has the size 3",
          [&] { spmspv(exec_, 1, wide, vector_of(3, {0})); });
}

TEST_F(SparseProducts, ABadIndexIsRefusedWithTheNameOfItsMatrix) {
  const DoubleCsr bad = on_device({3, 3, {0, 1, 1, 2}, {0, 3}, {1, 1}});
  const auto refuses = [](const std::string& message, const std::function<void()>& call) {
    EXPECT_TRUE(
        throws(ErrorCode::invalid_pattern, message + ", indices[1] is 3, in row 2", call, 2));
  };
  refuses("spgemm: in B", [&] { spgemm(exec_, 1, a_, bad); });
  refuses("spgemm_symbolic: in D", [&] { spgemm_symbolic(exec_, a_, a_, bad); });
  refuses("spgemm_masked: in C", [&] { spgemm_masked(exec_, 1, a_, a_, 0, bad); });
  refuses("spadd: in A", [&] { spadd(exec_, 1, bad, 1, a_); });
  refuses("spmspv: in A", [&] { spmspv(exec_, 1, transposed(bad), vector_of(3, {2})); });
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "indices[0] is 3",
                     [&] { spmspv(exec_, 1, a_, vector_of(3, {3})); }));
  const DoubleCsr falling = on_device({3, 3, {0, 9, 1, 2}, {0, 1}, {1, 1}});
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "in A, offsets[1] is 9",
                     [&] { spmspv(exec_, 1, transposed(falling), vector_of(3, {0})); }));
}

TEST_F(SparseProducts, AVectorReadsOnlyTheColumnsThatItNames) {
  const DoubleCsr bad = on_device({3, 3, {0, 1, 1, 2}, {1, 3}, {5, 1}});
  const SparseVector<double> z = spmspv(exec_, 1, transposed(bad), vector_of(3, {0, 1}));
  EXPECT_EQ(std::tuple(z.size(), to_host(z.indices()), to_host(z.values())),
            std::tuple(3, std::vector<int>{1}, std::vector<double>{5}));
  const ScopedSettings settings;
  settings->check = true;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "in A",
                     [&] { spmspv(exec_, 1, transposed(bad), vector_of(3, {0})); }));
}

TEST_F(SparseProducts, AVectorsWorkspaceFollowsTheEntriesThatItTouches) {
  const auto workspace = [&](std::int64_t side) {
    const CscMatrix<double> a = to_csc(exec_, on_device(stencil(side)));
    const SparseVector<double> v = vector_of(a.cols(), {0, 1, 2});
    spmspv(exec_, 1, a, v);
    return peak_workspace([&] { spmspv(exec_, 1, a, v); });
  };
  EXPECT_LE(workspace(40), workspace(5) + 1024);
}

TEST_F(SparseProducts, AStalePlanIsRefusedBeforeAnythingIsWritten) {
  const SpgemmPlan<double> plan = spgemm_symbolic(exec_, identity_, identity_);
  const DoubleCsr c = plan.make_result(exec_);
  const DoubleCsr swap = on_device(from_dense({{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}));
  const auto refuses = [&](const std::string& message, const std::function<void()>& call) {
    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "spgemm_numeric: " + message, call));
    EXPECT_EQ(to_host(c.values()), std::vector<double>(3, 0));
  };
  refuses("A's pattern", [&] { spgemm_numeric(exec_, plan, 1, a_, a_, c); });
  refuses("A's pattern", [&] { spgemm_numeric(exec_, plan, 1, swap, swap, c); });
  refuses("B's pattern", [&] { spgemm_numeric(exec_, plan, 1, identity_, swap, c); });
  refuses("B has other adaptors",
          [&] { spgemm_numeric(exec_, plan, 1, identity_, transposed(identity_), c); });
  refuses("the plan was made without D",
          [&] { spgemm_numeric(exec_, plan, 1, identity_, identity_, 1, swap, c); });
  refuses("C's pattern", [&] { spgemm_numeric(exec_, plan, 1, identity_, identity_, swap); });
  // The same matrix twice, where the plan had two.
  const SpgemmPlan<double> other = spgemm_symbolic(exec_, identity_, swap);
  refuses("B's pattern",
          [&] { spgemm_numeric(exec_, other, 1, identity_, identity_, other.make_result(exec_)); });
  spgemm_numeric(exec_, plan, 2, identity_, identity_, c);
  EXPECT_EQ(to_host(c.values()), std::vector<double>(3, 2));
}

TEST_F(SparseProducts, APlanMovesAndItsResultsOutliveIt) {
  SpaddPlan<double> plan;
  EXPECT_TRUE(plan.empty() && plan.bytes() == 0);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "make_result: the plan is empty",
                     [&] { plan.make_result(exec_); }));
  plan = spadd_symbolic(exec_, a_, identity_);
  EXPECT_EQ(plan.bytes(), (4 + 5) * sizeof(int) + 2 * sizeof(detail::EntryWord));
  Options from_one;
  from_one.base = Base::one;
  const std::vector<DoubleCsr> results{plan.make_result(exec_), plan.make_result(exec_, from_one),
                                       spadd(exec_, 0, a_, 0, identity_)};
  for (const DoubleCsr& c : results) spadd_numeric(exec_, plan, 1, a_, 10, identity_, c);
  plan = {};
  EXPECT_EQ(results[1].base(), Base::one);
  for (const DoubleCsr& c : results)
    EXPECT_EQ(entries_of(c), (Numbers{11, 0, 2, 0, 10, 0, 0, 3, 14}));
}

TEST_F(SparseProducts, AnOutputMayShareAnInputsPatternButNotItsValues) {
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "spgemm_masked: C's values share memory with B",
                     [&] { spgemm_masked(exec_, 1, identity_, a_, 0, a_); }));
  const Vector<double> five("five", 5);
  const auto from = [&](int first) {
    return a_.with_values(Kokkos::subview(five, std::pair(first, first + 4)));
  };
  const SpaddPlan<double> plan = spadd_symbolic(exec_, a_, a_);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "spadd_numeric: C's values share memory with A",
                     [&] { spadd_numeric(exec_, plan, 1, from(0), 1, a_, from(1)); }));
  const DoubleCsr c = a_.with_values(Vector<double>("c", 4));
  spgemm_masked(exec_, 1, a_, a_, 0, c);
  EXPECT_EQ(to_host(c.values()), (std::vector<double>{1, 10, 12, 16}));
}

TEST_F(SparseProducts, ASumMayOverwriteEitherTerm) {
  const DoubleCsr c = spadd(exec_, 1, a_, 1, transposed(a_));  // [2 0 2; 0 0 3; 2 3 8]
  spadd_numeric(exec_, spadd_symbolic(exec_, a_, c), 10, a_, 2, c, c);
  EXPECT_EQ(entries_of(c), (Numbers{14, 0, 24, 0, 0, 6, 4, 36, 56}));
  spadd_numeric(exec_, spadd_symbolic(exec_, c, a_), 0.5, c, -1, a_, c);
  EXPECT_EQ(entries_of(c), (Numbers{6, 0, 10, 0, 0, 3, 2, 15, 24}));
  spadd_numeric(exec_, spadd_symbolic(exec_, c, transposed(c)), 1, c, -1, transposed(c), c);
  EXPECT_EQ(entries_of(c), (Numbers{0, 0, 8, 0, 0, -12, -8, 12, 0}));
  // A lacks some of the result's entries, so it cannot hold them.
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "C's pattern",
                     [&] { spadd_numeric(exec_, spadd_symbolic(exec_, a_, c), 1, a_, 1, c, a_); }));
}

TEST_F(SparseProducts, AProductMayOverwriteItsAddendButNoFactor) {
  const DoubleCsr c = spgemm(exec_, 1, a_, a_);  // [1 6 10; 0 0 0; 0 12 16]
  const auto plan = spgemm_symbolic(exec_, a_, a_, c);
  spgemm_numeric(exec_, plan, 3, a_, a_, -1, c, c);
  EXPECT_EQ(entries_of(c), (Numbers{2, 12, 20, 0, 0, 0, 0, 24, 32}));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "C's values share memory with B", [&] {
    spgemm_numeric(exec_, spgemm_symbolic(exec_, identity_, c, c), 1, identity_, c, 1, c, c);
  }));
}

TEST_F(SparseProducts, APlanNoticesAnIndexThatChangesInPlace) {
  HostMatrix pattern = stencil(20);
  const auto indices = to_device(counted<int>(pattern.indices, Base::zero));
  const DoubleCsr other = on_device(pattern);
  const DoubleCsr a(other.rows(), other.cols(), other.offsets(), indices, other.values());
  const auto plan = spadd_symbolic(exec_, a, other);
  const DoubleCsr c = plan.make_result(exec_);
  for (const std::int64_t place : {std::int64_t{0}, a.nnz() / 2, a.nnz() - 1}) {
    pattern.indices[place] ^= 2;
    overwrite(indices, counted<int>(pattern.indices, Base::zero));
    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "A's pattern",
                       [&] { spadd_numeric(exec_, plan, 1, a, 1, other, c); }));
    pattern.indices[place] ^= 2;
  }
}

TEST_F(SparseProducts, OptionsAreChecked) {
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "\"sliced\" is for a matrix that is prepared",
                     [&] { spgemm(exec_, 1, a_, a_, with_algorithm("sliced")); }));
  Options vendor;
  vendor.backend = Backend::vendor;
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Backend::vendor",
                     [&] { spgemm_symbolic(exec_, a_, a_, vendor); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Backend::vendor",
                     [&] { spadd(exec_, 1, a_, 1, a_, vendor); }));
  EXPECT_TRUE(contains(trace_of([&] { spgemm(exec_, 1, a_, transposed(a_)); }),
                       "spalier: spgemm: A with A CSR 3 x 3, 4 entries; transposed(B) with B"));
}

TEST_F(SparseProducts, ACountBeyondTheOffsetsIsRefusedBeforeTheResultIsAllocated) {
  const DoubleCsr column = all_ones(46'341, 1);
  const DoubleCsr row = all_ones(1, 46'341);
  const std::int64_t workspace = peak_workspace([&] {
    EXPECT_TRUE(throws(ErrorCode::overflow, "spgemm: the result has 2147488281 entries",
                       [&] { spgemm(exec_, 1, column, row); }));
  });
  EXPECT_LT(workspace, 4 << 20);
  EXPECT_EQ(to_host(spgemm(exec_, 1, row, column).values()), std::vector<double>{46'341});
}

TEST_F(SparseProducts, AResultFarMoreThanTheMemoryIsRefusedWithItsSize) {
  // The addend takes a way of its own, through the product's pattern.
  constexpr std::int64_t side = 1 << 20;
  const DoubleCsr column = all_ones(side, 1);
  const DoubleCsr row = all_ones(1, side);
  const DoubleCsr none = on_device({side, side, Integers(side + 1, 0)});
  const std::string message = "the result has 1099511627776 entries";
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, message,
                     [&] { spgemm<int, std::int64_t>(exec_, 1, column, row); }));
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, message,
                     [&] { spgemm<int, std::int64_t>(exec_, 1, column, row, 1, none); }));
  // A mask never forms it.
  const DoubleCsr one =
      on_device(from_rows(side, side, [](std::int64_t i) { return Integers(i == 77 ? 1 : 0, 9); }));
  spgemm_masked(exec_, 3, column, row, 0, one);
  EXPECT_EQ(to_host(one.values()), std::vector<double>{3});
}

LABELLED_TEST_F(SparseProducts, TheWorkspaceStaysWithinTheInputsAndTheResult, "threads") {
  const auto expect_bounded = [&](const DoubleCsr& a, const DoubleCsr& b) {
    for (const char* algorithm : {"", "row-groups"}) {
      DoubleCsr c;
      const std::int64_t workspace =
          peak_workspace([&] { c = spgemm(exec_, 1, a, b, with_algorithm(algorithm)); });
      EXPECT_LE(workspace, size_in_bytes(a) + size_in_bytes(b) + size_in_bytes(c))
          << a.rows() << algorithm;
    }
  };
  expect_bounded(all_ones(100, 300), all_ones(300, 100));
  const DoubleCsr blocks = on_device(stencil(12, 3));
  expect_bounded(blocks, blocks);
  expect_bounded(
      all_ones(2, 5000),
      on_device(from_rows(5000, 1 << 30, [](std::int64_t row) { return Integers{row * 50'000}; })));
}

TEST_F(SparseProducts, ALargeTridiagonalMatrixIsSquared) {
  constexpr int order = 4'194'305;
  std::vector<int> offsets{0};
  std::vector<int> indices;
  std::vector<double> values;
  for (int row = 0; row < order; ++row) {
    for (int column = std::max(row - 1, 0); column <= std::min(row + 1, order - 1); ++column) {
      indices.push_back(column);
      values.push_back(column == row ? 2 : -1);
    }
    offsets.push_back(static_cast<int>(indices.size()));
  }
  const DoubleCsr a(order, order, to_device(offsets), to_device(indices), to_device(values));
  DoubleCsr c;
  EXPECT_LT(peak_workspace([&] { c = spgemm(exec_, 1, a, a); }), size_in_bytes(a));
  ASSERT_EQ(c.nnz(), 20'971'519);
  validate(exec_, c);
  values = to_host(c.values());
  EXPECT_EQ(std::vector(values.end() - 12, values.end()),
            (std::vector<double>{1, -4, 6, -4, 1, 1, -4, 6, -4, 1, -4, 5}));
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), 0.0), 2);
}

}  // namespace
}  // namespace spalier::test::spgemm_tests
