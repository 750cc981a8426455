// Dirichlet conditions by symmetric elimination, in place and on any format. One pass over the
// entries moves the fixed columns to a copy of the right-hand side, and a second clears them.
#pragma once

#include <spalier/kernels/check/index_list.hpp>
#include <spalier/kernels/rows/scattered_sums.hpp>
#include <spalier/ops/entrywise/call.hpp>
#include <spalier/ops/entrywise/diagonal_places.hpp>

namespace spalier::detail::entrywise {

template <class Index>
struct NoteFixedRows {
  const Index* rows;
  LastPlaces conditions;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { conditions.offer(rows[k], k); }
};

/// A NaN is the same as any other.
template <class X>
KOKKOS_INLINE_FUNCTION bool are_the_same(const X& a, const X& b) {
  using Bits = FloatBits<WideRealOf<X>>;
  for (int part = 0; part < parts_in<X>; ++part) {
    const bool is_nan = Bits(part_of(a, part)).is_nan();
    if (is_nan != Bits(part_of(b, part)).is_nan() ||
        (!is_nan && part_of(a, part) != part_of(b, part)))
      return false;
  }
  return true;
}

template <class Index, class X, class B>
struct Conditions {
  using value_type = std::int64_t;
  enum { conflict, no_diagonal, too_large, faults };

  const Index* rows;
  Strided<const X> x;
  LastPlaces conditions;  ///< each row's place in the list
  LastPlaces diagonal;

  /// Finds the first fault, as its place in the list times `faults` plus its kind.
  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& first) const {
    const std::int64_t last = conditions[rows[k]];
    const int fault = !are_the_same(x[k], x[last])                         ? conflict
                      : diagonal[rows[k]] < 0                              ? no_diagonal
                      : is_finite(x[k]) && !is_finite(value_cast<B>(x[k])) ? too_large
                                                                           : faults;
    if (fault != faults) first = min(first, k * faults + fault);
  }
};

template <class B>
struct FindOverflowedRow {
  const B* moved;             ///< b without the fixed columns
  const bool* has_wild_term;  ///< whether an infinity or a NaN was moved in a row
  Strided<B> b;

  /// Finds the first row that has overflowed.
  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    if (!is_finite(moved[row]) && is_finite(b[row]) && !has_wild_term[row]) first = min(first, row);
  }
};

template <class X, class B>
struct DeliverRightHandSide {
  Strided<const X> x;
  LastPlaces conditions;
  const B* moved;
  Strided<B> b;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    b[row] = conditions[row] >= 0 ? value_cast<B>(x[conditions[row]]) : moved[row];
  }
};

template <class Sum, class Value, class X, class Sums>
struct MoveFixedColumns {
  const Value* values;
  Strided<const X> x;
  LastPlaces conditions;
  bool is_flipped;
  bool* has_wild_term;
  Sums sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t position, std::int64_t line,
                                              std::int64_t index) const {
    const std::int64_t row = is_flipped ? index : line;
    const std::int64_t k = conditions[is_flipped ? line : index];
    if (k < 0 || conditions[row] >= 0) return;
    if (!is_finite(values[position]) || !is_finite(x[k])) has_wild_term[row] = true;
    sums.add(row, -multiply<Sum>(values[position], x[k]));
  }
};

template <class Value>
struct ClearFixedLines {
  Value* values;
  LastPlaces conditions;
  LastPlaces diagonal;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t position, std::int64_t row,
                                              std::int64_t column) const {
    if (conditions[row] >= 0 || conditions[column] >= 0)
      values[position] = value_cast<Value>(position == diagonal[row] ? 1.0F : 0.0F);
  }
};

