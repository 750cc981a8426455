// What Spalier does around a vendor's triangular solve, with a stand-in that needs no GPU.
#include "support/expect_error.hpp"
#include "support/stand_in_vendor.hpp"

#include <spalier/ops/solve/vendor.hpp>

namespace spalier::test::solve_tests {
namespace {

using namespace detail;
using Host = Kokkos::DefaultHostExecutionSpace;
using Complex = Kokkos::complex<double>;

struct VendorLog {
  bool can_update = true;
  int analyses = 0;
  std::vector<std::int64_t> solved_widths = {};
};

/// As the vendors do, it solves with the values that it saw when it last analysed or updated.
class StandInSolver final : public VendorSolver {
 public:
  StandInSolver(const VendorSystem& system, VendorLog& log) : system_(system), log_(log) {}

  std::int64_t begin_analysis(void* /*handle*/) override {
    return system_.matrix.nnz * std::int64_t{sizeof(Complex)};
  }

  void analyse(void* /*handle*/, void* buffer) override {
    ++log_.analyses;
    values_ = static_cast<Complex*>(buffer);
    take_values();
  }

  bool update_values(void* /*handle*/) override {
    if (log_.can_update) take_values();
    return log_.can_update;
  }

  void solve(void* /*handle*/) override {
    const VendorMatrix& t = system_.matrix;
    const std::int64_t width = system_.columns;
    const auto* const indices = static_cast<const int*>(t.indices);
    auto* const x = static_cast<Complex*>(system_.x);
    log_.solved_widths.push_back(width);
    ASSERT_FALSE(system_.upper);
    for (std::int64_t item = 0; item < t.rows * width; ++item) {
      const std::int64_t pivot = t.offsets[item / width + 1] - 1;
      x[item] = static_cast<const Complex*>(system_.b)[item];
      for (std::int64_t k = t.offsets[item / width]; k < pivot; ++k)
        x[item] -= values_[k] * x[indices[k] * width + item % width];
      x[item] /= values_[pivot];
    }
  }

 private:
  void take_values() {
    std::copy_n(static_cast<const Complex*>(system_.matrix.values), system_.matrix.nnz, values_);
  }

  VendorSystem system_;
  VendorLog& log_;
  Complex* values_ = nullptr;
};

/// T = [2 0; i 4], and X = [1 2 3 4 5; 1 1 1 1 1] in the test's own column-major arrays.
class VendorSolve : public testing::Test, public StandInVendor {
 public:
  VendorSolve() { facts_.solve_algorithms = {{"solve", 1, false}}; }

  std::shared_ptr<VendorSolver> solver(const VendorSystem& system) const override {
    return std::make_shared<StandInSolver>(system, log_);
  }

 protected:
  using Triangle = detail::solve::VendorTriangle<Host, Complex, int>;
  static constexpr int columns = 5;

  Triangle prepared(int width) {
    const detail::TrianglePattern<int> pattern{{2, 2, 3, {offsets_}, indices_}, false};
    Triangle triangle(Host(), *this, facts_.solve_algorithms[0], pattern, width);
    refill(triangle);
    return triangle;
  }

  void refill(Triangle& triangle) {
    const ValueSource<Complex> source({values_, 3, 1}, {}, false);
    triangle.fill(Host(), MergedValues<Complex, Complex>{source, {}});
  }

  /// Whether the first `count` columns come out as alpha X, and the rest stay.
  bool solves(const Triangle& triangle, int count, Complex alpha = 1, bool conjugate = false) {
    std::vector<Complex> b;
    std::vector<Complex> expected;
    for (int j = 0; j < columns; ++j) {
      const Complex first(j + 1);
      b.insert(b.end(),
               {values_[0] * first, conjugate_if(conjugate, values_[1]) * first + values_[2]});
      expected.insert(expected.end(),
                      {j < count ? alpha * first : b[2 * j], j < count ? alpha : b[2 * j + 1]});
    }
    triangle.solve(Host(),
                   detail::solve::SolveOperands<Complex>{
                       {alpha}, {b.data(), 2, count, 1, 2}, {b.data(), 2, count, 1, 2}, conjugate});
    return b == expected;
  }

  mutable VendorLog log_;
  const int offsets_[3] = {0, 1, 3};
  const int indices_[3] = {0, 0, 1};
  Complex values_[3] = {2, {0, 1}, 4};
};

TEST_F(VendorSolve, AnyWidthPassesThroughThePanelsThatWereAnalysed) {
  const Triangle triangle = prepared(2);
  EXPECT_TRUE(solves(triangle, 1));
  EXPECT_TRUE(solves(triangle, 5));
  EXPECT_EQ(log_.solved_widths, (std::vector<std::int64_t>{1, 2, 2, 2}));
  EXPECT_EQ(log_.analyses, 2);
}

TEST_F(VendorSolve, AlphaAndConjugationAreAppliedAroundTheVendor) {
  EXPECT_TRUE(solves(prepared(1), 3, {2, -1}, true));
}

TEST_F(VendorSolve, AZeroAlphaGivesZerosWhateverTheVendorMakesOfNan) {
  values_[1] = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(solves(prepared(2), columns, 0));
}

TEST_F(VendorSolve, NewValuesAreAnalysedAgainOnlyIfTheVendorCannotUpdate) {
  Triangle triangle = prepared(1);
  for (const bool can_update : {true, false}) {
    log_.can_update = can_update;
    values_[1] *= 3;
    refill(triangle);
    EXPECT_TRUE(solves(triangle, 2));
    EXPECT_EQ(log_.analyses, can_update ? 1 : 2);
  }
}

TEST_F(VendorSolve, HalvesHugeCountsAndReproducibilityAreRefused) {
  const auto verdict = [&](ValueKind kind, bool wide, std::int64_t entries, bool reproducible) {
    const VendorAlgorithm* algorithm = nullptr;
    const Refusal refusal = refusal_of_solve(facts_, kind, wide, entries, reproducible, algorithm);
    return std::string(refusal != nullptr ? refusal : algorithm->name);
  };
  constexpr std::int64_t huge = std::int64_t{1} << 31;
  EXPECT_EQ(verdict(ValueKind::real64, false, huge - 1, false), "solve");
  EXPECT_EQ(verdict(ValueKind::complex32, true, huge, false), "solve");
  EXPECT_TRUE(contains(verdict(ValueKind::real64, false, huge, false), "one width"));
  EXPECT_TRUE(contains(verdict(ValueKind::half, false, 3, false), "half precision"));
  EXPECT_TRUE(contains(verdict(ValueKind::real64, false, 3, true), "not reproducible"));
}

}  // namespace
}  // namespace spalier::test::solve_tests
