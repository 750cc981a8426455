// accelerate and as_matrix, with Tpetra's own results as the reference.
#include "distributed.hpp"
#include "support/expect_error.hpp"

namespace spalier::test {
namespace {

double uneven_entry(Global i, Global j) {
  return i % 6 != 4 && (i * 5 + j * 3) % 4 == 0 ? static_cast<double>(1 + (i + 2 * j) % 5) : 0;
}

Teuchos::RCP<Crs> square_matrix() {
  const Map map = map_of(23);
  return matrix_of(map, map, map, uneven_entry);
}

void expect_same_products(const Crs& plain, const Tpetra::Operator<>& fast) {
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS, Teuchos::CONJ_TRANS}) {
    const bool flip = mode != Teuchos::NO_TRANS;
    for (const auto& [alpha, beta] : {std::pair(1, 0), {-2, 3}, {3, 1}, {0, 2}, {0, 0}}) {
      // 1 column, 5 columns, and then a scattered X, a scattered Y, and both.
      for (int form = 0; form < 5; ++form) {
        SCOPED_TRACE(detail::join("mode ", static_cast<int>(mode), ", alpha ", alpha, ", beta ",
                                  beta, ", form ", form));
        const int columns = form == 0 ? 1 : form == 1 ? 5 : 3;
        const auto operand = [&](bool on_range, bool scatter, int seed) {
          Vectors whole = vectors_of(on_range ? plain.getRangeMap() : plain.getDomainMap(),
                                     scatter ? 4 : columns, seed);
          return scatter ? scattered(whole) : whole;
        };
        const Vectors x = operand(flip, form == 2 || form == 4, 1);
        Vectors y = operand(!flip, form > 2, 2);
        // Tpetra 13.2's transposed product fails on a scattered X, so it gets copies.
        Vectors expected(y, Teuchos::Copy);
        plain.apply(Vectors(x, Teuchos::Copy), expected, mode, alpha, beta);
        if (beta == 0) y.putScalar(std::numeric_limits<double>::quiet_NaN());
        fast.apply(x, y, mode, alpha, beta);
        EXPECT_EQ(entries_of(y), entries_of(expected));
      }
    }
  }
}

TEST(Accelerate, GivesTpetrasProductsWhateverTheMaps) {
  const auto spreads = {Spread::ranges, Spread::cyclic, Spread::on_one_rank};
  Options options;
  for (const Spread rows : spreads) {
    for (const Spread domain : spreads) {
      for (const Spread range : spreads) {
        SCOPED_TRACE(testing::PrintToString(std::tuple(rows, domain, range)));
        const auto a =
            matrix_of(map_of(23, rows), map_of(17, domain), map_of(23, range), uneven_entry);
        options.with_transpose = !options.with_transpose;
        expect_same_products(*a, *accelerate(a, options));
      }
    }
  }
}

TEST(Accelerate, TakesMatricesWithoutEntriesAndReplicatedVectors) {
  const Map map = map_of(5);
  const auto empty = matrix_of(map, map, map, [](Global, Global) { return 0; });
  expect_same_products(*empty, *accelerate(empty));

  const auto a = matrix_of(map, map_of(7, Spread::replicated), map,
                           [](Global i, Global j) { return 1 + i + j; });
  const Vectors x = vectors_of(map, 2, 1);
  Vectors expected = vectors_of(a->getDomainMap(), 2, 2);
  Vectors found = vectors_of(a->getDomainMap(), 2, 2);
  a->apply(x, expected, Teuchos::TRANS, 2, 3);
  accelerate(a)->apply(x, found, Teuchos::TRANS, 2, 3);
  EXPECT_EQ(entries_of(found), entries_of(expected));
}

TEST(Accelerate, XMayBeY) {
  const Map map = map_of(8);
  const auto a = matrix_of(map, map, map,
                           [](Global i, Global j) { return i / 4 == j / 4 ? 1 + i + 2 * j : 0; });
  for (const auto mode : {Teuchos::NO_TRANS, Teuchos::TRANS}) {
    Vectors x = vectors_of(map, 2, 1);
    Vectors expected = vectors_of(map, 2, 1);
    a->apply(x, expected, mode, 2, 3);
    accelerate(a)->apply(x, x, mode, 2, 3);
    EXPECT_EQ(entries_of(x), entries_of(expected));
  }
}

