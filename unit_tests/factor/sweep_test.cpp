// Every factorisation and algorithm against the sequential reference.
#include "harness.hpp"
#include "support/random_patterns.hpp"

#include <climits>

namespace spalier::test::factor_tests {
namespace {

class FactorSweep : public Factorisations {
 protected:
  /// Factors the pattern, and checks it before and after an update.
  void expect_reference_on(Source source, const Factorisation& method, const Method& how = {}) {
    SCOPED_TRACE(testing::Message() << as_method(method) << "; " << how);
    source.stored = with_stable_values(source.stored, method, 1);
    const auto subject = harness().load(source, as_method(method), how);
    expect_reference_factors(*subject, source, method, 1);
    source.stored = with_stable_values(source.stored, method, 2);
    subject->set_values(source.stored.values, dice_.toss());
    expect_reference_factors(*subject, source, method, 2);
  }

  static std::vector<Factorisation> one_of_each(int fill) {
    return {{false, fill},
            {true, fill},
            {false, fill, Ordering::colored},
            {true, fill, Ordering::colored}};
  }
};

LABELLED_TEST_P(FactorSweep, RandomFactorsAgreeWithTheReference, "random") {
  for_each_seed(dice_, [&] {
    const Factorisation method{dice_.toss(), dice_.among<int>({0, 0, 1, 2, 3, 4, 5, INT_MAX}),
                               static_cast<Ordering>(dice_.below(2)),
                               dice_.among<double>({0, 0.5})};
    const std::int64_t rows = 1 + border_size(dice_, method.fill > 0 ? 33 : 130);
    const HostMatrix pattern = with_diagonal(
        random_pattern(dice_, rows, rows + (dice_.below(3) == 0 ? dice_.below(40) : 0), 4 * rows));
    Source source = random_source(dice_, pattern);
    if (source.stored.block.height != source.stored.block.width) source.stored = csr(pattern);
    // Ghosts survive only a few adaptors, and a unit diagonal does not dominate.
    const auto& part = source.adaptation.triangle;
    if (pattern.cols > rows || (part && part->diagonal != Diagonal::stored)) source.adaptation = {};
    expect_reference_on(source, method, dice_.among(algorithms_of(Ilu{})));
  });
}

LABELLED_TEST_P(FactorSweep, EveryLevelOfFillAddsWhatTheReferenceAdds, "lengthy") {
  const HostMatrix lopsided = from_rows(40, 40, [](std::int64_t row) {
    return Integers{row, (row + 39) % 40, (row * row + 7) % 40};
  });
  for (const int fill : {0, 1, 2, 3, 4, 5, 6, 9, INT_MAX}) {
    for (const Factorisation& method : one_of_each(fill)) {
      expect_reference_on({csr(stencil(3))}, method);
      expect_reference_on({csr(lopsided)}, method);
    }
  }
}

TEST_P(FactorSweep, EverySideOfABlockAgreesWithTheReference) {
  const HostMatrix pattern = from_rows(5, 6, [](std::int64_t row) {
    return Integers{(row + 3) % 6, row, (row + 4) % 5};
  });
  for (int side = 2; side <= 9; ++side) {
    const Source source{store(pattern, {Format::bsr, {side, side, side % 2 == 0}})};
    for (const Factorisation& method : one_of_each(side % 2))
      expect_reference_on(source, method, dice_.among(algorithms_of(Ilu{})));
  }
}

TEST_P(FactorSweep, SwappingRowsWithinBlocksOnlySwapsTheEquations) {
  for (int side = 2; side <= 8; ++side) {
    const HostMatrix a = with_stable_values(csr(stencil(2, side)), {}, 1).entries();
    const auto moved = [&](std::int64_t row) {
      return row - row % side + (row + 1 + row / side) % side;
    };
    const Numbers b = whole_numbers(a.rows, harness().complex_vectors, 1);
    HostMatrix swapped = a;
    Numbers swapped_b(a.rows);
    for (std::int64_t row = 0; row < a.rows; ++row) {
      swapped_b[moved(row)] = b[row];
      std::copy(a.values.begin() + a.offsets[row], a.values.begin() + a.offsets[row + 1],
                swapped.values.begin() + a.offsets[moved(row)]);
    }
    const auto ordering = static_cast<Ordering>(side % 2);
    const ReferenceFactors reference(a, {false, 0, ordering}, side);
    const auto subject = harness().load({reference_format(swapped, Format::bsr, {side, side})},
                                        Ilu{0, ordering}, {});
    EXPECT_TRUE(are_close(subject->apply({true}, swapped_b, b).x, reference.solve(Op::normal, b), 0,
                          coarseness()))
        << side;
    // The transpose has its unknowns swapped instead.
    Form transposed{true};
    transposed.op = Op::transposed;
    const Numbers x = reference.solve(Op::transposed, b);
    Numbers swapped_x(a.rows);
    for (std::int64_t row = 0; row < a.rows; ++row) swapped_x[moved(row)] = x[row];
    EXPECT_TRUE(are_close(subject->apply(transposed, b, b).x, swapped_x, 0, coarseness())) << side;
  }
}

TEST_P(FactorSweep, EveryFormOfACallAgreesWithTheReference) {
  for (const std::int64_t ghosts : {0, 3}) {
    const HostMatrix pattern = from_rows(12, 12 + ghosts, [&](std::int64_t row) {
      return Integers{row, (5 * row + 2) % (12 + ghosts), (row + 11) % 12, 11 + ghosts};
    });
    for (const Factorisation& method : one_of_each(1)) {
      for (const Storage& storage : {Storage{Format::csr}, Storage{Format::bsr, {2, 2}}}) {
        const Source source{with_stable_values(store(pattern, storage), method, 1)};
        expect_reference_factors(*harness().load(source, as_method(method), {}), source, method,
                                 12);
      }
    }
  }
}

LABELLED_TEST_P(FactorSweep, EveryAlgorithmTakesStencilsAndHubs, "threads lengthy") {
  for (const Source& source :
       {Source{csr(stencil(8))}, Source{store(stencil(5), {Format::bsr, {3, 3}})},
        Source{csr(star(500, 0))}, Source{csr(star(500, 200))},
        Source{csr(with_diagonal(skewed(200)))}}) {
    for (const Method& how : algorithms_of(Ilu{}))
      expect_reference_on(source, dice_.among(one_of_each(0)), how);
  }
}

LABELLED_TEST_P(FactorSweep, PairedSolvesTakeEveryFormOfACall, "threads lengthy") {
  for (const bool cholesky : {false, true}) {
    const Factorisation method{cholesky, 0, Ordering::colored};
    const Source source{with_stable_values(csr(stencil(11)), method, 1)};
    expect_reference_factors(*harness().load(source, as_method(method), Method{"polled"}), source,
                             method, 8);
  }
}

// A plan's moves name up to 127 entries of a row of U, and 255 of their own row.
LABELLED_TEST_P(FactorSweep, RowsAtTheLimitsOfAPlanAgreeWithTheReference, "lengthy") {
  for (const HostMatrix& pattern :
       {star(128, 0), star(129, 0), star(255, 254), star(256, 255), star(257, 256)}) {
    expect_reference_on({csr(pattern)}, {dice_.toss()}, Method{"polled"});
  }
}

TEST_P(FactorSweep, AChainOfShortRowsKeepsNoPlanOfPadding) {
  constexpr std::int64_t n = 200;
  const HostMatrix chain = from_rows(n, n, [](std::int64_t row) {
    return row > 0 ? Integers{row - 1, row} : Integers{0};
  });
  const Source source{with_stable_values(csr(chain), {}, 1)};
  const auto subject = harness().load(source, as_method({}), Method{"polled"});
  const std::int64_t before = subject->bytes();
  subject->set_values(source.stored.values, false);
  EXPECT_LE(subject->bytes() - before, 128 * n);
  expect_reference_factors(*subject, source, {}, 1);
}

// A CPU's table of columns has 2^14 places, so the columns of a full row collide in it.
LABELLED_TEST_P(FactorSweep, ARowMayBeLongerThanTheTableOfColumns, "lengthy slow") {
  constexpr std::int64_t n = 70'000;
  const Source source{with_stable_values(csr(star(n, n - 1)), {}, 1)};
  if (harness().y_bytes < 8) GTEST_SKIP() << "its sums lose too many digits";
  expect_reference_factors(*harness().load(source, as_method({}), {}), source, {}, 0);
}

LABELLED_TEST_P(FactorSweep, EveryRunGivesTheSameBits, "threads lengthy") {
  for (const Factorisation& method : one_of_each(1)) {
    const Source source{with_stable_values(csr(stencil(12)), method, 1)};
    const Numbers b = whole_numbers(source.stored.rows, harness().complex_vectors, 1);
    const Numbers factors = harness().load(source, as_method(method), {})->factors().values;
    for (const Method& how : algorithms_of(Ilu{})) {
      const auto subject = harness().load(source, as_method(method), how);
      const Numbers x = subject->apply({true}, b, b).x;
      const Numbers first = subject->factors().values;
      ASSERT_TRUE(are_close(first, factors)) << how;
      subject->set_values(source.stored.values, false);
      ASSERT_TRUE(subject->factors().values == first && subject->apply({true}, b, b).x == x) << how;
    }
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(FactorSweep);

}  // namespace
}  // namespace spalier::test::factor_tests
