// The CPU's prepared layout: slices in the manner of SELL-C-sigma (see slicing.hpp), shared among
// the threads by their steps. The thread that multiplies a share is the first to write its arrays,
// which puts them in its memory.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/ops/spmv/cpu/kernel_choice.hpp>
#include <spalier/ops/spmv/cpu/pack.hpp>
#include <spalier/ops/spmv/cpu/slicing.hpp>
#include <spalier/portable/scan.hpp>

#include <vector>

namespace spalier::detail::spmv {

template <class Exec, class Index>
class CpuLayout {
  using Slice = CpuSlice<Index>;

 public:
  /// `a` must have entries.
  CpuLayout(const Exec& exec, const CsrPattern<Index>& a) {
    const int parts = cpu_parts(exec, a.nnz + a.rows);
    const Array<Planned> plan = plan_slices(exec, a, parts);
    share_out(plan, parts);
    slices_ = allocate<Slice>("spalier::cpu_slices", exec, plan.size());
    constexpr std::int64_t padding = cpu_tuning::gather_lookahead * sizeof(Index);
    indices_ = allocate<unsigned char>("spalier::cpu_slices::indices", exec,
                                       starts_.back().index_byte + padding);
    std::fill_n(indices_.data() + starts_.back().index_byte, padding, 0);
    pieces_ = allocate<Piece>("spalier::cpu_slices::pieces", exec, starts_.back().piece);
    source_offsets_ = PositionArray("spalier::cpu_slices::source_offsets", exec, a.rows, a.nnz);
    for_each_slice("spalier::cpu_slices::indices", exec, plan.data(),
                   [&](const Planned& slice, const Place& at) {
                     slices_[at.slice] = slice;
                     if (slice.shape == SliceShape::piece)
                       pieces_[at.piece] = {slice.first_row, slice.first_entry};
                     CpuSlicer<Index>(a).write_indices(
                         slice, SliceEntries(slice, a.offsets, slice.first_entry),
                         indices_.data() + at.index_byte);
                   });
    for_each_part("spalier::cpu_slices::source_offsets", exec, parts, [&](int part) {
      const std::int64_t end = share_begin(a.rows, part + 1, parts);
      for (std::int64_t row = share_begin(a.rows, part, parts); row < end; ++row) {
        source_offsets_.writer().set(row, a.offsets[row]);
      }
    });
  }

  std::int64_t value_count() const { return starts_.back().value; }

  std::int64_t bytes() const {
    return slices_.bytes() + indices_.bytes() + pieces_.bytes() + source_offsets_.bytes();
  }

  std::string describe() const {
    return join(slices_.size(), slices_.size() == 1 ? " slice with " : " slices with ",
                starts_.back().index_byte, " bytes of indices, for ", parts(),
                parts() == 1 ? " thread" : " threads");
  }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    if (source.is_as_stored())
      return fill_from(exec, values, [from = source.values](std::int64_t entry) {
        prefetch_ahead(from + entry, cpu_tuning::source_prefetch_distance);
        return value_cast<Value>(from[entry]);
      });
    fill_from(exec, values,
              [source](std::int64_t entry) { return value_cast<Value>(source[entry]); });
  }

