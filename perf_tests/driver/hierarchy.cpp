#include "driver/hierarchy.hpp"

#include "driver/generators.hpp"

#include <algorithm>
#include <array>
#include <future>

namespace spalier::bench {
namespace {

Pattern product_pattern(const Pattern& a, const Pattern& b) {
  Pattern c{a.rows, b.cols};
  std::vector<int> last_row(b.cols, -1);
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      for (int l = b.offsets[a.indices[k]]; l < b.offsets[a.indices[k] + 1]; ++l) {
        if (last_row[b.indices[l]] != row) c.indices.push_back(b.indices[l]);
        last_row[b.indices[l]] = row;
      }
    }
    std::sort(c.indices.begin() + c.offsets.back(), c.indices.end());
    c.offsets.push_back(static_cast<int>(c.nnz()));
  }
  return c;
}

/// An entry for each block.
Pattern graph_of_nodes(const Pattern& a, int side) {
  Pattern nodes{a.rows / side, a.cols / side};
  for (int row = 0; row < a.rows; row += side) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; k += side)
      nodes.indices.push_back(a.indices[k] / side);
    nodes.offsets.push_back(static_cast<int>(nodes.nnz()));
  }
  return nodes;
}

/// A block for each entry.
Pattern with_blocks(const Pattern& nodes, int height, int width) {
  Pattern a{nodes.rows * height, nodes.cols * width};
  for (int row = 0; row < a.rows; ++row) {
    for (int k = nodes.offsets[row / height]; k < nodes.offsets[row / height + 1]; ++k) {
      for (int j = 0; j < width; ++j) a.indices.push_back(nodes.indices[k] * width + j);
    }
    a.offsets.push_back(static_cast<int>(a.nnz()));
  }
  return a;
}

/// The graphs of A, P and R, level by level.
std::array<Pattern, 6> graphs_from(Pattern finest) {
  std::array<Pattern, 6> all{std::move(finest)};
  std::vector<int> origins;
  for (const int a : {0, 3}) {
    if (a > 0) all[a] = product_pattern(all[2], product_pattern(all[0], all[1]));
    all[a + 1] = smoothed_aggregation(all[a]);
    all[a + 2] = transpose_of(all[a + 1], origins);
  }
  return all;
}

}  // namespace

std::vector<Problem> hierarchy_of(const Problem& fine, int unknowns, int vectors,
                                  bool for_products) {
  const auto graphs = std::async(std::launch::deferred, [make = fine.make, unknowns] {
                        return graphs_from(graph_of_nodes(make(), unknowns));
                      }).share();
  std::vector<Problem> problems;
  for (int k = 0; k < 6; ++k) {
    const char letter = "APR"[k % 3];
    const int finer = k < 3 ? unknowns : vectors;
    const int height = letter == 'R' ? vectors : finer;
    const int width = letter == 'P' ? vectors : finer;
    if (for_products && letter != 'A') continue;
    problems.push_back({fine.name + '-' + letter + std::to_string(k / 3), "hierarchy", [=] {
                          Pattern a = with_blocks(graphs.get()[k], height, width);
                          if (for_products)
                            a.prolongator = std::make_shared<Pattern>(
                                with_blocks(graphs.get()[k + 1], finer, vectors));
                          return a;
                        }});
  }
  return problems;
}

}  // namespace spalier::bench
