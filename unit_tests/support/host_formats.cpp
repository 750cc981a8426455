#include "host_formats.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <stdexcept>
#include <tuple>

namespace spalier::test {
namespace {

struct Entry {
  std::int64_t row, column, position;
};

std::int64_t size_of(const Integers& numbers) { return static_cast<std::int64_t>(numbers.size()); }

std::int64_t place_in(Block block, std::int64_t i, std::int64_t j) {
  return block.row_major ? i * block.width + j : j * block.height + i;
}

std::vector<Entry> in_storage_order(const HostStored& a) {
  std::vector<Entry> all;
  for (std::int64_t k = 0; k < size_of(a.indices); ++k) {
    if (a.format == Format::coo) all.push_back({a.row_indices[k], a.indices[k], k});
    if (a.format == Format::ell && a.indices[k] != -1) all.push_back({k % a.rows, a.indices[k], k});
  }
  const Block block = a.block;
  for (std::int64_t line = 0; line + 1 < size_of(a.offsets); ++line) {
    for (std::int64_t k = a.offsets[line]; k < a.offsets[line + 1]; ++k) {
      for (int inside = 0; inside < block.height * block.width; ++inside) {
        const int i = inside / block.width;
        const int j = inside % block.width;
        all.push_back({line * block.height + i, a.indices[k] * block.width + j,
                       k * block.height * block.width + place_in(block, i, j)});
        if (a.format == Format::csc) std::swap(all.back().row, all.back().column);
      }
    }
  }
  return all;
}

HostStored as_coo(const HostMatrix& a, bool shuffled) {
  std::vector<Entry> all = in_storage_order(csr(a));
  if (shuffled) std::shuffle(all.begin(), all.end(), std::minstd_rand(all.size()));
  HostStored coo{Format::coo, a.rows, a.cols};
  coo.gap = shuffled ? 1 : 0;
  for (const Entry& entry : all) {
    coo.row_indices.push_back(entry.row);
    coo.indices.push_back(entry.column);
    coo.values.push_back(a.values[entry.position]);
  }
  return coo;
}

HostStored as_ell(const HostMatrix& a, bool awkward) {
  const std::int64_t width = longest_row(a) + (awkward ? 2 : 0);
  HostStored ell{Format::ell,
                 a.rows,
                 a.cols,
                 {},
                 {},
                 {},
                 Integers(a.rows * width, -1),
                 Numbers(a.rows * width, awkward ? nan : 0),
                 awkward ? 3 : 0};
  std::minstd_rand random(width);
  for (std::int64_t row = 0; row + 1 < size_of(a.offsets); ++row) {
    const std::int64_t end = a.offsets[row + 1];
    for (std::int64_t slot = 0, k = a.offsets[row]; k < end; ++slot) {
      if (awkward && static_cast<std::int64_t>(random() % (width - slot)) >= end - k) continue;
      ell.indices[slot * a.rows + row] = a.indices[k];
      ell.values[slot * a.rows + row] = a.values[k++];
    }
  }
  return ell;
}

HostStored as_csc(const HostMatrix& a) {
  // Read as CSC, the arrays of `a` are its transpose.
  const HostMatrix flipped =
      HostStored{Format::csc, a.cols, a.rows, {}, a.offsets, {}, a.indices, a.values}.entries();
  return {Format::csc, a.rows, a.cols, {}, flipped.offsets, {}, flipped.indices, flipped.values};
}

HostStored as_bsr(const HostMatrix& a, Block block) {
  const int size = block.height * block.width;
  HostStored bsr{Format::bsr, a.rows * block.height, a.cols * block.width, block, a.offsets, {},
                 a.indices};
  std::minstd_rand random(size);
  constexpr double factors[] = {1, -1, 2, 0, -2};
  for (const Number value : a.values) {
    for (int inside = 0; inside < size; ++inside)
      bsr.values.push_back(inside == 0 ? value : value * factors[random() % 5]);
  }
  return bsr;
}

}  // namespace

HostStored csr(const HostMatrix& a) {
  return {Format::csr, a.rows, a.cols, {}, a.offsets, {}, a.indices, a.values};
}

std::int64_t longest_row(const HostMatrix& a) {
  std::int64_t longest = 0;
  for (std::size_t row = 1; row < a.offsets.size(); ++row)
    longest = std::max(longest, a.offsets[row] - a.offsets[row - 1]);
  return longest;
}

HostMatrix HostStored::entries(Integers* positions) const {
  const std::vector<Entry> all = in_storage_order(*this);
  HostMatrix a{rows, cols, Integers(rows + 1, 0), Integers(all.size()), Numbers(all.size())};
  for (const Entry& entry : all) ++a.offsets[entry.row + 1];
  std::partial_sum(a.offsets.begin(), a.offsets.end(), a.offsets.begin());
  if (positions != nullptr) positions->resize(all.size());
  Integers next = a.offsets;
  for (const Entry& entry : all) {
    const std::int64_t place = next[entry.row]++;
    a.indices[place] = entry.column;
    a.values[place] = values[entry.position];
    if (positions != nullptr) (*positions)[place] = entry.position;
  }
  return a;
}

bool HostStored::is_sorted() const {
  if (!offsets.empty()) return HostMatrix{size_of(offsets) - 1, 0, offsets, indices}.is_sorted();
  return std::is_sorted(row_indices.begin(), row_indices.end()) && entries().is_sorted();
}

bool HostStored::operator==(const HostStored& other) const {
  const auto parts = [](const HostStored& a) {
    return std::tie(a.format, a.rows, a.cols, a.block.height, a.block.width, a.block.row_major,
                    a.offsets, a.row_indices, a.indices);
  };
  const auto same = [](Number a, Number b) {
    return a == b || (std::isnan(a.real()) && std::isnan(b.real()));
  };
  return parts(*this) == parts(other) &&
         std::equal(values.begin(), values.end(), other.values.begin(), other.values.end(), same);
}

std::ostream& operator<<(std::ostream& out, const HostStored& a) {
  out << detail::MatrixShape{a.format, a.rows, a.cols, 0, a.block}.describe_format() << ' '
      << a.rows << " x " << a.cols << " with " << a.values.size() << " values"
      << (a.gap > 0 ? " and gaps" : "");
  if (a.has_spare_slots()) out << ", spare slots " << a.spare_before << " and " << a.spare_after;
  const auto print = [&](const char* name, const auto& items) {
    if (items.empty() || items.size() > 16) return;
    out << "; " << name;
    for (const auto& item : items) out << ' ' << item;
  };
  print("offsets", a.offsets);
  print("rows", a.row_indices);
  print("indices", a.indices);
  print("values", a.values);
  return out;
}

HostStored with_spare_slots(HostStored a) {
  constexpr std::pair<int, int> sides[] = {{0, 1}, {1, 0}, {5, 2100}, {2100, 3}, {64, 33}};
  if (!a.offsets.empty())
    std::tie(a.spare_before, a.spare_after) = sides[a.indices.size() % std::size(sides)];
  return a;
}

HostStored with_spare_slots_filled(HostStored a) {
  const int size = a.block.height * a.block.width;
  const auto harmful = [](int count) {
    Integers indices(count, 0);
    for (int k = 1; k < count; k += 2) indices[k] = k % 4 == 1 ? 1 << 30 : -7;
    return indices;
  };
  const Integers before = harmful(a.spare_before);
  const Integers after = harmful(a.spare_after);
  for (std::int64_t& offset : a.offsets) offset += a.spare_before;
  a.indices.insert(a.indices.begin(), before.begin(), before.end());
  a.indices.insert(a.indices.end(), after.begin(), after.end());
  a.values.insert(a.values.begin(), before.size() * size, guard);
  a.values.insert(a.values.end(), after.size() * size, guard);
  return a;
}

HostStored without_spare_slots(HostStored a) {
  if (a.offsets.empty()) return a;
  const std::int64_t size = std::int64_t{a.block.height} * a.block.width;
  const auto drop = [&](std::int64_t first, std::int64_t last) {
    const auto values = a.values.begin();
    if (std::count(values + first * size, values + last * size, guard) != (last - first) * size)
      throw std::logic_error("a slot outside the offsets' window was written");
    a.values.erase(values + first * size, values + last * size);
    a.indices.erase(a.indices.begin() + first, a.indices.begin() + last);
  };
  const std::int64_t first = a.offsets.front();
  drop(a.offsets.back(), size_of(a.indices));
  drop(0, first);
  for (std::int64_t& offset : a.offsets) offset -= first;
  return a;
}

HostStored store(const HostMatrix& a, const Storage& storage) {
  if (storage.format == Format::coo) return as_coo(a, storage.awkward);
  if (storage.format == Format::ell) return as_ell(a, storage.awkward);
  HostStored stored = storage.format == Format::bsr   ? as_bsr(a, storage.block)
                      : storage.format == Format::csc ? as_csc(a)
                                                      : csr(a);
  return storage.awkward ? with_spare_slots(std::move(stored)) : stored;
}

const std::vector<Storage>& all_storages() {
  static const std::vector<Storage> all{{Format::csr},
                                        {Format::csr, {}, true},
                                        {Format::csc},
                                        {Format::csc, {}, true},
                                        {Format::coo},
                                        {Format::coo, {}, true},
                                        {Format::ell},
                                        {Format::ell, {}, true},
                                        {Format::bsr, {1, 1, true}},
                                        {Format::bsr, {2, 2, false}},
                                        {Format::bsr, {3, 3, true}, true},
                                        {Format::bsr, {2, 3, true}, true},
                                        {Format::bsr, {3, 2, false}}};
  return all;
}

std::vector<Block> awkward_blocks() {
  std::vector<Block> blocks;
  for (const bool row_major : {true, false}) {
    for (const auto& [height, width] : {std::pair(1, 5), {5, 1}, {9, 2}, {2, 11}, {37, 3}})
      blocks.push_back({height, width, row_major});
    for (int side = 2; side <= 8; ++side) blocks.push_back({side, side, row_major});
  }
  return blocks;
}

bool suits(const HostMatrix& a, const Storage& storage) {
  constexpr std::int64_t most = 60'000;
  if (storage.format == Format::ell) return a.rows * longest_row(a) <= most;
  return size_of(a.indices) * storage.block.height * storage.block.width <= most;
}

HostMatrix random_matrix(unsigned seed, bool complex) {
  std::mt19937 random(seed);
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random() % limit);
  };
  const std::int64_t rows = 1 + below(70);
  const std::int64_t cols = 1 + below(70);
  HostMatrix a = from_rows(rows, cols, [&](std::int64_t /*row*/) {
    Integers columns(below(4) == 0 ? 0 : below(below(10) == 0 ? 2 * cols : 9));
    for (std::int64_t& column : columns) column = below(cols);
    if (seed % 2 == 0) {
      std::sort(columns.begin(), columns.end());
      columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
    }
    return columns;
  });
  a.values = whole_numbers(a.values.size(), complex, seed + 1);
  return a;
}

