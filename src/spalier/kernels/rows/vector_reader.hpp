// Gathers from a strided vector, at two instructions an address.
#pragma once

#include <spalier/core/dense.hpp>
#include <spalier/portable/memory.hpp>

namespace spalier::detail {

template <class T>
class VectorReader {
 public:
  /// Columns count from the entry `origin`.
  KOKKOS_FORCEINLINE_FUNCTION VectorReader(const Strided<const T>& vector, std::int64_t origin)
      : step_(opaque(vector.stride * sizeof(T))),
        origin_(reinterpret_cast<const char*>(opaque(vector.data + origin * vector.stride))) {}

  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION T operator[](Column column) const {
    return load<Reuse::often>(reinterpret_cast<const T*>(
        origin_ + static_cast<std::make_unsigned_t<Column>>(column) * step_));
  }

 private:
  std::uint64_t step_;
  const char* origin_;
};

/// The reader of an epilogue's x.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION VectorReader<T> reader_of(const Strided<const T>& x,
                                                      std::int64_t origin = 0) {
  return {x, origin};
}

}  // namespace spalier::detail
