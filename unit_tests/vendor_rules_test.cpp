// The rules for handing a call to a vendor, which need no GPU.
#include "support/expect_error.hpp"

#include <spalier/tpl/vendor_spmv.hpp>

namespace spalier::test {
namespace {

using namespace detail;

class VendorRules : public testing::Test {
 protected:
  static std::string text(Refusal refusal) { return refusal != nullptr ? refusal : "taken"; }

  const VendorFacts vendor_{
      "Vendor", {{"quick", 1, false}, {"steady", 2, true}}, 16, false, false, false, false};
  alignas(16) double memory_[4] = {};
  VendorCsr a_{2, 2, 2, {memory_, false, 0}, memory_, false, memory_, ValueKind::complex64};
};

TEST_F(VendorRules, ConjugationNeedsATransposeUnlessValuesAreReal) {
  EXPECT_EQ(text(refusal_of_matrix(vendor_, a_, {true, true})), "taken");
  EXPECT_TRUE(contains(text(refusal_of_matrix(vendor_, a_, {false, true})), "conjugate"));
  a_.kind = ValueKind::real32;
  EXPECT_EQ(text(refusal_of_matrix(vendor_, a_, {false, true})), "taken");
}

TEST_F(VendorRules, IndicesMustBeSignedAlignedAndOfOneWidth) {
  VendorCsr mixed = a_;
  mixed.offsets.wide = true;
  EXPECT_TRUE(contains(text(refusal_of_matrix(vendor_, mixed, {})), "one width"));
  VendorCsr huge = a_;
  huge.nnz = std::int64_t{1} << 31;
  EXPECT_TRUE(contains(text(refusal_of_matrix(vendor_, huge, {})), "signed"));
  a_.values = memory_ + 1;
  EXPECT_TRUE(contains(text(refusal_of_matrix(vendor_, a_, {})), "aligned"));
}

TEST_F(VendorRules, VectorsMustBeContiguousAlignedAndOfTheMatrixsType) {
  const Footprint good = footprint_of(memory_, 2);
  EXPECT_EQ(text(refusal_of_vectors(vendor_, true, good, good)), "taken");
  EXPECT_TRUE(contains(text(refusal_of_vectors(vendor_, false, good, good)), "one value type"));
  EXPECT_TRUE(contains(text(refusal_of_vectors(vendor_, true, footprint_of(memory_, 2, 2), good)),
                       "contiguous"));
  EXPECT_TRUE(contains(text(refusal_of_vectors(vendor_, true, good, footprint_of(memory_ + 1, 2))),
                       "aligned"));
}

TEST_F(VendorRules, ReproducibleTakesTheAlgorithmThatIs) {
  const auto choice = [&](bool reproducible, bool transpose,
                          const VendorAlgorithm* algorithm) -> std::string {
    const Refusal refusal = choose_algorithm(vendor_, reproducible, transpose, algorithm);
    return refusal != nullptr ? refusal : algorithm->name;
  };
  EXPECT_EQ(choice(false, true, nullptr), "quick");
  EXPECT_EQ(choice(true, false, nullptr), "steady");
  EXPECT_EQ(choice(false, false, &vendor_.spmv_algorithms.back()), "steady");
  EXPECT_TRUE(contains(choice(true, false, &vendor_.spmv_algorithms.front()), "not reproducible"));
  EXPECT_TRUE(contains(choice(true, true, nullptr), "transposed product is not reproducible"));
}

}  // namespace
}  // namespace spalier::test
