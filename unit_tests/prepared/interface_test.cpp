// The life of a prepared matrix, and the layouts that `prepare` chooses.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/convert.hpp>
#include <spalier/prepare.hpp>
#include <spalier/spmv.hpp>

namespace spalier::test::prepared_tests {
namespace {

using Doubles = std::vector<double>;

template <class Exec>
class Prepare : public testing::Test {
 protected:
  template <class Matrix>
  Doubles times_123(const Matrix& matrix) const {
    const Vector<double, Exec> y("y", 3);
    spmv(exec_, 1, matrix, to_device<double, Exec>({1, 2, 3}), 0, y);
    return to_host(y);
  }

  Exec exec_;
  CsrMatrix<double, int, int, typename Exec::memory_space> a_ =
      on_device<double, Exec>(small_matrix());
};
TYPED_TEST_SUITE(Prepare, Spaces, );

TYPED_TEST(Prepare, IsACopyThatOutlivesItsSource) {
  const auto p = prepare(this->exec_, this->a_);
  overwrite(this->a_.values(), {0, 0, 0, 0});
  this->a_ = {};
  EXPECT_EQ(this->times_123(p), (Doubles{7, 0, 18}));
}

TYPED_TEST(Prepare, MovesAndLeavesAnEmptyOneThatThrows) {
  using Prepared = PreparedMatrix<double, int, TypeParam>;
  static_assert(!std::is_copy_constructible_v<Prepared> &&
                std::is_nothrow_move_assignable_v<Prepared>);
  std::vector<Prepared> held(2);
  held[0] = prepare(this->exec_, this->a_);
  held[1] = std::move(held[0]);
  EXPECT_EQ(this->times_123(held[1]), (Doubles{7, 0, 18}));
  EXPECT_FALSE(held[1].empty());
  EXPECT_TRUE(held[0].empty());
  EXPECT_EQ(held[0].bytes(), 0U);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "is empty", [&] { this->times_123(held[0]); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "is empty",
                     [&] { held[0].update_values(this->exec_, this->a_); }));
}

TYPED_TEST(Prepare, KeepsTheTransposeOnlyWhenAsked) {
  const auto alone = prepare(this->exec_, this->a_);
  EXPECT_TRUE(throws(ErrorCode::not_supported, "Options::with_transpose",
                     [&] { this->times_123(transposed(alone)); }));
  EXPECT_EQ(this->times_123(transposed(adjoint(alone))), (Doubles{7, 0, 18}));
  Options options;
  options.with_transpose = true;
  const auto both = prepare(this->exec_, this->a_, options);
  EXPECT_EQ(this->times_123(transposed(both)), (Doubles{1, 9, 14}));
  EXPECT_GT(both.bytes(), alone.bytes());
}

TYPED_TEST(Prepare, HasTheShapeOfTheAdaptedSource) {
  const auto p = prepare(
      this->exec_, transposed(on_device<double, TypeParam>(from_dense({{1, 0, 2}, {0, 3, 0}}))));
  EXPECT_EQ(p.rows(), 3);
  EXPECT_EQ(p.cols(), 2);
}

TYPED_TEST(Prepare, UpdateRefusesAnotherPatternAndKeepsTheOldValues) {
  auto p = prepare(this->exec_, this->a_);
  const auto refuses = [&](ErrorCode code, const HostMatrix& other) {
    return throws(code, "update_values: ", [&] {
      p.update_values(this->exec_, on_device<double, TypeParam>(other));
    });
  };
  const Numbers values{5, 5, 5, 5};
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern,
                      {3, 3, {0, 2, 2, 4}, {2, 0, 1, 2}, values}));  // two indices swapped
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern,
                      {3, 3, {0, 2, 3, 4}, {0, 2, 1, 2}, values}));  // one offset moved
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, {3, 3, {0, 1, 1, 1}, {0}, {5}}));
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, {3, 4, {0, 2, 2, 4}, {0, 2, 1, 2}, values}));
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "3 values (expected 4)", [&] {
    p.update_values(this->exec_, to_device<double, TypeParam>({5, 5, 5}));
  }));
  EXPECT_EQ(this->times_123(p), (Doubles{7, 0, 18}));

  // The base and the offsets' type are no part of the pattern.
  p.update_values(this->exec_, on_device<double, TypeParam, int, std::size_t>(
                                   {3, 3, {0, 2, 2, 4}, {0, 2, 1, 2}, values}, Base::one));
  EXPECT_EQ(this->times_123(p), (Doubles{20, 0, 25}));
}

TYPED_TEST(Prepare, RefusesBadIndicesAndOptions) {
  HostMatrix bad = small_matrix();
  bad.indices[3] = 3;
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "prepare: indices[3] is 3",
                     [&] { prepare(this->exec_, on_device<double, TypeParam>(bad)); }));
  const auto one_based = on_device<double, TypeParam>(small_matrix(), Base::one);
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "need Base::one", [&] {
    prepare(this->exec_,
            CsrMatrix(3, 4, one_based.offsets(), one_based.indices(), one_based.values()));
  }));
  Options options;
  options.columns = 0;
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "columns is 0",
                     [&] { prepare(this->exec_, this->a_, options); }));
}

