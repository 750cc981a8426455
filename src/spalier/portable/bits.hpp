// Counting and finding the set bits of a 32- or 64-bit mask.
#pragma once

#include <spalier/portable/kokkos.hpp>

namespace spalier::detail {

template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION int count_bits(Mask mask) {
#ifdef __CUDA_ARCH__
  return sizeof(Mask) == 8 ? __popcll(mask) : __popc(mask);
#else
  return sizeof(Mask) == 8 ? __builtin_popcountll(mask) : __builtin_popcount(mask);
#endif
}

/// The position of the highest set bit, or -1.
template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION int highest_bit(Mask mask) {
#ifdef __CUDA_ARCH__
  return sizeof(Mask) == 8 ? 63 - __clzll(mask) : 31 - __clz(mask);
#else
  if (mask == 0) return -1;
  return sizeof(Mask) == 8 ? 63 - __builtin_clzll(mask) : 31 - __builtin_clz(mask);
#endif
}

/// The position of the lowest set bit, of a mask that has one.
template <class Mask>
KOKKOS_FORCEINLINE_FUNCTION int lowest_bit(Mask mask) {
#ifdef __CUDA_ARCH__
  return (sizeof(Mask) == 8 ? __ffsll(mask) : __ffs(mask)) - 1;
#else
  return sizeof(Mask) == 8 ? __builtin_ctzll(mask) : __builtin_ctz(mask);
#endif
}

/// The positions of a mask's set bits, highest first, for a range-based loop.
template <class Mask>
struct SetBits {
  Mask mask;

  KOKKOS_FORCEINLINE_FUNCTION SetBits begin() const { return *this; }
  KOKKOS_FORCEINLINE_FUNCTION static SetBits end() { return {0}; }
  KOKKOS_FORCEINLINE_FUNCTION bool operator!=(SetBits other) const { return mask != other.mask; }
  KOKKOS_FORCEINLINE_FUNCTION int operator*() const { return highest_bit(mask); }
  KOKKOS_FORCEINLINE_FUNCTION void operator++() {
    mask ^= Mask{1} << static_cast<unsigned>(**this);
  }
};

}  // namespace spalier::detail
