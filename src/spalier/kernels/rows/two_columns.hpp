// The epilogue (see operands.hpp) that has an SpMV multiply two real columns in one pass over the
// matrix. It hands them to the kernel as the parts of one complex vector.
#pragma once

#include <spalier/kernels/rows/operands.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>

namespace spalier::detail {

template <class Real>
struct TwoVectors {
  Strided<const Real> first;
  std::int64_t apart;  ///< the elements from the first to the second
};

template <class Real>
struct TwoReaders {
  VectorReader<Real> first;
  VectorReader<Real> second;

  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::complex<Real> operator[](Column column) const {
    return {first[column], second[column]};
  }
};

template <class Real>
KOKKOS_FORCEINLINE_FUNCTION TwoReaders<Real> reader_of(const TwoVectors<Real>& x,
                                                       std::int64_t origin = 0) {
  return {{x.first, origin}, {{x.first.data + x.apart, x.first.size, x.first.stride}, origin}};
}

template <class Real>
struct TwoColumns {
  using Sum = Kokkos::complex<Real>;
  using X = Sum;
  using Column = OperandsFor<Real, Real>;
  static constexpr bool has_scalars = false;
  static constexpr bool reduces = false;
  static constexpr bool conjugate = false;

  TwoColumns(const Column& one, const Column& other)
      : x{one.x, other.x.data - one.x.data},
        first(one),
        z_apart(other.z.data - one.z.data),
        y_apart(other.y.data - one.y.data) {}

  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t row, Sum sum) const {
    const Real other = second().result(row, sum.imag());
    first.store(row, sum.real());
    second().y[row] = other;
  }

  template <class L>
  KOKKOS_FORCEINLINE_FUNCTION bool only_scales(std::int64_t group, std::int64_t groups) const {
    return first.template only_scales<L>(group, groups) &&
           second().template only_scales<L>(group, groups);
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(std::int64_t /*row*/) const {}

  TwoVectors<Real> x;
  Column first;
  std::int64_t z_apart;
  std::int64_t y_apart;

 private:
  /// Its x is not used.
  KOKKOS_FORCEINLINE_FUNCTION Column second() const {
    Column column = first;
    column.z.data += z_apart;
    column.y.data += y_apart;
    return column;
  }
};

template <class Ops>
inline constexpr bool is_two_columns = false;

template <class Real>
inline constexpr bool is_two_columns<TwoColumns<Real>> = true;

}  // namespace spalier::detail
