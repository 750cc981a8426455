// Times whole Trilinos solves: the unchanged program, against the same with Spalier's lines.
#include "driver/suite.hpp"
#include "example/model_problem.hpp"

#include <spalier/interop/belos.hpp>
#include <spalier/interop/ifpack2.hpp>
#ifdef SPALIER_WITH_MUELU
#include <spalier/interop/muelu.hpp>
#endif

#include <BelosPseudoBlockGmresSolMgr.hpp>

#include <cstdio>
#include <iomanip>
#include <sstream>

namespace spalier::bench {
namespace {

using Teuchos::ParameterList;
using Teuchos::RCP;
using Teuchos::rcp;
using Crs = Tpetra::CrsMatrix<>;
using Vectors = Tpetra::MultiVector<>;
using Operator = Tpetra::Operator<>;

constexpr const char* usage =
    "Usage: [mpirun -n RANKS] spalier-solver-speed REPEATS SOLVER[,SOLVER...] PROBLEM...\n"
    "SOLVER is muelu, muelu-chebyshev, riluk, gauss-seidel or chebyshev for CG, or gmres for GMRES "
    "with\n"
    "RILUK. PROBLEM is poisson-N, elasticity-N or a real Matrix Market file. It prints Trilinos's "
    "times,\n"
    "and the speed-ups with Spalier's preconditioner; with accelerate_copy too; and with\n"
    "CgSolverManager in the place of that.\n";

/// The lines that the program has changed.
enum Lines { none, preconditioner, and_matrix, and_cg, variants };
enum Phase { solve, whole, newton_step, phases };

struct Solver {
  std::string type;  ///< Ifpack2's, or "MueLu"
  ParameterList list;
  bool is_gmres = false;

  static Solver named(const std::string& name) {
    ParameterList list;
    if (name == "riluk" || name == "gmres") return {"RILUK", list, name == "gmres"};
    if (name == "gauss-seidel")
      return {"RELAXATION", list.set("relaxation: type", "Symmetric Gauss-Seidel")};
    if (name == "chebyshev") return {"CHEBYSHEV", list.set("chebyshev: degree", 3)};
#ifdef SPALIER_WITH_MUELU
    list.set("verbosity", "none");
    gather_coarsest_level(list);
    if (name == "muelu") return {"MueLu", list};
    list.set("smoother: type", "CHEBYSHEV").sublist("smoother: params").set("chebyshev: degree", 2);
    // With the default of 1.1, MueLu's cycle is indefinite on elasticity.
    list.sublist("smoother: params").set("chebyshev: boost factor", 1.2);
    if (name == "muelu-chebyshev") return {"MueLu", list};
#endif
    throw std::runtime_error("this build has no solver " + name);
  }
};

struct PeerFails : std::exception {};

/// The user's program.
class Program {
 public:
  Program(const ModelProblem& problem, const Solver& solver, Lines lines)
      : problem_(problem),
        solver_(solver),
        lines_(lines),
        a_(problem.matrix),
        b_(problem.right_hand_side()) {}

  void set_up(const char* reuse) {
    std::srand(1);  // Ifpack2's power method starts from rand()
    if (lines_ == and_matrix) a_ = copy_ = accelerate_copy(problem_.matrix);
    solver_.type == "MueLu" ? set_up_muelu(reuse) : set_up_ifpack2();
    linear_ = rcp(new Belos::LinearProblem<double, Vectors, Operator>(a_, x_, b_));
    linear_->setRightPrec(m_);
    const auto list = rcp(new ParameterList);
    list->set("Convergence Tolerance", 1e-8);
    list->set("Maximum Iterations", solver_.type == "MueLu" ? 300 : 5000);
    if (solver_.is_gmres) {
      list->set("Num Blocks", 50).set("Maximum Restarts", 100);
      manager_ = rcp(new Belos::PseudoBlockGmresSolMgr<double, Vectors, Operator>(linear_, list));
    } else if (lines_ == and_cg) {
      manager_ = rcp(new CgSolverManager<double, Vectors, Operator>(linear_, list));
    } else {
      manager_ = rcp(new Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>(linear_, list));
    }
  }

