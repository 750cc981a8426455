// Large pages for the library's own host arrays.
#pragma once

#include <cstdint>

namespace spalier::detail {

/// Asks the system to back untouched memory with large pages, where it offers them on request.
/// A streaming kernel then leaves the TLB to the vector that it gathers from.
void prefer_large_pages(void* memory, std::int64_t bytes);

}  // namespace spalier::detail
