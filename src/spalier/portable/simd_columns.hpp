// Reads the columns of a gather, for files that are compiled with architecture flags.
#pragma once

#include <cstdint>

namespace spalier::detail {

/// columns[lane], of an even number of lanes. Loads bound a gather, so two columns of 16 bits share
/// one. It is always inlined, and so is never merged across instruction sets.
template <class Column>
[[gnu::always_inline]] inline auto column_of_lane(const Column* columns, int lane) {
  if constexpr (sizeof(Column) == 2) {
    std::uint32_t pair = 0;
    __builtin_memcpy(&pair, columns + lane / 2 * 2, sizeof(pair));
    return lane % 2 == 0 ? pair & 0xFFFFU : pair >> 16U;
  } else {
    return columns[lane];
  }
}

}  // namespace spalier::detail
