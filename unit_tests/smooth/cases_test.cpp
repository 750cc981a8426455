// Small cases with known answers, most of which some library once got wrong.
#include "harness.hpp"
#include "support/expect_error.hpp"

namespace spalier::test::smooth_tests {
namespace {

class SmootherCases : public Smoothers {
 protected:
  static Numbers preconditioned(const Subject& subject, const Numbers& b) {
    return subject.apply({true}, b, Numbers(b.size(), nan)).x;
  }

  static std::vector<AnyMethod> every_kind() {
    return {Jacobi{}, Jacobi{1, 1, true}, Chebyshev{}, GaussSeidel{},
            GaussSeidel{1, Sweep::forward, 1, Ordering::colored}};
  }

  const HostMatrix t_ = from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}});
};

TEST_P(SmootherCases, DampingAppliesRowByRow) {
  const GaussSeidel method{1, Sweep::forward, 0.5};
  for (const Method& how : algorithms_of(method))
    EXPECT_EQ(preconditioned(*load(t_, method, how), {2, 2, 2}), (Numbers{0.5, 0.625, 0.65625}))
        << how;
}

TEST_P(SmootherCases, ColoredOrderVisitsTheEndsFirst) {
  const auto subject = load(t_, GaussSeidel{1, Sweep::forward, 1, Ordering::colored});
  EXPECT_EQ(subject->permutation(), (Integers{0, 2, 1}));
  EXPECT_EQ(preconditioned(*subject, {2, 2, 2}), (Numbers{1, 2, 1}));
  EXPECT_EQ(load(t_, GaussSeidel{})->permutation(), (Integers{0, 1, 2}));
}

TEST_P(SmootherCases, ChebyshevAssumesNoSignOfTheSpectrum) {
  for (const double sign : {1, -1}) {
    const HostMatrix a = from_dense({{2 * sign, -sign}, {-sign, 2 * sign}});
    EXPECT_TRUE(are_close(preconditioned(*load(a, Chebyshev{2, 3, 1.5}), {1, 0}),
                          {sign * 4 / 7, sign * 2 / 7}));
  }
}

TEST_P(SmootherCases, AnIntervalOfOnePointGivesDampedJacobi) {
  EXPECT_EQ(preconditioned(*load(t_, Chebyshev{2, 1, 2}), {2, 2, 2}),
            preconditioned(*load(t_, Jacobi{2, 0.5}), {2, 2, 2}));
}

TEST_P(SmootherCases, L1JacobiDividesByTheAbsoluteSumsOfMergedRows) {
  const HostMatrix a{2, 3, {0, 4, 5}, {0, 1, 1, 2, 1}, {2, 3, -4, -1, -8}};
  EXPECT_EQ(load(a, Jacobi{1, 1, true})->apply({true}, {4, 4}, {nan, nan, 7}).x,
            (Numbers{1, 0.5, 7}));
}

TEST_P(SmootherCases, AZeroOrMissingDiagonalIsNamed) {
  const HostMatrix cancelled{2, 2, {0, 1, 4}, {0, 1, 0, 1}, {1, 3, 1, -3}};
  for (const AnyMethod& method : every_kind()) {
    EXPECT_TRUE(throws(
        ErrorCode::singular, "row 1 is zero", [&] { load(cancelled, method); }, 1));
    EXPECT_TRUE(throws(
        ErrorCode::singular, "row 1 is missing",
        [&] {
          load(from_dense({{1, 0}, {1, 0}}), method);
        },
        1));
    EXPECT_TRUE(throws(
        ErrorCode::singular, "row 0 is missing",
        [&] {
          load(from_dense({{0, 0}, {0, 0}}), method);
        },
        0));
  }
}

TEST_P(SmootherCases, AFailedUpdateKeepsTheOldValues) {
  for (const AnyMethod& method : every_kind()) {
    const auto subject = load(t_, method);
    const Numbers before = preconditioned(*subject, {1, 2, 3});
    EXPECT_TRUE(throws(
        ErrorCode::singular, "update_values: the diagonal entry of row 2",
        [&] {
          subject->set_values({5, 1, 1, 5, 1, 1, 0}, false);
        },
        2));
    EXPECT_EQ(preconditioned(*subject, {1, 2, 3}), before) << method;
  }
}

TEST_P(SmootherCases, EmptyOperandsAreLegal) {
  for (const AnyMethod& method : every_kind()) {
    EXPECT_EQ(load(HostMatrix{0, 2}, method)->apply({false, Residual::apart}, {}, {3, 4}).x,
              (Numbers{3, 4}));
    EXPECT_EQ(load(HostMatrix{}, method)->apply({true}, {}, {}).x, Numbers());
    EXPECT_EQ(
        load(t_, method)
            ->apply({true, Residual::none, Op::normal, 0, DenseLayout::columns, false}, {}, {})
            .x,
        Numbers());
  }
}

TEST_P(SmootherCases, ANanInTheMatrixReachesX) {
  for (const AnyMethod& method : every_kind()) {
    const Numbers x = load(from_dense({{2, nan}, {1, 2}}), method)->apply({}, {1, 1}, {1, 1}).x;
    EXPECT_TRUE(std::isnan(x[0].real())) << method;
  }
}

LABEL_SUITE(SmootherCases, "tiny");
SPALIER_TEST_ON_EVERY_HARNESS(SmootherCases);

}  // namespace
}  // namespace spalier::test::smooth_tests
