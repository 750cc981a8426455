#include <spalier/portable/launch.hpp>

#ifdef KOKKOS_ENABLE_CUDA
namespace spalier::detail {

struct DoNothing {
  KOKKOS_FUNCTION void operator()(
      const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& /*team*/) const {}
};

/// Kokkos 3.4 has one slot of team scratch, and later versions have a pool.
inline std::int64_t first_slot(std::int64_t bytes) { return bytes; }
inline std::int64_t first_slot(const std::int64_t* bytes) { return bytes[0]; }

void prime_team_scratch(const Kokkos::Cuda& exec) {
  // Only the instance itself can tell, since a new one may have the address of one that is gone.
  if (first_slot(exec.impl_internal_space_instance()->m_team_scratch_current_size) > 0) return;
  // Memory cannot be allocated while a graph is being captured.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(exec.cuda_stream(), &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone)
    return;
  Kokkos::parallel_for(
      "spalier::prime_team_scratch",
      Kokkos::TeamPolicy<Kokkos::Cuda>(exec, 1, 1).set_scratch_size(1, Kokkos::PerTeam(8)),
      DoNothing{});
}

}  // namespace spalier::detail
#endif
