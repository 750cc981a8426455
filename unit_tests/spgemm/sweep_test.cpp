// spgemm, spadd and spmspv against the reference, over algorithms, patterns, formats and adaptors.
// The bases, the scalars and the phases are drawn from a seed.
#include "harness.hpp"
#include "support/events.hpp"
#include "support/random_patterns.hpp"

#include <spalier/ops/spgemm/algorithms.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

namespace spalier::test::spgemm_tests {
namespace {

using SparseKind = SparseCall::Kind;

struct FactorPair {
  std::string name;
  HostMatrix a;
  HostMatrix b;
};

/// So many distinct numbers from `first` on, over a stretch of `spread`, in rising order.
Integers scattered(Dice& dice, std::int64_t count, std::int64_t spread, std::int64_t first = 0) {
  std::set<std::int64_t> numbers;
  while (static_cast<std::int64_t>(numbers.size()) < std::min(count, spread))
    numbers.insert(first + dice.below(spread));
  return {numbers.begin(), numbers.end()};
}

/// Each of `counts` gives a row of the product with so many columns. It meets `ways` rows of B,
/// among which each column occurs `repeats` times. An empty row follows it.
FactorPair rows_of_sizes(const std::string& name, const Integers& counts, int ways, int repeats,
                         std::int64_t spread) {
  Dice dice(ways);
  std::vector<Integers> of_b(counts.size() * ways);
  for (std::size_t row = 0; row < counts.size(); ++row) {
    for (const std::int64_t column : scattered(dice, counts[row], spread)) {
      const int first = dice.below(ways);
      for (int k = 0; k < repeats; ++k) of_b[row * ways + (first + k) % ways].push_back(column);
    }
  }
  const auto inner = static_cast<std::int64_t>(of_b.size());
  const auto met_by = [&](std::int64_t row) {
    Integers met(row % 2 == 0 ? ways : 0);
    std::iota(met.begin(), met.end(), row / 2 * ways);
    return met;
  };
  return {name, from_rows(2 * inner / ways, inner, met_by),
          from_rows(inner, spread, [&](std::int64_t row) { return of_b[row]; })};
}

/// They sit on the borders between the accumulators, and of tables, sorts, windows and tiles: for
/// lane groups of 32, and of one.
const std::vector<FactorPair>& awkward_factors() {
  static const std::vector<FactorPair> pairs = [] {
    const Integers sizes{0,  1,  2,  3,   4,   5,   8,   9,   15,  16,  17,  31,  32,  33,
                         63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 700, 1025};
    Dice dice(1);
    const auto few_of = [&](std::int64_t rows, std::int64_t cols, int every, int most) {
      return from_rows(rows, cols, [&](std::int64_t row) {
        return scattered(dice, row % every == 0 ? dice.below(most + 1) : 0, cols);
      });
    };
    const auto band_with_strays = [](int every) {
      return from_rows(200, 200, [=](std::int64_t row) {
        return row < 190 ? Integers{row, row + 1, row + (row % every == 0 ? 9 : 5)}
                         : Integers{3, 7};
      });
    };
    return std::vector<FactorPair>{
        rows_of_sizes("one way", sizes, 1, 1, 3000),
        rows_of_sizes("as many ways as a thread merges", sizes, 8, 2, 100'000),
        rows_of_sizes("hashed", sizes, 9, 1, 1 << 22),
        rows_of_sizes("hashed, with many repeats", {7, 40, 500, 600}, 70, 20, 1 << 21),
        rows_of_sizes("narrow", sizes, 33, 3, 1100),
        rows_of_sizes("as wide as a group's bitmap", {200, 9000}, 12, 1, 32'768),
        rows_of_sizes("a team's, and dense", {9000, 3}, 5, 3, 10'000),
        rows_of_sizes("several windows", {20'000, 600}, 150, 2, 700'000),
        rows_of_sizes("a long row of A", {50, 3000}, 4500, 2, 5000),
        {"rows that are very long in both A and C",
         from_rows(
             4, 17'000,
             [&](std::int64_t row) { return scattered(dice, row == 2 ? 3 : 16'500, 17'000); }),
         from_rows(17'000, 40'000,
                   [&](std::int64_t row) {
                     return scattered(dice, row % 5000 == 1 ? 3000 : row % 3, 40'000);
                   })},
        {"a hub of A that meets short rows with some columns in common",
         from_rows(5, 17'000,
                   [&](std::int64_t row) {
                     return scattered(dice, row % 2 == 0 ? 16'500 >> row : 40, 17'000);
                   }),
         from_rows(17'000, 12'000,
                   [&](std::int64_t row) {
                     return Integers{row % 2, 2 + row % 11'000, 11'999};
                   })},
        {"a long row of A whose row of C has columns in every window",
         from_rows(2, 9000,
                   [&](std::int64_t row) { return scattered(dice, row == 1 ? 9000 : 2, 9000); }),
         from_rows(9000, 1 << 30,
                   [&](std::int64_t row) {
                     return row % 2 == 0 ? Integers{7} : scattered(dice, 2, 1 << 30);
                   })},
        {"an inner size far beyond the entries",
         from_rows(3, 300'000,
                   [](std::int64_t row) {
                     return Integers{row, 5, 299'999};
                   }),
         from_rows(
             300'000, 4,
             [](std::int64_t row) { return row % 99'999 < 3 ? Integers{row % 4} : Integers{}; })},
        rows_of_sizes("far wider than it has entries", {3, 40, 600}, 10, 2, (1LL << 31) - 2),
        rows_of_sizes("several lists", {15'000}, 20, 2, 1 << 26),
        {"a cluster among far columns", from_dense({{1, 1, 1}}),
         from_rows(3, 1 << 27,
                   [&](std::int64_t row) {
                     return row == 1 ? scattered(dice, 9000, 20'000, 1 << 26)
                                     : scattered(dice, 1000, 1 << 27);
                   })},
        {"a stencil", stencil(7), stencil(7)},
        {"a stencil times rows that are not alike", stencil(5), few_of(125, 60, 1, 2)},
        {"bands with a few stray entries", band_with_strays(31), band_with_strays(17)},
        {"groups of columns far apart", few_of(30, 20, 1, 3),
         from_rows(20, 130000,
                   [](std::int64_t row) {
                     return row % 2 == 0 ? Integers{row % 3} : Integers{129990 + row % 3};
                   })},
        {"a stencil of blocks", stencil(4, 3), stencil(4, 3)},
        {"mostly empty rows", few_of(3000, 500, 97, 12), few_of(500, 400, 3, 30)},
        {"no product", few_of(40, 1, 1, 1),
         from_rows(1, 9, [](std::int64_t) { return Integers{}; })},
        {"only empty rows are met", from_dense({{1, 0}, {1, 0}}), from_dense({{0, 0}, {1, 1}})},
        {"no rows", few_of(0, 5, 1, 1), few_of(5, 4, 1, 3)},
        {"no inner size", few_of(5, 0, 1, 0), few_of(0, 4, 1, 3)},
        {"no columns", few_of(5, 4, 1, 3), few_of(4, 0, 1, 0)}};
  }();
  return pairs;
}

/// A block for each entry.
HostMatrix in_blocks(const HostMatrix& graph, std::int64_t height, std::int64_t width) {
  return from_rows(graph.rows * height, graph.cols * width, [&](std::int64_t row) {
    Integers columns;
    for (std::int64_t k = graph.offsets[row / height]; k < graph.offsets[row / height + 1]; ++k) {
      for (std::int64_t j = 0; j < width; ++j) columns.push_back(graph.indices[k] * width + j);
    }
    return columns;
  });
}

class SparseSweep : public OnEach<Harness> {
 protected:
  static std::vector<std::string> algorithms(bool with_vendor) {
    std::vector<std::string> names =
        algorithm_names(detail::spgemm::algorithms::table, harness().is_cpu);
    if (!with_vendor || harness().vendor == nullptr) return names;
    for (const auto& algorithm : harness().vendor->spgemm_algorithms)
      names.emplace_back(algorithm.name);
    return names;
  }

  /// By default it is CSR, and one in four has spare slots.
  SparseTerm term(HostMatrix a, bool is_first, std::optional<Storage> storage = {},
                  Adaptation adaptation = {}) {
    if (!storage) storage = {Format::csr, {}, dice_.below(4) == 0};
    a.values = whole_numbers(a.indices.size(),
                             is_first ? harness().complex_matrix : harness().complex_vectors,
                             1 + dice_.below(1000));
    return {store(a, *storage), adaptation, static_cast<Base>(dice_.below(2))};
  }

  /// Unsorted and with repeats, if `is_untidy`.
  HostMatrix drawn(std::int64_t rows, std::int64_t cols, int most, bool is_untidy) {
    return from_rows(rows, cols, [&](std::int64_t /*row*/) {
      Integers columns = scattered(dice_, dice_.below(most + 1), cols);
      if (is_untidy && !columns.empty()) columns.push_back(dice_.among(columns));
      if (is_untidy) std::reverse(columns.begin(), columns.end());
      return columns;
    });
  }

  SparseCall call_of(SparseKind kind, std::vector<SparseTerm> terms) {
    const Number odd = harness().complex_vectors ? Number(0, 2) : Number(0.5);
    return {kind, std::move(terms), dice_.among<Number>({1, -2, odd}),
            dice_.among<Number>({1, 3, odd})};
  }

  static void expect_result(const SparseCall& call, const HostStored& expected) {
    const HostStored found = harness().run(call);
    ASSERT_EQ(std::tuple(found.rows, found.cols), std::tuple(expected.rows, expected.cols)) << call;
    ASSERT_TRUE(found.offsets == expected.offsets) << call;
    ASSERT_TRUE(found.indices == expected.indices) << call;
    ASSERT_TRUE(are_equal(found.values, expected.values, harness().as_y)) << call;
  }

  /// With each algorithm, at once and in two phases.
  void expect_every_way(SparseCall call, bool with_vendor = true) {
    const HostStored expected = reference_result(call);
    const bool has_phases = call.kind == SparseKind::product || call.kind == SparseKind::sum;
    const std::vector<std::string> names =
        call.kind == SparseKind::vector
            ? std::vector<std::string>{""}
            : algorithms(with_vendor && call.kind == SparseKind::product);
    int ran_out = 0;
    for (const std::string& algorithm : names) {
      const bool is_vendor = names_vendor(algorithm);
      for (const bool second : {false, true}) {
        if (second && is_vendor) continue;
        call.planned = second && has_phases;
        call.options.algorithm = algorithm;
        call.options.reproducible = second;
        call.options.base = static_cast<Base>(dice_.below(2));
        call.scalars_in_views = dice_.toss();
        try {
          expect_result(call, expected);
        } catch (const Error& error) {
          // Each of cuSPARSE's algorithms runs out on some patterns.
          if (!is_vendor || error.code() != ErrorCode::out_of_memory) throw;
          ++ran_out;
        }
      }
    }
    if (ran_out == 0) return;
    call.options = {Backend::vendor, ""};
    call.planned = false;
    EXPECT_NO_THROW(expect_result(call, expected)) << call;
  }

  /// Some of a product's entries, and others.
  HostMatrix mask_of(const HostStored& product, bool is_untidy) {
    return from_rows(product.rows, product.cols, [&](std::int64_t row) {
      std::set<std::int64_t> columns;
      for (std::int64_t k = product.offsets[row]; k < product.offsets[row + 1] && row % 5 != 4;
           ++k) {
        if (dice_.toss()) columns.insert(product.indices[k]);
      }
      for (const std::int64_t column : scattered(dice_, dice_.below(3), product.cols))
        columns.insert(column);
      Integers listed(columns.begin(), columns.end());
      if (is_untidy && !listed.empty()) listed.push_back(listed[0]);
      return listed;
    });
  }

  /// Each row has from `fewest` to `most` columns, near where a grid's would lie. Every 97th has
  /// none, and the one after it half as many again.
  HostMatrix banded(std::int64_t rows, std::int64_t cols, int fewest, int most, int band) {
    return from_rows(rows, cols, [&](std::int64_t row) {
      const std::int64_t count =
          row % 97 == 1 ? most + most / 2 : fewest + dice_.below(most - fewest + 1);
      return scattered(dice_, row % 97 == 0 ? 0 : count, band, row * (cols - band) / rows);
    });
  }

  /// Checks the product in every way, and that these kernels or arrays had a part in it.
  void expect_product_by(const HostMatrix& a, const HostMatrix& b,
                         const std::vector<std::string>& names) {
    Events seen = watch([&] {
      expect_every_way(call_of(SparseKind::product, {term(a, true), term(b, false)}), false);
    });
    // Wider types fit shorter rows in scratch, and so may take other kernels.
    // A simulated wavefront's launches do not pass through Kokkos.
    const std::string& on = harness().name;
    if (on.find("double") == std::string::npos || on.find("Wavefront") != std::string::npos) return;
    seen.kernels.insert(seen.kernels.end(), seen.allocations.begin(), seen.allocations.end());
    for (const std::string& name : names)
      EXPECT_GT(std::count(seen.kernels.begin(), seen.kernels.end(), "spalier::spgemm::" + name), 0)
          << name;
  }

  Dice dice_{1};
};

LABELLED_TEST_P(SparseSweep, EveryPatternGivesTheExactProduct, "lengthy") {
  for (const FactorPair& pair : awkward_factors()) {
    SCOPED_TRACE(pair.name);
    expect_every_way(call_of(SparseKind::product, {term(pair.a, true), term(pair.b, false)}));
  }
}

LABELLED_TEST_P(SparseSweep, EveryPatternGivesTheExactProductOnAMaskAndWithAnAddend,
                "slow lengthy") {
  for (const FactorPair& pair : awkward_factors()) {
    SCOPED_TRACE(pair.name);
    SparseCall call = call_of(SparseKind::product, {term(pair.a, true), term(pair.b, false)});
    call.terms.push_back(term(mask_of(reference_result(call), dice_.below(3) == 0), false));
    expect_every_way(call, pair.b.indices.size() < 5000);
    call.kind = SparseKind::masked;
    expect_every_way(call);
  }
}

TEST_P(SparseSweep, AMaskOfShortRowsMeetsAHub) {
  const HostMatrix a = star(1500, 700);
  for (const bool is_untidy : {false, true}) {
    const HostMatrix mask = drawn(1500, 1500, 4, is_untidy);
    expect_every_way(
        call_of(SparseKind::masked, {term(a, true), term(a, false), term(mask, false)}));
  }
}

LABELLED_TEST_P(SparseSweep, EveryPatternGivesTheExactSumAndProductWithAVector, "lengthy") {
  for (const FactorPair& pair : awkward_factors()) {
    SCOPED_TRACE(pair.name);
    const HostMatrix& b = pair.b;
    expect_every_way(
        call_of(SparseKind::sum, {term(b, true), term(mask_of(csr(b), dice_.toss()), false)}));
    Integers named = scattered(dice_, b.rows / 2 + 1, b.rows);
    if (dice_.toss()) std::reverse(named.begin(), named.end());
    if (b.cols > 1 << 20) continue;  // the reference would list its columns
    expect_every_way(
        call_of(SparseKind::vector,
                {term(b, true, {}, {Op::transposed}),
                 term(from_rows(1, b.rows, [&](std::int64_t) { return named; }), false)}));
  }
}

LABELLED_TEST_P(SparseSweep, EveryFormatTakesEveryAdaptor, "threads") {
  const std::size_t formats = harness().takes_formats() ? std::size(all_formats) : 1;
  for (std::size_t turn = 0; turn < 4 * 4 * formats; ++turn) {
    const std::size_t first = turn % formats;
    const bool triangles =
        harness().takes_formats() && first % 2 == 0 && first < 4 && turn % 3 == 0;
    const auto operand = [&](std::size_t place, Op op, std::int64_t rows, std::int64_t cols) {
      const Format format = all_formats[(first + place) % formats];
      const Block block = format == Format::bsr ? Block{2, 3, dice_.toss()} : Block{};
      Adaptation adaptation{op};
      if (triangles) adaptation.triangle = {dice_.toss(), static_cast<Diagonal>(dice_.below(3))};
      if (triangles) rows = 12, cols = 18;
      if (flips(op)) std::swap(rows, cols);
      return term(drawn(rows / block.height, cols / block.width, 5, dice_.toss()), place == 0,
                  Storage{format, block, dice_.toss()}, adaptation);
    };
    const Op of_a = all_ops[turn / formats % 4];
    const Op of_b = all_ops[turn / formats / 4];
    const SparseTerm a = operand(0, of_a, 12, 18);
    const SparseTerm b = operand(1, of_b, 18, 24);
    const std::int64_t inner = triangles ? 12 : 18;
    const bool with_vendor = turn % 7 == 0;
    expect_every_way(call_of(SparseKind::product, {a, b}), with_vendor);
    expect_every_way(
        call_of(SparseKind::product, {a, b, operand(2, all_ops[dice_.below(4)], 12, 24)}),
        with_vendor);
    expect_every_way(call_of(SparseKind::masked,
                             {a, b, term(drawn(12, triangles ? 12 : 24, 9, dice_.toss()), false)}));
    expect_every_way(call_of(SparseKind::sum, {a, operand(1, of_b, 12, 18)}));
    expect_every_way(call_of(SparseKind::vector, {a, term(drawn(1, inner, 9, false), false)}));
  }
}

TEST_P(SparseSweep, AScalarOfZeroReadsNoValueAndKeepsThePattern) {
  const auto spoilt = [](SparseTerm of) {
    std::fill(of.stored.values.begin(), of.stored.values.end(), nan);
    return of;
  };
  const SparseTerm a = term(drawn(20, 20, 12, false), true);
  const SparseTerm b = term(drawn(20, 20, 5, true), false);
  const SparseTerm d = term(drawn(20, 20, 5, false), false);
  for (const SparseKind kind : {SparseKind::product, SparseKind::masked}) {
    expect_every_way({kind, {spoilt(a), spoilt(b), d}, 0, 2});
    expect_every_way({kind, {a, b, spoilt(d)}, 2, 0});
    expect_every_way({kind, {a, b, spoilt(b)}, 2, 0});
  }
  expect_every_way({SparseKind::sum, {spoilt(a), b}, 0, 2});
  expect_every_way({SparseKind::sum, {a, spoilt(b)}, 2, 0});
  expect_every_way(
      {SparseKind::vector, {spoilt(a), spoilt(term(from_dense({Numbers(20, 1)}), false))}, 0});
}

TEST_P(SparseSweep, ANanReachesOnlyTheEntriesThatItIsATermOf) {
  for (const std::size_t which : {0, 1}) {
    SparseCall call{SparseKind::product,
                    {term(drawn(40, 30, 14, false), true), term(drawn(30, 90, 9, false), false)}};
    Numbers& values = call.terms[which].stored.values;
    for (std::size_t k = 0; k < values.size(); k += 41) values[k] = nan;
    expect_every_way(call);
    call.terms.push_back(term(drawn(40, 90, 30, false), false));
    call.kind = SparseKind::masked;
    expect_every_way(call);
  }
}

LABELLED_TEST_P(SparseSweep, AReproducibleProductHasTheSameBitsOnEveryRunAndInBothPhases,
                "lengthy") {
  SparseCall call{SparseKind::product,
                  {term(drawn(150, 200, 120, false), true), term(drawn(200, 60, 9, false), false)}};
  for (SparseTerm& factor : call.terms) {
    factor.stored.values = rough_numbers(factor.stored.values.size(), false, 1);
    for (Number& value : factor.stored.values) value /= 3;
  }
  call.options.reproducible = true;
  for (const std::string& algorithm : algorithms(false)) {
    call.options.algorithm = algorithm;
    const Numbers first = harness().run(call).values;
    for (int run = 0; run < 4; ++run) {
      call.planned = run % 2 == 0;
      EXPECT_EQ(std::memcmp(harness().run(call).values.data(), first.data(),
                            first.size() * sizeof(Number)),
                0)
          << call;
    }
  }
}

LABELLED_TEST_P(SparseSweep, AProductOfManyFullTilesIsExact, "slow lengthy") {
  if (harness().name.find("double") == std::string::npos)
    GTEST_SKIP() << "its paths depend little on the types";
  // A GPU's tiles have their full size only from two million entries on.
  const std::int64_t rows = harness().is_cpu ? 1500 : 30'000;
  const HostMatrix a = from_rows(rows, rows, [&](std::int64_t row) {
    return scattered(dice_, row % 500 == 0 ? 300 : 4 + dice_.below(11), rows);
  });
  expect_every_way(call_of(SparseKind::product, {term(a, true), term(a, false)}), false);
}

LABELLED_TEST_P(SparseSweep, ShortRowsTimesATallMatrixAreExact, "lengthy") {
  // A GPU gives these crews of 1, 2, 4 and 8 lanes, and the last rows several windows.
  const bool is_cpu = harness().is_cpu;
  const std::int64_t rows = is_cpu ? 1203 : 16'403;
  for (const int entries : {4, 9, 18, 36}) {
    SCOPED_TRACE(entries);
    const HostMatrix a = banded(rows, rows, entries - 2, entries + 2, 60);
    const HostMatrix b =
        banded(rows, rows / 5, 0, entries == 9 ? 14 : 5, is_cpu ? 24 : 5 * entries + 30);
    expect_product_by(a, b, {"sum_by_crews", is_cpu ? "columns" : "write_merged"});
    if (entries == 4) {
      expect_every_way(call_of(SparseKind::product, {term(a, true), term(b, false),
                                                     term(drawn(rows, b.cols, 3, false), false)}),
                       false);
    }
  }
}

LABELLED_TEST_P(SparseSweep, ProductsOfBlocksAreExact, "lengthy") {
  const bool is_cpu = harness().is_cpu;
  for (const auto& [height, depth, width] :
       {std::tuple(3, 3, 6), {6, 3, 6}, {3, 3, 3}, {2, 2, 3}, {3, 2, 3}, {5, 4, 1}, {1, 2, 4}}) {
    SCOPED_TRACE(testing::Message() << height << " x " << depth << " x " << width);
    // There are just products enough for the blocks to be looked for.
    const std::int64_t nodes =
        std::max(is_cpu ? 120 : 1100, (is_cpu ? 800 : 130'000) / (height * depth * width));
    const int spread = is_cpu ? 6 : height == 6 ? 90 : 20;
    const HostMatrix a = in_blocks(banded(nodes, nodes, is_cpu ? 8 : 12, 14, 30), height, depth);
    const HostMatrix b = in_blocks(
        banded(nodes, spread + nodes / 100, is_cpu ? 2 : 4, is_cpu ? 4 : 9, spread), depth, width);
    expect_product_by(a, b, {"expand_indices", "sum_blocks"});
    if (height == 2) {
      expect_every_way(call_of(SparseKind::product, {term(a, true), term(b, false),
                                                     term(drawn(a.rows, b.cols, 3, false), false)}),
                       false);
    }
  }
}

LABELLED_TEST_P(SparseSweep, OneEntryOutsideTheBlocksIsNoticed, "lengthy") {
  const std::int64_t nodes = harness().is_cpu ? 1500 : 5000;
  const int most = harness().is_cpu ? 2 : 10;
  const HostMatrix a = in_blocks(banded(nodes, nodes, most, most, 30), 3, 3);
  const HostMatrix b = in_blocks(banded(nodes, nodes / 4, most, most, 30), 3, 2);
  // The last entry of a row moves to the last column, or to the next row; or those of a whole
  // row of blocks move to the last column.
  for (const int fault : {0, 1, 2, 3, 4, 5}) {
    SCOPED_TRACE(fault);
    HostMatrix broken = fault % 2 == 0 ? a : b;
    const std::int64_t row = 3 * 500 + 2;
    if (fault < 2) {
      broken.indices[broken.offsets[row + 1] - 1] = broken.cols - 1;
    } else if (fault < 4) {
      broken.indices[--broken.offsets[row + 1]] = 0;
    } else {
      for (int r = 0; r < 3; ++r) broken.indices[broken.offsets[row + 1 - r] - 1] = broken.cols - 1;
    }
    expect_product_by(fault % 2 == 0 ? broken : a, fault % 2 == 0 ? b : broken, {"sample_blocks"});
  }
}

LABELLED_TEST_P(SparseSweep, ManyGroupsShareAVeryLongRow, "lengthy") {
  const HostMatrix a = from_rows(
      3, 9000, [&](std::int64_t row) { return scattered(dice_, row == 1 ? 5 : 8000, 9000); });
  expect_product_by(a, drawn(9000, 3000, 4, false), {"mark_shared", "sum_hubs"});
}

LABELLED_TEST_P(SparseSweep, RandomCasesGiveTheExactProductsAndSum, "random") {
  for_each_seed(dice_, [&] {
    const std::size_t formats = harness().takes_formats() ? std::size(all_formats) : 1;
    const std::size_t first = dice_.below(formats);
    const auto operand = [&](std::size_t place, std::int64_t rows, std::int64_t cols) {
      const Op op = all_ops[dice_.below(4)];
      if (flips(op)) std::swap(rows, cols);
      return term(random_pattern(dice_, rows, cols, 1500), place == 0,
                  Storage{all_formats[(first + place) % formats], {}, dice_.toss()}, {op});
    };
    const std::int64_t rows = border_size(dice_, 260);
    const std::int64_t inner = border_size(dice_, 520);
    const std::int64_t cols = border_size(dice_, 1030);
    const SparseTerm a = operand(0, rows, inner);
    std::vector<SparseTerm> terms{a, operand(1, inner, cols)};
    if (dice_.toss()) terms.push_back(operand(2, rows, cols));
    expect_every_way(call_of(SparseKind::product, terms));
    expect_every_way(call_of(SparseKind::masked,
                             {a, terms[1], term(random_pattern(dice_, rows, cols, 1500), false)}));
    expect_every_way(call_of(SparseKind::sum, {a, operand(1, rows, inner)}));
    expect_every_way(call_of(SparseKind::vector, {a, term(drawn(1, inner, 40, false), false)}));
  });
}

SPALIER_TEST_ON_EVERY_HARNESS(SparseSweep);

}  // namespace
}  // namespace spalier::test::spgemm_tests
