// The smoothers as a textbook gives them, one row after another.
#pragma once

#include "support/host_formats.hpp"

#include <spalier/preconditioner.hpp>

#include <variant>

namespace spalier::test::smooth_tests {

/// A type of this namespace, so that GoogleTest finds how to print it.
struct AnyMethod : std::variant<Jacobi, Chebyshev, GaussSeidel, Ilu, Ic> {
  using variant::variant;

  detail::smooth::Recipe recipe() const {
    return std::visit([](const auto& method) { return detail::recipe_of(method); },
                      static_cast<const variant&>(*this));
  }
};

std::ostream& operator<<(std::ostream& out, const AnyMethod& method);

struct Reference {
  HostMatrix a;         ///< sorted, without repeats
  AnyMethod method;     ///< a Chebyshev has its largest eigenvalue
  Integers order = {};  ///< the rows of a forward sweep

  /// Natural order stores the diagonal over the damping, rounded as the matrix's values are.
  Number (*as_pivot)(Number) = [](Number number) { return number; };

  /// For a factorisation: op(M)⁻¹ b, and how many times the rounding of the sums its own is.
  std::function<Numbers(Op, const Numbers&)> solve = {};
  double coarseness = 1;

  /// Smooths x with op(M).
  Numbers smooth(Op op, const Numbers& b, Numbers x) const;
  Numbers residual(Op op, const Numbers& b, const Numbers& x) const;
};

/// The first row whose diagonal is zero or missing, or -1.
std::int64_t first_singular_row(const HostMatrix& sorted);

}  // namespace spalier::test::smooth_tests
