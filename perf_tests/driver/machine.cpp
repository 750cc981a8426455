#include "driver/machine.hpp"

#include "bench_config.hpp"
#include "driver/contender.hpp"

#include <spalier/config.hpp>
#include <spalier/core/settings.hpp>

#include <fstream>

namespace spalier::bench {
namespace {

std::string kokkos_version() {
  return detail::join("Kokkos ", KOKKOS_VERSION / 10000, ".", KOKKOS_VERSION / 100 % 100, ".",
                      KOKKOS_VERSION % 100);
}

}  // namespace

std::string describe_build() {
  return detail::join("spalier-bench ", SPALIER_VERSION_MAJOR, ".", SPALIER_VERSION_MINOR, ".",
                      SPALIER_VERSION_PATCH, " (", kokkos_version(), ", ", Exec::name(), ")");
}

std::string describe_machine() {
  using detail::join;
  const std::string kokkos = kokkos_version();
#ifdef KOKKOS_ENABLE_CUDA
  return join(Exec().cuda_device_prop().name, ", CUDA ", CUDART_VERSION / 1000, ".",
              CUDART_VERSION / 10 % 100, ", ", kokkos);
#else
  if (!detail::is_cpu<Exec>) return join(Exec::name(), ", ", kokkos);
  std::string processor = "unknown processor";
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.rfind("model name", 0) == 0)
      processor = line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return join(processor, " (", name_of(detail::settings().simd), "), ", Exec::name(), " with ",
              Exec().concurrency(), Exec().concurrency() == 1 ? " thread, " : " threads, ", kokkos,
              SPALIER_BENCH_UNOPTIMISED != 0 ? ", NOT OPTIMISED" : "");
#endif
}

}  // namespace spalier::bench
