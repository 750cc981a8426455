// Spalier behind an interface without types, so that a test is written and compiled once, and runs
// on every back end and combination of types.
#pragma once

#include "host_matrix.hpp"

#include <spalier/core/options.hpp>
#include <spalier/portable/instruction_set.hpp>

#include <gtest/gtest.h>

#include <memory>

namespace spalier::test {

/// One way to run a product.
struct Method {
  std::string algorithm;  ///< empty for automatic
  bool prepared = false;
  detail::InstructionSet simd = detail::widest_instruction_set();
  bool reproducible = false;

  bool is_vendor() const { return algorithm.rfind("cusparse", 0) == 0; }
};

std::ostream& operator<<(std::ostream& out, const Method& method);

enum class Layout { contiguous, misaligned, strided };
enum class Scalars { by_value, in_views, alpha_in_float_view, beta_in_view };

struct Product {
  Numbers x;
  Numbers z;  ///< y's contents beforehand, or the residual form's z
  Op op = Op::normal;
  Number alpha = 1;
  Number beta = 0;
  bool residual = false;
  Layout layout = Layout::contiguous;
  Scalars scalars = Scalars::by_value;
};

/// A matrix on the device, plain or prepared with its transpose.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Fails the test if anything around y was written.
  virtual Numbers multiply(const Product& product) = 0;
  /// Overwrites the source's values in place and, if it is prepared, updates it.
  virtual void set_values(const Numbers& values, bool check_pattern) = 0;
  virtual Numbers diagonal() = 0;
};

struct HarnessFacts {
  std::string name;
  bool is_cpu;
  bool has_vendor;
  bool complex_matrix;
  bool complex_vectors;
  bool sums_in_double;
  bool y_in_double;
  bool suits_vendor;  ///< one value type, and offsets as wide as the indices
};

class Harness : public HarnessFacts {
 public:
  explicit Harness(HarnessFacts facts) : HarnessFacts(std::move(facts)) {}
  virtual ~Harness() = default;

  /// `applied` is the adaptor that `prepare` gets.
  virtual std::unique_ptr<Subject> load(const HostMatrix& a, const Method& method,
                                        Base base = Base::zero, Op applied = Op::normal) const = 0;

  /// Every algorithm, plain and prepared, with each instruction set that this processor has.
  std::vector<Method> methods() const;

  /// Whether a product must run. A vendor that is forced on a plain matrix must refuse the others.
  bool takes(const Method& method, const HostMatrix& a, const Product& product) const;
};

/// Filled before `main` by the files that compile each combination.
std::vector<std::unique_ptr<Harness>>& harnesses();

/// A test that runs on each harness.
class OnEveryHarness : public testing::TestWithParam<const Harness*> {
 protected:
  static const Harness& harness() { return *GetParam(); }

  /// Expects `expected` from `product` with every method, or a refusal where one is due.
  static void expect_everywhere(const HostMatrix& a, Product product, const Numbers& expected);
  static void expect_product(Subject& subject, const Method& method, const HostMatrix& a,
                             const Product& product, const Numbers& expected);
};

std::vector<const Harness*> all_harnesses();

#define SPALIER_TEST_ON_EVERY_HARNESS(Suite)                              \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(all_harnesses()), \
                           [](const auto& instance) { return instance.param->name; })

}  // namespace spalier::test
