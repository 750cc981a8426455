// Reads a matrix, prepares it on the device, and multiplies it by a vector of ones.
#include <cstdio>
#include <spalier/spalier.hpp>
namespace sp = spalier;

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const auto on_host = sp::read_matrix_market<double>(argc > 1 ? argv[1] : "example/springs.mtx");
  const auto A = sp::prepare(exec, sp::copy_to(exec, exec, on_host));
  const Kokkos::View<double*> x("x", A.cols());
  const Kokkos::View<double*> y("y", A.rows());
  Kokkos::deep_copy(exec, x, 1.0);
  sp::spmv(exec, 1.0, A, x, 0.0, y);
  const auto sums = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  if (A.rows() > 0) std::printf("%s\nRow 0 sums to %g\n", A.describe().c_str(), sums(0));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
