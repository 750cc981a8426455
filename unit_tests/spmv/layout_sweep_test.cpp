// Triangles, symmetric and Hermitian matrices, and the layouts that only some patterns can take.
#include "harness.hpp"
#include "support/expect_error.hpp"
#include "support/random_patterns.hpp"

#include <spalier/ops/spmv/algorithms.hpp>

namespace spalier::test::spmv_tests {
namespace {

namespace algorithms = detail::spmv::algorithms;

class LayoutSweep : public Products {
 protected:
  /// Products before and after new values, and gives the subject's description.
  std::string expect_products(Source source, const Method& method) {
    SCOPED_TRACE(testing::Message() << source.stored << "; " << source.adaptation);
    const auto subject =
        harness().load_stored(source.stored, method, source.base, source.adaptation);
    for (const Op op :
         {Op::normal, dice_.among<Op>({Op::transposed, Op::adjoint, Op::conjugated})}) {
      if (op != Op::normal) {
        source.stored.values =
            whole_numbers(source.stored.values.size(), harness().complex_matrix, 9);
        subject->set_values(source.stored.values, dice_.toss());
      }
      const HostMatrix a = source.matrix();
      Product product = whole_product(a, op);
      const Numbers expected = expected_of(a, product);
      product.layout = static_cast<Layout>(dice_.below(3));
      product.scalars = static_cast<Scalars>(dice_.below(4));
      product.residual = dice_.toss();
      expect_product(*subject, method, source.stored, product, expected);
      if (!harness().has_dot() || op != Op::normal) continue;
      Number dot = 0;
      for (const Number& y : expected) dot += std::norm(y);
      // Only a double holds these sums exactly.
      const auto [y, found] = subject->multiply_and_dot(product, Partner::y, product.z);
      EXPECT_TRUE(are_equal(y, expected, harness().as_y)) << method;
      EXPECT_LE(std::abs(found - dot), harness().sums_in_double ? 0 : 1e-4 * dot.real()) << method;
    }
    return method.prepared ? subject->describe() : "";
  }

  /// The native methods that take an adaptation. A prepared triangle is for solves.
  static std::vector<Method> methods_of(const Adaptation& adaptation) {
    std::vector<Method> all;
    for (const Method& method : harness().methods()) {
      if (method.prepared ? adaptation.mirror != Mirror::none : !method.is_vendor())
        all.push_back(method);
    }
    return all;
  }

  Adaptation any_with_a_triangle() {
    for (;;) {
      const Adaptation adaptation = dice_.among(all_adaptations());
      if (adaptation.triangle) return adaptation;
    }
  }

  Adaptation any_mirror() {
    return {all_ops[dice_.below(4)],
            {{dice_.toss(), Diagonal::stored}},
            dice_.among<Mirror>({Mirror::symmetric, Mirror::hermitian})};
  }

  static std::vector<Method> named(detail::Algorithm algorithm) {
    std::vector<Method> all;
    for (const Method& method : harness().methods()) {
      if (method.algorithm == algorithm.name) all.push_back(method);
    }
    return all;
  }

