// Chooses and builds the layout of a prepared matrix. The choice follows from the pattern, and
// never from timing, so the same matrix always gets the same one.
//
// A layout is a class with these members. To add one, list it in Layout and choose it here.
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
};

template <class Exec, class Index>
struct ChosenLayout {
  Layout<Exec, Index> layout;
  Algorithm algorithm;
  std::string reason;     ///< why it was chosen, unless the caller named it
  PositionArray origins;  ///< of the entries that the layout was given; empty if they are their own
  std::int64_t entries;
};

/// What a matrix lacks if a named algorithm gave way.
inline std::string needs_of(Algorithm algorithm) {
  if (algorithm == algorithms::patched)
    return join("rows of at most ", spmv::longest_patched_row,
                " entries, and fewer than 2^31 in all");
  if (algorithm == algorithms::cpu_stretches)
    return join("rows of at most ", spmv::longest_stretched_row, " entries");
  if (algorithm == algorithms::block_rows)
    return "every two or three rows to have the same columns";
  if (algorithm == algorithms::occupied_rows) return "a diagonal other than Diagonal::unit";
  return join(
      "symmetric or hermitian, no live values, and no repeats in ",
      algorithm == algorithms::half_diagonals
          ? join("at most ", spmv::most_half_diagonals, " well-filled diagonals of a triangle")
          : join("whole blocks whose side has a factor from 2 to ", spmv::largest_half_side));
}

/// A named algorithm that cannot hold the matrix gives way to the automatic choice.
template <class Exec, class Index>
class LayoutChooser {
  using Chosen = ChosenLayout<Exec, Index>;

 public:
  /// `a` has been checked, and has entries under its adaptors. Waits.
  static Chosen choose(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                       const LayoutRequest& request);

 private:
  LayoutChooser(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                const LayoutRequest& request)
      : exec_(exec), a_(a), facts_(facts), request_(request) {}

  Chosen automatically();
  std::optional<Chosen> as_asked();
  std::optional<Chosen> in_half();
  Chosen for_a_cpu();
  Chosen for_a_gpu();
  Chosen for_live_values_on_a_gpu();

  /// Lists the entries. CSR needs each row in order.
  void list(bool in_order) {
    const Adaptors& adaptors = request_.adaptors;
    const bool as_on_gpu = request_.asked != algorithms::automatic && !request_.asked.needs_cpu();
    mapped_ = adaptors.triangle
                  ? EntryLister<Exec, Index>::list_in_order(exec_, a_, facts_, adaptors)
                  : EntryLister<Exec, Index>::list(exec_, a_, facts_,
                                                   {adaptors.op.transpose, in_order, as_on_gpu});
  }

  const CsrPattern<Index>& pattern() const { return mapped_.pattern; }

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

  /// `slices_` has been made.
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

