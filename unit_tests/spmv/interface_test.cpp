// spmv as a caller meets it: the Views that it takes, and the errors that it gives.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/diagonal.hpp>
#include <spalier/ops/sddmm/algorithms.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/spgemm/algorithms.hpp>
#include <spalier/ops/spmv/algorithms.hpp>
#include <spalier/prepare.hpp>
#include <spalier/spmv.hpp>

#include <algorithm>

namespace spalier::test::spmv_tests {
namespace {

using Doubles = std::vector<double>;

template <class Exec>
class Spmv : public testing::Test {
 protected:
  using Memory = typename Exec::memory_space;

  /// Runs `check` on the plain matrix and on the prepared one.
  template <class Check>
  void on_both(const Check& check) const {
    check(a_);
    check(prepare(exec_, a_));
  }

  template <class Layout>
  static Kokkos::View<double**, Layout, Memory> dense(int rows, int cols, const Doubles& memory) {
    Kokkos::View<double**, Layout, Memory> view("dense", rows, cols);
    overwrite(Vector<double, Exec>(view.data(), view.size()), memory);
    return view;
  }

  Exec exec_;
  CsrMatrix<double, int, int, Memory> a_ = on_device<double, Exec>(small_matrix());
  Vector<double, Exec> x_ = to_device<double, Exec>({1, 2, 3});
  Vector<double, Exec> y_ = to_device<double, Exec>({9, 9, 9});
};
TYPED_TEST_SUITE(Spmv, Spaces, );

TYPED_TEST(Spmv, WritesAColumnOfAnUnpaddedMultivector) {
  this->on_both([&](const auto& a) {
    const auto block = this->template dense<Kokkos::LayoutLeft>(3, 2, Doubles(6, 9));
    spmv(this->exec_, 1, a, this->x_, 0, Kokkos::subview(block, Kokkos::ALL, 1));
    EXPECT_EQ(to_host(block), (Doubles{9, 9, 9, 7, 0, 18}));
  });
}

TYPED_TEST(Spmv, ADotProductRefusesOperandsThatDoNotFitBeforeItWrites) {
  using Result = Kokkos::View<double, typename TypeParam::memory_space>;
  this->on_both([&](const auto& a) {
    const auto all = to_device<double, TypeParam>({9, 9, 9, 9, 9});
    const auto part = [&](int first, int end) {
      return Kokkos::subview(all, std::pair(first, end));
    };
    const auto run = [&](const auto& w, const Result& result) {
      spmv_dot(this->exec_, 1, a, this->x_, 0, w, part(0, 3), result);
    };
    const Result last(all.data() + 4);
    EXPECT_TRUE(throws(ErrorCode::invalid_size, "w has 2", [&] { run(part(0, 2), last); }));
    EXPECT_TRUE(
        throws(ErrorCode::invalid_value, "not the same vector", [&] { run(part(1, 4), last); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "result shares memory",
                       [&] { run(part(0, 3), Result(all.data() + 2)); }));
    EXPECT_TRUE(
        throws(ErrorCode::invalid_value, "without memory", [&] { run(part(0, 3), Result()); }));
    EXPECT_EQ(to_host(all), Doubles(5, 9));
    run(part(0, 3), last);
    EXPECT_EQ(to_host(all), (Doubles{7, 0, 18, 9, 7 * 7 + 18 * 18}));
  });
}

TYPED_TEST(Spmv, TakesDisjointPartsOfOneView) {
  this->on_both([&](const auto& a) {
    const auto by_rows = this->template dense<Kokkos::LayoutRight>(3, 2, {1, 0, 2, 0, 3, 0});
    spmv(this->exec_, 1, a, Kokkos::subview(by_rows, Kokkos::ALL, 0), 0,
         Kokkos::subview(by_rows, Kokkos::ALL, 1));
    EXPECT_EQ(to_host(by_rows), (Doubles{1, 7, 2, 0, 3, 18}));

    const auto by_columns = this->template dense<Kokkos::LayoutLeft>(6, 1, {1, 2, 3, 0, 0, 0});
    spmv(this->exec_, 1, a, Kokkos::subview(by_columns, std::pair(0, 3), 0), 0,
         Kokkos::subview(by_columns, std::pair(3, 6), 0));
    EXPECT_EQ(to_host(by_columns), (Doubles{1, 2, 3, 7, 0, 18}));
  });
}

TYPED_TEST(Spmv, RefusesAnOutputThatSharesAnElementWithAnInput) {
  const auto& exec = this->exec_;
  const auto& x = this->x_;
  const auto& y = this->y_;
  const auto four = to_device<double, TypeParam>({1, 2, 3, 4});
  const auto head = Kokkos::subview(four, std::pair(0, 3));
  const auto tail = Kokkos::subview(four, std::pair(1, 4));
  this->on_both([&](const auto& a) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "spmv: y shares memory with x",
                       [&] { spmv(exec, 1, a, x, 0, x); }));
    EXPECT_TRUE(
        throws(ErrorCode::invalid_value, "with x", [&] { spmv(exec, 1, a, head, 0, tail); }));
    EXPECT_TRUE(
        throws(ErrorCode::invalid_value, "with z", [&] { spmv(exec, 1, a, x, 1, head, tail); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "with alpha",
                       [&] { spmv(exec, Kokkos::subview(y, 2), a, x, 0, y); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "with beta",
                       [&] { spmv(exec, 1, a, x, Kokkos::subview(y, 0), y); }));
  });
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "with the matrix",
                     [&] { spmv(exec, 1, this->a_.with_values(four), x, 0, tail); }));
  EXPECT_EQ(to_host(four), (Doubles{1, 2, 3, 4}));
  EXPECT_EQ(to_host(y), Doubles(3, 9));
}

