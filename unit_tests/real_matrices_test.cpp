// Real matrices against SciPy's answers, with every algorithm. Built only with SPALIER_MATRIX_DIR.
#include "support/harness.hpp"
#include "support/known_answers.hpp"

namespace spalier::test {
namespace {

class RealMatrices : public OnEveryHarness {};

TEST_P(RealMatrices, GiveSciPysProducts) {
  const std::string folder = folder_from("SPALIER_MATRIX_DIR", SPALIER_MATRIX_DIR);
  int tested = 0;
  for (const KnownAnswer& answer : known_answers(folder)) {
    const std::string file = folder + "/" + answer.file;
    if (read_matrix_market_info(file).is_complex != harness().complex_matrix) continue;
    ++tested;
    const HostMatrix a = read_host_matrix(file);
    ASSERT_EQ(std::tuple(a.rows, a.cols, a.offsets.back()),
              std::tuple(answer.rows, answer.cols, answer.nnz))
        << file;
    for (const Method& method : harness().methods()) {
      const auto subject = harness().load(a, method);
      for (const Op op : {Op::normal, Op::transposed}) {
        const Product product{probe(a.x_size(op)), Numbers(a.y_size(op), nan), op};
        if (!harness().takes(method, a, product)) continue;
        EXPECT_NEAR(probed_norm(subject->multiply(product)) / answer.norm_of(op), 1, 1e-11)
            << file << ", " << method;
      }
    }
  }
  EXPECT_GT(tested, 0) << "no matrix is listed in " << folder << "/expected.tsv";
}

std::vector<const Harness*> harnesses_in_double() {
  std::vector<const Harness*> chosen;
  for (const Harness* harness : all_harnesses()) {
    const std::string types = harness->name.substr(harness->name.find('_') + 1);
    if (types == "double" || types == "complex_double") chosen.push_back(harness);
  }
  return chosen;
}

INSTANTIATE_TEST_SUITE_P(On, RealMatrices, testing::ValuesIn(harnesses_in_double()),
                         [](const auto& instance) { return instance.param->name; });

}  // namespace
}  // namespace spalier::test