std::ostream& operator<<(std::ostream& out, const Adaptation& adaptation) {
  out << "op " << static_cast<int>(adaptation.op);
  if (!adaptation.triangle) return out;
  return out << (adaptation.triangle->lower ? ", lower" : ", upper") << ", diagonal "
             << static_cast<int>(adaptation.triangle->diagonal) << ", mirror "
             << static_cast<int>(adaptation.mirror);
}

const std::vector<Adaptation>& all_adaptations() {
  static const std::vector<Adaptation> all{
      {Op::normal},
      {Op::transposed},
      {Op::adjoint},
      {Op::conjugated},
      {Op::normal, {{true, Diagonal::stored}}},
      {Op::adjoint, {{true, Diagonal::unit}}},
      {Op::transposed, {{true, Diagonal::none}}},
      {Op::transposed, {{false, Diagonal::stored}}},
      {Op::normal, {{false, Diagonal::unit}}},
      {Op::conjugated, {{false, Diagonal::none}}},
      {Op::normal, {{true, Diagonal::stored}}, Mirror::symmetric},
      {Op::adjoint, {{false, Diagonal::unit}}, Mirror::symmetric},
      {Op::normal, {{false, Diagonal::stored}}, Mirror::hermitian},
      {Op::transposed, {{true, Diagonal::none}}, Mirror::hermitian}};
  return all;
}

