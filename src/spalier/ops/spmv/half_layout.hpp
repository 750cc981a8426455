// What the layouts that keep half of a symmetric matrix's values have in common. Each gives every
// value an origin of its own.
#pragma once

#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/kernels/rows/dotted.hpp>

namespace spalier::detail::spmv {

/// Ref is the pattern as half_product and cpu_half_product take it.
template <class Exec, class Ref>
class HalfLayout {
 public:
  std::int64_t value_count() const { return count_; }
  /// The origins of the values, which take the place of those of the entries.
  const PositionArray& origins() const { return origins_; }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    sum_repeats(exec, source, {}, count_, values);
  }

  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    if constexpr (is_cpu<Exec>) {
      if (!only_scales(exec, ops, workspace)) cpu_half_product(exec, ref_, values, ops, workspace);
    } else {
      half_product(exec, ref_, values, ops, workspace);
    }
  }

 protected:
  PositionWriter allocate_origins(const Exec& exec, std::int64_t count, std::int64_t largest) {
    count_ = count;
    origins_ = PositionArray("spalier::half::origins", exec, count, largest);
    return origins_.writer();
  }

  Ref ref_{};

 private:
  std::int64_t count_ = 0;
  PositionArray origins_;
};

}  // namespace spalier::detail::spmv
