// The value types, and arithmetic that mixes them.
#pragma once

#include <spalier/core/complex_half.hpp>
#include <spalier/portable/floats.hpp>

#include <complex>

namespace spalier::detail {

template <class T>
struct NumberTraits {
  using Real = T;
  static constexpr bool is_complex = false;
};

template <class T>
struct NumberTraits<Kokkos::complex<T>> {
  using Real = T;
  static constexpr bool is_complex = true;
};

template <class T>
struct NumberTraits<std::complex<T>> : NumberTraits<Kokkos::complex<T>> {};

template <>
struct NumberTraits<ComplexHalf> {
  using Real = half_t;
  static constexpr bool is_complex = true;
};

template <class T>
using RealOf = typename NumberTraits<T>::Real;

template <class T>
inline constexpr bool is_complex = NumberTraits<T>::is_complex;

/// Whether T is a 16-bit real type, which is stored but never computed in.
template <class T>
inline constexpr bool is_half =
    !std::is_same_v<T, float> && (std::is_same_v<T, half_t> || std::is_same_v<T, bhalf_t>);

/// The real type in which the parts of a T are computed.
template <class T>
using WideRealOf = std::conditional_t<is_half<RealOf<T>>, float, RealOf<T>>;

/// Whether a matrix or a vector may hold T.
template <class T>
inline constexpr bool is_value =
    std::is_same_v<T, float> || std::is_same_v<T, double> ||
    std::is_same_v<T, Kokkos::complex<float>> || std::is_same_v<T, Kokkos::complex<double>> ||
    is_half<T> || std::is_same_v<T, ComplexHalf>;

template <class T>
inline constexpr bool is_index = std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

/// The one type of T's width on which kernels are instantiated.
template <class T>
using SignedIndex = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;

/// Whether a To can hold a From, if rounded: only an imaginary part has nowhere to go.
template <class To, class From>
inline constexpr bool can_hold = is_complex<To> || !is_complex<From>;

/// A struct, since GCC cannot expand a pack into an alias that folds it.
template <class... Ts>
struct SumTraits {
  using Real = std::common_type_t<float, WideRealOf<Ts>...>;
  using Sum = std::conditional_t<(is_complex<Ts> || ...), Kokkos::complex<Real>, Real>;
};

/// The type in which operands of these types are summed: the widest, complex if any is.
template <class... Ts>
using SumOf = typename SumTraits<Ts...>::Sum;

/// A value type as a run-time value.
enum class ValueKind : std::uint8_t {
  real32,
  real64,
  complex32,
  complex64,
  half,
  bhalf,
  complex_half
};

template <class T>
inline constexpr ValueKind kind_of = std::is_same_v<T, ComplexHalf> ? ValueKind::complex_half
                                     : is_half<T>
                                         ? (std::is_same_v<T, half_t> ? ValueKind::half
                                                                      : ValueKind::bhalf)
                                         : static_cast<ValueKind>((is_complex<T> ? 2 : 0) +
                                                                  (sizeof(RealOf<T>) == 8 ? 1 : 0));

constexpr const char* name_of(ValueKind kind) {
  constexpr const char* names[] = {"float",  "double",  "complex<float>", "complex<double>",
                                   "half_t", "bhalf_t", "ComplexHalf"};
  return names[static_cast<int>(kind)];
}

constexpr std::int64_t size_of(ValueKind kind) {
  constexpr std::int64_t sizes[] = {
      4, 8, 8, 16, sizeof(half_t), sizeof(bhalf_t), sizeof(ComplexHalf)};
  return sizes[static_cast<int>(kind)];
}

/// Converts between value types, and rounds at most once.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To value_cast(const From& value) {
  using Real = RealOf<To>;
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_complex<From>) {
    return To(value_cast<Real>(value.real()), value_cast<Real>(value.imag()));
  } else {
    return To(static_cast<Real>(static_cast<WideRealOf<From>>(value)));
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conjugate_if([[maybe_unused]] bool conjugate, const T& value) {
  if constexpr (is_complex<T>) {
    return T(value.real(), conjugate ? -value.imag() : value.imag());
  } else {
    return value;
  }
}

/// The value without its imaginary part.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T real_part(const T& value) {
  if constexpr (is_complex<T>) {
    return value_cast<T>(value.real());
  } else {
    return value;
  }
}

/// a times b in Sum's precision. A real factor stays real, which halves the work and keeps an
/// infinity from meeting an imaginary zero.
template <class Sum, class A, class B>
KOKKOS_FORCEINLINE_FUNCTION Sum multiply(const A& a, const B& b) {
  using WideA = std::conditional_t<is_complex<A>, Sum, RealOf<Sum>>;
  using WideB = std::conditional_t<is_complex<B>, Sum, RealOf<Sum>>;
  return Sum(value_cast<WideA>(a) * value_cast<WideB>(b));
}

/// The real part for 0, the imaginary part for 1.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION WideRealOf<T> part_of(const T& value, [[maybe_unused]] int part) {
  if constexpr (is_complex<T>) {
    return value_cast<WideRealOf<T>>(part == 0 ? value.real() : value.imag());
  } else {
    return value_cast<WideRealOf<T>>(value);
  }
}

template <class T>
inline constexpr int parts_in = is_complex<T> ? 2 : 1;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_finite(const T& value) {
  using Bits = FloatBits<WideRealOf<T>>;
  return Bits(part_of(value, 0)).is_finite() &&
         (!is_complex<T> || Bits(part_of(value, 1)).is_finite());
}

/// Whether a sum is that whole number. A NaN is not, whatever the compiler's flags.
template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION bool equals(const Sum& sum, int number) {
  // In the other order, the compiler would look at the bits of the number in place of the sum's.
  return (SPALIER_ASSUMES_FINITE_NUMBERS == 0 || is_finite(sum)) &&
         sum == Sum(static_cast<RealOf<Sum>>(number));
}

}  // namespace spalier::detail
