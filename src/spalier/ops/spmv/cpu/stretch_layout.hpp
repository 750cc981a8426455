// The CPU's layout for live values, blocks and large stencils. The values keep the order of CSR,
// and only the indices are compressed: rows that repeat or shift the columns of the one before
// store none, and the others take 16 bits where they can (see kernels.hpp). Short rows of unlike
// lengths are summed by a segmented scan, since a loop would mispredict their ends. Each thread has
// whole rows.
#pragma once

#include <spalier/kernels/check/facts.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/kernels/rows/row_cuts.hpp>
#include <spalier/ops/spmv/cpu/kernel_choice.hpp>

#include <algorithm>
#include <vector>

namespace spalier::detail::spmv {

/// A row's length has 16 bits.
inline constexpr int longest_stretched_row = 0xFFFF;

template <class Index>
class StretchCutter {
  using Stretch = CpuStretch<Index>;

 public:
  explicit StretchCutter(const CsrPattern<Index>& a) : a_(a) {}

  /// The stretch that begins at a row, and ends before `last` or there.
  Stretch from(std::int64_t row, std::int64_t last) const {
    last = min(last, row + cpu_tuning::stretch_rows);
    auto [shape, end] = like_rows(row, last);
    const std::int64_t first = a_.offsets[row];
    if (shape == StretchShape::loose) {
      end = end_of_loose_rows(row, last);
      const std::int64_t rows = end - row;
      if (rows >= cpu_tuning::fewest_scanned_rows &&
          a_.offsets[end] - first <= rows * cpu_tuning::longest_scanned_average)
        shape = StretchShape::scanned;
    }
    Stretch stretch{0, static_cast<std::uint32_t>(a_.offsets[end] - first),
                    static_cast<std::uint16_t>(end - row), shape, ColumnEncoding::wide};
    if (shape == StretchShape::shifted) return stretch;
    Index lowest = std::numeric_limits<Index>::max();
    Index highest = 0;
    for (const Index *k = a_.indices + first, *stop = k + columns_of(stretch); k < stop; ++k) {
      lowest = min(lowest, *k);
      highest = max(highest, *k);
    }
    if (highest - lowest <= narrow_reach) {
      stretch.encoding = ColumnEncoding::narrow;
      stretch.lowest_column = min(lowest, highest) - a_.base();
    }
    return stretch;
  }

  /// The share of a sample of the rows at which a stretch of shifted rows could begin, in percent.
  int shifted_percent() const {
    constexpr int samples = 100;
    int shifted = 0;
    for (int sample = 0; sample < samples; ++sample) {
      const auto row = static_cast<std::int64_t>(Findings::mix(sample, 1) % a_.rows);
      shifted += shape_from(row, a_.rows) == StretchShape::shifted ? 1 : 0;
    }
    return shifted;
  }

  static std::int64_t index_bytes(const Stretch& stretch) {
    const std::int64_t size = stretch.encoding == ColumnEncoding::narrow ? 2 : sizeof(Index);
    return end_bytes(stretch) + begin_bytes(stretch) +
           round_up(columns_of(stretch) * size, sizeof(Index));
  }

  void write_indices(const Stretch& stretch, std::int64_t row, unsigned char* target) const {
    if (!shares_columns(stretch)) write_bounds(stretch, row, target);
    target += end_bytes(stretch) + begin_bytes(stretch);
    const auto write = [&, origin = stretch.lowest_column + a_.base()](auto* to) {
      const Index* const columns = a_.indices + a_.offsets[row];
      std::transform(columns, columns + columns_of(stretch), to, [origin](Index column) {
        return static_cast<std::remove_pointer_t<decltype(to)>>(column - origin);
      });
    };
    if (stretch.encoding == ColumnEncoding::narrow)
      return write(reinterpret_cast<NarrowColumn*>(target));
    write(reinterpret_cast<Index*>(target));
  }

 private:
  static bool shares_columns(const Stretch& stretch) {
    return stretch.shape == StretchShape::shifted || stretch.shape == StretchShape::equal;
  }

  static std::int64_t columns_of(const Stretch& stretch) {
    return shares_columns(stretch) ? stretch.entries / stretch.rows : stretch.entries;
  }

  static std::int64_t end_bytes(const Stretch& stretch) {
    return shares_columns(stretch) ? 0 : round_up(2 * stretch.rows, sizeof(Index));
  }

  static std::int64_t begin_bytes(const Stretch& stretch) {
    if (stretch.shape != StretchShape::scanned) return 0;
    return round_up(divide_up(stretch.entries, cpu_lanes), sizeof(Index));
  }

