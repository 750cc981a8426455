// The one form that vectors and scalars take inside the library, whatever View or number they were.
#pragma once

#include <spalier/core/footprint.hpp>
#include <spalier/core/numbers.hpp>

namespace spalier::detail {

template <class T>
struct Strided {
  T* data = nullptr;
  std::int64_t size = 0;
  std::int64_t stride = 1;

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](std::int64_t i) const { return data[i * stride]; }
  Footprint footprint() const { return footprint_of(data, size, stride); }
};

/// Whether V is a rank-1 View of a value type that kernels on Exec can read.
template <class Exec, class V>
constexpr bool is_input_for() {
  if constexpr (view_rank<V>() == 1) {
    return is_value<typename V::non_const_value_type> && can_access<Exec, typename V::memory_space>;
  } else {
    return false;
  }
}

/// Whether they can write it too.
template <class Exec, class V>
constexpr bool is_output_for() {
  if constexpr (is_input_for<Exec, V>()) {
    return !std::is_const_v<typename V::value_type>;
  } else {
    return false;
  }
}

template <class V>
Strided<typename V::value_type> as_output(const V& view) {
  const auto size = static_cast<std::int64_t>(view.extent(0));
  return {view.data(), size, size > 1 ? static_cast<std::int64_t>(view.stride(0)) : 1};
}

template <class V>
Strided<typename V::const_value_type> as_input(const V& view) {
  const auto vector = as_output(view);
  return {vector.data, vector.size, vector.stride};
}

/// A host value, or a number of any value type that is read when the kernel runs.
template <class Sum>
struct Scalar {
  Sum value = Sum(0);
  const void* address = nullptr;
  ValueKind kind = kind_of<Sum>;

  KOKKOS_FORCEINLINE_FUNCTION bool on_host() const { return address == nullptr; }

  KOKKOS_FORCEINLINE_FUNCTION Sum get() const {
    if (on_host()) return value;
    if constexpr (is_complex<Sum>) {
      if (kind == ValueKind::complex32) return read<Kokkos::complex<float>>();
      if (kind == ValueKind::complex64) return read<Kokkos::complex<double>>();
    }
    return kind == ValueKind::real32 ? read<float>() : read<double>();
  }

  Footprint footprint() const {
    constexpr std::int64_t sizes[] = {4, 8, 8, 16};
    return {address, on_host() ? 0 : 1, sizes[static_cast<int>(kind)], 0};
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Sum read() const {
    return convert<Sum>(*static_cast<const T*>(address));
  }
};

/// Whether S can be a scalar of sums of type Sum that run on Exec.
template <class Exec, class Sum, class S>
constexpr bool is_scalar() {
  if constexpr (view_rank<S>() == 0) {
    using T = typename S::non_const_value_type;
    return is_value<T> && can_hold<Sum, T> && can_access<Exec, typename S::memory_space>;
  } else {
    return std::is_arithmetic_v<RealOf<S>> && can_hold<Sum, S>;
  }
}

/// Whether a scalar is a View that was never allocated.
template <class S>
bool is_unallocated([[maybe_unused]] const S& scalar) {
  if constexpr (is_view<S>) {
    return scalar.data() == nullptr;
  } else {
    return false;
  }
}

template <class Sum, class S>
Scalar<Sum> as_scalar(const S& scalar) {
  using Real = RealOf<Sum>;
  if constexpr (is_view<S>) {
    return {Sum(0), scalar.data(), kind_of<typename S::non_const_value_type>};
  } else if constexpr (is_complex<S>) {
    return {Sum(static_cast<Real>(scalar.real()), static_cast<Real>(scalar.imag()))};
  } else {
    return {Sum(static_cast<Real>(scalar))};
  }
}

}  // namespace spalier::detail
