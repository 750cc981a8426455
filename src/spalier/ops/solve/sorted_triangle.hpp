// A triangle of any format as sorted CSR without repeats, and the way back to its values.
#pragma once

#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>

namespace spalier::detail::solve {

template <class Exec, class Index>
class SortedTriangle {
 public:
  /// `a` has been checked, and the adaptors name a triangle. Its indices must last until
  /// `drop_indices`. Waits.
  SortedTriangle(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
                 const Adaptors& adaptors);

  /// The sorted pattern. A row may lack its pivot, until `check_pivots` has passed.
  TrianglePattern<Index> pattern() const {
    return {{size_, size_, entries_, offsets_.reader(), columns_}, upper_};
  }

  /// The source's values, indexed by their position in pattern().
  template <class Value, class Source>
  MergedValues<Value, Source> values(const StridedMatrix<const Source>& array) const {
    return {{array, origins_.reader(), conjugate_}, first_repeats_.reader()};
  }

  /// Frees the indices, which only the analysis needs. No kernel may still be reading them.
  void drop_indices() {
    indices_ = {};
    columns_ = nullptr;
  }

  std::int64_t bytes() const {
    return offsets_.bytes() + indices_.bytes() + origins_.bytes() + first_repeats_.bytes();
  }

 private:
  std::int64_t size_;
  std::int64_t entries_;
  bool upper_;
  bool conjugate_;
  PositionArray offsets_;
  Array<Index> indices_;
  const Index* columns_ = nullptr;  ///< points to `indices_`, or to the source's indices
  PositionArray origins_;
  PositionArray first_repeats_;
};

template <class Exec, class Index>
SortedTriangle<Exec, Index>::SortedTriangle(const Exec& exec, const PatternRef<Index>& a,
                                            const PatternFacts& facts, const Adaptors& adaptors)
    : size_(min(a.rows, a.cols)),
      upper_(adaptors.triangle->upper),
      conjugate_(adaptors.op.conjugate) {
  const bool is_in_order =
      a.format == (adaptors.op.transpose ? Format::csc : Format::csr) && facts.sorted;
  const bool is_triangle = (upper_ ? facts.is_upper : facts.is_lower) && a.nnz > 0 && facts.spans &&
                           a.rows == a.cols && adaptors.triangle->diagonal == Diagonal::stored;
  if (is_in_order && is_triangle && a.base() == 0) {
    entries_ = a.nnz;
    offsets_ = PositionArray("spalier::triangle::offsets", exec, size_ + 1, entries_);
    for_each("spalier::triangle::offsets", exec, size_ + 1,
             CopyPositions{a.compressed().offsets, offsets_.writer()});
    columns_ = a.indices;
    return;
  }
  const MappedCsr<Index> mapped = EntryLister<Exec, Index>::list_in_order(exec, a, facts, adaptors);
  const Merge<Exec, Index> merge(exec, mapped);
  entries_ = merge.distinct();
  if (!is_in_order || adaptors.has_unit_diagonal() || entries_ != a.nnz) origins_ = mapped.origins;
  if (merge.has_repeats()) {
    offsets_ = PositionArray("spalier::triangle::merged_offsets", exec, size_ + 1, entries_);
    indices_ = allocate<Index>("spalier::triangle::merged_indices", exec, entries_);
    first_repeats_ = merge.write(exec, offsets_.writer(), indices_.data());
    fence(exec, "spalier::triangle::merge");
  } else {
    offsets_ = mapped.offsets;
    indices_ = mapped.indices;
  }
  columns_ = indices_.data();
}

}  // namespace spalier::detail::solve

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_SORTED_TRIANGLE(linkage, Exec, Index) \
  linkage template class solve::SortedTriangle<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_SORTED_TRIANGLE, extern)
}  // namespace spalier::detail
