// Products of CSR matrices that consist of whole, aligned blocks, as those of elasticity do on
// every level of multigrid. The product's pattern is then that of two far smaller *graphs*, which
// have an entry for each block. A sample guesses the blocks, and building the graphs proves them.
#pragma once

#include <spalier/kernels/check/facts.hpp>
#include <spalier/kernels/pattern/walk_rows.hpp>
#include <spalier/ops/spgemm/kernel_operands.hpp>
#include <spalier/portable/atomics.hpp>
#include <spalier/portable/scan.hpp>

#include <algorithm>
#include <optional>

namespace spalier::detail::spgemm {

/// Larger blocks count as several, if their sides have a factor up to this.
inline constexpr int largest_block_side = 6;
/// Blocks repay their graphs if one of A times one of B has this many products.
inline constexpr int fewest_block_products = 6;
/// A product with fewer terms is too brief to repay the look for blocks.
template <class Exec>
inline constexpr double fewest_products_for_blocks = is_cpu<Exec> ? 2e4 : 8e6;

/// Counts, for each of a product's three sizes and each side, the signs that it has no such blocks.
template <class Index>
struct SampleBlocks {
  enum { height, depth, width, sizes };
  static constexpr int samples = 500;
  static constexpr int most_compared = 12;
  /// Each size has 10 bits for each side, which hold two signs from every sample.
  using value_type = Counts<sizes, std::uint64_t>;

  FactorPatterns<Index> factors;

  KOKKOS_FUNCTION void operator()(std::int64_t item, value_type& misfits) const {
    inspect(factors.a, item, misfits[height], misfits[depth]);
    inspect(factors.b, item, misfits[depth], misfits[width]);
  }

  /// The largest side that has no sign against it.
  static int side_from(std::uint64_t misfits, std::int64_t size) {
    int side = largest_block_side;
    while (side > 1 && (size % side != 0 || (misfits >> shift_of(side) & 1023U) != 0)) --side;
    return side;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int shift_of(int side) { return 10 * (side - 2); }

  KOKKOS_INLINE_FUNCTION void inspect(const CsrPattern<Index>& a, std::int64_t item,
                                      std::uint64_t& of_rows, std::uint64_t& of_columns) const {
    // A hashed place keeps the sample from falling in step with the blocks.
    const std::int64_t step = divide_up(a.rows, samples);
    const std::int64_t row = item * step + static_cast<std::int64_t>(Findings::mix(item, 1) % step);
    if (row >= a.rows || row == 0) return;
    const std::int64_t above = a.offsets[row - 1];
    const std::int64_t begin = a.offsets[row];
    const std::int64_t length = a.offsets[row + 1] - begin;
    bool differs = begin - above != length;
    unsigned broken = 0;
    for (int k = 0; k < min<std::int64_t>(length, most_compared); ++k) {
      const Index column = a.column(begin + k);
      differs = differs || column != a.column(above + k);
      const bool follows = k > 0 && column == a.column(begin + k - 1) + 1;
      SPALIER_UNROLL
      for (int side = 2; side <= largest_block_side; ++side)
        broken |= (k % side == 0 ? column % side != 0 : !follows) ? 1U << side : 0U;
    }
    SPALIER_UNROLL
    for (int side = 2; side <= largest_block_side; ++side) {
      if (differs && row % side != 0) of_rows += std::uint64_t{1} << shift_of(side);
      if ((broken >> side & 1U) != 0 || length % side != 0)
        of_columns += std::uint64_t{1} << shift_of(side);
    }
  }
};

/// A matrix beside its graph.
template <class Index>
struct BlockMap {
  CsrPattern<Index> whole;
  Divisor height;
  Divisor width;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t in_blocks(std::int64_t entries) const {
    return width.divide(height.divide(entries));
  }
};

/// Writes the graph's offsets, and marks a fault if a row's length does not suit the blocks.
template <class Index>
struct WriteGraphOffsets : BlockMap<Index> {
  PositionWriter offsets;
  int* faults;

  KOKKOS_FUNCTION void operator()(std::int64_t node) const {
    const Positions& of_whole = this->whole.offsets;
    const std::int64_t row = node * this->height.value();
    offsets.set(node, this->in_blocks(of_whole[row]));
    if (row == this->whole.rows) return;
    const std::int64_t length = of_whole[row + 1] - of_whole[row];
    bool fits = this->width.divide(length) * this->width.value() == length;
    for (int r = 2; r <= this->height.value(); ++r)
      fits = fits && of_whole[row + r] == of_whole[row] + r * length;
    if (!fits) store_relaxed(faults, 1);
  }
};

/// Compares each entry with the first of its block, which writes the graph's index.
template <class Index>
struct WriteGraphIndices : BlockMap<Index> {
  Index* indices;
  int* faults;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    const CsrPattern<Index>& a = this->whole;
    const std::int64_t leader = a.offsets[this->height.divide(row) * this->height.value()];
    const std::int64_t place = entry - a.offsets[row];
    const std::int64_t block = this->width.divide(place);
    const std::int64_t corner = leader + block * this->width.value();
    const std::int64_t node = this->width.divide(std::int64_t{a.column(corner)});
    if (a.column(entry) != (node - block) * this->width.value() + place) {
      store_relaxed(faults, 1);
    } else if (entry == corner) {
      indices[this->in_blocks(leader) + block] = static_cast<Index>(node);
    }
  }
};

/// The same for a whole row of blocks on a CPU, with no division for most entries.
template <class Index>
struct WriteGraphRow : WriteGraphIndices<Index> {
  void operator()(std::int64_t node) const {
    const CsrPattern<Index> a = this->whole;
    const int rows = this->height.value();
    const Divisor side = this->width;
    const std::int64_t begin = a.offsets[node * rows];
    const std::int64_t length = a.offsets[node * rows + 1] - begin;
    const Index* const first = a.indices + begin;
    Index* out = this->indices + this->in_blocks(begin);
    std::int64_t misfits = 0;
    for (std::int64_t corner = 0; corner < length; corner += side.value()) {
      const std::int64_t column = side.divide(std::int64_t{first[corner] - a.base()});
      for (int j = 0; j < side.value(); ++j)
        misfits |= (first[corner + j] - a.base()) ^ (column * side.value() + j);
      *out++ = static_cast<Index>(column);
    }
    if (misfits != 0 || !std::equal(first + length, first + rows * length, first))
      store_relaxed(this->faults, 1);
  }
};

template <class Index>
struct ExpandGraph {
  CsrPattern<Index> graph;
  Divisor height;
  Divisor width;
  PatternArrays<Index> whole;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset_of(std::int64_t row, std::int64_t node) const {
    const std::int64_t before = graph.offsets[node];
    const std::int64_t within = row - node * height.value();
    const std::int64_t length = within > 0 ? graph.offsets[node + 1] - before : 0;
    return (before * height.value() + within * length) * width.value();
  }

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    whole.offsets.set(row, offset_of(row, height.divide(row)));
  }

