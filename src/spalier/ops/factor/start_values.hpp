// The values that the elimination starts from: A's in the pattern of the factors, with the shift.
#pragma once

#include <spalier/core/numbers.hpp>

namespace spalier::detail::factor {

template <class Number, class Index>
struct StartValues {
  const Number* a;
  const Index* sources;  ///< as FindSource writes them; null if the factors have A's very pattern
  double shift;
  bool cholesky;

  /// Without the shift.
  KOKKOS_FORCEINLINE_FUNCTION Number operator[](std::int64_t k) const {
    if (sources == nullptr) return a[k];
    const Index source = sources[k];
    return source == 0 ? Number(0) : conjugate_if(source < 0, a[max<Index>(source, -source) - 1]);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool changes_diagonal() const {
    return shift != 0 || (is_complex<Number> && cholesky);
  }

  /// A Hermitian matrix's diagonal is real.
  KOKKOS_FORCEINLINE_FUNCTION Number on_diagonal(Number entry) const {
    if (cholesky) entry = Number(part_of(entry, 0));
    return value_cast<Number>(value_cast<SumOf<Number, double>>(entry) * (1 + shift));
  }
};

}  // namespace spalier::detail::factor
