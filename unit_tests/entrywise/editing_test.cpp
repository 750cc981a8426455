// set_diagonal, add_to_diagonal and apply_dirichlet as a caller meets them. A call that throws has
// changed nothing.
#include "support/device_formats.hpp"
#include "support/expect_error.hpp"

#include <spalier/diagonal.hpp>
#include <spalier/dirichlet.hpp>

namespace spalier::test::entrywise_tests {
namespace {

class Editing : public testing::Test {
 protected:
  using Floats = std::vector<float>;

  testing::AssertionResult refuses(ErrorCode code, const char* words, std::int64_t row,
                                   const std::function<void()>& call) const {
    const auto before = std::tuple(to_host(a_.values()), to_host(gap_.values()), to_host(b_));
    testing::AssertionResult result = throws(code, words, call, row);
    EXPECT_EQ(std::tuple(to_host(a_.values()), to_host(gap_.values()), to_host(b_)), before);
    return result;
  }

  DefaultExec exec_;
  CsrMatrix<float> a_ = on_device<float>(from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}));
  CsrMatrix<float> gap_ = on_device<float>(small_matrix());
  Vector<float> b_ = to_device<float>({2, 2, 2});
};

TEST_F(Editing, ADiagonalIsChangedWholeOrNotAtAll) {
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, "add_to_diagonal: row 1 stores no diagonal", 1,
                      [&] { add_to_diagonal(exec_, 1, gap_); }));
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, "A is 3 x 3, but d has 2 entries (expected 3)", -1,
                      [&] { set_diagonal(exec_, Vector<float>("d", 2), a_); }));
  EXPECT_TRUE(refuses(ErrorCode::invalid_value, "d shares memory", -1, [&] {
    set_diagonal(exec_, Kokkos::subview(a_.values(), std::pair(0, 3)), a_);
  }));
  EXPECT_TRUE(refuses(ErrorCode::overflow, "too large for float", 2, [&] {
    set_diagonal(exec_, to_device<double>({1, inf, 1e39}), a_);
  }));
  EXPECT_TRUE(refuses(ErrorCode::overflow, "too large for float", 0,
                      [&] { add_to_diagonal(exec_, 1e39, a_); }));
}

TEST_F(Editing, AShiftMayBeOneOfTheMatrixsOwnValues) {
  add_to_diagonal(exec_, Kokkos::subview(a_.values(), 0), a_);
  EXPECT_EQ(to_host(a_.values()), (Floats{4, -1, -1, 4, -1, -1, 4}));
}

TEST_F(Editing, EachRowMayHaveItsOwnShift) {
  add_to_diagonal(exec_, to_device<double>({1, 2, 3}), a_);
  EXPECT_EQ(to_host(a_.values()), (Floats{3, -1, -1, 4, -1, -1, 5}));
}

TEST_F(Editing, ANanThatIsListedTwiceIsNoConflict) {
  apply_dirichlet(exec_, to_device<long>({0, 0}), to_device<double>({nan, nan}), a_, b_);
  EXPECT_TRUE(std::isnan(to_host(b_)[0]));
  EXPECT_EQ(to_host(b_)[2], 2);
}

TEST_F(Editing, AHypersparseMatrixLacksItsDiagonalAtOnce) {
  constexpr long long n = 1'000'000'000'000;
  const auto indices = to_device<long long>({0, n - 1});
  const CooMatrix a(n, n, indices, indices, to_device<double>({1, 2}));
  EXPECT_TRUE(throws(
      ErrorCode::invalid_pattern, "row 1 ", [&] { add_to_diagonal(exec_, 1, a); }, 1));
}

TEST_F(Editing, FixedRowsMoveToTheRightHandSideAndKeepTheSymmetry) {
  apply_dirichlet(exec_, to_device<long>({2, 0, 2}), to_device<double>({7, 5, 7}), a_, b_);
  EXPECT_EQ(to_host(a_.values()), (Floats{1, 0, 0, 2, 0, 0, 1}));
  EXPECT_EQ(to_host(b_), (Floats{5, 14, 7}));
}

TEST_F(Editing, OnlyAFixedRowNeedsADiagonal) {
  apply_dirichlet(exec_, to_device<long>({2}), to_device<double>({3}), gap_, b_);
  EXPECT_EQ(to_host(gap_.values()), (Floats{1, 0, 0, 1}));
  EXPECT_EQ(to_host(b_), (Floats{-4, 2, 3}));
}

TEST_F(Editing, AConditionThatCannotBeAppliedIsNamed) {
  const auto fix = [&](const std::vector<long>& rows, const std::vector<double>& values,
                       const CsrMatrix<float>& a) {
    return [this, rows, values, a] {
      apply_dirichlet(exec_, to_device(rows), to_device(values), a, b_);
    };
  };
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, "rows[1] is 3 (expected 0 to 2)", -1,
                      fix({0, 3}, {1, 1}, a_)));
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, "rows has 2 entries, but values has 1", -1,
                      fix({0, 1}, {1}, a_)));
  EXPECT_TRUE(refuses(ErrorCode::invalid_value, "rows[0] and rows[2] both fix row 1", 1,
                      fix({1, 0, 1}, {4, 4, 5}, a_)));
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, "row 1 stores no diagonal", 1,
                      fix({0, 1}, {1, 1}, gap_)));
  EXPECT_TRUE(refuses(ErrorCode::overflow, "values[1] is finite", 2, fix({0, 2}, {1, 1e39}, a_)));
  EXPECT_TRUE(refuses(ErrorCode::overflow, "the new b(1) has finite terms", 1,
                      fix({0, 2}, {3e38, 3e38}, a_)));
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, "A is 1 x 2 (expected a square)", -1,
                      fix({0}, {1}, on_device<float>(from_dense({{1, 2}})))));
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, "b has 3 entries (expected 1)", -1,
                      fix({0}, {1}, on_device<float>(from_dense({{1}})))));
}

}  // namespace
}  // namespace spalier::test::entrywise_tests
