// The smoothers on the patterns of the real matrices.
#include "support/real_matrices.hpp"

#include "harness.hpp"

namespace spalier::test::smooth_tests {
namespace {

class RealMatrices : public Smoothers {};

TEST_P(RealMatrices, EachMethodAgreesWithTheReference) {
  Method how;
  how.with_transpose = false;
  for_each_real_matrix(harness(), [&](const HostMatrix& a, const KnownAnswer& /*known*/) {
    if (a.rows > a.cols) return;
    const Source source{with_dominant_values(csr(with_diagonal(a)), 1)};
    for (const AnyMethod& method : std::vector<AnyMethod>{
             Chebyshev{3}, GaussSeidel{}, GaussSeidel{1, Sweep::symmetric, 1, Ordering::colored}}) {
      SCOPED_TRACE(method);
      const auto subject = harness().load(source, method, how);
      expect_reference(*subject, reference_of(*subject, source, method), {false, Residual::apart});
    }
  });
}

LABEL_SUITE(RealMatrices, "real");
SPALIER_TEST_ON_HARNESSES(RealMatrices, harnesses_in_double<Harness>());

}  // namespace
}  // namespace spalier::test::smooth_tests
