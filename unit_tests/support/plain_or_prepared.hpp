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
  /// `applied` is the adaptor that `prepare` gets.
  PlainOrPrepared(const HostStored& a, const Method& method, Base base, Op applied)
      : PlainOrPrepared(a, method, base, [applied](const auto& m) { return adapted(m, applied); }) {
  }

  /// `prepare` gets operand_of(matrix).
  template <class OperandOf>
  PlainOrPrepared(const HostStored& a, const Method& method, Base base, const OperandOf& operand_of)
      : is_prepared_(method.prepared),
        stored_(a),
        base_(base),
        order_(promised_order(a, base)),
        a_(Formats::load(a, base, order_)) {
    if (!is_prepared_) return;
    std::visit([&](const auto& m) { prepared_ = prepare(exec_, operand_of(m), method.options()); },
               a_);
  }

  const Prepared& prepared() const { return prepared_; }

  /// Calls use(matrix).
  template <class Use>
  void visit(const Use& use) const {
    is_prepared_ ? use(prepared_) : std::visit(use, a_);
  }

  void set_values(const Numbers& values, bool check_pattern) {
    stored_.values = values;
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
  Exec exec_;
  bool is_prepared_;
  HostStored stored_;
  Base base_;
  Order order_;
  typename Formats::Any a_;
  Prepared prepared_;
};

}  // namespace spalier::test
