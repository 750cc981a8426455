// spsv, spsm and prepared triangles as a caller meets them: the Views that they take, the life of a
// prepared triangle, and the errors that they give.
#include "support/device.hpp"
#include "support/expect_error.hpp"
#include "support/methods.hpp"

#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/prepare.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsm.hpp>
#include <spalier/spsv.hpp>

namespace spalier::test::solve_tests {
namespace {

using Doubles = std::vector<double>;
using ByRows = Kokkos::View<double**, Kokkos::LayoutRight>;
using ByColumns = Kokkos::View<double**, Kokkos::LayoutLeft>;

/// Its lower triangle takes [1, 2, 3] to [2, 9, 30], and the transpose of that to [4, 17, 24].
HostMatrix factor() { return from_dense({{2, 7, 0}, {1, 4, 0}, {0, 3, 8}}); }

class SolveInterface : public testing::Test {
 protected:
  /// Runs `check` on the plain triangle and on the prepared one.
  template <class Check>
  void on_both(const Check& check) const {
    check(lower(a_));
    check(prepare(exec_, lower(a_)));
  }

  template <class T>
  Doubles solution(const T& triangle, const Doubles& b = {2, 9, 30}) const {
    const Vector<double> x("x", b.size());
    spsv(exec_, 1, triangle, to_device(b), x);
    return to_host(x);
  }

  template <class View>
  static View dense(int rows, int cols, const Doubles& memory) {
    View view("dense", rows, cols);
    overwrite(Vector<double>(view.data(), view.size()), memory);
    return view;
  }

  DefaultExec exec_;
  CsrMatrix<double> a_ = on_device(factor());
  Vector<double> b_ = to_device<double>({2, 9, 30});
  Vector<double> x_ = to_device<double>({9, 9, 9});
  const Doubles answer_{1, 2, 3};
};

TEST_F(SolveInterface, TakesViewsOfEitherLayoutAndATransposedOutput) {
  on_both([&](const auto& t) {
    const ByRows b = dense<ByRows>(3, 2, {2, 4, 9, 18, 30, 60});
    const ByColumns x("x", 3, 2);
    spsm(exec_, 1, t, b, x);
    EXPECT_EQ(to_host(x), (Doubles{1, 2, 3, 2, 4, 6}));
    const ByRows wide("wide", 2, 3);
    spsm(exec_, -1, t, b, transposed(wide));
    EXPECT_EQ(to_host(wide), (Doubles{-1, -2, -3, -2, -4, -6}));
  });
}

TEST_F(SolveInterface, TakesConstAndUnmanagedViews) {
  using Traits = Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::RandomAccess>;
  const Kokkos::View<const double*, Kokkos::LayoutLeft, DefaultExec, Traits> b = b_;
  const Kokkos::View<const double*, DefaultExec::memory_space, Traits> values = a_.values();
  spsv(exec_, 2.0F, lower(a_.with_values(values)), b, x_);
  EXPECT_EQ(to_host(x_), (Doubles{2, 4, 6}));
  PreparedTriangle<double> p = prepare(exec_, lower(a_.with_values(values)));
  p.update_values(exec_, values);
  spsv(exec_, 1L, p, b, x_);
  EXPECT_EQ(to_host(x_), answer_);
}

TEST_F(SolveInterface, TakesDisjointPartsOfOneView) {
  on_both([&](const auto& t) {
    const ByRows by_rows = dense<ByRows>(3, 2, {2, 0, 9, 0, 30, 0});
    spsv(exec_, 1, t, Kokkos::subview(by_rows, Kokkos::ALL, 0),
         Kokkos::subview(by_rows, Kokkos::ALL, 1));
    EXPECT_EQ(to_host(by_rows), (Doubles{2, 1, 9, 2, 30, 3}));

    const auto by_columns = dense<ByColumns>(6, 2, {2, 9, 30, 0, 0, 0, 4, 18, 60, 0, 0, 0});
    spsm(exec_, 1, t, Kokkos::subview(by_columns, std::pair(0, 3), Kokkos::ALL),
         Kokkos::subview(by_columns, std::pair(3, 6), Kokkos::ALL));
    EXPECT_EQ(to_host(by_columns), (Doubles{2, 9, 30, 1, 2, 3, 4, 18, 60, 2, 4, 6}));
  });
}

TEST_F(SolveInterface, SolvesInPlaceOnlyIfEachElementKeepsItsPosition) {
  on_both([&](const auto& t) {
    const ByRows v = dense<ByRows>(3, 3, {2, 4, 6, 9, 18, 27, 30, 60, 90});
    const Doubles before = to_host(v);
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "spsm: X shares memory with B",
                       [&] { spsm(exec_, 1, t, transposed(v), v); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "shares memory", [&] {
      spsm(exec_, 1, t, Kokkos::subview(v, Kokkos::ALL, std::pair(0, 2)),
           Kokkos::subview(v, Kokkos::ALL, std::pair(1, 3)));
    }));
    // The same first element, with another stride.
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "spsv: x shares memory with b", [&] {
      spsv(exec_, 1, t, Kokkos::subview(v, 0, Kokkos::ALL), Kokkos::subview(v, Kokkos::ALL, 0));
    }));
    EXPECT_EQ(to_host(v), before);
    spsm(exec_, 1, t, transposed(ByColumns(v.data(), 3, 3)), v);
    EXPECT_EQ(to_host(v), (Doubles{1, 2, 3, 2, 4, 6, 3, 6, 9}));
  });
}

