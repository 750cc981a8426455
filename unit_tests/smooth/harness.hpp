// The smoothers behind an interface without types, and the check of a call against the reference.
#pragma once

#include "reference.hpp"
#include "support/harness.hpp"
#include "support/stored_matrices.hpp"

namespace spalier::test::smooth_tests {

enum class Residual { none, apart, in_b };

/// How a call is put.
struct Form {
  bool from_zero = false;
  Residual residual = Residual::none;
  Op op = Op::normal;
  std::int64_t columns = 1;
  DenseLayout layout = DenseLayout::columns;
  bool as_vectors = true;  ///< a single column goes as a View of rank 1
  bool x_is_b = false;
};

std::ostream& operator<<(std::ostream& out, const Form& form);

/// Each row by row.
struct Smoothed {
  Numbers x;
  Numbers r;
};

/// A Preconditioner on the device.
class Subject {
 public:
  virtual ~Subject() = default;
  /// Fails the test if anything around the outputs was written.
  virtual Smoothed apply(const Form& form, const Numbers& b, const Numbers& x) const = 0;
  virtual void set_values(const Numbers& values, bool check_pattern) = 0;
  virtual double largest_eigenvalue() const = 0;
  virtual Integers permutation() const = 0;
  virtual HostMatrix factors() const = 0;
  virtual std::int64_t bytes() const = 0;
};

class Harness : public HarnessFacts {
 public:
  explicit Harness(HarnessFacts facts) : HarnessFacts(std::move(facts)) {}
  virtual ~Harness() = default;

  /// The vectors have y's type. A matrix of floats on doubles comes from prepare<float>.
  virtual std::unique_ptr<Subject> load(const Source& source, const AnyMethod& method,
                                        const Method& how) const = 0;
};

class Smoothers : public OnEach<Harness> {
 protected:
  /// The automatic choice, and each algorithm that the method has.
  static std::vector<Method> algorithms_of(const AnyMethod& method);

  static std::unique_ptr<Subject> load(const HostMatrix& a, const AnyMethod& method,
                                       const Method& how = {}) {
    return harness().load({csr(a)}, method, how);
  }

  /// Values whose diagonal dominates both its row and its column, with either sign.
  static HostStored with_dominant_values(HostStored a, unsigned seed);

  AnyMethod random_method();
  Form random_form(std::int64_t ghosts);

  /// The method on the matrix as the subject has rounded it.
  static Reference reference_of(const Subject& subject, const Source& source, AnyMethod method);

  /// Expects the reference's x and r, to rounding.
  void expect_reference(const Subject& subject, const Reference& reference, const Form& form);

  /// Expects each entry within a few roundings of the greatest one, or of `scale`. `coarseness`
  /// widens that.
  static testing::AssertionResult are_close(const Numbers& found, const Numbers& expected,
                                            double scale = 0, double coarseness = 1);

  Dice dice_{1};
};

/// The pattern with an entry more in each row, on the diagonal.
HostMatrix with_diagonal(const HostMatrix& pattern);

}  // namespace spalier::test::smooth_tests
