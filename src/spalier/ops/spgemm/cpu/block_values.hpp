// The values of a product of blocks (../blocks.hpp) on a CPU. A thread takes a few rows with equal
// columns, and holds a small block of A in registers while it walks a few rows of B. Each sum is
// then read and written once for the whole depth of that block, and two neighbours at a time.
#pragma once

#include <spalier/ops/spgemm/kernel_operands.hpp>

#include <cstring>
#include <utility>

namespace spalier::detail::spgemm {

/// The sums of `width` neighbouring columns. Compilers do not find the pair by themselves.
template <class Sum, int width>
struct Neighbours {
  using type [[gnu::vector_size(width * sizeof(Sum))]] = Sum;
};

template <class Sum>
struct Neighbours<Sum, 1> {
  using type = Sum;
};

/// Has the CPU fetch the rows of B that a block of A meets, which under a poor numbering lie
/// anywhere. They are adjacent.
template <int depth, class Sum, class Index>
[[gnu::always_inline]] inline void look_ahead(const SampledProduct<Sum, Index>& p,
                                              std::int64_t entry) {
  constexpr int line = 64;
  constexpr int most_entries = 128;
  if (entry + 2 * depth >= p.a.nnz) return;
  __builtin_prefetch(p.b.offsets.from(p.a.column(entry + 2 * depth)).data);
  const std::int64_t met = p.a.column(entry);
  const std::int64_t begin = p.b.offsets[met];
  const std::int64_t length = min<std::int64_t>(p.b.offsets[met + 1] - begin, most_entries);
  for (std::int64_t k = 0; k < length; k += line / sizeof(Index))
    __builtin_prefetch(p.b.indices + begin + k);
  for (std::int64_t k = 0; k < depth * length; k += line / sizeof(Sum))
    __builtin_prefetch(p.b.values + begin + k);
}

/// `sums` holds `height` rows of `stride` zeros, and is left so. `stride` is at least B's columns.
template <int height, int depth, int width, class Sum, class Index>
[[gnu::noinline]] void sum_block_rows(const SampledProduct<Sum, Index> p, std::int64_t first_row,
                                      std::int64_t last_row, Sum* sums, std::int64_t stride) {
  using Run = typename Neighbours<Sum, width>::type;
  const auto copy = [](const void* from, void* to) { std::memcpy(to, from, sizeof(Run)); };
  constexpr int ahead = 2;
  for (std::int64_t row = first_row; row < last_row; row += height) {
    const std::int64_t a_begin = p.a.offsets[row];
    const std::int64_t a_length = p.a.offsets[row + 1] - a_begin;
    for (std::int64_t entry = a_begin; entry < a_begin + a_length; entry += depth) {
      // The next block row of A begins below this one's last row.
      const std::int64_t later = entry + ahead * depth;
      look_ahead<depth>(p, later < a_begin + a_length ? later : later + (height - 1) * a_length);
      Sum factors[height][depth];
      for (int r = 0; r < height; ++r) {
        for (int d = 0; d < depth; ++d) factors[r][d] = p.a.values[entry + r * a_length + d];
      }
      const std::int64_t met = p.a.column(entry);
      const std::int64_t begin = p.b.offsets[met];
      const std::int64_t length = p.b.offsets[met + 1] - begin;
      for (std::int64_t k = begin; k < begin + length; k += width) {
        Sum* const own = sums + p.b.column(k);
        Run of_b[depth];
        for (int d = 0; d < depth; ++d) copy(p.b.values + k + d * length, of_b + d);
        for (int r = 0; r < height; ++r) {
          Run held;
          copy(own + r * stride, &held);
          for (int d = 0; d < depth; ++d) held += factors[r][d] * of_b[d];
          copy(&held, own + r * stride);
        }
      }
    }
    const std::int64_t begin = p.c.offsets[row];
    const std::int64_t length = p.c.offsets[row + 1] - begin;
    for (int r = 0; r < height; ++r) {
      for (std::int64_t k = begin; k < begin + length; ++k)
        p.values[k + r * length] =
            p.alpha.times(std::exchange(sums[r * stride + p.c.column(k)], Sum(0)));
    }
  }
}

/// A kernel for some blocks, with the rows that it takes at once.
template <class Sum, class Index>
struct BlockKernel {
  int height = 1;
  void (*run)(SampledProduct<Sum, Index>, std::int64_t, std::int64_t, Sum*, std::int64_t) = nullptr;

  /// There are kernels for the blocks of elasticity, in two and three dimensions.
  static BlockKernel of(const Blocks& blocks) {
    const auto fits = [&](int rows, int depth, int width) {
      return blocks.height % rows == 0 && blocks.depth % depth == 0 && blocks.width % width == 0;
    };
    if constexpr (std::is_floating_point_v<Sum>) {
      if (fits(3, 3, 2)) return {3, sum_block_rows<3, 3, 2, Sum, Index>};
    }
    if (fits(3, 3, 1)) return {3, sum_block_rows<3, 3, 1, Sum, Index>};
    if (fits(3, 2, 1)) return {3, sum_block_rows<3, 2, 1, Sum, Index>};
    if (fits(2, 2, 1)) return {2, sum_block_rows<2, 2, 1, Sum, Index>};
    return {};
  }
};

}  // namespace spalier::detail::spgemm