  const Exec& exec_;
  const PatternRef<Index>& a_;
  const PatternFacts& facts_;
  const LayoutRequest& request_;
  MappedCsr<Index> mapped_;
  std::int64_t longest_ = -1;
  spmv::SlicePlan<Exec, Index> slices_;
};

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::choose(const Exec& exec, const PatternRef<Index>& a,
                                        const PatternFacts& facts, const LayoutRequest& request)
    -> Chosen {
  const Algorithm asked = request.asked;
  if (!request.adaptors.has_unit_diagonal() &&
      (asked == algorithms::occupied_rows ||
       (asked == algorithms::automatic &&
        is_hypersparse(request.adaptors.rows_of(a), facts.entries)))) {
    const OccupiedRows<Exec, Index> occupied(exec, a, facts, request.adaptors);
    return {OccupiedLayout<Exec, Index>(exec, occupied), algorithms::occupied_rows,
            "nearly all rows are empty", occupied.mapped().origins, occupied.mapped().pattern.nnz};
  }
  LayoutChooser chooser(exec, a, facts, request);
  const bool wants_csr = asked == algorithms::row_groups || asked == algorithms::bundled ||
                         asked == algorithms::cpu_rows || request.columns > 1;
  chooser.list(/*in_order=*/wants_csr);
  if (chooser.pattern().nnz == 0)
    return chooser.as_csr(plain_algorithm<Exec>({}), "its triangle has no entries");
  std::optional<Chosen> named = chooser.as_asked();
  return named ? std::move(*named) : chooser.automatically();
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::as_asked() -> std::optional<Chosen> {
  const Algorithm asked = request_.asked;
  if (asked == algorithms::row_groups || asked == algorithms::bundled ||
      asked == algorithms::cpu_rows)
    return as_csr(asked);
  if (asked == algorithms::binned) return in_bins();
  if (asked == algorithms::tiled) return in_tiles();
  if (asked == algorithms::sliced) {
    plan_slices();
    return in_slices();
  }
  if (asked == algorithms::patched && spmv::PatchPlan<Index>::can_hold(pattern(), longest()))
    return chosen(spmv::PatchLayout<Exec, Index>(exec_, pattern(),
                                                 spmv::PatchPlan<Index>::of(exec_, pattern())),
                  asked);
  if (asked == algorithms::block_rows) return in_block_rows();
  if (asked == algorithms::half_diagonals && can_halve())
    return in_half_diagonals(spmv::block_side_of(exec_, pattern()),
                             tuning::most_asked_half_percent);
  if (asked == algorithms::cpu_half_blocks && can_halve())
    return in_half_blocks(spmv::block_side_of(exec_, pattern()));
  if constexpr (is_cpu<Exec>) {
    if (asked == algorithms::cpu_sliced)
      return chosen(spmv::CpuLayout<Exec, Index>(exec_, pattern()), asked);
    if (asked == algorithms::cpu_stretches && longest() <= spmv::longest_stretched_row)
      return chosen(spmv::StretchLayout<Exec, Index>(exec_, pattern()), asked);
  }
  return {};
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::automatically() -> Chosen {
  if (request_.columns > (is_cpu<Exec> ? 1 : tuning::most_columns_as_vectors))
    return for_many_columns();
  if (std::optional<Chosen> halved = in_half()) return std::move(*halved);
  return is_cpu<Exec> ? for_a_cpu() : request_.is_live ? for_live_values_on_a_gpu() : for_a_gpu();
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::in_half() -> std::optional<Chosen> {
  const CsrPattern<Index>& a = pattern();
  if (a.nnz < (is_cpu<Exec> ? tuning::fewest_half_entries_on_a_cpu : tuning::most_entries_binned) ||
      !can_halve())
    return {};
  const std::int64_t average = divide_up(a.nnz, a.rows);
  const RowSample sample =
      RowSample::of(exec_, a, 2 * tuning::cached_band_bytes / (average * request_.value_bytes));
  if (sample.far > tuning::most_far_percent) return {};
  const int side = sample.equal >= tuning::equal_percent ? spmv::block_side_of(exec_, a) : 1;
  if (is_cpu<Exec> && side > 1) return in_half_blocks(side);
  return in_half_diagonals(side, tuning::most_half_percent);
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::for_a_cpu() -> Chosen {
  if constexpr (is_cpu<Exec>) {
    const bool keeps_order =
        request_.is_live || RowSample::of(exec_, pattern()).equal >= tuning::equal_percent;
    if (keeps_order && longest() <= spmv::longest_stretched_row) {
      return chosen(
          spmv::StretchLayout<Exec, Index>(exec_, pattern()), algorithms::cpu_stretches,
          request_.is_live ? "live values keep their order" : "its rows share their columns");
    }
    if (!request_.is_live) {
      return chosen(spmv::CpuLayout<Exec, Index>(exec_, pattern()), algorithms::cpu_sliced,
                    "it is the CPU's fastest layout");
    }
  }
  if (!mapped_.sorted) list(/*in_order=*/true);
  return as_csr(algorithms::cpu_rows, "threads must share its longest row");
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::for_a_gpu() -> Chosen {
  using spmv::SliceCount;
  const CsrPattern<Index>& a = pattern();
  const auto irregular = [&](std::string reason) {
    return is_small() ? in_bins(std::move(reason)) : in_tiles(std::move(reason));
  };
  if (a.nnz + a.rows < tuning::entries_always_binned)
    return in_bins("the matrix is small, so latency counts");
  if (a.rows < tuning::fewest_slices * Lanes<Exec>::width)
    return irregular("there are too few rows to fill the device with a lane each");
  const bool has_long_rows = a.nnz >= tuning::shortest_average_for_spmm * a.rows;
  if (has_long_rows && (request_.columns > 2 || (request_.columns > 1 && !is_even())))
    return for_many_columns();
  const std::int64_t fill = plan_slices();
  const spmv::SliceCounts total = slices_.total;
  const std::int64_t sliced = total[SliceCount::values];
  const bool is_full =
      fill >= tuning::slice_fill_percent && 100 * sliced >= tuning::sliced_entries_percent * a.nnz;
  const auto index_bytes_are_below = [&](int percent) {
    return 100 * total[SliceCount::index_bytes] <= percent * sliced;
  };
  const std::string reason = join("slices hold ", 100 * sliced / a.nnz,
                                  "% of the entries, which fill ", fill, "% of them");
  if (is_full && index_bytes_are_below(tuning::few_index_bytes_percent)) return in_slices(reason);

  const RowSample sample = RowSample::of(exec_, a, spmv::narrow_reach / 2);
  const bool has_blocks = sample.equal >= tuning::equal_percent && is_even();
  const bool is_scattered =
      !has_blocks && !index_bytes_are_below(tuning::local_index_bytes_percent);
  if (request_.columns > 1 && is_scattered &&
      a.cols * request_.value_bytes > tuning::cached_band_bytes)
    return for_many_columns();
  // Gathers bound a product in float under any numbering. Block rows gather little, and lose only
  // to the patches of a good numbering.
  const bool wants_patches = has_blocks ? sample.far <= tuning::most_far_percent
                                        : request_.value_bytes <= 4 || is_scattered;
  std::optional<Chosen> found = wants_patches ? in_patches_that_suit() : std::nullopt;
  if (!found && has_blocks) found = in_block_rows();
  if (found) return std::move(*found);
  if (is_full) return in_slices(reason);
  if (a.nnz <= tuning::most_medium_entries && is_even()) {
    if (a.nnz > tuning::longest_medium_average * a.rows) return in_bins(reason);
    if (fill >= tuning::medium_fill_percent && sliced == a.nnz) return in_slices(reason);
  }
  return irregular(reason);
}

template <class Exec, class Index>
auto LayoutChooser<Exec, Index>::for_live_values_on_a_gpu() -> Chosen {
  const char* const reason = "live values keep their order";
  if (!is_as_stored()) return in_tiles(reason);
  if (is_small()) return in_bins(reason);
  if (!is_even()) return in_tiles(reason);
  if (longest() <= spmv::gpu_tuning::longest_live_row &&
      plan_slices() >= tuning::slice_fill_percent)
    return in_slices(reason);
  const RowSample sample = RowSample::of(exec_, pattern(), spmv::narrow_reach / 2);
  if (sample.equal >= tuning::equal_percent) {
    if (std::optional<Chosen> blocks = in_block_rows()) return std::move(*blocks);
  }
  // Tiles gain only where their indices are narrow.
  return sample.far > tuning::most_far_percent && mapped_.sorted
             ? as_csr(algorithms::row_groups, reason)
             : in_tiles(reason);
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_LAYOUT_CHOOSER(linkage, Exec, Index) \
  linkage template class prepared::LayoutChooser<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_LAYOUT_CHOOSER, extern)
}  // namespace spalier::detail
