// The factorisations on the patterns of the real matrices.
#include "support/real_matrices.hpp"

#include "harness.hpp"

namespace spalier::test::factor_tests {
namespace {

class RealMatrices : public Factorisations {};

TEST_P(RealMatrices, TheFactorsAgreeWithTheReference) {
  int turn = 0;
  for_each_real_matrix(harness(), [&](const HostMatrix& a, const KnownAnswer& /*known*/) {
    // The reference walks along every row that it needs, which takes long beside a hub.
    if (a.rows != a.cols || longest_row(a) > 1500) return;
    ++turn;
    const Factorisation method{turn % 2 == 0,
                               a.indices.size() < 50'000 && longest_row(a) < 99 ? 1 : 0,
                               static_cast<Ordering>(turn / 2 % 2)};
    const Source source{with_stable_values(csr(with_diagonal(a)), method, 1)};
    expect_reference_factors(*harness().load(source, as_method(method), {}), source, method, 1);
  });
}

LABEL_SUITE(RealMatrices, "real");
SPALIER_TEST_ON_HARNESSES(RealMatrices, harnesses_in_double<Harness>());

}  // namespace
}  // namespace spalier::test::factor_tests
