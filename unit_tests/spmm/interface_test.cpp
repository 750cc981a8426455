// spmm as a caller meets it: the Views that it takes, and the errors that it gives.
#include "support/dense_calls.hpp"
#include "support/expect_error.hpp"

#include <spalier/prepare.hpp>
#include <spalier/spmm.hpp>

namespace spalier::test::spmm_tests {
namespace {

using namespace dense_calls;

class SpmmCalls : public DenseCalls {
 protected:
  /// Runs `check` on the plain matrix and on the prepared one.
  template <class Check>
  void on_both(const Check& check) const {
    Options options;
    options.columns = 2;
    options.with_transpose = true;
    check(a_);
    check(prepare(exec_, a_, options));
  }
};

TEST_F(SpmmCalls, TakesTheSparseMatrixOnEitherSide) {
  on_both([&](const auto& a) {
    spmm(exec_, 1, a, b_, 0, c_);
    EXPECT_EQ(to_host(c_), product_);
    const Matrix wide("wide", 2, 3);
    spmm(exec_, 1, transposed(b_), a, 0, wide);
    EXPECT_EQ(to_host(wide), (Doubles{1, 9, 14, 4, 18, 32}));
    spmm(exec_, 1, adjoint(b_), transposed(a), -1, wide, {});
    EXPECT_EQ(to_host(wide), (Doubles{6, -9, 4, 12, -18, 7}));
  });
}

TEST_F(SpmmCalls, TakesConstUnmanagedAndFixedSizeViews) {
  using Traits = Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::RandomAccess>;
  const Kokkos::View<const double* [2], Right, Traits> b(b_.data(), 3);
  const Kokkos::View<double**, Left> c("c", 3, 2);
  spmm(exec_, 2.0F, CsrMatrix<const double>(a_), b, 0L, c);
  EXPECT_EQ(to_host(c), (Doubles{14, 0, 36, 32, 0, 78}));
}

TEST_F(SpmmCalls, FlattensLeadingDimensionsWithTheLastFastest) {
  const Stack three("three", 2, 3, 2);
  spmm(exec_, 1, batch_, b_, 0, three);
  EXPECT_EQ(to_host(three), (Doubles{7, 16, 0, 0, 18, 39, 14, 32, 0, 0, 36, 78}));

  // Member (i, 0, j, 0, 0, k) of a column-major View is number 4 i + 2 j + k, and lies at i + 2 j +
  // 4 k.
  const BatchedCsrMatrix numbers(1, 1, to_device<int>({0, 1}), to_device<int>({0}),
                                 view_of({0, 1, 2, 3, 4, 5, 6, 7}, 8, 1));
  const Kokkos::View<double********, Left> eight("eight", 2, 1, 2, 1, 1, 2, 1, 1);
  spmm(exec_, 1, numbers, view_of({1}, 1, 1), 0, eight);
  EXPECT_EQ(to_host(eight), (Doubles{0, 4, 2, 6, 1, 5, 3, 7}));
  const Stack squares("squares", 8, 1, 1);
  spmm(exec_, 1, eight, numbers, 0, squares);
  EXPECT_EQ(to_host(squares), (Doubles{0, 1, 4, 9, 16, 25, 36, 49}));
}

TEST_F(SpmmCalls, TakesDisjointPartsOfOneView) {
  const std::pair first(0, 2);
  const std::pair second(2, 4);
  on_both([&](const auto& a) {
    const Matrix by_rows = view_of({1, 4, 9, 9, 2, 5, 9, 9, 3, 6, 9, 9}, 3, 4);
    spmm(exec_, 1, a, Kokkos::subview(by_rows, Kokkos::ALL, first), 0,
         Kokkos::subview(by_rows, Kokkos::ALL, second));
    EXPECT_EQ(to_host(by_rows), (Doubles{1, 4, 7, 16, 2, 5, 0, 0, 3, 6, 18, 39}));

    const auto by_columns =
        view_of<Kokkos::View<double**, Left>>({1, 2, 3, 9, 9, 9, 4, 5, 6, 9, 9, 9}, 6, 2);
    spmm(exec_, 1, a, Kokkos::subview(by_columns, std::pair(0, 3), Kokkos::ALL), 0,
         Kokkos::subview(by_columns, std::pair(3, 6), Kokkos::ALL));
    EXPECT_EQ(to_host(by_columns), (Doubles{1, 2, 3, 7, 0, 18, 4, 5, 6, 16, 0, 39}));
  });
  const auto stack = view_of<Stack>({1, 9, 2, 9, 3, 9, 1, 9, 1, 9, 1, 9}, 2, 3, 2);
  const auto column = [&](int j) {
    return Kokkos::subview(stack, Kokkos::ALL, Kokkos::ALL, std::pair(j, j + 1));
  };
  spmm(exec_, 1, batch_, column(0), 0, column(1));
  EXPECT_EQ(to_host(stack), (Doubles{1, 7, 2, 0, 3, 18, 1, 6, 1, 0, 1, 14}));
}

TEST_F(SpmmCalls, ResidualFormTakesZAsBOrAsC) {
  on_both([&](const auto& a) {
    spmm(exec_, -1, a, b_, 1, b_, c_);
    EXPECT_EQ(to_host(c_), (Doubles{-6, -12, 2, 5, -15, -33}));
    spmm(exec_, 1, a, b_, 1, c_, c_, {});
    EXPECT_EQ(to_host(c_), to_host(b_));
  });
}

TEST_F(SpmmCalls, RefusesAnOutputThatSharesAnElementWithAnInput) {
  const Vector<double> memory = to_device(Doubles(12, 9));
  const auto at = [&](int first) { return Matrix(memory.data() + first, 3, 2); };
  const auto overlaps = [](const char* words, const std::function<void()>& call) {
    return throws(ErrorCode::invalid_value, words, call);
  };
  on_both([&](const auto& a) {
    EXPECT_TRUE(
        overlaps("spmm: C shares memory with B", [&] { spmm(exec_, 1, a, at(0), 0, at(0)); }));
    EXPECT_TRUE(overlaps("with B", [&] { spmm(exec_, 1, a, at(0), 0, at(5)); }));
    EXPECT_TRUE(overlaps("with Z", [&] { spmm(exec_, 1, a, b_, 1, at(1), at(0)); }));
  });
  const Kokkos::View<double> inside(memory.data() + 3);
  EXPECT_TRUE(overlaps("with alpha", [&] { spmm(exec_, inside, a_, b_, 0, at(0)); }));
  EXPECT_TRUE(overlaps("with beta", [&] { spmm(exec_, 1, a_, b_, inside, at(0)); }));
  EXPECT_TRUE(overlaps("with the sparse matrix", [&] {
    spmm(exec_, 1, a_.with_values(Vector<double>(memory.data() + 5, 4)), b_, 0, at(0));
  }));
  // Z has C's elements, in other places.
  const Kokkos::View<double**, Left> by_columns(memory.data(), 3, 2);
  EXPECT_TRUE(overlaps("with Z", [&] { spmm(exec_, 1, a_, b_, 1, by_columns, at(0)); }));

  // In a batch, only the last members meet.
  const Stack stack(memory.data(), 2, 3, 1);
  EXPECT_TRUE(overlaps("with B",
                       [&] { spmm(exec_, 1, batch_, Matrix(memory.data() + 5, 3, 1), 0, stack); }));
  EXPECT_TRUE(overlaps("with the sparse matrix", [&] {
    spmm(exec_, 1, batch_.with_values(Matrix(memory.data(), 2, 4)), Matrix(b_.data(), 3, 1), 0,
         Stack(memory.data() + 6, 2, 3, 1));
  }));
  // A broadcast Z is read after C's first member is written.
  EXPECT_TRUE(overlaps("with Z", [&] {
    spmm(exec_, 1, batch_, Matrix(b_.data(), 3, 1), 1, Matrix(memory.data(), 3, 1), stack);
  }));
  EXPECT_EQ(to_host(memory), Doubles(12, 9));
}

TEST_F(SpmmCalls, RefusesAnOutputWhoseEntriesShareMemory) {
  const Vector<double> memory = to_device(Doubles(12, 9));
  using Strided = Kokkos::View<double***, Kokkos::LayoutStride>;
  for (const auto& layout :
       {Kokkos::LayoutStride(2, 6, 3, 1, 2, 2), Kokkos::LayoutStride(2, 4, 3, 2, 2, 1)}) {
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "share memory",
                       [&] { spmm(exec_, 1, batch_, b_, 0, Strided(memory.data(), layout)); }));
  }
  EXPECT_EQ(to_host(memory), Doubles(12, 9));
}

