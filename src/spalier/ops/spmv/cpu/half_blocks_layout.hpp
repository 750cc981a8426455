// Builds half storage for the blocks of a symmetric CSR pattern (see half_blocks.hpp).
#pragma once

#include <spalier/kernels/pattern/walk_rows.hpp>
#include <spalier/ops/spmv/cpu/half_blocks_product.hpp>
#include <spalier/ops/spmv/half_layout.hpp>

namespace spalier::detail::spmv {

/// The rows of blocks of a pattern that consists of them.
template <class Index>
struct BlocksOfCsr {
  CsrPattern<Index> a;
  int side;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(std::int64_t row) const {
    return a.offsets[row * side] / (side * side);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t column(std::int64_t row, std::int64_t k) const {
    return a.column(a.offsets[row * side] + k * side) / side;
  }

  /// How many blocks of a row lie in a column or past it.
  KOKKOS_INLINE_FUNCTION std::int64_t count_from(std::int64_t row, std::int64_t first) const {
    const std::int64_t length = offset(row + 1) - offset(row);
    return length - first_where(0, length, [&](std::int64_t k) { return column(row, k) >= first; });
  }
};

template <class Index>
struct CountOwnBlocks {
  using value_type = std::int64_t;

  BlocksOfCsr<Index> blocks;
  PositionWriter offsets;
  PositionWriter own_offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& own, bool is_final) const {
    if (is_final) offsets.set(row, blocks.offset(row));
    if (is_final) own_offsets.set(row, own);
    if (row * blocks.side < blocks.a.rows) own += blocks.count_from(row, row);
  }
};

template <class Index>
struct WriteHalfBlocks {
  BlocksOfCsr<Index> blocks;
  Positions entry_origins;
  HalfBlocksRef<Index> half;
  Index* columns;
  std::uint32_t* mirrors;
  PositionWriter origins;

  KOKKOS_FUNCTION void operator()(std::int64_t block, std::int64_t number) const {
    const HalfBlockRow row = half.row(number);
    const std::int64_t k = block - row.first;
    const std::int64_t column = blocks.column(number, k);
    columns[block] = static_cast<Index>(column);
    if (k < row.mirrored) {
      mirrors[row.first_mirror + k] = static_cast<std::uint32_t>(half.own_offsets[column + 1] -
                                                                 blocks.count_from(column, number));
      return;
    }
    const int side = blocks.side;
    std::int64_t value = (row.first_own + k - row.mirrored) * side * side;
    for (int i = 0; i < side; ++i) {
      const std::int64_t first = blocks.a.offsets[number * side + i] + k * side;
      for (int j = 0; j < side; ++j) origins.set(value++, entry_origins.or_itself(first + j));
    }
  }
};

template <class Exec, class Index>
class HalfBlocksLayout : public HalfLayout<Exec, HalfBlocksRef<Index>> {
 public:
  /// `whole` is symmetric, consists of blocks with that side, and has fewer than 2^32 entries.
  /// Waits.
  HalfBlocksLayout(const Exec& exec, const MappedCsr<Index>& whole, Mirror mirror,
                   OriginCodes codes, int side);

  std::int64_t bytes() const {
    return offsets_.bytes() + own_offsets_.bytes() + columns_.bytes() + mirrors_.bytes();
  }

  std::string describe() const {
    const int side = this->ref_.side;
    return join(columns_.size(), " blocks of ", side, " x ", side, ", of which ",
                this->value_count() / (side * side), " are stored");
  }

 private:
  PositionArray offsets_;
  PositionArray own_offsets_;
  Array<Index> columns_;
  Array<std::uint32_t> mirrors_;
};

template <class Exec, class Index>
HalfBlocksLayout<Exec, Index>::HalfBlocksLayout(const Exec& exec, const MappedCsr<Index>& whole,
                                                Mirror mirror, OriginCodes codes, int side) {
  const BlocksOfCsr<Index> blocks{whole.pattern, side};
  const std::int64_t rows = blocks.a.rows / side;
  const std::int64_t count = blocks.a.nnz / (side * side);
  offsets_ = PositionArray("spalier::half_blocks::offsets", exec, rows + 1, count);
  own_offsets_ = PositionArray("spalier::half_blocks::own_offsets", exec, rows + 1, count);
  const std::int64_t own =
      scan("spalier::half_blocks::count", exec, rows + 1,
           CountOwnBlocks<Index>{blocks, offsets_.writer(), own_offsets_.writer()});
  columns_ = allocate<Index>("spalier::half_blocks::columns", exec, count);
  mirrors_ = allocate_zeros<std::uint32_t>("spalier::half_blocks::mirrors", exec,
                                           count - own + cpu_tuning::mirror_lookahead);
  this->ref_ = {{rows, rows, count, offsets_.reader(), columns_.data()},
                own_offsets_.reader(),
                mirrors_.data(),
                side,
                mirror == Mirror::hermitian};
  walk_rows("spalier::half_blocks::write", exec, this->ref_.blocks,
            WriteHalfBlocks<Index>{
                blocks, whole.origins.reader(), this->ref_, columns_.data(), mirrors_.data(),
                this->allocate_origins(exec, own * side * side, codes.largest(mirror))});
  fence(exec, "spalier::half_blocks");
}

}  // namespace spalier::detail::spmv
