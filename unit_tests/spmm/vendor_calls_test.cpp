// The calls that a vendor must take. Built only with one.
#include "harness.hpp"
#include "support/with_a_vendor.hpp"

namespace spalier::test::spmm_tests {
namespace {

class OrdinaryCalls : public WithAVendor<Products> {};

TEST_P(OrdinaryCalls, EachAlgorithmOfTheVendorMultiplies) {
  for (const HostStored& stored : ordinary_matrices()) {
    const HostMatrix a = stored.entries();
    for (const Method& method : plain_methods(stored.format)) {
      if (!method.is_vendor()) continue;
      const auto subject = harness().load(stored, method);
      for (const std::int64_t columns : {8, 64}) {
        const Spmm problem = whole_spmm(a, Op::normal, columns);
        for (const Lines lines : {Lines::rows, Lines::columns}) {
          const Outcome c = run_spmm(*subject, problem, {{lines}, {lines}});
          EXPECT_EQ(c.refusal, "") << method;
          EXPECT_TRUE(are_equal(c.output, problem.reference({a}).items, harness().as_y)) << method;
        }
      }
    }
  }
}

SPALIER_TEST_ON_EVERY_HARNESS(OrdinaryCalls);

}  // namespace
}  // namespace spalier::test::spmm_tests
