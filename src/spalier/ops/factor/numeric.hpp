// The numeric phase. It computes the factors into a spare array, and checks the outcome. So a
// breakdown leaves the factors that are in use as they were.
#pragma once

#include <spalier/ops/factor/analysis.hpp>
#include <spalier/ops/factor/blocks.hpp>
#include <spalier/ops/factor/cpu/eliminate.hpp>
#include <spalier/ops/factor/gpu/eliminate.hpp>
#include <spalier/ops/factor/gpu/eliminate_parcels.hpp>
#include <spalier/ops/factor/gpu/plan.hpp>

namespace spalier::detail::factor {

template <class Number, class Index>
struct LoadEntry {
  StartValues<Number, Index> start;
  Number* values;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { values[k] = start[k]; }
};

/// The position of a row's diagonal entry, from that of its diagonal block.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t on_diagonal(std::int64_t block, std::int64_t row,
                                                     std::int64_t side) {
  return block * side * side + row % side * (side + 1);
}

template <class Number, class Index>
struct ShiftDiagonal {
  const Index* diagonals;
  std::int64_t side;
  StartValues<Number, Index> start;
  Number* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Number& entry = values[on_diagonal(diagonals[row / side], row, side)];
    entry = start.on_diagonal(entry);
  }
};

/// Finds the first number that is not finite as a Value, or with `only_narrowed`, that became so.
template <class Value, class Number>
struct FindUnfit {
  const Number* numbers;
  bool only_narrowed;

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& first) const {
    if (!is_finite(value_cast<Value>(numbers[k])) && (!only_narrowed || is_finite(numbers[k])))
      first = min(first, k);
  }
};

template <class Value, class Number, class Index>
struct FindVanishingPivot {
  const Number* values;
  const Index* diagonals;
  std::int64_t side;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const Number pivot = values[on_diagonal(diagonals[row / side], row, side)];
    if (is_breakdown(value_cast<Number>(value_cast<Value>(pivot)), false)) first = min(first, row);
  }
};

/// Finds the position of the first infinite pivot that is not A's own. A block's pivot may come
/// from any row of its column.
template <class Number, class Index>
struct FindSpoiltPivot {
  const Number* values;
  const Index* diagonals;
  std::int64_t side;
  StartValues<Number, Index> a;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const std::int64_t pivot = on_diagonal(diagonals[row / side], row, side);
    bool is_spoilt = !is_finite(values[pivot]);
    for (std::int64_t i = 0; is_spoilt && i < side; ++i)
      is_spoilt = is_finite(a[pivot + (i - row % side) * side]);
    if (is_spoilt) first = min(first, pivot);
  }
};

/// Finds the row of single entries that a position of the numeric phase belongs to.
template <class Index>
struct FindRowOfValue {
  const Index* offsets;
  std::int64_t side;
  std::int64_t position;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const std::int64_t block = position / (side * side);
    if (block < offsets[row + 1]) first = min(first, row * side + position / side % side);
  }
};

/// What one numeric phase can leave for the next.
template <class Exec, class Index>
struct NumericMemory {
  Workspace arrays;
  std::optional<Plan<Exec, Index>> plan;

  std::int64_t bytes() const { return arrays.bytes() + (plan ? plan->bytes() : 0); }
};

template <class Number>
struct SpareFactors {
  const Number* values;
  Array<RowOrder> orders;  ///< of the diagonal blocks, if there are blocks
};

/// The factors in the precision of Number, checked to fit Value.
template <class Exec, class Value, class Index, class Number>
class Numeric {
 public:
  /// `a` has the values of the pattern that was analysed. The result lies in `memory`. Throws
  /// `singular` or `overflow`. Waits.
  static SpareFactors<Number> run(const Call& call, const Exec& exec,
                                  const Analysis<Exec, Index>& analysis,
                                  const Parameters& parameters, const Strided<const Number>& a,
                                  NumericMemory<Exec, Index>& memory) {
    const Numeric numeric(call, exec, analysis, parameters, a, memory.arrays);
    const Outcome outcome = numeric.factor(memory);
    numeric.check_pivots(outcome.first_fault);
    if (outcome.has_large_entries != 0) numeric.check_range();
    return {numeric.values_, numeric.orders_};
  }

 private:
  Numeric(const Call& call, const Exec& exec, const Analysis<Exec, Index>& analysis,
          const Parameters& parameters, const Strided<const Number>& a, Workspace& spare)
      : call_(call),
        exec_(exec),
        analysis_(analysis),
        parameters_(parameters),
        start_{a.data, analysis.sources(), parameters.shift, parameters.cholesky},
        entries_of_a_(a.size),
        side_(parameters.side),
        rows_(analysis.pattern().rows() * side_),
        entries_(analysis.pattern().entries() * side_ * side_),
        values_(spare.scratch<Number>(exec, round_up(entries_, widest_load))),
        orders_(
            allocate<RowOrder>("spalier::factor::orders", exec, side_ > 1 ? rows_ / side_ : 0)) {}

  /// The first fault is the number of rows if none broke down.
  Outcome factor(NumericMemory<Exec, Index>& memory) const {
    const LevelLayout<Exec, Index>* const lower = analysis_.triangles()[0].layout.by_levels();
    const bool has_parcels = side_ == 1 && lower != nullptr && lower->level_tasks() == nullptr;
    const Outcome none{rows_, /*has_large_entries=*/has_parcels ? 0 : 1};
    auto* const outcome = memory.arrays.template spare<Outcome>(exec_, 1);
    write_from_host(exec_, &none, outcome, 1);
    has_parcels ? eliminate_parcels(*lower, outcome, memory) : eliminate_in_place(outcome);
    return read_on_host(exec_, outcome);
  }

