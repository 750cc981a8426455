// ifpack2_preconditioner, against Ifpack2's own on the same input.
#include "solver_cases.hpp"

#include <spalier/interop/ifpack2.hpp>

#include <Ifpack2_AdditiveSchwarz.hpp>

namespace spalier::test::drop_in {
namespace {

using Rows = Tpetra::RowMatrix<>;
using Method = RCP<Ifpack2::Preconditioner<>>;

struct Case {
  std::string type;
  ParameterList list;
};

Case relaxation(const char* kind, int sweeps = 1, double damping = 1) {
  return {"RELAXATION", ParameterList()
                            .set("relaxation: type", kind)
                            .set("relaxation: sweeps", sweeps)
                            .set("relaxation: damping factor", damping)};
}

Case chebyshev(int degree) {
  return {"CHEBYSHEV",
          ParameterList().set("chebyshev: degree", degree).set("chebyshev: max eigenvalue", 1.9)};
}

Case riluk(int fill = 0) {
  return {"RILUK", ParameterList().set("fact: iluk level-of-fill", fill)};
}

template <class T>
Case with(Case method, const char* name, const T& value) {
  method.list.set(name, value);
  return method;
}

std::vector<Case> smoothers() {
  return {{"RELAXATION", {}},
          relaxation("Jacobi", 3, 0.7),
          relaxation("Gauss-Seidel", 2),
          with(relaxation("Gauss-Seidel", 2, 1.2), "relaxation: backward mode", true),
          relaxation("Symmetric Gauss-Seidel"),
          relaxation("Symmetric Gauss-Seidel", 3, 0.8),
          chebyshev(1),
          with(chebyshev(2), "chebyshev: ratio eigenvalue", 7.0),
          with(chebyshev(4), "chebyshev: boost factor", 1.3)};
}

std::vector<Case> factorisations() {
  return {riluk(), riluk(1), with(riluk(2), "fact: relative threshold", 1.25),
          with(riluk(), "fact: iluk level-of-fill", 1.0)};
}

std::vector<Case> one_of_each() {
  return {relaxation("Symmetric Gauss-Seidel", 2), chebyshev(3), riluk(1)};
}

Method computed(const Method& method, const Case& settings) {
  std::srand(1);  // the power method starts from rand()
  method->setParameters(ParameterList(settings.list));
  method->initialize();
  method->compute();
  return method;
}

Method theirs(const Case& method, const RCP<const Rows>& a) {
  return computed(Ifpack2::Factory::create(method.type, a), method);
}

Method ours(const Case& method, const RCP<const Rows>& a) {
  return computed(ifpack2_preconditioner(method.type, a), method);
}

std::string text_of(const Case& method) {
  return detail::join(method.type, " ", method.list.currentParametersString());
}

TEST(Ifpack2DropIn, SmoothersAgreeFromZeroAndFromAGuess) {
  for (const Spread spread : {Spread::ranges, Spread::cyclic, Spread::on_one_rank}) {
    const auto a = grid_matrix(grid(0.5), spread);
    for (const Case& method : smoothers()) {
      SCOPED_TRACE(text_of(method));
      const Method reference = theirs(method, a);
      const Method fast = ours(method, a);
      EXPECT_TRUE(says(*fast, "by Spalier"));
      for (const bool from_zero : {true, false}) {
        reference->setZeroStartingSolution(from_zero);
        fast->setZeroStartingSolution(from_zero);
        expect_same_results(*reference, *fast, a->getRowMap());
        expect_same_results(*reference, *fast, a->getRowMap(), Teuchos::TRANS, -2,
                            method.type == "CHEBYSHEV" ? 3 : 0);
      }
    }
  }
}

TEST(Ifpack2DropIn, FactorsAgreeInEveryMode) {
  for (const Spread spread : {Spread::ranges, Spread::cyclic, Spread::on_one_rank}) {
    const auto a = grid_matrix(grid(0.5), spread);
    for (const Case& method : factorisations()) {
      SCOPED_TRACE(text_of(method));
      const Method reference = theirs(method, a);
      const Method fast = ours(method, a);
      EXPECT_TRUE(says(*fast, "by Spalier"));
      for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS, Teuchos::CONJ_TRANS}) {
        for (const auto& [alpha, beta] : {std::pair(1, 0), {-2, 3}, {2, 0}, {0, 2}})
          expect_same_results(*reference, *fast, a->getRowMap(), mode, alpha, beta);
      }
    }
  }
}

