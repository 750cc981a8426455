// A triangular system of blocks, as the solves take it.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/ops/factor/pivot_block.hpp>

namespace spalier::detail::factor {

/// Where the values of a layout's blocks lie. A CPU keeps each block together. A GPU keeps the same
/// element of all blocks together, so that neighbouring lanes read neighbouring values.
struct BlockPlaces {
  std::int64_t block_stride;
  std::int64_t element_stride;

  /// Elements count row by row.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator()(std::int64_t place, int element) const {
    return place * block_stride + element * element_stride;
  }
};

/// T x = b, where x may be b. A diagonal block of T is the identity, or is stored as its factors.
template <class Value, class Sum>
struct BlockSystem {
  const Value* values;
  BlockPlaces places;
  const RowOrder* orders;  ///< of the diagonal blocks, in the caller's order
  int side;
  bool is_unit;
  bool is_transposed;
  bool conjugate;
  const Sum* b;
  Sum* x;
};

}  // namespace spalier::detail::factor
