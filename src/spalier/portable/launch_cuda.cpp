#include <spalier/portable/launch.hpp>

#include <array>

#ifdef KOKKOS_ENABLE_CUDA
namespace spalier::detail {

struct DoNothing {
  KOKKOS_FUNCTION void operator()(
      const Kokkos::TeamPolicy<Kokkos::Cuda>::member_type& /*team*/) const {}
};

void prime_team_scratch(const Kokkos::Cuda& exec) {
  // Forgetting an instance costs one more empty launch, so a few entries a thread are enough.
  thread_local std::array<const void*, 16> primed{};
  thread_local std::size_t count = 0;
  const void* const instance = exec.impl_internal_space_instance();
  for (const void* known : primed) {
    if (known == instance) return;
  }
  // Memory cannot be allocated while a graph is being captured.
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (cudaStreamIsCapturing(exec.cuda_stream(), &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone)
    return;
  Kokkos::parallel_for(
      "spalier::prime_team_scratch",
      Kokkos::TeamPolicy<Kokkos::Cuda>(exec, 1, 1).set_scratch_size(1, Kokkos::PerTeam(8)),
      DoNothing{});
  primed[count++ % primed.size()] = instance;
}

}  // namespace spalier::detail
#endif
