// The numeric phase. It loads A into a spare array, eliminates there, and checks the outcome. So a
// breakdown leaves the factors that are in use as they were.
#pragma once

#include <spalier/ops/factor/analysis.hpp>
#include <spalier/ops/factor/blocks.hpp>
#include <spalier/ops/factor/cpu/eliminate.hpp>
#include <spalier/ops/factor/gpu/eliminate.hpp>

namespace spalier::detail::factor {

template <class Number, class Index>
struct LoadEntry {
  const Number* a;
  const Index* sources;
  Number* values;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const Index source = sources[k];
    values[k] =
        source == 0 ? Number(0) : conjugate_if(source < 0, a[max<Index>(source, -source) - 1]);
  }
};

/// The position of a row's diagonal entry, from that of its diagonal block.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t on_diagonal(std::int64_t block, std::int64_t row,
                                                     std::int64_t side) {
  return block * side * side + row % side * (side + 1);
}

/// A Hermitian matrix's diagonal is real.
template <class Number, class Index>
struct ShiftDiagonal {
  const Index* diagonals;
  std::int64_t side;
  double shift;
  bool cholesky;
  Number* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Number& entry = values[on_diagonal(diagonals[row / side], row, side)];
    if (cholesky) entry = Number(part_of(entry, 0));
    entry = value_cast<Number>(value_cast<SumOf<Number, double>>(entry) * (1 + shift));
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

template <class Number>
struct SpareFactors {
  Array<Number> values;
  Array<RowOrder> orders;  ///< of the diagonal blocks, if there are blocks
};

/// The factors in the precision of Number, checked to fit Value.
template <class Exec, class Value, class Index, class Number>
class Numeric {
 public:
  /// `a` has the values of the pattern that was analysed. Throws `singular` or `overflow`. Waits.
  static SpareFactors<Number> run(const Call& call, const Exec& exec,
                                  const Analysis<Exec, Index>& analysis,
                                  const Parameters& parameters, const Strided<const Number>& a) {
    const Numeric numeric(call, exec, analysis, parameters);
    numeric.load(a.data);
    numeric.check_pivots(numeric.eliminate_rows(), a);
    numeric.check_range(a);
    return {numeric.values_, numeric.orders_};
  }

 private:
  Numeric(const Call& call, const Exec& exec, const Analysis<Exec, Index>& analysis,
          const Parameters& parameters)
      : call_(call),
        exec_(exec),
        analysis_(analysis),
        parameters_(parameters),
        side_(parameters.side),
        rows_(analysis.pattern().rows() * side_),
        entries_(analysis.pattern().entries() * side_ * side_),
        values_(allocate<Number>("spalier::factor::spare", exec, entries_)),
        orders_(
            allocate<RowOrder>("spalier::factor::orders", exec, side_ > 1 ? rows_ / side_ : 0)) {}

  void load(const Number* a) const {
    if (analysis_.sources() == nullptr) {
      copy_elements(exec_, a, values_.data(), entries_);
    } else {
      for_each("spalier::factor::load", exec_, entries_,
               LoadEntry<Number, Index>{a, analysis_.sources(), values_.data()});
    }
    if (parameters_.shift == 0 && !(is_complex<Number> && parameters_.cholesky)) return;
    for_each("spalier::factor::shift", exec_, rows_,
             ShiftDiagonal<Number, Index>{analysis_.rows().diagonals, side_, parameters_.shift,
                                          parameters_.cholesky, values_.data()});
  }

  /// Returns the first row that broke down, or the number of rows.
  std::int64_t eliminate_rows() const {
    Workspace workspace;
    auto* const fault = workspace.spare<std::int64_t>(exec_, 1);
    write_from_host(exec_, &rows_, fault, 1);
    const auto with = [&](auto algebra) {
      const Elimination<Index, decltype(algebra)> work{analysis_.rows(), algebra,
                                                       parameters_.cholesky, fault};
      analysis_.triangles()[0].layout.visit(
          [&](const auto& lower) { eliminate(exec_, lower, work, workspace); });
    };
    if (side_ == 1) {
      with(Scalars<Number>{values_.data()});
    } else {
      with(Blocks<Number>{values_.data(), orders_.data(), parameters_.side});
    }
    return read_on_host(exec_, fault);
  }

  void check_pivots(std::int64_t fault, const Strided<const Number>& a) const {
    if (fault < rows_) parameters_.break_down(call_, callers_row(fault), cause_of(fault, a));
    if constexpr (narrows<Value, Number>) {
      const std::int64_t row = find_least("spalier::factor::check_pivots", exec_, rows_,
                                          FindVanishingPivot<Value, Number, Index>{
                                              values_.data(), analysis_.rows().diagonals, side_},
                                          rows_);
      if (row == rows_) return;
      throw Error(ErrorCode::singular,
                  join(call_.name(), ": the pivot of row ", callers_row(row), " is zero in ",
                       name_of(kind_of<Value>), ". Scale A, or store the factors in a wider type"),
                  callers_row(row));
    }
  }

  /// Overwrites the spoilt factors with A, to look at its diagonal.
  Breakdown cause_of(std::int64_t fault, const Strided<const Number>& a) const {
    if (first_unfit(FindUnfit<Number, Number>{a.data, false}, a.size) < a.size)
      return Breakdown::not_finite;
    load(a.data);
    const Index block = read_on_host(exec_, analysis_.rows().diagonals + fault / side_);
    const Number entry = read_on_host(exec_, values_.data() + on_diagonal(block, fault, side_));
    return is_breakdown(entry, parameters_.cholesky) ? Breakdown::diagonal : Breakdown::elimination;
  }

  template <class Find>
  std::int64_t first_unfit(const Find& find, std::int64_t count) const {
    return find_least("spalier::factor::check_range", exec_, count, find, count);
  }

  /// An infinity or a NaN of A itself is no error, unless it has spoilt a pivot.
  void check_range(const Strided<const Number>& a) const {
    std::int64_t found =
        first_unfit(FindUnfit<Value, Number>{values_.data(), false}, values_.size());
    if (found < values_.size() &&
        first_unfit(FindUnfit<Number, Number>{a.data, false}, a.size) < a.size)
      found = first_unfit(FindUnfit<Value, Number>{values_.data(), true}, values_.size());
    if (found == values_.size()) return;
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
  std::int64_t side_;
  std::int64_t rows_;  ///< of single entries, as `entries_` counts single entries
  std::int64_t entries_;
  Array<Number> values_;
  Array<RowOrder> orders_;
};

}  // namespace spalier::detail::factor
