// Solves A x = b with Belos and an Ifpack2 preconditioner, with Tpetra's matrix and with both of
// Spalier's, and compares the three. b is A times a vector of ones.
#include "distributed.hpp"
#include "poisson.hpp"

#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosPseudoBlockGmresSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>
#include <Ifpack2_Factory.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

using Teuchos::RCP;
using Teuchos::rcp;
using Matrix = Tpetra::CrsMatrix<>;
using Vectors = Tpetra::MultiVector<>;
using Operator = Tpetra::Operator<>;

constexpr const char* usage =
    "Usage: [mpirun -n RANKS] trilinos_solver cg|gmres PRECONDITIONER [FILE]\n"
    "Solves a real Matrix Market file's system, or a Poisson problem. PRECONDITIONER is one of\n"
    "Ifpack2's: RELAXATION (Jacobi), CHEBYSHEV, RILUK, ILUT and so on.\n";

struct Outcome {
  bool converged;
  int iterations;
  double apply_seconds;
  double solve_seconds;
  double residual;
};

Outcome solve(const RCP<const Matrix>& A, const std::string& method, const std::string& kind) {
  const auto x = rcp(new Vectors(A->getDomainMap(), 1));
  const auto b = rcp(new Vectors(A->getRangeMap(), 1));
  x->putScalar(1);
  double apply_seconds = std::numeric_limits<double>::infinity();
  for (int repeat = 0; repeat < 20; ++repeat)
    apply_seconds = std::min(apply_seconds, seconds_of([&] { A->apply(*x, *b); }));
  x->putScalar(0);

  const auto preconditioner = Ifpack2::Factory::create<Tpetra::RowMatrix<>>(kind, A);
  preconditioner->setParameters({});
  preconditioner->initialize();
  preconditioner->compute();

  const auto problem = rcp(new Belos::LinearProblem<double, Vectors, Operator>(A, x, b));
  problem->setRightPrec(preconditioner);
  problem->setProblem();
  const auto settings = rcp(new Teuchos::ParameterList);
  settings->set("Convergence Tolerance", 1e-8).set("Maximum Iterations", 5000);
  RCP<Belos::SolverManager<double, Vectors, Operator>> solver;
  if (method == "cg") {
    solver = rcp(new Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>(problem, settings));
  } else {
    settings->set("Num Blocks", 50).set("Maximum Restarts", 100);
    solver = rcp(new Belos::PseudoBlockGmresSolMgr<double, Vectors, Operator>(problem, settings));
  }
  bool converged = false;
  const double solve_seconds = seconds_of([&] { converged = solver->solve() == Belos::Converged; });

  const double size = b->getVector(0)->norm2();
  A->apply(*x, *b, Teuchos::NO_TRANS, -1, 1);
  return {converged, solver->getNumIters(), apply_seconds, solve_seconds,
          b->getVector(0)->norm2() / size};
}

void compare(const RCP<const Matrix>& A, const std::string& method, const std::string& kind) {
  if (A->getDomainMap() != A->getRangeMap()) throw std::runtime_error("the matrix is not square");
  const std::pair<const char*, Outcome> runs[] = {
      {"Tpetra", solve(A, method, kind)},
      {"accelerate", solve(spalier::accelerate(A), method, kind)},  // the one change
      {"accelerate_copy", solve(spalier::accelerate_copy(A), method, kind)}};

  const int tpetras = runs[0].second.iterations;
  const bool prints = A->getComm()->getRank() == 0;
  bool converged = true;
  bool agree = true;
  for (const auto& [name, run] : runs) {
    converged = converged && run.converged;
    // Sums in another order may move a long run's count a little.
    agree = agree && std::abs(run.iterations - tpetras) <= 1 + tpetras / 50;
    if (prints)
      std::printf("%15s: %d iterations, residual %.2e, apply %.3g ms, solve %.3g s\n", name,
                  run.iterations, run.residual, 1e3 * run.apply_seconds, run.solve_seconds);
  }
  if (prints)
    std::printf("On %d rank(s), the iteration counts %s\n", A->getComm()->getSize(),
                agree ? "agree" : "differ");
  if (!converged) throw std::runtime_error("no convergence");
  if (!agree) throw std::runtime_error("the solves differ");
}

}  // namespace

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const std::string method = argc > 1 ? argv[1] : "";
  if (argc < 3 || argc > 4 || (method != "cg" && method != "gmres")) {
    if (Tpetra::getDefaultComm()->getRank() == 0) std::fputs(usage, stderr);
    return method == "--help" || method == "-h" ? 0 : 2;
  }
  try {
    compare(distribute(argc == 4 ? spalier::read_matrix_market<double>(argv[3]) : poisson(64)),
            method, argv[2]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "trilinos_solver: %s\n", error.what());
    std::fflush(stdout);
    // Finalising would wait for ranks that have not failed. This way mpirun stops them.
    std::_Exit(1);
  }
}
