// SDDMM on single matrices against the reference, over formats, algorithms, shapes and inner sizes.
// The adaptors, the layouts and the scalars of each call are drawn from a seed.
#include "harness.hpp"
#include "support/random_patterns.hpp"

#include <algorithm>

namespace spalier::test::sddmm_tests {
namespace {

class SddmmSweep : public Samples {
 protected:
  /// Each method, with X and Y contiguous along the inner dimension, or in any form, or both.
  void expect_with_each_method(HostStored s, std::int64_t inner, bool both_forms = false) {
    // A number under ELL's padding would show that it was scaled.
    for (std::size_t k = 0; s.format == Format::ell && k < s.indices.size(); ++k) {
      if (s.indices[k] == -1) s.values[k] = 77;
    }
    const Sddmm problem = whole_sddmm({s.rows, s.cols}, inner);
    const Numbers expected = problem.reference(s);
    for (const Method& method : methods_for(s.format)) {
      std::vector<Form> forms{aligned_form(Lines::rows, Lines::columns, dice_), random_form(dice_)};
      if (!both_forms) forms = {dice_.among(forms)};
      for (const Form& form : forms) expect_sddmm(s, method, any_base(), problem, form, expected);
    }
  }
};

TEST_P(SddmmSweep, EveryShapeGivesTheExactValues) {
  for (const Shape& shape : awkward_shapes()) {
    SCOPED_TRACE(shape.name);
    const HostMatrix& s = shape.matrix;
    const auto work = static_cast<std::int64_t>(s.indices.size()) + 4 * (s.rows + s.cols);
    expect_with_each_method(csr(with_whole_values(s)), work < 12'000 ? 17 : work < 50'000 ? 4 : 2);
  }
}

LABELLED_TEST_P(SddmmSweep, ManyLikeRowsGoAbreast, "lengthy") {
  if (harness().is_cpu) GTEST_SKIP() << "a CPU has no crews";
  const HostMatrix with_gaps = from_rows(30'003, 3000, [](std::int64_t row) {
    Integers columns(row == 5001 ? 2999 : row % 400 < 9 ? 0 : 5 + row % 3);
    for (std::int64_t k = 0; k < static_cast<std::int64_t>(columns.size()); ++k)
      columns[k] = (row + 7 * k) % 3000;
    return columns;
  });
  for (const HostMatrix& s : {with_gaps, stencil(23, 3)})
    expect_with_each_method(csr(with_whole_values(s)), 6, true);
}

TEST_P(SddmmSweep, EveryInnerSizeGivesTheExactValues) {
  const HostMatrix s = with_whole_values(mixed_rows(30, 70));
  for (const std::int64_t inner :
       {0, 1, 2, 3, 4, 7, 8, 12, 16, 17, 32, 33, 48, 64, 100, 128, 130, 256, 520})
    expect_with_each_method(csr(s), inner, true);
}

TEST_P(SddmmSweep, EveryPairOfLayoutsGivesTheExactValues) {
  const HostMatrix pattern = with_whole_values(worth_packing());
  for (const Lines of_x : {Lines::rows, Lines::columns}) {
    for (const Lines of_y : {Lines::rows, Lines::columns}) {
      // As CSC, the operands swap their roles. Where both are packed, they are a summed batch.
      const HostStored s = store(pattern, {of_x == of_y ? Format::csr : Format::csc});
      const std::int64_t batch = of_x == Lines::columns && of_y == Lines::rows ? 2 : 1;
      const Sddmm problem = whole_sddmm(pattern, dice_.among<int>({5, 8, 17}), batch, batch);
      const Numbers expected = problem.reference(s);
      for (const Method& method : methods_for(s.format))
        expect_sddmm(s, method, any_base(), problem, aligned_form(of_x, of_y, dice_), expected);
    }
  }
}

TEST_P(SddmmSweep, EveryFormatGivesTheExactValues) {
  for (const Storage& storage : all_storages()) {
    // Half the seeds are unsorted, with repeats, which are each updated alone.
    unsigned seed = 0;
    for (const std::int64_t inner : {3, 8, 17, 1, 0, 4}) {
      const HostMatrix s = random_matrix(++seed, harness().complex_matrix);
      expect_with_each_method(store(s, storage), inner);
    }
    for (const std::int64_t inner : {64, 130})
      expect_with_each_method(store(with_whole_values(mixed_rows(9, 12)), storage), inner);
    expect_with_each_method(store(with_whole_values(mixed_rows(9, 600)), storage), 2);
  }
}

TEST_P(SddmmSweep, EveryBlockGivesTheExactValues) {
  const HostMatrix pattern = with_whole_values(mixed_rows(9, 12));
  for (const Block block : awkward_blocks()) {
    expect_with_each_method(store(pattern, {Format::bsr, block}), dice_.among<int>({3, 8, 16}));
  }
}

TEST_P(SddmmSweep, AnInfinityReachesOnlyTheEntriesOfItsRowOrColumn) {
  const HostMatrix pattern = mixed_rows(20, 40);
  for (const Storage& storage : all_storages()) {
    const HostStored s = store(pattern, storage);
    Sddmm problem{filled(1, s.rows, 9, 1), filled(1, 9, s.cols, 1)};
    // NaN marks the entries that they reach.
    problem.x.items.front() = problem.y.items.back() = nan;
    const Numbers expected = problem.reference(s);
    problem.x.items.front() = problem.y.items.back() = inf;
    for (const Method& method : methods_for(storage.format)) {
      Outcome found = run_sddmm(*harness().load(s, method), problem, random_form(dice_));
      if (method.is_vendor() && !found.refusal.empty()) continue;
      for (Number& value : found.output) value = std::isfinite(value.real()) ? value : nan;
      EXPECT_TRUE(are_equal(found.output, expected, harness().as_value)) << method << "; " << s;
    }
  }
}

TEST_P(SddmmSweep, ReproducibleGivesTheSameBitsOnEveryRun) {
  const bool complex = harness().complex_matrix;
  for (const Storage& storage : all_storages()) {
    const HostStored s = store(mixed_rows(9, 12), storage);
    // A summed batch, whose members might race for an entry.
    const Sddmm problem{holding(5, s.rows, 20, rough_numbers(100 * s.rows, complex, 4)),
                        holding(5, 20, s.cols, rough_numbers(100 * s.cols, complex, 5))};
    for (Method method : methods_for(storage.format)) {
      method.reproducible = true;
      const auto subject = harness().load(s, method);
      const Form form = random_form(dice_);
      const Outcome first = run_sddmm(*subject, problem, form);
      ASSERT_TRUE(method.is_vendor() || first.refusal.empty()) << first.refusal;
      EXPECT_TRUE(
          are_equal(run_sddmm(*subject, problem, form).output, first.output, harness().as_value))
          << method << "; " << s;
    }
  }
}

LABELLED_TEST_P(SddmmSweep, RandomCasesGiveTheExactValues, "random") {
  for_each_seed(dice_, [&] {
    const std::int64_t inner = border_size(dice_, 130);
    const HostMatrix s = with_whole_values(random_pattern(dice_, 80'000 / (inner + 1)));
    expect_with_each_method(store(s, random_storage(dice_, s)), inner);
  });
}

SPALIER_TEST_ON_EVERY_HARNESS(SddmmSweep);

}  // namespace
}  // namespace spalier::test::sddmm_tests
