// SpMM on single matrices against the reference, over formats, algorithms, shapes and widths. The
// adaptors, the side, the layouts and the scalars of each call are drawn from a seed.
#include "harness.hpp"
#include "support/expect_error.hpp"
#include "support/random_patterns.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace spalier::test::spmm_tests {
namespace {

class SpmmSweep : public Products {
 protected:
  Op any_op(bool flipped) {
    return flipped ? dice_.among<Op>({Op::transposed, Op::adjoint})
                   : dice_.among<Op>({Op::normal, Op::conjugated});
  }

  /// Each method once, in a form of its own.
  void expect_with(const std::vector<Method>& methods, const HostStored& stored, Op op,
                   std::int64_t columns) {
    SCOPED_TRACE(stored);
    const HostMatrix a = stored.entries();
    const Spmm problem = whole_spmm(a, op, columns);
    const Numbers expected = problem.reference({a}).items;
    for (const Method& method : methods) {
      expect_spmm(*harness().load(stored, method, any_base()), method, problem, random_form(dice_),
                  expected);
    }
  }

  static void expect_small(Subject& subject, const Method& method, const Spmm& problem,
                           const Form& form, const HostMatrix& a) {
    const std::string trace = trace_of(
        [&] { expect_spmm(subject, method, problem, form, problem.reference({a}).items); });
    EXPECT_TRUE(contains(trace, "(small)")) << trace;
  }

