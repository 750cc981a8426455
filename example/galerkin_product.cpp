// The coarse matrix R A P of one level of aggregation multigrid, for a Matrix Market file. R is the
// transpose of P.
//
// The patterns are found once. Each "time step" then shifts A's diagonal, as an implicit scheme
// with a changing step would, and repeats only the numeric phases.
#include "program.hpp"

#include <spalier/spalier.hpp>

#include <cmath>
#include <cstdio>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Matrix = sp::CsrMatrix<double>;
using HostMatrix = sp::CsrMatrix<double, int, int, Kokkos::HostSpace>;
using HostIndices = Kokkos::View<int*, Kokkos::HostSpace>;
using Vector = Kokkos::View<double*>;

/// Has a 1 in each row, in the column that is given for it.
Matrix one_in_each_row(const Exec& exec, const HostIndices& columns, int cols) {
  const int rows = columns.extent_int(0);
  const HostIndices offsets("offsets", rows + 1);
  for (int row = 0; row <= rows; ++row) offsets(row) = row;
  const Kokkos::View<double*, Kokkos::HostSpace> ones("ones", rows);
  Kokkos::deep_copy(ones, 1);
  return sp::copy_to(exec, exec, HostMatrix(rows, cols, offsets, columns, ones));
}

Matrix identity(const Exec& exec, int rows) {
  const HostIndices columns("columns", rows);
  for (int row = 0; row < rows; ++row) columns(row) = row;
  return one_in_each_row(exec, columns, rows);
}

/// Each row that is still free forms an aggregate with its free neighbours.
Matrix prolongator(const Exec& exec, const HostMatrix& A) {
  const HostIndices aggregates("aggregates", A.rows());
  Kokkos::deep_copy(aggregates, -1);
  int count = 0;
  for (int row = 0; row < A.rows(); ++row) {
    if (aggregates(row) >= 0) continue;
    aggregates(row) = count;
    for (int k = A.offsets()(row); k < A.offsets()(row + 1); ++k) {
      if (aggregates(A.indices()(k)) < 0) aggregates(A.indices()(k)) = count;
    }
    ++count;
  }
  return one_in_each_row(exec, aggregates, count);
}

class GalerkinProduct {
 public:
  GalerkinProduct(const Exec& exec, const Matrix& A, const Matrix& P)
      : p_(P),
        ap_plan_(sp::spgemm_symbolic(exec, A, P)),
        ap_(ap_plan_.make_result(exec)),
        coarse_plan_(sp::spgemm_symbolic(exec, sp::transposed(P), ap_)),
        coarse_(coarse_plan_.make_result(exec)) {}

  /// A has the pattern that was planned for.
  const Matrix& of(const Exec& exec, const Matrix& A) const {
    sp::spgemm_numeric(exec, ap_plan_, 1, A, p_, ap_);
    sp::spgemm_numeric(exec, coarse_plan_, 1, sp::transposed(p_), ap_, coarse_);
    return coarse_;
  }

 private:
  Matrix p_;
  sp::SpgemmPlan<double> ap_plan_;
  Matrix ap_;
  sp::SpgemmPlan<double> coarse_plan_;
  Matrix coarse_;
};

double norm(const Exec& exec, const Vector& x) {
  double squares = 0;
  Kokkos::parallel_reduce(
      "norm", Kokkos::RangePolicy<Exec>(exec, 0, x.extent(0)),
      KOKKOS_LAMBDA(int i, double& sum) { sum += x(i) * x(i); }, squares);
  return std::sqrt(squares);
}

/// How far the coarse matrix times a vector is from R (A (P x)), relative to the latter.
double difference(const Exec& exec, const Matrix& coarse, const Matrix& A, const Matrix& P) {
  const Vector x("x", P.cols());
  const Vector y("y", P.cols());
  const Vector px("P x", P.rows());
  const Vector apx("A P x", P.rows());
  Kokkos::parallel_for(
      "probe", Kokkos::RangePolicy<Exec>(exec, 0, P.cols()),
      KOKKOS_LAMBDA(int i) { x(i) = 1 + i % 7; });
  sp::spmv(exec, 1, P, x, 0, px);
  sp::spmv(exec, 1, A, px, 0, apx);
  sp::spmv(exec, 1, sp::transposed(P), apx, 0, y);
  const double size = norm(exec, y);
  sp::spmv(exec, -1, coarse, x, 1, y);
  return norm(exec, y) / (size == 0 ? 1 : size);
}

void run(const Exec& exec, const HostMatrix& file) {
  if (file.rows() != file.cols()) throw std::invalid_argument("the matrix is not square");
  const Matrix K = sp::copy_to(exec, exec, file);
  const Matrix P = prolongator(exec, file);
  const Matrix I = identity(exec, static_cast<int>(K.rows()));
  const sp::SpaddPlan<double> shift_plan = sp::spadd_symbolic(exec, K, I);
  const Matrix A = shift_plan.make_result(exec);
  const GalerkinProduct galerkin(exec, A, P);

  for (const double shift : {1.0, 10.0, 100.0}) {
    sp::spadd_numeric(exec, shift_plan, 1, K, shift, I, A);
    const Matrix& coarse = galerkin.of(exec, A);
    const double error = difference(exec, coarse, A, P);
    std::printf("shift %g: %lld rows become %lld, with %lld entries; relative difference %.1e\n",
                shift, static_cast<long long>(A.rows()), static_cast<long long>(coarse.rows()),
                static_cast<long long>(coarse.nnz()), error);
    if (!(error < 1e-10))
      throw std::runtime_error("the coarse matrix disagrees with its three factors");
  }
  std::puts("The coarse matrix agrees with its three factors");
}

void run_on(const char* path) { run(Exec(), sp::read_matrix_market<double>(path)); }

}  // namespace

int main(int argc, char** argv) {
  return run_on_file(argc, argv, "galerkin_product",
                     "Forms the coarse matrix of a multigrid level for a real Matrix Market file, "
                     "again and again.",
                     run_on);
}
