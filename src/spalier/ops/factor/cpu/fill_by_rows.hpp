// The fill of any level, on one host thread: each row merges the upper parts of the rows that it
// needs, in rising order. It does the work of the numeric phase and no more.
#pragma once

#include <spalier/ops/factor/parameters.hpp>

#include <vector>

namespace spalier::detail::factor {

template <class Index>
struct HostPattern {
  std::vector<Index> offsets;
  std::vector<Index> columns;
};

/// `first` is strictly sorted, and has its diagonal. Throws as `limit` does, before a row is stored
/// that would pass it, and std::bad_alloc. The library holds it for both widths of index.
template <class Index>
HostPattern<Index> fill_by_rows(const HostPattern<Index>& first, int fill, const SizeLimit& limit);

}  // namespace spalier::detail::factor
