// Usage: spalier-read-speed FILE...
// Times read_matrix_market on each real-valued file, from opening it to the sorted CSR matrix.
#include <spalier/io/matrix_market.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  for (int i = 1; i < argc; ++i) {
    std::vector<double> samples(9);
    for (double& seconds : samples) {
      const Kokkos::Timer timer;
      spalier::read_matrix_market<double>(argv[i]);
      seconds = timer.seconds();
    }
    std::sort(samples.begin(), samples.end());
    const double megabytes = static_cast<double>(std::filesystem::file_size(argv[i])) / 1e6;
    std::printf("%s: %.1f MB at %.0f MB/s\n", argv[i], megabytes,
                megabytes / samples[samples.size() / 2]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