  /// `position` counts a block's width for each of the graph's entries.
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t position, std::int64_t node) const {
    const std::int64_t block = width.divide(position);
    const auto index = static_cast<Index>((graph.column(block) - block) * width.value() + position +
                                          whole.offsets.base);
    const std::int64_t before = graph.offsets[node] * width.value();
    const std::int64_t length = graph.offsets[node + 1] * width.value() - before;
    Index* const first = whole.indices + before * (height.value() - 1) + position;
    for (int r = 0; r < height.value(); ++r) first[r * length] = index;
  }
};

/// The graphs of two factors.
template <class Exec, class Index>
class BlockGraphs {
 public:
  /// None, unless the factors have blocks that are worth it. Waits.
  static std::optional<BlockGraphs> of(const Exec& exec, const FactorPatterns<Index>& factors) {
    using Sample = SampleBlocks<Index>;
    const auto sides_from = [&](const typename Sample::value_type& misfits) {
      return Blocks{Sample::side_from(misfits[Sample::height], factors.a.rows),
                    Sample::side_from(misfits[Sample::depth], factors.b.rows),
                    Sample::side_from(misfits[Sample::width], factors.b.cols)};
    };
    const auto& [a, b] = factors;
    if (static_cast<double>(a.nnz) * static_cast<double>(b.nnz) <=
            fewest_products_for_blocks<Exec> * static_cast<double>(b.rows) ||
        sides_from({}).products() < fewest_block_products)
      return {};
    const Blocks blocks = sides_from(reduce<Kokkos::Sum, typename Sample::value_type>(
        "spalier::spgemm::sample_blocks", exec, Sample::samples, Sample{factors}));
    if (blocks.products() < fewest_block_products) return {};

    BlockGraphs graphs{blocks};
    const auto faults = allocate_zeros<int>("spalier::spgemm::graph", exec, 1);
    graphs.graphs_ = {
        graphs.add(exec, 0, {factors.a, Divisor(blocks.height), Divisor(blocks.depth)},
                   faults.data()),
        graphs.add(exec, 1, {factors.b, Divisor(blocks.depth), Divisor(blocks.width)},
                   faults.data())};
    if (read_on_host(exec, faults.data()) != 0) return {};
    return graphs;
  }

  const Blocks& blocks() const { return blocks_; }
  const FactorPatterns<Index>& graphs() const { return graphs_; }

  /// Writes the product's pattern from that of the graphs' product. Waits.
  void expand(const Exec& exec, const CsrPattern<Index>& graph,
              const NewPattern<Index>& whole) const {
    const ExpandGraph<Index> expand{graph, Divisor(blocks_.height), Divisor(blocks_.width), whole};
    for_each("spalier::spgemm::expand_offsets", exec, graph.rows * blocks_.height + 1, expand);
    walk_rows("spalier::spgemm::expand_indices", exec, graph, expand, blocks_.width);
    if (whole.meanwhile) whole.meanwhile();
    fence(exec, "spalier::spgemm::expand");
  }

 private:
  explicit BlockGraphs(const Blocks& blocks) : blocks_(blocks) {}

  CsrPattern<Index> add(const Exec& exec, int which, const BlockMap<Index>& map, int* faults) {
    const CsrPattern<Index>& a = map.whole;
    const std::int64_t rows = a.rows / map.height.value();
    const std::int64_t entries = map.in_blocks(a.nnz);
    offsets_[which] = PositionArray("spalier::spgemm::graph", exec, rows + 1, entries);
    indices_[which] = allocate<Index>("spalier::spgemm::graph", exec, entries);
    for_each("spalier::spgemm::graph_offsets", exec, rows + 1,
             WriteGraphOffsets<Index>{map, offsets_[which].writer(), faults});
    if (read_on_host(exec, faults) == 0) {
      constexpr const char* label = "spalier::spgemm::graph_indices";
      const WriteGraphIndices<Index> write{map, indices_[which].data(), faults};
      if constexpr (is_cpu<Exec>) {
        for_each(label, exec, rows, WriteGraphRow<Index>{write});
      } else {
        walk_rows(label, exec, a, write);
      }
    }
    return {rows, a.cols / map.width.value(), entries, offsets_[which].reader(),
            indices_[which].data()};
  }

  Blocks blocks_;
  FactorPatterns<Index> graphs_ = {};
  PositionArray offsets_[2];
  Array<Index> indices_[2];
};

}  // namespace spalier::detail::spgemm
