// Conversions from every format and from dense Views to every format, against the reference.
#include "harness.hpp"
#include "support/random_patterns.hpp"
#include "support/stored_matrices.hpp"

#include <algorithm>

namespace spalier::test::convert_tests {
namespace {

constexpr DenseLayout dense_layouts[] = {DenseLayout::rows, DenseLayout::columns,
                                         DenseLayout::padded_rows, DenseLayout::padded_columns,
                                         DenseLayout::strided};

class ConvertSweep : public OnEach<Harness> {
 protected:
  static HostMatrix expected_csr(const HostMatrix& a, const Adaptation& adaptation) {
    HostMatrix sorted = reference_conversion(a, adaptation);
    std::transform(sorted.values.begin(), sorted.values.end(), sorted.values.begin(),
                   harness().as_value);
    return sorted;
  }

  /// The bases and the orders of a block take turns. A block is the largest up to 5 x 4 that fits.
  Target next_target(Format format, const HostMatrix& shape) {
    Target target{format, ++turn_ % 3 == 0 ? Base::one : Base::zero};
    if (format != Format::bsr) return target;
    for (target.block = {5, 4, turn_ % 2 == 0}; shape.rows % target.block.height != 0;)
      --target.block.height;
    while (shape.cols % target.block.width != 0) --target.block.width;
    return target;
  }

  void expect_conversion(Subject& subject, const Adaptation& adaptation, const HostMatrix& expected,
                         Format format) {
    const Target target = next_target(format, expected);
    EXPECT_EQ(subject.convert(adaptation, target), reference_format(expected, format, target.block))
        << adaptation;
  }

  DenseLayout next_layout() { return dense_layouts[++turn_ / 2 % 5]; }

 private:
  int turn_ = 0;
};

LABELLED_TEST_P(ConvertSweep, EveryFormatConvertsToEveryOther, "tiny") {
  for (const Storage& storage : all_storages()) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
      const HostStored stored = store(random_matrix(seed, harness().complex_matrix), storage);
      SCOPED_TRACE(stored);
      const auto subject = harness().load(stored, seed <= 2 ? Base::zero : Base::one);
      const HostMatrix a = stored.entries();
      unsigned turn = 0;
      for (const Adaptation& adaptation : all_adaptations()) {
        const HostMatrix expected = expected_csr(a, adaptation);
        // Each matrix goes to CSR, and to the others by turns.
        expect_conversion(*subject, adaptation, expected, Format::csr);
        expect_conversion(*subject, adaptation, expected, all_formats[1 + (seed + turn) % 4]);
        if ((seed + turn++) % 2 == 0) continue;
        EXPECT_TRUE(are_equal(subject->to_dense(adaptation, next_layout()), dense_of(expected),
                              harness().as_y))
            << adaptation;
      }
    }
  }
}

TEST_P(ConvertSweep, AwkwardShapesAreSortedAndTransposed) {
  int turn = 0;
  for (const Shape& shape : awkward_shapes()) {
    SCOPED_TRACE(shape.name);
    for (const Storage& storage : all_storages()) {
      if (!suits(shape.matrix, storage) ||
          (storage.format == Format::bsr && storage.block.height != 2))
        continue;
      const HostStored stored = store(with_whole_values(shape.matrix), storage);
      SCOPED_TRACE(stored);
      const auto subject = harness().load(stored, ++turn % 3 == 0 ? Base::one : Base::zero);
      const HostMatrix expected = expected_csr(stored.entries(), {});
      for (const Format format : {Format::csr, Format::csc})
        expect_conversion(*subject, {}, expected, format);
    }
  }
}

