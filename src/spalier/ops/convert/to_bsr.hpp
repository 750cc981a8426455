// Sorted CSR to BSR. The blocks that the entries fall into form a pattern with repeats, which is
// sorted and merged like any other. Each entry then finds its block by bisection.
#pragma once

#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/target.hpp>

namespace spalier::detail::convert {

/// Item i writes offset i and index i.
template <class Index>
struct Coarsen {
  CsrPattern<Index> a;
  BlockLayout block;
  PositionWriter offsets;
  Index* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i <= block.height.divide(a.rows)) offsets.set(i, a.offsets[i * block.height.value()]);
    if (i < a.nnz) indices[i] = block.width.divide(a.column(i));
  }
};

template <class Value, class Index>
struct PutInBlock {
  BsrPattern<Index> result;
  const Value* source;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t row,
                                              std::int64_t column) const {
    const CsrPattern<Index>& blocks = result.blocks;
    const std::int64_t block_row = result.block.height.divide(row);
    const std::int64_t block_column = result.block.width.divide(column);
    const std::int64_t block =
        first_where(blocks.offsets[block_row], blocks.offsets[block_row + 1] - 1,
                    [&](std::int64_t k) { return blocks.column(k) >= block_column; });
    values[result.block.position(
        block, static_cast<int>(row - block_row * result.block.height.value()),
        static_cast<int>(column - block_column * result.block.width.value()))] = source[entry];
  }
};

/// Converts `a`, whose shape must be a whole number of blocks. Waits.
template <class Exec, class Value, class Index>
void csr_to_bsr(const Call& call, const Exec& exec, const CsrRef<Value, Index>& a, Block block,
                const CsrTarget<Value, Index>& target) {
  const BlockLayout layout(block);
  const std::int64_t rows = a.rows / block.height;
  const std::int64_t cols = a.cols / block.width;
  const PositionArray offsets("spalier::convert::block_offsets", exec, rows + 1, a.nnz);
  const auto indices = allocate<Index>("spalier::convert::block_indices", exec, a.nnz);
  for_each("spalier::convert::coarsen", exec, max(rows + 1, a.nnz),
           Coarsen<Index>{a, layout, offsets.writer(), indices.data()});
  const MappedCsr<Index> mapped = EntryLister<Exec, Index>::list_in_order(
      exec, as_pattern_ref(CsrPattern<Index>{rows, cols, a.nnz, offsets.reader(), indices.data()}),
      {/*hash=*/0, /*sorted=*/false, a.nnz}, {});
  const Merge<Exec, Index> merge(exec, mapped);

  const std::int64_t blocks = merge.distinct();
  target.check_count(call, blocks, "blocks");
  check_memory(call, exec, join(blocks, " blocks of ", block.height, " x ", block.width), blocks,
               layout.size.value() * sizeof(Value) + sizeof(Index));
  CsrArrays<Value, Index> result = target.allocate_pattern(rows, blocks);
  const PositionArray first_repeats = merge.write(exec, result.offsets, result.indices);
  target.allocate_values(result, blocks * layout.size.value());
  fill_with_zeros(exec, result.values, blocks * layout.size.value());
  for_each_entry("spalier::convert::blocks", exec, a,
                 PutInBlock<Value, Index>{
                     {{rows, cols, blocks, result.offsets.reader(), result.indices}, layout},
                     a.values,
                     result.values});
  fence(exec, "spalier::convert");
}

}  // namespace spalier::detail::convert
