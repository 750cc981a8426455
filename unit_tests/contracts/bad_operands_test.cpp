// Operands that no call can use: null pointers, negative strides and enumerators without a name.
#include "support/device.hpp"
#include "support/expect_error.hpp"

#include <spalier/convert.hpp>
#include <spalier/diagonal.hpp>
#include <spalier/prepare.hpp>
#include <spalier/scale.hpp>
#include <spalier/sddmm.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmm.hpp>
#include <spalier/spmv.hpp>
#include <spalier/spsm.hpp>
#include <spalier/spsv.hpp>
#include <spalier/vector_operations.hpp>

namespace spalier::test {
namespace {

using Doubles = std::vector<double>;

template <class Exec>
class BadOperands : public testing::Test {
 protected:
  using Memory = typename Exec::memory_space;
  using Strided = Kokkos::View<double*, Kokkos::LayoutStride, Memory>;
  using Dense = Kokkos::View<double**, Kokkos::LayoutStride, Memory>;

  static Strided vector_at(double* first, std::ptrdiff_t stride) {
    return Strided(first, Kokkos::LayoutStride(3, static_cast<std::size_t>(stride)));
  }

  static Dense dense_at(double* first, std::ptrdiff_t stride) {
    return Dense(first, Kokkos::LayoutStride(3, static_cast<std::size_t>(stride), 1, 3));
  }

  /// Puts a vector of 3 entries, or the same as a column, in each place of each call.
  void expect_refusals(double* first, std::ptrdiff_t stride, const char* words) const {
    const Strided bad = vector_at(first, stride);
    const Dense bad_column = dense_at(first, stride);
    const Strided good = vector_at(memory_.data(), 1);
    const Strided other = vector_at(memory_.data() + 12, 1);
    const Dense column = dense_at(memory_.data(), 1);
    const auto p = prepare(exec_, a_);
    const auto t = prepare(exec_, lower(a_));
    const SparseVector v(3, to_device<int, Exec>({1}), to_device<double, Exec>({2}));
    const std::vector<std::function<void()>> calls{
        [&] { spmv(exec_, 1, a_, bad, 0, good); },
        [&] { spmv(exec_, 1, a_, good, 0, bad); },
        [&] { spmv(exec_, 1, a_, other, 1, bad, good); },
        [&] { spmv(exec_, 1, p, bad, 0, good); },
        [&] { spmv(exec_, 1, p, good, 0, bad); },
        [&] { spmm(exec_, 1, a_, bad_column, 0, column); },
        [&] { spmm(exec_, 1, p, column, 0, bad_column); },
        [&] { sddmm(exec_, 1, bad_column, transposed(column), 0, a_); },
        [&] { sddmm(exec_, 1, column, transposed(bad_column), 0, a_); },
        [&] { spsv(exec_, 1, lower(a_), bad, good); },
        [&] { spsv(exec_, 1, t, good, bad); },
        [&] { spsm(exec_, 1, t, bad_column, column); },
        [&] { spsm(exec_, 1, lower(a_), column, bad_column); },
        [&] { diagonal(exec_, a_, bad); },
        [&] { scale_rows(exec_, bad, a_); },
        [&] { scale_columns(exec_, bad, a_); },
        [&] { gather(exec_, bad, v); },
        [&] { scatter(exec_, v, bad); },
        [&] { axpby(exec_, 1, v, 1, bad); },
        [&] { rot(exec_, v, bad, 1, 1); },
        [&] { dotu(exec_, v, bad); },
        [&] { to_csr(exec_, bad_column); },
        [&] { to_dense(exec_, to_csr(exec_, column), bad_column); }};
    for (std::size_t k = 0; k < calls.size(); ++k)
      EXPECT_TRUE(throws(ErrorCode::invalid_value, words, calls[k])) << "call " << k;
    EXPECT_EQ(to_host(memory_), Doubles(15, 4));
    EXPECT_EQ(to_host(a_.values()), Doubles(3, 2));
  }