TEST(Ifpack2DropIn, TheOutputMayBeTheInputOrHoldNaN) {
  const auto a = grid_matrix();
  for (const Case& method : one_of_each()) {
    const Method fast = ours(method, a);
    Vectors b = vectors_of(a->getRowMap(), 2, 1);
    Vectors expected(a->getRowMap(), 2);
    theirs(method, a)->apply(b, expected, Teuchos::NO_TRANS, 2);
    Vectors found(a->getRowMap(), 2);
    found.putScalar(std::nan(""));
    fast->apply(b, found, Teuchos::NO_TRANS, 2);
    expect_close(found, expected);
    b.scale(2);
    fast->apply(b, b);
    expect_close(b, expected);
  }
}

TEST(Ifpack2DropIn, ThePowerMethodFindsIfpack2sEigenvalue) {
  const auto a = grid_matrix();
  for (const int steps : {1, 10, 25}) {
    const Case method{"CHEBYSHEV", ParameterList()
                                       .set("chebyshev: degree", 3)
                                       .set("chebyshev: eigenvalue max iterations", steps)};
    const Method fast = ours(method, a);
    EXPECT_TRUE(says(*fast, "by Spalier"));
    if (has_repeatable_estimates()) {
      expect_same_results(*theirs(method, a), *fast, a->getRowMap());
    } else if (steps == 25) {
      const Vectors b = vectors_of(a->getRowMap(), 1, 1);
      Vectors expected(b, Teuchos::Copy);
      Vectors found(b, Teuchos::Copy);
      theirs(method, a)->apply(b, expected);
      fast->apply(b, found);
      expect_close(found, expected, 0.15);
    }
  }
}

TEST(Ifpack2DropIn, FollowsNewValuesPatternsAndMaps) {
  for (const Case& method : one_of_each()) {
    SCOPED_TRACE(text_of(method));
    auto a = grid_matrix();
    const Method fast = ours(method, a);
    expect_same_results(*theirs(method, a), *fast, a->getRowMap(), Teuchos::TRANS);
    refill(*a, grid(0.5, 1));
    fast->compute();
    expect_same_results(*theirs(method, a), *fast, a->getRowMap(), Teuchos::TRANS);
    const auto wider = [](Global i, Global j) {
      return std::abs(i - j) == 40 ? 0.25 : grid()(i, j);
    };
    for (const auto& other :
         {grid_matrix(grid(0, 2)), grid_matrix(wider), grid_matrix(grid(), Spread::cyclic)}) {
      dynamic_cast<Ifpack2::Details::CanChangeMatrix<Rows>&>(*fast).setMatrix(other);
      EXPECT_FALSE(fast->isComputed());
      fast->compute();
      expect_same_results(*theirs(method, other), *fast, other->getRowMap());
    }
    EXPECT_EQ(fast->getNumCompute(), 5);
    EXPECT_EQ(fast->getNumInitialize(), 4);
  }
}

TEST(Ifpack2DropIn, ASmootherFollowsNewParametersAtOnce) {
  const auto a = grid_matrix();
  const Method fast = ours(relaxation("Jacobi"), a);
  for (const Case& next :
       {relaxation("Jacobi", 3, 0.5), relaxation("Richardson", 2, 0.1), relaxation("Jacobi", 2)}) {
    fast->setParameters(next.list);
    expect_same_results(*theirs(next, a), *fast, a->getRowMap());
  }
}

TEST(Ifpack2DropIn, ChebyshevKeepsItsIntervalUntilTheNextCompute) {
  const auto a = grid_matrix();
  const Method reference = theirs(chebyshev(2), a);
  const Method fast = ours(chebyshev(2), a);
  Case next =
      with(with(chebyshev(4), "chebyshev: ratio eigenvalue", 9.0), "chebyshev: boost factor", 1.2);
  next.list.set("chebyshev: max eigenvalue", 2.5);
  for (const Method& method : {reference, fast}) method->setParameters(ParameterList(next.list));
  expect_same_result(*reference, *fast, a->getRowMap(), 1);
  for (const Method& method : {reference, fast}) method->compute();
  expect_same_result(*reference, *fast, a->getRowMap(), 1);
}

