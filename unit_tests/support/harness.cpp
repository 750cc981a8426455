#include "harness.hpp"

#include "expect_error.hpp"

#include <algorithm>

namespace spalier::test {

std::ostream& operator<<(std::ostream& out, const Method& method) {
  return out << (method.prepared ? "prepared " : "plain ")
             << (method.algorithm.empty() ? "automatic" : method.algorithm) << ", "
             << name_of(method.simd) << (method.reproducible ? ", reproducible" : "");
}

std::vector<Method> Harness::methods() const {
  const detail::InstructionSet widest = detail::widest_instruction_set();
  std::vector<Method> all{{"", false},           {"", true},
                          {"row-groups", false}, {"row-groups", false, widest, true},
                          {"row-groups", true},  {"sliced", true},
                          {"tiled", true},       {"binned", true}};
  if (is_cpu) {
    all.push_back({"cpu-rows", true});
    for (int set = 0; set <= (complex_vectors ? 0 : static_cast<int>(widest)); ++set) {
      all.push_back({"cpu-rows", false, static_cast<detail::InstructionSet>(set)});
      all.push_back({"cpu-sliced", true, static_cast<detail::InstructionSet>(set)});
    }
  }
  if (has_vendor) {
    for (const char* algorithm : {"cusparse-csr-alg1", "cusparse-csr-alg2"})
      all.insert(all.end(), {{algorithm, false}, {algorithm, true}});
  }
  return all;
}

bool Harness::takes(const Method& method, const HostMatrix& a, const Product& product) const {
  const bool alpha_by_value =
      product.scalars == Scalars::by_value || product.scalars == Scalars::beta_in_view;
  if (!method.is_vendor() || method.prepared || a.indices.empty() ||
      (product.alpha == 0.0 && alpha_by_value))
    return true;
  return suits_vendor && a.is_sorted() && product.layout == Layout::contiguous &&
         !(complex_matrix && product.op == Op::conjugated);
}

std::vector<std::unique_ptr<Harness>>& harnesses() {
  static std::vector<std::unique_ptr<Harness>> all;
  return all;
}

std::vector<const Harness*> all_harnesses() {
  std::vector<const Harness*> all;
  for (const auto& harness : harnesses()) all.push_back(harness.get());
  return all;
}

void OnEveryHarness::expect_product(Subject& subject, const Method& method, const HostMatrix& a,
                                    const Product& product, const Numbers& expected) {
  SCOPED_TRACE(testing::Message() << method << "; op " << static_cast<int>(product.op)
                                  << ", layout " << static_cast<int>(product.layout) << ", scalars "
                                  << static_cast<int>(product.scalars)
                                  << (product.residual ? ", residual" : ""));
  if (!harness().takes(method, a, product)) {
    EXPECT_TRUE(throws(ErrorCode::not_supported, "cannot take this call",
                       [&] { subject.multiply(product); }));
    return;
  }
  const Numbers y = subject.multiply(product);
  ASSERT_EQ(y.size(), expected.size());
  const auto [found, wanted] = std::mismatch(y.begin(), y.end(), expected.begin());
  if (found != y.end())
    ADD_FAILURE() << "y(" << found - y.begin() << ") is " << *found << ", not " << *wanted;
}

void OnEveryHarness::expect_everywhere(const HostMatrix& a, Product product,
                                       const Numbers& expected) {
  if (product.z.empty()) product.z.assign(expected.size(), nan);
  for (const Method& method : harness().methods()) {
    expect_product(*harness().load(a, method), method, a, product, expected);
  }
}

}  // namespace spalier::test