  Exec exec_;
  CsrMatrix<double, int, int, Memory> a_ =
      on_device<double, Exec>(from_dense({{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}));
  Vector<double, Exec> memory_ = to_device<double, Exec>(Doubles(15, 4));
};
TYPED_TEST_SUITE(BadOperands, Spaces, );

TYPED_TEST(BadOperands, ADenseOperandOnANullPointerIsRefused) {
  this->expect_refusals(nullptr, 1, "null");
}

TYPED_TEST(BadOperands, ANegativeStrideIsRefused) {
  this->expect_refusals(this->memory_.data() + 9, -1, "negative");
}

TYPED_TEST(BadOperands, AnArrayOnANullPointerIsRefused) {
  using Space = typename TypeParam::memory_space;
  const auto& a = this->a_;
  const Vector<int, TypeParam> no_offsets(static_cast<int*>(nullptr), 4);
  const Vector<int, TypeParam> no_indices(static_cast<int*>(nullptr), 3);
  const Vector<double, TypeParam> no_values(static_cast<double*>(nullptr), 3);
  using EllIndices = Kokkos::View<const int**, Kokkos::LayoutLeft, Space>;
  using EllValues = Kokkos::View<double**, Kokkos::LayoutLeft, Space>;
  using BatchValues = Kokkos::View<double**, Kokkos::LayoutRight, Space>;
  auto p = prepare(this->exec_, a);
  auto t = prepare(this->exec_, lower(a));
  const std::vector<std::function<void()>> calls{
      [&] { return CsrMatrix(3, 3, no_offsets, a.indices(), a.values()); },
      [&] { return CsrMatrix(3, 3, a.offsets(), no_indices, a.values()); },
      [&] { return CscMatrix(3, 3, a.offsets(), a.indices(), no_values); },
      [&] { return CooMatrix(3, 3, no_indices, a.indices(), a.values()); },
      [&] {
        return BsrMatrix(3, 3, Block{1, 1}, a.offsets(), a.indices(), no_values);
      },
      [&] {
        return EllMatrix(3, 3, EllIndices(a.indices().data(), 3, 1),
                         EllValues(no_values.data(), 3, 1));
      },
      [&] {
        return BatchedCsrMatrix(3, 3, a.offsets(), a.indices(),
                                BatchValues(no_values.data(), 1, 3));
      },
      [&] { return SparseVector(3, no_indices, a.values()); },
      [&] { return a.with_values(no_values); },
      [&] { p.update_values(this->exec_, no_values); },
      [&] { t.update_values(this->exec_, no_values); }};
  for (std::size_t k = 0; k < calls.size(); ++k)
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "null", calls[k])) << "call " << k;
}

TYPED_TEST(BadOperands, AnEnumeratorWithoutANameIsRefused) {
  const TypeParam exec;
  const auto& a = this->a_;
  const auto x = this->vector_at(this->memory_.data(), 1);
  const auto y = this->vector_at(this->memory_.data() + 3, 1);
  const auto is_refused = [](const char* words, const std::function<void()>& call) {
    return throws(ErrorCode::invalid_value, words, call);
  };
  const auto base = static_cast<Base>(2);
  const auto order = static_cast<Order>(9);
  EXPECT_TRUE(is_refused(
      "Base", [&] { return CsrMatrix(3, 3, a.offsets(), a.indices(), a.values(), base); }));
  EXPECT_TRUE(is_refused("Base", [&] { return SparseVector(3, a.indices(), a.values(), base); }));
  EXPECT_TRUE(is_refused("Order", [&] {
    return CooMatrix(3, 3, a.indices(), a.indices(), a.values(), Base::zero, order);
  }));
  EXPECT_TRUE(is_refused("Diagonal", [&] { lower(a, static_cast<Diagonal>(7)); }));
  EXPECT_TRUE(is_refused("Diagonal", [&] { upper(a, static_cast<Diagonal>(7)); }));
  Options options;
  options.base = base;
  EXPECT_TRUE(is_refused("Base", [&] { to_csr(exec, a, options); }));
  options = {static_cast<Backend>(7), ""};
  EXPECT_TRUE(is_refused("Backend", [&] { spmv(exec, 1, a, x, 0, y, options); }));
  EXPECT_TRUE(is_refused("Backend", [&] { prepare(exec, a, options); }));
  EXPECT_TRUE(is_refused("Backend", [&] { spsv(exec, 1, lower(a), x, y, options); }));
  EXPECT_TRUE(is_refused("Backend", [&] { spgemm(exec, 1, a, a, options); }));
  EXPECT_TRUE(is_refused("Backend", [&] { diagonal(exec, a, y, options); }));
}

TYPED_TEST(BadOperands, EntriesInAnEmptyShapeAreRefused) {
  const TypeParam exec;
  const auto zero = to_device<int, TypeParam>({0});
  const CooMatrix a(0, 1, zero, zero, to_device<double, TypeParam>({1}));
  const Vector<double, TypeParam> none("none", 0);
  const Vector<double, TypeParam> one("one", 1);

  const typename TestFixture::Dense no_rows(none.data(), Kokkos::LayoutStride(0, 1, 1, 1));
  const typename TestFixture::Dense one_row(one.data(), Kokkos::LayoutStride(1, 1, 1, 1));
  for (const auto& call : std::vector<std::function<void()>>{
           [&] { spmv(exec, 1, a, one, 0, none); },
           [&] { spmv(exec, 1, transposed(a), none, 0, one); },
           [&] { spmm(exec, 1, a, one_row, 0, no_rows); },
           [&] { sddmm(exec, 1, no_rows, one_row, 0, a); }, [&] { diagonal(exec, a, none); },
           [&] { scale_rows(exec, none, a); }})
    EXPECT_TRUE(throws(ErrorCode::invalid_pattern, "is 0 x 1, but has 1 entries", call));
}

TYPED_TEST(BadOperands, AFalsePromiseOfOrderChangesNoDiagonalAndNoProduct) {
  const auto a =
      on_device<double, TypeParam>({1, 2, {0, 2}, {1, 0}, {5, 7}}, Base::zero, Order::sorted);
  const auto y = to_device<double, TypeParam>({nan});
  diagonal(this->exec_, a, y);
  EXPECT_EQ(to_host(y), Doubles{7});
  spmv(this->exec_, 1, a, to_device<double, TypeParam>({1, 10}), 0, y);
  EXPECT_EQ(to_host(y), Doubles{57});
}

}  // namespace
}  // namespace spalier::test
