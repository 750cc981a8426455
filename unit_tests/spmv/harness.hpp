// SpMV, on plain and prepared matrices, behind an interface without types.
#pragma once

#include "support/harness.hpp"

namespace spalier::test::spmv_tests {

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

/// The w of spmv_dot.
enum class Partner { apart, y, x };

/// A matrix on the device, plain or prepared with its transpose.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Fails the test if anything around y was written.
  virtual Numbers multiply(const Product& product) = 0;
  /// y and the result of spmv_dot, if the harness has_dot.
  virtual std::pair<Numbers, Number> multiply_and_dot(const Product& product, Partner partner,
                                                      const Numbers& w) = 0;
  /// Gives the source new values and, if it is prepared, updates it.
  virtual void set_values(const Numbers& values, bool check_pattern) = 0;
  /// Of a prepared matrix.
  virtual std::string describe() const = 0;
};

class Harness : public HarnessFacts {
 public:
  explicit Harness(HarnessFacts facts) : HarnessFacts(std::move(facts)) {}
  virtual ~Harness() = default;

  /// Whether spmv_dot is compiled for its types.
  virtual bool has_dot() const = 0;

  /// See ProductOperand for `applied`.
  virtual std::unique_ptr<Subject> load_stored(const HostStored& a, const Method& method, Base base,
                                               const Adaptation& applied) const = 0;

  std::unique_ptr<Subject> load(const HostStored& a, const Method& method = {},
                                Base base = Base::zero, Op applied = Op::normal) const {
    return load_stored(a, method, base, {applied});
  }

  /// Every algorithm, plain and prepared, with each instruction set that this processor has.
  std::vector<Method> methods() const;

  /// The plain algorithms of a format, and a prepared one for each way in which it is listed.
  std::vector<Method> methods_for(Format format) const;

  /// Whether a product must run. A vendor that is forced on a plain matrix must refuse the others.
  bool takes(const Method& method, const HostStored& a, const Product& product) const;
};

class Products : public OnEach<Harness> {
 protected:
  static Product whole_product(const HostMatrix& a, Op op);
  static Numbers expected_of(const HostMatrix& a, const Product& p) {
    return reference_product(p.alpha, a, p.op, p.x, p.beta, p.z);
  }

  /// Expects `expected` from `product` with every method and in every format, or a refusal where
  /// one is due. The result is first rounded to y's type.
  static void expect_everywhere(const HostMatrix& a, Product product, const Numbers& expected);
  static void expect_product(Subject& subject, const Method& method, const HostStored& a,
                             const Product& product, const Numbers& expected);
};

}  // namespace spalier::test::spmv_tests
