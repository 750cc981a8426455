// Solves A x = b by conjugate gradients with smoothed aggregation multigrid (hierarchy.hpp), all on
// the device. It then raises A's diagonal, as a time step might, and solves again with the same
// aggregates and plans.
#include "hierarchy.hpp"
#include "poisson.hpp"

#include <algorithm>
#include <cstdio>

namespace multigrid {
namespace {

constexpr const char* usage =
    "Usage: multigrid [--float] [FILE | 7pt-N]\n"
    "Solves a symmetric positive definite system: that of a real Matrix Market file, or Poisson's\n"
    "equation on N^3 nodes (64 by default, 674 at most). --float stores the hierarchy in single\n"
    "precision, and tells its finest level that it is symmetric.\n";

constexpr double tolerance = 1e-8;
constexpr int most_iterations = 1000;

double dot(const Exec& exec, const Vector& u, const Vector& v) {
  double result = 0;
  Kokkos::parallel_reduce(
      "dot", each_of(exec, u.extent_int(0)),
      KOKKOS_LAMBDA(int i, double& sum) { sum += u(i) * v(i); }, result);
  return result;
}

/// y = a x + b y.
void combine(const Exec& exec, double a, const Vector& x, double b, const Vector& y) {
  Kokkos::parallel_for(
      "combine", each_of(exec, x.extent_int(0)),
      KOKKOS_LAMBDA(int i) { y(i) = a * x(i) + b * y(i); });
}

KOKKOS_INLINE_FUNCTION double near_one(int i) { return 0.5 + (i * 2654435761U >> 16U) / 65536.0; }

/// Throws unless A, scaled to a unit diagonal, treats a vector as its transpose does.
void check_symmetry(const Exec& exec, const Matrix& A, const Vector& d) {
  const Rows rows = each_of(exec, A.rows());
  const Vector x("x", A.rows());
  const Vector difference("difference", A.rows());
  Kokkos::parallel_for(
      "probe", rows, KOKKOS_LAMBDA(int i) { x(i) = near_one(i) / sqrt(d(i)); });
  sp::spmv(exec, 1, A, x, 0, difference);
  sp::spmv(exec, -1, sp::transposed(A), x, 1, difference);
  int faults = 0;
  Kokkos::parallel_reduce(
      "compare", rows,
      KOKKOS_LAMBDA(int i, int& count) {
        count += fabs(difference(i)) > 1e-10 * sqrt(d(i)) ? 1 : 0;
      },
      faults);
  if (faults > 0) throw std::domain_error("the matrix is not symmetric");
}

/// A D⁻¹ times ones with noise, so that a few huge diagonal entries do not make up the residual.
Vector right_hand_side(const Exec& exec, const Matrix& A, const Vector& d) {
  const Vector x("x", A.rows());
  Vector b("b", A.rows());
  Kokkos::parallel_for(
      "solution", each_of(exec, A.rows()), KOKKOS_LAMBDA(int i) { x(i) = near_one(i) / d(i); });
  sp::spmv(exec, 1, A, x, 0, b);
  return b;
}

/// Solves from x = 0, and returns the number of iterations. A cycle takes long enough for the
/// scalars to pass through the host; conjugate_gradient.cpp shows how to keep them on the device.
template <class Precision>
int conjugate_gradient(const Exec& exec, const sp::PreparedMatrix<double>& A,
                       const Hierarchy<Precision>& M, const Vector& b, const Vector& x) {
  const Vector r("r", A.rows());
  const Vector z("z", A.rows());
  const Vector p("p", A.rows());
  const Vector q("q", A.rows());
  Kokkos::deep_copy(exec, r, b);
  const double goal = tolerance * tolerance * dot(exec, b, b);
  double last_rho = 1;
  int iterations = 0;
  for (; iterations < most_iterations && dot(exec, r, r) > goal; ++iterations) {
    M.precondition(exec, r, z);
    const double rho = dot(exec, r, z);
    combine(exec, 1, z, rho / std::exchange(last_rho, rho), p);
    sp::spmv(exec, 1, A, p, 0, q);
    const double curvature = dot(exec, p, q);
    if (!(rho > 0 && curvature > 0))
      throw std::domain_error("the matrix is not positive definite, as iteration " +
                              std::to_string(iterations + 1) + " shows");
    combine(exec, rho / curvature, p, 1, x);
    combine(exec, -rho / curvature, q, 1, r);
  }
  return iterations;
}

/// Solves once, and prints the outcome. `timer` has run since the set-up began.
template <class Precision>
void solve(const Exec& exec, const char* title, Kokkos::Timer& timer, const Matrix& A,
           const sp::PreparedMatrix<double>& product, const Hierarchy<Precision>& M,
           const Vector& b) {
  exec.fence();
  const double set_up_seconds = timer.seconds();
  const Vector x("x", A.rows());
  const int iterations = conjugate_gradient(exec, product, M, b, x);
  const double solve_seconds = timer.seconds() - set_up_seconds;
  const Vector r("r", A.rows());
  sp::spmv(exec, -1, A, x, 1, b, r);
  const double residual = std::sqrt(dot(exec, r, r) / dot(exec, b, b));
  // The true residual drifts a little from the one that the iteration carries.
  const bool has_converged = residual <= 10 * tolerance;
  std::printf("%s: set-up %.3g s; %s after %d iterations, in %.3g s; relative residual %.2e\n",
              title, set_up_seconds, has_converged ? "converged" : "stopped", iterations,
              solve_seconds, residual);
  if (!has_converged) throw std::runtime_error("no convergence");
}

template <class Precision>
void run(const Exec& exec, const Matrix& A) {
  constexpr bool is_narrow = !std::is_same_v<Precision, double>;
  if (A.rows() != A.cols()) throw std::domain_error("the matrix is not square");
  if (A.rows() == 0) throw std::domain_error("the matrix is empty");
  if (!std::isfinite(sp::frobenius_norm(exec, A)))
    throw std::domain_error("the matrix has values that are not finite, or nearly so");
  const Vector d = positive_diagonal(exec, A);
  check_symmetry(exec, A, d);
  const Vector b = right_hand_side(exec, A, d);

  Kokkos::Timer timer;
  Hierarchy<Precision> M(exec, A, /*keeps_half=*/is_narrow);
  // The iteration needs A in double precision, which a narrow hierarchy lacks.
  sp::PreparedMatrix<double> own;
  const sp::PreparedMatrix<double>* product = &own;
  if constexpr (is_narrow) {
    own = sp::prepare(exec, sp::symmetric(sp::lower(A)));
  } else {
    product = &M.matrix();
  }
  std::printf("Levels of %s\n", M.describe().c_str());
  solve(exec, "First values", timer, A, *product, M, b);

  combine(exec, 0.01, d, 1, d);
  sp::set_diagonal(exec, d, A);
  timer.reset();
  M.update_values(exec, A);
  if (is_narrow) own.update_values(exec, A);
  solve(exec, "New values", timer, A, *product, M, b);
}

}  // namespace
}  // namespace multigrid