TEST_F(SpmmCalls, NamesBothShapesWhenTheyDoNotFit) {
  const auto misfits = [](const char* words, const std::function<void()>& call) {
    return throws(ErrorCode::invalid_size, words, call);
  };
  const Matrix square("square", 2, 2);
  const Matrix wide("wide", 2, 3);
  const auto oblong = on_device(from_dense({{1, 0, 2}, {0, 3, 0}}));
  EXPECT_TRUE(misfits("the triangle of A is 2 x 2 (the leading square of 2 x 3), but B is 3 x 2",
                      [&] { spmm(exec_, 1, lower(oblong), b_, 0, square); }));
  on_both([&](const auto& a) {
    EXPECT_TRUE(misfits("spmm: A is 3 x 3, but B is 2 x 2 (expected 3 rows)",
                        [&] { spmm(exec_, 1, a, square, 0, c_); }));
    EXPECT_TRUE(
        misfits("but C is 2 x 2 (expected 3 x 2)", [&] { spmm(exec_, 1, a, b_, 0, square); }));
    EXPECT_TRUE(misfits("Z is 2 x 3", [&] { spmm(exec_, 1, a, b_, 1, wide, c_); }));
    EXPECT_TRUE(misfits("A is 3 x 2, but B is 3 x 3", [&] { spmm(exec_, 1, b_, a, 0, c_); }));
  });
  EXPECT_TRUE(misfits("transposed(B) is 3 x 4, but C is 3 x 2",
                      [&] { spmm(exec_, 1, a_, transposed(Matrix("b", 4, 3)), 0, c_); }));

  const Stack two("two", 2, 3, 2);
  const Stack three("three", 3, 3, 2);
  EXPECT_TRUE(misfits("C is a batch of 1, but A is a batch of 2",
                      [&] { spmm(exec_, 1, batch_, b_, 0, c_); }));
  EXPECT_TRUE(misfits("A is a batch of 2 (expected 3 or 1)",
                      [&] { spmm(exec_, 1, batch_, b_, 0, three); }));
  EXPECT_TRUE(misfits("B is a batch of 3", [&] { spmm(exec_, 1, batch_, three, 0, two); }));
  EXPECT_TRUE(misfits("Z is a batch of 3", [&] { spmm(exec_, 1, batch_, b_, 1, three, two); }));
  EXPECT_EQ(to_host(c_), Doubles(6, 9));
}