TYPED_TEST(Spmv, ResidualFormTakesZAsXOrAsY) {
  this->on_both([&](const auto& a) {
    spmv(this->exec_, -1, a, this->x_, 1, this->x_, this->y_);
    EXPECT_EQ(to_host(this->y_), (Doubles{-6, 2, -15}));
    spmv(this->exec_, 1, a, this->x_, 1, this->y_, this->y_, {});
    EXPECT_EQ(to_host(this->y_), (Doubles{1, 2, 3}));
  });
}

TYPED_TEST(Spmv, NamesBothShapesWhenTheyDoNotFit) {
  const auto& exec = this->exec_;
  const auto wide = on_device<double, TypeParam>(from_dense({{1, 0, 2}, {0, 3, 0}}));
  const Vector<double, TypeParam> two("two", 2);
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "spmv: transposed(A) is 3 x 2, but x has 3 entries (expected 2)",
                     [&] { spmv(exec, 1, transposed(wide), this->x_, 0, this->y_); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "the triangle of A is 2 x 2 (the leading square of 2 x 3), but x has 3",
                     [&] { spmv(exec, 1, lower(wide), this->x_, 0, two); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_size,
                     "of transposed(A) is 2 x 2 (the leading square of 3 x 2), but y has 3",
                     [&] { spmv(exec, 1, symmetric(upper(transposed(wide))), two, 0, this->y_); }));
  this->on_both([&](const auto& a) {
    EXPECT_TRUE(throws(ErrorCode::invalid_size, "A is 3 x 3, but y has 2 entries",
                       [&] { spmv(exec, 1, a, this->x_, 0, two); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_size, "z has 2 entries",
                       [&] { spmv(exec, 1, a, this->x_, 1, two, this->y_); }));
  });
  EXPECT_EQ(to_host(this->y_), Doubles(3, 9));
}

TYPED_TEST(Spmv, RefusesAScalarViewWithoutMemory) {
  const Kokkos::View<double, typename TypeParam::memory_space> unallocated;
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "beta is a View without memory",
                     [&] { spmv(this->exec_, 1, this->a_, this->x_, unallocated, this->y_); }));
}

TYPED_TEST(Spmv, ReadsTheLiveArraysOfAPlainMatrix) {
  const auto indices = to_device<int, TypeParam>({0, 1, 2});
  const CsrMatrix identity(3, 3, to_device<int, TypeParam>({0, 1, 2, 3}), indices,
                           to_device<double, TypeParam>({1, 1, 1}), Base::zero, Order::sorted);
  for (const Backend backend :
       {Backend::automatic,
        detail::Vendor<TypeParam>::exists ? Backend::vendor : Backend::native}) {
    Options options;
    options.backend = backend;
    overwrite(indices, {0, 1, 2});
    spmv(this->exec_, 1, identity, this->x_, 0, this->y_, options);
    EXPECT_EQ(to_host(this->y_), (Doubles{1, 2, 3}));
    overwrite(indices, {1, 2, 0});
    spmv(this->exec_, 1, identity, this->x_, 0, this->y_, options);
    EXPECT_EQ(to_host(this->y_), (Doubles{2, 3, 1}));
  }
}

TYPED_TEST(Spmv, TakesConstAndUnmanagedViews) {
  using Space = typename TypeParam::memory_space;
  using Traits = Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::RandomAccess>;
  const Kokkos::View<const double*, Kokkos::LayoutLeft, Kokkos::Device<TypeParam, Space>, Traits>
      x = this->x_;
  const Kokkos::View<const double*, Space, Traits> values = this->a_.values();
  spmv(this->exec_, 2.0F, this->a_.with_values(values), x, 0L, this->y_);
  EXPECT_EQ(to_host(this->y_), (Doubles{14, 0, 36}));
}

