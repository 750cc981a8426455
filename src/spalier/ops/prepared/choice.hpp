// Chooses the layout of a prepared matrix. The choice follows from the pattern, and never from
// timing, so the same matrix always gets the same one.
#pragma once

#include <spalier/ops/prepared/cpu_choice.hpp>
#include <spalier/ops/prepared/gpu_choice.hpp>

namespace spalier::detail::prepared {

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

/// The layout that the caller named, if it can hold the matrix.
template <class Exec, class Index>
std::optional<ChosenLayout<Exec, Index>> choose_as_asked(LayoutBuilder<Exec, Index>& build) {
  const Algorithm asked = build.request().asked;
  if (asked == algorithms::row_groups || asked == algorithms::bundled ||
      asked == algorithms::cpu_rows)
    return build.as_csr(asked);
  if (asked == algorithms::binned) return build.in_bins();
  if (asked == algorithms::tiled) return build.in_tiles();
  if (asked == algorithms::sliced) {
    build.plan_slices();
    return build.in_slices();
  }
  if (asked == algorithms::patched &&
      spmv::PatchPlan<Index>::can_hold(build.pattern(), build.longest()))
    return build.chosen(
        spmv::PatchLayout<Exec, Index>(build.exec(), build.pattern(),
                                       spmv::PatchPlan<Index>::of(build.exec(), build.pattern())),
        asked);
  if (asked == algorithms::block_rows) return build.in_block_rows();
  if (asked == algorithms::half_diagonals && build.can_halve())
    return build.in_half_diagonals(spmv::block_side_of(build.exec(), build.pattern()),
                                   tuning::most_asked_half_percent);
  if (asked == algorithms::cpu_half_blocks && build.can_halve())
    return build.in_half_blocks(spmv::block_side_of(build.exec(), build.pattern()));
  if constexpr (is_cpu<Exec>) {
    if (asked == algorithms::cpu_sliced)
      return build.chosen(spmv::CpuLayout<Exec, Index>(build.exec(), build.pattern()), asked);
    if (asked == algorithms::cpu_stretches && build.longest() <= spmv::longest_stretched_row)
      return build.chosen(spmv::StretchLayout<Exec, Index>(build.exec(), build.pattern()), asked);
  }
  return {};
}

/// A layout of one triangle, where that is faster than the whole matrix.
template <class Exec, class Index>
std::optional<ChosenLayout<Exec, Index>> choose_in_half(LayoutBuilder<Exec, Index>& build) {
  const CsrPattern<Index>& a = build.pattern();
  if (a.nnz < (is_cpu<Exec> ? tuning::fewest_half_entries_on_a_cpu : tuning::most_entries_binned) ||
      !build.can_halve())
    return {};
  const std::int64_t average = divide_up(a.nnz, a.rows);
  const RowSample sample =
      build.sample(2 * tuning::cached_band_bytes / (average * build.request().value_bytes));
  if (sample.far > tuning::most_far_percent) return {};
  const int side = sample.equal >= tuning::equal_percent ? spmv::block_side_of(build.exec(), a) : 1;
  if (is_cpu<Exec> && side > 1) return build.in_half_blocks(side);
  return build.in_half_diagonals(side, tuning::most_half_percent);
}

/// A named algorithm that cannot hold the matrix gives way to the automatic choice.
template <class Exec, class Index>
struct LayoutChooser {
  using Chosen = ChosenLayout<Exec, Index>;

  /// `a` has been checked, and has entries under its adaptors. Waits.
  static Chosen choose(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                       const LayoutRequest& request);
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
  LayoutBuilder<Exec, Index> build(exec, a, facts, request);
  const bool wants_csr = asked == algorithms::row_groups || asked == algorithms::bundled ||
                         asked == algorithms::cpu_rows || request.columns > 1;
  build.list(/*in_order=*/wants_csr);
  if (build.pattern().nnz == 0)
    return build.as_csr(plain_algorithm<Exec>({}), "its triangle has no entries");
  if (std::optional<Chosen> named = choose_as_asked(build)) return std::move(*named);
  if (request.columns > (is_cpu<Exec> ? 1 : tuning::most_columns_as_vectors))
    return build.for_many_columns();
  if (std::optional<Chosen> halved = choose_in_half(build)) return std::move(*halved);
  if constexpr (is_cpu<Exec>) {
    return choose_for_a_cpu(build);
  } else {
    GpuChoice<Exec, Index> choice(build);
    return request.is_live ? choice.for_live_values() : choice.for_own_values();
  }
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_LAYOUT_CHOOSER(linkage, Exec, Index) \
  linkage template struct prepared::LayoutChooser<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_LAYOUT_CHOOSER, extern)
}  // namespace spalier::detail