TEST(Accelerate, UpdateValuesTakesInAReassembly) {
  const auto a = square_matrix();
  const auto fast = accelerate(a);
  const auto reassemble = [](Crs& matrix, double value) {
    matrix.resumeFill();
    matrix.setAllToScalar(value);
    matrix.fillComplete();
  };
  reassemble(*a, 3);
  fast->update_values();
  expect_same_products(*a, *fast);

  reassemble(*fast, 5);
  fast->update_values();
  const auto fives = square_matrix();
  reassemble(*fives, 5);
  expect_same_products(*fives, *fast);
}

TEST(Accelerate, ScalingThroughTheBaseClassReachesTheProduct) {
  const auto a = square_matrix();
  const Teuchos::RCP<Crs> fast = accelerate(square_matrix());
  const Vectors factors = vectors_of(a->getRowMap(), 1, 3);
  for (const auto& matrix : {a, fast}) {
    matrix->leftScale(*factors.getVector(0));
    matrix->rightScale(*factors.getVector(0));
  }
  expect_same_products(*a, *fast);
}

TEST(Accelerate, KeepsNoneOfTpetrasViews) {
  const auto a = square_matrix();
  const auto owners = [&] {
    const auto local = a->getLocalMatrixDevice();
    return std::pair(local.values.use_count(), local.graph.entries.use_count());
  };
  const auto with_tpetras_own_copy = [&] {
    const Crs shallow(*a);
    return owners();
  }();
  const auto fast = accelerate(a);
  Vectors x = vectors_of(a->getDomainMap(), 2, 1);
  Vectors y(a->getRangeMap(), 2);
  const int of_y = y.getLocalViewDevice(Tpetra::Access::ReadOnly).use_count();
  fast->apply(x, y);
  fast->apply(x, y, Teuchos::TRANS);
  EXPECT_EQ(owners(), with_tpetras_own_copy);
  EXPECT_EQ(y.getLocalViewDevice(Tpetra::Access::ReadOnly).use_count(), of_y);
}

TEST(Accelerate, MistakesAreNamed) {
  EXPECT_TRUE(
      throws(ErrorCode::invalid_value, "A is null", [] { accelerate(Teuchos::RCP<Crs>()); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "not fill complete",
                     [] { accelerate(rcp(new Crs(map_of(4), 1))); }));
  const auto a = square_matrix();
  Options options;
  if (own_rank() == last_rank()) options.algorithm = "none";
  EXPECT_TRUE(throws(ErrorCode::invalid_value,
                     detail::join("rank ", last_rank(), ": prepare: unknown algorithm"),
                     [&] { accelerate(a, options); }));
  Vectors y(a->getRangeMap(), 1);
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "apply: X has",
                     [&] { accelerate(a)->apply(Vectors(map_of(4), 1), y); }));
  EXPECT_TRUE(throws(ErrorCode::invalid_size, "2 columns, but Y has 1",
                     [&] { accelerate(a)->apply(Vectors(a->getDomainMap(), 2), y); }));
}

TEST(LocalPart, OfABlockMatrixMultipliesAsTpetraDoes) {
  constexpr int side = 3;
  const auto graph = square_matrix()->getCrsGraph();
  Tpetra::BlockCrsMatrix<> a(*graph, side);
  {
    const auto values = a.getValuesHostNonConst();
    for (std::size_t k = 0; k < values.size(); ++k) values(k) = static_cast<double>(k % 7);
  }
  const Vectors x = vectors_of(a.getDomainMap(), 2, 1);
  Vectors expected(a.getRangeMap(), 2);
  a.apply(x, expected);

  const Map columns =
      rcp(new Tpetra::Map<>(Tpetra::BlockMultiVector<>::makePointMap(*a.getColMap(), side)));
  Vectors found(a.getRangeMap(), 2);
  spmm(Crs::execution_space(), 1, as_matrix(a),
       vectors_of(columns, 2, 1).getLocalViewDevice(Tpetra::Access::ReadOnly), 0,
       found.getLocalViewDevice(Tpetra::Access::OverwriteAll));
  EXPECT_EQ(entries_of(found), entries_of(expected));
}

}  // namespace
}  // namespace spalier::test
