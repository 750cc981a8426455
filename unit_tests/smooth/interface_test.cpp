// Preconditioner, precondition and smooth as a caller meets them: members, errors, launches and
// memory.
#include "support/device_formats.hpp"
#include "support/events.hpp"
#include "support/expect_error.hpp"

#include <spalier/convert.hpp>
#include <spalier/order.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test::smooth_tests {
namespace {

using Doubles = std::vector<double>;

constexpr GaussSeidel colored{1, Sweep::symmetric, 1, Ordering::colored};

class Preconditioners : public testing::Test {
 protected:
  template <class Matrix>
  std::vector<Preconditioner<double>> one_of_each(const Matrix& a,
                                                  const Options& options = {}) const {
    std::vector<Preconditioner<double>> all;
    all.push_back(prepare(exec_, a, Jacobi{}, options));
    all.push_back(prepare(exec_, a, Chebyshev{3}, options));
    all.push_back(prepare(exec_, a, GaussSeidel{}, options));
    all.push_back(prepare(exec_, a, colored, options));
    return all;
  }

  static Options with_transpose() {
    Options options;
    options.with_transpose = true;
    return options;
  }

  DefaultExec exec_;
  CsrMatrix<double> t_ = on_device(from_dense({{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}));
  Vector<double> b_ = to_device<double>({2, 2, 2});
  Vector<double> x_ = to_device<double>({9, 9, 9});
};

TEST_F(Preconditioners, EmptyBracesStillPrepareAMatrix) {
  static_assert(std::is_same_v<decltype(prepare(exec_, t_, {})), PreparedMatrix<double>>);
  precondition(exec_, prepare(exec_, t_, Jacobi{}, {}), b_, x_, {});
  EXPECT_EQ(to_host(x_), (Doubles{1, 1, 1}));
}

TEST_F(Preconditioners, TheMatrixServesProductsAndFollowsUpdates) {
  Preconditioner<double> m = prepare(exec_, t_, Chebyshev{}, with_transpose());
  const PreparedMatrix<double>& a = m.matrix();
  const auto turned = transposed(a);
  m.update_values(exec_, to_device<double>({4, 1, 2, 4, 1, 2, 4}));
  spmv(exec_, 1, a, b_, 0, x_);
  EXPECT_EQ(to_host(x_), (Doubles{10, 14, 12}));
  m = {};
  spmv(exec_, 1, turned, b_, 0, x_);
  EXPECT_EQ(to_host(x_), (Doubles{12, 14, 10}));
}

TEST_F(Preconditioners, TheColoredOrderIsThatOfGraphColor) {
  const auto a = on_device(stencil(5, 2));
  EXPECT_EQ(to_host(prepare(exec_, a, colored).permutation()),
            to_host(graph_color(exec_, a).permutation()));
}

TEST_F(Preconditioners, AMemberThatTheMethodLacksThrows) {
  const auto all = one_of_each(t_);
  EXPECT_TRUE(throws(ErrorCode::not_supported, "largest_eigenvalue: Jacobi has none",
                     [&] { all[0].largest_eigenvalue(); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "permutation: Chebyshev has none",
                     [&] { all[1].permutation(); }));
  EXPECT_TRUE(
      throws(ErrorCode::not_supported, "matrix: GaussSeidel has none", [&] { all[2].matrix(); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "factors: GaussSeidel has none",
                     [&] { all[3].factors(exec_); }));
  const Preconditioner<double> empty;
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "empty", [&] { empty.matrix(); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "empty", [&] { smooth(exec_, empty, b_, x_); }));
  EXPECT_TRUE(contains(all[3].describe(), "symmetric Gauss-Seidel in colored order, 1 sweep"));
}

TEST_F(Preconditioners, AMethodOutOfRangeIsNamed) {
  const auto is_refused = [&](const char* words, const auto& method, const Options& options = {}) {
    return throws(ErrorCode::invalid_value, words, [&] { prepare(exec_, t_, method, options); });
  };
  EXPECT_TRUE(is_refused("Jacobi::sweeps", Jacobi{0}));
  EXPECT_TRUE(is_refused("Jacobi::damping", Jacobi{1, nan}));
  EXPECT_TRUE(is_refused("Chebyshev::degree", Chebyshev{-1}));
  EXPECT_TRUE(is_refused("Chebyshev::ratio", Chebyshev{2, 0.5}));
  EXPECT_TRUE(is_refused("Chebyshev::largest", Chebyshev{2, 30, -2}));
  EXPECT_TRUE(is_refused("GaussSeidel::damping", GaussSeidel{1, Sweep::forward, 0}));
  EXPECT_TRUE(is_refused("Sweep(3)", GaussSeidel{1, Sweep(3)}));
  EXPECT_TRUE(is_refused("Ordering(2)", GaussSeidel{1, Sweep::forward, 1, Ordering(2)}));
  EXPECT_TRUE(is_refused("is for triangular solves", Jacobi{}, with_algorithm("polled")));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Backend::vendor", [&] {
    prepare(exec_, t_, Jacobi{}, {Backend::vendor, ""});
  }));
}

