// The lock of an object whose calls share buffers.
#pragma once

#include <mutex>

namespace spalier::detail {

/// A recursive mutex that leaves its owner movable: each owner has its own, and keeps it.
class CallMutex : public std::recursive_mutex {
 public:
  CallMutex() = default;
  CallMutex(CallMutex&& /*other*/) noexcept {}
  CallMutex& operator=(CallMutex&& /*other*/) noexcept { return *this; }
  ~CallMutex() = default;
};

}  // namespace spalier::detail
