// Operands, and their way to the device and back.
#pragma once

#include "driver/contender.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace spalier::bench {

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& host) {
  Kokkos::View<T*> view("bench::array", host.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(host.data(), host.size()));
  return view;
}

template <class View>
std::vector<typename View::non_const_value_type> to_host(const View& view) {
  using T = typename View::non_const_value_type;
  std::vector<T> host(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(host.data(), host.size()), view);
  return host;
}

template <class Value>
CsrMatrix<Value> to_device(const Pattern& a, const std::vector<Value>& values) {
  return {a.rows,     a.cols,       to_device(a.offsets), to_device(a.indices), to_device(values),
          Base::zero, Order::sorted};
}

/// None is zero.
template <class Value>
std::vector<Value> random_values(std::int64_t count) {
  std::minstd_rand random(static_cast<unsigned>(count));
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<Value> values(count);
  // The sum and the division fill a double's lower digits.
  const auto draw = [&] { return (uniform(random) + 0x1p-40) / 1.1; };
  for (Value& value : values) {
    value = detail::value_cast<Value>(draw());
    if constexpr (detail::is_complex<Value>)
      value.imag() = static_cast<detail::RealOf<Value>>(draw());
  }
  return values;
}

/// The pattern's own values if it has any, and otherwise random ones.
template <class Value>
std::vector<Value> values_for(const Pattern& a) {
  if (a.values.empty()) return random_values<Value>(a.nnz());
  std::vector<Value> values(a.values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    if constexpr (detail::is_complex<Value>) {
      values[k] = Value(static_cast<detail::RealOf<Value>>(a.values[k].real()),
                        static_cast<detail::RealOf<Value>>(a.values[k].imag()));
    } else {
      values[k] = static_cast<Value>(a.values[k].real());
    }
  }
  return values;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& items, const std::vector<int>& origins) {
  std::vector<T> result(origins.size());
  for (std::size_t k = 0; k < origins.size(); ++k) result[k] = items[origins[k]];
  return result;
}

/// Puts the values in the transpose's order.
template <class Value>
Pattern transpose_with(const Pattern& a, std::vector<Value>& values) {
  std::vector<int> origins;
  Pattern flipped = transpose_of(a, origins);
  values = permuted(values, origins);
  return flipped;
}

inline bool has_symmetric_pattern(const Pattern& a) {
  std::vector<int> origins;
  const Pattern flipped = transpose_of(a, origins);
  return flipped.offsets == a.offsets && flipped.indices == a.indices;
}

inline std::vector<int> rows_of_entries(const Pattern& a) {
  std::vector<int> rows(a.nnz());
  for (int row = 0; row < a.rows; ++row)
    std::fill(rows.begin() + a.offsets[row], rows.begin() + a.offsets[row + 1], row);
  return rows;
}

template <class Value>
CooMatrix<Value> shuffled_coo(const Pattern& a, const std::vector<Value>& values) {
  std::vector<int> order(a.nnz());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), std::mt19937(a.rows));
  return {a.rows, a.cols, to_device(permuted(rows_of_entries(a), order)),
          to_device(permuted(a.indices, order)), to_device(permuted(values, order))};
}

}  // namespace spalier::bench
