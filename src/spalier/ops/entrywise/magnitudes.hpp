// The magnitude of a value, and the three norms of many, all in double precision. Nothing overflows
// or underflows on the way, and a NaN is never lost, whatever the compiler's flags.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/portable/scan.hpp>

#include <cmath>

namespace spalier::detail::entrywise {

/// The squares of numbers between these two are normal, and 2^63 of them have a finite sum.
inline constexpr double least_to_square = 0x1p-480;
inline constexpr double most_to_square = 0x1p480;

template <class Value>
KOKKOS_FORCEINLINE_FUNCTION double magnitude(const Value& value) {
  const double real = ::fabs(static_cast<double>(part_of(value, 0)));
  if constexpr (is_complex<Value>) {
    const double imag = ::fabs(static_cast<double>(part_of(value, 1)));
    const double rough = real + imag;
    if (FloatBits<double>(rough).is_nan()) return rough;
    if (rough > most_to_square || rough < least_to_square) return ::hypot(real, imag);
    return ::sqrt(real * real + imag * imag);
  } else {
    return real;
  }
}

/// Each of the next three takes values with add, joins another of its kind with +=, and gives the
/// norm with total.
struct OneNorm {
  double sum = 0;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Value& value) {
    sum += magnitude(value);
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const OneNorm& other) { sum += other.sum; }
  KOKKOS_FORCEINLINE_FUNCTION double total() const { return sum; }
};

/// Keeps the bits of the largest magnitude. As integers they are in order, with NaN on top.
struct InfinityNorm {
  std::uint64_t bits = 0;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Value& value) {
    const double size = magnitude(value);
    InfinityNorm other;
    memcpy(&other.bits, &size, sizeof(size));
    *this += other;
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const InfinityNorm& other) {
    bits = max(bits, other.bits);
  }
  KOKKOS_FORCEINLINE_FUNCTION double total() const {
    double size;
    memcpy(&size, &bits, sizeof(size));
    return size;
  }
};

/// Blue's method: the squares of tiny, ordinary and huge numbers have a sum each, and the outer two
/// are scaled by a power of two.
struct TwoNorm {
  enum { tiny, ordinary, huge };
  using Squares = Counts<3, double>;
  static constexpr double up = 0x1p600;
  static constexpr double down = 0x1p-600;

  Squares squares;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Value& value) {
    for (int part = 0; part < parts_in<Value>; ++part) {
      const double size = ::fabs(static_cast<double>(part_of(value, part)));
      if (size > most_to_square) {
        squares[huge] += squared(hidden_from_fast_math(size * down));
      } else if (size < least_to_square) {
        squares[tiny] += squared(hidden_from_fast_math(size * up));
      } else {
        squares[ordinary] += squared(size);
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const TwoNorm& other) { squares += other.squares; }

  KOKKOS_INLINE_FUNCTION bool has_finite_terms() const { return is_finite(all()); }

  KOKKOS_INLINE_FUNCTION double total() const {
    if (!has_finite_terms()) return all();
    if (squares[huge] > 0) {
      const double rest = hidden_from_fast_math(squares[ordinary] * down) * down;
      return hidden_from_fast_math(::sqrt(squares[huge] + rest)) * up;
    }
    const double root = ::sqrt(squares[ordinary]);
    return squares[tiny] > 0 ? ::hypot(root, hidden_from_fast_math(::sqrt(squares[tiny])) * down)
                             : root;
  }

 private:
  KOKKOS_INLINE_FUNCTION double all() const {
    return squares[tiny] + squares[ordinary] + squares[huge];
  }
  KOKKOS_FORCEINLINE_FUNCTION static double squared(double size) { return size * size; }
};

}  // namespace spalier::detail::entrywise