  Dice dice_{1};
};

TEST_P(LayoutSweep, OnlyTheNamedTriangleIsRead) {
  const HostStored a = csr(from_dense({{0, 2, 0}, {nan, 5, 3}, {inf, nan, 0}}));
  for (const Mirror mirror : {Mirror::none, Mirror::symmetric, Mirror::hermitian}) {
    const Adaptation part{Op::normal, {{false, Diagonal::stored}}, mirror};
    const Numbers expected = mirror == Mirror::none ? Numbers{4, 19, 0} : Numbers{4, 21, 6};
    for (const Method& method : methods_of(part)) {
      expect_product(*harness().load_stored(a, method, Base::zero, part), method, a,
                     {{1, 2, 3}, Numbers(3, nan)}, expected);
    }
  }
}

TEST_P(LayoutSweep, AnOblongMatrixGivesItsLeadingSquare) {
  for (const HostMatrix& a :
       {from_dense({{1, 2}, {3, 4}, {5, 6}}), from_dense({{0, 0, 1}, {0, 0, 2}})}) {
    const Adaptation adaptation = any_mirror();
    for (const Method& method : methods_of(adaptation))
      expect_products({csr(a), Base::zero, adaptation}, method);
  }
}

TEST_P(LayoutSweep, EveryFormatGivesEveryTriangleAndMirror) {
  unsigned seed = 0;
  for (const Storage& storage : all_storages()) {
    for (const Adaptation& adaptation : all_adaptations()) {
      if (!adaptation.triangle) continue;
      const HostStored stored = store(random_matrix(++seed, harness().complex_matrix), storage);
      const std::vector<Method> methods = methods_of(adaptation);
      for (const Method& method : {methods[0], dice_.among(methods)})
        expect_products({stored, static_cast<Base>(seed / 2 % 2), adaptation}, method);
    }
  }
}

LABELLED_TEST_P(LayoutSweep, EveryShapeCanBeMirrored, "lengthy") {
  for (const Shape& shape : awkward_shapes()) {
    SCOPED_TRACE(shape.name);
    const Source source{csr(with_whole_values(shape.matrix)), Base::zero, any_mirror()};
    const std::vector<Method> methods = methods_of(source.adaptation);
    for (const Method& method :
         {methods[0], dice_.among(methods), named(algorithms::half_diagonals)[0]})
      expect_products(source, method);
  }
}

TEST_P(LayoutSweep, HalfStorageHoldsStencilsAndBlocks) {
  for (const int side : {1, 2, 3, 4, 5, 6}) {
    const Source source{csr(with_whole_values(stencil(side == 1 ? 11 : 5, side))), Base::one,
                        any_mirror()};
    for (const detail::Algorithm algorithm :
         {algorithms::half_diagonals, algorithms::cpu_half_blocks}) {
      if (side == 1 && algorithm.needs_cpu()) continue;
      for (const Method& method : named(algorithm))
        EXPECT_TRUE(contains(expect_products(source, method), "as asked")) << side;
    }
  }
}

TEST_P(LayoutSweep, AnInfinityStaysOutOfTheHolesOfHalfStorage) {
  for (const int side : {1, 3}) {
    const Source source{csr(stencil(6, side)), Base::zero, any_mirror()};
    const HostMatrix a = source.matrix();
    Product product{Numbers(a.rows, 0), Numbers(a.rows, 0)};
    // These nodes end a line of the grid, so each lies beside one that is no neighbour.
    for (const int node : {0, 5, 6, 107, 215}) product.x[node * side] = 1;
    const Numbers reached = expected_of(a, product);
    for (Number& x : product.x) x = x == 0.0 ? 0 : inf;
    for (const Method& method : methods_of(source.adaptation)) {
      const Numbers y = harness()
                            .load_stored(source.stored, method, source.base, source.adaptation)
                            ->multiply(product);
      for (std::int64_t row = 0; row < a.rows; ++row)
        ASSERT_EQ(y[row] == 0.0, reached[row] == 0.0) << method << ", row " << row;
    }
  }
}

TEST_P(LayoutSweep, BlockRowsComeAsBsrOrAsEqualRows) {
  for (const int height : {2, 3, 4, 6}) {
    const HostMatrix pattern = with_whole_values(skewed(150));
    for (const HostStored& stored :
         {csr(with_whole_values(stencil(4, height))),
          store(pattern, {Format::bsr, {height, 1 + height % 3, height == 3}})}) {
      for (const Method& method :
           {named(algorithms::block_rows)[0], on_live_values(algorithms::block_rows.name)})
        EXPECT_TRUE(contains(expect_products({stored}, method), "block rows of")) << height;
    }
  }
}

TEST_P(LayoutSweep, RowsThatAreOnlyEquallyLongAreNoBlockRows) {
  const HostMatrix a = from_rows(60, 60, [](std::int64_t row) {
    return Integers{0, row == 59 ? 2 : 1};
  });
  EXPECT_TRUE(
      contains(expect_products({csr(with_whole_values(a))}, named(algorithms::block_rows)[0]),
               "cannot hold this matrix, since it needs every two"));
}

LABELLED_TEST_P(LayoutSweep, PatchesRegroupAPoorNumbering, "lengthy") {
  for (const HostMatrix& mesh : {stencil(17), stencil(11, 3)}) {
    const Method patched = named(algorithms::patched)[0];
    EXPECT_TRUE(
        contains(expect_products({csr(with_whole_values(mesh))}, patched), "of consecutive rows"));
    EXPECT_TRUE(contains(expect_products({csr(with_whole_values(shuffled(mesh)))}, patched),
                         "of regrouped rows"));
  }
}

TEST_P(LayoutSweep, LiveSlicesTakeRowsUpToTheirLimits) {
  for (const std::int64_t longest : {8, 9, 32, 33}) {
    const HostMatrix a = from_rows(101, 70'000, [&](std::int64_t row) {
      Integers columns(row < 32 || row == 100 ? longest : row % longest);
      for (std::int64_t k = 0; k < static_cast<std::int64_t>(columns.size()); ++k)
        columns[k] = row < 64 ? row + k : (k + 1) * 20 * row;
      return columns;
    });
    expect_products({csr(with_whole_values(a))}, on_live_values(algorithms::sliced.name));
  }
}

/// Short rows, some empty; long rows around the limits of a stretch; and shifted and equal rows of
/// every length near a multiple of the lanes. `spacing` is the distance between a row's columns.
HostMatrix stretches_of_every_shape(std::int64_t spacing) {
  return from_rows(1500, 1100 * spacing + 1500, [=](std::int64_t row) {
    std::int64_t length = row * row % 13;
    std::int64_t first = row * 7 % 31;
    if (row >= 600 && row < 640) {
      length = row < 605 ? 1022 + row % 5 : row % 3 == 0 ? row % 8 : 100 + row;
    } else if (row >= 640 && row < 1000) {
      const std::int64_t rows = row < 760 ? 2 : row < 880 ? 3 : 5;
      length = 15 + row / rows % 12;
      first = row / rows;
    } else if (row >= 1000 && row < 1400) {
      length = 1 + row / 37 % 10;
      first = row;
    }
    Integers columns(length);
    for (std::int64_t k = 0; k < length; ++k) columns[k] = first + k * spacing;
    return columns;
  });
}

TEST_P(LayoutSweep, StretchesOfEveryShapeGiveTheExactProduct) {
  for (const std::int64_t spacing : {1, 70}) {
    const HostStored a = csr(with_whole_values(stretches_of_every_shape(spacing)));
    for (const Method& method : named(algorithms::cpu_stretches))
      EXPECT_TRUE(contains(expect_products({a, Base::one}, method), "as asked"));
  }
}

TEST_P(LayoutSweep, AnInfinityStaysInItsRowOfAStretch) {
  HostMatrix a = stretches_of_every_shape(1);
  std::fill(a.values.begin(), a.values.end(), 0);
  // The last step of a row reads some values a second time.
  for (std::int64_t row = 0; row < a.rows; row += 2) {
    if (a.offsets[row + 1] > a.offsets[row])
      a.values[std::max(a.offsets[row], a.offsets[row + 1] - 1 - row / 2 % 8)] = inf;
  }
  for (const Method& method : named(algorithms::cpu_stretches)) {
    const Numbers y =
        harness().load(csr(a), method)->multiply({Numbers(a.cols, 1), Numbers(a.rows, 0)});
    for (std::int64_t row = 0; row < a.rows; ++row) {
      const bool is_infinite = row % 2 == 0 && a.offsets[row + 1] > a.offsets[row];
      ASSERT_EQ(y[row] != 0.0, is_infinite) << method << ", row " << row;
      if (is_infinite && !harness().complex_vectors) {
        ASSERT_EQ(y[row].real(), inf) << method << ", row " << row;
      }
    }
  }
}

LABELLED_TEST_P(LayoutSweep, RandomTrianglesGiveTheExactProduct, "random") {
  for_each_seed(dice_, [&] {
    Source source = random_source(dice_, with_whole_values(random_pattern(dice_, 20'000)));
    source.adaptation = any_with_a_triangle();
    const std::vector<Method> methods = methods_of(source.adaptation);
    for (const Method& method : {methods[0], dice_.among(methods)}) expect_products(source, method);
  });
}

LABEL_SUITE(LayoutSweep, "threads");
SPALIER_TEST_ON_EVERY_HARNESS(LayoutSweep);

}  // namespace
}  // namespace spalier::test::spmv_tests
