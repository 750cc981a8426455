// With live values, an accelerated matrix prepares its source's pattern once, and never multiplies
// by an old one.
#include "comparisons.hpp"

#include <cstring>

namespace spalier::test {
namespace {

using Graph = Crs::crs_graph_type;
using Offsets = Crs::local_graph_device_type::row_map_type::non_const_type;
using Indices = Crs::local_graph_device_type::entries_type::non_const_type;
using Values = Crs::local_matrix_device_type::values_type;

constexpr int global_rows = 24;

/// Each row has one entry, `shift` columns after the diagonal, in this rank's own block. So all
/// shifts give arrays of one size.
int shifted_column(const Map& map, int row, int shift) {
  return (row + shift) % (map->getMaxLocalIndex() + 1);
}

void write_shift(const Map& map, const Indices& indices, int shift) {
  const auto host = Kokkos::create_mirror(indices);
  for (int i = 0; i <= map->getMaxLocalIndex(); ++i) host(i) = shifted_column(map, i, shift);
  Kokkos::deep_copy(indices, host);
}

Graph shift_graph(const Map& map, int shift) {
  Graph graph(map, map, 1);
  for (int i = 0; i <= map->getMaxLocalIndex(); ++i) {
    const int column = shifted_column(map, i, shift);
    graph.insertLocalIndices(i, 1, &column);
  }
  graph.fillComplete();
  return graph;
}

Teuchos::RCP<Crs> twos_on(const Teuchos::RCP<const Graph>& graph) {
  const auto a = rcp(new Crs(graph));
  a->setAllToScalar(2);
  a->fillComplete();
  return a;
}

auto accelerate_live(const Teuchos::RCP<Crs>& a) {
  Options options;
  options.live_values = true;
  return accelerate(a, options);
}

class Pattern : public testing::Test {
 protected:
  void SetUp() override {
    preparations = 0;
    Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) {
      if (std::strcmp(name, "spalier::prepare") == 0) ++preparations;
    });
  }

  void TearDown() override { Kokkos::Tools::Experimental::set_push_region_callback(nullptr); }

  static void apply_once(const Crs& a, int columns = 1) {
    Vectors y(a.getRangeMap(), columns);
    a.apply(vectors_of(a.getDomainMap(), columns, 1), y);
  }

  Teuchos::RCP<Crs> shift_matrix(int shift) const {
    return twos_on(rcp(new Graph(shift_graph(map_, shift))));
  }

  /// Gives `a` its arrays by setAllValues, and returns its indices.
  Indices set_shift(Crs& a, int shift) const {
    const int rows = map_->getMaxLocalIndex() + 1;
    const Offsets offsets("offsets", rows + 1);
    const auto host = Kokkos::create_mirror(offsets);
    for (int i = 0; i <= rows; ++i) host(i) = i;
    Kokkos::deep_copy(offsets, host);
    const Indices indices("indices", rows);
    write_shift(map_, indices, shift);
    const Values values("values", rows);
    Kokkos::deep_copy(values, 2);
    a.setAllValues(offsets, indices, values);
    a.expertStaticFillComplete(map_, map_);
    return indices;
  }

  static inline int preparations = 0;
  Map map_ = map_of(global_rows);
};

TEST_F(Pattern, IsReadInEachProductByDefault) {
  const auto a = shift_matrix(0);
  const auto fast = accelerate(a);
  for (int shift = 0; shift < 3; ++shift) {
    write_shift(map_, a->getLocalMatrixDevice().graph.entries, shift);
    expect_same_products(*shift_matrix(shift), *fast);
  }
  EXPECT_EQ(preparations, 0);
}

TEST_F(Pattern, IsPreparedByTheFirstProductWithOneColumn) {
  const auto fast = accelerate_live(square_matrix());
  apply_once(*fast, 4);
  EXPECT_EQ(preparations, 0);
  apply_once(*fast);
  apply_once(*fast);
  EXPECT_EQ(preparations, 1);
}

TEST_F(Pattern, IsNotPreparedForANamedAlgorithmOrWhileItMayGrow) {
  Options options;
  options.live_values = true;
  options.algorithm = "row-groups";
  apply_once(*accelerate(square_matrix(), options));
  apply_once(*accelerate_live(growing_matrix()));
  EXPECT_EQ(preparations, 0);
}

TEST_F(Pattern, OutlastsNewValuesWhereverTheyLie) {
  const auto a = square_matrix();
  const auto fast = accelerate_live(a);
  expect_same_products(*a, *fast);
  const int before = preparations;
  refill_with(*a, 3);
  fast->update_values();
  expect_same_products(*filled_with(3), *fast);
  *a = *twos_on(a->getCrsGraph());
  expect_same_products(*filled_with(2), *fast);
  *a = *filled_with(4);
  expect_same_products(*filled_with(4), *fast);
  EXPECT_EQ(preparations, before);
}

