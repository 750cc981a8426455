// The one form that vectors, dense matrices and scalars take inside the library, whatever View or
// number they were.
#pragma once

#include <spalier/core/array.hpp>
#include <spalier/core/call.hpp>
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

template <class T>
struct StridedMatrix {
  T* data = nullptr;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t row_stride = 1;
  std::int64_t col_stride = 1;

  KOKKOS_FORCEINLINE_FUNCTION T& operator()(std::int64_t i, std::int64_t j) const {
    return data[i * row_stride + j * col_stride];
  }

  /// The part from an entry on.
  KOKKOS_FORCEINLINE_FUNCTION StridedMatrix from(std::int64_t i, std::int64_t j) const {
    return {data + (i * row_stride + j * col_stride), rows - i, cols - j, row_stride, col_stride};
  }

  StridedMatrix transposed() const { return {data, cols, rows, col_stride, row_stride}; }

  /// Whether the entries of a row are closer together than those of a column.
  KOKKOS_FORCEINLINE_FUNCTION bool is_row_major() const {
    return rows == 1 || (cols > 1 && col_stride <= row_stride);
  }

  MatrixFootprint footprint() const {
    return matrix_footprint(data, sizeof(T), {rows, row_stride}, {cols, col_stride});
  }
};

/// Whether V is a View, of that rank and of a value type, that kernels on Exec can read.
template <class Exec, class V, int rank = 1>
constexpr bool is_input_for() {
  if constexpr (view_rank<V>() == rank) {
    return is_value<typename V::non_const_value_type> && can_access<Exec, typename V::memory_space>;
  } else {
    return false;
  }
}

/// Whether they can write it too.
template <class Exec, class V, int rank = 1>
constexpr bool is_output_for() {
  if constexpr (is_input_for<Exec, V, rank>()) {
    return !std::is_const_v<typename V::value_type>;
  } else {
    return false;
  }
}

/// Whether it can hold a T too.
template <class Exec, class V, class T, int rank = 1>
constexpr bool is_output_holding() {
  if constexpr (is_output_for<Exec, V, rank>()) {
    return can_hold<typename V::value_type, T>;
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

template <class T>
StridedMatrix<T> as_column(const Strided<T>& vector) {
  return {vector.data, vector.size, 1, vector.stride, 1};
}

/// T is the View's value type, with or without const.
template <class T, class V>
StridedMatrix<T> as_strided_matrix(const V& view) {
  const auto extent = [&](int axis) { return static_cast<std::int64_t>(view.extent(axis)); };
  const auto stride = [&](int axis) { return static_cast<std::int64_t>(view.stride(axis)); };
  return {view.data(), extent(0), extent(1), stride(0), stride(1)};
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
      if (kind == ValueKind::complex_half) return read<ComplexHalf>();
    }
    if (is_half<half_t> && kind == ValueKind::half) return read<half_t>();
    if (is_half<bhalf_t> && kind == ValueKind::bhalf) return read<bhalf_t>();
    return kind == ValueKind::real32 ? read<float>() : read<double>();
  }

  Footprint footprint() const { return {address, on_host() ? 0 : 1, size_of(kind), 0}; }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Sum read() const {
    return convert<Sum>(*static_cast<const T*>(address));
  }
};

/// For a call that waits in any case.
template <class Exec, class Sum>
Sum value_on_host(const Exec& exec, Scalar<Sum> scalar) {
  alignas(Kokkos::complex<double>) unsigned char bytes[sizeof(Kokkos::complex<double>)] = {};
  if (scalar.on_host()) return scalar.value;
  read_on_host(exec, static_cast<const unsigned char*>(scalar.address), bytes,
               size_of(scalar.kind));
  scalar.address = bytes;
  return scalar.get();
}

/// Whether S can be a scalar of sums of type Sum that run on Exec.
template <class Exec, class Sum, class S>
constexpr bool is_scalar() {
  if constexpr (view_rank<S>() == 0) {
    using T = typename S::non_const_value_type;
    return is_value<T> && can_hold<Sum, T> && can_access<Exec, typename S::memory_space>;
  } else {
    return std::is_arithmetic_v<WideRealOf<S>> && can_hold<Sum, S>;
  }
}

/// Throws `invalid_value` for a View that was never allocated.
template <class Sum, class S>
Scalar<Sum> as_scalar([[maybe_unused]] const Call& call, [[maybe_unused]] const char* name,
                      const S& scalar) {
  using Real = RealOf<Sum>;
  if constexpr (is_view<S>) {
    if (scalar.data() == nullptr)
      call.fail(ErrorCode::invalid_value, name, " is a View without memory");
    return {Sum(0), scalar.data(), kind_of<typename S::non_const_value_type>};
  } else if constexpr (is_complex<S>) {
    return {Sum(convert<Real>(scalar.real()), convert<Real>(scalar.imag()))};
  } else {
    return {convert<Sum>(scalar)};
  }
}

/// For the trace.
template <class Sum>
std::string describe_scalar(const char* name, const Scalar<Sum>& scalar) {
  return join(name, scalar.on_host() ? " by value" : " in a View");
}

template <class Sum>
std::string describe_scalars(const Scalar<Sum>& alpha, const Scalar<Sum>& beta) {
  return join(describe_scalar("alpha", alpha), ", ", describe_scalar("beta", beta));
}

template <class T>
std::string describe_vector(const char* name, const Strided<T>& vector) {
  return join(name, " ", vector.size, " of ", name_of(kind_of<std::remove_const_t<T>>),
              vector.stride == 1 ? "" : join(" with stride ", vector.stride));
}

}  // namespace spalier::detail
