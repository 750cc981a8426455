// The source of a call that takes any matrix: checked, and read as strictly sorted CSR. Sorted CSR
// is read where it lies. Anything else is copied: at first only its pattern, and on demand its
// values.
#pragma once

#include <spalier/kernels/check/pattern.hpp>
#include <spalier/kernels/pattern/occupied_rows.hpp>
#include <spalier/kernels/pattern/sorted_rows.hpp>

namespace spalier::detail {

/// Finds a matrix's row in a pattern that may list only some of them.
template <class Index>
struct RowFinder {
  bool lists_all = true;
  const Index* names = nullptr;  ///< the rising numbers of the listed rows
  std::int64_t count = 0;

  /// The row's place in the pattern, or -1 if it is not listed.
  KOKKOS_INLINE_FUNCTION std::int64_t operator()(std::int64_t row) const {
    if (lists_all) return row;
    const std::int64_t place =
        first_where(0, count, [&](std::int64_t k) { return names[k] >= row; });
    return place < count && names[place] == row ? place : -1;
  }
};

template <class Value>
struct SortedValues {
  const Value* data;
  Array<Value> copy = {};  ///< empty if the data are the source's
};

/// Whether the pattern of a hypersparse matrix must list its empty rows.
enum class EmptyRows { listed, may_be_left_out };

template <class Exec, class Index>
class SortedSource {
 public:
  /// Throws `invalid_pattern`. Waits.
  SortedSource(const Call& call, const Exec& exec, const PatternRef<Index>& a,
               const Adaptors& adaptors, EmptyRows empty_rows = EmptyRows::listed);

  /// The same for a matrix that has been checked.
  SortedSource(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
               const Adaptors& adaptors, EmptyRows empty_rows);

  /// Row i of the result has, as its columns, the places in `list` that hold i. The list counts
  /// from 0, and its numbers are below `size`. Waits.
  static SortedSource inverse_of(const Call& call, const Exec& exec, const Index* list,
                                 std::int64_t count, std::int64_t size, EmptyRows empty_rows);

  /// It has offsets even without entries, and they span its arrays.
  const CsrPattern<Index>& pattern() const { return pattern_; }
  RowFinder<Index> row_finder() const { return {lists_all_, names_.data(), names_.size()}; }

  /// Writes the value of each entry of pattern(). `a` is the matrix that the constructor got.
  /// Throws as check_range does, before it writes.
  template <class Value, class Source>
  void write_values(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a,
                    Value* to) const {
    rows_->gather(call, exec, a.value_array(), conjugate_, pattern_.nnz, to);
  }

  /// Those values, where they lie if that will do.
  template <class Value>
  SortedValues<Value> values(const Call& call, const Exec& exec,
                             const MatrixRef<Value, Index>& a) const {
    return values_of<Value>(call, exec, a.value_array());
  }

  /// The same from any array of values that is stored like the source's.
  template <class Value, class Source>
  SortedValues<Value> values_of(const Call& call, const Exec& exec,
                                const StridedMatrix<const Source>& array) const {
    if constexpr (std::is_same_v<Value, Source>) {
      if (rows_->is_source() && !(is_complex<Value> && conjugate_)) return {array.data};
    }
    const auto copy = allocate<Value>("spalier::sorted::values", exec, pattern_.nnz);
    rows_->gather(call, exec, array, conjugate_, pattern_.nnz, copy.data());
    return {copy.data(), copy};
  }

  /// Frees pattern()'s arrays, which no kernel may still be reading. Values can still be sorted.
  void drop_pattern() { rows_->drop_pattern(); }

  std::int64_t bytes() const { return rows_->bytes() + names_.bytes(); }

 private:
  std::optional<SortedRows<Index>> rows_;
  CsrPattern<Index> pattern_;
  Array<Index> names_;
  bool lists_all_ = true;
  bool conjugate_;
};

template <class Exec, class Index>
SortedSource<Exec, Index>::SortedSource(const Call& call, const Exec& exec,
                                        const PatternRef<Index>& a, const Adaptors& adaptors,
                                        EmptyRows empty_rows)
    : SortedSource(exec, a, PatternCheck<Exec, Index>::run(call, exec, a), adaptors, empty_rows) {}

template <class Exec, class Index>
SortedSource<Exec, Index>::SortedSource(const Exec& exec, const PatternRef<Index>& a,
                                        const PatternFacts& facts, const Adaptors& adaptors,
                                        EmptyRows empty_rows)
    : conjugate_(adaptors.op.conjugate) {
  lists_all_ = empty_rows == EmptyRows::listed || adaptors.has_unit_diagonal() ||
               SortedRows<Index>::suits(a, facts, adaptors) ||
               !is_hypersparse(adaptors.op.transpose ? a.cols : a.rows, facts.entries);
  if (lists_all_) {
    rows_.emplace(exec, a, facts, adaptors, /*must_copy=*/a.offsets.empty());
  } else {
    const OccupiedRows<Exec, Index> occupied(exec, a, facts, adaptors);
    rows_.emplace(exec, a, occupied.mapped());
    names_ = occupied.rows();
  }
  pattern_ = rows_->pattern(a);
}

template <class Exec, class Index>
SortedSource<Exec, Index> SortedSource<Exec, Index>::inverse_of(const Call& call, const Exec& exec,
                                                                const Index* list,
                                                                std::int64_t count,
                                                                std::int64_t size,
                                                                EmptyRows empty_rows) {
  // The list is a matrix with one entry in each row, and its inverse is the transpose.
  const PositionArray offsets("spalier::pattern::list_offsets", exec, count + 1, count);
  for_each("spalier::pattern::list_offsets", exec, count + 1, CountFrom{0, offsets.writer()});
  return {call, exec, as_pattern_ref(CsrPattern<Index>{count, size, count, offsets.reader(), list}),
          Adaptors{}.transposed(), empty_rows};
}

#define SPALIER_INSTANCES_OF_SORTED_SOURCE(linkage, Exec, Index) \
  linkage template class SortedSource<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_SORTED_SOURCE, extern)

}  // namespace spalier::detail