TEST_F(SolveInterface, RefusesAnOutputThatSharesAnElementWithAnotherInput) {
  const Vector<double> four = to_device<double>({1, 2, 3, 4});
  const auto head = Kokkos::subview(four, std::pair(0, 3));
  const auto tail = Kokkos::subview(four, std::pair(1, 4));
  on_both([&](const auto& t) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "with b", [&] { spsv(exec_, 1, t, head, tail); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "with alpha",
                       [&] { spsv(exec_, Kokkos::subview(four, 2), t, b_, tail); }));
  });
  const auto values = Kokkos::subview(a_.values(), std::pair(3, 6));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "with the triangle's matrix",
                     [&] { spsv(exec_, 1, lower(a_), b_, values); }));
  EXPECT_EQ(to_host(four), (Doubles{1, 2, 3, 4}));
  EXPECT_EQ(solution(lower(a_)), answer_);
  // A prepared triangle is a copy, so its source is free to be overwritten.
  spsv(exec_, 1, prepare(exec_, lower(a_)), b_, values);
  EXPECT_EQ(to_host(values), answer_);
}

TEST_F(SolveInterface, RefusesAnOutputWhoseEntriesShareMemory) {
  const Kokkos::View<double**, Kokkos::LayoutStride> x(x_.data(), Kokkos::LayoutStride(3, 1, 2, 0));
  on_both([&](const auto& t) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "its entries share memory",
                       [&] { spsm(exec_, 1, t, ByRows("b", 3, 2), x); }));
  });
  EXPECT_EQ(to_host(x_), Doubles(3, 9));
}