TEST(Ifpack2DropIn, TakesTheArgumentsOfIfpack2sFactory) {
  const auto a = grid_matrix();
  EXPECT_TRUE(says(*ifpack2_preconditioner<Crs>("RILUK", a.getConst()), "by Spalier"));
  EXPECT_TRUE(says(*ifpack2_preconditioner<Rows>("RILUK", a, 0), "by Spalier"));
  EXPECT_TRUE(says(*ifpack2_preconditioner<Rows>("RILUK", Teuchos::null), "by Spalier"));
  EXPECT_EQ(ifpack2_preconditioner("SCHWARZ", a, 2)->description(),
            Ifpack2::Factory::create<Rows>("SCHWARZ", a, 2)->description());
}

TEST(Ifpack2DropIn, ChebyshevInsideAdditiveSchwarzServesARankWithoutRows) {
  Ifpack2::AdditiveSchwarz<Rows> schwarz(grid_matrix(grid(), Spread::on_one_rank));
  const Method inner = ifpack2_preconditioner<Rows>("CHEBYSHEV", Teuchos::null);
  schwarz.setInnerPreconditioner(inner);
  schwarz.initialize();
  schwarz.compute();
  EXPECT_TRUE(says(*inner, "by Spalier"));
}

TEST(Ifpack2DropIn, RepeatedSmoothingSolvesTheSystemAsItIsNow) {
  const auto a = grid_matrix(grid(4));
  const Method fast = ours(
      with(relaxation("Symmetric Gauss-Seidel", 3), "relaxation: zero starting solution", false),
      a);
  refill(*a, grid(4.5));
  const Vectors expected = vectors_of(a->getRowMap(), 1, 1);
  Vectors b(a->getRowMap(), 1);
  a->apply(expected, b);
  Vectors x(a->getRowMap(), 1);
  for (int step = 0; step < 30; ++step) fast->apply(b, x);
  expect_close(x, expected);
}

TEST(Ifpack2DropIn, ColoredGaussSeidelConvergesToTheSolution) {
  const auto a = grid_matrix(grid(4));
  const Vectors expected = vectors_of(a->getRowMap(), 2, 1);
  Vectors b(a->getRowMap(), 2);
  a->apply(expected, b);
  for (const char* kind : {"MT Gauss-Seidel", "MT Symmetric Gauss-Seidel"}) {
    const Method fast = ours(relaxation(kind, 80), a);
    EXPECT_TRUE(says(*fast, "colored order"));
    Vectors x(a->getRowMap(), 2);
    fast->apply(b, x);
    expect_close(x, expected);
  }
}

TEST(Ifpack2DropIn, WhatSpalierLacksStaysWithIfpack2AndIsNamed) {
  const auto a = grid_matrix();
  const std::pair<Case, const char*> cases[] = {
      {with(relaxation("Jacobi", 2), "relaxation: use l1", true), "relaxation: use l1"},
      {relaxation("Richardson", 2, 0.1), "relaxation: type"},
      {relaxation("Jacobi", 2, -0.5), "damping"},
      {with(chebyshev(2), "chebyshev: assume matrix does not change", true), "does not change"},
      {with(chebyshev(2), "chebyshev: min diagonal value", 5.5), "tiny diagonal"},
      {with(chebyshev(2), "chebyshev: max eigenvalue", 1.0), "eigenvalue 1"},
      {with(riluk(), "fact: relax value", 0.5), "fact: relax value"},
      {with(riluk(), "fact: absolute threshold", 0.5), "fact: absolute threshold"}};
  for (const auto& [method, cause] : cases) {
    SCOPED_TRACE(text_of(method));
    const Method fast = ours(method, a);
    EXPECT_TRUE(says(*fast, "stays with Ifpack2"));
    EXPECT_TRUE(says(*fast, cause));
    expect_same_results(*theirs(method, a), *fast, a->getRowMap());
  }
  EXPECT_TRUE(says(*ours({"ILUT", {}}, a), "Ifpack2::ILUT"));
  EXPECT_TRUE(says(*ours(with(with(relaxation("Jacobi"), "relaxation: use l1", false),
                              "relaxation: l1 eta", 1.5),
                         a),
                   "by Spalier"));
  EXPECT_ANY_THROW(ours(with(relaxation("Jacobi"), "relaxation: sweps", 2), a));
}

