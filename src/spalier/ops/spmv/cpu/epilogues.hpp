// The epilogues of kernels/rows/ as the CPU's SIMD kernels see them, with the scalars read.
//
// store<Pack, count>(row, sums) writes that many consecutive rows, and finish<Pack>() follows a
// thread's last one. As in kernels.hpp, nothing here knows Kokkos, and all code is a template on
// the pack. A kernel works on its own copy, which the stores to y cannot alias.
#pragma once

#include <spalier/kernels/rows/step_weights.hpp>

#include <cstdint>
#include <type_traits>

namespace spalier::detail::spmv {

inline constexpr int cpu_lanes = 8;

/// Only the portable pack knows the half and complex types.
template <class Pack, class To, class From>
[[gnu::always_inline]] inline To as(const From& value) {
  if constexpr (std::is_floating_point_v<To> && std::is_floating_point_v<From>) {
    return static_cast<To>(value);
  } else {
    return Pack::template as<To>(value);
  }
}

/// y = alpha A x + beta z.
template <class SumType, class X = SumType, class Z = SumType, class YType = SumType>
struct CpuVectors {
  using Sum = SumType;
  using Y = YType;

  Sum alpha;
  Sum beta;
  const X* x;
  std::int64_t x_stride;
  const Z* z;
  std::int64_t z_stride;
  Y* y;
  std::int64_t y_stride;
  bool conjugate;
  bool reads_z;  ///< beta is not 0
  /// The scales of alpha and beta, as in Factor. Only the portable pack takes any but 1.
  float alpha_scale;
  float beta_scale;

  template <class Pack, int count>
  [[gnu::always_inline]] void store(std::int64_t row, Sum* sums) const {
    if (count > 1 && y_stride == 1 && z_stride == 1) {
      write<Pack, count>(z + row, 1, y + row, 1, sums);
    } else {
      write<Pack, count>(z + row * z_stride, z_stride, y + row * y_stride, y_stride, sums);
    }
  }

  template <class Pack>
  [[gnu::always_inline]] void finish() const {}

 private:
  template <class Pack>
  [[gnu::always_inline]] static Sum times(Sum factor, [[maybe_unused]] float scale, Sum other) {
    if constexpr (Pack::takes_scales) {
      return Pack::times(factor, scale, other);
    } else {
      return factor * other;
    }
  }

  template <class Pack, int count>
  [[gnu::always_inline]] void write(const Z* from, std::int64_t from_step, Y* to,
                                    std::int64_t to_step, Sum* sums) const {
    for (int k = 0; k < count; ++k) sums[k] = times<Pack>(alpha, alpha_scale, sums[k]);
    if (reads_z) {
      for (int k = 0; k < count; ++k)
        sums[k] += times<Pack>(beta, beta_scale, as<Pack, Sum>(from[k * from_step]));
    }
    for (int k = 0; k < count; ++k) to[k * to_step] = as<Pack, Y>(sums[k]);
  }
};

/// That, and each thread's part of the dot product of w and y.
template <class Vectors, class W = typename Vectors::Y, class Dot = double>
struct CpuDotted : Vectors {
  const W* w;
  std::int64_t w_stride;
  Dot* total;
  mutable Dot of_lanes[cpu_lanes] = {};
  mutable Dot of_lone_rows = Dot(0);

  template <class Pack, int count>
  [[gnu::always_inline]] void store(std::int64_t row, typename Vectors::Sum* sums) const {
    Vectors::template store<Pack, count>(row, sums);
    if (count == 1) {
      of_lone_rows += term<Pack>(w[row * w_stride], sums[0]);
    } else if (w_stride == 1) {
      for (int k = 0; k < count; ++k) of_lanes[k] += term<Pack>(w[row + k], sums[k]);
    } else {
      for (int k = 0; k < count; ++k) of_lanes[k] += term<Pack>(w[(row + k) * w_stride], sums[k]);
    }
  }

  template <class Pack>
  [[gnu::always_inline]] void finish() const {
    Dot sum = of_lone_rows;
    for (int lane = 0; lane < cpu_lanes; ++lane) sum += of_lanes[lane];
    *total += sum;
  }

 private:
  template <class Pack>
  [[gnu::always_inline]] static Dot term(const W& factor, const typename Vectors::Sum& sum) {
    const auto written = as<Pack, typename Vectors::Y>(sum);
    if constexpr (std::is_same_v<Dot, double>) {
      return as<Pack, Dot>(factor) * as<Pack, Dot>(written);
    } else {
      return Pack::template conjugate_times<Dot>(factor, written);
    }
  }
};

/// A step of a smoother, or a residual.
template <class SumType, class Inverse = double, class Wide = double>
struct CpuRelaxation {
  using Sum = SumType;
  static constexpr std::int64_t x_stride = 1;
  static constexpr bool conjugate = false;

  const Sum* x;
  const Sum* b;
  Sum* y;
  const Inverse* inverse;
  StepWeights step;
  const Sum* previous;

  template <class Pack, int count>
  [[gnu::always_inline]] void store(std::int64_t row, Sum* sums) const {
    for (int k = 0; k < count; ++k) sums[k] = b[row + k] - sums[k];
    if (inverse != nullptr) {
      Sum moved[count];
      for (int k = 0; k < count; ++k) moved[k] = x[row + k];
      if (previous != nullptr) {
        for (int k = 0; k < count; ++k) moved[k] -= previous[row + k];
      }
      for (int k = 0; k < count; ++k) {
        sums[k] =
            x[row + k] + as<Pack, Sum>(inverse[row + k] * as<Pack, Wide>(sums[k]) * step.residual +
                                       as<Pack, Wide>(moved[k]) * step.momentum);
      }
    }
    for (int k = 0; k < count; ++k) y[row + k] = sums[k];
  }

  template <class Pack>
  [[gnu::always_inline]] void finish() const {}
};

}  // namespace spalier::detail::spmv