  void eliminate_parcels(const LevelLayout<Exec, Index>& lower, Outcome* outcome,
                         NumericMemory<Exec, Index>& memory) const {
    if (!memory.plan)
      memory.plan.emplace(exec_, lower, analysis_.rows(), entries_, parameters_.cholesky);
    const Plan<Exec, Index>& plan = *memory.plan;
    Workspace& arrays = memory.arrays;
    const EliminateParcels<Exec, Index, Number> kernel{
        {},
        plan.parcels().data(),
        plan.parcels().size(),
        plan.flights(),
        lower.arrays().rows,
        analysis_.rows(),
        start_,
        values_,
        arrays.kept_sums<Number>(exec_, plan.has_unplanned_parcels() ? entries_ : 0),
        static_cast<RealOf<Number>>(surely_finite<RealOf<Value>>),
        outcome};
    mark_unwritten(exec_, values_, entries_);
    for_each_ticket("spalier::factor::eliminate", exec_, plan.parcels().size(),
                    arrays.zeroed<std::uint32_t>(exec_, 1), kernel);
  }

  /// Waits.
  void eliminate_in_place(Outcome* outcome) const {
    Workspace workspace;
    load();
    const auto with = [&](auto algebra) {
      const Elimination<Index, decltype(algebra)> work{analysis_.rows(), algebra,
                                                       parameters_.cholesky, &outcome->first_fault};
      analysis_.triangles()[0].layout.visit(
          [&](const auto& lower) { eliminate(exec_, lower, work, workspace); });
    };
    if (side_ == 1) {
      with(Scalars<Number>{values_});
    } else {
      with(Blocks<Number>{values_, orders_.data(), parameters_.side});
    }
    fence(exec_, "spalier::factor::eliminate");
  }

  void load() const {
    if (start_.sources == nullptr) {
      copy_elements(exec_, start_.a, values_, entries_);
    } else {
      for_each("spalier::factor::load", exec_, entries_, LoadEntry<Number, Index>{start_, values_});
    }
    if (!start_.changes_diagonal()) return;
    for_each("spalier::factor::shift", exec_, rows_,
             ShiftDiagonal<Number, Index>{analysis_.rows().diagonals, side_, start_, values_});
  }

  void check_pivots(std::int64_t fault) const {
    if (fault < rows_) parameters_.break_down(call_, callers_row(fault), cause_of(fault));
    if constexpr (narrows<Value, Number>) {
      const std::int64_t row = find_least(
          "spalier::factor::check_pivots", exec_, rows_,
          FindVanishingPivot<Value, Number, Index>{values_, analysis_.rows().diagonals, side_},
          rows_);
      if (row == rows_) return;
      throw Error(ErrorCode::singular,
                  join(call_.name(), ": the pivot of row ", callers_row(row), " is zero in ",
                       name_of(kind_of<Value>), ". Scale A, or store the factors in a wider type"),
                  callers_row(row));
    }
  }

  /// Overwrites the spoilt factors with A, to look at its diagonal.
  Breakdown cause_of(std::int64_t fault) const {
    if (!is_a_finite()) return Breakdown::not_finite;
    load();
    const Index block = read_on_host(exec_, analysis_.rows().diagonals + fault / side_);
    const Number entry = read_on_host(exec_, values_ + on_diagonal(block, fault, side_));
    return is_breakdown(entry, parameters_.cholesky) ? Breakdown::diagonal : Breakdown::elimination;
  }

  template <class Find>
  std::int64_t first_unfit(const Find& find, std::int64_t count) const {
    return find_least("spalier::factor::check_range", exec_, count, find, count);
  }

  bool is_a_finite() const {
    return first_unfit(FindUnfit<Number, Number>{start_.a, false}, entries_of_a_) == entries_of_a_;
  }

  /// An infinity or a NaN of A itself is no error, since it shows in x. An infinite pivot would
  /// not: it makes an entry of x zero, which is right only if A's diagonal asks for that.
  void check_range() const {
    std::int64_t found = first_unfit(FindUnfit<Value, Number>{values_, false}, entries_);
    if (found < entries_ && !is_a_finite()) {
      const FindSpoiltPivot<Number, Index> spoilt{values_, analysis_.rows().diagonals, side_,
                                                  start_};
      found = find_least("spalier::factor::check_range", exec_, rows_, spoilt,
                         first_unfit(FindUnfit<Value, Number>{values_, true}, entries_));
    }
    if (found == entries_) return;
    const std::int64_t row = callers_row(
        find_least("spalier::factor::find_row", exec_, rows_ / side_,
                   FindRowOfValue<Index>{analysis_.rows().offsets, side_, found}, rows_));
    throw Error(ErrorCode::overflow,
                join(call_.name(), ": in row ", row, ", an entry of the factors is too large for ",
                     name_of(kind_of<Value>), ". Scaling A, or another ", parameters_.name(),
                     "::shift, may help"),
                row);
  }

  std::int64_t callers_row(std::int64_t row) const {
    const Index* const order = analysis_.rows().order;
    return order == nullptr ? row : read_on_host(exec_, order + row / side_) * side_ + row % side_;
  }

  const Call& call_;
  const Exec& exec_;
  const Analysis<Exec, Index>& analysis_;
  const Parameters& parameters_;
  StartValues<Number, Index> start_;
  std::int64_t entries_of_a_;
  std::int64_t side_;
  std::int64_t rows_;  ///< of single entries, as `entries_` counts single entries
  std::int64_t entries_;
  Number* values_;
  Array<RowOrder> orders_;
};

}  // namespace spalier::detail::factor
