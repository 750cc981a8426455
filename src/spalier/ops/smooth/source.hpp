// The matrix of a smoother as sorted CSR: what is kept of it to read new values, and the place of
// its diagonal.
#pragma once

#include <spalier/kernels/pattern/sorted_source.hpp>
#include <spalier/ops/smooth/vectors.hpp>
#include <spalier/runtime/source_record.hpp>

namespace spalier::detail::smooth {

/// Writes the position of each row's diagonal entry, or the number of entries if it has none.
template <class Index>
struct FindDiagonal {
  CsrPattern<Index> a;
  RowFinder<Index> finder;
  PositionWriter positions;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t listed = finder(row);
    const std::int64_t end = listed < 0 ? 0 : a.offsets[listed + 1];
    const std::int64_t entry = first_where(listed < 0 ? 0 : a.offsets[listed], end,
                                           [&](std::int64_t k) { return a.column(k) >= row; });
    positions.set(row, entry < end && a.column(entry) == row ? entry : a.nnz);
  }
};

/// The sorted values, with what finds their rows and their diagonal.
template <class Value>
struct RowValues {
  std::int64_t rows;
  std::int64_t entries;
  Positions offsets;
  Positions diagonal_positions;
  const Value* values;

  KOKKOS_FORCEINLINE_FUNCTION Value diagonal(std::int64_t row) const {
    return values[diagonal_positions[row]];
  }

  /// Finds the first row whose diagonal is zero or missing, as twice the row plus one if missing.
  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const bool is_missing = diagonal_positions[row] == entries;
    if (is_missing || equals(value_cast<SumOf<Value>>(diagonal(row)), 0))
      first = min(first, 2 * row + (is_missing ? 1 : 0));
  }
};

/// `a` has been checked. Rows are left out only if some lacks its diagonal, which every method
/// refuses. Waits.
template <class Exec, class Index>
SortedSource<Exec, Index> sorted_source(const Exec& exec, const PatternRef<Index>& a,
                                        const SourceRecord& record) {
  return {exec, a, record.facts, record.adaptors,
          record.rows() > record.facts.entries ? EmptyRows::may_be_left_out : EmptyRows::listed};
}

template <class Exec, class Index>
class SmootherSource {
 public:
  /// `a` has been checked. Its indices must last until `drop_indices`. Waits.
  SmootherSource(const Exec& exec, const PatternRef<Index>& a, const SourceRecord& record)
      : sorted_(sorted_source(exec, a, record)),
        pattern_(sorted_.pattern()),
        // With fewer entries than rows, one of the first rows lacks its diagonal.
        rows_(min(record.rows(), pattern_.nnz + 1)),
        offsets_("spalier::smoother::offsets", exec, pattern_.rows + 1, pattern_.nnz),
        diagonal_("spalier::smoother::diagonal_positions", exec, rows_, pattern_.nnz) {
    for_each("spalier::smoother::offsets", exec, pattern_.rows + 1,
             CopyPositions{pattern_.offsets, offsets_.writer()});
    for_each("spalier::smoother::find_diagonal", exec, rows_,
             FindDiagonal<Index>{pattern_, sorted_.row_finder(), diagonal_.writer()});
  }

  /// Valid once `values` has passed, and until `drop_indices`.
  const CsrPattern<Index>& pattern() const { return pattern_; }

  /// No kernel may still be reading them.
  void drop_indices() { sorted_.drop_pattern(); }

  /// Sorts and rounds the values, into `copy` unless they will do as they are. Throws `overflow` or
  /// `singular`. Waits.
  template <class Value, class Source>
  RowValues<Value> values(const Call& call, const Exec& exec,
                          const StridedMatrix<const Source>& array,
                          SortedValues<Value>& copy) const {
    copy = sorted_.template values_of<Value>(call, exec, array);
    const RowValues<Value> all{rows_, pattern_.nnz, offsets_.reader(), diagonal_.reader(),
                               copy.data};
    const std::int64_t fault =
        find_least("spalier::smoother::check_diagonal", exec, rows_, all, 2 * rows_);
    if (fault == 2 * rows_) return all;
    throw Error(ErrorCode::singular,
                join(call.name(), ": the diagonal entry of row ", fault / 2, " is ",
                     fault % 2 == 1 ? "missing" : "zero"),
                fault / 2);
  }

  std::int64_t bytes() const { return sorted_.bytes() + offsets_.bytes() + diagonal_.bytes(); }

 private:
  SortedSource<Exec, Index> sorted_;
  CsrPattern<Index> pattern_;
  std::int64_t rows_;
  PositionArray offsets_;
  PositionArray diagonal_;
};

/// A method that divides by A's diagonal, with the source that its values come from.
template <class Exec, class Value, class Index, class Relaxing>
class WithSource {
 public:
  /// Throws `singular` or `overflow`. Waits.
  template <class Source>
  WithSource(const Call& call, const Exec& exec, const Recipe& recipe,
             const MatrixRef<Source, Index>& a, const SourceRecord& record, Algorithm algorithm,
             const Options& options)
      : source_(exec, a, record), method_([&] {
          SortedValues<Value> copy{};
          return Relaxing(call, exec, recipe, source_.pattern(),
                          source_.values(call, exec, a.value_array(), copy), algorithm, options);
        }()) {
    source_.drop_indices();
  }

  /// Throws before it changes anything. Waits.
  template <class Source>
  void update(const Call& call, const Exec& exec, const Recipe& recipe,
              const StridedMatrix<const Source>& array) {
    SortedValues<Value> copy{};
    method_.update(call, exec, recipe, source_.values(call, exec, array, copy));
  }

  const Relaxing& method() const { return method_; }
  Relaxing& method() { return method_; }
  std::int64_t bytes() const { return source_.bytes() + method_.bytes(); }
  std::string describe() const { return method_.describe(); }

  template <class Sum>
  void apply(const Exec& exec, const Recipe& recipe, const Vectors<Sum>& v) const {
    method_.apply(exec, recipe, v);
  }

 private:
  SmootherSource<Exec, Index> source_;
  Relaxing method_;
};

/// Throws `overflow` for the first row that a reduction finds. `what` is out of range there. Waits.
template <class Exec, class Find>
void check_rows(const Call& call, const Exec& exec, std::int64_t rows, const Find& find,
                const char* what) {
  const std::int64_t row = find_least("spalier::smoother::check_range", exec, rows, find, rows);
  if (row == rows) return;
  throw Error(ErrorCode::overflow,
              join(call.name(), ": in row ", row, ", ", what, " is beyond the range of its type"),
              row);
}

}  // namespace spalier::detail::smooth
