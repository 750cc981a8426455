// Solves A x = b by preconditioned conjugate gradients, where b is A times a vector of ones. A is a
// symmetric or Hermitian positive definite Matrix Market file, or else a Poisson problem.
//
// All scalars stay on the device, so the host enqueues several iterations before it looks.
#include "poisson.hpp"

#include <spalier/spalier.hpp>

#include <cstdio>
#include <set>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Exec>;

constexpr const char* usage =
    "Usage: conjugate_gradient [--method=NAME] [FILE]\n"
    "Solves a Matrix Market file's system, or a Poisson problem. NAME is the preconditioner:\n"
    "jacobi (the default), chebyshev, gauss-seidel, colored-gauss-seidel, ic or colored-ic.\n";

constexpr double tolerance = 1e-8;
constexpr int iterations_between_looks = 8;

template <class Value>
sp::Preconditioner<Value> preconditioner(const Exec& exec, const sp::CsrMatrix<Value>& A,
                                         const std::string& method) {
  if (method == "jacobi") return sp::prepare(exec, A, sp::Jacobi{});
  if (method == "chebyshev") return sp::prepare(exec, A, sp::Chebyshev{3});
  const auto ordering =
      method.rfind("colored-", 0) == 0 ? sp::Ordering::colored : sp::Ordering::natural;
  if (method == "ic" || method == "colored-ic") return sp::prepare(exec, A, sp::Ic{0, ordering});
  sp::GaussSeidel sweeps;
  sweeps.ordering = ordering;
  return sp::prepare(exec, A, sweeps);
}

KOKKOS_INLINE_FUNCTION double real_part(const Kokkos::complex<double>& number) {
  return number.real();
}

/// The real part of conj(u) v. The dot products of this method have no other.
KOKKOS_INLINE_FUNCTION double real_product(const Kokkos::complex<double>& u,
                                           const Kokkos::complex<double>& v) {
  return u.real() * v.real() + u.imag() * v.imag();
}

/// `result` is a double, which waits, or a View of one, which does not.
template <class Vector, class Result>
void dot(const Exec& exec, const Vector& u, const Vector& v, Result& result) {
  Kokkos::parallel_reduce(
      "dot", Rows(exec, 0, u.size()),
      KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += real_product(u(i), v(i)); }, result);
}

template <class Vector>
double norm(const Exec& exec, const Vector& v) {
  double squares = 0;
  dot(exec, v, v, squares);
  return std::sqrt(squares);
}

struct Progress {
  std::int64_t iterations;
  bool has_converged;
  bool has_broken_down;
};

/// Solves from x = 0, and returns the number of iterations.
template <class Value, class Vector>
std::int64_t conjugate_gradient(const Exec& exec, const sp::PreparedMatrix<Value>& A,
                                const sp::Preconditioner<Value>& M, const Vector& b,
                                const Vector& x) {
  const Vector r("r", A.rows());
  const Vector z("z", A.rows());
  const Vector p("p", A.rows());
  const Vector q("q", A.rows());
  // An iteration writes r' z and r' r while it reads those of the last.
  Kokkos::View<double> rho("rho");
  Kokkos::View<double> last_rho("rho");
  Kokkos::View<double> squares("squares");
  Kokkos::View<double> last_squares("squares");
  const Kokkos::View<Value> curvature("curvature");
  const Kokkos::View<Progress> progress("progress");
  const auto seen = Kokkos::create_mirror(progress);
  const double goal = std::pow(tolerance * norm(exec, b), 2);

  Kokkos::deep_copy(exec, r, b);
  dot(exec, r, r, last_squares);
  while (!seen().has_converged && !seen().has_broken_down && seen().iterations < 10 * A.rows()) {
    for (int turn = 0; turn < iterations_between_looks; ++turn) {
      sp::precondition(exec, M, r, z);
      dot(exec, r, z, rho);
      Kokkos::parallel_for(
          "direction", Rows(exec, 0, p.size()), KOKKOS_LAMBDA(std::int64_t i) {
            p(i) = z(i) + (last_rho() > 0 ? rho() / last_rho() : 0) * p(i);
          });
      sp::spmv_dot(exec, 1.0, A, p, 0.0, p, q, curvature);
      Kokkos::parallel_reduce(
          "step", Rows(exec, 0, p.size()),
          KOKKOS_LAMBDA(std::int64_t i, double& sum) {
            // After the goal, the iterations that are already enqueued change nothing.
            const bool is_done = last_squares() <= goal;
            const bool moves = !is_done && real_part(curvature()) > 0 && rho() > 0;
            if (i == 0) {
              progress().iterations += moves ? 1 : 0;
              progress().has_converged = is_done;
              progress().has_broken_down |= !is_done && !moves;
            }
            if (moves) {
              const double step = rho() / real_part(curvature());
              x(i) += step * p(i);
              r(i) -= step * q(i);
            }
            sum += real_product(r(i), r(i));
          },
          squares);
      std::swap(rho, last_rho);
      std::swap(squares, last_squares);
    }
    Kokkos::deep_copy(seen, progress);
  }
  if (seen().has_broken_down) throw std::runtime_error("the matrix is not positive definite");
  return seen().iterations;
}

