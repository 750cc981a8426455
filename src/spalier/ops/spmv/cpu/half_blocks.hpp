// Half of the values of a symmetric or Hermitian matrix of small square blocks.
//
// The blocks on and above the diagonal are stored row-major, as in BSR. One below it has the number
// of its mirror, which an earlier row has brought into a cache if the bandwidth is small. So each
// row still gathers and sums alone, without atomics. On a GPU, patches with both halves are faster.
#pragma once

#include <spalier/ops/spmv/block_side.hpp>

namespace spalier::detail::spmv {

/// A row of blocks. Its first ones are mirrored, and the others its own.
struct HalfBlockRow {
  std::int64_t first;         ///< among all blocks
  std::int64_t first_mirror;  ///< among those below the diagonal
  std::int64_t first_own;     ///< among the stored ones
  int length;
  int mirrored;
};

template <class Index>
struct HalfBlocksRef {
  CsrPattern<Index> blocks;  ///< of both triangles
  Positions own_offsets;
  const std::uint32_t* mirrors;
  int side;
  bool is_hermitian;

  KOKKOS_FORCEINLINE_FUNCTION HalfBlockRow row(std::int64_t number) const {
    const std::int64_t first = blocks.offsets[number];
    const std::int64_t first_own = own_offsets[number];
    const auto length = static_cast<int>(blocks.offsets[number + 1] - first);
    return {first, first - first_own, first_own, length,
            length - static_cast<int>(own_offsets[number + 1] - first_own)};
  }
};

}  // namespace spalier::detail::spmv
