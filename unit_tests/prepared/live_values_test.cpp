// Options::live_values: what it shares, and what it refuses.
#include "support/device.hpp"
#include "support/events.hpp"
#include "support/expect_error.hpp"

#include <spalier/prepare.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test::live_tests {
namespace {

using Doubles = std::vector<double>;

class LiveValues : public testing::Test {
 protected:
  LiveValues() { options_.live_values = options_.with_transpose = true; }

  template <class Matrix>
  Doubles times_123(const Matrix& matrix) const {
    spmv(exec_, 1, matrix, x_, 0, y_);
    return to_host(y_);
  }

  DefaultExec exec_;
  Options options_;
  CsrMatrix<double> a_ = on_device(small_matrix());
  Vector<double> x_ = to_device<double>({1, 2, 3});
  Vector<double> y_{"y", 3};
};

TEST_F(LiveValues, AreReadInEachCallAndOutliveTheirSource) {
  const auto p = prepare(exec_, a_, options_);
  overwrite(a_.values(), {2, 4, 6, 8});
  a_ = {};
  EXPECT_EQ(times_123(p), (Doubles{14, 0, 36}));
  EXPECT_EQ(times_123(transposed(p)), (Doubles{2, 18, 28}));
}

TEST_F(LiveValues, CannotMoveToAnotherArray) {
  auto p = prepare(exec_, a_, options_);
  p.update_values(exec_, a_);
  p.update_values(exec_, a_.values());
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "not the values that it reads", [&] {
    p.update_values(exec_, to_device<double>({5, 5, 5, 5}));
  }));
  EXPECT_EQ(times_123(p), (Doubles{7, 0, 18}));
}

TEST_F(LiveValues, MustNotBeTheOutput) {
  const auto p = prepare(exec_, a_, options_);
  const Vector<double> y(a_.values(), std::pair(1, 4));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "y shares memory with the matrix",
                     [&] { spmv(exec_, 1, p, x_, 0, y); }));
}

TEST_F(LiveValues, ServeOnlyProductsInTheSourcesType) {
  const auto refuses = [](const std::function<void()>& call) {
    return throws(ErrorCode::not_supported, "Options::live_values", call);
  };
  EXPECT_TRUE(refuses([&] { prepare<float>(exec_, a_, options_); }));
  EXPECT_TRUE(refuses([&] { prepare(exec_, lower(a_, Diagonal::unit), options_); }));
  EXPECT_TRUE(refuses([&] { prepare(exec_, a_, Jacobi{}, options_); }));
}

TEST_F(LiveValues, TakeLittleMemoryAndNoneInAWarmCall) {
  const auto a = on_device(stencil(76));
  options_.with_transpose = false;
  const auto p = prepare(exec_, a, options_);
  EXPECT_LT(p.bytes(), 4 * static_cast<std::size_t>(a.nnz())) << p.describe();
  const Vector<double> x = to_device(Doubles(a.rows(), 1));
  const Vector<double> y("y", a.rows());
  const Vector<double> plain("plain", a.rows());
  spmv(exec_, 1, p, x, 0, y);
  overwrite(a.values(), narrowed<double>(whole_numbers(a.nnz(), false, 1)));
  EXPECT_TRUE(watch([&] { spmv(exec_, 1, p, x, 0, y); }).allocations.empty());
  spmv(exec_, 1, a, x, 0, plain);
  EXPECT_TRUE(to_host(y) == to_host(plain));
}

}  // namespace
}  // namespace spalier::test::live_tests