TEST_F(Pattern, IsPreparedForEachOfTwoAcceleratedMatrices) {
  const auto a = square_matrix();
  const Teuchos::RCP<Crs> both[] = {accelerate_live(a), accelerate_live(a)};
  for (int k = 0; k < 4; ++k) apply_once(*both[k % 2]);
  EXPECT_EQ(preparations, 2);
}

TEST_F(Pattern, FollowsNewGraphsOfTheSameSize) {
  const auto a = shift_matrix(0);
  const auto fast = accelerate_live(a);
  for (int shift = 1; shift < 6; ++shift) {
    *a = *shift_matrix(shift + 6);
    *a = *shift_matrix(shift);
    expect_same_products(*shift_matrix(shift), *fast);
  }
  EXPECT_GE(preparations, 5);
}

TEST_F(Pattern, FollowsAGraphThatIsBuiltAnewInPlace) {
  const auto graph = rcp(new Graph(shift_graph(map_, 0)));
  const auto fast = accelerate_live(twos_on(graph));
  for (int shift = 1; shift < 6; ++shift) {
    *graph = Graph(map_, map_, 1);  // the next arrays may get the addresses of the last
    *graph = shift_graph(map_, shift);
    expect_same_products(*shift_matrix(shift), *fast);
  }
  EXPECT_GE(preparations, 5);
}

TEST_F(Pattern, FollowsColumnsThatAreReindexedTwiceBetweenProducts) {
  const auto a = square_matrix();
  const auto fast = accelerate_live(a);
  const auto reindex = [&](int shift) {
    std::vector<Global> columns(23);
    for (int j = 0; j < 23; ++j) columns[j] = (j + shift) % 23;
    a->resumeFill();
    a->reindexColumns(
        nullptr, rcp(new Tpetra::Map<>(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                                       Teuchos::arrayViewFromVector(columns), 0, a->getComm())));
    a->fillComplete();
  };
  for (int shift = 1; shift < 6; ++shift) {
    reindex(shift + 6);
    reindex(shift);
    expect_same_products(*square_matrix(), *fast);
  }
}

TEST_F(Pattern, FollowsSetAllValues) {
  const auto a = shift_matrix(0);
  const auto fast = accelerate_live(a);
  for (int shift = 1; shift < 4; ++shift) {
    *a = Crs(map_, map_, 0);
    set_shift(*a, shift);
    expect_same_products(*shift_matrix(shift), *fast);
  }
  EXPECT_GE(preparations, 3);
}

TEST_F(Pattern, FollowsWritesToIndicesThatTheCallerHasKept) {
  const auto a = rcp(new Crs(map_, map_, 0));
  const Indices kept = set_shift(*a, 0);
  const auto fast = accelerate_live(a);
  for (int shift = 1; shift < 4; ++shift) {
    write_shift(map_, kept, shift);
    expect_same_products(*shift_matrix(shift), *fast);
  }
  EXPECT_EQ(preparations, 0);
}

TEST_F(Pattern, IsCheckedAfterAViewOfItWasSeenOrAfterAnUpdate) {
  const auto a = shift_matrix(0);
  const auto fast = accelerate_live(a);
  expect_same_products(*a, *fast);
  {
    const Indices kept = a->getLocalMatrixDevice().graph.entries;
    write_shift(map_, kept, 1);
    expect_same_products(*shift_matrix(1), *fast);
    write_shift(map_, kept, 2);
  }
  expect_same_products(*shift_matrix(2), *fast);
  write_shift(map_, a->getLocalMatrixDevice().graph.entries, 3);
  fast->update_values();
  expect_same_products(*shift_matrix(3), *fast);
}

TEST_F(Pattern, FollowsRowsThatAreSortedInPlace) {
  const auto a = matrix_of(map_, map_, map_, banded_entry);
  const auto reverse_rows = [&] {
    const auto local = a->getLocalMatrixHost();
    for (int i = 0; i < local.numRows(); ++i) {
      const auto first = local.graph.row_map(i);
      const auto last = local.graph.row_map(i + 1);
      std::reverse(local.graph.entries.data() + first, local.graph.entries.data() + last);
      std::reverse(local.values.data() + first, local.values.data() + last);
    }
  };
  reverse_rows();
  const auto fast = accelerate_live(a);
  for (int round = 0; round < 2; ++round) {
    expect_same_products(*matrix_of(map_, map_, map_, banded_entry), *fast);
    reverse_rows();
  }
}

TEST_F(Pattern, HoldsNoViewOfTheValuesOrTheIndices) {
  const auto a = square_matrix();
  const auto fast = accelerate_live(a);
  const auto owners = [&] {
    const auto local = a->getLocalMatrixDevice();
    return std::pair(local.values.use_count(), local.graph.entries.use_count());
  };
  const auto before = owners();
  expect_same_products(*square_matrix(), *fast);
  EXPECT_GT(preparations, 0);
  EXPECT_EQ(owners(), before);
}

}  // namespace
}  // namespace spalier::test
