#include "reference.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace spalier::test::factor_tests {
namespace {

/// For each row of blocks, the level of each column.
using Levels = std::vector<std::map<std::int64_t, std::int64_t>>;

/// Calls visit(row, column, value) on the entries of the matrix that is factored.
void for_each_factored(const HostMatrix& a, bool cholesky,
                       const std::function<void(std::int64_t, std::int64_t, Number)>& visit) {
  for (std::int64_t row = 0; row < a.rows; ++row) {
    visit(row, row, 0);
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const std::int64_t column = a.indices[k];
      if (column >= (cholesky ? row + 1 : a.rows)) continue;
      visit(row, column, cholesky && column == row ? a.values[k].real() : a.values[k]);
      if (cholesky && column < row) visit(column, row, std::conj(a.values[k]));
    }
  }
}

/// The rows of blocks, in natural order or by their first-fit colours.
Integers order_of_blocks(const HostMatrix& a, const Factorisation& method, int side) {
  Integers order(a.rows / side);
  std::iota(order.begin(), order.end(), 0);
  if (method.ordering == Ordering::natural) return order;
  std::vector<Integers> earlier(order.size());
  for_each_factored(a, method.cholesky, [&](std::int64_t row, std::int64_t column, Number) {
    if (row / side != column / side)
      earlier[std::max(row, column) / side].push_back(std::min(row, column) / side);
  });
  Integers colors(order.size());
  for (const std::int64_t row : order) {
    std::set<std::int64_t> taken;
    for (const std::int64_t neighbour : earlier[row]) taken.insert(colors[neighbour]);
    while (taken.count(colors[row]) > 0) ++colors[row];
  }
  std::stable_sort(order.begin(), order.end(), [&](std::int64_t one, std::int64_t other) {
    return colors[one] < colors[other];
  });
  return order;
}

void add_fill(Levels& levels, std::int64_t fill) {
  for (std::int64_t i = 0; fill > 0 && i < static_cast<std::int64_t>(levels.size()); ++i) {
    for (auto ik = levels[i].begin(); ik->first < i; ++ik) {
      const auto& earlier = levels[ik->first];
      for (auto kj = earlier.upper_bound(ik->first); kj != earlier.end(); ++kj) {
        const std::int64_t level = ik->second + kj->second + 1;
        if (level > fill) continue;
        std::int64_t& known = levels[i].emplace(kj->first, level).first->second;
        known = std::min(known, level);
      }
    }
  }
}

}  // namespace

ReferenceFactors::ReferenceFactors(const HostMatrix& a, const Factorisation& method, int side)
    : cholesky_(method.cholesky), side_(side), rows_(a.rows) {
  for (const std::int64_t block : order_of_blocks(a, method, side)) {
    for (int i = 0; i < side; ++i) order_.push_back(block * side + i);
  }
  Integers ranks(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) ranks[order_[row]] = row;
  Levels levels(a.rows / side);
  for_each_factored(a, cholesky_, [&](std::int64_t row, std::int64_t column, Number value) {
    rows_[ranks[row]][ranks[column]] += Long(row == column ? value * (1 + method.shift) : value);
    levels[ranks[row] / side][ranks[column] / side] = 0;
  });
  add_fill(levels, method.fill);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (const auto& block : levels[row / side]) {
      for (int j = 0; j < side; ++j) rows_[row].emplace(block.first * side + j, 0);
    }
  }
  eliminate();
}

void ReferenceFactors::eliminate() {
  for (std::int64_t i = 0; i < static_cast<std::int64_t>(rows_.size()); ++i) {
    Row& row = rows_[i];
    for (auto ik = row.begin();; ++ik) {
      if (side_ > 1 && ik->first == i - i % side_) block_rows_.push_back(row);
      if (ik->first == i) break;
      const Row& earlier = rows_[ik->first];
      auto kj = earlier.find(ik->first);
      ik->second /= kj->second;
      while (++kj != earlier.end()) {
        if (const auto ij = row.find(kj->first); ij != row.end())
          ij->second -= ik->second * kj->second;
      }
    }
    if (cholesky_ ? row[i].real() > 0 : std::abs(row[i]) > 0) continue;
    breakdown_ = order_[i];
    return;
  }
}

HostMatrix ReferenceFactors::factors() const {
  const auto rows = static_cast<std::int64_t>(rows_.size());
  HostMatrix all{rows, rows};
  for (std::int64_t i = 0; i < rows; ++i) {
    Row row = cholesky_ || side_ == 1 ? rows_[i] : block_rows_[i];
    // By blocks, L is what it is here times the inverse of its diagonal blocks.
    for (auto ik = std::make_reverse_iterator(row.lower_bound(i - i % side_));
         !cholesky_ && ik != row.rend(); ++ik) {
      for (std::int64_t m = ik->first + 1; m % side_ != 0; ++m)
        ik->second -= row[m] * rows_[m].at(ik->first);
    }
    for (auto [j, value] : row) {
      if (cholesky_ && j > i) break;
      if (cholesky_) value = (j == i ? Long(1) : value) * std::sqrt(rows_[j].at(j).real());
      all.indices.push_back(j);
      all.values.emplace_back(value);
    }
    all.offsets.push_back(static_cast<std::int64_t>(all.indices.size()));
  }
  return all;
}

Numbers ReferenceFactors::solve(Op op, const Numbers& b) const {
  const auto rows = static_cast<std::int64_t>(rows_.size());
  const auto seen = [&](Long number) { return conjugates(op) ? std::conj(number) : number; };
  std::vector<Long> x(rows);
  for (std::int64_t i = 0; i < rows; ++i) x[i] = seen(b[order_[i]]);
  for (const bool forward : {true, false}) {
    const bool is_upper = forward == flips(op);
    for (std::int64_t turn = 0; turn < rows; ++turn) {
      const std::int64_t i = forward ? turn : rows - 1 - turn;
      if (is_upper && flips(op)) x[i] /= rows_[i].at(i);
      for (const auto& [j, value] : rows_[i]) {
        if (j != i && (j > i) == is_upper) x[flips(op) ? j : i] -= value * x[flips(op) ? i : j];
      }
      if (is_upper && !flips(op)) x[i] /= rows_[i].at(i);
    }
  }
  Numbers result(rows);
  for (std::int64_t i = 0; i < rows; ++i) result[order_[i]] = Number(seen(x[i]));
  return result;
}

}  // namespace spalier::test::factor_tests
