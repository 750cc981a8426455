// Small cases with known answers, most of which some library once got wrong.
#include "harness.hpp"
#include "support/expect_error.hpp"

#include <cstring>

namespace spalier::test::factor_tests {
namespace {

class FactorCases : public Factorisations {
 protected:
  static Numbers solved(const Subject& subject, const Numbers& b) {
    return subject.apply({true}, b, Numbers(b.size(), nan)).x;
  }

  static std::unique_ptr<Subject> load_blocks(const HostMatrix& a, int side,
                                              const AnyMethod& method, const Method& how = {}) {
    return harness().load({reference_format(a, Format::bsr, {side, side})}, method, how);
  }

  static testing::AssertionResult breaks_down(const HostMatrix& a, const AnyMethod& method,
                                              std::int64_t row, int side = 1) {
    for (const Method& how : algorithms_of(method)) {
      const auto make = [&] {
        side > 1 ? load_blocks(a, side, method, how) : load(a, method, how);
      };
      if (auto result = throws(ErrorCode::singular, "::shift", make, row); !result)
        return result << " with " << how;
    }
    return testing::AssertionSuccess();
  }

  const HostMatrix t_ = from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
  /// It is positive definite, but has no IC(0).
  const HostMatrix kershaw_ =
      from_dense({{5, -3, 0, 3}, {-3, 5, -3, 0}, {0, -3, 5, -3}, {3, 0, -3, 5}});
};

TEST_P(FactorCases, ADiagonalThatIsNotStoredIsAdded) {
  EXPECT_TRUE(
      has_factors(*load(from_dense({{2, 1}, {4, 0}}), Ilu{}), from_dense({{2, 1}, {2, -2}})));
}

TEST_P(FactorCases, RowsMayRunBackwardsAndFillIsDropped) {
  const HostMatrix a{3, 3, {0, 3, 5, 7}, {2, 1, 0, 1, 0, 2, 0}, {1, 1, 4, 5, 2, 3, 1}};
  EXPECT_TRUE(
      has_factors(*load(a, Ilu{}), from_dense({{4, 1, 1}, {0.5, 4.5, 0}, {0.25, 0, 2.75}})));
  EXPECT_TRUE(has_factors(*load(a, Ilu{1}),
                          from_dense({{4, 1, 1}, {0.5, 4.5, -0.5}, {0.25, -1.0 / 18, 49.0 / 18}})));
}

TEST_P(FactorCases, CholeskyReadsOnlyTheLowerTriangle) {
  for (const double above : {0.0, 2.0, nan}) {
    const auto subject = load(from_dense({{4, above}, {2, 10}}), Ic{});
    EXPECT_TRUE(has_factors(*subject, from_dense({{2, 0}, {1, 3}})));
    EXPECT_TRUE(are_close(solved(*subject, {8, 22}), {1, 2}, 0, coarseness()));
  }
}

TEST_P(FactorCases, ABreakdownOfCholeskyIsNamedAndAShiftOrFillCuresIt) {
  EXPECT_TRUE(breaks_down(kershaw_, Ic{}, 3));
  EXPECT_NO_THROW(load(kershaw_, Ic{0, Ordering::natural, 0.25}));
  EXPECT_NO_THROW(load(kershaw_, Ic{2}));
}

TEST_P(FactorCases, AZeroOrNanPivotIsNamedInTheCallersOrder) {
  EXPECT_TRUE(breaks_down(from_dense({{49, 49}, {49, 49}}), Ilu{}, 1));
  EXPECT_TRUE(breaks_down(from_dense({{0, 1}, {1, 0}}), Ilu{3}, 0));
  EXPECT_TRUE(breaks_down(from_dense({{1, nan, 0}, {1, 1, 1}, {0, 1, 1}}), Ilu{}, 1));
  EXPECT_TRUE(breaks_down(from_dense({{0, 0}, {0, 0}}), Ic{}, 0));
  EXPECT_TRUE(breaks_down(from_dense({{1, 0}, {nan, 1}}), Ic{}, 1));
  // The middle row is the last in colored order.
  const HostMatrix a = from_dense({{1, 1, 0}, {1, 2, 1}, {0, 1, 1}});
  EXPECT_TRUE(breaks_down(a, Ilu{}, 2));
  EXPECT_TRUE(breaks_down(a, Ilu{0, Ordering::colored}, 1));
  EXPECT_TRUE(breaks_down(a, Ic{0, Ordering::colored}, 1));
}

TEST_P(FactorCases, BlocksPivotInsideAndNameTheirRow) {
  const HostMatrix swaps = from_dense({{0, 2, 1, 0}, {4, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 8, 0}});
  EXPECT_TRUE(breaks_down(swaps, Ilu{}, 0));
  EXPECT_EQ(solved(*load_blocks(swaps, 2, Ilu{}), {7, 4, 4, 24}), (Numbers{1, 2, 3, 4}));
  const HostMatrix turned = from_dense({{1, 2, 4}, {4, 2, 1}, {2, 5, 1}});
  EXPECT_TRUE(has_factors(*load_blocks(turned, 3, Ilu{}), turned));
  const HostMatrix a = from_dense({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 2}, {0, 0, 2, 4}});
  EXPECT_TRUE(breaks_down(a, Ilu{}, 2, 2));
  EXPECT_TRUE(breaks_down(from_dense({{0, 0, 0}, {1, 2, 3}, {4, 5, 7}}), Ilu{}, 0, 3));
  EXPECT_TRUE(breaks_down(from_dense({{1, 2}, {2, 1}}), Ic{}, 1, 2));
}

TEST_P(FactorCases, AFailedUpdateKeepsTheOldFactorsAndMatrix) {
  for (const bool cholesky : {false, true}) {
    const auto subject = load(t_, as_method({cholesky}));
    const auto results = [&] {
      const auto both = subject->apply({false, Residual::apart}, {1, 2, 3}, {3, 1, 2});
      return std::tuple(both.x, both.r, subject->factors().values);
    };
    const auto before = results();
    EXPECT_TRUE(throws(
        ErrorCode::singular, "update_values",
        [&] {
          subject->set_values({1, 1, 1, 2, 1, 1, 1}, false);
        },
        2));
    EXPECT_EQ(results(), before);
  }
}

TEST_P(FactorCases, FactorsInFloatAreComputedInDoubleAndMustFit) {
  if (!harness().sums_in_double || harness().sums_in_matrix_type)
    GTEST_SKIP() << "it is for prepare<float>";
  // In float, the second pivot would cancel.
  EXPECT_EQ(load(from_dense({{1, 1}, {1, 1 + 0x1p-40}}), Ilu{})->factors().values,
            (Numbers{1, 1, 1, 0x1p-40}));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "too large for float",
      [&] {
        load(from_dense({{1e-30, 0}, {1e30, 1}}), Ilu{});
      },
      1));
  EXPECT_TRUE(throws(
      ErrorCode::singular, "zero in float",
      [&] {
        load(from_dense({{1, 0}, {0, 1e-60}}), Ic{});
      },
      1));
  EXPECT_TRUE(throws(
      ErrorCode::singular, "zero in float",
      [&] {
        load_blocks(from_dense({{1, 0}, {0, 1e-60}}), 2, Ilu{});
      },
      1));
}

