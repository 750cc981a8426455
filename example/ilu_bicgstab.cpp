// Solves A x = b by BiCGStab with an ILU(0) preconditioner, where b is A times a vector of ones. A
// is a real, square Matrix Market file.
#include <spalier/spalier.hpp>

#include <charconv>
#include <cmath>
#include <cstdio>

namespace {

namespace sp = spalier;

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Exec>;
using Vector = Kokkos::View<double*>;
using HostMatrix = sp::CsrMatrix<double, int, int, Kokkos::HostSpace>;

constexpr double tolerance = 1e-8;
constexpr int default_limit = 1000;

/// Scales A exactly, so that its entries are below 1 and the dot products stay in range.
void normalise(const HostMatrix& A) {
  double largest = 0;
  for (std::int64_t k = 0; k < A.nnz(); ++k) {
    if (!std::isfinite(A.values()(k))) throw std::runtime_error("the matrix holds Inf or NaN");
    largest = std::max(largest, std::fabs(A.values()(k)));
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  for (std::int64_t k = 0; k < A.nnz(); ++k) A.values()(k) = std::ldexp(A.values()(k), -exponent);
}

double dot(const Exec& exec, const Vector& u, const Vector& v) {
  double result = 0;
  Kokkos::parallel_reduce(
      "dot", Rows(exec, 0, u.size()),
      KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += u(i) * v(i); }, result);
  return result;
}

/// Moves x by `length` along z, whose product with A is `image`. Returns the new residual's norm.
double advance(const Exec& exec, double length, const Vector& z, const Vector& image,
               const Vector& x, const Vector& r) {
  double squares = 0;
  Kokkos::parallel_reduce(
      "advance", Rows(exec, 0, x.size()),
      KOKKOS_LAMBDA(std::int64_t i, double& sum) {
        x(i) += length * z(i);
        r(i) -= length * image(i);
        sum += r(i) * r(i);
      },
      squares);
  return std::sqrt(squares);
}

sp::Preconditioner<double> incomplete_lu(const Exec& exec, const sp::CsrMatrix<double>& A) try {
  return sp::prepare(exec, A, sp::Ilu{});
} catch (const sp::Error& error) {
  if (error.code() != sp::ErrorCode::singular) throw;
  throw std::runtime_error("the factor U is singular: ILU(0) meets a zero pivot in row " +
                           std::to_string(error.row() + 1) + " of the file");
}

/// Improves x, whose residual is r, until the residual that the iteration carries meets `goal`, or
/// `iterations` reaches `limit`. Overwrites r.
void bicgstab(const Exec& exec, const sp::PreparedMatrix<double>& A,
              const sp::Preconditioner<double>& M, const Vector& r, const Vector& x, double goal,
              int limit, int& iterations) {
  const Vector shadow("shadow", A.rows());
  const Vector p("p", A.rows());
  const Vector v("v", A.rows());
  const Vector z("z", A.rows());
  const Vector t("t", A.rows());
  // The method goes on to divide by each of these.
  const auto divisor = [&](const char* name, double value) {
    if (value != 0 && std::isfinite(value)) return value;
    throw std::runtime_error("breakdown in iteration " + std::to_string(iterations) + ": " + name +
                             (value == 0 ? " is zero" : " is not finite"));
  };

  Kokkos::deep_copy(exec, shadow, r);
  double previous_rho = 1;
  double alpha = 1;
  double omega = 1;
  while (iterations < limit) {
    ++iterations;
    const double rho = divisor("r0' r", dot(exec, shadow, r));
    const double beta = rho / previous_rho * alpha / omega;
    Kokkos::parallel_for(
        "direction", Rows(exec, 0, p.size()),
        KOKKOS_LAMBDA(std::int64_t i) { p(i) = r(i) + beta * (p(i) - omega * v(i)); });
    sp::precondition(exec, M, p, z);
    sp::spmv(exec, 1.0, A, z, 0.0, v);
    alpha = rho / divisor("r0' v", dot(exec, shadow, v));
    if (advance(exec, alpha, z, v, x, r) <= goal) return;

    sp::precondition(exec, M, r, z);
    sp::spmv(exec, 1.0, A, z, 0.0, t);
    omega = divisor("omega", dot(exec, t, r) / divisor("t' t", dot(exec, t, t)));
    if (advance(exec, omega, z, t, x, r) <= goal) return;
    previous_rho = rho;
  }
}

void solve(const HostMatrix& on_host, int limit) {
  if (on_host.rows() != on_host.cols()) throw std::runtime_error("the matrix is not square");
  normalise(on_host);
  const Exec exec;
  const auto A = sp::copy_to(exec, exec, on_host);
  const auto P = sp::prepare(exec, A);

  const Vector x("x", A.rows());
  const Vector b("b", A.rows());
  const Vector r("r", A.rows());
  Kokkos::deep_copy(exec, r, 1.0);
  sp::spmv(exec, 1.0, P, r, 0.0, b);
  const double size_of_b = std::sqrt(dot(exec, b, b));
  if (size_of_b == 0)
    throw std::runtime_error("the matrix is singular or empty: its rows sum to zero");

  const auto M = incomplete_lu(exec, A);
  std::printf("A: %s\nM: %s\n", P.describe().c_str(), M.describe().c_str());

  // The iteration's own residual drifts, so the true one decides, and starts it again if need be.
  const Kokkos::Timer timer;
  Kokkos::deep_copy(exec, r, b);
  int iterations = 0;
  double residual = 1;
  while (residual > tolerance && iterations < limit) {
    bicgstab(exec, P, M, r, x, tolerance * size_of_b, limit, iterations);
    sp::spmv(exec, -1.0, P, x, 1.0, b, r);
    residual = std::sqrt(dot(exec, r, r)) / size_of_b;
  }
  const bool converged = residual <= tolerance;
  std::printf("%s %d iterations, in %.3g s; relative residual %.2e\n",
              converged ? "Converged after" : "Stopped after", iterations, timer.seconds(),
              residual);
  std::fflush(stdout);
  if (!converged) throw std::runtime_error("no convergence");
}

int parse_limit(const std::string& word) {
  int limit = 0;
  const char* const end = word.data() + word.size();
  if (std::from_chars(word.data(), end, limit).ptr != end || limit < 1)
    throw std::runtime_error("\"" + word + "\" is not a positive number of iterations");
  return limit;
}

void print_usage(std::FILE* stream) {
  std::fprintf(stream,
               "Usage: ilu_bicgstab FILE [ITERATIONS]\nSolves a real Matrix Market file's system, "
               "in at most ITERATIONS (default: %d).\n",
               default_limit);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "--help" || first == "-h") {
    print_usage(stdout);
    return 0;
  }
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc < 2 || argc > 3) {
    print_usage(stderr);
    return 2;
  }
  const int limit = argc == 3 ? parse_limit(argv[2]) : default_limit;
  solve(sp::read_matrix_market<double>(argv[1]), limit);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "ilu_bicgstab: %s\n", error.what());
  return 1;
}
