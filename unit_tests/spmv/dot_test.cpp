// spmv_dot with every algorithm and format.
#include "harness.hpp"
#include "support/random_patterns.hpp"

namespace spalier::test::spmv_tests {
namespace {

class SpmvDot : public Products {
 protected:
  /// With whole numbers, the dot product is exact in any order.
  static void expect_dot(const HostStored& a, const Method& method, const Product& product,
                         Partner partner) {
    if (!harness().takes(method, a, product)) return;
    SCOPED_TRACE(testing::Message() << method << "; partner " << static_cast<int>(partner));
    const Numbers y = expected_of(a.entries(), product);
    const Numbers w = partner == Partner::x ? product.x
                      : partner == Partner::y
                          ? y
                          : whole_numbers(y.size(), harness().complex_vectors, 7);
    Number expected = 0;
    for (std::size_t i = 0; i < y.size(); ++i) expected += std::conj(w[i]) * y[i];
    const auto subject = harness().load(a, method);
    // The second call finds what the first has left in the workspace.
    for (int call = 0; call < 2; ++call) {
      const auto [found, dot] = subject->multiply_and_dot(product, partner, w);
      EXPECT_TRUE(are_equal(found, y, harness().as_y));
      EXPECT_TRUE(are_equal({dot}, {expected}, harness().as_y));
    }
  }

  Dice dice_{1};
};

LABELLED_TEST_P(SpmvDot, EveryShapeGivesTheExactDotProduct, "lengthy") {
  for (const Shape& shape : awkward_shapes()) {
    SCOPED_TRACE(shape.name);
    const HostMatrix a = with_whole_values(shape.matrix);
    for (const Method& method : harness().methods())
      expect_dot(csr(a), method, whole_product(a, Op::normal),
                 dice_.toss() ? Partner::y : Partner::apart);
  }
}

LABELLED_TEST_P(SpmvDot, ALargeProductLeavesItsSumsToASecondLaunch, "lengthy") {
  if (harness().is_cpu) GTEST_SKIP() << "a CPU has no launches";
  constexpr std::int64_t rows = 270'000;
  const HostMatrix a =
      with_whole_values(from_rows(rows, rows, [](std::int64_t row) { return Integers{row}; }));
  for (const Method& method : harness().methods())
    expect_dot(csr(a), method, whole_product(a, Op::normal), Partner::x);
}

LABELLED_TEST_P(SpmvDot, RandomCallsGiveTheExactDotProduct, "random") {
  for_each_seed(dice_, [&] {
    const std::int64_t rows = border_size(dice_, 700);
    const HostMatrix pattern = with_whole_values(
        random_pattern(dice_, rows, dice_.toss() ? rows : border_size(dice_, 700), 4000));
    const HostStored a =
        store(pattern, dice_.toss() ? Storage{Format::csr} : random_storage(dice_, pattern));
    Product product =
        whole_product(a.entries(), dice_.toss() ? Op::normal : all_ops[dice_.below(4)]);
    product.layout = static_cast<Layout>(dice_.below(3));
    product.scalars = dice_.toss() ? Scalars::by_value : Scalars::in_views;
    if (dice_.below(4) == 0) product.alpha = 0;
    if (dice_.toss()) product.beta = 0;
    expect_dot(a,
               dice_.among(a.format == Format::csr ? harness().methods()
                                                   : harness().methods_for(a.format)),
               product, static_cast<Partner>(dice_.below(a.rows == a.cols ? 3 : 2)));
  });
}

LABELLED_TEST_P(SpmvDot, SplitRowsLeaveTheBitsTheSameOnEveryRun, "threads lengthy") {
  HostMatrix a = skewed(6000);
  a.values = rough_numbers(a.values.size(), harness().complex_matrix, 4);
  const Product product{rough_numbers(a.cols, harness().complex_vectors, 5), Numbers(a.rows, nan)};
  for (const Method& method : harness().methods()) {
    if (method.is_vendor()) continue;
    const auto subject = harness().load(csr(a), method);
    const Number first = subject->multiply_and_dot(product, Partner::y, {}).second;
    for (int run = 0; run < 5; ++run)
      ASSERT_EQ(subject->multiply_and_dot(product, Partner::y, {}).second, first) << method;
  }
}

std::vector<const Harness*> harnesses_with_dot() {
  std::vector<const Harness*> chosen;
  for (const Harness* harness : harnesses_named<Harness>()) {
    if (harness->has_dot()) chosen.push_back(harness);
  }
  return chosen;
}

SPALIER_TEST_ON_HARNESSES(SpmvDot, harnesses_with_dot());

}  // namespace
}  // namespace spalier::test::spmv_tests
