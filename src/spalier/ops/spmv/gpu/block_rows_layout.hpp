// Block rows: every two or three consecutive rows have the same columns, as the unknowns of a
// mesh's node do, or the rows of BSR. They store their indices once. The values keep the order of
// CSR, so they may be live.
//
// A *crew* of lanes lies along a block row. Each lane gathers an entry of x once, and multiplies it
// by a value of each row.
#pragma once

#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/kernels/pattern/walk_rows.hpp>
#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/portable/scan.hpp>

#include <optional>

namespace spalier::detail::spmv {

/// Taller blocks count as several block rows.
inline constexpr int tallest_block_row = 3;

template <class Exec, class Value, class Index, class Ops>
struct BlockRowProduct : GroupKernel {
  using TakesTurns = void;
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  static constexpr int most = tallest_block_row;
  static constexpr int unroll = sizeof(Value) > 8 ? 2 : gpu_tuning::block_row_unroll;
  static constexpr int team_groups = gpu_tuning::block_row_team_groups;
  static constexpr int resident_groups = is_complex<Sum> || sizeof(Index) == 8
                                             ? gpu_tuning::roomy_resident_groups - team_groups
                                             : gpu_tuning::block_row_resident_groups;

  CsrPattern<Index> a;  ///< with a row for each block row
  int height;
  int crew_log2;
  const Value* values;
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t groups() const {
    return divide_up(a.rows << crew_log2, L::width);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group) const {
    multiply_rows(ops, group, nullptr);
  }

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_rows(const Out& out, std::int64_t group,
                                                 void* /*scratch*/) const {
    if (out.template only_scales<L>(group, groups())) return;
    const int crew = 1 << crew_log2;
    const int place = L::id() & (crew - 1);
    const std::int64_t line = (group * L::width + L::id()) >> crew_log2;
    const std::int64_t begin = a.offsets[min(line, a.rows)];
    const auto length = static_cast<int>(a.offsets[min(line + 1, a.rows)] - begin);
    if (line < a.rows && place == 0) out.prefetch(line * height);
    Sum sums[most];
    sum_parts(begin, length, place, crew, sums);
    SPALIER_UNROLL
    for (int i = 0; i < most; ++i) sums[i] = L::sum(sums[i], crew);
    for (int i = place; i < height && line < a.rows; i += crew)
      out.store(line * height + i, i == 0 ? sums[0] : i == 1 ? sums[1] : sums[2]);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void sum_parts(std::int64_t begin, int length, int place, int crew,
                                             Sum (&sums)[most]) const {
    const Index* const columns = opaque(a.indices + begin);
    const Value* const rows = opaque(values + begin * height);
    const auto vector = reader_of(ops.x);
    SPALIER_UNROLL
    for (int i = 0; i < most; ++i) sums[i] = Sum(0);
    SPALIER_NO_UNROLL
    for (int first = place; L::ballot(first < length) != 0; first += unroll * crew) {
      Index column[unroll];
      Value value[unroll][most];
      typename Ops::X x[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        const int k = first + u * crew;
        column[u] = k < length ? load<Reuse::once>(columns + k) : 0;
        SPALIER_UNROLL
        for (int i = 0; i < most; ++i)
          value[u][i] =
              k < length && i < height ? load<Reuse::once>(rows + (i * length + k)) : Value(0);
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        x[u] = first + u * crew < length ? vector[column[u]] : typename Ops::X(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        SPALIER_UNROLL
        for (int i = 0; i < most; ++i)
          sums[i] += multiply<Sum>(conjugate_if(ops.conjugate, value[u][i]), x[u]);
      }
    }
  }
};

/// Counts the rows that are not as long as the first of their block row.
struct CountUnevenRows {
  Positions offsets;
  int height;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& uneven) const {
    const std::int64_t first = row - row % height;
    uneven += offsets[row + 1] - offsets[row] != offsets[first + 1] - offsets[first];
  }
};

struct WriteBlockRowOffsets {
  Positions of_rows;
  int height;
  PositionWriter offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t line) const {
    offsets.set(line, of_rows[line * height] / height);
  }
};

/// Copies the columns of a block row's first row, and notes if another row has others.
template <class Index>
struct WriteBlockRowColumns {
  CsrPattern<Index> a;
  int height;
  Positions offsets;
  Index* indices;
  Index* differs;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t entry, std::int64_t line) const {
    const std::int64_t first = offsets[line] * (height - 1) + entry;
    const std::int64_t length = offsets[line + 1] - offsets[line];
    const Index column = a.column(first);
    indices[entry] = column;
    if (a.column(first + length) != column || a.column(first + (height - 1) * length) != column)
      store_relaxed(differs, Index{1});
  }
};

template <class Exec, class Index>
class BlockRowsLayout {
 public:
  /// Gives nothing unless all of `a` consists of block rows. It must have entries, and fewer than
  /// 2^29 in each row. Waits.
  static std::optional<BlockRowsLayout> of(const Exec& exec, const CsrPattern<Index>& a) {
    for (int height = tallest_block_row; height > 1; --height) {
      if (a.rows % height != 0 ||
          reduce<Kokkos::Sum, std::int64_t>("spalier::block_rows::lengths", exec, a.rows,
                                            CountUnevenRows{a.offsets, height}) > 0)
        continue;
      BlockRowsLayout layout(exec, a, height);
      if (read_on_host(exec, layout.indices_.data() + layout.lines_.nnz) == 0) return layout;
    }
    return {};
  }

  std::int64_t value_count() const { return lines_.nnz * height_; }
  std::int64_t bytes() const { return offsets_.bytes() + indices_.bytes(); }
  std::string describe() const { return join(lines_.rows, " block rows of ", height_, " rows"); }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    sum_repeats(exec, source, {}, value_count(), values);
  }

  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    int crew_log2 = 0;
    while (1 << crew_log2 < Lanes<Exec>::width &&
           (lines_.rows << crew_log2) * gpu_tuning::block_row_columns_per_lane < lines_.nnz)
      ++crew_log2;
    const BlockRowProduct<Exec, Value, Index, Ops> kernel{{},        lines_, height_,
                                                          crew_log2, values, ops};
    launch_product("spalier::spmv::block_rows", exec, kernel.groups(), 0, workspace, kernel);
  }

 private:
  BlockRowsLayout(const Exec& exec, const CsrPattern<Index>& a, int height)
      : height_(height),
        offsets_("spalier::block_rows::offsets", exec, a.rows / height + 1, a.nnz),
        // One more item tells whether the rows differ after all.
        indices_(allocate<Index>("spalier::block_rows::indices", exec, a.nnz / height + 1)),
        lines_{a.rows / height, a.cols, a.nnz / height, offsets_.reader(), indices_.data()} {
    Index* const differs = indices_.data() + lines_.nnz;
    fill_with_zeros(exec, differs, 1);
    for_each("spalier::block_rows::offsets", exec, lines_.rows + 1,
             WriteBlockRowOffsets{a.offsets, height, offsets_.writer()});
    walk_rows("spalier::block_rows::indices", exec, lines_,
              WriteBlockRowColumns<Index>{a, height, lines_.offsets, indices_.data(), differs});
  }

  int height_;
  PositionArray offsets_;
  Array<Index> indices_;
  CsrPattern<Index> lines_;
};

}  // namespace spalier::detail::spmv
