// A pattern that the library built from another, and the way back to that one's values.
#pragma once

#include <spalier/formats/csr_ref.hpp>

namespace spalier::detail {

/// Zero-based.
template <class Index>
struct DerivedPattern {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  PositionArray offsets;
  Array<Index> indices;
  PositionArray origins;  ///< for each entry, its position in the source

  CsrPattern<Index> pattern() const {
    return {rows, cols, indices.size(), offsets.reader(), indices.data()};
  }
};

/// The caller's values, as the entries of a derived pattern see them.
template <class Source>
struct ValueSource {
  const Source* values = nullptr;
  Positions origins;  ///< empty if the order is the caller's
  bool conjugate = false;

  KOKKOS_FORCEINLINE_FUNCTION Source operator[](std::int64_t entry) const {
    return conjugate_if(conjugate, values[origins.empty() ? entry : origins[entry]]);
  }
};

}  // namespace spalier::detail
