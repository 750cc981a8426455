// Lowers the memory that the library counts on, for one scope. Linux does not enforce this limit.
#pragma once

#include <sys/resource.h>

namespace spalier::test {

class MemoryCap {
 public:
  explicit MemoryCap(rlim_t bytes) {
    getrlimit(RLIMIT_RSS, &before_);
    const rlimit capped{bytes, before_.rlim_max};
    setrlimit(RLIMIT_RSS, &capped);
  }
  ~MemoryCap() { setrlimit(RLIMIT_RSS, &before_); }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;

 private:
  rlimit before_{};
};

}  // namespace spalier::test
