// A copy of a MappedCsr's pattern as strictly sorted, zero-based CSR, with offsets as wide as its
// indices if they fit. That is the form that the vendors' libraries take.
#pragma once

#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/narrowing.hpp>
#include <spalier/kernels/pattern/ranks.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>

namespace spalier::detail {

template <class Index>
class CsrCopy {
 public:
  /// The columns in each row of `mapped` must not fall.
  template <class Exec>
  CsrCopy(const Exec& exec, const MappedCsr<Index>& mapped)
      : rows_(mapped.pattern.rows), cols_(mapped.pattern.cols), terms_(mapped.pattern.nnz) {
    const Merge<Exec, Index> merge(exec, mapped);
    offsets_ = PositionArray("spalier::csr_copy::offsets", exec, rows_ + 1,
                             max(merge.distinct(), max_index<Index>));
    entries_ = merge.distinct();
    indices_ = allocate<Index>("spalier::csr_copy::indices", exec, entries_);
    first_repeats_ = merge.write(exec, offsets_.writer(), indices_.data());
    fence(exec, "spalier::csr_copy");
  }

  std::int64_t value_count() const { return entries_; }
  /// The number of entries before repeats are merged.
  std::int64_t terms() const { return terms_; }
  std::int64_t bytes() const {
    return offsets_.bytes() + indices_.bytes() + first_repeats_.bytes();
  }
  std::string describe() const {
    return join("a sorted CSR copy with ", value_count(), " entries");
  }

  CsrPattern<Index> pattern() const {
    return {rows_, cols_, value_count(), offsets_.reader(), indices_.data()};
  }

  /// Entry k sums the MappedCsr's entries from first_repeats()[k] on. Empty if there are no
  /// repeats.
  Positions first_repeats() const { return first_repeats_.reader(); }

  /// Throws as check_range does for the values that `fill` would write.
  template <class Value, class Exec, class Source>
  void check_values(const Call& call, const Exec& exec, const MatrixShape& stored,
                    const ValueSource<Source>& source) const {
    check_range(call, exec, MergedValues<Value, Source>{source, first_repeats()}, value_count(),
                stored, terms_);
  }

  /// Keeps only what refilling the values needs. No kernel may still be reading the pattern.
  void drop_pattern() {
    offsets_ = {};
    indices_ = {};
  }

  /// Gives the columns the numbers that they have among `names`, which holds them all and rises.
  template <class Exec>
  void renumber_columns(const Exec& exec, const Array<Index>& names) {
    rank_among(exec, names, indices_.data(), indices_.size(), 0, indices_.data());
    cols_ = names.size();
  }

  template <class Exec, class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    sum_repeats(exec, source, first_repeats(), value_count(), values);
  }

 private:
  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t terms_;
  std::int64_t entries_;
  PositionArray offsets_;
  Array<Index> indices_;
  PositionArray first_repeats_;
};

}  // namespace spalier::detail
