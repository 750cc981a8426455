// Counts the triangles of a graph, which is the pattern of a Matrix Market file without its
// directions and loops.
//
// With L for the edges (i, j) that have i > j, entry (i, j) of L L counts the paths i > k > j. An
// edge (i, j) closes each of them, so only the product's entries on L's own pattern are wanted.
#include "program.hpp"

#include <spalier/spalier.hpp>

#include <cstdio>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Values = Kokkos::View<double*>;

double count_triangles(const Exec& exec, const sp::CsrMatrix<double>& graph) {
  const sp::CsrMatrix<double> L = sp::spadd(exec, 1, sp::lower(graph, sp::Diagonal::none), 1,
                                            sp::lower(sp::transposed(graph), sp::Diagonal::none));
  Kokkos::deep_copy(exec, L.values(), 1);
  const Values paths("paths", L.nnz());
  sp::spgemm_masked(exec, 1, L, L, 0, L.with_values(paths));

  double triangles = 0;
  Kokkos::parallel_reduce(
      "sum", Kokkos::RangePolicy<Exec>(exec, 0, L.nnz()),
      KOKKOS_LAMBDA(int k, double& sum) { sum += paths(k); }, triangles);
  return triangles;
}

void run_on(const char* path) {
  const Exec exec;
  // Complex values can hold those of any file, and only the pattern is kept.
  const auto file = sp::read_matrix_market<Kokkos::complex<double>>(path);
  if (file.rows() != file.cols()) throw std::invalid_argument("the matrix is not square");
  const Kokkos::View<double*, Kokkos::HostSpace> weights("weights", file.nnz());
  std::printf("%.0f triangles\n",
              count_triangles(exec, sp::copy_to(exec, exec, file.with_values(weights))));
}

}  // namespace

int main(int argc, char** argv) {
  return run_on_file(argc, argv, "triangle_count",
                     "Counts the triangles in the pattern of a Matrix Market file.", run_on);
}
