// Colourings against the sequential method, and reorderings against what defines them.
#include "harness.hpp"
#include "support/expect_error.hpp"
#include "support/random_patterns.hpp"

#include <algorithm>
#include <numeric>

namespace spalier::test::order_tests {
namespace {

using Neighbours = std::vector<Integers>;

Neighbours neighbours_of(const HostMatrix& a) {
  Neighbours neighbours(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      neighbours[row].push_back(a.indices[k]);
      neighbours[a.indices[k]].push_back(row);
    }
  }
  return neighbours;
}

Integers first_fit(const Neighbours& neighbours) {
  Integers colors;
  for (const Integers& of_row : neighbours) {
    std::vector<bool> is_denied(of_row.size() + 1, false);
    for (const std::size_t other : of_row) {
      if (other < colors.size() && colors[other] < static_cast<std::int64_t>(is_denied.size()))
        is_denied[colors[other]] = true;
    }
    colors.push_back(std::find(is_denied.begin(), is_denied.end(), false) - is_denied.begin());
  }
  return colors;
}

Integers counting(std::int64_t size, std::int64_t first = 0) {
  Integers numbers(size);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

/// The new row of each old one.
Integers inverse_of(const Integers& permutation) {
  Integers inverse(permutation.size(), -1);
  for (std::size_t k = 0; k < permutation.size(); ++k)
    inverse.at(permutation[k]) = static_cast<std::int64_t>(k);
  EXPECT_EQ(std::count(inverse.begin(), inverse.end(), -1), 0);
  return inverse;
}

std::int64_t bandwidth(const HostMatrix& a, const Integers& permutation) {
  const Integers place = inverse_of(permutation);
  std::int64_t widest = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
      widest = std::max(widest, std::abs(place[row] - place[a.indices[k]]));
  }
  return widest;
}

HostMatrix full_blocks(std::int64_t blocks, std::int64_t side) {
  return from_rows(blocks * side, blocks * side,
                   [=](std::int64_t row) { return counting(side, row / side * side); });
}

class OrderSweep : public OnEach<Harness> {
 protected:
  /// Returns the number of colours.
  static std::int64_t expect_greedy(const Source& source) {
    const Integers colors = first_fit(neighbours_of(source.matrix()));
    const Colored found = harness().colored(source);
    EXPECT_TRUE(found.colors == colors);
    Integers by_color = counting(static_cast<std::int64_t>(colors.size()));
    std::stable_sort(by_color.begin(), by_color.end(),
                     [&](std::int64_t i, std::int64_t j) { return colors[i] < colors[j]; });
    EXPECT_TRUE(found.permutation == by_color);
    Integers offsets(colors.empty() ? 1 : colors[by_color.back()] + 2, 0);
    for (const std::int64_t color : colors) ++offsets[color + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    EXPECT_EQ(found.offsets, offsets);
    EXPECT_EQ(found.count + 1, static_cast<std::int64_t>(offsets.size()));
    return found.count;
  }

  /// Read backwards, the order is breadth first: the earliest neighbour of each row, counting the
  /// row itself, never falls.
  static void expect_breadth_first(const Source& source) {
    const Neighbours neighbours = neighbours_of(source.matrix());
    Integers order = harness().rcm_of(source);
    ASSERT_EQ(order.size(), neighbours.size());
    std::reverse(order.begin(), order.end());
    const Integers place = inverse_of(order);
    std::int64_t last_parent = 0;
    for (const std::int64_t row : order) {
      std::int64_t parent = place[row];
      for (const std::int64_t other : neighbours[row]) parent = std::min(parent, place[other]);
      ASSERT_GE(parent, std::exchange(last_parent, parent)) << "row " << row;
    }
  }

  static void expect_orders(const Source& source) {
    if (source.stored.rows == source.stored.cols || source.adaptation.triangle) {
      expect_greedy(source);
      expect_breadth_first(source);
    } else {
      EXPECT_TRUE(throws(ErrorCode::invalid_size, "a square", [&] { harness().colored(source); }));
      EXPECT_TRUE(throws(ErrorCode::invalid_size, "a square", [&] { harness().rcm_of(source); }));
    }
  }
};

TEST_P(OrderSweep, AnySquareMatrixIsColouredAndReordered) {
  for_each_source(harness().complex_matrix, expect_orders);
}

TEST_P(OrderSweep, GridsAndBlocksGetTheFewestColours) {
  EXPECT_EQ(expect_greedy({csr(stencil(13))}), 2);
  EXPECT_EQ(expect_greedy({csr(stencil(6, 3))}), 6);
  EXPECT_EQ(expect_greedy({csr(full_blocks(3000, 4))}), 4);
}

TEST_P(OrderSweep, ACliqueMayNeedMoreColoursThanAWordHasBits) {
  for (const std::int64_t side : {64, 65, 300}) {
    EXPECT_EQ(expect_greedy({csr(full_blocks(2, side))}), side);
    EXPECT_EQ(expect_greedy({csr(shuffled(full_blocks(2, side))), Base::one}), side);
  }
}

TEST_P(OrderSweep, AHubMayLieAnywhereAndOnEitherSideOfTheDiagonal) {
  for (const std::int64_t hub : {0, 1501, 2999}) {
    expect_orders({csr(star(3000, hub))});
    for (const bool is_lower : {true, false})
      expect_orders({csr(star(3000, hub)), Base::zero, {Op::normal, {{is_lower, Diagonal::none}}}});
  }
}

TEST_P(OrderSweep, ComponentsBecomeNarrowBands) {
  const HostMatrix paths{6, 6, {0, 1, 2, 2, 2, 3, 3}, {4, 5, 2}, {1, 1, 1}};
  EXPECT_EQ(bandwidth(paths, harness().rcm_of({csr(paths)})), 1);
  // The widest level from a corner of a cube of n^3 nodes has about 3/4 n^2.
  const HostMatrix cube = shuffled(stencil(12));
  EXPECT_LE(bandwidth(cube, harness().rcm_of({csr(cube)})), 120);
}

TEST_P(OrderSweep, ASearchDoesNotStartInTheMiddle) {
  // A strip whose row of least degree hangs on its middle.
  constexpr std::int64_t n = 201;
  const HostMatrix strip = from_rows(n, n, [](std::int64_t row) {
    return row == n - 1 ? Integers{n / 2}
                        : counting(std::min<std::int64_t>(4, n - 2 - row), row + 1);
  });
  EXPECT_LE(bandwidth(strip, harness().rcm_of({csr(strip)})), 5);
}

LABELLED_TEST_P(OrderSweep, RandomPatternsAreColouredAndReordered, "random") {
  Dice dice(0);
  for_each_seed(dice, [&] {
    const std::int64_t n = border_size(dice, 2000);
    expect_orders(random_source(dice, random_pattern(dice, n, n, 20'000)));
  });
}

SPALIER_TEST_ON_EVERY_HARNESS(OrderSweep);

}  // namespace
}  // namespace spalier::test::order_tests
