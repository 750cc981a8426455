#include <spalier/core/workspace.hpp>

#include <map>
#include <string_view>
#include <tuple>

namespace spalier::detail {

InstanceState& instance_state(const char* space, QueueId queue) {
  using Key = std::tuple<std::string_view, int, std::uintptr_t, std::thread::id>;
  struct Registry {
    std::mutex mutex;
    std::map<Key, InstanceState> states;
  };
  // Never destroyed: a program may finalize Kokkos after static objects have gone.
  static auto* const registry = new Registry;

  const std::lock_guard<std::mutex> lock(registry->mutex);
  if (registry->states.empty()) Kokkos::push_finalize_hook([] { registry->states.clear(); });
  return registry->states[Key(space, queue.device, reinterpret_cast<std::uintptr_t>(queue.stream),
                              queue.thread)];
}

}  // namespace spalier::detail