  void solve() {
    x_->putScalar(0);
    linear_->setProblem();
    try {
      if (manager_->solve() == Belos::Converged) return;
    } catch (const Belos::CGIterateFailure&) {  // the preconditioner is not positive definite
    }
    if (lines_ == none) throw PeerFails();
    throw std::runtime_error("only Trilinos's own solve converges");
  }

  /// Checks the solution with Tpetra's own product, and gives the iterations.
  int check() const {
    Vectors r(*b_, Teuchos::Copy);
    problem_.matrix->apply(*x_, r, Teuchos::NO_TRANS, -1, 1);
    if (!(r.getVector(0)->norm2() <= 2e-8 * b_->getVector(0)->norm2()))
      throw std::runtime_error("the residual is too large");
    return manager_->getNumIters();
  }

#ifdef SPALIER_WITH_MUELU
  void reuse() {
    if (!copy_.is_null()) copy_->update_values();
    auto& m = dynamic_cast<MueLu::TpetraOperator<>&>(*m_);
    lines_ == none ? MueLu::ReuseTpetraPreconditioner(problem_.matrix, m)
                   : reuse_muelu_preconditioner(problem_.matrix, m);
  }

 private:
  void set_up_muelu(const char* reuse) {
    ParameterList list = solver_.list;
    list.set("reuse: type", reuse).set("number of equations", problem_.unknowns);
    if (!problem_.near_null_space.is_null())
      list.sublist("user data").set("Nullspace", problem_.near_null_space);
    m_ = lines_ == none ? MueLu::CreateTpetraPreconditioner(RCP<Operator>(problem_.matrix), list)
                        : muelu_preconditioner(problem_.matrix, list);
  }
#else
  void reuse() {}

 private:
  void set_up_muelu(const char* /*reuse*/) {}
#endif

  void set_up_ifpack2() {
    const RCP<const Crs> a = problem_.matrix;
    const auto m = lines_ == none ? Ifpack2::Factory::create(solver_.type, a)
                                  : ifpack2_preconditioner(solver_.type, a);
    m->setParameters(ParameterList(solver_.list));
    m->initialize();
    m->compute();
    m_ = m;
  }

