// Makes the calls that no example makes, so that replay_test.sh can replay what they log.
#include <spalier/spalier.hpp>

#include <iostream>
#include <sstream>

namespace {

namespace sp = spalier;
using Exec = Kokkos::DefaultExecutionSpace;

sp::CsrMatrix<double> uneven_matrix(const Exec& exec) {
  std::istringstream text(
      "%%MatrixMarket matrix coordinate real general\n6 6 9\n"
      "1 1 2\n2 2 3\n3 3 4\n4 4 5\n5 5 6\n6 1 1\n6 3 1\n6 4 1\n6 6 7\n");
  return sp::copy_to(exec, exec, sp::read_matrix_market<double>(text));
}

void convert_every_way(const Exec& exec, const sp::CsrMatrix<double>& a) {
  sp::to_csc(exec, a);
  sp::to_bsr(exec, a, sp::Block{2, 3});
  const auto coo = sp::to_coo(exec, a);
  sp::to_csr(exec, coo);
  auto plan = sp::assemble_symbolic(exec, coo);
  sp::assemble_numeric(exec, plan, coo, plan.make_result(exec));
  const Kokkos::View<double**> dense("dense", a.rows(), a.cols());
  sp::to_dense(exec, a, dense);
  sp::to_csr(exec, dense);
  sp::to_csc(exec, dense);
}

void multiply_and_solve(const Exec& exec, const sp::CsrMatrix<double>& a) {
  const Kokkos::View<double*> x("x", a.cols());
  const Kokkos::View<double*> y("y", a.rows());
  sp::spmv(exec, 1, sp::to_csc(exec, a), x, 0, y);
  sp::spmv(exec, 1, sp::to_coo(exec, a), x, 0, y);
  sp::spmv(exec, 1, sp::to_ell(exec, a), x, 0, y);
  sp::spmv(exec, 1, sp::to_bsr(exec, a, sp::Block{3, 3}), x, 0, y);
  const Kokkos::View<double**> b("b", a.rows(), 3);
  sp::spsm(exec, 1, sp::lower(a), b, b);
}

void use_a_sparse_vector(const Exec& exec) {
  const Kokkos::View<int*> indices("indices", 1);
  const sp::SparseVector v(5, indices, Kokkos::View<double*>("values", 1));
  const Kokkos::View<double*> y("y", 5);
  sp::gather(exec, y, v);
  sp::scatter(exec, v, y);
  sp::axpby(exec, 2, v, 3, y);
  sp::rot(exec, v, y, 0.6, 0.8);
  sp::dotc(exec, v, y, Kokkos::View<double>("dot"));
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Exec exec;
  const sp::CsrMatrix<double> a = uneven_matrix(exec);
  convert_every_way(exec, a);
  multiply_and_solve(exec, a);
  use_a_sparse_vector(exec);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
