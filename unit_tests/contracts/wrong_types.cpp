// Calls that must not compile, one a statement. compile_tests.cmake has the message of each.
#include "support/sample_operands.hpp"

#ifdef MISTAKES_WITH_INTEROP
#include <KokkosSparse_BlockCrsMatrix.hpp>
#endif

namespace samples {

void call() {
  sp::spmv(exec, 1.0, A, x, 0.0, y);
#if defined(MISTAKES_WITH_PRODUCTS)
  sp::spmv(1.0, 1.0, A, x, 0.0, y);
  sp::spmv(exec, 1.0, sp::prepare(exec, sp::lower(A)), x, 0.0, y);
  sp::symmetric(A);
  sp::lower(sp::symmetric(sp::lower(A)));
  sp::spmv(exec, 1.0, A, x, 0.0, Kokkos::View<const double*>(y));
  sp::spmv(exec, 1.0, A, Kokkos::View<Kokkos::complex<double>*>(), 0.0, y);
  sp::spmv(exec, Kokkos::complex<double>(0, 1), A, x, 0.0, y);
  sp::prepare(exec, A).update_values(exec, sp::transposed(A));
  sp::spmm(exec, 1.0, A, A, 0.0, Kokkos::View<double**>());
  sp::spmm(exec, 1.0, A, Kokkos::View<double**>(), 0.0, Kokkos::View<const double**>());
  sp::sddmm(exec, 1.0, Kokkos::View<double**>(), Kokkos::View<double**>(), 0.0, sp::transposed(A));
#elif defined(MISTAKES_WITH_FORMATS)
  sp::CsrMatrix(3, 3, x, x, y);
  sp::read_matrix_market<int>("a.mtx");
  sp::to_csr(exec, x);
  sp::to_csr<long>(exec, A);
  sp::EllMatrix(3, 3, Kokkos::View<int**, Kokkos::LayoutRight>(),
                Kokkos::View<double**, Kokkos::LayoutRight>());
  sp::gather(exec, y, sp::SparseVector<const double>());
  sp::scale_rows(exec, x, sp::transposed(A));
#elif defined(MISTAKES_WITH_SOLVES)
  sp::spsv(1.0, 1.0, sp::lower(A), x, y);
  sp::spsv(exec, 1.0, A, x, y);
  sp::spsv(exec, 1.0, sp::lower(A), x, Kokkos::View<const double*>(y));
  sp::spsm(exec, 1.0, sp::lower(A), Kokkos::View<double***>(), Kokkos::View<double***>());
  sp::spsv(exec, 1.0, sp::lower(A), Kokkos::View<Kokkos::complex<double>*>(), y);
  sp::spsv(exec, x, sp::lower(A), x, y);
  sp::prepare(exec, sp::lower(A)).update_values(exec, sp::lower(A));
  sp::smooth(exec, A, x, y);
  sp::smooth(exec, sp::Preconditioner<double>(), x, Y);
  sp::precondition(exec, sp::Preconditioner<Kokkos::complex<double>>(), x, y);
  sp::spmv_dot(exec, 1.0, A, x, 0.0, x, y, 0.0);
#elif defined(MISTAKES_WITH_SPARSE_PRODUCTS)
  sp::spgemm(exec, 1.0, A, Kokkos::View<double**>());
  sp::spadd(exec, 1.0, A, 1.0, sp::CsrMatrix<double, long>());
  sp::spgemm(exec, Kokkos::complex<double>(0, 1), A, A);
  sp::spgemm_masked(exec, 1.0, A, A, 0.0, sp::CscMatrix<double>());
  sp::spmspv(exec, 1.0, A, x);
#elif defined(MISTAKES_WITH_EDITING)
  sp::spmv(exec, 1.0, A, X, 0.0, Y);
  sp::spmv(exec, 1.0, A, x, 0.0, Kokkos::View<std::complex<double>*>());
  sp::row_sums(exec, sp::CsrMatrix<Kokkos::complex<double>>(), y);
  sp::row_norms(exec, A, sp::Norm::one, Y);
  sp::frobenius_norm(exec, X);
  sp::identity<std::complex<double>>(exec, 3);
  sp::diagonal_matrix(exec, indices);
  sp::set_diagonal(exec, x, sp::lower(A));
  sp::add_to_diagonal(exec, Kokkos::complex<double>(0, 1), A);
  sp::apply_dirichlet(exec, x, x, A, b);
  sp::submatrix(exec, A, 2, Kokkos::ALL);
  sp::prune<long>(exec, A, 0);
  sp::select(exec, A, 0.5);
  sp::cast<double>(exec, sp::CsrMatrix<Kokkos::complex<double>>());
  sp::rcm(exec, X);
  sp::read_matrix_market_dense<int>("b.mtx");
  sp::write_matrix_market("p.mtx", indices);
#elif defined(MISTAKES_WITH_INTEROP)
  sp::as_matrix(
      KokkosSparse::Experimental::BlockCrsMatrix<double, int, Kokkos::DefaultExecutionSpace>());
  sp::as_view(eigen_vector + eigen_vector);
  sp::HostContext(exec).multiply(1.0, eigen_sparse, eigen_vector, 0.0, dense);
  sp::evaluate(exec, A * Kokkos::View<double***>());
#endif
}

}  // namespace samples
