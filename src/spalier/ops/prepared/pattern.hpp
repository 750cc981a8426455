// The pattern of a prepared matrix or of its transpose, in the layout of one algorithm. It does not
// depend on the type of the values, so it is compiled once for all of them.
//
// A layout is a class with these members. To add one, list it in Layout and choose it in lay_out.
//
//   value_count()             how many values it stores, padding included
//   bytes(), describe()       for the members of PreparedMatrix
//   fill(exec, source, values)
//                             writes the source's values in the layout's order
//   reserve(exec, workspace)  makes room for an SpMV
//   multiply(exec, values, operands, workspace)
//                             enqueues an SpMV with any epilogue (kernels/rows/operands.hpp)
#pragma once

#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/ops/prepared/csr_layouts.hpp>
#include <spalier/ops/spmv/cpu/layout.hpp>
#include <spalier/ops/spmv/gpu/binned_layout.hpp>
#include <spalier/ops/spmv/gpu/choice.hpp>
#include <spalier/ops/spmv/gpu/slice_tile_layout.hpp>
#include <spalier/portable/precompiled.hpp>
#include <spalier/runtime/layouts.hpp>

namespace spalier::detail::prepared {

template <class Exec, class Index>
class PreparedPattern {
 public:
  /// Lays out `a`, which has been checked and has entries, or its transpose, for products with that
  /// many dense columns. It reserves what SpMV needs in `workspace`.
  PreparedPattern(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                  bool transposed, Algorithm asked, int columns, Workspace& workspace);

  Algorithm algorithm() const { return algorithm_; }

  /// Why that algorithm was chosen; empty if the caller named it.
  const std::string& reason() const { return reason_; }

  /// The whole matrix as CSR, for the algorithms that run on that; otherwise null.
  const CsrLayout<Exec, Index>* csr() const {
    return std::get_if<CsrLayout<Exec, Index>>(&layout_);
  }

  std::int64_t value_count() const {
    return std::visit([](const auto& layout) { return layout.value_count(); }, layout_);
  }

  std::int64_t bytes() const {
    return origins_.bytes() +
           std::visit([](const auto& layout) { return layout.bytes(); }, layout_);
  }

  std::string describe() const {
    return std::visit([](const auto& layout) { return layout.describe(); }, layout_);
  }

  /// Throws as check_range does for the values that `fill` would write.
  template <class Value, class Source>
  void check_values(const Call& call, const Exec& exec, const MatrixShape& stored,
                    const StridedMatrix<const Source>& array) const {
    const ValueSource<Source> source(array, origins_.reader(), /*conjugated=*/false);
    // Only the CSR copies add up repeats.
    const CsrCopy<Index>* merged = csr();
    if (merged == nullptr) merged = std::get_if<OccupiedLayout<Exec, Index>>(&layout_);
    if (merged != nullptr) return merged->template check_values<Value>(call, exec, stored, source);
    check_range(call, exec, MergedValues<Value, Source>{source, {}, -1}, entries_, stored,
                entries_);
  }

  /// Writes the values of a matrix with the source's pattern in this layout's order.
  template <class Value, class Source>
  void fill(const Exec& exec, const StridedMatrix<const Source>& array, bool conjugate,
            Value* values) const {
    const ValueSource<Source> source(array, origins_.reader(), conjugate);
    std::visit([&](const auto& layout) { layout.fill(exec, source, values); }, layout_);
  }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    std::visit([&](const auto& layout) { layout.multiply(exec, values, ops, workspace); }, layout_);
  }

 private:
  using Layout = OneLayout<Exec, OnACpu<spmv::CpuLayout<Exec, Index>>, CsrLayout<Exec, Index>,
                           OccupiedLayout<Exec, Index>, spmv::SliceTileLayout<Exec, Index>,
                           spmv::BinnedLayout<Exec, Index>>;

  /// Chooses and builds the layout, and sets `algorithm_`, `reason_` and `origins_`.
  Layout lay_out(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                 bool transposed, Algorithm asked, int columns);

  Algorithm algorithm_;
  std::string reason_;
  std::int64_t entries_;
  PositionArray origins_;  ///< each entry's position among the source's values
  Layout layout_;
};

template <class Exec, class Index>
PreparedPattern<Exec, Index>::PreparedPattern(const Exec& exec, const PatternRef<Index>& a,
                                              const PatternFacts& facts, bool transposed,
                                              Algorithm asked, int columns, Workspace& workspace)
    : algorithm_(asked),
      entries_(facts.entries),
      layout_(lay_out(exec, a, facts, transposed, asked, columns)) {
  std::visit([&](const auto& layout) { layout.reserve(exec, workspace); }, layout_);
}

template <class Exec, class Index>
auto PreparedPattern<Exec, Index>::lay_out(const Exec& exec, const PatternRef<Index>& a,
                                           const PatternFacts& facts, bool transposed,
                                           Algorithm asked, int columns) -> Layout {
  if (asked == algorithms::automatic) {
    if (is_hypersparse(transposed ? a.cols : a.rows, entries_)) {
      algorithm_ = algorithms::occupied_rows;
      reason_ = "nearly all rows are empty";
    } else if (columns > 1) {
      algorithm_ = is_cpu<Exec> ? algorithms::cpu_rows : algorithms::bundled;
      reason_ = "it is read once for many columns";
    } else if (is_cpu<Exec>) {
      algorithm_ = algorithms::cpu_sliced;
      reason_ = "it is the CPU's fastest layout";
    }
  }
  if (algorithm_ == algorithms::occupied_rows) {
    const OccupiedRows<Exec, Index> occupied(exec, a, facts, {{transposed, /*conjugate=*/false}});
    origins_ = occupied.mapped().origins;
    return OccupiedLayout<Exec, Index>(exec, occupied);
  }

  const bool as_csr = algorithm_ == algorithms::row_groups || algorithm_ == algorithms::bundled ||
                      algorithm_ == algorithms::cpu_rows;
  const MappedCsr<Index> mapped = EntryLister<Exec, Index>::list(
      exec, a, facts, {transposed, /*in_order=*/as_csr, /*as_on_gpu=*/!algorithm_.needs_cpu()});
  const CsrPattern<Index>& pattern = mapped.pattern;
  origins_ = mapped.origins;
  if (as_csr) return CsrLayout<Exec, Index>(exec, mapped, algorithm_, asked);
  if constexpr (is_cpu<Exec>) {
    if (algorithm_ == algorithms::cpu_sliced) return spmv::CpuLayout<Exec, Index>(exec, pattern);
  }

  spmv::SlicePlan<Exec, Index> plan;
  if (algorithm_ == algorithms::automatic) {
    spmv::LayoutChoice choice = spmv::choose_gpu_layout(exec, pattern, plan);
    algorithm_ = choice.algorithm;
    reason_ = std::move(choice.reason);
  }
  if (algorithm_ == algorithms::binned) return spmv::BinnedLayout<Exec, Index>(exec, pattern);
  // Slices that were chosen above have their plan; those that the caller asked for do not.
  if (algorithm_ == algorithms::tiled || asked == algorithms::sliced)
    plan.make(exec, pattern, /*only_empty_rows=*/algorithm_ == algorithms::tiled);
  return spmv::SliceTileLayout<Exec, Index>(exec, pattern, plan);
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PREPARED_PATTERN(linkage, Exec, Index) \
  linkage template class prepared::PreparedPattern<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_PREPARED_PATTERN, extern)
}  // namespace spalier::detail