int main(int argc, char** argv) try {
  using namespace multigrid;
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (std::any_of(argv + 1, argv + argc, is_help)) {
    std::fputs(usage, stdout);
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<std::string> words(argv + 1, argv + argc);
  const auto flags = std::remove(words.begin(), words.end(), "--float");
  const bool is_narrow = flags != words.end();
  words.erase(flags, words.end());
  const std::string name = words.empty() ? "7pt-64" : words[0];
  const bool is_generated = name.rfind("7pt-", 0) == 0 && name.size() > 4 && name.size() < 14 &&
                            name.find_first_not_of("0123456789", 4) == std::string::npos;
  const int nodes = is_generated ? std::stoi(name.substr(4)) : 1;
  if (words.size() > 1 || name.rfind("--", 0) == 0 || nodes < 1 || nodes > 674) {
    std::fprintf(stderr, "multigrid: cannot use \"%s\"\n%s",
                 (words.size() > 1 && name[0] != '-' ? words[1] : name).c_str(), usage);
    return 2;
  }
  if (!is_generated && sp::read_matrix_market_info(name).is_complex)
    throw std::domain_error("the matrix is complex, and this example takes only real ones");
  const Exec exec;
  const Matrix A =
      sp::copy_to(exec, exec, is_generated ? poisson(nodes) : sp::read_matrix_market<double>(name));
  is_narrow ? run<float>(exec, A) : run<double>(exec, A);
  return 0;
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "multigrid: %s\n", error.what());
  return 1;
}