TEST_F(SolveInterface, NamesBothShapesWhenTheyDoNotFit) {
  const Vector<double> four("four", 4);
  const ByRows b("b", 3, 2);
  const ByRows wide("wide", 2, 4);
  const ByRows x(x_.data(), 3, 1);
  const auto refuses = [](const char* message, const std::function<void()>& call) {
    return throws(ErrorCode::invalid_size, message, call);
  };
  on_both([&](const auto& t) {
    EXPECT_TRUE(refuses("spsv: the triangle is 3 x 3, but b has 4 entries (expected 3)",
                        [&] { spsv(exec_, 1, t, four, x_); }));
    EXPECT_TRUE(refuses("spsv: the triangle is 3 x 3, but x has 4 entries (expected 3)",
                        [&] { spsv(exec_, 0, t, b_, four); }));
    EXPECT_TRUE(refuses("spsm: the triangle is 3 x 3, but transposed(B) is 4 x 2 (expected 3 rows)",
                        [&] { spsm(exec_, 1, t, transposed(wide), b); }));
    EXPECT_TRUE(refuses("spsm: the triangle is 3 x 3, but transposed(X) is 4 x 2 (expected 3 rows)",
                        [&] { spsm(exec_, 1, t, b, transposed(wide)); }));
    EXPECT_TRUE(refuses("spsm: B is 3 x 2, but X is 3 x 1 (expected the same)",
                        [&] { spsm(exec_, 1, t, b, x); }));
  });
  // The extra columns of a matrix are no part of its triangle.
  EXPECT_TRUE(refuses("the triangle is 2 x 2, but b has 3 entries", [&] {
    spsv(exec_, 1, lower(on_device(from_dense({{1, 0, 2}, {0, 3, 0}}))), b_, x_);
  }));
  EXPECT_EQ(to_host(x_), Doubles(3, 9));
}

TEST_F(SolveInterface, RefusesAScalarViewWithoutMemory) {
  on_both([&](const auto& t) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "alpha is a View without memory",
                       [&] { spsv(exec_, Kokkos::View<double>(), t, b_, x_); }));
  });
}

TEST_F(SolveInterface, NeedsADiagonalAndIsContentWithThatAlone) {
  const auto strict = lower(a_, Diagonal::none);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "Diagonal::none", [&] { solution(strict); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "Diagonal::none", [&] { prepare(exec_, strict); }));
  EXPECT_EQ(solution(lower(upper(a_)), {2, 8, 24}), answer_);
  const auto p = prepare(exec_, upper(lower(a_)));
  EXPECT_EQ(solution(p, {2, 8, 24}), answer_);
  EXPECT_EQ(p.levels(), 1);
  EXPECT_EQ(solution(lower(upper(a_, Diagonal::unit)), answer_), answer_);
}

TEST_F(SolveInterface, ReadsTheLiveArraysOfAPlainMatrix) {
  const Vector<int> indices = to_device<int>({0, 0, 1, 1, 2});
  const CsrMatrix a(3, 3, to_device<int>({0, 1, 3, 5}), indices, to_device<double>({2, 1, 4, 3, 8}),
                    Base::zero, Order::sorted);
  EXPECT_EQ(solution(lower(a)), answer_);
  overwrite(indices, {0, 0, 1, 0, 2});
  EXPECT_EQ(solution(lower(a), {2, 9, 27}), answer_);
}

TEST_F(SolveInterface, ExplainsOptionsThatItCannotMeet) {
  const auto fails = [&](ErrorCode code, const char* words, const char* algorithm,
                         Backend backend) {
    Options options = with_algorithm(algorithm);
    options.backend = backend;
    const auto plain = throws(code, words, [&] { spsv(exec_, 1, lower(a_), b_, x_, options); });
    return plain ? throws(code, words, [&] { prepare(exec_, lower(a_), options); }) : plain;
  };
  constexpr ErrorCode invalid = ErrorCode::invalid_value;
  EXPECT_TRUE(fails(invalid, "\"sliced\" is for a matrix", "sliced", Backend::automatic));
  EXPECT_TRUE(fails(invalid, "polled, level-by-level", "row-groups", Backend::automatic));
  EXPECT_TRUE(fails(invalid, "does not belong to Backend::vendor", "polled", Backend::vendor));
  if (!detail::is_cpu<DefaultExec>) {
    EXPECT_TRUE(fails(invalid, "runs only on a CPU", "cpu-steps", Backend::automatic));
  }
  if (!detail::Vendor<DefaultExec>::exists) {
    EXPECT_TRUE(fails(ErrorCode::not_supported, "no vendor's library", "", Backend::vendor));
  }
  Options options = with_algorithm("polled");
  EXPECT_TRUE(
      throws(invalid, "is for triangular solves", [&] { spmv(exec_, 1, a_, b_, 0, x_, options); }));
  EXPECT_TRUE(throws(invalid, "is for triangular solves", [&] { prepare(exec_, a_, options); }));
  options.columns = 0;
  EXPECT_TRUE(throws(invalid, "columns is 0", [&] { prepare(exec_, lower(a_), options); }));
  EXPECT_EQ(to_host(x_), Doubles(3, 9));
}