TEST_P(ConvertSweep, DenseViewsKeepTheEntriesThatAreNotZero) {
  std::vector<HostMatrix> matrices{{3, 0, {0, 0, 0, 0}},
                                   {0, 3},
                                   {2, 2, {0, 0, 0}},
                                   from_dense(std::vector<Numbers>(40, Numbers(64, 1))),
                                   from_rows(3, 1100, [](std::int64_t row) {
                                     return Integers{row, 31, 32, 255, 256, 1023, 1024, 1099};
                                   })};
  for (unsigned seed = 2; seed <= 8; seed += 2) matrices.push_back(random_matrix(seed, false));
  for (const HostMatrix& pattern : matrices) {
    const HostMatrix a = with_whole_values(pattern);
    for (const Adaptation& adaptation : all_adaptations()) {
      const HostMatrix expected = expected_csr(a, adaptation);
      for (const Format format : all_formats) {
        const Target target = next_target(format, expected);
        const DenseLayout layout = next_layout();
        EXPECT_EQ(harness().convert_dense(a, layout, adaptation, target),
                  reference_format(expected, format, target.block))
            << adaptation << ", layout " << static_cast<int>(layout);
      }
    }
  }
}

TEST_P(ConvertSweep, MatricesWithoutEntriesConvert) {
  for (const Format from : all_formats) {
    for (const HostMatrix& a : {HostMatrix{0, 0}, HostMatrix{0, 3}, HostMatrix{2, 0, {0, 0, 0}},
                                HostMatrix{2, 3, {0, 0, 0}}}) {
      // With null arrays, and with offsets or with nothing but padding.
      for (const HostStored& stored :
           {HostStored{from, a.rows, a.cols}, store(a, {from, {}, true})}) {
        SCOPED_TRACE(stored);
        const auto subject = harness().load(stored);
        for (const Adaptation& adaptation :
             {Adaptation{}, Adaptation{Op::adjoint, {{true, Diagonal::unit}}}}) {
          const HostMatrix expected = expected_csr(a, adaptation);
          for (const Format format : all_formats)
            expect_conversion(*subject, adaptation, expected, format);
          EXPECT_EQ(subject->to_dense(adaptation, next_layout()), dense_of(expected));
          EXPECT_EQ(subject->assemble(adaptation, stored.values).result, csr(expected));
        }
      }
    }
  }
}

TEST_P(ConvertSweep, EmptyRowsGetTheirOffsets) {
  const HostStored single{Format::coo, 4, 4, {}, {}, {2}, {1}, {7}};
  for (const Base base : {Base::zero, Base::one})
    EXPECT_EQ(harness().load(single, base)->convert({}, {}).offsets, (Integers{0, 0, 0, 1, 1}));
}

TEST_P(ConvertSweep, RepeatsAddUpAndZerosStayStored) {
  const auto repeats = harness().load(csr({1, 2, {0, 3}, {1, 0, 1}, {2, 5, 3}}));
  EXPECT_EQ(repeats->to_dense({}, DenseLayout::rows), (Numbers{5, 5}));
  const auto cancelling =
      harness().load({Format::coo, 1, 2, {}, {}, {0, 0, 0}, {1, 0, 1}, {2, 0, -2}});
  EXPECT_EQ(cancelling->convert({}, {}), csr({1, 2, {0, 2}, {0, 1}, {0, 0}}));
  // Half precision could not count this far in ones.
  const auto ones = harness().load(
      {Format::coo, 1, 1, {}, {}, Integers(4096, 0), Integers(4096, 0), Numbers(4096, 1)});
  EXPECT_EQ(ones->convert({}, {}).values, Numbers{4096});
}