TEST(PrepareInFloat, RoundsTheValuesAndRefusesOnesThatWouldNotStayFinite) {
  const DefaultExec exec;
  const auto a = on_device(from_dense({{0.1, 0}, {0, inf}}));
  auto p = prepare<float>(exec, a);
  static_assert(std::is_same_v<decltype(p), PreparedMatrix<float>>);
  overwrite(a.values(), {1, -1e39});
  EXPECT_TRUE(throws(ErrorCode::overflow, "values[1] is finite, but too large for float",
                     [&] { prepare<float>(exec, a); }));
  EXPECT_TRUE(throws(ErrorCode::overflow, "values[1]", [&] { p.update_values(exec, a); }));
  const Vector<double> y("y", 2);
  spmv(exec, 1, p, to_device<double>({1, 1}), 0, y);
  EXPECT_EQ(to_host(y), (Doubles{0.1F, inf}));
}

/// Large enough for the choices, and the longer tiles and pieces, that small matrices never reach.
void expect_large_matrix(HostMatrix a, const char* on_gpu, double most_memory,
                         const char* on_cpu = "native, cpu-sliced") {
  const DefaultExec exec;
  a.values = whole_numbers(a.values.size(), false, 1);
  const auto plain = on_device(a);
  const double csr_bytes =
      12.0 * static_cast<double>(plain.nnz()) + 4.0 * static_cast<double>(plain.rows());
  for (const Op op : {Op::normal, Op::transposed}) {
    const auto p = prepare(exec, adapted(plain, op));
    if (op == Op::normal) {
      EXPECT_TRUE(contains(p.describe(), detail::is_cpu<DefaultExec> ? on_cpu : on_gpu));
      EXPECT_LT(static_cast<double>(p.bytes()), most_memory * csr_bytes) << p.describe();
    }
    const Numbers x = whole_numbers(a.x_size(op), false, 2);
    const Doubles expected = narrowed<double>(reference_product(1, a, op, x, 0, {}));
    const Vector<double> y("y", a.y_size(op));
    spmv(exec, 1, p, to_device(narrowed<double>(x)), 0, y);
    EXPECT_TRUE(to_host(y) == expected) << p.describe();
    spmv(exec, -2, adapted(plain, op), to_device(narrowed<double>(x)), 3, y);
    EXPECT_TRUE(to_host(y) == expected) << "plain";
  }
}

TEST(PrepareLarge, CompressesAStencilsIndicesToRuns) {
  expect_large_matrix(stencil(64), "native, sliced", 0.8);
}

TEST(PrepareLarge, KeepsNearlyNoIndicesOfAStencilBeyondTheCaches) {
  if (!detail::is_cpu<DefaultExec>) GTEST_SKIP() << "only a CPU has stretches";
  const HostMatrix band = from_rows(300'000, 300'100, [](std::int64_t row) {
    std::vector<std::int64_t> columns(29);
    for (std::int64_t k = 0; k < 29; ++k) columns[k] = row + 3 * k;
    return columns;
  });
  expect_large_matrix(band, "", 0.67, "chosen because it is a large stencil");
}

TEST(PrepareLarge, CompressesTheIndicesOfBlocks) {
  expect_large_matrix(stencil(24, 3), "native, sliced", 0.92, "native, cpu-stretches");
}

TEST(PrepareLarge, BalancesSkewedRows) {
  expect_large_matrix(skewed(300000), "native, tiled", 1.15);
}

TEST(PrepareLarge, FindsPatchesUnderAPoorNumbering) {
  expect_large_matrix(shuffled(stencil(33, 3)), "of regrouped rows", 1.2);
}

TEST(PrepareLarge, KeepsHalfOfASymmetricStencil) {
  const DefaultExec exec;
  // Seven points keep four, and each value has an origin for updates.
  for (const auto& [pattern, most_memory] :
       {std::pair(stencil(76), 0.6), std::pair(stencil(38, 3), 0.63)}) {
    const auto a = on_device(pattern);
    overwrite(a.values(), narrowed<double>(whole_numbers(a.nnz(), false, 1)));
    const auto p = prepare(exec, symmetric(lower(a)));
    EXPECT_TRUE(contains(p.describe(), "half-"));
    EXPECT_LT(static_cast<double>(p.bytes()), most_memory * (12.0 * a.nnz() + 4.0 * a.rows()))
        << p.describe();
    const auto x = to_device(narrowed<double>(whole_numbers(a.rows(), false, 2)));
    const Vector<double> y("y", a.rows());
    spmv(exec, 1, p, x, 0, y);
    spmv(exec, -1, to_csr(exec, symmetric(lower(a))), x, 1, y);
    EXPECT_TRUE(to_host(y) == Doubles(a.rows())) << p.describe();
  }
}

TEST(UpdateValues, RefusesTheSameArraysInAnotherFormatOrOrderOfBlocks) {
  const DefaultExec exec;
  const auto a = on_device(small_matrix());
  auto p = prepare(exec, a);
  EXPECT_TRUE(throws(
      ErrorCode::invalid_pattern, "A is CSC, but the source of the prepared matrix is CSR",
      [&] { p.update_values(exec, CscMatrix(3, 3, a.offsets(), a.indices(), a.values())); }));
  const auto ell = to_ell(exec, a);
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "the values are 3 x 2, but the source was CSR",
                     [&] { p.update_values(exec, ell.values()); }));
  p = prepare(exec, ell);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "LayoutLeft", [&] {
    p.update_values(exec, Kokkos::View<double**, Kokkos::LayoutRight>("values", 3, 2));
  }));
  p = prepare(exec, to_bsr(exec, a, {3, 3, true}));
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "A is BSR (3 x 3 blocks, column-major)", [&] {
    p.update_values(exec, to_bsr(exec, a, {3, 3, false}));
  }));
}

}  // namespace
}  // namespace spalier::test::prepared_tests