HostMatrix reference_conversion(const HostMatrix& a, const Adaptation& adaptation) {
  const Op op = adaptation.op;
  const std::optional<TrianglePart>& triangle = adaptation.triangle;
  const std::int64_t side = std::min(a.rows, a.cols);
  HostMatrix result{triangle ? side : a.y_size(op), triangle ? side : a.x_size(op)};
  std::vector<std::map<std::int64_t, Number>> rows(result.rows);
  for (Entry entry : in_storage_order(csr(a))) {
    if (flips(op)) std::swap(entry.row, entry.column);
    if (entry.row >= result.rows || entry.column >= result.cols) continue;
    if (triangle && (entry.row == entry.column ? triangle->diagonal != Diagonal::stored
                                               : triangle->lower != (entry.column < entry.row)))
      continue;
    const Number value =
        conjugates(op) ? std::conj(a.values[entry.position]) : a.values[entry.position];
    const bool is_hermitian = adaptation.mirror == Mirror::hermitian;
    const bool is_diagonal = entry.row == entry.column;
    rows[entry.row][entry.column] += is_hermitian && is_diagonal ? value.real() : value;
    if (adaptation.mirror != Mirror::none && !is_diagonal)
      rows[entry.column][entry.row] += is_hermitian ? std::conj(value) : value;
  }
  for (std::int64_t row = 0; row < result.rows; ++row) {
    if (triangle && triangle->diagonal == Diagonal::unit) rows[row][row] = 1;
    for (const auto& [column, value] : rows[row]) {
      result.indices.push_back(column);
      result.values.push_back(value);
    }
    result.offsets.push_back(size_of(result.indices));
  }
  return result;
}

HostStored reference_format(const HostMatrix& sorted, Format format, Block block) {
  if (format != Format::bsr) return store(sorted, {format});
  std::vector<std::map<std::int64_t, Numbers>> block_rows(sorted.rows / block.height);
  for (const Entry& entry : in_storage_order(csr(sorted))) {
    Numbers& values = block_rows[entry.row / block.height][entry.column / block.width];
    values.resize(block.height * block.width);
    values[place_in(block, entry.row % block.height, entry.column % block.width)] =
        sorted.values[entry.position];
  }
  HostStored bsr{Format::bsr, sorted.rows, sorted.cols, block, {0}};
  for (const auto& blocks : block_rows) {
    for (const auto& [column, values] : blocks) {
      bsr.indices.push_back(column);
      bsr.values.insert(bsr.values.end(), values.begin(), values.end());
    }
    bsr.offsets.push_back(size_of(bsr.indices));
  }
  return bsr;
}

Numbers dense_of(const HostMatrix& a) {
  Numbers dense(a.rows * a.cols);
  for (const Entry& entry : in_storage_order(csr(a)))
    dense[entry.row * a.cols + entry.column] += a.values[entry.position];
  return dense;
}

}  // namespace spalier::test
