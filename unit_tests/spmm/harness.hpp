// SpMM, on plain, prepared and batched matrices, behind an interface without types.
#pragma once

#include "support/dense_forms.hpp"

namespace spalier::test::spmm_tests {

/// alpha op(A) B + beta Z, for each of `batch` members.
struct Spmm {
  HostDense b;
  HostDense z;
  Op op = Op::normal;
  Number alpha = 1;
  Number beta = 0;
  std::int64_t batch = 1;

  HostDense reference(const std::vector<HostMatrix>& a) const {
    return reference_spmm(alpha, a, op, b, beta, z, batch);
  }
};

struct SpmmCall {
  Number alpha;
  Number beta;
  Scalars scalars;
  Op op;  ///< on the sparse operand
  bool sparse_first;
  DenseImage b;
  DenseImage c;
  std::optional<DenseImage> z = {};  ///< C, if there is none
};

/// A matrix or a batch on the device.
class SparseOperand {
 public:
  virtual ~SparseOperand() = default;
  /// Gives all the memory of C's image.
  virtual Outcome multiply_dense(const SpmmCall& call) = 0;
};

/// A matrix, plain or prepared with its transpose.
class Subject : public SparseOperand {
 public:
  /// Gives the source new values and, if it is prepared, updates it.
  virtual void set_values(const Numbers& values, bool check_pattern) = 0;
};

class Harness : public HarnessFacts {
 public:
  explicit Harness(HarnessFacts facts) : HarnessFacts(std::move(facts)) {}
  virtual ~Harness() = default;

  /// See ProductOperand for `applied`.
  virtual std::unique_ptr<Subject> load_stored(const HostStored& a, const Method& method, Base base,
                                               const Adaptation& applied) const = 0;

  std::unique_ptr<Subject> load(const HostStored& a, const Method& method = {},
                                Base base = Base::zero, Op applied = Op::normal) const {
    return load_stored(a, method, base, {applied});
  }

  virtual std::unique_ptr<SparseOperand> load_batch(const HostBatch& a, const Method& method,
                                                    Base base) const = 0;
};

/// The entries of C. Fails the test if anything beside them was written.
Outcome run_spmm(SparseOperand& a, const Spmm& problem, const Form& form);

class Products : public InAnyForm<Harness> {
 protected:
  /// Each plain algorithm for a format, with each instruction set.
  static std::vector<Method> plain_methods(Format format);
  /// Each prepared one that has kernels for many columns.
  static std::vector<Method> prepared_methods();
  /// For CSR, both lists and the layouts that serve column by column; for other formats, the plain
  /// ones and what `prepare` picks.
  static std::vector<Method> spmm_methods(Format format);

  static Spmm whole_spmm(const HostMatrix& a, Op op, std::int64_t columns, std::int64_t batch = 1);

  /// A vendor that is forced on a plain matrix may refuse instead, leaving the output as it was.
  static void expect_spmm(SparseOperand& a, const Method& method, const Spmm& problem,
                          const Form& form, const Numbers& expected);
};

}  // namespace spalier::test::spmm_tests
