#include "factor/host_matrix.hpp"

#include "driver/operands.hpp"

namespace spalier::bench {
namespace {

using Complex = std::complex<double>;

std::int64_t position_of(const Pattern& a, int row, int column) {
  const auto first = a.indices.begin();
  return std::lower_bound(first + a.offsets[row], first + a.offsets[row + 1], column) - first;
}

/// Appends a row of blocks with these columns of blocks, which may repeat.
void append_blocks(std::vector<int>& blocks, int side, Pattern& to) {
  std::sort(blocks.begin(), blocks.end());
  blocks.erase(std::unique(blocks.begin(), blocks.end()), blocks.end());
  if (to.nnz() + std::int64_t{side} * side * static_cast<std::int64_t>(blocks.size()) >
      std::numeric_limits<int>::max())
    throw std::runtime_error("the matrix to factor would have 2^31 entries or more");
  for (int i = 0; i < side; ++i) {
    for (const int block : blocks) {
      for (int j = 0; j < side; ++j) to.indices.push_back(block * side + j);
    }
    to.offsets.push_back(static_cast<int>(to.nnz()));
  }
}

}  // namespace

Pattern completed(const Pattern& a, bool mirrors, int side) {
  std::vector<int> origins;
  const Pattern flipped = mirrors ? transpose_of(a, origins) : Pattern{};
  Pattern whole{a.rows, a.cols};
  std::vector<int> blocks;
  for (int first = 0; first < a.rows; first += side) {
    blocks.assign(1, first / side);
    for (int row = first; row < first + side; ++row) {
      for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        if (!mirrors || a.indices[k] < row) blocks.push_back(a.indices[k] / side);
      }
      if (!mirrors) continue;
      for (auto k = position_of(flipped, row, row); k < flipped.offsets[row + 1]; ++k)
        blocks.push_back(flipped.indices[k] / side);
    }
    append_blocks(blocks, side, whole);
  }
  if (a.values.empty()) return whole;
  whole.values.resize(whole.nnz());
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int column = a.indices[k];
      if (mirrors && column > row) break;
      const Complex value = mirrors && column == row ? a.values[k].real() : a.values[k];
      whole.values[position_of(whole, row, column)] = value;
      if (mirrors) whole.values[position_of(whole, column, row)] = std::conj(value);
    }
  }
  return whole;
}

void draw_dominant_values(Pattern& a, bool is_complex, bool is_hermitian) {
  if (!a.values.empty()) return;
  const auto drawn = random_values<Kokkos::complex<double>>(a.nnz());
  a.values.resize(drawn.size());
  for (int row = 0; row < a.rows; ++row) {
    double sum = 1;
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      a.values[k] = is_hermitian && a.indices[k] < row
                        ? std::conj(a.values[position_of(a, a.indices[k], row)])
                        : Complex(drawn[k].real(), is_complex ? drawn[k].imag() : 0);
      sum += std::fabs(a.values[k].real()) + std::fabs(a.values[k].imag());
    }
    a.values[position_of(a, row, row)] = sum;
  }
}

Pattern reordered(const Pattern& a, const std::vector<int>& order) {
  // Each pass renames the rows and transposes, which sorts.
  Pattern result = a;
  for (int pass = 0; pass < 2; ++pass) {
    Pattern moved{a.rows, a.cols};
    for (const int row : order) {
      const int begin = result.offsets[row];
      const int end = result.offsets[row + 1];
      moved.indices.insert(moved.indices.end(), result.indices.begin() + begin,
                           result.indices.begin() + end);
      moved.values.insert(moved.values.end(), result.values.begin() + begin,
                          result.values.begin() + end);
      moved.offsets.push_back(static_cast<int>(moved.nnz()));
    }
    std::vector<int> origins;
    result = transpose_of(moved, origins);
    result.values = permuted(moved.values, origins);
  }
  return result;
}

Pattern shifted(Pattern a, double shift) {
  for (int row = 0; row < a.rows; ++row) a.values[position_of(a, row, row)] *= 1 + shift;
  return a;
}

void mix_rows(Pattern& a, std::vector<Complex>& b, int side) {
  const std::vector<double> shares = random_values<double>(std::int64_t{side} * side);
  std::vector<Complex> old(side);
  for (int first = 0; first < a.rows && side > 1; first += side) {
    const std::int64_t length = a.offsets[first + 1] - a.offsets[first];
    Complex* const rows = &a.values[a.offsets[first]];
    std::vector<double> sizes(side, std::numeric_limits<double>::min());
    for (std::int64_t k = 0; k < side * length; ++k)
      sizes[k / length] = std::max(sizes[k / length], std::abs(rows[k]));
    // It scales the rows to one size, and adds a random share of each to the others.
    const auto mix = [&](Complex* column, std::int64_t stride) {
      for (int i = 0; i < side; ++i) old[i] = column[i * stride] / sizes[i];
      for (int i = 0; i < side; ++i) {
        column[i * stride] = old[i];
        for (int j = 0; j < side; ++j) column[i * stride] += shares[i * side + j] / side * old[j];
      }
    };
    for (std::int64_t k = 0; k < length; ++k) mix(rows + k, length);
    mix(&b[first], 1);
  }
}

}  // namespace spalier::bench
