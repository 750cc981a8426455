// The GPU's prepared layout for small matrices (see bins.hpp), and how it is built: one scan over
// the rows counts the records of each bin, and a second writes them.
#pragma once

#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/ops/spmv/gpu/bins.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Index>
struct BinRows {
  using value_type = Counts<Bins<Exec>::count>;
  /// What a team loads at once.
  static constexpr int piece = Bins<Exec>::team_lanes * gpu_tuning::bin_unroll;

  CsrPattern<Index> a;
  Bins<Exec> bins;
  BinnedRow<Index>* records;  ///< null while counting
  ChunkSpan* spans;

  KOKKOS_FUNCTION void operator()(std::int64_t row, value_type& before, bool is_final) const {
    const std::int64_t begin = a.offsets[row];
    const std::int64_t entries = a.offsets[row + 1] - begin;
    const bool is_split = entries > piece * gpu_tuning::bin_rounds_before_split;
    int bin = is_split ? 0 : Bins<Exec>::count - 1;
    while (bin > 1 && entries > gpu_tuning::bin_unroll << Bins<Exec>::lanes_log2(bin)) --bin;
    const int count = is_split ? static_cast<int>(divide_up(entries, piece)) : 1;
    if (is_final && records != nullptr) {
      const int first = bins.first_record[bin] + static_cast<int>(before[bin]);
      for (int k = 0; k < count; ++k) {
        const std::int64_t done = std::int64_t{k} * piece;
        records[first + k] = {begin + done, static_cast<Index>(row),
                              static_cast<int>(k + 1 < count ? piece : entries - done)};
        if (is_split) spans[first + k] = {first, first + count - 1};
      }
    }
    before[bin] += count;
  }
};

template <class Exec, class Index>
class BinnedLayout {
 public:
  /// `a` must have entries.
  BinnedLayout(const Exec& exec, const CsrPattern<Index>& a) {
    if (a.nnz + a.rows > std::numeric_limits<int>::max()) {
      fail(ErrorCode::not_supported,
           "prepare: the algorithm \"binned\" takes fewer than 2^31 rows plus entries");
    }
    indices_ = allocate<Index>("spalier::bins::indices", exec, a.nnz);
    copy_columns(exec, a, indices_.data(), 0);
    const auto total = scan("spalier::bins::count", exec, a.rows,
                            BinRows<Exec, Index>{a, bins_, nullptr, nullptr});
    for (int bin = 0; bin < Bins<Exec>::count; ++bin) {
      const std::int64_t teams =
          divide_up(total[bin] << Bins<Exec>::lanes_log2(bin), Bins<Exec>::team_lanes);
      bins_.first_team[bin + 1] = bins_.first_team[bin] + static_cast<int>(teams);
      bins_.first_record[bin + 1] = bins_.first_record[bin] + static_cast<int>(total[bin]);
    }
    records_ = allocate<BinnedRow<Index>>("spalier::bins::records", exec,
                                          bins_.first_record[Bins<Exec>::count]);
    spans_ = allocate<ChunkSpan>("spalier::bins::spans", exec, total[0]);
    scan("spalier::bins::list", exec, a.rows,
         BinRows<Exec, Index>{a, bins_, records_.data(), spans_.data()});
  }

  std::int64_t value_count() const { return indices_.size(); }
  std::int64_t bytes() const { return indices_.bytes() + records_.bytes() + spans_.bytes(); }

  std::string describe() const {
    return join("rows binned by length into ", teams(), " teams, with ", spans_.size(),
                " pieces of long rows");
  }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    sum_repeats(exec, source, {}, value_count(), values);
  }

  /// Makes room for any type of sum, so that no product allocates.
  void reserve(const Exec& exec, Workspace& workspace) const {
    SplitRows<Exec, Kokkos::complex<double>>(exec, workspace, spans_.size());
  }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    launch_product("spalier::spmv::binned", exec, teams() * Bins<Exec>::groups, spans_.size(),
                   workspace,
                   BinProduct<Exec, Value, Index, Ops>{bins_,
                                                       records_.data(),
                                                       indices_.data(),
                                                       values,
                                                       ops,
                                                       spans_.data(),
                                                       {exec, workspace, spans_.size()}});
  }

 private:
  std::int64_t teams() const { return bins_.first_team[Bins<Exec>::count]; }

  Bins<Exec> bins_{};
  Array<Index> indices_;
  Array<BinnedRow<Index>> records_;
  Array<ChunkSpan> spans_;
};

}  // namespace spalier::detail::spmv