TEST_F(Preconditioners, WrongOperandsAreRefusedBeforeAnythingIsWritten) {
  const auto m = prepare(exec_, t_, GaussSeidel{});
  const Vector<double> two("two", 2);
  const auto four = to_device<double>({1, 2, 3, 4});
  const auto part = [&](int first) { return Kokkos::subview(four, std::pair(first, first + 3)); };
  const Kokkos::View<double**> wide("wide", 3, 2);
  const Kokkos::View<double**> thin("thin", 3, 1);
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "smooth: M is 3 x 3, but b has 2 entries (expected 3)",
                     [&] { smooth(exec_, m, two, x_); }));
  EXPECT_TRUE(
      throws(ErrorCode::invalid_size, "r has 2 entries", [&] { smooth(exec_, m, b_, x_, two); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "b has 2 columns, but x has 1",
                     [&] { smooth(exec_, m, wide, thin); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "x shares memory with b",
                     [&] { smooth(exec_, m, x_, x_); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "but is not the same",
                     [&] { precondition(exec_, m, part(0), part(1)); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "r shares memory with x",
                     [&] { smooth(exec_, m, b_, x_, x_); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "with_transpose",
                     [&] { smooth(exec_, adjoint(m), b_, x_); }));
  const auto ghosted =
      prepare(exec_, on_device(from_dense({{1, 0, 1}, {0, 1, 1}})), Jacobi{}, with_transpose());
  EXPECT_TRUE(throws(ErrorCode::not_supported, "ghost columns",
                     [&] { smooth(exec_, transposed(ghosted), two, x_); }));
  EXPECT_EQ(to_host(x_), (Doubles{9, 9, 9}));
  EXPECT_EQ(to_host(four), (Doubles{1, 2, 3, 4}));
}

TEST_F(Preconditioners, AValueBeyondTheRangeIsRefused) {
  const auto tiny = on_device(from_dense({{1, 0}, {0, 1e-310}}));
  const auto huge = on_device(from_dense({{1, 0}, {1e308, 1e308}}));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "reciprocal", [&] { prepare(exec_, tiny, Jacobi{}); }, 1));
  const auto lopsided = on_device(from_dense({{1, 0}, {1e200, 1e-200}}));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "over the diagonal", [&] { prepare(exec_, lopsided, Chebyshev{}); }, 1));
  const auto large = on_device(from_dense({{1, 0}, {1.7e308, 2e307}}));
  EXPECT_LE(prepare(exec_, large, Chebyshev{}).largest_eigenvalue(), 9.6);
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "absolute sum",
      [&] {
        prepare(exec_, huge, Jacobi{1, 1, true});
      },
      1));
  EXPECT_TRUE(throws(
      ErrorCode::overflow, "over the damping",
      [&] {
        prepare(exec_, huge, GaussSeidel{1, Sweep::forward, 0.5});
      },
      1));
}

TEST_F(Preconditioners, TheEstimateDoesNotDependOnTheScale) {
  for (const double unit : {0x1p-1000, 0x1p1000}) {
    const auto a = on_device(
        from_dense({{4 * unit, unit, unit}, {unit, 4 * unit, -unit}, {unit, -unit, 4 * unit}}));
    EXPECT_NEAR(prepare(exec_, a, Chebyshev{}).largest_eigenvalue(), 1.375, 1e-4);
  }
}

TEST_F(Preconditioners, AHypersparseMatrixLacksItsDiagonalAtOnce) {
  constexpr int n = 2'000'000'000;
  const auto indices = to_device<int>({0, n - 1});
  const CooMatrix a(n, n, indices, indices, to_device<double>({1, 2}));
  EXPECT_TRUE(throws(
      ErrorCode::singular, "row 1 is missing", [&] { prepare(exec_, a, colored); }, 1));
}

TEST_F(Preconditioners, AfterOneCallNoOtherAllocatesOrFences) {
  HostMatrix ghosted = star(9000, 5);
  ghosted.rows -= 10;
  ghosted.offsets.resize(ghosted.rows + 1);
  for (const HostMatrix& pattern : {star(9000, 5), ghosted}) {
    const Kokkos::View<double**, Kokkos::LayoutRight> b("b", pattern.rows, 2);
    const Kokkos::View<double**, Kokkos::LayoutRight> x("x", pattern.cols, 2);
    for (const auto& m : one_of_each(on_device(pattern), with_transpose())) {
      precondition(exec_, m, b, x);
      const Events seen = watch([&] {
        smooth(exec_, m, b, x, b);
        precondition(exec_, transposed(m), b, x);
      });
      expect_labels(seen);
      EXPECT_EQ(seen.allocations, std::vector<std::string>()) << m.describe();
      EXPECT_TRUE(detail::is_cpu<DefaultExec> || seen.fences == 0) << m.describe();
    }
  }
}

TEST_F(Preconditioners, AStepIsOneLaunch) {
  const auto m = prepare(exec_, t_, Chebyshev{3}, with_algorithm("binned"));
  smooth(exec_, m, b_, x_);
  EXPECT_EQ(watch([&] { smooth(exec_, m, b_, x_); }).kernels,
            std::vector<std::string>(3, "spalier::spmv::binned"));
  EXPECT_EQ(watch([&] { precondition(exec_, m, b_, x_); }).kernels,
            (std::vector<std::string>{"spalier::smoother::first_step", "spalier::spmv::binned",
                                      "spalier::spmv::binned"}));
}

TEST_F(Preconditioners, TakeAtMostHalfAsMuchAgainAsTheCsrMatrix) {
  for (const HostMatrix& pattern : {stencil(24), stencil(12, 3)}) {
    const auto a = on_device(pattern);
    const auto csr_bytes = static_cast<double>(12 * a.nnz() + 4 * a.rows());
    for (const auto& m : one_of_each(a)) EXPECT_LT(m.bytes(), 1.5 * csr_bytes) << m.describe();
    // Another format adds the way back to its values.
    for (const auto& m : one_of_each(to_csc(exec_, a)))
      EXPECT_LT(m.bytes(), 1.5 * csr_bytes + 4.0 * static_cast<double>(a.nnz())) << m.describe();
  }
}

}  // namespace
}  // namespace spalier::test::smooth_tests
