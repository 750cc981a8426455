// SpSV and SpSM for one back end and one combination of types. B and X are LayoutStride Views of
// one type, which keeps the instances few.
#pragma once

#include "harness.hpp"
#include "support/device_formats.hpp"
#include "support/device_image.hpp"
#include "support/guarded.hpp"
#include "support/plain_or_prepared.hpp"
#include "support/typed_harness.hpp"

#include <spalier/spsm.hpp>
#include <spalier/spsv.hpp>

namespace spalier::test::solve_tests {

template <class Exec, class Value, class X, class Index, class Offset>
class TypedSolver final : public Solver {
  using Formats = OnDevice<Exec, Value, Index, Offset>;
  using Prepared = PreparedTriangle<Value, Index, Exec>;

 public:
  TypedSolver(const HostStored& a, const Selection& selection, const Method& method, Base base)
      : options_(method.options()),
        selection_(selection),
        a_(a, method, base, [this](const auto& m, const Options& options) {
          return prepare(Exec(), this->triangle_of(m), options);
        }) {}

  Solved solve(const SolveCall& call) override {
    const DeviceImage<Exec, X> b(call.b);
    const DeviceImage<Exec, X> own_x(call.x);
    const DeviceImage<Exec, X>& memory = call.in_place ? b : own_x;
    const auto b_matrix = adapted(b.matrix(call.b), call.b.op);
    const auto x_matrix = adapted(memory.matrix(call.x), call.x.op);
    const auto b_vector = b.vector(call.b);
    const auto x_vector = memory.vector(call.x);
    const auto run = [&](const auto& t, const auto& alpha) {
      call.around([&] {
        call.as_vectors ? spsv(exec_, alpha, t, b_vector, x_vector, options_)
                        : spsm(exec_, alpha, t, b_matrix, x_matrix, options_);
      });
    };
    Solved solved;
    try {
      a_.visit([&](const auto& m) {
        using Matrix = std::decay_t<decltype(m)>;
        if constexpr (std::is_same_v<Matrix, Prepared>) {
          with_alpha<true>(call, [&](const auto& alpha) { run(adapted(m, call.op), alpha); });
        } else {
          const auto t = adapted(triangle_of(m), call.op);
          constexpr bool is_csr = std::is_same_v<Matrix, typename Formats::Csr>;
          with_alpha<is_csr>(call, [&](const auto& alpha) { run(t, alpha); });
        }
      });
    } catch (const Error& error) {
      solved.error = error;
    }
    solved.output = memory.memory();
    return solved;
  }

  void set_values(const Numbers& values, bool check_pattern) override {
    a_.set_values(values, check_pattern);
  }

  std::int64_t levels() const override { return a_.prepared().levels(); }
  std::string describe() const override { return a_.prepared().describe(); }

 private:
  template <class Matrix>
  Triangle<Matrix> triangle_of(const Matrix& a) const {
    const Adapted<Matrix> whole = adapted(a, selection_.inside);
    if (selection_.lower) return adapted(lower(whole, selection_.diagonal), selection_.outside);
    return adapted(upper(whole, selection_.diagonal), selection_.outside);
  }

  /// Without `EveryForm`, alpha goes by value whatever the call says.
  template <bool EveryForm, class Use>
  static void with_alpha(const SolveCall& call, const Use& use) {
    using Sum = detail::SumOf<Value, X>;
    if constexpr (EveryForm) {
      if (call.scalars == Scalars::in_views) return use(in_view<Exec>(narrowed<Sum>(call.alpha)));
      if (call.scalars == Scalars::alpha_in_narrow_view)
        return use(in_view<Exec>(narrowed<NarrowScalar<X>>(call.alpha)));
    }
    use(narrowed<Sum>(call.alpha));
  }

  Exec exec_;
  Options options_;
  Selection selection_;
  PlainOrPrepared<Exec, Value, Index, Offset, Prepared> a_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
 public:
  using Harness::Harness;

  std::unique_ptr<Solver> load_triangle(const HostStored& a, const Selection& selection,
                                        const Method& method, Base base) const override {
    return std::make_unique<TypedSolver<Exec, Value, Y, Index, Offset>>(a, selection, method, base);
  }
};

}  // namespace spalier::test::solve_tests