TEST_P(ConvertSweep, AssemblyRedoesTheConversionAndSaysWhereEachEntryWent) {
  for (const Storage& storage : all_storages()) {
    for (const Adaptation& adaptation : all_adaptations()) {
      if (adaptation.mirror != Mirror::none) continue;  // a plan takes no mirror
      const unsigned seed = adaptation.op == Op::conjugated ? 2 : 1;
      const HostStored old = store(random_matrix(seed, harness().complex_matrix), storage);
      SCOPED_TRACE(testing::Message() << old << "; " << adaptation);
      HostStored stored = old;
      stored.values = whole_numbers(old.values.size(), harness().complex_matrix, 9);
      const HostMatrix expected = expected_csr(stored.entries(), adaptation);
      const Assembled found = harness()
                                  .load(old, flips(adaptation.op) ? Base::one : Base::zero)
                                  ->assemble(adaptation, stored.values);
      EXPECT_EQ(found.result, csr(expected));

      // Adding the values by hand through the positions gives the same, but for a unit diagonal.
      ASSERT_EQ(found.positions.size(), stored.values.size());
      Numbers sums(expected.values.size(), 0);
      for (std::size_t k = 0; k < stored.values.size(); ++k) {
        if (found.positions[k] != -1)
          sums.at(found.positions[k]) +=
              conjugates(adaptation.op) ? std::conj(stored.values[k]) : stored.values[k];
      }
      for (std::int64_t row = 0; row < expected.rows && adaptation.triangle &&
                                 adaptation.triangle->diagonal == Diagonal::unit;
           ++row)
        sums[adaptation.triangle->lower ? expected.offsets[row + 1] - 1 : expected.offsets[row]] +=
            1;
      EXPECT_EQ(sums, expected.values);
    }
  }
}

TEST_P(ConvertSweep, CopiesKeepEveryArray) {
  for_each_stored_matrix(harness().complex_matrix, [](const HostStored& stored, Base base) {
    EXPECT_EQ(harness().load(stored, base)->copy(), stored);
  });
}

LABELLED_TEST_P(ConvertSweep, RandomCasesConvertAndAssemble, "random") {
  Dice dice(0);
  for_each_seed(dice, [&] {
    const HostMatrix a = with_whole_values(random_pattern(dice, 40'000));
    const HostStored stored = store(a, random_storage(dice, a));
    const Adaptation adaptation = dice.among(all_adaptations());
    SCOPED_TRACE(testing::Message() << stored << "; " << adaptation);
    const HostMatrix expected = expected_csr(stored.entries(), adaptation);
    const auto subject = harness().load(stored, static_cast<Base>(dice.below(2)));
    const Format format = all_formats[dice.below(std::size(all_formats))];
    expect_conversion(*subject, adaptation, expected,
                      suits(expected, {format}) ? format : Format::csr);
    if (expected.rows * expected.cols <= 100'000) {
      EXPECT_TRUE(are_equal(subject->to_dense(adaptation, dense_layouts[dice.below(5)]),
                            dense_of(expected), harness().as_y));
    }
    if (adaptation.mirror != Mirror::none) return;
    EXPECT_EQ(subject->assemble(adaptation, stored.values).result, csr(expected));
  });
}

LABELLED_TEST_P(ConvertSweep, RandomAssembliesSkipTheIndexMinusOne, "random") {
  Dice dice(0);
  for_each_seed(dice, [&] {
    const HostMatrix a = with_whole_values(random_pattern(dice, 20'000));
    HostStored given = store(a, {Format::coo, {}, true});
    HostStored kept{Format::coo, a.rows, a.cols};
    for (std::size_t k = 0; k < given.values.size(); ++k) {
      if (dice.below(4) == 0) {
        (dice.toss() ? given.row_indices : given.indices)[k] = -1;
        given.values[k] = nan;
      } else {
        kept.row_indices.push_back(given.row_indices[k]);
        kept.indices.push_back(given.indices[k]);
        kept.values.push_back(given.values[k]);
      }
    }
    Adaptation adaptation = dice.among(all_adaptations());
    adaptation.mirror = Mirror::none;
    EXPECT_EQ(harness().load(given)->assemble(adaptation, given.values).result,
              csr(expected_csr(kept.entries(), adaptation)))
        << adaptation;
  });
}

SPALIER_TEST_ON_EVERY_HARNESS(ConvertSweep);

}  // namespace
}  // namespace spalier::test::convert_tests
