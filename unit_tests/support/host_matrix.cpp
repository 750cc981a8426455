#include "host_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace spalier::test {
namespace {

using Columns = std::vector<std::int64_t>;

/// `count` distinct columns below `cols`, rising, and different for each seed.
Columns spread(std::int64_t count, std::int64_t cols, std::int64_t seed) {
  std::minstd_rand random(seed + 1);
  random.discard(2);
  Columns columns(count);
  for (std::int64_t k = 0; k < count; ++k)
    columns[k] = k * (cols / count) + static_cast<std::int64_t>(random() % (cols / count));
  return columns;
}

HostMatrix with_lengths(const Columns& lengths, std::int64_t cols) {
  return from_rows(static_cast<std::int64_t>(lengths.size()), cols,
                   [&](std::int64_t row) { return spread(lengths[row], cols, row); });
}

HostMatrix border_lengths() {
  Columns lengths;
  for (std::int64_t length = 0; length <= 70; ++length) lengths.push_back(length);
  for (const std::int64_t border : {128, 224, 255, 448, 512, 1024, 2040, 3072, 4080}) {
    lengths.insert(lengths.end(), {border - 1, 0, border, border + 1, 0, 0});
  }
  return with_lengths(lengths, 5000);
}

HostMatrix unsorted_with_repeats() {
  std::minstd_rand random(7);
  return from_rows(300, 200, [&](std::int64_t row) {
    Columns columns(row == 150 ? 4000 : random() % 30);
    for (std::int64_t& column : columns)
      column = random() % 3 == 0 ? 5 : static_cast<std::int64_t>(random() % 200);
    return columns;
  });
}

}  // namespace

bool HostMatrix::is_sorted() const {
  for (std::int64_t row = 0; row < rows && !indices.empty(); ++row) {
    const auto last = indices.begin() + offsets[row + 1];
    if (std::adjacent_find(indices.begin() + offsets[row], last, std::greater_equal<>()) != last)
      return false;
  }
  return true;
}

HostMatrix from_rows(std::int64_t rows, std::int64_t cols,
                     const std::function<Columns(std::int64_t)>& columns_of) {
  HostMatrix a{rows, cols};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (const std::int64_t column : columns_of(row)) a.indices.push_back(column);
    a.offsets.push_back(static_cast<std::int64_t>(a.indices.size()));
  }
  a.values.assign(a.indices.size(), 1);
  return a;
}

HostMatrix from_dense(const std::vector<Numbers>& rows) {
  HostMatrix a{static_cast<std::int64_t>(rows.size()), static_cast<std::int64_t>(rows[0].size())};
  for (const Numbers& row : rows) {
    for (std::int64_t column = 0; column < a.cols; ++column) {
      if (row[column] == 0.0) continue;
      a.indices.push_back(column);
      a.values.push_back(row[column]);
    }
    a.offsets.push_back(static_cast<std::int64_t>(a.indices.size()));
  }
  return a;
}

Numbers whole_numbers(std::size_t count, bool complex, unsigned seed) {
  std::minstd_rand random(seed);
  const auto draw = [&] {
    return static_cast<double>(1 + random() % 4) * (random() % 2 == 0 ? 1 : -1);
  };
  Numbers numbers(count);
  for (Number& number : numbers) number = {draw(), complex ? draw() : 0};
  return numbers;
}

Numbers rough_numbers(std::size_t count, bool complex, unsigned seed) {
  std::minstd_rand random(seed);
  const auto draw = [&] {
    const double digits = static_cast<double>(random() % (1U << 24U)) - (1U << 23U);
    return std::ldexp(digits, -23 - static_cast<int>(random() % 12));
  };
  Numbers numbers(count);
  for (Number& number : numbers) number = {draw(), complex ? draw() : 0};
  return numbers;
}

