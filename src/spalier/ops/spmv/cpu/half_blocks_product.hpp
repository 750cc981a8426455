// The product on half of a matrix's blocks (see half_blocks.hpp) on a CPU. Each thread takes whole
// rows of blocks, with an equal share of the blocks. It asks for each mirror some blocks ahead,
// since the processor's own prefetcher cannot follow them.
#pragma once

#include <spalier/kernels/rows/row_cuts.hpp>
#include <spalier/ops/spmv/cpu/half_blocks.hpp>
#include <spalier/ops/spmv/cpu/kernel_choice.hpp>

#include <array>

namespace spalier::detail::spmv {

/// Writes the sums of the rows of blocks [number, last). It knows no epilogue, so that one instance
/// serves them all.
template <int side, class Sum, class Value, class Index, class X>
void sum_half_blocks(const HalfBlocksRef<Index> a, const Value* values, const Strided<const X> x,
                     bool conjugate, std::int64_t number, std::int64_t last, Sum* sums) {
  constexpr int size = side * side;
  const auto prefetch = [](const Value* block, std::size_t ahead) {
    for (std::size_t byte = 0; byte < size * sizeof(Value); byte += 64)
      prefetch_ahead(block, ahead + byte);
  };
  for (; number < last; ++number, sums += side) {
    const HalfBlockRow row = a.row(number);
    const Index* const columns = a.blocks.indices + row.first;
    const std::uint32_t* const mirrors = a.mirrors + row.first_mirror;
    Sum sum[side] = {};
    const auto add = [&](int k, const Value* block, int row_step, int column_step,
                         bool conjugated) {
      Sum part[side];
      for (int j = 0; j < side; ++j) {
        const X factor = x[std::int64_t{columns[k]} * side + j];
        for (int i = 0; i < side; ++i) {
          const Sum term = multiply<Sum>(
              conjugate_if(conjugated, block[i * row_step + j * column_step]), factor);
          part[i] = j == 0 ? term : part[i] + term;
        }
      }
      for (int i = 0; i < side; ++i) sum[i] += part[i];
    };
    for (int k = 0; k < row.mirrored; ++k) {
      prefetch(values + std::size_t{mirrors[k + cpu_tuning::mirror_lookahead]} * size, 0);
      add(k, values + std::size_t{mirrors[k]} * size, 1, side, conjugate != a.is_hermitian);
    }
    const Value* block = values + row.first_own * size;
    for (int k = row.mirrored; k < row.length; ++k, block += size) {
      prefetch(block, cpu_tuning::prefetch_distance);
      add(k, block, side, 1, conjugate);
    }
    for (int i = 0; i < side; ++i) sums[i] = sum[i];
  }
}

template <class Exec, class Value, class Index, class Ops>
void cpu_half_product(const Exec& exec, const HalfBlocksRef<Index>& a, const Value* values,
                      const Ops& ops, Workspace& workspace) {
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  constexpr std::int64_t at_once = 32;
  constexpr std::array kernels{
      &sum_half_blocks<2, Sum, Value, Index, X>, &sum_half_blocks<3, Sum, Value, Index, X>,
      &sum_half_blocks<4, Sum, Value, Index, X>, &sum_half_blocks<5, Sum, Value, Index, X>};
  static_assert(kernels.size() == largest_half_side - 1);
  const int parts = cpu_parts(exec, a.blocks.nnz * a.side * a.side);
  with_cpu_epilogue(exec, ops, parts, workspace, [&](const auto& vectors_of, const auto& /*out*/) {
    for_each_part("spalier::spmv::cpu_half_blocks", exec, parts, [&](int part) {
      const auto v = vectors_of(part);
      const std::int64_t last = cut_before(a.blocks, part + 1, parts).row;
      for (std::int64_t first = cut_before(a.blocks, part, parts).row; first < last;
           first += at_once) {
        const std::int64_t count = min(at_once, last - first);
        Sum sums[at_once * largest_half_side];
        kernels[a.side - 2](a, values, ops.x, ops.conjugate, first, first + count, sums);
        store_rows(v, first * a.side, count * a.side, sums);
      }
      v.template finish<PortablePack<Sum>>();
    });
  });
}

}  // namespace spalier::detail::spmv