/// Throws for the first condition that cannot be applied. Waits.
template <class Exec, class Index, class X, class B>
void check_conditions(const Call& call, const Exec& exec, const Conditions<Index, X, B>& all) {
  const std::int64_t fault =
      find_least("spalier::dirichlet::check", exec, all.x.size, all, all.x.size * all.faults);
  const std::int64_t k = fault / all.faults;
  if (k == all.x.size) return;
  const std::int64_t row = read_on_host(exec, all.rows + k);
  if (fault % all.faults == all.no_diagonal) fail_for_missing_diagonal(call, row);
  if (fault % all.faults == all.too_large) {
    throw Error(ErrorCode::overflow,
                join(call.name(), ": values[", k, "] is finite, but too large for b's ",
                     name_of(kind_of<B>)),
                row);
  }
  throw Error(ErrorCode::invalid_value,
              join(call.name(), ": rows[", k, "] and rows[",
                   read_on_host(exec, all.conditions.plus_one + row) - 1, "] both fix row ", row,
                   ", but to values that are not exactly equal"),
              row);
}

/// Waits.
template <Format format, class Exec, class Value, class Index, class X, class B>
void fix_rows(const MatrixCall<Exec, Value, Index>& c, const Exec& exec, const CallersList& list,
              const Strided<const X>& x, Value* values, const Strided<B>& b, bool reproducible) {
  using Ops = OperandsFor<Value, X, B, B>;
  using Sum = typename Ops::Sum;
  const Call& call = c.call;
  if (c.rows() != c.cols())
    call.fail(ErrorCode::invalid_size, "A is ", c.rows(), " x ", c.cols(), " (expected a square)");
  if (x.size != list.size)
    call.fail(ErrorCode::invalid_size, "rows has ", list.size, " entries, but values has ", x.size);
  c.check_output("b", b);
  c.check_apart("values", x);
  if (overlap(x.footprint(), b.footprint()))
    call.fail(ErrorCode::invalid_value, "b shares memory with values");
  const Array<Index> rows = checked_copy<Index>(call, exec, "rows", list, c.rows());
  const PatternFacts facts = PatternCheck<Exec, Index>::run(call, exec, c.a);
  if (list.size == 0) return;

  const auto pattern = c.a.template as<format>();
  const auto memory = allocate_zeros<std::int64_t>("spalier::dirichlet::rows", exec, c.rows());
  const DiagonalPlaces diagonal(exec, pattern, c.rows());
  const LastPlaces conditions{memory.data(), memory.size()};
  const Conditions<Index, X, B> all{rows.data(), x, conditions, diagonal.places()};
  for_each("spalier::dirichlet::rows", exec, list.size, NoteFixedRows<Index>{all.rows, conditions});
  check_conditions(call, exec, all);

  const auto moved = allocate<B>("spalier::dirichlet::moved", exec, b.size);
  const auto wild = allocate_zeros<bool>("spalier::dirichlet::wild", exec, b.size);
  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  const Ops add_to_b{{Sum(1)}, {Sum(1)}, {}, {b.data, b.size, b.stride}, {moved.data(), b.size, 1}};
  scatter_terms(exec, add_to_b, facts.entries, reproducible, state.workspace,
                [&](auto sums, bool /*apply_alpha*/) {
                  for_each_entry("spalier::dirichlet::move", exec, pattern,
                                 MoveFixedColumns<Sum, Value, X, decltype(sums)>{
                                     values, x, conditions, c.a.is_flipped(), wild.data(), sums});
                });
  const FindOverflowedRow<B> check{moved.data(), wild.data(), b};
  const std::int64_t row = find_least("spalier::dirichlet::check", exec, b.size, check, b.size);
  if (row < b.size) {
    throw Error(ErrorCode::overflow,
                join(call.name(), ": the new b(", row, ") has finite terms, but is too large for ",
                     name_of(kind_of<B>)),
                row);
  }
  for_each_entry("spalier::dirichlet::clear", exec, pattern,
                 ClearFixedLines<Value>{values, conditions, all.diagonal});
  for_each("spalier::dirichlet::fix", exec, b.size,
           DeliverRightHandSide<X, B>{x, conditions, moved.data(), b});
  fence(exec, "spalier::dirichlet");
}

}  // namespace spalier::detail::entrywise
