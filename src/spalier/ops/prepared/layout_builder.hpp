// The layouts of a prepared matrix, and what builds each of them from its listed entries.
//
// A layout is a class with these members. To add one, list it in Layout, give LayoutBuilder a
// member that builds it, and choose it in choice.hpp, cpu_choice.hpp or gpu_choice.hpp.
//
//   value_count()             how many values it stores, padding included
//   bytes(), describe()       for the members of PreparedMatrix
//   fill(exec, source, values)
//                             writes the source's values in the layout's order
//   reserve(exec, workspace)  makes room for an SpMV
//   multiply(exec, values, operands, workspace)
//                             enqueues an SpMV with any epilogue (kernels/rows/operands.hpp)
#pragma once

#include <spalier/kernels/pattern/longest_row.hpp>
#include <spalier/ops/prepared/csr_layouts.hpp>
#include <spalier/ops/prepared/row_sample.hpp>
#include <spalier/ops/prepared/tuning.hpp>
#include <spalier/ops/spmv/cpu/half_blocks_layout.hpp>
#include <spalier/ops/spmv/cpu/layout.hpp>
#include <spalier/ops/spmv/cpu/stretch_layout.hpp>
#include <spalier/ops/spmv/gpu/binned_layout.hpp>
#include <spalier/ops/spmv/gpu/block_rows_layout.hpp>
#include <spalier/ops/spmv/gpu/patch_layout.hpp>
#include <spalier/ops/spmv/gpu/slice_tile_layout.hpp>
#include <spalier/ops/spmv/half_diagonals_layout.hpp>
#include <spalier/runtime/layouts.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Index>
using Layout = OneLayout<Exec,
                         OnACpu<spmv::CpuLayout<Exec, Index>, spmv::StretchLayout<Exec, Index>,
                                spmv::HalfBlocksLayout<Exec, Index>>,
                         CsrLayout<Exec, Index>, OccupiedLayout<Exec, Index>,
                         spmv::SliceTileLayout<Exec, Index>, spmv::BinnedLayout<Exec, Index>,
                         spmv::PatchLayout<Exec, Index>, spmv::BlockRowsLayout<Exec, Index>,
                         spmv::HalfDiagonalsLayout<Exec, Index>>;

/// What a layout is for.
struct LayoutRequest {
  Adaptors adaptors;
  Algorithm asked;
  int columns;
  int value_bytes;
  bool is_live;
  bool is_for_smoother;
};

template <class Exec, class Index>
struct ChosenLayout {
  Layout<Exec, Index> layout;
  Algorithm algorithm;
  std::string reason;     ///< why it was chosen, unless the caller named it
  PositionArray origins;  ///< of the entries that the layout was given; empty if they are their own
  std::int64_t entries;
};

/// Holds the listed entries and what has been found out about them. A member that returns an
/// optional layout returns none if that cannot hold the matrix.
template <class Exec, class Index>
class LayoutBuilder {
 public:
  using Chosen = ChosenLayout<Exec, Index>;

  LayoutBuilder(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                const LayoutRequest& request)
      : exec_(exec), a_(a), facts_(facts), request_(request) {}

  /// Lists the entries. CSR needs each row in order.
  void list(bool in_order) {
    const Adaptors& adaptors = request_.adaptors;
    const bool as_on_gpu = request_.asked != algorithms::automatic && !request_.asked.needs_cpu();
    mapped_ = adaptors.triangle
                  ? EntryLister<Exec, Index>::list_in_order(exec_, a_, facts_, adaptors)
                  : EntryLister<Exec, Index>::list(exec_, a_, facts_,
                                                   {adaptors.op.transpose, in_order, as_on_gpu});
  }

  const Exec& exec() const { return exec_; }
  const LayoutRequest& request() const { return request_; }
  const CsrPattern<Index>& pattern() const { return mapped_.pattern; }
  bool is_sorted() const { return mapped_.sorted; }
  RowSample sample(std::int64_t band = 0) const { return RowSample::of(exec_, pattern(), band); }

  std::int64_t longest() {
    if (longest_ < 0) longest_ = longest_row(exec_, pattern());
    return longest_;
  }

  /// Whether the rows' lengths are alike enough for a kernel that never splits one.
  bool is_even() {
    return longest() <= tuning::skewed_ratio * divide_up(pattern().nnz, pattern().rows);
  }

  /// Whether the listed entries are the source's values, in their order.
  bool is_as_stored() const {
    return mapped_.origins.reader().empty() && !request_.adaptors.op.conjugate;
  }

  bool is_small() const { return pattern().nnz + pattern().rows <= tuning::most_entries_binned; }

