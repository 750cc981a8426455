// SpMM for one back end and one combination of types.
#pragma once

#include "harness.hpp"
#include "support/device_batch.hpp"
#include "support/device_image.hpp"
#include "support/plain_or_prepared.hpp"
#include "support/scalar_forms.hpp"
#include "support/typed_harness.hpp"

#include <spalier/spmm.hpp>

namespace spalier::test::spmm_tests {

/// on_matrix(use) calls use(matrix).
template <class Exec, class Value, class X, class Z, class Y, class OnMatrix>
Outcome multiply_as(const SpmmCall& call, const Method& method, const OnMatrix& on_matrix) {
  const ScopedSettings settings;
  settings->simd = method.simd;
  const Options options = method.options();
  const DeviceImage<Exec, X> b(call.b);
  const DeviceImage<Exec, Y> c(call.c);
  const DeviceImage<Exec, Z> own_z(call.z ? *call.z : call.c);
  auto z = own_z.view();
  if constexpr (std::is_same_v<Z, Y>) {
    if (!call.z) z = c.view();
  }
  const auto dense = adapted(b.view(), call.b.op);
  std::string refusal = refusal_of([&] {
    on_matrix([&](const auto& a) {
      const auto sparse = adapted(a, call.op);
      with_scalars_for<Exec, detail::SumOf<Value, X, Z, Y>, NarrowScalar<Y>>(
          a, call, [&](const auto& alpha, const auto& beta) {
            call.sparse_first ? spmm(Exec(), alpha, sparse, dense, beta, z, c.view(), options)
                              : spmm(Exec(), alpha, dense, sparse, beta, z, c.view(), options);
          });
    });
  });
  return {c.memory(), std::move(refusal)};
}

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedSubject final : public Subject {
 public:
  TypedSubject(const HostStored& a, const Method& method, Base base, const Adaptation& applied)
      : method_(method), a_(a, method, base, applied) {}

  Outcome multiply_dense(const SpmmCall& call) override {
    return multiply_as<Exec, Value, X, Z, Y>(call, method_,
                                             [&](const auto& use) { a_.visit_adapted(use); });
  }

  void set_values(const Numbers& values, bool check_pattern) override {
    a_.set_values(values, check_pattern);
  }

 private:
  Method method_;
  ProductOperand<Exec, Value, Index, Offset> a_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedBatch final : public SparseOperand {
 public:
  TypedBatch(const HostBatch& a, const Method& method, Base base)
      : method_(method), a_(load_batch_as<Exec, Value, Index, Offset>(a, base)) {}

  Outcome multiply_dense(const SpmmCall& call) override {
    return multiply_as<Exec, Value, X, Z, Y>(call, method_, [&](const auto& use) { use(a_); });
  }

 private:
  Method method_;
  BatchedCsrMatrix<Value, Index, Offset, typename Exec::memory_space> a_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
 public:
  using Harness::Harness;

  std::unique_ptr<Subject> load_stored(const HostStored& a, const Method& method, Base base,
                                       const Adaptation& applied) const override {
    return std::make_unique<TypedSubject<Exec, Value, X, Z, Y, Index, Offset>>(a, method, base,
                                                                               applied);
  }

  std::unique_ptr<SparseOperand> load_batch(const HostBatch& a, const Method& method,
                                            Base base) const override {
    return std::make_unique<TypedBatch<Exec, Value, X, Z, Y, Index, Offset>>(a, method, base);
  }
};

}  // namespace spalier::test::spmm_tests
