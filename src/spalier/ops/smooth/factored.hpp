// An incomplete factorisation (ops/factor/) as the method of a Preconditioner. It keeps A only if
// it is to serve as a smoother.
#pragma once

#include <spalier/ops/factor/factors.hpp>
#include <spalier/ops/smooth/kept_matrix.hpp>
#include <spalier/ops/smooth/source.hpp>
#include <spalier/ops/smooth/vectors.hpp>

namespace spalier::detail::smooth {

template <class Index>
struct FindUnlistedRow {
  RowFinder<Index> finder;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    if (finder(row) < 0) first = min(first, row);
  }
};

template <class Sum>
struct AddCorrection {
  const Sum* correction;
  Sum* x;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { x[row] += correction[row]; }
};

template <class Exec, class Value, class Index>
class Factored {
 public:
  /// Throws `singular`, `overflow` or `out_of_memory`. Waits.
  template <class Source>
  Factored(const Call& call, const Exec& exec, const Recipe& recipe,
           const MatrixRef<Source, Index>& a, const SourceRecord& record, Algorithm algorithm,
           const Options& options)
      : source_(sorted_source(exec, a, record)),
        rows_(record.rows()),
        cols_(record.cols()),
        entries_(source_.pattern().nnz) {
    const factor::Parameters parameters{recipe.kind == Recipe::Kind::ic, recipe.fill,
                                        recipe.colored, recipe.shift, side_of(record)};
    const CsrPattern<Index>& pattern = source_.pattern();
    // A hypersparse matrix is refused before anything is allocated for its empty rows.
    if (pattern.rows < rows_) {
      parameters.break_down(call,
                            find_least("spalier::factor::find_empty_row", exec, pattern.rows + 1,
                                       FindUnlistedRow<Index>{source_.row_finder()}, rows_),
                            factor::Breakdown::diagonal);
    }
    if (rows_ > 0)
      factors_.emplace(call, exec, pattern, parameters, algorithm, options.with_transpose);
    take_values(call, exec, recipe, a.value_array(), [&](const Value* values) {
      matrix_ = {call, exec, pattern, values, recipe.mirror, algorithms::automatic, options};
    });
    source_.drop_pattern();
  }

  /// Throws before it changes anything. Waits.
  template <class Source>
  void update(const Call& call, const Exec& exec, const Recipe& recipe,
              const StridedMatrix<const Source>& array) {
    take_values(call, exec, recipe, array,
                [&](const Value* values) { matrix_.fill(exec, values); });
  }

  /// Empty if there are no rows.
  const std::optional<factor::Factors<Exec, Value, Index>>& factors() const { return factors_; }
  const KeptMatrix<Exec, Value, Index>& matrix() const { return matrix_; }

  std::int64_t bytes() const {
    return source_.bytes() + (factors_ ? factors_->bytes() : 0) + matrix_.bytes();
  }
  std::string describe() const { return factors_ ? factors_->describe() : "native"; }

  template <class Sum>
  void apply(const Exec& exec, const Recipe& /*recipe*/, const Vectors<Sum>& v) const {
    const auto residual = [&](const Sum* x, Sum* r) {
      matrix_.template multiply<Sum>(exec, {{x}, v.b, r}, v.transposed, v.workspace);
    };
    const auto solve = [&](const Sum* b, Sum* x) {
      if (factors_) factors_->solve(exec, b, x, v.transposed, v.workspace);
    };
    if (v.from_zero) {
      solve(v.b, v.x);
    } else {
      residual(v.with_ghosts(exec, rows_, v.work[1]), v.work[0]);
      solve(v.work[0], v.work[0]);
      for_each("spalier::smoother::correct", exec, rows_, AddCorrection<Sum>{v.work[0], v.x});
    }
    if (v.r == nullptr) return;
    if (v.ranks == nullptr && !(v.from_zero && cols_ > rows_)) return residual(v.x, v.r);
    // The residual needs other ghosts than x's, which are never written.
    copy_elements(exec, v.x, v.work[0], rows_);
    if (v.ranks != nullptr) {
      v.exchange(v.work[0]);
    } else {
      fill_with_zeros(exec, v.work[0] + rows_, cols_ - rows_);
    }
    residual(v.work[0], v.r);
  }

 private:
  /// A triangle of BSR cuts through its blocks.
  static int side_of(const SourceRecord& record) {
    const Block& block = record.stored.block;
    const bool has_blocks = record.stored.format == Format::bsr && !record.adaptors.triangle &&
                            block.height == block.width && block.width <= factor::largest_side;
    return has_blocks ? block.width : 1;
  }

  /// keep(values) gives `matrix_` the values, once nothing else can fail.
  template <class Source, class Keep>
  void take_values(const Call& call, const Exec& exec, const Recipe& recipe,
                   const StridedMatrix<const Source>& array, const Keep& keep) {
    using Number = SumOf<Value, Source>;
    const auto a = source_.template values_of<Number>(call, exec, array);
    SortedValues<Value> rounded{};
    if constexpr (std::is_same_v<Number, Value>) {
      rounded = a;
    } else if (recipe.keeps_matrix) {
      rounded = source_.template values_of<Value>(call, exec, array);
    }
    if (factors_) factors_->compute(call, exec, Strided<const Number>{a.data, entries_});
    if (recipe.keeps_matrix) keep(rounded.data);
    fence(exec, "spalier::factor::values");
  }

  SortedSource<Exec, Index> source_;
  std::int64_t rows_;
  std::int64_t cols_;
  std::int64_t entries_;
  std::optional<factor::Factors<Exec, Value, Index>> factors_;
  KeptMatrix<Exec, Value, Index> matrix_;
};

}  // namespace spalier::detail::smooth
