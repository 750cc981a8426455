// Whether two operands share memory, element by element.
#pragma once

#include <cstdint>

namespace spalier::detail {

/// The bytes of `count` elements of `size` bytes each, which begin `step` bytes apart.
struct Footprint {
  const void* first;
  std::int64_t count;
  std::int64_t size;
  std::int64_t step;
};

template <class T>
Footprint footprint_of(const T* data, std::int64_t count, std::int64_t stride = 1) {
  constexpr std::int64_t size = sizeof(T);
  return {data, count, size, size * stride};
}

/// Exact: interleaved operands, such as two columns of a row-major View, do not overlap.
bool overlap(const Footprint& a, const Footprint& b);

/// Whether both are the same elements in the same order.
bool coincide(const Footprint& a, const Footprint& b);

}  // namespace spalier::detail
