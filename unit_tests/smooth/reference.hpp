// The smoothers as a textbook gives them, one row after another.
#pragma once

#include "support/host_formats.hpp"

#include <spalier/preconditioner.hpp>

#include <variant>

namespace spalier::test::smooth_tests {

using AnyMethod = std::variant<Jacobi, Chebyshev, GaussSeidel>;

std::ostream& operator<<(std::ostream& out, const AnyMethod& method);

struct Reference {
  HostMatrix a;         ///< sorted, without repeats
  AnyMethod method;     ///< a Chebyshev has its largest eigenvalue
  Integers order = {};  ///< the rows of a forward sweep

  /// Smooths x with op(M).
  Numbers smooth(Op op, const Numbers& b, Numbers x) const;
  Numbers residual(Op op, const Numbers& b, const Numbers& x) const;
};

/// The first row whose diagonal is zero or missing, or -1.
std::int64_t first_singular_row(const HostMatrix& sorted);

}  // namespace spalier::test::smooth_tests