TEST_F(SpmmCalls, APreparedMatrixNeedsItsTransposeOnlyToReadItByRows) {
  const auto p = prepare(exec_, a_);
  const Matrix wide("wide", 2, 3);
  EXPECT_TRUE(throws(ErrorCode::not_supported, "with_transpose",
                     [&] { spmm(exec_, 1, transposed(p), b_, 0, c_); }));
  EXPECT_TRUE(throws(ErrorCode::not_supported, "with_transpose",
                     [&] { spmm(exec_, 1, transposed(b_), p, 0, wide); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "the prepared matrix is empty",
                     [&] { spmm(exec_, 1, PreparedMatrix<double>(), b_, 0, c_); }));
  EXPECT_EQ(to_host(c_), Doubles(6, 9));
  spmm(exec_, 1, transposed(b_), transposed(p), 0, wide);
  EXPECT_EQ(to_host(wide), (Doubles{7, 0, 18, 16, 0, 39}));
}

TEST_F(SpmmCalls, PrepareTunesForManyColumns) {
  Options options;
  options.columns = 8;
  EXPECT_TRUE(contains(prepare(exec_, on_device(stencil(6, 3)), options).describe(),
                       detail::is_cpu<DefaultExec> ? "cpu-rows" : "bundled"));
}

TEST_F(SpmmCalls, ReadsTheLiveArraysOfAPlainMatrix) {
  const auto indices = to_device<int>({0, 1, 2});
  const CsrMatrix identity(3, 3, to_device<int>({0, 1, 2, 3}), indices,
                           to_device<double>({1, 1, 1}), Base::zero, Order::sorted);
  spmm(exec_, 1, identity, b_, 0, c_);
  EXPECT_EQ(to_host(c_), to_host(b_));
  overwrite(indices, {1, 2, 0});
  spmm(exec_, 1, identity, b_, 0, c_);
  EXPECT_EQ(to_host(c_), (Doubles{2, 5, 3, 6, 1, 4}));
}

}  // namespace
}  // namespace spalier::test::spmm_tests
