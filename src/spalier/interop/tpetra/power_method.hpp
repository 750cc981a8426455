// The power method on D⁻¹A, as Ifpack2 and MueLu run it. Spalier's own estimate is closer, but
// would give another preconditioner than the one that the caller has tuned.
#pragma once

#include <spalier/diagonal.hpp>
#include <spalier/interop/tpetra/halo.hpp>
#include <spalier/interop/tpetra/multivectors.hpp>

#include <optional>

namespace spalier::detail {

template <class Value>
struct InvertOrCountSmall {
  Value* diagonal;
  double least;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& small) const {
    if (!(diagonal[row] > least || diagonal[row] < -least)) ++small;
    diagonal[row] = 1 / diagonal[row];
  }
};

/// D⁻¹ of real rows, or nothing if an entry on any rank is NaN, or has at most the magnitude
/// `least`. It is collective.
template <class Crs, class Types = TpetraTypes<Crs>>
std::optional<typename Types::Column> inverse_diagonal(const Teuchos::Comm<int>& comm,
                                                       const typename Types::Csr& a, double least) {
  using Value = typename Types::Value;
  const typename Types::Exec exec{};
  typename Types::Column inverse;
  std::int64_t small = 0;
  collectively(comm, [&] {
    inverse = allocate_view<Value>("spalier::inverse_diagonal", exec, a.rows());
    spalier::diagonal(exec, a, inverse);
    small = reduce<Kokkos::Sum, std::int64_t>("spalier::inverse_diagonal", exec, a.rows(),
                                              InvertOrCountSmall<Value>{inverse.data(), least});
  });
  if (!on_all_ranks(comm, small == 0)) return std::nullopt;
  return inverse;
}

/// With q = scale x, makes x the vector D⁻¹A q, and adds up q' x and x' x.
template <class Value>
struct PowerStep {
  const Value* inverse;
  const Value* product;  ///< A x
  double scale;
  Value* x;

  KOKKOS_FUNCTION void operator()(std::int64_t row, Counts<2, double>& sums) const {
    const double image = inverse[row] * (product[row] * scale);
    sums[0] += x[row] * scale * image;
    sums[1] += image * image;
    x[row] = static_cast<Value>(image);
  }
};

/// What the last step, from a unit vector q, says of the largest eigenvalue.
struct PowerEstimates {
  double rayleigh_quotient = 0;  ///< q' D⁻¹A q
  double norm = 0;               ///< that of D⁻¹A q
};

/// `a` is this rank's rows, plain or prepared. It is collective.
template <class Crs, class Matrix, class Types = TpetraTypes<Crs>>
PowerEstimates power_method(const Matrix& a, const typename Types::Column& inverse, Halo<Crs>& halo,
                            const typename Types::Vectors& start, int steps) {
  using Value = typename Types::Value;
  const typename Types::Exec exec{};
  const auto comm = start.getMap()->getComm();
  typename Types::Column x;
  typename Types::Column product;
  collectively(*comm, [&] {
    x = allocate_view<Value>("spalier::power_method", exec, a.cols());
    product = allocate_view<Value>("spalier::power_method", exec, a.rows());
  });
  copy_elements(exec, first_column(start, Tpetra::Access::ReadOnly).data(), x.data(), a.rows());
  PowerEstimates last{0, start.getVector(0)->norm2()};
  for (int step = 0; step < steps; ++step) {
    halo.fill_ghosts(x.data());
    spalier::spmv(exec, 1, a, x, 0, product);
    auto sums = reduce<Kokkos::Sum, Counts<2, double>>(
        "spalier::power_method", exec, a.rows(),
        PowerStep<Value>{inverse.data(), product.data(), 1 / last.norm, x.data()});
    sum_over_ranks(*comm, sums.of);
    last = {sums[0], std::sqrt(sums[1])};
  }
  return last;
}

}  // namespace spalier::detail