TYPED_TEST(Spmv, ExplainsOptionsThatItCannotMeet) {
  const auto fails = [&](ErrorCode code, const char* words, const std::string& algorithm,
                         Backend backend) {
    Options options = with_algorithm(algorithm);
    options.backend = backend;
    return throws(code, words,
                  [&] { spmv(this->exec_, 1, this->a_, this->x_, 0, this->y_, options); });
  };
  EXPECT_TRUE(fails(ErrorCode::invalid_value, "unknown algorithm \"fastest\"", "fastest",
                    Backend::automatic));
  EXPECT_TRUE(fails(ErrorCode::invalid_value, "row-groups, sliced, tiled, patched", "fastest",
                    Backend::automatic));
  EXPECT_TRUE(
      fails(ErrorCode::not_supported, "needs a prepared matrix", "sliced", Backend::automatic));
  EXPECT_TRUE(fails(ErrorCode::invalid_value, "does not belong to Backend::vendor", "row-groups",
                    Backend::vendor));
  if (!detail::Vendor<TypeParam>::exists) {
    EXPECT_TRUE(fails(ErrorCode::not_supported, "no vendor's library", "", Backend::vendor));
  }
  EXPECT_EQ(to_host(this->y_), Doubles(3, 9));
}

TYPED_TEST(Spmv, TellsAnotherCallsAlgorithmFromAnUnknownOne) {
  EXPECT_TRUE(throws(
      ErrorCode::invalid_value, "\"polled\" is for triangular solves, and not for",
      [&] { spmv(this->exec_, 1, this->a_, this->x_, 0, this->y_, with_algorithm("polled")); }));
  if (!detail::is_cpu<TypeParam>) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "\"cpu-rows\" runs only on a CPU", [&] {
      spmv(this->exec_, 1, this->a_, this->x_, 0, this->y_, with_algorithm("cpu-rows"));
    }));
  }
}

TEST(AlgorithmNames, AreKnownToEveryCall) {
  for (const detail::Operation& operation : {detail::spmv::operation, detail::sddmm::operation,
                                             detail::solve::operation, detail::spgemm::operation}) {
    for (const detail::Algorithm& algorithm : operation.native)
      EXPECT_TRUE(contains(detail::refuse_algorithm(algorithm.name), "is for"));
  }
}

TYPED_TEST(Spmv, ChecksIndicesWhenTheEnvironmentAsks) {
  HostMatrix bad = small_matrix();
  bad.indices[2] = 1000000;
  const auto a = on_device<double, TypeParam>(bad);
  const ScopedSettings settings;
  settings->check = true;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "spmv: indices[2] is 1000000",
                     [&] { spmv(this->exec_, 1, a, this->x_, 0, this->y_); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "diagonal: indices[2]",
                     [&] { diagonal(this->exec_, a, this->y_); }));
  EXPECT_EQ(to_host(this->y_), Doubles(3, 9));
}

TYPED_TEST(Spmv, ReproducibleTransposeSpansTheWholeRangeOfDouble) {
  const double tiny = std::numeric_limits<double>::denorm_min();
  const auto a = on_device<double, TypeParam>(
      from_dense({{1e300, tiny, 1}, {-0.5e300, 2 * tiny, 0x1p-52}, {0, 0, -1}}));
  Options options = with_algorithm("row-groups");
  options.reproducible = true;
  spmv(this->exec_, 1, transposed(a), to_device<double, TypeParam>({1, 1, 1}), 0, this->y_,
       options);
  EXPECT_EQ(to_host(this->y_), (Doubles{0.5e300, 3 * tiny, 0x1p-52}));
}

// Such columns make a CPU read the indices ahead. These end with their allocation, for a sanitizer
// to watch.
TEST(SpmvOnHost, ScatteredColumnsAreNotReadPastTheirEnd) {
  constexpr std::int64_t cols = 1000003;
  std::uint64_t state = 1;
  HostMatrix a = from_rows(30000, cols, [&](std::int64_t row) {
    std::vector<std::int64_t> columns(row % 29);
    for (std::int64_t& column : columns) {
      state = state * 48271 % 2147483647;
      column = static_cast<std::int64_t>(state % cols);
    }
    return columns;
  });
  a.values = whole_numbers(a.values.size(), false, 1);
  const auto reals = [](const Numbers& numbers) {
    Doubles parts(numbers.size());
    std::transform(numbers.begin(), numbers.end(), parts.begin(),
                   [](Number z) { return z.real(); });
    return parts;
  };
  const auto view = [](auto& array) {
    return Kokkos::View<decltype(array.data()), Kokkos::HostSpace>(array.data(), array.size());
  };
  const Numbers x = whole_numbers(cols, false, 2);
  const Doubles expected = reals(reference_product(2, a, Op::normal, x, 0, Numbers(a.rows)));
  std::vector<int> offsets(a.offsets.begin(), a.offsets.end());
  std::vector<int> indices(a.indices.begin(), a.indices.end());
  Doubles values = reals(a.values);
  Doubles real_x = reals(x);
  for (const Base base : {Base::zero, Base::one}) {
    Doubles y(a.rows, nan);
    const CsrMatrix matrix(a.rows, cols, view(offsets), view(indices), view(values), base);
    spmv(Kokkos::DefaultHostExecutionSpace(), 2, matrix, view(real_x), 0, view(y));
    EXPECT_EQ(y, expected);
    for (int& offset : offsets) ++offset;
    for (int& index : indices) ++index;
  }
}

}  // namespace
}  // namespace spalier::test::spmv_tests
