// Solves A x = b with Belos, and Ifpack2 or MueLu: first as Trilinos does, and then with each of
// Spalier's changed lines. It compares the times and the iterations.
#include "model_problem.hpp"

#include <spalier/interop/belos.hpp>
#include <spalier/interop/ifpack2.hpp>
#ifdef SPALIER_WITH_MUELU
#include <spalier/interop/muelu.hpp>
#endif

#include <BelosPseudoBlockGmresSolMgr.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

using Teuchos::RCP;
using Teuchos::rcp;
using Matrix = Tpetra::CrsMatrix<>;
using Vectors = Tpetra::MultiVector<>;
using Operator = Tpetra::Operator<>;
using Problem = Belos::LinearProblem<double, Vectors, Operator>;

constexpr const char* usage =
    "Usage: [mpirun -n RANKS] trilinos_solver cg|gmres PRECONDITIONER [PROBLEM]\n"
    "PRECONDITIONER is MUELU, or one of Ifpack2's: RELAXATION (Jacobi), CHEBYSHEV, RILUK, ILUT and "
    "so on.\n"
    "PROBLEM is a real Matrix Market file, elasticity-N, or poisson-N; by default poisson-64.\n";

/// Which of the program's lines are Spalier's.
struct Changes {
  const char* name;
  bool preconditioner;
  bool matrix;
  bool solver;
};

RCP<Operator> make_muelu([[maybe_unused]] const ModelProblem& model,
                         [[maybe_unused]] bool is_changed) {
#ifdef SPALIER_WITH_MUELU
  const RCP<Operator> A = model.matrix;
  Teuchos::ParameterList list;
  list.set("verbosity", "none").set("number of equations", model.unknowns);
  gather_coarsest_level(list);
  if (!model.near_null_space.is_null())
    list.sublist("user data").set("Nullspace", model.near_null_space);
  return is_changed ? spalier::muelu_preconditioner(A, list)  // the changed line
                    : MueLu::CreateTpetraPreconditioner(A, list);
#else
  throw std::runtime_error("this Trilinos has no MueLu");
#endif
}

RCP<Operator> make_ifpack2(const RCP<const Matrix>& A, const std::string& type, bool is_changed) {
  const auto M = is_changed ? spalier::ifpack2_preconditioner(type, A)  // the changed line
                            : Ifpack2::Factory::create(type, A);
  M->setParameters({});
  M->initialize();
  M->compute();
  return M;
}

RCP<Belos::SolverManager<double, Vectors, Operator>> make_solver(const RCP<Problem>& problem,
                                                                 const std::string& method,
                                                                 bool is_changed) {
  const auto list = rcp(new Teuchos::ParameterList);
  list->set("Convergence Tolerance", 1e-8).set("Maximum Iterations", 5000);
  if (method == "gmres") {
    list->set("Num Blocks", 50).set("Maximum Restarts", 100);
    return rcp(new Belos::PseudoBlockGmresSolMgr<double, Vectors, Operator>(problem, list));
  }
  if (is_changed)
    return rcp(new spalier::CgSolverManager<double, Vectors, Operator>(problem,
                                                                       list));  // the changed line
  return rcp(new Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>(problem, list));
}

struct Outcome {
  int iterations;
  double set_up_seconds;
  double solve_seconds;
  double residual;
  std::string description;
};

Outcome solve(const ModelProblem& model, const std::string& method, const std::string& type,
              const Changes& changes) {
  const auto b = model.right_hand_side();
  const auto x = rcp(new Vectors(b->getMap(), 1));
  RCP<const Matrix> A = model.matrix;
  RCP<Operator> M;
  std::srand(1);  // so that each run's estimate of an eigenvalue has the same start
  const double set_up_seconds = seconds_of([&] {
    M = type == "MUELU" ? make_muelu(model, changes.preconditioner)
                        : make_ifpack2(A, type, changes.preconditioner);
    if (changes.matrix) A = spalier::accelerate_copy(A);  // the changed line
  });

  const auto problem = rcp(new Problem(A, x, b));
  problem->setRightPrec(M);
  const auto solver = make_solver(problem, method, changes.solver);
  const double solve_seconds = seconds_of([&] {
    problem->setProblem();
    if (solver->solve() != Belos::Converged)
      throw std::runtime_error(std::string(changes.name) + ": no convergence");
  });

  const double size = b->getVector(0)->norm2();
  model.matrix->apply(*x, *b, Teuchos::NO_TRANS, -1, 1);
  return {solver->getNumIters(), set_up_seconds, solve_seconds, b->getVector(0)->norm2() / size,
          M->description()};
}

void compare(const ModelProblem& model, const std::string& method, const std::string& type) {
  std::vector<Changes> runs{{"Trilinos", false, false, false},
                            {"Spalier's preconditioner", true, false, false},
                            {"and accelerate_copy", true, true, false}};
  if (method == "cg") runs.push_back({"or CgSolverManager", true, false, true});
  const bool prints = model.matrix->getComm()->getRank() == 0;
  std::vector<Outcome> outcomes;
  bool agree = true;
  for (const Changes& changes : runs) {
    solve(model, method, type, changes);  // the warm-up
    const Outcome run = outcomes.emplace_back(solve(model, method, type, changes));
    const Outcome& first = outcomes[0];
    // Sums in another order may move a long run's count a little.
    agree = agree && std::abs(run.iterations - first.iterations) <= 1 + first.iterations / 50;
    if (!prints) continue;
    std::printf(
        "%24s: %d iterations, residual %.2e, set-up %.3g s, solve %.3g s, in all %.2fx\n",
        changes.name, run.iterations, run.residual, run.set_up_seconds, run.solve_seconds,
        (first.set_up_seconds + first.solve_seconds) / (run.set_up_seconds + run.solve_seconds));
  }
  if (prints)
    std::printf("%s\nOn %d rank(s), the iteration counts %s\n", outcomes[1].description.c_str(),
                model.matrix->getComm()->getSize(), agree ? "agree" : "differ");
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
    compare(ModelProblem::named(argc == 4 ? argv[3] : "poisson-64"), method,
            Teuchos::StrUtils::allCaps(argv[2]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "trilinos_solver: %s\n", error.what());
    std::fflush(stdout);
    // Finalising would wait for ranks that have not failed. This way mpirun stops them.
    std::_Exit(1);
  }
}
