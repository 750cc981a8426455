// Renumbers indices by their places in a rising list.
#pragma once

#include <spalier/core/array.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

template <class Index>
struct RankAmong {
  const Index* names;
  std::int64_t count;
  const Index* indices;
  int base;
  Index* ranks;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const Index index = indices[k] - base;
    ranks[k] = static_cast<Index>(
        first_where(0, count, [&](std::int64_t place) { return names[place] >= index; }) + base);
  }
};

/// Undoes RankAmong, for ranks that count from 0.
template <class Index>
struct NameRanks {
  const Index* names;
  Index* ranks;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { ranks[k] = names[ranks[k]]; }
};

/// Writes the place of each index in `names`. `names` counts from 0, and has every index. The ranks
/// get the base of the indices, and may overwrite them.
template <class Exec, class Index>
void rank_among(const Exec& exec, const Array<Index>& names, const Index* indices,
                std::int64_t count, int base, Index* ranks) {
  for_each("spalier::pattern::rank", exec, count,
           RankAmong<Index>{names.data(), names.size(), indices, base, ranks});
}

}  // namespace spalier::detail
