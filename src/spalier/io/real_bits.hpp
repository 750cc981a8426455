// Tells numbers apart, and computes with them, whatever flags the program was built with.
#pragma once

#include <cfenv>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace spalier::detail {

/// The bits of a float or double. Under -ffast-math the compiler answers std::isfinite and
/// std::isnan without looking.
template <class Real>
struct RealBits {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits magnitude = ~Bits{0} >> 1U;
  static constexpr Bits fraction = (Bits{1} << (std::numeric_limits<Real>::digits - 1)) - 1;
  static constexpr Bits infinity = magnitude & ~fraction;
  static constexpr Bits quiet = fraction / 2 + 1;

  explicit RealBits(const Real& value) { std::memcpy(&bits, &value, sizeof bits); }

  bool is_zero() const { return (bits & magnitude) == 0; }
  bool is_finite() const { return (bits & magnitude) < infinity; }
  bool is_nan() const { return (bits & magnitude) > infinity; }

  Bits bits = 0;
};

/// Gives this thread the default arithmetic for a scope. A program that is linked with -ffast-math
/// starts with one that takes denormal numbers for zero.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultArithmetic() { std::fesetenv(&before_); }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;

 private:
  std::fenv_t before_{};
};

}  // namespace spalier::detail
