// The GPU's prepared layout for meshes (see patches.hpp): how its rows are chosen, and its arrays.
#pragma once

#include <spalier/ops/spmv/gpu/clusters.hpp>
#include <spalier/ops/spmv/gpu/patch_slices.hpp>

namespace spalier::detail::spmv {

/// Adds up the columns that patches list. One with too many counts as twice the most.
struct CountPatchColumns {
  const int* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t patch, std::int64_t& columns) const {
    columns += counts[patch] > 0 ? counts[patch] : 2 * gpu_tuning::patch_columns;
  }
};

/// The order in which rows are dealt to patches, and what a sample says of those.
template <class Index>
struct PatchPlan {
  Array<Index> order = {};   ///< empty for the caller's
  std::int64_t columns = 0;  ///< about how many all patches list

  /// Whether the patches' arrays can hold a matrix whose longest row has that length. Padding
  /// adds at most 17 entries for each row, on average.
  static bool can_hold(const CsrPattern<Index>& a, std::int64_t longest) {
    return longest <= longest_patched_row &&
           max(max(a.rows, a.cols), a.nnz + 17 * a.rows) < std::numeric_limits<int>::max();
  }

  /// Whether the patches would fit their scratch, and make good use of it.
  bool suits(const CsrPattern<Index>& a) const {
    return columns * gpu_tuning::least_entries_per_column <= a.nnz &&
           columns <= divide_up(a.rows, gpu_tuning::patch_rows) * gpu_tuning::patch_columns;
  }

  /// Regroups the rows if the caller's order is poor. A rank's matrix has more columns than rows,
  /// but one with twice as many, or with fewer, is taken for no graph. Waits.
  template <class Exec>
  static PatchPlan of(const Exec& exec, const CsrPattern<Index>& a) {
    PatchPlan as_given{{}, sample(exec, a, nullptr)};
    if (100 * as_given.columns <= gpu_tuning::most_columns_percent * a.rows || a.cols < a.rows ||
        a.cols >= 2 * a.rows)
      return as_given;
    const Array<Index> clustered = clustered_rows(exec, a);
    if (clustered.size() == 0) return as_given;
    const std::int64_t columns = sample(exec, a, clustered.data());
    return columns < as_given.columns ? PatchPlan{clustered, columns} : as_given;
  }

 private:
  template <class Exec>
  static std::int64_t sample(const Exec& exec, const CsrPattern<Index>& a, const Index* order) {
    const std::int64_t patches = divide_up(a.rows, gpu_tuning::patch_rows);
    const std::int64_t step = divide_up(patches, gpu_tuning::sampled_patches);
    const auto counts = allocate<int>("spalier::patches::sample", exec, divide_up(patches, step));
    list_patches(exec, a, order, counts.size(), step, PatchLists<Index>{counts.data()});
    return reduce<Kokkos::Sum, std::int64_t>("spalier::patches::sample", exec, counts.size(),
                                             CountPatchColumns{counts.data()}) *
           patches / counts.size();
  }
};

template <class Exec, class Index>
class PatchLayout {
 public:
  /// `a` must have entries, and PatchPlan::can_hold it. Waits.
  PatchLayout(const Exec& exec, const CsrPattern<Index>& a, const PatchPlan<Index>& plan);

  std::int64_t value_count() const { return 2 * pairs_ * Lanes<Exec>::width; }

  std::int64_t bytes() const {
    return slices_.bytes() + words_.bytes() + row_numbers_.bytes() + ranks_.bytes() +
           columns_.bytes() + lengths_.bytes() + firsts_.bytes();
  }

  std::string describe() const {
    return join(divide_up(rows_, gpu_tuning::patch_rows), " patches of ",
                row_numbers_.size() > 0 ? "regrouped" : "consecutive", " rows, with ",
                words_.bytes(), " bytes of indices");
  }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    for_each_group("spalier::patches::values", exec, slices_.size(),
                   WritePatchValues<Exec, Value, Source>{
                       {}, slices_.data(), lengths_.data(), firsts_.reader(), source, values});
  }

  void reserve(const Exec& /*exec*/, Workspace& /*workspace*/) const {}

  /// A patch's rows lie scattered, so each vector of an epilogue is cheaper in a pass of its own.
  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    with_epilogue_apart(exec, ops, rows_, workspace, [&](const auto& product) {
      using Kernel = PatchProduct<Exec, Value, std::decay_t<decltype(product)>>;
      for_each_group("spalier::spmv::patched", exec, Kernel::groups_for(rows_),
                     Kernel{{rows_, slices_.data(), words_.data(), row_numbers_.data(),
                             ranks_.data(), columns_.data()},
                            values,
                            product});
    });
  }

 private:
  std::int64_t rows_;
  std::int64_t pairs_;
  Array<PatchSlice<Exec>> slices_;
  Array<std::uint32_t> words_;
  Array<int> row_numbers_;
  Array<std::uint16_t> ranks_;
  Array<int> columns_;
  Array<std::uint8_t> lengths_;
  PositionArray firsts_;
};

template <class Exec, class Index>
PatchLayout<Exec, Index>::PatchLayout(const Exec& exec, const CsrPattern<Index>& a,
                                      const PatchPlan<Index>& plan)
    : rows_(a.rows) {
  const std::int64_t patches = divide_up(a.rows, gpu_tuning::patch_rows);
  const std::int64_t room = patches * gpu_tuning::patch_rows;
  row_numbers_ = allocate<int>("spalier::patches::rows", exec, plan.order.size());
  ranks_ = allocate<std::uint16_t>("spalier::patches::ranks", exec, room);
  columns_ = allocate<int>("spalier::patches::columns", exec, patches * gpu_tuning::patch_columns);
  const auto temporary =
      allocate<Index>("spalier::patches::places", exec, a.rows + a.nnz + patches);
  Index* const places = temporary.data() + a.rows;
  const PatchLists<Index> lists{reinterpret_cast<int*>(places + a.nnz),
                                columns_.data(),
                                row_numbers_.data(),
                                ranks_.data(),
                                temporary.data(),
                                places};
  list_patches(exec, a, plan.order.data(), patches, 1, lists);

  slices_ = allocate<PatchSlice<Exec>>("spalier::patches::slices", exec, room / Lanes<Exec>::width);
  lengths_ = allocate<std::uint8_t>("spalier::patches::lengths", exec, room);
  firsts_ = PositionArray("spalier::patches::firsts", exec, room, a.nnz);
  const auto counts = allocate<PatchCounts>("spalier::patches::counts", exec, slices_.size());
  for_each_group(
      "spalier::patches::plan", exec, slices_.size(),
      PlanPatchSlices<Exec, Index>{
          {}, a, lists, {lengths_.data(), firsts_.writer()}, slices_.data(), counts.data()});
  const PatchCounts total =
      exclusive_scan("spalier::patches::place", exec, counts.data(), counts.size());
  pairs_ = total[PatchCount::pairs];
  words_ = allocate<std::uint32_t>("spalier::patches::indices", exec, total[PatchCount::words]);
  for_each_group("spalier::patches::indices", exec, slices_.size(),
                 WritePatchIndices<Exec, Index>{{},
                                                places,
                                                lengths_.data(),
                                                firsts_.reader(),
                                                counts.data(),
                                                slices_.data(),
                                                words_.data()});
  fence(exec, "spalier::patches");
}

}  // namespace spalier::detail::spmv
