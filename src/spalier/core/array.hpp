// Memory that the library allocates: always labelled, never initialised, and a failure is an Error.
#pragma once

#include <spalier/core/error.hpp>
#include <spalier/portable/kokkos.hpp>
#include <spalier/portable/pages.hpp>

#include <limits>
#include <memory>

namespace spalier::detail {

/// The first write to each page decides where on a NUMA machine it lives, so none is made here.
template <class T, class MemorySpace>
Kokkos::View<T*, MemorySpace> allocate_view(const char* label, std::int64_t count) {
  constexpr std::int64_t size = sizeof(T);
  std::string cause = "the size is beyond any memory";
  if (count <= std::numeric_limits<std::int64_t>::max() / 2 / size) {
    try {
      Kokkos::View<T*, MemorySpace> view(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)),
          static_cast<std::size_t>(count));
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

  /// Only for memory that the host can read.
  T& operator[](std::int64_t i) const { return data()[i]; }

 private:
  std::shared_ptr<void> memory_;
  std::int64_t size_ = 0;
};

/// An array in Exec's memory, aligned for any load. An empty one has no address.
template <class T, class Exec>
Array<T> allocate(const char* label, const Exec& /*exec*/, std::int64_t count) {
  if (count == 0) return {};
  constexpr std::int64_t size = sizeof(T);
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  auto view = allocate_view<unsigned char, typename Exec::memory_space>(
      label, count > most / size ? most : count * size);
  const auto owner = std::make_shared<decltype(view)>(view);
  return {std::shared_ptr<void>(owner, view.data()), count};
}

template <class Exec, class T>
void fill_with_zeros(const Exec& exec, T* data, std::int64_t count) {
  if (count == 0) return;
  using Bytes = Kokkos::View<unsigned char*, typename Exec::memory_space,
                             Kokkos::MemoryTraits<Kokkos::Unmanaged>>;
  Kokkos::deep_copy(
      exec,
      Bytes(reinterpret_cast<unsigned char*>(data), static_cast<std::size_t>(count) * sizeof(T)),
      static_cast<unsigned char>(0));
}

template <class T, class Exec>
Array<T> allocate_zeros(const char* label, const Exec& exec, std::int64_t count) {
  Array<T> array = allocate<T>(label, exec, count);
  fill_with_zeros(exec, array.data(), count);
  return array;
}

}  // namespace spalier::detail
