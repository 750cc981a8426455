// The check of a factorisation against the reference, on the smoothers' harness.
#pragma once

#include "reference.hpp"
#include "smooth/harness.hpp"

namespace spalier::test::factor_tests {

using smooth_tests::AnyMethod;
using smooth_tests::Form;
using smooth_tests::Harness;
using smooth_tests::Residual;
using smooth_tests::Subject;
using smooth_tests::with_diagonal;

/// It keeps A, so that every form of a call is legal.
AnyMethod as_method(const Factorisation& method);

class Factorisations : public smooth_tests::Smoothers {
 protected:
  /// Values on which the method cannot break down, if the pattern has its diagonal.
  static HostStored with_stable_values(HostStored a, const Factorisation& method, unsigned seed);

  /// How many times the rounding of the sums that of the stored factors is.
  static double coarseness();

  static testing::AssertionResult has_factors(const Subject& subject, const HostMatrix& expected);

  /// Checks the order and the factors, and then `calls` random calls.
  void expect_reference_factors(const Subject& subject, const Source& source,
                                const Factorisation& method, int calls);
};

}  // namespace spalier::test::factor_tests
