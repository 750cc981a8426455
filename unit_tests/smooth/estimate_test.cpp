// Chebyshev's estimate, on matrices whose largest eigenvalue is known.
#include "harness.hpp"

namespace spalier::test::smooth_tests {
namespace {

class Estimate : public Smoothers {
 protected:
  /// Blocks of 3 x 3 with `diagonal`, and with coupling(block) times each of 1, 1 and -1 above it
  /// and times `mirror` below. With mirror = 1, D⁻¹A has the eigenvalues 1 + c, 1 + c and 1 - 2c
  /// for c = coupling / diagonal, where Gershgorin's bound is 1 + 2c.
  static HostMatrix blocks(int count, double diagonal, double mirror,
                           const std::function<double(int)>& coupling) {
    HostMatrix a = from_rows(3L * count, 3L * count, [](std::int64_t row) {
      return Integers{row / 3 * 3, row / 3 * 3 + 1, row / 3 * 3 + 2};
    });
    a.values.clear();
    for (int block = 0; block < count; ++block) {
      const double c = coupling(block);
      const double m = mirror * c;
      a.values.insert(a.values.end(), {diagonal, c, c, m, diagonal, -c, m, -m, diagonal});
    }
    return a;
  }

  static double estimate(const HostMatrix& a) {
    Method how;
    how.with_transpose = false;
    return load(a, Chebyshev{}, how)->largest_eigenvalue();
  }
};

TEST_P(Estimate, IsRaisedByATenthAndCappedByGershgorin) {
  EXPECT_NEAR(estimate(blocks(1, 4, 1, [](int) { return 1; })), 1.1 * 1.25, 1e-4);
  EXPECT_EQ(estimate(from_dense({{2, -1}, {-1, 2}})), 1.5);
  EXPECT_EQ(estimate(from_dense({{3, 0}, {0, -5}})), 1);
}

TEST_P(Estimate, IsTheSameForTheNegativeMatrix) {
  const auto of_sign = [](double sign) {
    return estimate(blocks(64, 256 * sign, 1, [=](int block) { return sign * block; }));
  };
  EXPECT_EQ(of_sign(-1), of_sign(1));
  EXPECT_NEAR(of_sign(1), 1.1 * (1 + 63 / 256.0), 0.01);
}

TEST_P(Estimate, CoversANegativeEigenvalueThatIsTheLargest) {
  // The eigenvalues are 9, 9 and -15.
  EXPECT_NEAR(estimate(blocks(5, 1, 1, [](int) { return 8; })), 16.5, 1e-3);
}

TEST_P(Estimate, CoversComplexEigenvalues) {
  // The coupling is skew, so the eigenvalues are 1 and 1 +- i sqrt(3).
  const double largest = estimate(blocks(5, 1, -1, [](int) { return 1; }));
  EXPECT_TRUE(largest >= 2 && largest <= 3) << largest;
}

LABELLED_TEST_P(Estimate, FindsOneEigenvalueAboveAWideSpectrum, "lengthy threads") {
  // The power method would stay below 1.5 for dozens of steps.
  const double largest =
      estimate(blocks(10'000, 256, 1, [](int block) { return block == 777 ? 192 : block % 128; }));
  EXPECT_NEAR(largest, 1.1 * 1.75, 0.01);
}

TEST_P(Estimate, FollowsAnUpdateUnlessItWasGiven) {
  const HostMatrix a = from_dense({{2, -1}, {-1, 2}});
  for (const double given : {0, 7}) {
    const auto subject = load(a, Chebyshev{2, 30, given});
    subject->set_values({4, -1, -1, 4}, true);
    EXPECT_EQ(subject->largest_eigenvalue(), given == 0 ? 1.25 : given);
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(Estimate);

}  // namespace
}  // namespace spalier::test::smooth_tests
