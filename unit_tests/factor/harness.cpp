#include "harness.hpp"

namespace spalier::test::factor_tests {

AnyMethod as_method(const Factorisation& method) {
  if (method.cholesky) return Ic{method.fill, method.ordering, method.shift, true};
  return Ilu{method.fill, method.ordering, method.shift, true};
}

HostStored Factorisations::with_stable_values(HostStored a, const Factorisation& method,
                                              unsigned seed) {
  a = with_dominant_values(a, seed);
  Integers positions;
  const HostMatrix entries = a.entries(&positions);
  // A mirrored triangle can double a row's sum.
  for (std::int64_t row = 0; method.cholesky && row < entries.rows; ++row) {
    for (std::int64_t k = entries.offsets[row]; k < entries.offsets[row + 1]; ++k) {
      Number& value = a.values[positions[k]];
      if (entries.indices[k] == row) value.real(4 * std::abs(value.real()));
    }
  }
  return a;
}

double Factorisations::coarseness() {
  return harness().sums_in_double && !harness().sums_in_matrix_type ? 0x1p26 : 2;
}

testing::AssertionResult Factorisations::has_factors(const Subject& subject,
                                                     const HostMatrix& expected) {
  const HostMatrix found = subject.factors();
  if (found.cols != expected.cols || found.offsets != expected.offsets ||
      found.indices != expected.indices) {
    return testing::AssertionFailure() << "the pattern differs: it has " << found.indices.size()
                                       << " entries, not " << expected.indices.size();
  }
  return are_close(found.values, expected.values, 0, coarseness());
}

void Factorisations::expect_reference_factors(const Subject& subject, const Source& source,
                                              const Factorisation& method, int calls) {
  const Block block = source.stored.block;
  const bool has_blocks = block.height == block.width && !source.adaptation.triangle;
  const HostMatrix a = source.matrix();
  const ReferenceFactors factors(a, method, has_blocks && block.width <= 8 ? block.width : 1);
  ASSERT_EQ(factors.breakdown(), -1);
  ASSERT_EQ(subject.permutation(), factors.order());
  ASSERT_TRUE(has_factors(subject, factors.factors()));
  smooth_tests::Reference reference{a, as_method(method)};
  reference.solve = [&](Op op, const Numbers& b) { return factors.solve(op, b); };
  reference.coarseness = coarseness();
  for (int call = 0; call < calls; ++call)
    expect_reference(subject, reference, random_form(a.cols - a.rows));
}

}  // namespace spalier::test::factor_tests
