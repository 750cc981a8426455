// The rules by which `prepare` chooses a layout of the whole matrix on a GPU.
#pragma once

#include <spalier/ops/prepared/layout_builder.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Index>
class GpuChoice {
  using Chosen = ChosenLayout<Exec, Index>;

 public:
  explicit GpuChoice(LayoutBuilder<Exec, Index>& build)
      : build_(build), a_(build.pattern()), request_(build.request()) {}

  Chosen for_own_values() {
    if (is_tiny()) return build_.in_bins("the matrix is small, so latency counts");
    if (a_.rows < tuning::fewest_slices * Lanes<Exec>::width)
      return for_irregular_rows("there are too few rows to fill the device with a lane each");
    fill_ = build_.plan_slices();
    if (slices_are_full() && index_bytes_are_below(tuning::few_index_bytes_percent))
      return build_.in_slices(describe_slices());
    std::optional<Chosen> found = for_fewer_gathers();
    return found ? std::move(*found) : for_the_rows_lengths();
  }

  Chosen for_live_values() {
    const char* const reason = "live values keep their order";
    if (!build_.is_as_stored()) return build_.in_tiles(reason);
    const bool is_wide = request_.value_bytes > 8;
    if (is_wide ? is_tiny() : build_.is_small()) return build_.in_bins(reason);
    if (!build_.is_even()) return build_.in_tiles(reason);
    if (build_.longest() <= spmv::gpu_tuning::longest_live_row &&
        build_.plan_slices() >= tuning::slice_fill_percent &&
        (!is_wide || index_bytes_are_below(tuning::few_index_bytes_percent)))
      return build_.in_slices(reason);
    const RowSample sample = build_.sample(spmv::narrow_reach / 2);
    if (sample.equal >= tuning::equal_percent) {
      if (std::optional<Chosen> blocks = build_.in_block_rows()) return std::move(*blocks);
    }
    // Tiles gain only where their indices are narrow.
    return sample.far > tuning::most_far_percent && build_.is_sorted()
               ? build_.as_csr(algorithms::row_groups, reason)
               : build_.in_tiles(reason);
  }

 private:
  bool is_tiny() const { return a_.nnz + a_.rows < tuning::entries_always_binned; }

  std::int64_t sliced_entries() const { return build_.slice_counts()[spmv::SliceCount::values]; }

  bool slices_are_full() const {
    return fill_ >= tuning::slice_fill_percent &&
           100 * sliced_entries() >= tuning::sliced_entries_percent * a_.nnz;
  }

  bool index_bytes_are_below(int percent) const {
    return 100 * build_.slice_counts()[spmv::SliceCount::index_bytes] <= percent * sliced_entries();
  }

  std::string describe_slices() const {
    return join("slices hold ", 100 * sliced_entries() / a_.nnz, "% of the entries, which fill ",
                fill_, "% of them");
  }

  /// A layout in which several entries share a read of x, if the matrix has a use for one.
  std::optional<Chosen> for_fewer_gathers() {
    const RowSample sample = build_.sample(spmv::narrow_reach / 2);
    const bool has_blocks = sample.equal >= tuning::equal_percent && build_.is_even();
    const bool is_scattered =
        !has_blocks && !index_bytes_are_below(tuning::local_index_bytes_percent);
    const bool outgrows_cache = a_.cols * request_.value_bytes > tuning::cached_band_bytes;
    const bool gathers_far = is_scattered && outgrows_cache;
    const bool is_shuffled = gathers_far && sample.far >= tuning::shuffled_far_percent;
    // Three columns take two passes over these layouts, and one over CSR, whose B is packed.
    if ((request_.columns > 1 && is_shuffled) ||
        (request_.columns > 2 &&
         (gathers_far || (has_blocks && sample.far > tuning::most_far_percent))))
      return build_.for_many_columns();
    // Gathers bound a product in float under any numbering. Of complex doubles, a gather wastes
    // little; and a smoother's step on patches needs a second pass over vectors. Block rows gather
    // little, and lose to patches on a good numbering, or on wide values.
    const bool is_wide = request_.value_bytes > 8;
    const bool loses_its_gain =
        gathers_far && (is_wide || (request_.is_for_smoother && !is_shuffled));
    const bool wants_patches = has_blocks
                                   ? is_wide || sample.far <= tuning::most_far_percent
                                   : request_.value_bytes <= 4 || (is_scattered && !loses_its_gain);
    if (wants_patches) {
      if (std::optional<Chosen> patches = build_.in_patches_that_suit()) return patches;
    }
    if (request_.columns > 1 && (gathers_far || suits_spmm())) return build_.for_many_columns();
    return has_blocks ? build_.in_block_rows() : std::nullopt;
  }

  /// Whether the rows are so long that the kernel of SpMM beats tiles on a few columns.
  bool suits_spmm() {
    return a_.nnz >= tuning::shortest_average_for_spmm * a_.rows && !slices_are_full() &&
           (request_.columns > 2 || !build_.is_even());
  }

  Chosen for_the_rows_lengths() {
    const std::string reason = describe_slices();
    if (slices_are_full()) return build_.in_slices(reason);
    if (a_.nnz <= tuning::most_medium_entries && build_.is_even()) {
      if (a_.nnz > tuning::longest_medium_average * a_.rows) return build_.in_bins(reason);
      if (fill_ >= tuning::medium_fill_percent && sliced_entries() == a_.nnz)
        return build_.in_slices(reason);
    }
    return for_irregular_rows(reason);
  }

  Chosen for_irregular_rows(const std::string& reason) {
    return build_.is_small() ? build_.in_bins(reason) : build_.in_tiles(reason);
  }

  LayoutBuilder<Exec, Index>& build_;
  const CsrPattern<Index>& a_;
  const LayoutRequest& request_;
  std::int64_t fill_ = 0;  ///< the share of the slices' steps that have an entry, in percent
};

}  // namespace spalier::detail::prepared
