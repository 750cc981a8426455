// Division by a pivot. The reciprocal does not depend on any unknown, so it is ready before the
// row's sum is, and only a multiplication stands between one row and the next.
#pragma once

#include <spalier/core/numbers.hpp>

#include <cmath>
#include <limits>

namespace spalier::detail::solve {

template <class Value, class Sum>
class Pivot {
  using Real = RealOf<Sum>;
  /// A real pivot stays real.
  using Number = std::conditional_t<is_complex<Value>, Sum, Real>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION explicit Pivot(const Value& value)
      : pivot_(value_cast<Number>(value)) {
    Real size;
    if constexpr (is_complex<Value>) {
      size = Real(1) / (pivot_.real() * pivot_.real() + pivot_.imag() * pivot_.imag());
      reciprocal_ = Number(pivot_.real() * size, -pivot_.imag() * size);
    } else {
      reciprocal_ = Real(1) / pivot_;
      size = std::fabs(reciprocal_);
    }
    is_extreme_ = !(size >= smallest && size <= Real(1) / smallest);
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum divide(const Sum& sum) const {
    return __builtin_expect(is_extreme_, 0) ? divide_directly(sum) : times_reciprocal(sum);
  }

  template <int count>
  KOKKOS_FORCEINLINE_FUNCTION void divide_each(Sum (&sums)[count]) const {
    if (__builtin_expect(is_extreme_, 0)) {
      SPALIER_UNROLL
      for (int j = 0; j < count; ++j) sums[j] = divide_directly(sums[j]);
    } else {
      SPALIER_UNROLL
      for (int j = 0; j < count; ++j) sums[j] = times_reciprocal(sums[j]);
    }
  }

  /// Divides without the reciprocal, which is slower, and rounds less.
  KOKKOS_FORCEINLINE_FUNCTION Sum divide_directly(const Sum& sum) const {
    if constexpr (is_complex<Value>) {
      if (equals(pivot_.imag(), 0)) return over(sum, pivot_.real());
      // With its larger part scaled to 1, the pivot can be squared.
      const Real scale = max(std::fabs(pivot_.real()), std::fabs(pivot_.imag()));
      const Sum unit = over(pivot_, scale);
      return over(sum, scale) *
             over(conjugate_if(true, unit), unit.real() * unit.real() + unit.imag() * unit.imag());
    } else {
      return over(sum, pivot_);
    }
  }

 private:
  static constexpr Real smallest = std::numeric_limits<Real>::min();

  KOKKOS_FORCEINLINE_FUNCTION Sum times_reciprocal(const Sum& sum) const {
    if constexpr (is_complex<Value>) {
      // An imaginary zero, as in a unit diagonal, must not meet an infinity.
      if (equals(pivot_.imag(), 0)) return multiply<Sum>(sum, reciprocal_.real());
    }
    return multiply<Sum>(sum, reciprocal_);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Sum over(const Sum& sum, Real divisor) {
    if constexpr (is_complex<Sum>) {
      return Sum(divide_exactly(sum.real(), divisor), divide_exactly(sum.imag(), divisor));
    } else {
      return divide_exactly(sum, divisor);
    }
  }

  Number pivot_;
  Number reciprocal_;
  bool is_extreme_;  ///< the reciprocal would overflow, or lose digits
};

}  // namespace spalier::detail::solve