TEST_P(FactorCases, ANearlySingularBlockLosesNoMoreThanItsEntriesWould) {
  if (!harness().sums_in_double) GTEST_SKIP() << "its source cannot hold the block";
  const HostMatrix a = from_dense({{1, 1}, {1, 1 + 1e-9}});
  for (const bool cholesky : {false, true}) {
    const auto subject = load_blocks(a, 2, as_method({cholesky}));
    EXPECT_EQ(solved(*subject, {3, 3}), (Numbers{3, 0}));
    EXPECT_NE(subject->factors().values.back(), Numbers::value_type(0));
  }
}

TEST_P(FactorCases, ABreakdownNamesItsCause) {
  const auto says = [](const char* words, const HostMatrix& a, const AnyMethod& method) {
    return throws(ErrorCode::singular, words, [&] { load(a, method); });
  };
  EXPECT_TRUE(says("zero. A positive Ilu::shift may", from_dense({{1, 1}, {1, 1}}), Ilu{}));
  EXPECT_TRUE(says("is zero or not stored", from_dense({{0, 1}, {1, 1}}), Ilu{}));
  EXPECT_TRUE(says("entry there is not positive", from_dense({{-4}}), Ic{}));
  EXPECT_TRUE(says("A holds an infinity or a NaN", from_dense({{1, nan}, {1, 1}}), Ilu{}));
}

TEST_P(FactorCases, EmptyOperandsAreLegal) {
  for (const bool cholesky : {false, true}) {
    const auto subject = load(HostMatrix{0, 2}, as_method({cholesky, 1, Ordering::colored}));
    subject->set_values({}, true);
    EXPECT_EQ(subject->apply({false, Residual::apart}, {}, {3, 4}).x, (Numbers{3, 4}));
    EXPECT_EQ(subject->permutation(), Integers());
    EXPECT_TRUE(has_factors(*subject, {}));
  }
}

TEST_P(FactorCases, ANanThatSpoilsNoPivotReachesX) {
  EXPECT_TRUE(std::isnan(solved(*load(from_dense({{2, nan}, {0, 2}}), Ilu{}), {1, 1})[0].real()));
}

// A GPU takes these bits for an entry that has yet to be written.
TEST_P(FactorCases, ANanOfAllOnesHoldsUpNoRow) {
  double ones = 0;
  std::memset(&ones, 0xFF, sizeof(ones));
  EXPECT_TRUE(breaks_down(from_dense({{1, ones}, {1, 1}}), Ilu{}, 1));
}

TEST_P(FactorCases, APivotMayBeInfiniteOnlyIfTheDiagonalIs) {
  if (!harness().sums_in_double || !harness().sums_in_matrix_type)
    GTEST_SKIP() << "it is for factors in double";
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(solved(*load(from_dense({{infinity, 0}, {0, 2}}), Ilu{}), {1, 1}), (Numbers{0, 0.5}));
  const HostMatrix overflows = from_dense({{infinity, 0, 0}, {0, 1, 1e200}, {0, 1e200, 1}});
  for (const Ordering ordering : {Ordering::natural, Ordering::colored})
    EXPECT_TRUE(throws(ErrorCode::overflow, "too large", [&] {
      load(overflows, Ilu{0, ordering});
    }));
  // A complex product makes this pivot a NaN, which is a breakdown.
  EXPECT_THROW(load(from_dense({{1, infinity}, {1, 1}}), Ilu{}), Error);
  const HostMatrix in_blocks =
      from_dense({{infinity, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1e308}, {0, 0, -1, 1e308}});
  EXPECT_TRUE(throws(ErrorCode::overflow, "too large", [&] { load_blocks(in_blocks, 2, Ilu{}); }));
}

LABEL_SUITE(FactorCases, "tiny");
SPALIER_TEST_ON_EVERY_HARNESS(FactorCases);

}  // namespace
}  // namespace spalier::test::factor_tests