TEST_F(SolveInterface, APreparedTriangleIsACopyThatOutlivesItsSource) {
  std::vector<std::string> algorithms =
      automatic_and_names(detail::solve::algorithms::table, detail::is_cpu<DefaultExec>);
  if (const auto* const vendor = vendor_of())
    algorithms.emplace_back(vendor->solve_algorithms.front().name);
  for (const std::string& algorithm : algorithms) {
    // Sorted and nothing but the triangle, so that there is no other reason to copy it.
    const Vector<int> offsets = to_device<int>({0, 1, 3, 5});
    const Vector<int> indices = to_device<int>({0, 0, 1, 1, 2});
    Vector<double> values = to_device<double>({2, 1, 4, 3, 8});
    auto p =
        prepare(exec_, lower(CsrMatrix(3, 3, offsets, indices, values, Base::zero, Order::sorted)),
                with_algorithm(algorithm));
    EXPECT_EQ(values.use_count(), 1) << algorithm;
    overwrite(offsets, {0, 0, 0, 0});
    overwrite(indices, {0, 0, 0, 0, 0});
    overwrite(values, {0, 0, 0, 0, 0});
    values = {};
    EXPECT_EQ(solution(p), answer_) << algorithm;
    p.update_values(exec_, to_device<double>({4, 2, 8, 6, 16}));
    EXPECT_EQ(solution(p), (Doubles{0.5, 1, 1.5})) << algorithm;
  }
}

TEST_F(SolveInterface, APreparedTriangleMovesAndLeavesAnEmptyOneThatThrows) {
  using Prepared = PreparedTriangle<double>;
  static_assert(!std::is_copy_constructible_v<Prepared> && !std::is_copy_assignable_v<Prepared> &&
                std::is_nothrow_move_constructible_v<Prepared> &&
                std::is_nothrow_move_assignable_v<Prepared>);
  std::vector<Prepared> held(3);
  held[0] =
      prepare(exec_, lower(on_device(from_dense({{2, 7, 0, 1}, {1, 4, 0, 1}, {0, 3, 8, 1}}))));
  held[2] = std::move(held[0]);
  EXPECT_EQ(solution(held[2]), answer_);
  EXPECT_FALSE(held[2].empty());
  EXPECT_GT(held[2].bytes(), 0U);
  EXPECT_EQ(std::tuple(held[2].rows(), held[2].cols(), held[2].levels()), std::tuple(3, 3, 3));
  held.pop_back();
  for (Prepared& p : held) {
    EXPECT_TRUE(p.empty());
    EXPECT_EQ(std::tuple(p.rows(), p.cols(), p.levels(), p.bytes()), std::tuple(0, 0, 0, 0U));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "is empty", [&] { solution(p); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "is empty",
                       [&] { spsm(exec_, 1, p, ByRows(), ByRows()); }));
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "is empty", [&] { p.update_values(exec_, a_); }));
  }
}

TEST_F(SolveInterface, APreparedTriangleKeepsItsTransposeOnlyWhenAsked) {
  const auto alone = prepare(exec_, lower(a_));
  for (const Op op : {Op::transposed, Op::adjoint}) {
    EXPECT_TRUE(throws(ErrorCode::not_supported, "Options::with_transpose",
                       [&] { spsv(exec_, 1, adapted(alone, op), b_, x_); }));
  }
  EXPECT_EQ(to_host(x_), Doubles(3, 9));
  EXPECT_EQ(solution(conjugated(alone)), answer_);
  EXPECT_EQ(solution(transposed(adjoint(alone))), answer_);
  Options options;
  options.with_transpose = true;
  const auto both = prepare(exec_, lower(a_), options);
  EXPECT_EQ(solution(transposed(both), {4, 17, 24}), answer_);
  EXPECT_GT(both.bytes(), alone.bytes());
}

