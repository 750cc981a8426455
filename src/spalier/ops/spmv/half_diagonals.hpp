// Half of the values of a symmetric or Hermitian stencil, stored by diagonals as in the format DIA.
//
// A *node* is `side` consecutive rows, and the stencil couples it to a few others by full blocks.
// Each block diagonal on or above the main one has `side` arrays, with an item for each row. An
// entry below reads its mirror, which an earlier row has just brought into a cache. So each row
// still gathers and sums alone, without atomics, and no load waits for an index. A mask for each
// node tells which of its neighbours exist.
#pragma once

#include <spalier/ops/spmv/block_side.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail::spmv {

/// A mask has a bit for each block diagonal, in both triangles.
inline constexpr int most_half_diagonals = 16;

/// One entry of every row. Row i of a node finds it from that node's first row, `first`.
struct alignas(8) DiagonalStep {
  int column;  ///< add `first`
  /// Add the row; or for a mirror, `first` plus i times the number of rows. The sum wraps around.
  std::uint32_t value;

  KOKKOS_FORCEINLINE_FUNCTION bool is_mirror() const { return column < 0; }
};

struct HalfDiagonalsRef {
  int rows;
  int side;
  int count;  ///< of the steps, of which each bit of a mask has `side`
  const DiagonalStep* steps;
  const void* masks;
  bool has_byte_masks;
  bool is_hermitian;

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t mask(int node) const {
    return has_byte_masks ? load<Reuse::once>(static_cast<const std::uint8_t*>(masks) + node)
                          : load<Reuse::once>(static_cast<const std::uint32_t*>(masks) + node);
  }
};

}  // namespace spalier::detail::spmv
