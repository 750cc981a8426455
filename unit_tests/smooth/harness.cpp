#include "harness.hpp"

#include <algorithm>

namespace spalier::test::smooth_tests {
namespace {

Numbers column_of(const Numbers& all, std::int64_t columns, std::int64_t j) {
  Numbers column;
  for (auto k = static_cast<std::size_t>(j); k < all.size(); k += columns) column.push_back(all[k]);
  return column;
}

double greatest(const Numbers& numbers) {
  double size = 0;
  for (const Number number : numbers) size = std::max(size, std::abs(number));
  return size;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Form& form) {
  return out << (form.from_zero ? "precondition" : "smooth") << ", residual "
             << static_cast<int>(form.residual) << ", op " << static_cast<int>(form.op) << ", "
             << form.columns << " columns in layout " << static_cast<int>(form.layout)
             << (form.x_is_b ? ", in place" : "");
}

HostMatrix with_diagonal(const HostMatrix& pattern) {
  return from_rows(pattern.rows, pattern.cols, [&](std::int64_t row) {
    Integers columns(pattern.indices.begin() + pattern.offsets[row],
                     pattern.indices.begin() + pattern.offsets[row + 1]);
    if (std::count(columns.begin(), columns.end(), row) == 0)
      columns.insert(
          std::find_if(columns.begin(), columns.end(), [&](auto column) { return column > row; }),
          row);
    return columns;
  });
}

std::vector<Method> Smoothers::algorithms_of(const AnyMethod& method) {
  const bool sweeps = !method.recipe().is_polynomial();
  std::vector<Method> all = native_methods(
      detail::smooth::operation_of(method.recipe()).native, harness().is_cpu, /*prepared=*/true,
      sweeps || harness().complex_vectors ? detail::widest_instruction_set()
                                          : detail::InstructionSet::portable);
  all.insert(all.begin(), Method{"", true});
  return all;
}

HostStored Smoothers::with_dominant_values(HostStored a, unsigned seed) {
  Integers positions;
  const HostMatrix entries = a.entries(&positions);
  const Numbers numbers = whole_numbers(positions.size(), harness().complex_matrix, seed);
  const double size = greatest(numbers);
  std::vector<double> in_column(a.cols);
  for (const std::int64_t column : entries.indices) ++in_column[column];
  for (std::int64_t row = 0; row < entries.rows; ++row) {
    const auto in_row = static_cast<double>(entries.offsets[row + 1] - entries.offsets[row]);
    for (std::int64_t k = entries.offsets[row]; k < entries.offsets[row + 1]; ++k) {
      const Number unit = numbers[k] / size;
      a.values[positions[k]] = harness().as_value(
          entries.indices[k] == row ? (row % 3 == 0 ? -3.0 : 3.0) + unit
                                    : unit * 2.0 / std::max(in_row, in_column[entries.indices[k]]));
    }
  }
  return a;
}

AnyMethod Smoothers::random_method() {
  const int steps = 1 + dice_.below(3);
  const double damping = dice_.among<double>({1, 1, 0.5, 1.25});
  const int kind = dice_.below(5);
  if (kind == 0) return Jacobi{steps, damping, dice_.toss()};
  if (kind == 1)
    return Chebyshev{steps + dice_.below(3), dice_.among<double>({30, 4}),
                     dice_.among<double>({0, 2})};
  return GaussSeidel{
      steps,
      dice_.among<Sweep>({Sweep::forward, Sweep::backward, Sweep::symmetric, Sweep::symmetric}),
      damping, static_cast<Ordering>(dice_.below(2))};
}

Form Smoothers::random_form(std::int64_t ghosts) {
  Form form{dice_.toss(), static_cast<Residual>(dice_.below(3)),
            dice_.toss() ? Op::normal : all_ops[dice_.below(4)]};
  if (flips(form.op) && ghosts > 0) form = {true, Residual::none, form.op};
  if (dice_.below(3) == 0) {
    form.columns = 1 + dice_.below(3);
    form.as_vectors = form.columns == 1 && dice_.toss();
    form.layout = dice_.among<DenseLayout>(
        {DenseLayout::rows, DenseLayout::padded_columns, DenseLayout::strided});
  }
  form.x_is_b = form.from_zero && form.residual != Residual::in_b && dice_.below(3) == 0;
  return form;
}

Reference Smoothers::reference_of(const Subject& subject, const Source& source, AnyMethod method) {
  HostMatrix a = source.matrix();
  std::transform(a.values.begin(), a.values.end(), a.values.begin(), harness().as_value);
  if (auto* const chebyshev = std::get_if<Chebyshev>(&method); chebyshev && chebyshev->largest == 0)
    chebyshev->largest = subject.largest_eigenvalue();
  Reference reference{a, method};
  if (const auto* const sweeps = std::get_if<GaussSeidel>(&method)) {
    reference.order = subject.permutation();
    if (sweeps->ordering == Ordering::natural) reference.as_pivot = harness().as_value;
  }
  return reference;
}

testing::AssertionResult Smoothers::are_close(const Numbers& found, const Numbers& expected,
                                              double scale, double coarseness) {
  if (found.size() != expected.size())
    return testing::AssertionFailure() << "there are " << found.size();
  const double unit = harness().sums_in_double ? 0x1p-44 : harness().y_bytes > 2 ? 0x1p-16 : 0x1p-7;
  const double slack = coarseness * unit * std::max(scale, greatest(expected));
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (!(std::abs(found[k] - expected[k]) <= slack))
      return testing::AssertionFailure()
             << "entry " << k << " is " << found[k] << ", off by " << found[k] - expected[k];
  }
  return testing::AssertionSuccess();
}

void Smoothers::expect_reference(const Subject& subject, const Reference& reference,
                                 const Form& form) {
  SCOPED_TRACE(form);
  const std::int64_t rows = reference.a.rows;
  const std::int64_t cols = reference.a.cols;
  const Numbers b = whole_numbers(rows * form.columns, harness().complex_vectors, dice_.below(99));
  Numbers x = whole_numbers(cols * form.columns, harness().complex_vectors, dice_.below(99));
  if (form.from_zero) std::fill_n(x.begin(), b.size(), nan);
  const Smoothed found = subject.apply(form, b, x);
  for (std::int64_t j = 0; j < form.columns; ++j) {
    const Numbers given = column_of(x, form.columns, j);
    const Numbers wanted = column_of(b, form.columns, j);
    Numbers expected = reference.smooth(form.op, wanted, form.from_zero ? Numbers(cols) : given);
    const double scale = std::max(greatest(expected), form.from_zero ? 0 : greatest(given));
    if (form.residual != Residual::none) {
      ASSERT_TRUE(are_close(
          column_of(found.r, form.columns, j), reference.residual(form.op, wanted, expected),
          greatest(wanted) + scale * greatest(reference.a.values), reference.coarseness))
          << "in r";
    }
    const Numbers smoothed = column_of(found.x, form.columns, j);
    ASSERT_TRUE(are_close({smoothed.begin(), smoothed.begin() + rows},
                          {expected.begin(), expected.begin() + rows}, scale,
                          reference.coarseness));
    ASSERT_TRUE(std::equal(given.begin() + rows, given.end(), smoothed.begin() + rows))
        << "a ghost was written";
  }
}

}  // namespace spalier::test::smooth_tests