  const ModelProblem& problem_;
  const Solver& solver_;
  Lines lines_;
  RCP<Crs> a_;
  decltype(accelerate_copy(a_)) copy_;
  RCP<Vectors> b_;
  RCP<Vectors> x_ = rcp(new Vectors(a_->getDomainMap(), 1));
  RCP<Operator> m_;
  RCP<Belos::LinearProblem<double, Vectors, Operator>> linear_;
  RCP<Belos::SolverManager<double, Vectors, Operator>> manager_;
};

struct Run {
  double seconds[phases] = {};
  int iterations = 0;
};

/// A becomes S A S for a diagonal S near the identity, or with `power` -1 goes back.
void change_values(const ModelProblem& problem, double power) {
  const auto factors = problem.vectors(1, [&](auto row, int /*column*/) {
    return std::pow(1 + 1e-3 * std::sin(1e-4 * static_cast<double>(row)), power);
  });
  problem.matrix->leftScale(*factors->getVector(0));
  problem.matrix->rightScale(*factors->getVector(0));
}

Run run(const ModelProblem& problem, const Solver& solver, Lines lines) {
  Run run;
  {
    Program program(problem, solver, lines);
    const double set_up = seconds_of([&] { program.set_up("none"); });
    run.seconds[solve] = seconds_of([&] { program.solve(); });
    run.seconds[whole] = set_up + run.seconds[solve];
    // MueLu's first solve finishes its set-up: the coarse solver factors its matrix only then.
    if (solver.type == "MueLu") run.seconds[solve] = seconds_of([&] { program.solve(); });
    run.iterations = program.check();
  }
  if (solver.type != "MueLu") return run;
  Program program(problem, solver, lines);
  program.set_up("RP");
  program.solve();
  change_values(problem, 1);
  run.seconds[newton_step] = seconds_of([&] {
    program.reuse();
    program.solve();
  });
  program.check();
  change_values(problem, -1);
  return run;
}

double median(std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return numbers[numbers.size() / 2];
}

/// The cells of a row. The variants take turns, and each figure is a median over the rounds.
std::string race(const ModelProblem& problem, const Solver& solver, int repeats) try {
  const int count = solver.is_gmres ? and_cg : variants;
  std::vector<Run> runs[variants];
  for (int round = 0; round < repeats; ++round) {
    for (int lines = 0; lines < count; ++lines)
      runs[lines].push_back(run(problem, solver, static_cast<Lines>(lines)));
  }
  std::ostringstream row;
  row << std::fixed;
  for (int lines = 0; lines < count; ++lines) {
    // Sums in another order may move a long run's count a little.
    const int peers = runs[none][0].iterations;
    if (std::abs(runs[lines][0].iterations - peers) > 1 + peers / 50)
      throw std::runtime_error("the iterations differ");
    row << (lines == 0 ? " " : ", ") << runs[lines][0].iterations;
  }
  for (int phase = 0; phase < phases; ++phase) {
    row << " |";
    for (int lines = 0; lines < count; ++lines) {
      if (runs[none][0].seconds[phase] == 0) {
        row << (lines == 0 ? " |" : "");
        continue;
      }
      std::vector<double> samples(repeats);
      for (int k = 0; k < repeats; ++k)
        samples[k] =
            runs[none][k].seconds[phase] / (lines == none ? 1e-3 : runs[lines][k].seconds[phase]);
      row << std::setprecision(lines == none ? 1 : 2) << (lines > preconditioner ? ", " : " ")
          << median(samples) << (lines == none ? " |" : "");
    }
  }
  return row.str();
} catch (const PeerFails&) {
  return " Trilinos does not converge | | | | | |";
}

void print_table(int repeats, const std::string& solver_names,
                 const std::vector<std::string>& problems) {
  std::vector<std::pair<std::string, Solver>> solvers;
  std::istringstream names(solver_names);
  for (std::string name; std::getline(names, name, ',');)
    solvers.emplace_back(name, Solver::named(name));
  const auto comm = Tpetra::getDefaultComm();
  const auto print = [&](const std::string& line) {
    if (comm->getRank() == 0) std::cout << line << std::endl;
  };
  print(
      "| Solver | Problem | Ranks | Iterations | Solve, ms | Speed-ups | With set-up, ms | "
      "Speed-ups | Newton step, ms | "
      "Speed-ups |\n| --- | --- | --: | --- | --: | --- | --: | --- | --: | --- |");
  for (const std::string& path : problems) {
    const ModelProblem problem = ModelProblem::named(path);
    const std::string known = matrix_name(path);
    for (const auto& [name, solver] : solvers) {
      print("| " + name + " | " + printable(known.empty() ? path : known) + " | " +
            std::to_string(comm->getSize()) + " |" + race(problem, solver, repeats) + " |");
    }
  }
}

}  // namespace
}  // namespace spalier::bench

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const int repeats = argc > 3 ? std::atoi(argv[1]) : 0;
  if (repeats < 1) {
    if (Tpetra::getDefaultComm()->getRank() == 0) std::fputs(spalier::bench::usage, stderr);
    return 2;
  }
  try {
    spalier::bench::print_table(repeats, argv[2], {argv + 3, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spalier-solver-speed: %s\n", error.what());
    std::_Exit(1);  // finalising would wait for ranks that have not failed
  }
}
