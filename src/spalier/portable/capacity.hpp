// How much memory an execution space has.
#pragma once

#include <spalier/portable/host_memory.hpp>
#include <spalier/portable/kokkos.hpp>

#include <limits>

namespace spalier::detail {

/// The bytes of Exec's memory, or no limit where that is unknown. An allocation on a GPU fails
/// cleanly in any case.
template <class Exec>
std::int64_t memory_bytes(const Exec& /*exec*/) {
  return is_cpu<Exec> ? host_memory_bytes() : std::numeric_limits<std::int64_t>::max();
}

#ifdef KOKKOS_ENABLE_CUDA
inline std::int64_t memory_bytes(const Kokkos::Cuda& exec) {
  return static_cast<std::int64_t>(exec.cuda_device_prop().totalGlobalMem);
}
#endif

#ifdef KOKKOS_ENABLE_HIP
inline std::int64_t memory_bytes(const Hip& /*exec*/) {
  return static_cast<std::int64_t>(Hip::hip_device_prop().totalGlobalMem);
}
#endif

}  // namespace spalier::detail
