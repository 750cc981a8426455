// Conversions, assembly and copies for one back end and one combination of types.
#pragma once

#include "harness.hpp"
#include "support/device_formats.hpp"
#include "support/guarded.hpp"
#include "support/typed_harness.hpp"

#include <spalier/assemble.hpp>
#include <spalier/convert.hpp>
#include <spalier/copy_to.hpp>
#include <spalier/validate.hpp>

namespace spalier::test::convert_tests {

/// Calls use(result) on the conversion of `source`.
template <class Exec, class Source, class Use>
auto with_converted(const Source& source, const Target& target, const Use& use) {
  Options options;
  options.base = target.base;
  const Exec exec;
  if (target.format == Format::csr) return use(to_csr(exec, source, options));
  if (target.format == Format::csc) return use(to_csc(exec, source, options));
  if (target.format == Format::coo) return use(to_coo(exec, source, options));
  return target.format == Format::ell ? use(to_ell(exec, source, options))
                                      : use(to_bsr(exec, source, target.block, options));
}

/// Also holds the result to what it promises.
template <class Exec, class Source>
HostStored convert_to(const Source& source, const Target& target) {
  return with_converted<Exec>(source, target, [&](const auto& result) {
    EXPECT_EQ(std::pair(result.base(), result.order()), std::pair(target.base, Order::sorted));
    return from_device(result);
  });
}

template <class Exec, class Value, class Y, class Index, class Offset>
class TypedSubject final : public Subject {
  using Formats = OnDevice<Exec, Value, Index, Offset>;

 public:
  TypedSubject(const HostStored& a, Base base)
      : stored_(a),
        base_(base),
        order_(promised_order(a, base)),
        a_(Formats::load(a, base, order_)) {}

  HostStored copy() override {
    return std::visit(
        [&](const auto& m) {
          const auto back = copy_to(exec_, exec_, copy_to(exec_, Kokkos::HostSpace(), m));
          validate(exec_, back);
          EXPECT_EQ(std::pair(back.base(), back.order()), std::pair(base_, order_));
          return from_device(back);
        },
        a_);
  }

  HostStored convert(const Adaptation& adaptation, const Target& target) override {
    return on_source(adaptation,
                     [&](const auto& source) { return convert_to<Exec>(source, target); });
  }

  HostStored round_trip(const Target& target) override {
    return with_converted<Exec>(
        adapted(std::get<0>(a_), Op::normal), target,
        [&](const auto& there) { return from_device(to_csr(exec_, there)); });
  }

  Numbers to_dense(const Adaptation& adaptation, DenseLayout layout) override {
    return on_source(adaptation, [&](const auto& source) {
      const Guarded<Exec, Y> d(Numbers(source.rows() * source.cols(), nan), source.rows(),
                               source.cols(), layout);
      spalier::to_dense(exec_, source, d.matrix());
      return d.contents();
    });
  }

  Assembled assemble(const Adaptation& adaptation, const Numbers& new_values) override {
    // COO and ELL have no offset type of their own.
    const auto plan = on_source</*may_mirror=*/false>(adaptation, [&](const auto& source) {
      return assemble_symbolic<Index, Offset>(exec_, source);
    });
    const auto result = plan.make_result(exec_);
    const auto refill = [&](const auto& source) { assemble_numeric(exec_, plan, source, result); };
    on_source</*may_mirror=*/false>(adaptation, refill);
    stored_.values = new_values;
    // The plan must not mind other gaps than its source had.
    stored_.gap = stored_.gap > 0 ? stored_.gap + 1 : 0;
    a_ = Formats::load(stored_, base_, order_);
    on_source</*may_mirror=*/false>(adaptation, refill);
    Integers positions = to_host(plan.positions());
    const std::int64_t size = std::int64_t{stored_.block.height} * stored_.block.width;
    const auto first = positions.begin() + stored_.spare_before * size;
    const auto last = positions.end() - stored_.spare_after * size;
    EXPECT_EQ(std::count(positions.begin(), first, -1) + std::count(last, positions.end(), -1),
              (stored_.spare_before + stored_.spare_after) * size);
    return {from_device(result), {first, last}};
  }

 private:
  template <bool may_mirror = true, class Use>
  auto on_source(const Adaptation& adaptation, const Use& use) const {
    return std::visit([&](const auto& m) { return with_adaptors<may_mirror>(m, adaptation, use); },
                      a_);
  }

  Exec exec_;
  HostStored stored_;
  Base base_;
  Order order_;
  typename Formats::Any a_;
};

template <class Exec, class Value, class X, class Z, class Y, class Index, class Offset>
class TypedHarness final : public Harness {
 public:
  using Harness::Harness;

  std::unique_ptr<Subject> load_stored(const HostStored& a, Base base) const override {
    return std::make_unique<TypedSubject<Exec, Value, Y, Index, Offset>>(a, base);
  }

  HostStored convert_dense(const HostMatrix& a, DenseLayout layout, const Adaptation& adaptation,
                           const Target& target) const override {
    const Guarded<Exec, Value> d(dense_of(a), a.rows, a.cols, layout);
    return with_adaptors(d.matrix(), adaptation,
                         [&](const auto& source) { return convert_to<Exec>(source, target); });
  }
};

}  // namespace spalier::test::convert_tests
