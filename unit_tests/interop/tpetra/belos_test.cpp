// CgSolverManager, against Belos's own on the same input.
#include "solver_cases.hpp"

#include <spalier/interop/belos.hpp>
#include <spalier/interop/ifpack2.hpp>

namespace spalier::test::cg {
namespace {

using Operator = Tpetra::Operator<>;
using Problem = Belos::LinearProblem<double, Vectors, Operator>;
using Original = Belos::PseudoBlockCGSolMgr<double, Vectors, Operator>;

/// A matrix whose products are not those of its arrays.
class Doubled : public Crs {
 public:
  explicit Doubled(const Crs& a) : Crs(a) {}

  void apply(const Vectors& x, Vectors& y, Teuchos::ETransp mode, double alpha,
             double beta) const override {
    Crs::apply(x, y, mode, 2 * alpha, beta);
  }
};

RCP<Problem> problem_of(const RCP<const Operator>& a, int columns = 1) {
  const Map map = a->getDomainMap();
  const auto problem = rcp(new Problem(a, rcp(new Vectors(vectors_of(map, columns, 2))),
                                       rcp(new Vectors(vectors_of(map, columns, 1)))));
  problem->setProblem();
  return problem;
}

RCP<ParameterList> list_of(double tolerance = 1e-10) {
  return rcp(new ParameterList(ParameterList().set("Convergence Tolerance", tolerance)));
}

/// make() gives a problem that is set. Returns the description.
template <class Make>
std::string expect_same_solve(const Make& make, const RCP<ParameterList>& list) {
  Original reference(make(), rcp(new ParameterList(*list)));
  CgSolverManager<> ours(make(), list);
  EXPECT_EQ(ours.solve(), reference.solve());
  EXPECT_EQ(ours.getNumIters(), reference.getNumIters());
  EXPECT_NEAR(ours.achievedTol(), reference.achievedTol(), 1e-2 * reference.achievedTol());
  expect_close(*ours.getProblem().getLHS(), *reference.getProblem().getLHS(), 1e-9);
  return ours.description();
}

TEST(FusedCg, HasBelossIteratesWithAnyOperator) {
  for (const Spread spread : {Spread::ranges, Spread::cyclic, Spread::on_one_rank}) {
    const auto a = grid_matrix(grid(), spread);
    const Map map = a->getRowMap();
    const RCP<const Operator> operators[] = {
        a, accelerate(a), accelerate_copy(a), rcp(new Doubled(*a)),
        matrix_of(map_of(grid_rows, Spread::cyclic), map, map, grid())};
    for (const auto& op : operators) {
      EXPECT_EQ(expect_same_solve([&] { return problem_of(op); }, list_of()), "CG by Spalier");
      for (const int most : {0, 1, 7}) {
        const auto list = list_of();
        list->set("Maximum Iterations", most);
        expect_same_solve([&] { return problem_of(op); }, list);
      }
    }
  }
}

TEST(FusedCg, TakesAPreconditionerOnEitherSideOrBoth) {
  const auto a = grid_matrix();
  const auto m = ifpack2_preconditioner("RILUK", a);
  m->compute();
  for (const int sides : {1, 2, 3}) {
    const auto list = list_of();
    list->set("Maximum Iterations", 8);
    const auto make = [&] {
      const auto problem = problem_of(a);
      if ((sides & 1) != 0) problem->setLeftPrec(m);
      if ((sides & 2) != 0) problem->setRightPrec(m);
      problem->setProblem();
      return problem;
    };
    EXPECT_EQ(expect_same_solve(make, list), "CG by Spalier");
  }
}

TEST(FusedCg, EachSolveSeesTheMatrixAsItIsThen) {
  const auto a = grid_matrix();
  CgSolverManager<> ours;
  ours.setParameters(list_of());
  const auto wider = [](Global i, Global j) { return std::abs(i - j) == 40 ? 1e-3 : grid()(i, j); };
  for (int step = 0; step < 4; ++step) {
    if (step == 1) refill(*a, grid(0, 1));
    if (step == 2) *a = *grid_matrix(wider);
    if (step == 3) *a = *grid_matrix(grid(), Spread::cyclic);
    ours.setProblem(problem_of(a));
    Original reference(problem_of(a), list_of());
    EXPECT_EQ(ours.solve(), reference.solve());
    EXPECT_GT(ours.getNumIters(), 2 * detail::belos::iterations_worth_a_copy);
    expect_close(*ours.getProblem().getLHS(), *reference.getProblem().getLHS(), 1e-8);
  }
}

TEST(FusedCg, WhatSpalierLacksStaysWithBelosAndIsNamed) {
  const auto a = grid_matrix();
  EXPECT_EQ(expect_same_solve([&] { return problem_of(a, 2); }, list_of()),
            "CG stays with Belos: there are several right-hand sides");
  for (const auto& list :
       {ParameterList(*list_of()).set("Estimate Condition Number", true),
        ParameterList(*list_of()).set("Implicit Residual Scaling", "Norm of RHS")}) {
    EXPECT_NE(expect_same_solve([&] { return problem_of(a); }, rcp(new ParameterList(list)))
                  .find("does not implement"),
              std::string::npos);
  }
}

TEST(FusedCg, ASolvedSystemTakesNoIteration) {
  const auto problem = problem_of(grid_matrix());
  problem->getLHS()->putScalar(0);
  problem->setProblem(Teuchos::null, rcp(new Vectors(problem->getLHS()->getMap(), 1)));
  CgSolverManager<> ours(problem, list_of());
  EXPECT_EQ(ours.solve(), Belos::Converged);
  EXPECT_EQ(ours.getNumIters(), 0);
}

TEST(FusedCg, AnIndefiniteMatrixOrANaNThrowsOnAllRanks) {
  const auto negative = grid_matrix([](Global i, Global j) { return -grid()(i, j); });
  EXPECT_THROW(CgSolverManager<>(problem_of(negative), list_of()).solve(), Belos::CGIterateFailure);
  const auto broken =
      grid_matrix([](Global i, Global j) { return i + j == 0 ? std::nan("") : grid()(i, j); });
  EXPECT_THROW(CgSolverManager<>(problem_of(broken), list_of()).solve(), Belos::StatusTestError);
}

}  // namespace
}  // namespace spalier::test::cg
