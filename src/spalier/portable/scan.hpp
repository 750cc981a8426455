// Reductions and prefix sums of integer counts.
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

/// Before version 4, Kokkos's reductions and scans on a CPU keep their partial results in memory
/// that all callers share, and OpenMP's expect to get every thread of the pool. Inside a parallel
/// region, or beside another host thread, they would give wrong sums.
template <class Exec>
bool must_reduce_alone([[maybe_unused]] const Exec& exec) {
#if KOKKOS_VERSION < 40000
  return exec.concurrency() == 1 || Exec::in_parallel();
#else
  return false;
#endif
}

template <class Exec>
inline constexpr bool may_reduce_alone =
    KOKKOS_VERSION < 40000 && std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;

/// Runs a whole reduction or scan as the single item of a parallel_for.
template <bool scans, class Kernel, class T>
struct ReduceAlone {
  const Kernel& kernel;
  std::int64_t count;
  T& result;

  void operator()(std::int64_t /*item*/) const {
    T partial = result;
    for (std::int64_t i = 0; i < count; ++i) {
      if constexpr (scans) {
        kernel(i, partial, true);
      } else {
        kernel(i, partial);
      }
    }
    result = partial;
  }
};

/// Runs kernel(i, partial result) for each i in [0, count), and joins the results. Waits.
template <template <class...> class Reducer, class T, class Exec, class Kernel>
T reduce(const char* label, const Exec& exec, std::int64_t count, const Kernel& kernel) {
  T result{};
  const Reducer<T, Kokkos::HostSpace> reducer(result);
  if constexpr (may_reduce_alone<Exec>) {
    if (must_reduce_alone(exec)) {
      reducer.init(result);
      for_each(label, exec, 1, ReduceAlone<false, Kernel, T>{kernel, count, result});
      return result;
    }
  }
  Kokkos::parallel_reduce(label, Range<Exec>(exec, 0, count), kernel, reducer);
  return result;
}

/// The least number that a kernel finds, or `none` if that is less. Waits.
template <class Exec, class Kernel>
std::int64_t find_least(const char* label, const Exec& exec, std::int64_t count,
                        const Kernel& kernel, std::int64_t none) {
  return min(none, reduce<Kokkos::Min, std::int64_t>(label, exec, count, kernel));
}

/// Runs kernel(i, sum before i, is_final) as a parallel_scan, and returns the sum of all. Waits.
template <class Exec, class Kernel>
typename Kernel::value_type scan(const char* label, const Exec& exec, std::int64_t count,
                                 const Kernel& kernel) {
  using T = typename Kernel::value_type;
  T total{};
  if constexpr (may_reduce_alone<Exec>) {
    if (must_reduce_alone(exec)) {
      for_each(label, exec, 1, ReduceAlone<true, Kernel, T>{kernel, count, total});
      return total;
    }
  }
  if (count > 0) Kokkos::parallel_scan(label, Range<Exec>(exec, 0, count), kernel, total);
  return total;
}

/// Runs a parallel_scan without returning the total, so that a GPU need not be waited for.
template <class Exec, class Kernel>
void enqueue_scan(const char* label, const Exec& exec, std::int64_t count, const Kernel& kernel) {
  if constexpr (may_reduce_alone<Exec>) {
    scan(label, exec, count, kernel);
  } else {
    Kokkos::parallel_scan(label, Range<Exec>(exec, 0, count), kernel);
  }
}

/// Kokkos's scan on a GPU costs far more for each of its items than reading them, so they are runs.
template <class T>
struct ExclusiveScan {
  using value_type = T;
  static constexpr int run = 8;

  T* items;
  std::int64_t count;

  KOKKOS_FUNCTION void operator()(std::int64_t i, T& sum, bool is_final) const {
    T held[run];
    SPALIER_UNROLL
    for (int k = 0; k < run; ++k) held[k] = i * run + k < count ? items[i * run + k] : T{};
    SPALIER_UNROLL
    for (int k = 0; k < run; ++k) {
      if (is_final && i * run + k < count) items[i * run + k] = sum;
      sum += held[k];
    }
  }
};

/// Replaces each item by the sum of those before it, and returns the sum of all. Waits.
template <class Exec, class T>
T exclusive_scan(const char* label, const Exec& exec, T* items, std::int64_t count) {
  return scan(label, exec, divide_up(count, ExclusiveScan<T>::run), ExclusiveScan<T>{items, count});
}

}  // namespace spalier::detail

template <int size, class T>
struct Kokkos::reduction_identity<spalier::detail::Counts<size, T>> {
  KOKKOS_FORCEINLINE_FUNCTION static spalier::detail::Counts<size, T> sum() { return {}; }
};
