// Operands for code that is only compiled: the samples of the docs, with a namespace for each page
// that needs its own, and the calls with wrong types.
#pragma once

#include <spalier/operators.hpp>
#include <spalier/spalier.hpp>

#ifdef WITH_Eigen3__Eigen
#include <spalier/interop/eigen.hpp>
#endif
#ifdef WITH_Kokkos__kokkoskernels
#include <spalier/interop/kokkos_kernels.hpp>
#endif
#ifdef WITH_spalier_tpetra
#include <spalier/interop/tpetra.hpp>
#endif

namespace sp = spalier;

namespace samples {

extern Kokkos::DefaultExecutionSpace exec;
extern int n, rows, cols, nnz;
extern double alpha, beta;
extern Kokkos::View<int*> offsets, indices, row_indices, col_indices;
extern Kokkos::View<double*> values, b, g, r, x, y, z;
extern Kokkos::View<double**> dense, B, C, D, K, Q, R, W, X, Y;
extern sp::CsrMatrix<double> A, LU, M, S;
extern sp::SparseVector<double> v;

namespace on_conversions {
extern int steps;
void compute(const Kokkos::View<double*>&);
}  // namespace on_conversions

namespace on_matrix_market {
extern std::istream& stream;
extern std::string path;
}  // namespace on_matrix_market

namespace on_sparse_products {
extern sp::CsrMatrix<double> B, D;
}

namespace on_porting {
extern int *offset_pointer, *index_pointer;
extern double* value_pointer;
#ifdef WITH_Kokkos__kokkoskernels
extern KokkosSparse::CrsMatrix<double, int, Kokkos::DefaultExecutionSpace::device_type> crs;
#endif
}  // namespace on_porting

#ifdef WITH_Eigen3__Eigen
extern Eigen::SparseMatrix<double> eigen_sparse;
extern Eigen::VectorXd eigen_vector;
#endif
#ifdef WITH_spalier_tpetra
extern Teuchos::RCP<Tpetra::CrsMatrix<>> tpetra_matrix, factor_l, factor_u;
extern Teuchos::RCP<Tpetra::MultiVector<>> solution, right_hand_side;
#endif

}  // namespace samples
