// SpMV for one back end and one combination of types.
#pragma once

#include "harness.hpp"
#include "support/guarded.hpp"
#include "support/plain_or_prepared.hpp"
#include "support/typed_harness.hpp"

#include <spalier/spmv.hpp>

namespace spalier::test::spmv_tests {

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedSubject final : public Subject {
  using Sum = detail::SumOf<Value, X, Z, Y>;

 public:
  static constexpr bool has_dot =
      std::is_same_v<std::tuple<Value, X, Z, Y, Index>, std::tuple<Sum, Sum, Sum, Sum, int>>;

  TypedSubject(const HostStored& a, const Method& method, Base base, const Adaptation& applied)
      : method_(method), options_(method.options()), a_(a, method, base, applied) {}

  Numbers multiply(const Product& product) override {
    const ScopedSettings settings;
    settings->simd = method_.simd;
    const Guarded<Exec, X> x(product.x, product.layout);
    const Guarded<Exec, Z> z(product.z, product.layout);
    // The two-vector form needs z and y to be of one type.
    const bool residual = product.residual || !std::is_same_v<Z, Y>;
    const Guarded<Exec, Y> y(residual ? Numbers(product.z.size(), nan) : product.z, product.layout);
    with_scalars<Exec, Sum, NarrowScalar<Y>>(
        product.scalars, product.alpha, product.beta, [&](const auto& alpha, const auto& beta) {
          a_.visit_adapted([&](const auto& a) {
            if constexpr (std::is_same_v<Z, Y>) {
              if (!residual)
                return spmv(exec_, alpha, adapted(a, product.op), x.view(), beta, y.view(),
                            options_);
            }
            return spmv(exec_, alpha, adapted(a, product.op), x.view(), beta, z.view(), y.view(),
                        options_);
          });
        });
    return y.contents();
  }

  std::pair<Numbers, Number> multiply_and_dot([[maybe_unused]] const Product& product,
                                              [[maybe_unused]] Partner partner,
                                              [[maybe_unused]] const Numbers& w) override {
    if constexpr (has_dot) {
      const ScopedSettings settings;
      settings->simd = method_.simd;
      const Guarded<Exec, X> x(product.x, product.layout);
      const Guarded<Exec, Y> y(product.z, product.layout);
      const Guarded<Exec, Y> apart(w, product.layout);
      const auto w_view = (partner == Partner::x ? x : partner == Partner::y ? y : apart).view();
      const auto result = in_view<Exec>(narrowed<Y>(Number(nan)));
      with_scalars<Exec, Sum, Sum>(product.scalars, product.alpha, product.beta,
                                   [&](const auto& alpha, const auto& beta) {
                                     a_.visit_adapted([&](const auto& a) {
                                       spmv_dot(exec_, alpha, adapted(a, product.op), x.view(),
                                                beta, w_view, y.view(), result, options_);
                                     });
                                   });
      return {y.contents(), widened(to_host(result)[0])};
    } else {
      return {};
    }
  }

  void set_values(const Numbers& values, bool check_pattern) override {
    a_.set_values(values, check_pattern);
  }

  std::string describe() const override { return a_.prepared().describe(); }

 private:
  Exec exec_;
  Method method_;
  Options options_;
  ProductOperand<Exec, Value, Index, Offset> a_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
 public:
  using Harness::Harness;

  bool has_dot() const override {
    return TypedSubject<Exec, Value, X, Z, Y, Index, Offset>::has_dot;
  }

  std::unique_ptr<Subject> load_stored(const HostStored& a, const Method& method, Base base,
                                       const Adaptation& applied) const override {
    return std::make_unique<TypedSubject<Exec, Value, X, Z, Y, Index, Offset>>(a, method, base,
                                                                               applied);
  }
};

}  // namespace spalier::test::spmv_tests
