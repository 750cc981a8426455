// The calls that a vendor must take. Built only with one.
#include "harness.hpp"
#include "support/with_a_vendor.hpp"

namespace spalier::test::sddmm_tests {
namespace {

class OrdinaryCalls : public WithAVendor<Samples> {};

TEST_P(OrdinaryCalls, EachAlgorithmOfTheVendorSamples) {
  for (const HostStored& s : ordinary_matrices()) {
    const Sddmm problem = whole_sddmm({s.rows, s.cols}, 16);
    const Method method = methods_for(s.format).back();
    if (!method.is_vendor()) continue;
    for (const Lines lines : {Lines::rows, Lines::columns}) {
      const Outcome found = run_sddmm(*harness().load(s, method), problem, {{}, {lines}});
      EXPECT_EQ(found.refusal, "") << method;
      EXPECT_TRUE(are_equal(found.output, problem.reference(s), harness().as_value)) << method;
    }
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(OrdinaryCalls);

}  // namespace
}  // namespace spalier::test::sddmm_tests
