// Const objects that several host threads use at once, each with its own instance and vectors.
#include "support/device.hpp"
#include "support/events.hpp"
#include "support/expect_error.hpp"
#include "support/methods.hpp"

#include <spalier/ops/prepared/algorithms.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/prepare.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsm.hpp>

#include <array>
#include <atomic>
#include <future>
#include <numeric>

namespace spalier::test {
namespace {

using Doubles = std::vector<double>;

/// Before Kokkos 4, a back end on the host has a single instance.
template <class Exec>
std::array<Exec, 2> two_instances() {
#if KOKKOS_VERSION >= 40000
  if (!detail::is_cpu<Exec> || Exec().concurrency() > 1) {
    const auto parts = Kokkos::Experimental::partition_space(Exec(), 1, 1);
    return {parts[0], parts[1]};
  }
#endif
  return {};
}

/// The identity with a full first row, which is cut into pieces whose sums meet in a workspace.
HostMatrix identity_with_a_full_row(std::int64_t n) {
  return from_rows(n, n, [=](std::int64_t row) {
    Integers columns(row == 0 ? n : 1);
    std::iota(columns.begin(), columns.end(), row);
    return columns;
  });
}

template <class Exec>
class Sharing : public testing::Test {
 protected:
  using Columns = Kokkos::View<double**, Kokkos::LayoutLeft, typename Exec::memory_space>;
  using Call = std::function<void(const Exec&, const Columns&, const Columns&)>;

  static constexpr int n = 100'000;

  /// In how many turns two threads that make the call at once get another result than alone.
  int wrong_results(int columns, const Call& call) const {
    constexpr int turns = detail::is_cpu<Exec> ? 8 : 150;
    std::vector<Vector<double, Exec>> inputs;
    std::vector<Vector<double, Exec>> outputs;
    std::vector<Doubles> expected;
    const auto result = [&](int which) {
      Doubles found(outputs[which].size());
      const Exec& exec = instances_[which];
      call(exec, Columns(inputs[which].data(), n, columns),
           Columns(outputs[which].data(), n, columns));
      detail::read_on_host(exec, outputs[which].data(), found.data(), std::int64_t{n} * columns);
      return found;
    };
    for (const int which : {0, 1}) {
      inputs.push_back(to_device<double, Exec>(Doubles(std::size_t{n} * columns, 1 + 2 * which)));
      outputs.push_back(to_device<double, Exec>(Doubles(std::size_t{n} * columns, nan)));
      expected.push_back(result(which));
    }
    EXPECT_NE(expected[0], expected[1]);
    std::atomic<int> wrong{0};
    const auto repeat = [&](int which) {
      for (int turn = 0; turn < turns; ++turn) wrong += result(which) != expected[which] ? 1 : 0;
    };
    std::future<void> other = std::async(std::launch::async, repeat, 1);
    repeat(0);
    other.get();
    return wrong;
  }

  static auto first_of(const Columns& columns) { return Kokkos::subview(columns, Kokkos::ALL, 0); }