  /// Writes where the rows end, and for a scan where they begin.
  void write_bounds(const Stretch stretch, std::int64_t row, unsigned char* target) const {
    const Positions offsets = a_.offsets.from(row);
    const std::int64_t first = offsets[0];
    auto* const ends = reinterpret_cast<std::uint16_t*>(target);
    for (int k = 0; k < stretch.rows; ++k)
      ends[k] =
          static_cast<std::uint16_t>(offsets[k + 1] > offsets[k] ? offsets[k + 1] - first : 0);
    if (stretch.shape != StretchShape::scanned) return;
    // Each row begins where one ends. The last bit may lie past the entries.
    unsigned char begins[cpu_tuning::stretch_entries / cpu_lanes + sizeof(Index)] = {1};
    for (int k = 0; k < stretch.rows; ++k) begins[ends[k] / cpu_lanes] |= 1U << ends[k] % cpu_lanes;
    std::copy_n(begins, begin_bytes(stretch), target + end_bytes(stretch));
  }

  /// Where the loose rows from `row` on fill a stretch, or meet rows that share their indices.
  std::int64_t end_of_loose_rows(std::int64_t row, std::int64_t last) const {
    const CsrPattern<Index> a = a_;
    const std::int64_t limit = a.offsets[row] + cpu_tuning::stretch_entries;
    for (++row; row < last && a.offsets[row + 1] <= limit; ++row) {
      if (row + 1 == last) continue;
      // One branch, which few loose rows take, compares the length and both ends with the next's.
      const std::int64_t begin = a.offsets[row];
      const std::int64_t next = a.offsets[row + 1];
      const std::int64_t end = a.offsets[row + 2];
      if (end == a.nnz || begin == 0) continue;
      const Index shift = a.indices[next] - a.indices[begin];
      const std::int64_t differs = ((end - next) ^ (next - begin)) | (shift & ~Index{1}) |
                                   ((a.indices[end - 1] - a.indices[next - 1]) ^ shift) |
                                   (next == begin ? 1 : 0);
      if (differs == 0 && shape_from(row, last) != StretchShape::loose) break;
    }
    return row;
  }

  std::int64_t length(std::int64_t row) const { return a_.offsets[row + 1] - a_.offsets[row]; }

  /// The shape and the end of the rows that share this one's indices, or just this one as loose.
  std::pair<StretchShape, std::int64_t> like_rows(std::int64_t row, std::int64_t last) const {
    const std::int64_t count = length(row);
    if (row + 1 == last || count == 0 || length(row + 1) != count)
      return {StretchShape::loose, row + 1};
    const Index* columns = a_.indices + a_.offsets[row];
    const Index shift = columns[count] - columns[0];
    std::int64_t end = row + 1;
    for (; (shift == 0 || shift == 1) && end < last && length(end) == count;
         ++end, columns += count) {
      Index differs = 0;
      for (std::int64_t k = 0; k < count; ++k) differs |= (columns[count + k] - columns[k]) ^ shift;
      if (differs != 0) break;
    }
    if ((end - row) * count < cpu_tuning::fewest_like_entries)
      return {StretchShape::loose, row + 1};
    if (shift == 1 && end - row >= cpu_tuning::shifted_rows_together)
      return {StretchShape::shifted, end};
    if (shift == 0 && end - row >= 2) return {StretchShape::equal, end};
    return {StretchShape::loose, row + 1};
  }

  /// The shape that like_rows gives, from no more rows than decide it.
  StretchShape shape_from(std::int64_t row, std::int64_t last) const {
    return like_rows(row, min(last, row + cpu_tuning::fewest_like_entries)).first;
  }

  CsrPattern<Index> a_;
};

template <class Exec, class Index>
class StretchLayout {
  using Stretch = CpuStretch<Index>;
  using Cutter = StretchCutter<Index>;

 public:
  /// `a` must have entries, and no row longer than `longest_stretched_row`.
  StretchLayout(const Exec& exec, const CsrPattern<Index>& a)
      : entries_(a.nnz), shares_(cpu_parts(exec, a.nnz + a.rows)) {
    const Cutter cutter(a);
    // There is room for a stretch in each row, of which only the used pages are touched.
    const auto room = allocate<Stretch>("spalier::stretches::plan", exec, a.rows);
    for_each_part("spalier::stretches::cut", exec, parts(), [&](int part) {
      Share share{cut_before(a, part, parts()).row};
      share.entry = a.offsets[share.row];
      const std::int64_t last = cut_before(a, part + 1, parts()).row;
      for (std::int64_t row = share.row; row < last; ++share.count) {
        const Stretch stretch = room[share.row + share.count] = cutter.from(row, last);
        row += stretch.rows;
        share.bytes += Cutter::index_bytes(stretch);
        share.most_entries = max<std::int64_t>(share.most_entries, stretch.entries);
      }
      shares_[part] = share;
    });
    allocate_shares(exec);
    for_each_part("spalier::stretches::indices", exec, parts(), [&](int part) {
      const Share& share = shares_[part];
      std::int64_t row = share.row;
      unsigned char* target = share.indices;
      for (std::int64_t k = 0; k < share.count; ++k) {
        const Stretch stretch = share.stretches[k] = room[share.row + k];
        cutter.write_indices(stretch, row, target);
        row += stretch.rows;
        target += Cutter::index_bytes(stretch);
      }
    });
  }

