// The pack of eight sums that serves every type, stride and processor.
#pragma once

#include <spalier/core/factor.hpp>
#include <spalier/ops/spmv/cpu/kernels.hpp>

namespace spalier::detail::spmv {

/// Each `add` takes eight values at `a`, and adds each times its x to its lane's sum. Where a mask
/// has no bit the value is zero, and x must count as zero too, even if it is not finite.
template <class Sum>
class PortablePack {
 public:
  static constexpr bool takes_scales = true;
  /// A pack in SIMD registers has four more members:
  ///
  ///   add_some(a, v, base, columns, mask)  as add_gathered, but the other values need not be zero
  ///   add_strided(a, stride, x)            adds a[lane * stride] x[lane]
  ///   total()                              the sum of the lanes
  ///   scan(a, v, base, columns, depths)    sets each lane to its product plus the `depths[lane]`
  ///                                        before it. Depth 8 takes all, and the old last lane
  static constexpr bool is_simd = false;

  static Sum times(Sum factor, float scale, Sum other) {
    return Factor<Sum>{factor, scale}.times(other);
  }

  /// Adds a step whose columns are first, first + 1, ...; those outside the mask need not exist.
  template <class Value, class Vectors>
  void add_run(const Value* a, const Vectors& v, std::int64_t first, unsigned mask) {
    add(a, v, mask, [&](int lane) { return first + lane; });
  }

  /// Adds a step whose columns are base + columns[lane], which all exist.
  template <class Value, class Vectors, class Column>
  void add_gathered(const Value* a, const Vectors& v, std::int64_t base, const Column* columns,
                    unsigned mask = all_lanes) {
    add(a, v, mask, [&](int lane) { return base + columns[lane]; });
  }

  void store(Sum* sums) const {
    for (int lane = 0; lane < cpu_lanes; ++lane) sums[lane] = sums_[lane];
  }

  /// The mask of the lanes that have an entry in a step.
  static unsigned longer_than(const std::uint8_t* lengths, int step) {
    unsigned mask = 0;
    for (int lane = 0; lane < cpu_lanes; ++lane) mask |= (lengths[lane] > step ? 1U : 0U) << lane;
    return mask;
  }

  /// One value times the x of base + column.
  template <class Value, class Vectors>
  static Sum product(const Value& a, const Vectors& v, std::int64_t base, std::int64_t column) {
    return multiply<Sum>(conjugate_if(v.conjugate, a), v.x[(base + column) * v.x_stride]);
  }

  template <class Dot, class W, class Y>
  static Dot conjugate_times(const W& w, const Y& y) {
    return multiply<Dot>(conjugate_if(true, w), y);
  }

  template <class To, class From>
  static To as(const From& value) {
    return value_cast<To>(value);
  }

 private:
  static constexpr unsigned all_lanes = 0xFF;

  template <class Value, class Vectors, class ColumnOf>
  void add(const Value* a, const Vectors& v, unsigned mask, const ColumnOf& column_of) {
    if (mask == all_lanes) {
      for (int lane = 0; lane < cpu_lanes; ++lane)
        sums_[lane] += product(a[lane], v, 0, column_of(lane));
      return;
    }
    for (int lane = 0; lane < cpu_lanes; ++lane) {
      if ((mask >> lane & 1U) != 0) sums_[lane] += product(a[lane], v, 0, column_of(lane));
    }
  }

  Sum sums_[cpu_lanes] = {};
};

}  // namespace spalier::detail::spmv
