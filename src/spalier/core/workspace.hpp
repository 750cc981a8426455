// Scratch memory that outlives a call, so that a warm call allocates nothing.
#pragma once

#include <spalier/core/array.hpp>
#include <spalier/portable/queue.hpp>

#include <mutex>
#include <vector>

namespace spalier::detail {

/// Scratch arrays that only grow. Each execution instance owns a workspace, and a prepared object
/// one for each instance.
class Workspace {
 public:
  /// Room for `count` objects, with any contents. The next request reuses the same memory.
  template <class T, class Exec>
  T* scratch(const Exec& exec, std::int64_t count) {
    grow(exec, scratch_, count * static_cast<std::int64_t>(sizeof(T)));
    return reinterpret_cast<T*>(scratch_.data());
  }

  /// A second array like `scratch`, for a call that needs two at once.
  template <class T, class Exec>
  T* spare(const Exec& exec, std::int64_t count) {
    grow(exec, spare_, count * static_cast<std::int64_t>(sizeof(T)));
    return reinterpret_cast<T*>(spare_.data());
  }

  /// A third array like `scratch`, for sums that outlive a product which uses the other two.
  template <class T, class Exec>
  T* kept_sums(const Exec& exec, std::int64_t count) {
    grow(exec, kept_sums_, count * static_cast<std::int64_t>(sizeof(T)));
    return reinterpret_cast<T*>(kept_sums_.data());
  }

  /// A fourth array like `scratch`, for a layout alone: live values in its own order, or the sums
  /// that wait for an epilogue. A smoother has its vectors in `kept_sums` meanwhile.
  template <class T, class Exec>
  T* of_layout(const Exec& exec, std::int64_t count) {
    grow(exec, of_layout_, count * static_cast<std::int64_t>(sizeof(T)));
    return reinterpret_cast<T*>(of_layout_.data());
  }

  /// Memory that is all zeros, and that the kernel must leave so.
  template <class T, class Exec>
  T* zeroed(const Exec& exec, std::int64_t count) {
    return grow_zeroed<T>(exec, zeroed_, count);
  }

  /// A second array like `zeroed`, for a reduction inside a kernel that uses the first.
  template <class T, class Exec>
  T* zeroed_sums(const Exec& exec, std::int64_t count) {
    return grow_zeroed<T>(exec, zeroed_sums_, count);
  }

  std::int64_t bytes() const {
    std::int64_t total = scratch_.bytes() + spare_.bytes() + kept_sums_.bytes() +
                         of_layout_.bytes() + zeroed_.bytes() + zeroed_sums_.bytes();
    for (const Array<unsigned char>& array : outgrown_) total += array.bytes();
    return total;
  }

 private:
  template <class Exec>
  bool grow(const Exec& exec, Array<unsigned char>& array, std::int64_t bytes) {
    if (bytes <= array.size()) return false;
    // A captured graph may still name the old memory, so a GPU keeps it. Doubling bounds the total.
    auto larger = allocate<unsigned char>("spalier::workspace", exec,
                                          is_cpu<Exec> ? bytes : max(bytes, 2 * array.size()));
    if (!is_cpu<Exec>) outgrown_.push_back(array);
    array = std::move(larger);
    return true;
  }

  template <class T, class Exec>
  T* grow_zeroed(const Exec& exec, Array<unsigned char>& array, std::int64_t count) {
    if (grow(exec, array, count * static_cast<std::int64_t>(sizeof(T))))
      fill_with_zeros(exec, array.data(), array.size());
    return reinterpret_cast<T*>(array.data());
  }

  Array<unsigned char> scratch_;
  Array<unsigned char> spare_;
  Array<unsigned char> kept_sums_;
  Array<unsigned char> of_layout_;
  Array<unsigned char> zeroed_;
  Array<unsigned char> zeroed_sums_;
  std::vector<Array<unsigned char>> outgrown_;
};

/// What the library keeps for one execution instance, from first use until Kokkos::finalize.
struct InstanceState {
  std::mutex mutex;  ///< held while a call enqueues work that uses this state
  Workspace workspace;
  std::shared_ptr<void> vendor_handle;
  std::mutex lent_scratch_mutex;
  Array<std::int64_t> lent_scratch;  ///< what BorrowedScratch lends out
};

InstanceState& instance_state(const char* space, QueueId queue);

template <class Exec>
InstanceState& instance_state(const Exec& exec) {
  return instance_state(Exec::name(), queue_id(exec));
}

}  // namespace spalier::detail