TEST(Ifpack2DropIn, RowsOnAnotherMapThanTheDomainStayWithIfpack2) {
  const Map rows = map_of(grid_rows, Spread::cyclic);
  const Map domain = map_of(grid_rows);
  const auto a = matrix_of(rows, domain, domain, grid());
  const Method fast = ours(chebyshev(1), a);
  EXPECT_TRUE(says(*fast, "row map"));
}

TEST(Ifpack2DropIn, ServesAdditiveSchwarz) {
  const auto a = grid_matrix(grid(0.5));
  for (const Case& method : one_of_each()) {
    for (const int overlap : {0, 1}) {
      // With overlap, Ifpack2 13.2's own Chebyshev is wrong in some rows, even at degree 1.
      if (overlap > 0 && method.type == "CHEBYSHEV") continue;
      SCOPED_TRACE(detail::join(text_of(method), " with overlap ", overlap));
      ParameterList list;
      list.set("schwarz: overlap level", overlap).set("schwarz: filter singletons", false);
      const auto around = [&](const Method& inner) {
        const auto schwarz = rcp(new Ifpack2::AdditiveSchwarz<Rows>(a));
        inner->setParameters(ParameterList(method.list));
        schwarz->setParameters(list);
        schwarz->setInnerPreconditioner(inner);
        schwarz->initialize();
        schwarz->compute();
        return schwarz;
      };
      const Method inner = ifpack2_preconditioner(method.type, RCP<const Rows>());
      const auto fast = around(inner);
      EXPECT_TRUE(says(*inner, "by Spalier"));
      expect_same_result(*around(Ifpack2::Factory::create(method.type, RCP<const Rows>())), *fast,
                         a->getRowMap(), 2);
    }
  }
}

TEST(Ifpack2DropIn, AZeroDiagonalOnOneRankThrowsOnAllAndLeavesItUsable) {
  for (const Case& method : {relaxation("Gauss-Seidel"), riluk()}) {
    const auto a = grid_matrix();
    const Method fast = ours(method, a);
    refill(*a, [](Global i, Global j) { return i == grid_rows - 1 ? 0 : grid()(i, j); });
    EXPECT_TRUE(
        throws(ErrorCode::singular, detail::join("rank ", last_rank()), [&] { fast->compute(); }));
    Vectors x(a->getRowMap(), 1);
    EXPECT_TRUE(throws(ErrorCode::invalid_value, "compute", [&] { fast->apply(x, x); }));
    refill(*a, grid());
    fast->compute();
    expect_same_results(*theirs(method, a), *fast, a->getRowMap());
  }
}

TEST(Ifpack2DropIn, AZeroPivotInsideAdditiveSchwarzLeavesNoRankWaiting) {
  const auto a = grid_matrix();
  refill(*a, [](Global i, Global j) { return i == grid_rows - 1 ? 0 : grid()(i, j); });
  Ifpack2::AdditiveSchwarz<Rows> schwarz(a);
  const Method inner = ifpack2_preconditioner("RILUK", RCP<const Rows>());
  schwarz.setInnerPreconditioner(inner);
  schwarz.initialize();
  schwarz.compute();
  EXPECT_TRUE(says(*inner, own_rank() == last_rank() ? "stays with Ifpack2" : "by Spalier"));
}

TEST(Ifpack2DropIn, MistakesAreNamed) {
  const Method without = ifpack2_preconditioner("riluk", RCP<const Crs>());
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "null", [&] { without->compute(); }));
  const auto a = grid_matrix();
  const Method fast = ours(riluk(), a);
  Vectors x(a->getRowMap(), 1);
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "columns",
                     [&] { fast->apply(Vectors(a->getRowMap(), 2), x); }));
  a->resumeFill();
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "fill complete", [&] { fast->compute(); }));
}

}  // namespace
}  // namespace spalier::test::drop_in
