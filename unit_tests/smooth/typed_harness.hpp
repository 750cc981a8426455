// The smoothers for one back end and one combination of types.
#pragma once

#include "harness.hpp"
#include "support/device_formats.hpp"
#include "support/guarded.hpp"
#include "support/typed_harness.hpp"

#include <spalier/smooth.hpp>

namespace spalier::test::smooth_tests {

template <class Exec, class Value, class X, class Index, class Offset>
class TypedSubject final : public Subject {
  using Stored = std::conditional_t<std::is_same_v<X, double>, double, Value>;
  using Formats = OnDevice<Exec, Stored, Index, Offset>;

 public:
  TypedSubject(const Source& source, const AnyMethod& method, const Method& how)
      : source_(source), how_(how) {
    on_source<Exec, Stored, Index, Offset>(source, [&](const auto& a) {
      m_ = detail::prepare_smoother<Value>(exec_, a, method.recipe(), how.options());
    });
  }

  Smoothed apply(const Form& form, const Numbers& b, const Numbers& x) const override {
    const ScopedSettings settings;
    settings->simd = how_.simd;
    Numbers start = x;
    if (form.x_is_b) std::copy(b.begin(), b.end(), start.begin());
    const Guarded<Exec, X> of_x(start, m_.cols(), form.columns, form.layout);
    const Guarded<Exec, X> of_b(b, m_.rows(), form.columns, form.layout);
    const Guarded<Exec, X> own_r(Numbers(b.size(), nan), m_.rows(), form.columns, form.layout);
    const Guarded<Exec, X>& of_r = form.residual == Residual::in_b ? of_b : own_r;
    const auto run = [&](const auto& b_view, const auto& x_view, const auto& r_view) {
      const auto m = adapted(m_, form.op);
      if (form.residual == Residual::none)
        return form.from_zero ? precondition(exec_, m, b_view, x_view)
                              : smooth(exec_, m, b_view, x_view);
      form.from_zero ? precondition(exec_, m, b_view, x_view, r_view)
                     : smooth(exec_, m, b_view, x_view, r_view);
    };
    const std::pair<std::size_t, std::size_t> own(0, m_.rows());
    if (form.as_vectors) {
      using View = decltype(of_x.view());
      run(form.x_is_b ? View(Kokkos::subview(of_x.view(), own)) : of_b.view(), of_x.view(),
          of_r.view());
    } else {
      using View = decltype(of_x.matrix());
      run(form.x_is_b ? View(Kokkos::subview(of_x.matrix(), own, Kokkos::ALL)) : of_b.matrix(),
          of_x.matrix(), of_r.matrix());
    }
    if (form.residual != Residual::in_b) {
      EXPECT_TRUE(of_b.contents() == b) << "b was written";
    }
    return {of_x.contents(), of_r.contents()};
  }

  void set_values(const Numbers& values, bool check_pattern) override {
    source_.stored.values = values;
    std::visit(
        [&](const auto& a) {
          check_pattern ? m_.update_values(exec_, a) : m_.update_values(exec_, a.values());
        },
        Formats::load(source_.stored, source_.base, promised_order(source_.stored, source_.base)));
  }

  double largest_eigenvalue() const override { return m_.largest_eigenvalue(); }
  std::int64_t bytes() const override { return static_cast<std::int64_t>(m_.bytes()); }

  Integers permutation() const override {
    const auto rows = to_host(m_.permutation());
    return {rows.begin(), rows.end()};
  }

  HostMatrix factors() const override {
    const auto all = m_.factors(exec_);
    const auto offsets = to_host(all.offsets());
    const auto indices = to_host(all.indices());
    HostMatrix a{
        all.rows(), all.cols(), {offsets.begin(), offsets.end()}, {indices.begin(), indices.end()}};
    for (const Value& value : to_host(all.values())) a.values.push_back(widened(value));
    return a;
  }

 private:
  Exec exec_;
  Source source_;
  Method how_;
  Preconditioner<Value, Index, Exec> m_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
 public:
  using Harness::Harness;

  std::unique_ptr<Subject> load(const Source& source, const AnyMethod& method,
                                const Method& how) const override {
    return std::make_unique<TypedSubject<Exec, Value, Y, Index, Offset>>(source, method, how);
  }
};

}  // namespace spalier::test::smooth_tests
