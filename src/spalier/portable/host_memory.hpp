// How much memory the process may use on the host.
#pragma once

#include <cstdint>

namespace spalier::detail {

/// The least of the physical memory, the container's, and `ulimit -v` and `-m`. A host may grant
/// more, and end the process when that is used.
std::int64_t host_memory_bytes();

}  // namespace spalier::detail
