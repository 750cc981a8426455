// Sums and prefix sums of integer counts.
#pragma once

#include <spalier/portable/launch.hpp>

namespace spalier::detail {

/// Several counts that one reduction or scan sums together.
template <int size, class T = std::int64_t>
struct Counts {
  T of[size] = {};

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int i) { return of[i]; }
  KOKKOS_FORCEINLINE_FUNCTION T operator[](int i) const { return of[i]; }

  KOKKOS_FORCEINLINE_FUNCTION Counts& operator+=(const Counts& other) {
    for (int i = 0; i < size; ++i) of[i] += other.of[i];
    return *this;
  }
#if KOKKOS_VERSION < 30700
  KOKKOS_FORCEINLINE_FUNCTION void operator+=(const volatile Counts& other) volatile {
    for (int i = 0; i < size; ++i) of[i] = of[i] + other.of[i];
  }
#endif
};

template <class T>
struct ExclusiveScan {
  using value_type = T;
  T* items;

  KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum, bool is_final) const {
    const T item = items[i];
    if (is_final) items[i] = sum;
    sum += item;
  }
};

/// Replaces each item by the sum of those before it, and returns the sum of all. Waits.
template <class Exec, class T>
T exclusive_scan(const char* label, const Exec& exec, T* items, std::int64_t count) {
  T total{};
  if (count > 0) {
    Kokkos::parallel_scan(label, Range<Exec>(exec, 0, count), ExclusiveScan<T>{items}, total);
  }
  return total;
}

}  // namespace spalier::detail

template <int size, class T>
struct Kokkos::reduction_identity<spalier::detail::Counts<size, T>> {
  KOKKOS_FORCEINLINE_FUNCTION static spalier::detail::Counts<size, T> sum() { return {}; }
};