  std::array<Exec, 2> instances_ = two_instances<Exec>();
  const CsrMatrix<double, int, int, typename Exec::memory_space> a_ =
      on_device<double, Exec>(identity_with_a_full_row(n));
};
TYPED_TEST_SUITE(Sharing, Spaces, );

TYPED_TEST(Sharing, TwoThreadsMultiplyByOnePreparedMatrix) {
  std::vector<std::string> algorithms =
      automatic_and_names(detail::prepared::algorithms::table, detail::is_cpu<TypeParam>);
  if (const auto* vendor = vendor_of<TypeParam>())
    algorithms.emplace_back(vendor->spmv_algorithms[0].name);
  for (const std::string& algorithm : algorithms) {
    const auto p = prepare(TypeParam(), this->a_, with_algorithm(algorithm));
    for (const int columns : {1, 3}) {
      const auto multiply = [&](const TypeParam& exec, const auto& b, const auto& c) {
        columns == 1 ? spmv(exec, 1, p, this->first_of(b), 0, this->first_of(c))
                     : spmm(exec, 1, p, b, 0, c);
      };
      EXPECT_EQ(this->wrong_results(columns, multiply), 0) << algorithm << ", columns " << columns;
    }
  }
}

TYPED_TEST(Sharing, TwoThreadsSolveWithOnePreparedTriangle) {
  std::vector<std::string> algorithms =
      automatic_and_names(detail::solve::algorithms::table, detail::is_cpu<TypeParam>);
  if (const auto* vendor = vendor_of<TypeParam>())
    algorithms.emplace_back(vendor->solve_algorithms[0].name);
  for (const std::string& algorithm : algorithms) {
    const auto t = prepare(TypeParam(), upper(this->a_), with_algorithm(algorithm));
    for (const int columns : {1, 3}) {
      const auto solve = [&](const TypeParam& exec, const auto& b, const auto& x) {
        spsm(exec, 1, t, b, x);
      };
      EXPECT_EQ(this->wrong_results(columns, solve), 0) << algorithm << ", columns " << columns;
    }
  }
}

TYPED_TEST(Sharing, TwoThreadsApplyOnePreconditioner) {
  const auto expect_right = [&](const auto& method) {
    const auto m = prepare(TypeParam(), this->a_, method);
    const auto apply = [&](const TypeParam& exec, const auto& b, const auto& x) {
      precondition(exec, m, b, x);
    };
    EXPECT_EQ(this->wrong_results(1, apply), 0) << m.describe();
  };
  expect_right(Chebyshev{3});
  expect_right(GaussSeidel{});
  expect_right(GaussSeidel{1, Sweep::symmetric, 1, Ordering::colored});
  expect_right(Ilu{});
}

TYPED_TEST(Sharing, TwoThreadsMakePlainCallsOnOneMatrix) {
  const auto calls = [&](const TypeParam& exec, const auto& b, const auto& c) {
    spmv(exec, 1, this->a_, this->first_of(b), 0, this->first_of(c));
    spmv(exec, 1, transposed(this->a_), this->first_of(b), 1, this->first_of(c));
  };
  EXPECT_EQ(this->wrong_results(1, calls), 0);
}

TYPED_TEST(Sharing, EachInstanceHasItsOwnLockAndWorkspace) {
  const TypeParam& first = this->instances_[0];
  const TypeParam& second = this->instances_[1];
  if (KOKKOS_VERSION < 40000 || (detail::is_cpu<TypeParam> && TypeParam().concurrency() == 1))
    GTEST_SKIP() << "this back end has one instance";
  const auto x = to_device<double, TypeParam>(Doubles(this->n, 1));
  const auto y = to_device<double, TypeParam>(Doubles(this->n, 1));
  EXPECT_NE(&detail::instance_state(first).mutex, &detail::instance_state(second).mutex);

  const auto p = prepare(first, this->a_, with_algorithm("tiled"));
  const auto multiply_on = [&](const TypeParam& exec) {
    spmv(exec, 1, p, x, 0, y);
    exec.fence();
    return p.bytes();
  };
  const std::int64_t with_one = multiply_on(first);
  const std::int64_t with_two = multiply_on(second);
  EXPECT_GT(with_two, with_one);
  EXPECT_EQ(multiply_on(first), with_two);
  EXPECT_EQ(watch([&] { multiply_on(second); }).allocations, std::vector<std::string>{});
}

TYPED_TEST(Sharing, AWarmCallAllocatesNothingOnAnInstanceThatReplacesAnother) {
  const auto x = to_device<double, TypeParam>(Doubles(this->n, 1));
  const auto y = to_device<double, TypeParam>(Doubles(this->n, 1));
  for (int turn = 0; turn < 4; ++turn) {
    const TypeParam exec = two_instances<TypeParam>()[0];
    const auto multiply = [&] {
      spmv(exec, 1, this->a_, x, 0, y);
      exec.fence();
    };
    multiply();
    EXPECT_EQ(watch(multiply).allocations, std::vector<std::string>{}) << turn;
  }
}

/// Stands for an instance on some GPU.
struct OnGpu {
  int device;
};
detail::QueueId queue_id(const OnGpu& exec) { return {exec.device}; }

TEST(Sharing, AnInstanceOnAnotherGpuIsRefused) {
  const detail::PerInstance<detail::Workspace> workspaces(OnGpu{1});
  EXPECT_NO_THROW(workspaces.on(OnGpu{1}));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "prepared on GPU 1, but the instance is on GPU 0",
                     [&] { workspaces.on(OnGpu{0}); }));
}

}  // namespace
}  // namespace spalier::test
