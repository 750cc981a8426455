#include <spalier/portable/pages.hpp>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <memory>

namespace spalier::detail {

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::int64_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{2} << 20U;
  auto room = static_cast<std::size_t>(bytes);
  // It is only advice, so a refusal changes nothing.
  if (std::align(page, page, memory, room) != nullptr)
    madvise(memory, room / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace spalier::detail
