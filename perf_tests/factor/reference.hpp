// ILU(k) as a textbook has it, row by row on the host.
#pragma once

#include "driver/suite.hpp"

#include <functional>
#include <queue>

namespace spalier::bench {

template <class Sum>
class FactorReference {
 public:
  /// `a` has its whole diagonal.
  FactorReference(const Pattern& a, const std::vector<Sum>& values, int fill)
      : sums_(a.rows), levels_(a.rows, absent) {
    for (int row = 0; row < a.rows; ++row) {
      for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) add(a.indices[k], values[k], 0);
      eliminate(row, fill);
    }
  }

  std::int64_t entries() const { return offsets_.back(); }

  /// (L U)⁻¹ b.
  std::vector<Sum> solve(std::vector<Sum> x) const {
    const auto subtract = [&](std::size_t row, std::int64_t begin, std::int64_t end) {
      for (std::int64_t k = begin; k < end; ++k) x[row] -= kept_[k].value * x[kept_[k].column];
    };
    for (std::size_t row = 0; row < x.size(); ++row) subtract(row, offsets_[row], diagonals_[row]);
    for (std::size_t row = x.size(); row-- > 0;) {
      subtract(row, diagonals_[row] + 1, offsets_[row + 1]);
      x[row] /= kept_[diagonals_[row]].value;
    }
    return x;
  }

 private:
  static constexpr int absent = -1;

  struct Entry {
    int column;
    int level;
    Sum value;
  };

  /// An entry collects every update, since a later one may lower its level enough to keep it.
  void add(int column, const Sum& value, int level) {
    if (levels_[column] == absent) {
      columns_.push(column);
      sums_[column] = Sum(0);
      levels_[column] = level;
    }
    sums_[column] += value;
    levels_[column] = std::min(levels_[column], level);
  }

  void eliminate(int row, int fill) {
    while (!columns_.empty()) {
      const int column = columns_.top();
      columns_.pop();
      Entry entry{column, std::exchange(levels_[column], absent), sums_[column]};
      if (entry.level > fill) continue;
      if (column == row) diagonals_.push_back(static_cast<std::int64_t>(kept_.size()));
      if (column < row) {
        entry.value /= kept_[diagonals_[column]].value;
        for (std::int64_t k = diagonals_[column] + 1; k < offsets_[column + 1]; ++k) {
          if (fill == 0 && levels_[kept_[k].column] == absent) continue;
          add(kept_[k].column, -entry.value * kept_[k].value, entry.level + kept_[k].level + 1);
        }
      }
      kept_.push_back(entry);
    }
    offsets_.push_back(static_cast<std::int64_t>(kept_.size()));
  }

  std::vector<Entry> kept_;
  std::vector<std::int64_t> offsets_{0};
  std::vector<std::int64_t> diagonals_;
  // The row at hand.
  std::vector<Sum> sums_;
  std::vector<int> levels_;
  std::priority_queue<int, std::vector<int>, std::greater<>> columns_;
};

}  // namespace spalier::bench
