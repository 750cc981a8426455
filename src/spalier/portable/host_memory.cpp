#include <spalier/portable/host_memory.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace spalier::detail {
namespace {

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// The physical memory, or what Linux grants the container.
std::int64_t machine_bytes() {
  const std::int64_t pages = sysconf(_SC_PHYS_PAGES);
  std::int64_t bytes = pages > 0 ? pages * sysconf(_SC_PAGESIZE) : unlimited;
  for (const char* path :
       {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::int64_t granted = 0; std::ifstream(path) >> granted && granted > 0)
      bytes = std::min(bytes, granted);
  }
  return bytes;
}

}  // namespace

std::int64_t host_memory_bytes() {
  static const std::int64_t of_machine = machine_bytes();
  auto bytes = static_cast<rlim_t>(of_machine);
  for (const auto resource : {RLIMIT_AS, RLIMIT_RSS}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(bytes);
}

}  // namespace spalier::detail
