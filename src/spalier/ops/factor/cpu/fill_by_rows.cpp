#include <spalier/ops/factor/cpu/fill_by_rows.hpp>

#include <algorithm>
#include <queue>
#include <utility>

namespace spalier::detail::factor {

template <class Index>
HostPattern<Index> fill_by_rows(const HostPattern<Index>& first, int fill, const SizeLimit& limit) {
  constexpr int absent = -1;
  const auto rows = static_cast<Index>(first.offsets.size() - 1);
  HostPattern<Index> all{{0}, {}};
  std::vector<int> levels;  // of each entry so far
  std::vector<Index> diagonals(rows);
  // The row at hand: each column's level, and its columns that have not yet been visited.
  std::vector<int> level_of(rows, absent);
  std::priority_queue<Index, std::vector<Index>, std::greater<>> waiting;
  std::vector<Index> visited;

  for (Index row = 0; row < rows; ++row) {
    const auto reach = [&](Index column, int level) {
      if (level_of[column] == absent) waiting.push(column);
      level_of[column] = level_of[column] == absent ? level : std::min(level_of[column], level);
    };
    for (Index k = first.offsets[row]; k < first.offsets[row + 1]; ++k) reach(first.columns[k], 0);
    for (visited.clear(); !waiting.empty();) {
      const Index earlier = visited.emplace_back(waiting.top());
      waiting.pop();
      const int level = level_of[earlier];
      if (earlier >= row || level == fill) continue;
      for (Index k = diagonals[earlier] + 1; k < all.offsets[earlier + 1]; ++k) {
        if (levels[k] < fill - level) reach(all.columns[k], level + levels[k] + 1);
      }
    }
    limit.check(static_cast<std::int64_t>(all.columns.size() + visited.size()), "entries or more");
    for (const Index column : visited) {
      if (column == row) diagonals[row] = static_cast<Index>(all.columns.size());
      all.columns.push_back(column);
      levels.push_back(std::exchange(level_of[column], absent));
    }
    all.offsets.push_back(static_cast<Index>(all.columns.size()));
  }
  return all;
}

template HostPattern<std::int32_t> fill_by_rows(const HostPattern<std::int32_t>&, int,
                                                const SizeLimit&);
template HostPattern<std::int64_t> fill_by_rows(const HostPattern<std::int64_t>&, int,
                                                const SizeLimit&);

}  // namespace spalier::detail::factor