template <class Value>
void solve(const sp::CsrMatrix<Value, int, int, Kokkos::HostSpace>& on_host,
           const std::string& method) {
  using Vector = Kokkos::View<Value*>;
  if (on_host.rows() != on_host.cols()) throw std::runtime_error("the matrix is not square");
  const Exec exec;
  const auto A = sp::copy_to(exec, exec, on_host);
  const Vector x("x", A.rows());
  const Vector b("b", A.rows());
  const Vector r("r", A.rows());
  Kokkos::deep_copy(exec, r, Value(1));
  sp::spmv(exec, 1.0, A, r, 0.0, b);
  // b - adjoint(A) 1 vanishes if A is Hermitian, which conjugate gradients need.
  sp::spmv(exec, -1.0, sp::adjoint(A), r, 1.0, b, x);
  if (norm(exec, x) > 1e-10 * norm(exec, A.values()))
    throw std::runtime_error("the matrix is not symmetric or Hermitian");
  if (norm(exec, b) == 0)
    throw std::runtime_error("the matrix is singular or empty: its rows sum to zero");
  Kokkos::deep_copy(exec, x, Value(0));

  const sp::Preconditioner<Value> M = preconditioner(exec, A, method);
  std::printf("%s\n", M.describe().c_str());
  // Jacobi and Chebyshev already hold a prepared A.
  const bool shares = method == "jacobi" || method == "chebyshev";
  const auto own = shares ? sp::PreparedMatrix<Value>() : sp::prepare(exec, A);
  const sp::PreparedMatrix<Value>& P = shares ? M.matrix() : own;

  const Kokkos::Timer timer;
  const std::int64_t iterations = conjugate_gradient(exec, P, M, b, x);
  const double seconds = timer.seconds();

  sp::spmv(exec, -1.0, P, x, 1.0, b, r);
  const double residual = norm(exec, r) / norm(exec, b);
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
    std::fputs(usage, stdout);
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::string option = "--method=";
  std::string method = "jacobi";
  std::vector<std::string> files;
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    if (word.rfind(option, 0) == 0) {
      method = word.substr(option.size());
    } else {
      files.push_back(word);
    }
  }
  const std::set<std::string> known{"jacobi", "chebyshev", "gauss-seidel", "colored-gauss-seidel",
                                    "ic",     "colored-ic"};
  if (files.size() > 1 || known.count(method) == 0) {
    std::fputs(usage, stderr);
    return 2;
  }
  if (files.empty()) {
    solve(poisson(64), method);
  } else if (sp::read_matrix_market_info(files[0]).is_complex) {
    solve(sp::read_matrix_market<Kokkos::complex<double>>(files[0]), method);
  } else {
    solve(sp::read_matrix_market<double>(files[0]), method);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "conjugate_gradient: %s\n", error.what());
  return 1;
}