  /// Makes room for any type of sum, so that no product allocates.
  void reserve(const Exec& exec, Workspace& workspace) const {
    workspace.scratch<Kokkos::complex<double>>(exec, pieces_.size());
  }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    using Sum = typename Ops::Sum;
    if (only_scales(exec, ops, workspace)) return;
    Sum* const piece_sums = workspace.scratch<Sum>(exec, pieces_.size());
    const auto kernel = cpu_kernels<Value, Index>(ops).slices;
    with_cpu_epilogue(exec, ops, parts(), workspace, [&](const auto& vectors_of, const auto& out) {
      for_each_part("spalier::spmv::cpu_sliced", exec, parts(), [&](int part) {
        const Place& first = starts_[part];
        kernel({slices_.data() + first.slice, slices_.data() + starts_[part + 1].slice,
                values + first.value, indices_.data() + first.index_byte},
               vectors_of(part), piece_sums + first.piece);
      });
      for (std::int64_t piece = 0; piece < pieces_.size();) {
        const std::int64_t row = pieces_[piece].row;
        Sum sum(0);
        for (; piece < pieces_.size() && pieces_[piece].row == row; ++piece)
          sum += piece_sums[piece];
        out.store(row, sum);
      }
    });
  }

 private:
  struct Planned : Slice {
    std::int64_t first_entry;  ///< set only for a slice that lies along a row
  };

  struct Piece {
    std::int64_t row;
    std::int64_t first_entry;
  };

  /// Where a slice's data begins in each array.
  struct Place {
    std::int64_t slice = 0, value = 0, index_byte = 0, piece = 0;

    void pass(const Slice& passed) {
      ++slice;
      value += std::int64_t{passed.steps} * cpu_lanes;
      index_byte += index_bytes(passed);
      piece += passed.shape == SliceShape::piece ? 1 : 0;
    }

    std::int64_t work() const {
      return value / cpu_lanes + slice * cpu_tuning::slice_overhead_steps;
    }
  };

  int parts() const { return static_cast<int>(starts_.size()) - 1; }

  template <class Value, class ValueOf>
  void fill_from(const Exec& exec, Value* values, const ValueOf& value_of) const {
    const Positions offsets = source_offsets_.reader();
    for_each_slice(
        "spalier::cpu_slices::values", exec, slices_.data(),
        [&](const Slice& slice, const Place& at) {
          const SliceEntries entries(slice, offsets,
                                     slice.shape == SliceShape::piece
                                         ? pieces_[at.piece].first_entry
                                         : offsets[slice.first_row]);
          Value* target = values + at.value;
          for (int step = 0; step < slice.steps; ++step)
            prefetch_ahead(target + step * cpu_lanes, cpu_tuning::stretch_prefetch_distance);
          if (slice.encoding != ColumnEncoding::runs || slice.steps == slice.full_steps)
            return entries.interleave(slice, target, value_of);
          entries.spread(slice,
                         &indices_[at.index_byte + slice.steps * std::int64_t{sizeof(Index)}],
                         target, value_of);
        });
  }

  static Array<Planned> plan_slices(const Exec& exec, const CsrPattern<Index>& a, int parts) {
    const CpuSlicer<Index> slicer(a);
    const std::int64_t windows = divide_up(a.rows, cpu_window_rows);
    const auto each_window = [&](const char* label, const auto& work) {
      for_each_part(label, exec, parts, [&](int part) {
        for (std::int64_t window = part; window < windows; window += parts) work(window);
      });
    };
    const auto firsts = allocate<std::int64_t>("spalier::cpu_slices::counts", exec, windows);
    each_window("spalier::cpu_slices::count", [&](std::int64_t window) {
      std::int64_t count = 0;
      slicer.cut_window(window, [&](const Slice&, std::int64_t) { ++count; });
      firsts[window] = count;
    });
    auto plan = allocate<Planned>(
        "spalier::cpu_slices::plan", exec,
        exclusive_scan("spalier::cpu_slices::place", exec, firsts.data(), windows));
    each_window("spalier::cpu_slices::plan", [&](std::int64_t window) {
      std::int64_t next = firsts[window];
      slicer.cut_window(window, [&](Slice slice, std::int64_t first_entry) {
        slicer.choose_encoding(slice, SliceEntries(slice, a.offsets, first_entry));
        plan[next++] = {slice, first_entry};
      });
    });
    return plan;
  }

  void share_out(const Array<Planned>& plan, int parts) {
    Place end;
    while (end.slice < plan.size()) end.pass(plan[end.slice]);
    Place place;
    for (int part = 0; part <= parts; ++part) {
      while (place.work() < share_begin(end.work(), part, parts)) place.pass(plan[place.slice]);
      starts_.push_back(place);
    }
  }

  /// Calls visit(slice, place) on each slice, from the thread that multiplies it.
  template <class AnySlice, class Visit>
  void for_each_slice(const char* label, const Exec& exec, const AnySlice* slices,
                      const Visit& visit) const {
    for_each_part(label, exec, parts(), [&](int part) {
      for (Place at = starts_[part]; at.slice < starts_[part + 1].slice;
           at.pass(slices[at.slice])) {
        visit(slices[at.slice], at);
      }
    });
  }

  std::vector<Place> starts_;  ///< where each thread's share begins, and the last one ends
  Array<Slice> slices_;
  Array<unsigned char> indices_;
  Array<Piece> pieces_;
  PositionArray source_offsets_;
};

}  // namespace spalier::detail::spmv
