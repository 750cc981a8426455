// A matrix of any format, under its adaptors, as strictly sorted CSR: the source itself if that
// will do, and otherwise a copy of the pattern with the way back to the values.
#pragma once

#include <spalier/kernels/pattern/csr_copy.hpp>
#include <spalier/kernels/pattern/list_entries.hpp>

namespace spalier::detail {

template <class Index>
class SortedRows {
 public:
  /// Whether a matrix that has been checked needs no copy.
  static bool suits(const PatternRef<Index>& a, const PatternFacts& facts,
                    const Adaptors& adaptors) {
    return a.format == (adaptors.op.transpose ? Format::csc : Format::csr) && facts.sorted &&
           facts.spans && !adaptors.triangle;
  }

  /// `a` has been checked. Waits.
  template <class Exec>
  SortedRows(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
             const Adaptors& adaptors, bool must_copy = false)
      : stored_(a) {
    if (must_copy || !suits(a, facts, adaptors))
      copy(exec, EntryLister<Exec, Index>::list_in_order(exec, a, facts, adaptors));
  }

  /// Copies `mapped`, which lists `a` in order and has no unit diagonal. Waits.
  template <class Exec>
  SortedRows(const Exec& exec, const MatrixShape& a, const MappedCsr<Index>& mapped) : stored_(a) {
    copy(exec, mapped);
  }

  /// Calls CsrCopy::renumber_columns, so is_source() must be false. Waits.
  template <class Exec>
  void renumber_columns(const Exec& exec, const Array<Index>& names) {
    copy_->renumber_columns(exec, names);
    fence(exec, "spalier::renumber");
  }

  void drop_pattern() {
    if (copy_) copy_->drop_pattern();
  }

  bool is_source() const { return !copy_; }

  /// The sorted pattern. `a` must be stored like the source.
  CsrPattern<Index> pattern(const PatternRef<Index>& a) const {
    return copy_ ? copy_->pattern() : a.compressed();
  }

  /// The value of each of the pattern's entries, from the source's.
  template <class Value, class Source>
  MergedValues<Value, Source> values(const StridedMatrix<const Source>& array,
                                     bool conjugate) const {
    return {{array, origins_.reader(), conjugate}, copy_ ? copy_->first_repeats() : Positions{}};
  }

  /// Writes the value of each of the pattern's `count` entries. Throws as check_range does.
  template <class Exec, class Value, class Source>
  void gather(const Call& call, const Exec& exec, const StridedMatrix<const Source>& array,
              bool conjugate, std::int64_t count, Value* to) const {
    const MergedValues<Value, Source> from = values<Value>(array, conjugate);
    check_range(call, exec, from, count, stored_, copy_ ? copy_->terms() : count);
    sum_repeats(exec, from.source, from.first_repeats, count, to);
  }

  std::int64_t bytes() const { return origins_.bytes() + (copy_ ? copy_->bytes() : 0); }

 private:
  template <class Exec>
  void copy(const Exec& exec, const MappedCsr<Index>& mapped) {
    copy_.emplace(exec, mapped);
    origins_ = mapped.origins;
  }

  MatrixShape stored_;
  std::optional<CsrCopy<Index>> copy_;
  PositionArray origins_;
};

}  // namespace spalier::detail
