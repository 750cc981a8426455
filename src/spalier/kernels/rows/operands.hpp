// The dense operands of y = alpha A x + beta z, which all SpMV kernels share.
//
// They are also the kernels' *epilogue*, which is what becomes of a row's sum. The kernels that
// gather whole rows take any epilogue, such as relaxation.hpp, dotted.hpp and two_columns.hpp. It
// has:
//
//   Sum, X, x, conjugate      what the product reads; x through reader_of
//   store(row, sum)           called once for each row, also an empty one, with its whole sum
//   prefetch(row)             a hint that store will follow for that row
//   only_scales<L>(group, groups)
//                             true if the matrix must not be read; the groups have done the rest
//   has_scalars               whether it has alpha and beta, as here
//   reduces                   whether it also adds up a dot product
#pragma once

#include <spalier/core/array.hpp>
#include <spalier/core/dense.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

template <class SumType, class XType, class ZType, class YType>
struct Operands {
  using Sum = SumType;
  using X = XType;
  using Z = ZType;
  using Y = YType;
  static constexpr bool has_scalars = true;
  static constexpr bool reduces = false;

  Scalar<Sum> alpha;
  Scalar<Sum> beta;
  Strided<const X> x;
  Strided<const Z> z;  ///< y itself, except in the residual form
  Strided<Y> y;
  bool conjugate = false;  ///< whether the matrix's values are conjugated

  /// Whether the result is beta z alone, so that neither the matrix nor x may be read.
  KOKKOS_FORCEINLINE_FUNCTION bool alpha_is_zero() const { return alpha.get().is_zero(); }

  /// Writes the row whose entries times x add up to `sum`.
  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, Sum sum) const {
    y[row] = result(row, sum);
  }

  /// What `store` would write.
  KOKKOS_FORCEINLINE_FUNCTION Y result(std::int64_t row, Sum sum) const {
    const Factor<Sum> b = beta.get();
    sum = alpha.get().times(sum);
    if (!b.is_zero()) sum += b.times(z[row]);
    return value_cast<Y>(sum);
  }

  /// Writes beta z alone.
  KOKKOS_FORCEINLINE_FUNCTION void scale(std::int64_t row) const {
    y[row] = scaled_by<Y>(beta.get(), z[row]);
  }

  /// If alpha is zero, the lane groups share out the rows, and write beta z.
  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION bool only_scales(std::int64_t group, std::int64_t groups) const {
    if (!alpha_is_zero()) return false;
    for (std::int64_t row = group * L::width + L::id(); row < y.size; row += groups * L::width)
      scale(row);
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t /*row*/) const {}

  bool in_place() const { return coincide(z.footprint(), y.footprint()); }
};

template <class Value, class X, class Z = X, class Y = X>
using OperandsFor = Operands<SumOf<Value, X, Z, Y>, X, Z, Y>;

template <class Ops>
struct ScaleOutput {
  Ops ops;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { ops.scale(row); }
};

/// y = beta z.
template <class Exec, class Ops>
void scale_output(const Exec& exec, const Ops& ops) {
  if (ops.beta.is_known_one() && ops.in_place()) return;
  if (!is_cpu<Exec> && ops.beta.is_known_zero() && ops.y.stride == 1)
    return fill_with_zeros(exec, ops.y.data, ops.y.size);
  for_each("spalier::spmv::scale", exec, ops.y.size, ScaleOutput<Ops>{ops});
}

}  // namespace spalier::detail
