// A matrix of any format, under its adaptors, as strictly sorted CSR: the source itself if that
// will do, and otherwise a copy of the pattern with the way back to the values.
#pragma once

#include <spalier/native/pattern/csr_copy.hpp>
#include <spalier/native/pattern/list_entries.hpp>

namespace spalier::detail {

template <class Index>
class SortedRows {
 public:
  /// `a` has been checked. Waits.
  template <class Exec>
  SortedRows(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
             const Adaptors& adaptors)
      : unit_origin_(adaptors.has_unit_diagonal() ? a.nnz : -1) {
    const bool transpose = adaptors.reading.transpose;
    if (a.format == (transpose ? Format::csc : Format::csr) && facts.sorted && !adaptors.triangle)
      return;
    const Listing<Index> listing =
        Lister<Exec, Index>::list_in_order(exec, a, facts, transpose, adaptors.triangle);
    copy_.emplace(exec, listing);
    origins_ = listing.origins;
  }

  bool is_source() const { return !copy_; }

  /// `a` is stored like the source.
  CsrPattern<Index> pattern(const PatternRef<Index>& a) const {
    return copy_ ? copy_->pattern() : a.compressed();
  }

  /// Writes the value of each of the pattern's `count` entries.
  template <class Exec, class Value, class Source>
  void gather(const Exec& exec, const StridedMatrix<const Source>& array, bool conjugate,
              std::int64_t count, Value* values) const {
    sum_repeats(exec, ValueSource<Source>(array, origins_.reader(), conjugate),
                copy_ ? copy_->first_repeats() : Positions{}, count, values, unit_origin_);
  }

  std::int64_t bytes() const { return origins_.bytes() + (copy_ ? copy_->bytes() : 0); }

 private:
  std::int64_t unit_origin_;
  std::optional<CsrCopy<Index>> copy_;
  PositionArray origins_;
};

}  // namespace spalier::detail