TEST_F(SolveInterface, AnUpdateRefusesAnotherPatternAndKeepsTheOldValues) {
  auto p = prepare(exec_, lower(a_));
  const auto refuses = [&](ErrorCode code, const HostMatrix& other) {
    return throws(code, "update_values: ", [&] { p.update_values(exec_, on_device(other)); });
  };
  HostMatrix doubled = factor();
  for (Number& value : doubled.values) value *= 2;
  HostMatrix other = doubled;
  std::swap(other.indices[2], other.indices[3]);
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, other));
  other = doubled;
  other.indices[1] = 2;  // outside the triangle
  EXPECT_TRUE(refuses(ErrorCode::invalid_pattern, other));
  other = doubled;
  other.cols = 4;
  EXPECT_TRUE(refuses(ErrorCode::invalid_size, other));
  EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "A is CSC", [&] {
    p.update_values(exec_,
                    CscMatrix(3, 3, a_.offsets(), a_.indices(), on_device(doubled).values()));
  }));
  // The values are those of the whole matrix, not of its triangle.
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "5 values (expected 6)",
                     [&] { p.update_values(exec_, to_device(Doubles(5, 1))); }));
  EXPECT_EQ(solution(p), answer_);

  // The base and the offsets' type are no part of the pattern.
  p.update_values(exec_, on_device<double, DefaultExec, int, std::size_t>(doubled, Base::one));
  EXPECT_EQ(solution(p), (Doubles{0.5, 1, 1.5}));
}

TEST_F(SolveInterface, ACopyInFloatChecksTheRangeAndThePivotsOfItsTriangleAlone) {
  overwrite(a_.values(), {2, 1e300, 0.1, 4, 3, 8});
  auto p = prepare<float>(exec_, lower(a_));
  static_assert(std::is_same_v<decltype(p), PreparedTriangle<float>>);
  // The unknowns keep the precision of the vectors.
  const Doubles b{2, double{0.1F} + 0x1p-38, 0};
  const Doubles x{1, 0x1p-40, -0x3p-43};
  EXPECT_EQ(solution(p, b), x);

  const auto refuses = [&](ErrorCode code, const char* words, const Doubles& values) {
    overwrite(a_.values(), values);
    EXPECT_TRUE(throws(code, words, [&] { prepare<float>(exec_, lower(a_)); }));
    EXPECT_TRUE(throws(code, words, [&] { p.update_values(exec_, a_); }));
    EXPECT_TRUE(throws(code, words, [&] { p.update_values(exec_, a_.values()); }));
    EXPECT_EQ(solution(p, b), x);
  };
  refuses(ErrorCode::overflow, "too large for float", {1, 1, 1, 1, -1e39, 1});
  refuses(ErrorCode::overflow, "too large for float", {1, 1, 1, 1e39, 1, 1});
  refuses(ErrorCode::singular, "the pivot of row 1 is zero", {1, 1, 1, 1e-60, 1, 1});

  overwrite(a_.values(), {1e300, 1e300, 1, 1e-60, 3, 1e300});
  p = prepare<float>(exec_, lower(a_, Diagonal::unit));
  p.update_values(exec_, a_);
  EXPECT_EQ(solution(p, {1, 3, 9}), answer_);
}

TEST_F(SolveInterface, TheRightHandSideMayBeOfAnotherTypeThanTheSolution) {
  const Vector<float> b = to_device<float>({2, 9, 30});
  on_both([&](const auto& t) {
    spsv(exec_, 1 + 0x1p-40, t, b, x_);
    EXPECT_EQ(to_host(x_), (Doubles{1 + 0x1p-40, 2 + 0x2p-40, 3 + 0x3p-40}));
  });
}

}  // namespace
}  // namespace spalier::test::solve_tests
