// Where versions of Trilinos compute differently, so that Spalier can follow each.
#pragma once

namespace spalier::detail {

/// True for Trilinos 16.1, and false for 13.2. The newer one sets up Chebyshev differently:
/// Ifpack2's power method ends with a norm, not with a Rayleigh quotient; MueLu passes a given
/// eigenvalue on to the prolongator; and it divides the sizes of two levels in double precision.
#if __has_include(<Ifpack2_PowerMethod.hpp>)
inline constexpr bool has_newer_chebyshev = true;
#else
inline constexpr bool has_newer_chebyshev = false;
#endif

/// In 13.2, the KLU of Amesos2 gives wrong solutions on several ranks, and for rows out of order.
inline constexpr bool has_faulty_klu = !has_newer_chebyshev;

}  // namespace spalier::detail
