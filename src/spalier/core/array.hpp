// Memory that the library allocates: always labelled, never initialised, and a failure is an Error.
#pragma once

#include <spalier/core/error.hpp>
#include <spalier/portable/kokkos.hpp>
#include <spalier/portable/pages.hpp>

#include <limits>
#include <memory>

namespace spalier::detail {

/// A View of rank 1, or of rank 2 with `cols`. If it is in the memory space of `exec`, it lies on
/// that instance's device. The first write to each page decides where on a NUMA machine it lives,
/// so none is made here.
template <class View, class Exec, class... Cols>
View allocate_as(const char* label, const Exec& exec, std::int64_t rows, Cols... cols) {
  using MemorySpace = typename View::memory_space;
  constexpr std::int64_t size = sizeof(typename View::value_type);
  const std::int64_t count = (rows * ... * cols);
  const auto properties = [&] {
    if constexpr (std::is_same_v<MemorySpace, typename Exec::memory_space> &&
                  !std::is_same_v<MemorySpace, Kokkos::HostSpace>) {
      return Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label),
                                kokkos_space(exec));
    } else {
      static_cast<void>(exec);
      return Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label));
    }
  };
  std::string cause = "the size is beyond any memory";
  if (count <= std::numeric_limits<std::int64_t>::max() / 2 / size) {
    try {
      View view(properties(), static_cast<std::size_t>(rows), static_cast<std::size_t>(cols)...);
      if (std::is_same_v<MemorySpace, Kokkos::HostSpace>)
        prefer_large_pages(view.data(), count * size);
      return view;
    } catch (const std::exception& error) {  // the type depends on the Kokkos version
      cause = error.what();
    }
  }
  fail(ErrorCode::out_of_memory, label, ": cannot allocate ", count, " x ", size, " bytes in ",
       MemorySpace::name(), " memory: ", cause);
}

template <class T, class Exec>
Kokkos::View<T*, typename Exec::memory_space> allocate_view(const char* label, const Exec& exec,
                                                            std::int64_t count) {
  return allocate_as<Kokkos::View<T*, typename Exec::memory_space>>(label, exec, count);
}

/// Stands in for an instance where memory on the host is wanted.
struct OnHost {
  using memory_space = Kokkos::HostSpace;
};

/// Shares ownership of a View's memory without its type, which is slow to compile.
template <class T>
class Array {
 public:
  Array() = default;
  Array(std::shared_ptr<void> memory, std::int64_t size)
      : memory_(std::move(memory)), size_(size) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::int64_t size() const { return size_; }
  std::int64_t bytes() const { return size_ * static_cast<std::int64_t>(sizeof(T)); }

  /// `count` objects of another type from byte `first` on, which share the ownership.
  template <class Part>
  Array<Part> part(std::int64_t first, std::int64_t count) const {
    return {std::shared_ptr<void>(memory_, static_cast<char*>(memory_.get()) + first), count};
  }

  /// The host must be able to read the memory.
  T& operator[](std::int64_t i) const { return data()[i]; }

 private:
  std::shared_ptr<void> memory_;
  std::int64_t size_ = 0;
};

/// An array that is aligned for any load. An empty one has no address.
template <class T, class Exec>
Array<T> allocate(const char* label, const Exec& exec, std::int64_t count) {
  if (count == 0) return {};
  constexpr std::int64_t size = sizeof(T);
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  auto view = allocate_view<unsigned char>(label, exec, count > most / size ? most : count * size);
  const auto owner = std::make_shared<decltype(view)>(view);
  return {std::shared_ptr<void>(owner, view.data()), count};
}

/// Some objects as a View of bytes, so that one instance of deep_copy serves every type.
template <class MemorySpace, class T>
auto as_bytes(T* data, std::int64_t count) {
  using Byte = std::conditional_t<std::is_const_v<T>, const unsigned char, unsigned char>;
  return Kokkos::View<Byte*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(
      reinterpret_cast<Byte*>(data), static_cast<std::size_t>(count) * sizeof(T));
}

template <class Exec, class T>
void fill_with_zeros(const Exec& exec, T* data, std::int64_t count) {
  if (count == 0) return;
  Kokkos::deep_copy(kokkos_space(exec), as_bytes<typename Exec::memory_space>(data, count),
                    static_cast<unsigned char>(0));
}

/// Copies between arrays in memory that Exec can access. They are the same, or do not overlap.
template <class Exec, class T>
void copy_elements(const Exec& exec, const T* from, T* to, std::int64_t count) {
  using Memory = typename Exec::memory_space;
  if (count > 0 && from != to)
    Kokkos::deep_copy(kokkos_space(exec), as_bytes<Memory>(to, count),
                      as_bytes<Memory>(from, count));
}

/// Copies `count` objects to the host. Waits.
template <class Exec, class T>
void read_on_host(const Exec& exec, const T* from, T* to, std::int64_t count) {
  Kokkos::deep_copy(kokkos_space(exec), as_bytes<Kokkos::HostSpace>(to, count),
                    as_bytes<typename Exec::memory_space>(from, count));
  fence(exec, "spalier::read_on_host");
}

template <class Exec, class T>
T read_on_host(const Exec& exec, const T* address) {
  T value{};
  read_on_host(exec, address, &value, 1);
  return value;
}

/// Copies `count` objects from the host. Waits.
template <class Exec, class T>
void write_from_host(const Exec& exec, const T* from, T* to, std::int64_t count) {
  Kokkos::deep_copy(kokkos_space(exec), as_bytes<typename Exec::memory_space>(to, count),
                    as_bytes<Kokkos::HostSpace>(from, count));
  fence(exec, "spalier::write_from_host");
}

template <class T, class Exec>
Array<T> allocate_zeros(const char* label, const Exec& exec, std::int64_t count) {
  Array<T> array = allocate<T>(label, exec, count);
  fill_with_zeros(exec, array.data(), count);
  return array;
}

}  // namespace spalier::detail
