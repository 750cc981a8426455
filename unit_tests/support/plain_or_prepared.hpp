// The sparse operand of a product or a solve on the device: in any format, or prepared from one.
#pragma once

#include "device_formats.hpp"
#include "methods.hpp"

#include <spalier/prepare.hpp>

namespace spalier::test {

template <class Exec, class Value, class Index, class Offset,
          class Prepared = PreparedMatrix<Value, Index, Exec>>
class PlainOrPrepared {
  using Formats = OnDevice<Exec, Value, Index, Offset>;

 public:
  /// prepare_from(matrix, options) gives the prepared one.
  template <class Prepare>
  PlainOrPrepared(const HostStored& a, const Method& method, Base base, const Prepare& prepare_from)
      : is_prepared_(method.prepared),
        is_live_(method.live_values),
        stored_(a),
        base_(base),
        order_(promised_order(a, base)),
        a_(Formats::load(a, base, order_)) {
    if (is_prepared_)
      std::visit([&](const auto& m) { prepared_ = prepare_from(m, method.options()); }, a_);
  }

  const Prepared& prepared() const { return prepared_; }

  /// Calls use(matrix).
  template <class Use>
  void visit(const Use& use) const {
    is_prepared_ ? use(prepared_) : std::visit(use, a_);
  }

  void set_values(const Numbers& values, bool check_pattern) {
    stored_.values = values;
    if (is_live_) return overwrite_values();
    // A prepared matrix must not mind other gaps than its source had.
    stored_.gap = stored_.gap > 0 ? stored_.gap + 1 : 0;
    a_ = Formats::load(stored_, base_, order_);
    if (!is_prepared_) return;
    std::visit(
        [&](const auto& m) {
          check_pattern ? prepared_.update_values(exec_, m)
                        : prepared_.update_values(exec_, m.values());
        },
        a_);
  }

 private:
  void overwrite_values() {
    const typename Formats::Any fresh = Formats::load(stored_, base_, order_);
    std::visit(
        [&](const auto& m) {
          const auto from = std::get<std::decay_t<decltype(m)>>(fresh).values();
          using Flat = Kokkos::View<Value*, typename Exec::memory_space>;
          overwrite(Flat(m.values().data(), from.span()), to_host(Flat(from.data(), from.span())));
        },
        a_);
  }

  Exec exec_;
  bool is_prepared_;
  bool is_live_;
  HostStored stored_;
  Base base_;
  Order order_;
  typename Formats::Any a_;
  Prepared prepared_;
};

/// The operand of a product. `prepare` gets all of an adaptation; a plain matrix gets one only if
/// it has a triangle.
template <class Exec, class Value, class Index, class Offset>
class ProductOperand : public PlainOrPrepared<Exec, Value, Index, Offset> {
 public:
  ProductOperand(const HostStored& a, const Method& method, Base base, const Adaptation& applied)
      : ProductOperand::PlainOrPrepared(
            a, method, base,
            [&](const auto& m, const Options& options) {
              return applied.triangle ? prepare(Exec(), mirrored(m, applied), options)
                                      : prepare(Exec(), adapted(m, applied.op), options);
            }),
        applied_(applied) {}

  /// Calls use(matrix).
  template <class Use>
  void visit_adapted(const Use& use) const {
    this->visit([&](const auto& m) {
      if constexpr (!std::is_same_v<decltype(m), const PreparedMatrix<Value, Index, Exec>&>) {
        if (applied_.mirror != Mirror::none) return use(mirrored(m, applied_));
        if (applied_.triangle) return use(triangle_in(m, applied_));
      }
      return use(m);
    });
  }

 private:
  Adaptation applied_;
};

}  // namespace spalier::test
