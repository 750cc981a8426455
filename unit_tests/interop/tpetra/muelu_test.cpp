// muelu_preconditioner and its reuse, against MueLu's own on the same input.
#include "example/model_problem.hpp"
#include "solver_cases.hpp"

#include <spalier/interop/muelu.hpp>

namespace spalier::test::muelu {
namespace {

using Multigrid = RCP<MueLu::TpetraOperator<>>;
using Types = detail::muelu::XpetraTypes<Crs>;

ParameterList small_levels() {
  return ParameterList()
      .set("verbosity", "none")
      .set("coarse: max size", 10)
      .set("use kokkos refactor", false);
}

template <class T>
ParameterList with(ParameterList list, const char* name, const T& value) {
  return list.set(name, value);
}

ParameterList smoothing_by(const char* type, const ParameterList& parameters = {}) {
  return with(with(small_levels(), "smoother: type", type), "smoother: params", parameters);
}

ParameterList chebyshev() {
  ParameterList parameters;
  if (!has_repeatable_estimates()) parameters.set("chebyshev: max eigenvalue", 2.0);
  return smoothing_by("CHEBYSHEV", parameters.set("chebyshev: degree", 3));
}

Multigrid theirs(const RCP<Crs>& a, ParameterList list) {
  // Tpetra 13.2's triple product, the default without smoothing, can crash on several ranks.
  if (list.isParameter("rap: triple product") || list.isParameter("multigrid algorithm"))
    list.set("rap: triple product", false);
  Multigrid original = MueLu::CreateTpetraPreconditioner(RCP<Tpetra::Operator<>>(a), list);
  detail::muelu::mend_direct_solver<Crs>(*original->GetHierarchy());
  return original;
}

Multigrid ours(const RCP<Crs>& a, ParameterList list) { return muelu_preconditioner(a, list); }

void expect_same_cycles(const Multigrid& reference, const Multigrid& fast) {
  ASSERT_EQ(fast->GetHierarchy()->GetGlobalNumLevels(),
            reference->GetHierarchy()->GetGlobalNumLevels());
  detail::muelu::mend_direct_solver<Crs>(*reference->GetHierarchy());  // after a reuse
  expect_same_results(*reference, *fast, reference->getDomainMap());
}

void expect_all_by_spalier(const Multigrid& fast) {
  EXPECT_FALSE(says(*fast, "stays")) << fast->description();
  for (const char* part : {"the smoother", "residuals", "R A P", "products with P"})
    EXPECT_TRUE(says(*fast, part));
}

Multigrid expect_same(const RCP<Crs>& a, const ParameterList& list) {
  SCOPED_TRACE(list.currentParametersString());
  Multigrid fast = ours(a, list);
  expect_same_cycles(theirs(a, list), fast);
  return fast;
}

Types::Matrix& matrix_on(const Multigrid& m, int level, const char* name) {
  return *m->GetHierarchy()->GetLevel(level)->Get<RCP<Types::Matrix>>(name);
}

TEST(MueLuDropIn, BuildsMueLusMatricesOnEveryLevel) {
  const auto a = grid_matrix();
  const Multigrid reference = theirs(a, small_levels());
  const Multigrid fast = ours(a, small_levels());
  ASSERT_GE(fast->GetHierarchy()->GetNumLevels(), 3);
  for (int level = 1; level < fast->GetHierarchy()->GetNumLevels(); ++level) {
    for (const char* name : {"A", "P", "R"}) {
      const auto wanted = Types::crs_in(&matrix_on(reference, level, name));
      const auto got = Types::crs_in(&matrix_on(fast, level, name));
      auto entries = entries_in_row_views(*wanted, wanted->getRowMap());
      const auto found = entries_in_row_views(*got, got->getRowMap());
      EXPECT_EQ(found.size(), entries.size());
      for (const auto& [place, value] : found)
        EXPECT_NEAR(value, entries[place], 1e-12) << name << level;
    }
  }
}

TEST(MueLuDropIn, TheDirectSolverIsExactOnAnyRanks) {
  const ParameterList in_ml = ParameterList()
                                  .set("parameterlist: syntax", "ml")
                                  .set("ML output", 0)
                                  .set("coarse: type", "Amesos-KLU");
  for (const Spread spread : {Spread::ranges, Spread::cyclic, Spread::on_one_rank}) {
    for (const auto& list : {small_levels(), in_ml}) {
      const auto a = grid_matrix(grid(0.5), spread);
      SCOPED_TRACE(detail::join(static_cast<int>(spread), list.currentParametersString()));
      const Multigrid fast = ours(a, with(list, "coarse: max size", 2 * grid_rows));
      const auto expect_exact = [&] {
        const Vectors expected = vectors_of(a->getDomainMap(), 2, 1);
        Vectors b(a->getRangeMap(), 2);
        Vectors found(a->getDomainMap(), 2);
        a->apply(expected, b);
        fast->apply(b, found);
        expect_close(found, expected);
      };
      expect_exact();
      refill(*a, grid(0.5, 1));
      reuse_muelu_preconditioner(a, *fast);
      expect_exact();
      refill(*a, grid(0.5, 2));
      MueLu::ReuseTpetraPreconditioner(a, *fast);
      expect_exact();
    }
  }
}

TEST(MueLuDropIn, AFaultyDirectSolverThatCannotBeMendedIsRefused) {
  if (!detail::has_faulty_klu || last_rank() == 0) GTEST_SKIP() << "KLU is right here";
  const ParameterList list =
      with(small_levels(), "coarse: params", ParameterList().set("fix nullspace", true));
  EXPECT_TRUE(
      throws(ErrorCode::not_supported, "fix nullspace", [&] { ours(grid_matrix(), list); }));
}

TEST(MueLuDropIn, CyclesAgreeWithEachSmootherOnAnyRanks) {
  for (const Spread spread : {Spread::ranges, Spread::cyclic, Spread::on_one_rank}) {
    const auto a = grid_matrix(grid(), spread);
    for (const auto& list :
         {small_levels(), chebyshev(), smoothing_by("RILUK"),
          smoothing_by(
              "RELAXATION",
              ParameterList().set("relaxation: sweeps", 2).set("relaxation: damping factor", 0.6))})
      expect_all_by_spalier(expect_same(a, list));
  }
}

TEST(MueLuDropIn, CyclesAgreeWithMueLusOptions) {
  const auto a = grid_matrix();
  ParameterList by_level = small_levels();
  by_level.sublist("level 1").set("smoother: type", "RILUK");
  ParameterList two_ways =
      small_levels().set("smoother: pre type", "RELAXATION").set("smoother: post type", "RILUK");
  two_ways.sublist("smoother: pre params").set("relaxation: type", "Gauss-Seidel");
  for (const auto& list :
       {with(small_levels(), "cycle type", "W"),
        with(small_levels(), "transpose: use implicit", true),
        with(small_levels(), "multigrid algorithm", "unsmoothed"),
        with(small_levels(), "smoother: pre or post", "post"),
        with(small_levels(), "smoother: pre or post", "pre"),
        with(small_levels(), "coarse: type", "RELAXATION"),
        with(small_levels(), "sa: damping factor", 1.1),
        with(small_levels(), "sa: max eigenvalue", 1.8),
        with(small_levels(), "sa: eigenvalue estimate num iterations", 4),
        with(small_levels(), "rap: triple product", true),
        with(small_levels(), "fuse prolongation and update", true),
        with(chebyshev(), "sa: calculate eigenvalue estimate", true), by_level, two_ways})
    expect_all_by_spalier(expect_same(a, list));
  expect_same(a, with(with(small_levels(), "max levels", 1), "coarse: type", "RILUK"));
}

TEST(MueLuDropIn, TheFactoriesThatMueLuTakesOnAGpuAgree) {
  for (auto list :
       {small_levels(), chebyshev(), with(small_levels(), "aggregation: drop tol", 0.21)}) {
    list.set("use kokkos refactor", true).set("aggregation: deterministic", true);
    list.set("max levels", 3).set("reuse: type", "RP");
    const auto a = grid_matrix();
    const Multigrid reference = theirs(a, list);
    const Multigrid fast = ours(a, list);
    expect_all_by_spalier(fast);
    expect_same_cycles(reference, fast);
    refill(*a, grid(0, 1));
    MueLu::ReuseTpetraPreconditioner(a, *reference);
    reuse_muelu_preconditioner(a, *fast);
    expect_same_cycles(reference, fast);
  }
}

TEST(MueLuDropIn, StoredZerosAndFixedRowsGiveMueLusAggregates) {
  const auto a =
      grid_matrix([](Global i, Global j) { return std::abs(i - j) == 40 ? 1 : grid()(i, j); });
  refill(*a, [](Global i, Global j) {
    return i % 17 == 0 || j % 17 == 0 ? (i == j ? 1 : 0) : grid()(i, j);
  });
  expect_all_by_spalier(expect_same(a, small_levels()));
}

void expect_same_on_elasticity(ParameterList list) {
  const ModelProblem problem = ModelProblem::named("elasticity-7");
  list.set("number of equations", 3).set("max levels", 3);
  list.sublist("user data").set("Nullspace", problem.near_null_space);
  const Multigrid fast = ours(problem.matrix, list);
  expect_all_by_spalier(fast);
  const Vectors b = vectors_of(fast->getDomainMap(), 2, 1);
  Vectors expected(b, Teuchos::Copy);
  Vectors found(b, Teuchos::Copy);
  theirs(problem.matrix, list)->apply(b, expected);
  fast->apply(b, found);
  expect_close(found, expected, 1e-8);
}

TEST(MueLuDropIn, ElasticityWithRigidModesAgrees) {
  expect_same_on_elasticity(small_levels());
  expect_same_on_elasticity(with(small_levels(), "transpose: use implicit", true));
}

TEST(MueLuDropIn, DroppingWeakConnectionsAgrees) {
  const ParameterList list =
      with(with(small_levels(), "aggregation: drop tol", 0.21), "max levels", 3);
  try {
    theirs(grid_matrix(), list);
  } catch (const MueLu::Exceptions::RuntimeError&) {
    if (detail::is_cpu<Crs::execution_space>) throw;
    GTEST_SKIP() << "this MueLu's factories for the host cannot filter a matrix in a GPU's memory";
  }
  expect_all_by_spalier(expect_same(grid_matrix(), list));
  expect_same_on_elasticity(with(small_levels(), "aggregation: drop tol", 0.06));
}

TEST(MueLuDropIn, RepartitioningAgrees) {
  const ModelProblem problem{grid_matrix()};
  ParameterList list = small_levels();
  list.set("repartition: enable", true)
      .set("repartition: start level", 1)
      .set("repartition: min rows per proc", 30);
  list.sublist("user data").set("Coordinates", problem.vectors(2, [](Global row, int axis) {
    return static_cast<double>(axis == 0 ? row % grid_side : row / grid_side);
  }));
  for (const bool moves_transfers : {false, true})
    expect_all_by_spalier(
        expect_same(problem.matrix, with(list, "repartition: rebalance P and R", moves_transfers)));
}

TEST(MueLuDropIn, TheUsersOwnLevelOutlastsAReuse) {
  const auto a = grid_matrix();
  const Multigrid other = theirs(a, with(small_levels(), "sa: damping factor", 0.5));
  ParameterList list = with(small_levels(), "max levels", 2);
  for (const char* name : {"A", "P", "R"})
    list.sublist("level 1").set(name,
                                other->GetHierarchy()->GetLevel(1)->Get<RCP<Types::Matrix>>(name));
  const Multigrid reference = theirs(a, list);
  const Multigrid fast = muelu_preconditioner<double, int, Global, Crs::node_type>(a, list);
  expect_same_cycles(reference, fast);
  refill(*a, grid(0, 1));
  MueLu::ReuseTpetraPreconditioner(a, *reference);
  reuse_muelu_preconditioner<double, int, Global, Crs::node_type>(a, *fast);
  expect_same_cycles(reference, fast);
  EXPECT_EQ(Types::crs_in(&matrix_on(fast, 1, "P")), Types::crs_in(&matrix_on(other, 1, "P")));
}

TEST(MueLuDropIn, AListOfFactoriesAgrees) {
  const auto list = Teuchos::getParametersFromXmlString(R"(<ParameterList>
    <ParameterList name="Factories">
      <ParameterList name="prolongator">
        <Parameter name="factory" type="string" value="SaPFactory"/>
        <Parameter name="sa: damping factor" type="double" value="1.2"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="Hierarchy">
      <Parameter name="verbosity" type="string" value="None"/>
      <Parameter name="coarse: max size" type="int" value="10"/>
      <Parameter name="use kokkos refactor" type="bool" value="false"/>
      <ParameterList name="All"><Parameter name="P" type="string" value="prolongator"/></ParameterList>
    </ParameterList></ParameterList>)");
  expect_all_by_spalier(expect_same(grid_matrix(), *list));
}

TEST(MueLuDropIn, WhatSpalierLacksStaysWithTrilinosAndIsNamed) {
  const auto a = grid_matrix(grid(0.5));
  const std::pair<ParameterList, const char*> cases[] = {
      {smoothing_by("ILUT"), "the smoother ILUT stays"},
      {smoothing_by("RELAXATION", ParameterList().set("relaxation: use l1", true)),
       "relaxation: use l1"},
      {with(chebyshev(), "smoother: params",
            ParameterList(chebyshev().sublist("smoother: params"))
                .set("chebyshev: min diagonal value", 5.5)),
       "on level 0, the smoother CHEBYSHEV stays"},
      {with(small_levels(), "sa: use rowsumabs diagonal scaling", true),
       "the smoothing of P stays"},
      {with(small_levels(), "rap: fix zero diagonals", true), "R A P stays"},
      {with(small_levels(), "problem: symmetric", false), "the smoothing of R stays"},
      {with(small_levels(), "reuse: type", "full"), "on level 0, the smoother RELAXATION stays"},
      {ParameterList()
           .set("parameterlist: syntax", "ml")
           .set("ML output", 0)
           .set("coarse: type", "Amesos-KLU")
           .set("max levels", 1),  // with threads, MueLu 16 refuses ML's aggregation
       "parameterlist: syntax"}};
  for (const auto& [list, cause] : cases) EXPECT_TRUE(says(*expect_same(a, list), cause));
}

TEST(MueLuDropIn, EachKindOfReuseAgreesAfterNewValues) {
  for (const auto& smoothing : {small_levels(), chebyshev()}) {
    for (const char* kind : {"none", "S", "tP", "RP", "RAP", "full"}) {
      SCOPED_TRACE(kind);
      auto a = grid_matrix();
      const Multigrid reference = theirs(a, with(smoothing, "reuse: type", kind));
      const Multigrid fast = ours(a, with(smoothing, "reuse: type", kind));
      for (const int seed : {1, 2, 3}) {
        if (seed == 2) a = grid_matrix();
        refill(*a, grid(0, seed));
        MueLu::ReuseTpetraPreconditioner(a, *reference);
        // MueLu's own call must serve too.
        seed == 3 ? MueLu::ReuseTpetraPreconditioner(a, *fast)
                  : reuse_muelu_preconditioner(a, *fast);
        expect_same_cycles(reference, fast);
      }
    }
  }
}

TEST(MueLuDropIn, AReuseKeepsItsPlansOnlyForTheSamePattern) {
  const ParameterList list = with(small_levels(), "reuse: type", "RP");
  const auto a = grid_matrix();
  const Multigrid fast = ours(a, list);
  const auto wider =
      grid_matrix([](Global i, Global j) { return std::abs(i - j) == 40 ? 0.1 : grid()(i, j); });
  reuse_muelu_preconditioner(wider, *fast);
  // The coarse matrix is R A P for the new A, whatever MueLu's own reuse would make of a new
  // pattern.
  const auto p = Types::crs_in(&matrix_on(fast, 1, "P"));
  const Vectors x = vectors_of(p->getDomainMap(), 1, 1);
  Vectors fine(p->getRangeMap(), 2);
  Vectors expected(p->getDomainMap(), 1);
  Vectors found(p->getDomainMap(), 1);
  p->apply(x, *fine.getVectorNonConst(0));
  wider->apply(*fine.getVector(0), *fine.getVectorNonConst(1));
  p->apply(*fine.getVector(1), expected, Teuchos::TRANS);
  Types::crs_in(&matrix_on(fast, 1, "A"))->apply(x, found);
  expect_close(found, expected);
}

TEST(MueLuDropIn, AReuseLeavesTheMatricesThatTheCallerHolds) {
  const auto a = grid_matrix();
  const Multigrid fast = ours(a, with(small_levels(), "reuse: type", "tP"));
  int seed = 0;
  for (const char* name : {"A", "P"}) {
    const auto held = Types::crs_in(&matrix_on(fast, 1, name));
    const auto before = entries_in_row_views(*held, held->getRowMap());
    refill(*a, grid(0, ++seed));
    reuse_muelu_preconditioner(a, *fast);
    EXPECT_EQ(entries_in_row_views(*held, held->getRowMap()), before) << name;
  }
}

TEST(MueLuDropIn, AsASolverItSolvesTheSystemAsItIsNow) {
  for (const auto& list : {small_levels(), chebyshev()}) {
    const auto a = grid_matrix();
    const Multigrid fast = ours(a, list);
    refill(*a, [](Global i, Global j) { return 1.1 * grid()(i, j); });
    const Vectors expected = vectors_of(a->getRowMap(), 1, 1);
    const auto b = rcp(new Vectors(a->getRowMap(), 1));
    const auto x = rcp(new Vectors(a->getRowMap(), 1));
    a->apply(expected, *b);
    fast->apply(*b, *x);
    fast->GetHierarchy()->Iterate(*Xpetra::toXpetra(b), *Xpetra::toXpetra(x), 60);
    expect_close(*x, expected, 1e-9);
  }
}

TEST(MueLuDropIn, MistakesThrowOnAllRanks) {
  const auto a = grid_matrix();
  refill(*a, [](Global i, Global j) { return i == j && i == grid_rows - 1 ? 0 : grid()(i, j); });
  EXPECT_TRUE(throws(ErrorCode::singular, detail::join("rank ", last_rank()),
                     [&] { ours(a, small_levels()); }));
  a->resumeFill();
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "fill complete", [&] { ours(a, small_levels()); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "null", [&] { muelu_preconditioner(RCP<Crs>()); }));
}

}  // namespace
}  // namespace spalier::test::muelu