  /// The most columns, of a few awkward numbers, that keep a product with `a` quick.
  static std::int64_t width_for(const HostMatrix& a) {
    const auto work = static_cast<std::int64_t>(a.indices.size()) + 4 * (a.rows + a.cols);
    for (const std::int64_t columns : {130, 36, 17, 8, 4, 3}) {
      if (work * columns <= 200'000) return columns;
    }
    return 2;
  }

  static HostDense rough_dense(std::int64_t rows, std::int64_t cols) {
    HostDense b{1, rows, cols, rough_numbers(rows * cols, harness().complex_vectors, 5)};
    std::transform(b.items.begin(), b.items.end(), b.items.begin(), harness().as_x);
    return b;
  }

  /// Many terms meet in a few rows, and in a few columns.
  static HostMatrix rough_matrix() {
    HostMatrix a = from_rows(200, 30, [](std::int64_t row) {
      Integers columns(row == 77 ? 3000 : 10);
      for (std::size_t k = 0; k < columns.size(); ++k)
        columns[k] = (row + 7 * static_cast<std::int64_t>(k)) % 30;
      return columns;
    });
    a.values = rough_numbers(a.values.size(), harness().complex_matrix, 4);
    std::transform(a.values.begin(), a.values.end(), a.values.begin(), harness().as_value);
    return a;
  }
};

TEST_P(SpmmSweep, EveryShapeGivesTheExactProduct) {
  // The layouts that serve column by column meet these shapes in the tests of SpMV. A prepared
  // transpose is one more matrix that is read by rows.
  for (const Shape& shape : awkward_shapes()) {
    SCOPED_TRACE(shape.name);
    const HostStored a = csr(with_whole_values(shape.matrix));
    const std::int64_t columns = width_for(shape.matrix);
    expect_with(plain_methods(Format::csr), a, any_op(false), columns);
    expect_with(prepared_methods(), a, any_op(false), columns);
    expect_with({dice_.among(plain_methods(Format::csr))}, a, any_op(true), columns);
  }
}

LABELLED_TEST_P(SpmmSweep, EveryWidthGivesTheExactProductInEachLayout, "lengthy") {
  const HostMatrix a = with_whole_values(worth_packing());
  std::vector<Method> methods = plain_methods(Format::csr);
  for (const Method& method : prepared_methods()) methods.push_back(method);
  std::vector<std::unique_ptr<Subject>> subjects;
  subjects.reserve(methods.size());
  for (const Method& method : methods) subjects.push_back(harness().load(csr(a), method));

  for (const std::int64_t columns :
       {0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 24, 31, 32, 33, 48, 64, 67, 128, 130, 264}) {
    const Spmm problem = whole_spmm(a, any_op(false), columns);
    const Numbers expected = problem.reference({a}).items;
    for (std::size_t m = 0; m < methods.size(); ++m) {
      if (methods[m].reproducible) continue;  // which changes nothing for a product by rows
      std::vector<Form> forms{aligned_form(Lines::rows, Lines::rows, dice_),
                              aligned_form(Lines::columns, Lines::columns, dice_),
                              random_form(dice_)};
      // A GPU has time for them all; CPUs share out the wide ones.
      if (harness().is_cpu && columns > 17) forms = {forms[(m + columns) % 3]};
      for (const Form& form : forms) expect_spmm(*subjects[m], methods[m], problem, form, expected);
    }
  }
}

TEST_P(SpmmSweep, EveryShapeOfSmallProductIsExact) {
  if (harness().is_cpu) GTEST_SKIP() << "only a GPU has a kernel for small products";
  // Around the lengths at which a row takes another round, and a team.
  const Integers lengths{0, 3, 4, 5, 31, 32, 33, 64, 65, 255, 256, 1, 0};
  for (const std::int64_t rows : {11, 77}) {
    const HostMatrix a = with_whole_values(from_rows(rows, 300, [&](std::int64_t row) {
      Integers columns(row < 13 ? lengths[row] : row % 3);
      std::iota(columns.begin(), columns.end(), row % 40);
      return columns;
    }));
    const Method method = prepared_methods().front();
    const auto subject = harness().load(csr(a), method, any_base());
    // One or more tiles in every type, with the last one full or not.
    for (const std::int64_t columns : {120, 128, 232}) {
      Spmm problem = whole_spmm(a, any_op(false), columns);
      if (columns == 128 && rows == 11) problem.beta = 0;
      expect_small(*subject, method, problem, aligned_form(Lines::rows, Lines::rows, dice_), a);
    }
    Spmm unread = whole_spmm(a, Op::normal, 128);
    unread.alpha = 0;
    unread.b = filled(1, a.cols, 128, nan);
    Form form = aligned_form(Lines::rows, Lines::rows, dice_);
    form.scalars = Scalars::in_views;
    expect_small(*subject, method, unread, form, a);
  }
}

TEST_P(SpmmSweep, EveryFormatGivesTheExactProduct) {
  for (const Storage& storage : all_storages()) {
    for (unsigned seed = 1; seed <= 4; ++seed) {
      const HostStored stored = store(random_matrix(seed, harness().complex_matrix), storage);
      // Half the seeds are unsorted, with repeats. One column goes to the kernels of SpMV.
      for (const bool flipped : {false, true}) {
        const std::int64_t columns = seed == 4 ? 1 : dice_.among<int>({2, 3, 4, 8, 9, 16, 21});
        expect_with(spmm_methods(storage.format), stored, any_op(flipped), columns);
      }
    }
  }
}

TEST_P(SpmmSweep, EveryFormatTakesWideOperandsAndLongRows) {
  const HostMatrix wide = with_whole_values(mixed_rows(9, 20));
  const HostMatrix long_row = with_whole_values(from_rows(5, 40, [](std::int64_t row) {
    Integers columns(row == 3 ? 2100 : 3 * row);
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = static_cast<int>(k * k % 40);
    return columns;
  }));
  for (const Storage& storage : all_storages()) {
    for (const bool flipped : {false, true}) {
      const std::vector<Method> methods = plain_methods(storage.format);
      expect_with(methods, store(wide, storage), any_op(flipped), dice_.among<int>({64, 130}));
      if (storage.block.width < 3)
        expect_with(methods, store(long_row, storage), any_op(flipped), dice_.among<int>({3, 8}));
    }
  }
  // Rows that are split, in more than one tile of columns.
  expect_with(prepared_methods(), csr(long_row), Op::normal, 130);
  expect_with(plain_methods(Format::csr), csr(long_row), Op::normal, 130);
}

TEST_P(SpmmSweep, EveryBlockGivesTheExactProduct) {
  const HostMatrix pattern = with_whole_values(mixed_rows(9, 12));
  for (const Block block : awkward_blocks()) {
    const HostStored stored = store(pattern, {Format::bsr, block});
    expect_with(spmm_methods(Format::bsr), stored, any_op(false), dice_.among<int>({3, 8, 20}));
    expect_with({dice_.among(plain_methods(Format::bsr))}, stored, any_op(true), 4);
  }
}

TEST_P(SpmmSweep, EveryFormOfTheOperandsGivesTheExactProduct) {
  const HostMatrix a = with_whole_values(mixed_rows(23, 17));
  for (const Method& method : spmm_methods(Format::csr)) {
    const auto subject = harness().load(csr(a), method, any_base());
    for (const Op op : all_ops) {
      const Spmm problem = whole_spmm(a, op, flips(op) == conjugates(op) ? 8 : 5);
      const Numbers expected = problem.reference({a}).items;
      for (int turn = 0; turn < 6; ++turn)
        expect_spmm(*subject, method, problem, random_form(dice_), expected);
    }
  }
}

TEST_P(SpmmSweep, PrepareAppliesAdaptorsAndUpdatesApplyThemAgain) {
  const HostMatrix old = with_whole_values(mixed_rows(40, 50));
  const HostMatrix a = with_whole_values(old, 9);
  for (const Op applied : all_ops) {
    Spmm problem = whole_spmm(a, applied, 12);
    const Numbers before = problem.reference({old}).items;
    const Numbers after = problem.reference({a}).items;
    problem.op = Op::normal;
    for (const Method& method : prepared_methods()) {
      const auto subject = harness().load(csr(old), method, any_base(), applied);
      const Form form = aligned_form(Lines::rows, Lines::rows, dice_);
      expect_spmm(*subject, method, problem, form, before);
      subject->set_values(a.values, dice_.toss());
      expect_spmm(*subject, method, problem, form, after);
    }
  }
}

TEST_P(SpmmSweep, AnInfinityReachesOnlyTheRowsThatStoreItsRow) {
  for (const Storage& storage : all_storages()) {
    const HostStored stored = store(mixed_rows(30, storage.block.width > 1 ? 30 : 140), storage);
    const HostMatrix a = stored.entries();
    HostMatrix ones = a;
    ones.values.assign(a.values.size(), 1);
    for (const Op op : {Op::normal, Op::transposed}) {
      // Padding tends to name the first row of B or the last.
      Spmm problem{filled(1, a.x_size(op), 8, 0), filled(1, a.y_size(op), 8, 0), op};
      Numbers& b = problem.b.items;
      for (const int j : {0, 1, 2, 4, 7}) b[j] = b[b.size() - 1 - j] = 1;
      const Numbers reached = problem.reference({ones}).items;
      for (Number& item : b) item = item == 0.0 ? 1 : 0;
      const Numbers elsewhere = problem.reference({a}).items;
      std::replace(b.begin(), b.end(), Number(0), Number(inf));
      for (const Method& method : spmm_methods(storage.format)) {
        if (method.spreads_infinities()) continue;
        const Form form = random_form(dice_);
        const Outcome c = run_spmm(*harness().load(stored, method), problem, form);
        if (method.is_vendor() && !c.refusal.empty()) continue;
        for (std::size_t k = 0; k < reached.size(); ++k) {
          ASSERT_TRUE(reached[k] == 0.0 ? c.output[k] == harness().as_y(elsewhere[k])
                                        : !std::isfinite(c.output[k].real()))
              << method << "; " << stored << "; " << form << ": entry " << k << " is "
              << c.output[k];
        }
      }
    }
  }
}

TEST_P(SpmmSweep, RoundingStaysWithinTheTypesPrecision) {
  // Without repeats, whose sum a CSR copy rounds to the matrix's type.
  HostMatrix a = reference_conversion(rough_matrix(), {});
  for (Number& value : a.values) value = harness().as_value(value);
  HostMatrix sizes = a;
  for (Number& value : sizes.values) value = std::abs(value);
  const double epsilon = harness().sums_in_double ? 0x1p-53 : 0x1p-24;
  for (const Op op : {Op::normal, Op::adjoint}) {
    const Spmm problem{rough_dense(a.x_size(op), 4), filled(1, a.y_size(op), 4, nan), op};
    Spmm bounds = problem;
    for (Number& item : bounds.b.items) item = std::abs(item);
    const Numbers scale = bounds.reference({sizes}).items;
    const Numbers expected = problem.reference({a}).items;
    for (const Method& method : spmm_methods(Format::csr)) {
      const Outcome c = run_spmm(*harness().load(csr(a), method), problem, random_form(dice_));
      if (method.is_vendor() && !c.refusal.empty()) continue;
      for (std::size_t k = 0; k < expected.size(); ++k) {
        const Number slack = Number(32, 32) * epsilon * scale[k].real();
        const Number low = harness().as_y(expected[k] - slack);
        const Number high = harness().as_y(expected[k] + slack);
        const Number found = c.output[k];
        ASSERT_TRUE(low.real() <= found.real() && found.real() <= high.real() &&
                    low.imag() <= found.imag() && found.imag() <= high.imag())
            << method << ", entry " << k << ": " << found << ", not " << expected[k];
      }
    }
  }
}

TEST_P(SpmmSweep, ReproducibleGivesTheSameBitsOnEveryRun) {
  const HostMatrix a = rough_matrix();
  for (const Storage& storage :
       {Storage{Format::csr}, Storage{Format::coo, {}, true}, Storage{Format::bsr, {2, 1, true}}}) {
    const HostStored stored = store(a, storage);
    const HostMatrix shape{stored.rows, stored.cols};
    std::vector<Method> methods = plain_methods(storage.format);
    if (storage.format == Format::csr) methods.push_back(prepared_methods().front());
    for (Method method : methods) {
      if (std::exchange(method.reproducible, true)) continue;
      const auto subject = harness().load(stored, method);
      for (const Op op : {Op::normal, Op::transposed}) {
        const Spmm problem{rough_dense(shape.x_size(op), 4), filled(1, shape.y_size(op), 4, 0), op};
        const Form form = random_form(dice_);
        const Numbers first = run_spmm(*subject, problem, form).output;
        for (int run = 0; run < 2; ++run) {
          const Outcome again = run_spmm(*subject, problem, form);
          ASSERT_TRUE(method.is_vendor() || again.refusal.empty()) << again.refusal;
          ASSERT_EQ(std::memcmp(again.output.data(), first.data(), first.size() * sizeof(Number)),
                    0)
              << method << "; " << stored << "; " << form;
        }
      }
    }
  }
}

LABELLED_TEST_P(SpmmSweep, RandomCasesGiveTheExactProduct, "random") {
  for_each_seed(dice_, [&] {
    const std::int64_t columns = border_size(dice_, 66);
    const HostMatrix a = with_whole_values(random_pattern(dice_, 100'000 / (columns + 1)));
    const HostStored stored = store(a, random_storage(dice_, a));
    const std::vector<Method> methods = spmm_methods(stored.format);
    expect_with({dice_.among(methods), dice_.among(methods)}, stored, all_ops[dice_.below(4)],
                columns);
  });
}

TEST_P(SpmmSweep, TrianglesAndMirrorsGiveTheExactProduct) {
  unsigned seed = 0;
  for (const Adaptation& adaptation : all_adaptations()) {
    if (!adaptation.triangle) continue;
    const bool is_stencil = ++seed % 2 == 0;
    const HostMatrix pattern =
        with_whole_values(is_stencil ? stencil(4, 1 + seed % 3) : random_matrix(seed, false));
    const Source source{
        store(pattern, is_stencil ? Storage{Format::csr} : dice_.among(all_storages())), any_base(),
        adaptation};
    SCOPED_TRACE(testing::Message() << source.stored << "; " << adaptation);
    const HostMatrix a = source.matrix();
    for (const Method& method : spmm_methods(Format::csr)) {
      if (method.prepared ? adaptation.mirror == Mirror::none : method.is_vendor()) continue;
      const Spmm problem = whole_spmm(a, all_ops[dice_.below(4)], dice_.among<int>({1, 2, 3, 9}));
      expect_spmm(*harness().load_stored(source.stored, method, source.base, adaptation), method,
                  problem, random_form(dice_), problem.reference({a}).items);
    }
  }
}

TEST_P(SpmmSweep, TheLayoutsOfSpmvTakeTwoAndThreeColumns) {
  for (const HostMatrix& pattern : {stencil(9), stencil(4, 3), skewed(600)}) {
    for (const std::int64_t columns : {2, 3})
      expect_with(spmm_methods(Format::csr), csr(with_whole_values(pattern)), any_op(false),
                  columns);
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(SpmmSweep);

/// Operands of tens of megabytes, which take paths that depend little on the types.
class LargeSpmm : public Products {};

TEST_P(LargeSpmm, AnOutputLargerThanTheCachesIsComplete) {
  const std::int64_t rows = harness().sums_in_double ? 14'600 : 29'200;
  const HostMatrix a = with_whole_values(
      from_rows(rows, 7, [](std::int64_t row) { return Integers(row % 3, row % 7); }));
  const Spmm problem{whole_dense(1, 7, 144, false, 2), filled(1, rows, 144, nan)};
  const Numbers expected = problem.reference({a}).items;
  for (const Method& method : plain_methods(Format::csr)) {
    if (method.algorithm.empty() || method.algorithm == "cpu-rows")
      expect_spmm(*harness().load(csr(a), method), method, problem, {}, expected);
  }
}

TEST_P(LargeSpmm, WorkspaceIsFilledPanelByPanel) {
  if (!harness().sums_in_double) GTEST_SKIP() << "the operands would be twice as large";
  // Over 32 MB of B, whose columns are packed; and as much of sums that are scattered.
  constexpr std::int64_t length = 262'200;
  const HostMatrix a = with_whole_values(from_rows(300, length, [](std::int64_t row) {
    Integers columns(length / 100);
    for (std::size_t k = 0; k < columns.size(); ++k)
      columns[k] = 100 * static_cast<std::int64_t>(k) + row / 3;
    return columns;
  }));
  const Method method{harness().is_cpu ? "cpu-rows" : "row-groups", false,
                      detail::widest_instruction_set(), true};
  const auto subject = harness().load(csr(a), method);
  for (const Op op : {Op::normal, Op::transposed}) {
    const Spmm problem = whole_spmm(a, op, 11);
    expect_spmm(*subject, method, problem, {{Lines::columns}, {Lines::columns}},
                problem.reference({a}).items);
  }
}

LABEL_SUITE(LargeSpmm, "slow");
SPALIER_TEST_ON_HARNESSES(LargeSpmm, harnesses_named<Harness>({on_the_default_space("double"),
                                                               on_the_default_space("float")}));

}  // namespace
}  // namespace spalier::test::spmm_tests
