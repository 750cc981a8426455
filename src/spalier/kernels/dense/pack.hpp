// Copies a dense batch into contiguous, aligned rows. A kernel that gathers rows of a column-major
// operand would fetch a memory sector, or a cache line, for each element.
#pragma once

#include <spalier/core/batch.hpp>
#include <spalier/core/chunk.hpp>
#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail {

namespace packing {
/// Packing pays only if each row is gathered at least this many times.
inline constexpr int least_uses = 3;
/// Fewer gathers than this do not repay the launch that packs.
inline constexpr int fewest_gathers = 4096;
/// The most workspace that packing may take. It stays allocated.
inline constexpr std::int64_t most_bytes = std::int64_t{1} << 30;
}  // namespace packing

/// The number of elements in `source` once each row is padded to whole chunks of `length`.
template <class T>
std::int64_t packed_size(const DenseBatch<const T>& source, int length) {
  return source.members.count() * source.rows * round_up(source.cols, length);
}

/// How `source` lies in `memory` once it is packed.
template <class To, class T>
DenseBatch<To> packed_like(const DenseBatch<const T>& source, int length, T* memory) {
  const std::int64_t cols = round_up(source.cols, length);
  return {{memory, source.rows, cols, cols, 1}, {source.members.count(), source.rows * cols}};
}

/// Whether an operand from which a kernel gathers rows that many times repays a packed copy.
template <class T>
bool repays_packing(const DenseBatch<const T>& source, int length, std::int64_t gathers) {
  return gathers >= packing::fewest_gathers &&
         gathers / packing::least_uses >= source.rows * source.members.count() &&
         packed_size(source, length) <= packing::most_bytes / std::int64_t{sizeof(T)};
}

template <class T>
bool is_worth_packing(const DenseBatch<const T>& source, int length, std::int64_t gathers) {
  return !source.has_contiguous_rows() && repays_packing(source, length, gathers);
}

/// Four lanes write 64 bytes of a row, and the lanes of a group read 64 bytes of a column, so loads
/// and stores both move whole sectors without a pass through scratch memory.
template <class Exec, class T, int length>
struct PackRows : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int across = min(L::width, 4);
  static constexpr int down = L::width / across;
  static constexpr int unroll = 4;
  static constexpr int resident_groups = 48;

  DenseBatch<const T> source;
  DenseBatch<T> target;
  Divisor column_blocks;
  Divisor row_blocks;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t strip = column_blocks.divide(group);
    const auto member = static_cast<int>(row_blocks.divide(strip));
    const std::int64_t row =
        (strip - std::int64_t{member} * row_blocks.value()) * (down * unroll) + L::id() / across;
    const std::int64_t column =
        ((group - strip * column_blocks.value()) * across + L::id() % across) * length;
    if (column >= source.cols) return;
    const StridedMatrix<const T> from = source.member(member);
    Chunk<T, length> chunks[unroll];
    SPALIER_UNROLL
    for (int k = 0; k < unroll * length; ++k) {
      const std::int64_t i = row + k / length * down;
      const std::int64_t j = column + k % length;
      chunks[k / length][k % length] =
          i < from.rows && j < from.cols ? load<Reuse::once>(&from(i, j)) : T(0);
    }
    const StridedMatrix<T> to = target.member(member);
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      if (row + u * down < to.rows)
        *reinterpret_cast<Chunk<T, length>*>(&to(row + u * down, column)) = chunks[u];
    }
  }
};

/// Packs `source`. `memory` holds packed_size elements. The result's rows include their padding,
/// which is zeros.
template <int length, class Exec, class T>
DenseBatch<const T> pack_rows(const Exec& exec, const DenseBatch<const T>& source, T* memory) {
  const DenseBatch<T> target = packed_like<T>(source, length, memory);
  const std::int64_t rows = target.rows;
  const std::int64_t cols = target.cols;
  const int count = source.members.count();
  if constexpr (is_cpu<Exec>) {
    const int parts = cpu_parts(exec, packed_size(source, length));
    for_each_part("spalier::dense::pack", exec, parts, [&](int part) {
      const std::int64_t last = share_begin(count * rows, part + 1, parts);
      for (std::int64_t line = share_begin(count * rows, part, parts); line < last;) {
        const StridedMatrix<const T> from = source.member(static_cast<int>(line / rows));
        for (std::int64_t i = line % rows; i < rows && line < last; ++i, ++line) {
          T* const to = memory + line * cols;
          for (std::int64_t j = 0; j < from.cols; ++j) to[j] = from(i, j);
          for (std::int64_t j = from.cols; j < cols; ++j) to[j] = T(0);
        }
      }
    });
  } else {
    using Kernel = PackRows<Exec, T, length>;
    const Divisor column_blocks(static_cast<int>(divide_up(cols, Kernel::across * length)));
    const Divisor row_blocks(static_cast<int>(divide_up(rows, Kernel::down * Kernel::unroll)));
    for_each_group("spalier::dense::pack", exec,
                   std::int64_t{count} * row_blocks.value() * column_blocks.value(),
                   Kernel{{}, source, target, column_blocks, row_blocks});
  }
  return packed_like<const T>(source, length, memory);
}

}  // namespace spalier::detail