  /// Plans the slices, and returns the share of their lanes' steps that have an entry, in percent.
  std::int64_t plan_slices() {
    slices_.make(exec_, pattern(), /*only_empty_rows=*/false);
    const std::int64_t steps = slices_.total[spmv::SliceCount::steps] * Lanes<Exec>::width;
    return 100 * slices_.total[spmv::SliceCount::values] / max<std::int64_t>(steps, 1);
  }

  const spmv::SliceCounts& slice_counts() const { return slices_.total; }

  bool can_halve() {
    return request_.adaptors.mirror != Mirror::none && !request_.is_live &&
           pattern().nnz <= std::numeric_limits<std::uint32_t>::max() &&
           longest() <= tuning::longest_half_row;
  }

  Chosen chosen(Layout<Exec, Index> layout, Algorithm algorithm, std::string reason = {}) const {
    return {std::move(layout), algorithm, std::move(reason), mapped_.origins, pattern().nnz};
  }

  template <class Half>
  static Chosen chosen_half(const Half& layout, Algorithm algorithm, const char* reason) {
    return {layout, algorithm, reason, layout.origins(), layout.value_count()};
  }

  Chosen as_csr(Algorithm algorithm, std::string reason = {}) const {
    return chosen(CsrLayout<Exec, Index>(exec_, mapped_, algorithm, request_.asked), algorithm,
                  std::move(reason));
  }

  Chosen for_many_columns() const {
    return as_csr(is_cpu<Exec> ? algorithms::cpu_rows : algorithms::bundled,
                  "it is read once for many columns");
  }

  Chosen in_bins(std::string reason = {}) const {
    return chosen(spmv::BinnedLayout<Exec, Index>(exec_, pattern()), algorithms::binned,
                  std::move(reason));
  }

  Chosen in_tiles(std::string reason = {}) {
    slices_.make(exec_, pattern(), /*only_empty_rows=*/true);
    return chosen(spmv::SliceTileLayout<Exec, Index>(
                      exec_, pattern(), slices_,
                      request_.is_live ? spmv::Liveness::tiles : spmv::Liveness::none),
                  algorithms::tiled, std::move(reason));
  }

  /// Follows plan_slices.
  Chosen in_slices(std::string reason = {}) {
    using spmv::Liveness;
    const bool is_live =
        request_.is_live && is_as_stored() && longest() <= spmv::gpu_tuning::longest_live_row;
    const Liveness liveness = !is_live ? Liveness::none
                              : longest() <= spmv::gpu_tuning::longest_short_live_row
                                  ? Liveness::short_slices
                                  : Liveness::slices;
    return chosen(spmv::SliceTileLayout<Exec, Index>(exec_, pattern(), slices_, liveness),
                  algorithms::sliced, std::move(reason));
  }

  std::optional<Chosen> in_patches_that_suit() {
    const CsrPattern<Index>& a = pattern();
    if (a.nnz < tuning::shortest_patched_average * a.rows ||
        a.rows < tuning::fewest_patches * spmv::gpu_tuning::patch_rows ||
        !spmv::PatchPlan<Index>::can_hold(a, longest()))
      return {};
    const auto plan = spmv::PatchPlan<Index>::of(exec_, a);
    if (!plan.suits(a)) return {};
    return chosen(spmv::PatchLayout<Exec, Index>(exec_, a, plan), algorithms::patched,
                  join("each column of a patch serves about ", a.nnz / plan.columns, " entries"));
  }

  std::optional<Chosen> in_block_rows() {
    if (longest() >= 1 << 29) return {};
    const auto layout = spmv::BlockRowsLayout<Exec, Index>::of(exec_, pattern());
    if (!layout) return {};
    return chosen(*layout, algorithms::block_rows, "its rows share their columns");
  }

  /// `percent` bounds the stored values, for each 100 entries.
  std::optional<Chosen> in_half_diagonals(int side, int percent) const {
    const auto layout = spmv::HalfDiagonalsLayout<Exec, Index>::of(
        exec_, mapped_, request_.adaptors.mirror, {a_.nnz}, side, pattern().nnz * percent / 100);
    if (!layout) return {};
    return chosen_half(*layout, algorithms::half_diagonals, "it is a symmetric stencil");
  }

  std::optional<Chosen> in_half_blocks([[maybe_unused]] int side) const {
    if constexpr (is_cpu<Exec>) {
      if (side > 1) {
        return chosen_half(spmv::HalfBlocksLayout<Exec, Index>(
                               exec_, mapped_, request_.adaptors.mirror, {a_.nnz}, side),
                           algorithms::cpu_half_blocks,
                           "it is symmetric, and has blocks in a narrow band");
      }
    }
    return {};
  }

 private:
  const Exec& exec_;
  const PatternRef<Index>& a_;
  const PatternFacts& facts_;
  const LayoutRequest& request_;
  MappedCsr<Index> mapped_;
  std::int64_t longest_ = -1;
  spmv::SlicePlan<Exec, Index> slices_;
};

}  // namespace spalier::detail::prepared