  std::int64_t value_count() const { return entries_; }
  std::int64_t bytes() const { return stretches_.bytes() + indices_.bytes(); }

  std::string describe() const {
    return join(stretches_.size(), " stretches of rows with ", indices_.bytes(),
                " bytes of indices, for ", parts(), parts() == 1 ? " thread" : " threads");
  }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    for_each_part("spalier::stretches::values", exec, parts(), [&](int part) {
      const std::int64_t first = shares_[part].entry;
      const std::int64_t last = part + 1 < parts() ? shares_[part + 1].entry : entries_;
      copy_values(source, first, last - first, values + first);
    });
  }

  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    const auto kernel = cpu_kernels<Value, Index>(ops).stretches;
    for_each_share(exec, ops, workspace,
                   [&](const Share& share, int /*part*/, const auto& vectors) {
                     kernel({share.stretches, share.stretches + share.count, share.row,
                             values + share.entry, share.indices},
                            vectors);
                   });
  }

  /// Values that are not in the order of CSR are gathered a stretch at a time.
  template <class Value, class Ops>
  void multiply_live(const Exec& exec, const ValueSource<Value>& source, const Ops& ops,
                     Workspace& workspace) const {
    if (source.is_as_stored()) return multiply(exec, source.values, ops, workspace);
    const auto kernel = cpu_kernels<Value, Index>(ops).stretches;
    Value* const buffers = workspace.scratch<Value>(exec, most_entries_ * parts());
    for_each_share(exec, ops, workspace, [&](Share share, int part, const auto& vectors) {
      Value* const values = buffers + part * most_entries_;
      const unsigned char* indices = share.indices;
      for (const Stretch* stretch = share.stretches; stretch < share.stretches + share.count;
           ++stretch) {
        copy_values(source, share.entry, stretch->entries, values);
        indices = kernel({stretch, stretch + 1, share.row, values, indices}, vectors);
        share.row += stretch->rows;
        share.entry += stretch->entries;
      }
    });
  }

 private:
  /// The rows of one thread.
  struct Share {
    std::int64_t row = 0;
    std::int64_t entry = 0;
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    std::int64_t most_entries = 0;
    Stretch* stretches = nullptr;
    unsigned char* indices = nullptr;
  };

  int parts() const { return static_cast<int>(shares_.size()); }

  void allocate_shares(const Exec& exec) {
    constexpr std::int64_t padding = (cpu_tuning::gather_lookahead + cpu_lanes) * sizeof(Index);
    std::int64_t count = 0;
    std::int64_t bytes = 0;
    for (const Share& share : shares_) {
      count += share.count;
      bytes += share.bytes;
      most_entries_ = max(most_entries_, share.most_entries);
    }
    stretches_ = allocate<Stretch>("spalier::stretches", exec, count);
    indices_ = allocate<unsigned char>("spalier::stretches::indices", exec, bytes + padding);
    std::fill_n(indices_.data() + bytes, padding, 0);
    for (auto share = shares_.rbegin(); share != shares_.rend(); ++share) {
      share->stretches = stretches_.data() + (count -= share->count);
      share->indices = indices_.data() + (bytes -= share->bytes);
    }
  }

  template <class Value, class Source>
  static void copy_values(const ValueSource<Source> source, std::int64_t first, std::int64_t count,
                          Value* to) {
    if (source.is_as_stored()) {
      const Source* const from = source.values + first;
      std::int64_t k = 0;
      for (; k + cpu_lanes <= count; k += cpu_lanes) {
        prefetch_ahead(from + k, cpu_tuning::stretch_prefetch_distance);
        prefetch_ahead(to + k, cpu_tuning::stretch_prefetch_distance);
        Value line[cpu_lanes];
        for (int lane = 0; lane < cpu_lanes; ++lane) line[lane] = value_cast<Value>(from[k + lane]);
        for (int lane = 0; lane < cpu_lanes; ++lane) to[k + lane] = line[lane];
      }
      for (; k < count; ++k) to[k] = value_cast<Value>(from[k]);
      return;
    }
    for (std::int64_t k = 0; k < count; ++k) to[k] = value_cast<Value>(source[first + k]);
  }

  /// Calls multiply(share, its number, its epilogue) on each thread.
  template <class Ops, class Multiply>
  void for_each_share(const Exec& exec, const Ops& ops, Workspace& workspace,
                      const Multiply& multiply) const {
    if (only_scales(exec, ops, workspace)) return;
    with_cpu_epilogue(
        exec, ops, parts(), workspace, [&](const auto& vectors_of, const auto& /*out*/) {
          for_each_part("spalier::spmv::cpu_stretches", exec, parts(),
                        [&](int part) { multiply(shares_[part], part, vectors_of(part)); });
        });
  }

  std::int64_t entries_;
  std::int64_t most_entries_ = 0;  ///< of any stretch
  std::vector<Share> shares_;
  Array<Stretch> stretches_;
  Array<unsigned char> indices_;
};

}  // namespace spalier::detail::spmv
