// Solves A x = b by conjugate gradients with a Jacobi preconditioner, where b is A times a vector
// of ones. A is a symmetric or Hermitian positive definite Matrix Market file, or else a Poisson
// problem.
#include "poisson.hpp"

#include <spalier/spalier.hpp>

#include <KokkosBlas1_axpby.hpp>
#include <KokkosBlas1_dot.hpp>
#include <KokkosBlas1_mult.hpp>
#include <KokkosBlas1_nrm2.hpp>

#include <cstdio>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;

template <class Value>
using HostMatrix = sp::CsrMatrix<Value, int, int, Kokkos::HostSpace>;

constexpr double tolerance = 1e-8;

template <class Value>
Kokkos::View<Value*> inverse_diagonal(const Exec& exec, const sp::CsrMatrix<Value>& A) {
  Kokkos::View<Value*> d("inverse diagonal", A.rows());
  sp::diagonal(exec, A, d);
  const auto on_host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), d);
  for (std::int64_t row = 0; row < A.rows(); ++row) {
    const double pivot = Kokkos::complex<double>(on_host(row)).real();
    if (!(pivot > 0)) {
      throw std::runtime_error("the matrix is not positive definite: diagonal entry " +
                               std::to_string(row + 1) + " is not positive");
    }
    on_host(row) = 1 / pivot;
  }
  Kokkos::deep_copy(d, on_host);
  return d;
}

/// Solves from x = 0, and returns the number of iterations.
template <class Value, class Vector>
std::int64_t conjugate_gradient(const Exec& exec, const sp::PreparedMatrix<Value>& A,
                                const Vector& jacobi, const Vector& b, const Vector& x) {
  const Vector r("r", A.rows());
  const Vector z("z", A.rows());
  const Vector p("p", A.rows());
  const Vector q("q", A.rows());
  // These products are real for a Hermitian matrix.
  const auto dot = [](const Vector& u, const Vector& v) {
    return Kokkos::complex<double>(KokkosBlas::dot(u, v)).real();
  };
  const double goal = tolerance * KokkosBlas::nrm2(b);
  const std::int64_t limit = 10 * A.rows();

  Kokkos::deep_copy(exec, r, b);
  double previous_rho = 1;
  std::int64_t iterations = 0;
  for (; KokkosBlas::nrm2(r) > goal && iterations < limit; ++iterations) {
    KokkosBlas::mult(Value(0), z, Value(1), jacobi, r);
    const double rho = dot(r, z);
    KokkosBlas::axpby(Value(1), z, Value(rho / previous_rho), p);
    sp::spmv(exec, 1.0, A, p, 0.0, q);
    const double curvature = dot(p, q);
    if (!(curvature > 0))
      throw std::runtime_error("the matrix is not positive definite: p' A p is not positive");
    KokkosBlas::axpy(Value(rho / curvature), p, x);
    KokkosBlas::axpy(Value(-rho / curvature), q, r);
    previous_rho = rho;
  }
  return iterations;
}

template <class Value>
void solve(const HostMatrix<Value>& on_host) {
  using Vector = Kokkos::View<Value*>;
  if (on_host.rows() != on_host.cols()) throw std::runtime_error("the matrix is not square");
  const Exec exec;
  const auto A = sp::copy_to(exec, exec, on_host);
  const auto P = sp::prepare(exec, A);
  std::printf("%s\n", P.describe().c_str());

  const Vector x("x", A.rows());
  const Vector b("b", A.rows());
  const Vector r("r", A.rows());
  Kokkos::deep_copy(exec, r, Value(1));
  sp::spmv(exec, 1.0, P, r, 0.0, b);
  // b - adjoint(A) 1 vanishes if A is Hermitian, which conjugate gradients need.
  sp::spmv(exec, -1.0, sp::adjoint(A), r, 1.0, b, x);
  if (KokkosBlas::nrm2(x) > 1e-10 * KokkosBlas::nrm2(A.values()))
    throw std::runtime_error("the matrix is not symmetric or Hermitian");
  if (KokkosBlas::nrm2(b) == 0)
    throw std::runtime_error("the matrix is singular or empty: its rows sum to zero");
  Kokkos::deep_copy(exec, x, Value(0));

  const Vector jacobi = inverse_diagonal(exec, A);
  const Kokkos::Timer timer;
  const std::int64_t iterations = conjugate_gradient(exec, P, jacobi, b, x);
  const double seconds = timer.seconds();

  sp::spmv(exec, -1.0, P, x, 1.0, b, r);
  const double residual = KokkosBlas::nrm2(r) / KokkosBlas::nrm2(b);
  // The true residual drifts a little from the one that the iteration carries.
  const bool converged = residual <= 10 * tolerance;
  std::printf("%s %lld iterations, in %.3g s; relative residual %.2e\n",
              converged ? "Converged after" : "Stopped after", static_cast<long long>(iterations),
              seconds, residual);
  if (!converged) throw std::runtime_error("no convergence");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    std::puts(
        "Usage: conjugate_gradient [FILE]\nSolves a Matrix Market file's system, or a Poisson "
        "problem.");
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc == 1) {
    solve(poisson(64));
  } else if (sp::read_matrix_market_info(argv[1]).is_complex) {
    solve(sp::read_matrix_market<Kokkos::complex<double>>(argv[1]));
  } else {
    solve(sp::read_matrix_market<double>(argv[1]));
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "conjugate_gradient: %s\n", error.what());
  return 1;
}