Numbers reference_product(Number alpha, const HostMatrix& a, Op op, const Numbers& x, Number beta,
                          const Numbers& z) {
  using Wide = std::complex<long double>;
  std::vector<Wide> sums(a.y_size(op));
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const Wide value = conjugates(op) ? std::conj(a.values[k]) : a.values[k];
      sums[flips(op) ? a.indices[k] : row] += value * Wide(x[flips(op) ? row : a.indices[k]]);
    }
  }
  Numbers y(sums.size());
  for (std::size_t i = 0; i < y.size(); ++i)
    y[i] = Number(Wide(alpha) * sums[i] + (beta == 0.0 ? Wide(0) : Wide(beta) * Wide(z[i])));
  return y;
}

HostMatrix stencil(std::int64_t n, std::int64_t unknowns) {
  const std::int64_t rows = n * n * n * unknowns;
  return from_rows(rows, rows, [&](std::int64_t row) {
    const std::int64_t node = row / unknowns;
    Columns columns;
    for (const std::int64_t step : Columns{-n * n, -n, -1, 0, 1, n, n * n}) {
      if (step != 0 && node / std::abs(step) % n == (step < 0 ? 0 : n - 1)) continue;
      for (std::int64_t k = 0; k < unknowns; ++k) columns.push_back((node + step) * unknowns + k);
    }
    return columns;
  });
}

HostMatrix shuffled(const HostMatrix& a) {
  std::vector<std::int64_t> old_of(a.rows);
  std::iota(old_of.begin(), old_of.end(), 0);
  std::shuffle(old_of.begin(), old_of.end(), std::mt19937(1));
  std::vector<std::int64_t> new_of(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) new_of[old_of[row]] = row;
  return from_rows(a.rows, a.cols, [&](std::int64_t row) {
    std::vector<std::int64_t> columns;
    for (std::int64_t k = a.offsets[old_of[row]]; k < a.offsets[old_of[row] + 1]; ++k)
      columns.push_back(new_of[a.indices[k]]);
    return columns;
  });
}

HostMatrix star(std::int64_t rows, std::int64_t hub) {
  return from_rows(rows, rows, [=](std::int64_t row) -> std::vector<std::int64_t> {
    if (row != hub) return {std::min(row, hub), std::max(row, hub)};
    std::vector<std::int64_t> columns(rows);
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  });
}

HostMatrix skewed(std::int64_t rows) {
  std::minstd_rand random(3);
  Columns lengths(rows);
  for (std::int64_t& length : lengths)
    length = rows / static_cast<std::int64_t>(1 + random() % rows);
  return with_lengths(lengths, rows + 13);
}

const std::vector<Shape>& awkward_shapes() {
  static const std::vector<Shape> shapes{
      {"one entry", from_dense({{1}})},
      {"one column", with_lengths(Columns(700, 1), 1)},
      {"one huge row", with_lengths({20001}, 20001)},
      {"stencil", stencil(13)},
      {"stencil of blocks", stencil(6, 3)},
      {"unstructured blocks",
       from_rows(301, 900,
                 [](std::int64_t row) { return spread(10 + row / 3 % 5, 900, row / 3); })},
      {"band with dense rows",
       from_rows(1500, 1502,
                 [](std::int64_t row) {
                   return row % 499 == 0 ? spread(1502, 1502, 0) : Columns{row, row + 1, row + 2};
                 })},
      {"columns 65535 and 65536 apart",
       from_rows(256, 65540,
                 [](std::int64_t row) {
                   return Columns{2, 3 + row * row, row < 128 ? 65537 : 65538};
                 })},
      {"mostly empty rows",
       from_rows(9000, 50,
                 [](std::int64_t row) { return spread(row % 997 == 500 ? 40 : 0, 50, row); })},
      {"hypersparse", from_rows(6000, 6000,
                                [](std::int64_t row) {
                                  return spread(row % 499 == 3 ? 1 + row % 20 : 0, 6000, row % 2);
                                })},
      {"rows of exactly a tile", with_lengths(Columns(9, 224), 300)},
      {"lengths on every border", border_lengths()},
      {"skewed", skewed(2000)},
      {"unsorted with repeats", unsorted_with_repeats()},
  };
  return shapes;
}

}  // namespace spalier::test
