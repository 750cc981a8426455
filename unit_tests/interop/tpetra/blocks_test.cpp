// accelerate on a BlockCrsMatrix, against a CrsMatrix with the same entries.
#include "comparisons.hpp"

namespace spalier::test::blocks {
namespace {

using Blocks = Tpetra::BlockCrsMatrix<>;
constexpr int side = 3;

Entries entries_with(int seed) {
  return [=](Global i, Global j) {
    return uneven_entry(i / side, j / side) == 0 ? 0.0
                                                 : static_cast<double>(1 + (i + 3 * j + seed) % 7);
  };
}

void fill(Blocks& a, const Entries& value) {
  for (const auto& stored : entries_in_row_views(*square_matrix(), map_of(23))) {
    const auto [row, column] = stored.first;
    const int local_column = a.getColMap()->getLocalElement(column);
    const auto block =
        a.getLocalBlockHostNonConst(a.getRowMap()->getLocalElement(row), local_column);
    for (int k = 0; k < side * side; ++k)
      block(k / side, k % side) = value(row * side + k / side, column * side + k % side);
  }
}

Teuchos::RCP<Crs> like(const Blocks& a, const Entries& value) {
  const Map map = rcp(new Tpetra::Map<>(*a.getDomainMap()));
  return matrix_of(map, map, map, value);
}

TEST(AcceleratedBlocks, MultiplyInEveryModeWithTheLiveValues) {
  const auto a = rcp(new Blocks(*square_matrix()->getCrsGraph(), side));
  fill(*a, entries_with(0));
  const auto fast = accelerate(a);
  expect_same_products(*like(*a, entries_with(0)), *fast);
  fill(*a, entries_with(1));
  expect_same_products(*like(*a, entries_with(1)), *fast);
  fill(*fast, entries_with(2));
  const Vectors x = vectors_of(a->getDomainMap(), 2, 1);
  Vectors expected(a->getRangeMap(), 2);
  Vectors found(a->getRangeMap(), 2);
  like(*a, entries_with(2))->apply(x, expected);
  a->apply(x, found);
  EXPECT_EQ(entries_of(found), entries_of(expected));
}

TEST(AcceleratedBlocks, RefuseTheOldProductAfterAnAssignment) {
  const auto a = rcp(new Blocks(*square_matrix()->getCrsGraph(), side));
  const auto fast = accelerate(a);
  const Blocks other(*square_matrix(banded_entry)->getCrsGraph(), side);
  *a = other;
  Vectors x(fast->getDomainMap(), 1);
  EXPECT_TRUE(throws(ErrorCode::invalid_value, "assigned", [&] { fast->apply(x, x); }));
}

}  // namespace
}  // namespace spalier::test::blocks
