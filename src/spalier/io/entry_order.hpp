// Puts a file's entries in order, in time and memory that follow their number.
#pragma once

#include <spalier/portable/pages.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace spalier::detail {

/// Reserves on large pages, since faulting in small ones is a good part of the time to read.
template <class Entry>
void make_room(std::vector<Entry>& entries, std::size_t count) {
  if (count <= entries.capacity()) return;
  std::vector<Entry> larger;
  larger.reserve(count);
  prefer_large_pages(larger.data(), static_cast<std::int64_t>(count * sizeof(Entry)));
  larger.assign(entries.begin(), entries.end());
  entries = std::move(larger);
}

/// A stable sort by row, then column. Files come by row or by column, and either takes one pass.
template <class Entry>
void sort_entries(std::vector<Entry>& entries, std::int64_t rows) {
  const auto precedes = [](const Entry& p, const Entry& q) {
    return p.row != q.row ? p.row < q.row : p.column < q.column;
  };
  if (std::is_sorted(entries.begin(), entries.end(), precedes)) return;
  if (static_cast<std::size_t>(rows) > entries.size()) {
    std::stable_sort(entries.begin(), entries.end(), precedes);
    return;
  }
  std::vector<std::int64_t> next(rows, 0);
  for (const Entry& entry : entries) ++next[entry.row];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::int64_t{0});
  std::vector<Entry> by_row;
  make_room(by_row, entries.size());
  by_row.resize(entries.size());
  for (const Entry& entry : entries) by_row[next[entry.row]++] = entry;
  auto first = by_row.begin();
  for (const std::int64_t end : next) {
    const auto last = by_row.begin() + end;
    if (!std::is_sorted(first, last, precedes)) std::stable_sort(first, last, precedes);
    first = last;
  }
  entries = std::move(by_row);
}

/// In sorted entries. An entry without a repeat keeps its bits, a negative zero included.
template <class Entry>
void sum_repeats(std::vector<Entry>& entries) {
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept == 0 || entries[kept - 1].row != entry.row ||
        entries[kept - 1].column != entry.column) {
      entries[kept++] = entry;
      continue;
    }
    for (std::size_t part = 0; part < std::size(entry.value); ++part)
      entries[kept - 1].value[part] += entry.value[part];
  }
  entries.resize(kept);
}

}  // namespace spalier::detail
