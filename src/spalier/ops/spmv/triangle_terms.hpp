// The terms of a product with one triangle of a plain matrix, which may be mirrored. Each stored
// entry is read once, and gives a term to its row, to its column, or to both.
#pragma once

#include <spalier/formats/selection.hpp>
#include <spalier/kernels/pattern/entry_reader.hpp>
#include <spalier/kernels/rows/terms.hpp>

namespace spalier::detail::spmv {

/// What the adaptors make of an entry of the arrays as they are stored.
struct TriangleRule {
  TriangleRule(const MatrixShape& a, const Adaptors& adaptors)
      : turned(adaptors.op.transpose != a.is_flipped()),
        selection(*(turned ? adaptors.transposed() : adaptors).triangle),
        size(adaptors.rows_of(a)),
        mirror(adaptors.mirror) {}

  KOKKOS_FORCEINLINE_FUNCTION bool counts(std::int64_t row, std::int64_t column) const {
    return selection.has(row, column, size);
  }

  /// Whether an entry that counts gives a term to its own row, or to that of its column.
  KOKKOS_FORCEINLINE_FUNCTION bool adds_to_row() const { return !turned || mirror != Mirror::none; }
  KOKKOS_FORCEINLINE_FUNCTION bool adds_to_column(std::int64_t row, std::int64_t column) const {
    return mirror == Mirror::none ? turned : row != column;
  }

  template <class Ops, class Value>
  KOKKOS_FORCEINLINE_FUNCTION auto row_term(const Ops& ops, const Value& value, std::int64_t row,
                                            std::int64_t column) const {
    const bool is_hermitian = mirror == Mirror::hermitian;
    return multiply<typename Ops::Sum>(
        is_hermitian && row == column
            ? real_part(value)
            : conjugate_if(ops.conjugate != (is_hermitian && turned), value),
        ops.x[column]);
  }

  template <class Ops, class Value>
  KOKKOS_FORCEINLINE_FUNCTION auto column_term(const Ops& ops, const Value& value,
                                               std::int64_t row) const {
    return multiply<typename Ops::Sum>(
        conjugate_if(ops.conjugate != (mirror == Mirror::hermitian && !turned), value), ops.x[row]);
  }

  bool turned;  ///< the arrays hold the transpose of the triangle
  Selection selection;
  std::int64_t size;
  Mirror mirror;
};

template <class Value, class Index>
struct TriangleRef {
  EntryReader<Index> entries;
  const Value* values;
  TriangleRule rule;

  /// The entries of a unit diagonal, which no array holds.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t units() const {
    return rule.selection.diagonal == Diagonal::unit ? rule.size : 0;
  }

  /// Each output gets at most this many terms, as do all of them together.
  std::int64_t most_terms() const { return 2 * entries.count() + units(); }
};

}  // namespace spalier::detail::spmv

namespace spalier::detail {

/// A step is a slot of the window, and after those an entry of a unit diagonal.
template <class Value, class Index>
struct Terms<spmv::TriangleRef<Value, Index>> {
  spmv::TriangleRef<Value, Index> a;

  std::int64_t count() const { return 2 * window().size() + a.units(); }
  std::int64_t steps() const { return window().size() + a.units(); }

  Reach reach(std::int64_t first, std::int64_t last) const {
    const Reach units = units_in(first, last);
    Reach all = units.size() > 0 ? units : Reach::none();
    each_row(first, last,
             [&](std::int64_t row, std::int64_t /*position*/, RowColumns<Index> columns) {
               std::int64_t lowest = row;
               std::int64_t highest = row;
               for (std::int64_t k = 0; k < columns.count; ++k) {
                 lowest = min(lowest, columns[k]);
                 highest = max(highest, columns[k]);
               }
               all = all.with({lowest, min(highest + 1, a.rule.size)});
             });
    return all;
  }

  template <class Ops, class Add>
  void each(std::int64_t first, std::int64_t last, const Ops& ops, const Add& add) const {
    using Sum = typename Ops::Sum;
    each_row(first, last, [&](std::int64_t row, std::int64_t position, RowColumns<Index> columns) {
      // Local copies cannot be aliased by the stores.
      const spmv::TriangleRule rule = a.rule;
      const Value* const values = a.values + position;
      Sum sum(0);
      for (std::int64_t k = 0; k < columns.count; ++k) {
        const std::int64_t column = columns[k];
        if (!rule.counts(row, column)) continue;
        if (rule.adds_to_row()) sum += rule.row_term(ops, values[k], row, column);
        if (rule.adds_to_column(row, column)) add(column, rule.column_term(ops, values[k], row));
      }
      add(row, sum);
    });
    const Reach units = units_in(first, last);
    for (std::int64_t row = units.begin; row < units.end; ++row)
      add(row, value_cast<Sum>(ops.x[row]));
  }

 private:
  SlotRange window() const {
    return a.entries.count() == 0 ? SlotRange{0, 0} : a.entries.within(0, 0, a.entries.count());
  }

  Reach units_in(std::int64_t first, std::int64_t last) const {
    return {max<std::int64_t>(first - window().size(), 0), last - window().size()};
  }

  /// As EntryReader::each_in_rows, on the rows of the leading square that have entries.
  template <class Visit>
  void each_row(std::int64_t first, std::int64_t last, const Visit& visit) const {
    const SlotRange slots = window();
    a.entries.each_in_rows(slots.begin + first, min(slots.begin + last, slots.end),
                           [&](std::int64_t row, std::int64_t position, RowColumns<Index> columns) {
                             if (row < a.rule.size && columns.count > 0)
                               visit(row, position, columns);
                           });
  }
};

}  // namespace spalier::detail
