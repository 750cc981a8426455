// The hook for several ranks, on a rank that is its own neighbour: its ghosts are its first rows.
#include "support/device.hpp"

#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test::smooth_tests {
namespace {

class OnRanks : public testing::Test {
 protected:
  static constexpr int n = 30;
  static constexpr int ghosts = 2;

  /// Each row is coupled to the two before and after it, in a ring. The couplings that close the
  /// ring at its end go through ghosts if there are any.
  static CsrMatrix<double> ring(int cols) {
    HostMatrix a = from_rows(n, cols, [&](std::int64_t row) {
      return std::vector<std::int64_t>{(row + n - 2) % n, (row + n - 1) % n, row, (row + 1) % cols,
                                       (row + 2) % cols};
    });
    for (std::size_t k = 0; k < a.values.size(); ++k) a.values[k] = k % 5 == 2 ? 5 : -1;
    return on_device(a);
  }

  void exchange(double* x) const { detail::copy_elements(exec_, x, x + n, ghosts); }

  template <class Method>
  Preconditioner<double> on_ranks(const Method& method) {
    detail::smooth::Recipe recipe = detail::recipe_of(method);
    recipe.exchange = [this](void* x, detail::ValueKind kind) {
      EXPECT_EQ(kind, detail::ValueKind::real64);
      exchange(static_cast<double*>(x));
    };
    return detail::prepare_smoother<void>(exec_, ring(n + ghosts), recipe, {});
  }

  static Vector<double> numbers(int size, unsigned seed) {
    std::vector<double> all = narrowed<double>(whole_numbers(n, false, seed));
    all.insert(all.end(), {all[0], all[1]});
    all.resize(size);
    return to_device(all);
  }

  static void expect_same_rows(const Vector<double>& found, const Vector<double>& expected) {
    const auto [first, second] = std::pair(to_host(found), to_host(expected));
    for (int row = 0; row < n; ++row) EXPECT_NEAR(first[row], second[row], 1e-12) << row;
  }

  DefaultExec exec_;
  Vector<double> b_ = numbers(n, 1);
  Vector<double> r_ = numbers(n, 2);
  Vector<double> expected_r_ = numbers(n, 3);
};

TEST_F(OnRanks, ChebyshevIsThatOfTheWholeMatrix) {
  for (const int degree : {1, 2, 3}) {
    const auto whole = prepare(exec_, ring(n), Chebyshev{degree, 30, 1.7});
    const auto part = on_ranks(Chebyshev{degree, 30, 1.7});
    const Vector<double> x = numbers(n, 4);
    const Vector<double> expected = numbers(n, 4);
    smooth(exec_, part, b_, x, r_);
    smooth(exec_, whole, b_, expected, expected_r_);
    expect_same_rows(x, expected);
    expect_same_rows(r_, expected_r_);
    smooth(exec_, part, b_, x);
    smooth(exec_, whole, b_, expected);
    expect_same_rows(x, expected);
    precondition(exec_, part, b_, x);
    precondition(exec_, whole, b_, expected);
    expect_same_rows(x, expected);
  }
}

TEST_F(OnRanks, GaussSeidelExchangesAfterEachSweep) {
  for (const Ordering ordering : {Ordering::natural, Ordering::colored}) {
    for (const Sweep direction : {Sweep::forward, Sweep::symmetric}) {
      const auto once = prepare(exec_, ring(n + ghosts), GaussSeidel{1, direction, 0.8, ordering});
      const Vector<double> x = numbers(n, 4);
      const Vector<double> expected("expected", n + ghosts);
      precondition(exec_, on_ranks(GaussSeidel{2, direction, 0.8, ordering}), b_, x, r_);
      for (int sweep = 0; sweep < 2; ++sweep) {
        smooth(exec_, once, b_, expected);
        exchange(expected.data());
      }
      spmv(exec_, -1, ring(n + ghosts), expected, 1, b_, expected_r_);
      expect_same_rows(x, expected);
      expect_same_rows(r_, expected_r_);
    }
  }
}

TEST_F(OnRanks, AFactorisationExchangesBeforeItsResidual) {
  const Ilu method{0, Ordering::natural, 0, true};
  const Vector<double> x = numbers(n, 4);
  const Vector<double> expected = numbers(n + ghosts, 4);
  smooth(exec_, on_ranks(method), b_, x, r_);
  smooth(exec_, prepare(exec_, ring(n + ghosts), method), b_, expected);
  exchange(expected.data());
  spmv(exec_, -1, ring(n + ghosts), expected, 1, b_, expected_r_);
  expect_same_rows(x, expected);
  expect_same_rows(r_, expected_r_);
}

}  // namespace
}  // namespace spalier::test::smooth_tests
