// Jacobi and Chebyshev, which are polynomials in D⁻¹A. A step is one product on a prepared matrix,
// with the epilogue of kernels/rows/relaxation.hpp. The iterates take turns in two work vectors,
// and the last goes to x.
#pragma once

#include <spalier/ops/entrywise/norms.hpp>
#include <spalier/ops/smooth/estimate.hpp>
#include <spalier/ops/smooth/kept_matrix.hpp>
#include <spalier/ops/smooth/source.hpp>
#include <spalier/ops/smooth/vectors.hpp>
#include <spalier/ops/solve/pivot.hpp>

namespace spalier::detail::smooth {

template <class Value>
struct InvertDiagonal {
  using value_type = std::int64_t;
  using Inverse = SumOf<Value, double>;

  RowValues<Value> a;
  const double* absolute_sums;  ///< what l1-Jacobi takes for the diagonal; otherwise null
  Inverse* inverse;

  KOKKOS_INLINE_FUNCTION Inverse pivot(std::int64_t row) const {
    return absolute_sums != nullptr ? Inverse(absolute_sums[row])
                                    : value_cast<Inverse>(a.diagonal(row));
  }

  /// Finds the first row of finite values whose reciprocal would overflow or lose digits.
  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    const double size = entrywise::magnitude(pivot(row));
    if (is_finite(size) && size >= DBL_MIN && size <= 1 / DBL_MIN) return;
    if (entrywise::is_finite_row(a.offsets, a.values, row)) first = min(first, row);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    inverse[row] = solve::Pivot<Inverse, Inverse>(pivot(row)).divide(Inverse(1));
  }
};

/// Finds Gershgorin's bound for D⁻¹A. A row with a NaN makes it infinite.
template <class Value>
struct BoundEigenvalues {
  RowValues<Value> a;
  const double* absolute_sums;

  KOKKOS_INLINE_FUNCTION double of_row(std::int64_t row) const {
    const double pivot = entrywise::magnitude(a.diagonal(row));
    if (is_finite(absolute_sums[row])) return divide_exactly(absolute_sums[row], pivot);
    double sum = 0;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry)
      sum += divide_exactly(entrywise::magnitude(a.values[entry]), pivot);
    return sum;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t row, double& bound) const {
    const double radius = of_row(row);
    bound = max(bound, is_finite(radius) ? radius : DBL_MAX);
  }
};

/// Finds the first row of finite values whose bound overflows.
template <class Value>
struct FindUnboundedRow {
  BoundEigenvalues<Value> discs;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& first) const {
    if (!is_finite(discs.of_row(row)) &&
        entrywise::is_finite_row(discs.a.offsets, discs.a.values, row))
      first = min(first, row);
  }
};

/// The first step from a zero guess, which needs no matrix.
template <class Sum, class Inverse>
struct StepFromZero {
  const Sum* b;
  const Inverse* inverse;
  const StepWeights* weights;
  Sum* y;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    y[row] =
        value_cast<Sum>(multiply<SumOf<Sum, Inverse>>(inverse[row], b[row]) * weights->residual);
  }
};

template <class Exec, class Value, class Index>
class Polynomial {
  using Inverse = SumOf<Value, double>;

 public:
  /// Waits.
  Polynomial(const Call& call, const Exec& exec, const Recipe& recipe,
             const CsrPattern<Index>& pattern, const RowValues<Value>& a, Algorithm algorithm,
             const Options& options)
      : rows_(pattern.rows),
        cols_(pattern.cols),
        // The transpose has rows for the ghosts too, in which a step adds nothing.
        inverse_(allocate_zeros<Inverse>("spalier::smoother::inverse", exec,
                                         options.with_transpose ? cols_ : rows_)),
        weights_(allocate<StepWeights>("spalier::smoother::weights", exec,
                                       recipe.kind == Recipe::Kind::jacobi ? 1 : recipe.steps)) {
    take_values(call, exec, recipe, a, [&] {
      matrix_ = {call, exec, pattern, a.values, recipe.mirror, algorithm, options};
    });
  }

  /// Throws before it changes anything. Waits.
  void update(const Call& call, const Exec& exec, const Recipe& recipe, const RowValues<Value>& a) {
    take_values(call, exec, recipe, a, [&] { matrix_.fill(exec, a.values); });
  }

  /// Waits.
  void set_largest(const Exec& exec, const Recipe& recipe, double largest) {
    largest_ = largest;
    write_from_host(exec, recipe.weights(largest_).data(), weights_.data(), weights_.size());
  }

  const KeptMatrix<Exec, Value, Index>& matrix() const { return matrix_; }
  double largest_eigenvalue() const { return largest_; }

  std::int64_t bytes() const { return matrix_.bytes() + inverse_.bytes() + weights_.bytes(); }
  std::string describe() const {
    const auto& copies = matrix_.state()->copies;
    return copies.empty() ? "native" : copies[0].describe();
  }

  template <class Sum>
  void apply(const Exec& exec, const Recipe& recipe, const Vectors<Sum>& v) const {
    const std::int64_t ghosts = cols_ - rows_;
    // The last step cannot write x if it reads it, or if its residual needs other ghosts than x's.
    const bool ends_in_x = (recipe.steps > 1 || v.from_zero) && !(v.transposed && ghosts > 0) &&
                           !(v.r != nullptr && (v.ranks != nullptr || (v.from_zero && ghosts > 0)));
    for (int k = 0; k < min(2, recipe.steps - (ends_in_x ? 1 : 0)) && v.ranks == nullptr; ++k) {
      if (v.from_zero) {
        fill_with_zeros(exec, v.work[k] + rows_, ghosts);
      } else {
        copy_elements(exec, v.x + rows_, v.work[k] + rows_, ghosts);
      }
    }

    const bool has_momentum = recipe.kind == Recipe::Kind::chebyshev;
    const Sum* previous = nullptr;
    const Sum* now = v.from_zero ? nullptr : v.with_ghosts(exec, rows_, v.work[1]);
    for (int step = 0; step < recipe.steps; ++step) {
      const bool is_last = step + 1 == recipe.steps;
      Sum* const next = is_last && ends_in_x ? v.x : v.work[step % 2];
      const StepWeights* const weights = weights_.data() + (has_momentum ? step : 0);
      if (now == nullptr) {
        for_each("spalier::smoother::first_step", exec, rows_,
                 StepFromZero<Sum, Inverse>{v.b, inverse_.data(), weights, next});
      } else {
        matrix_.template multiply<Sum>(exec, {{now}, v.b, next, inverse_.data(), weights, previous},
                                       v.transposed, v.workspace);
      }
      if (v.ranks != nullptr && (!is_last || v.r != nullptr)) v.exchange(next);
      previous = has_momentum ? now : nullptr;
      now = next;
    }
    if (v.r != nullptr)
      matrix_.template multiply<Sum>(exec, {{now}, v.b, v.r}, v.transposed, v.workspace);
    copy_elements(exec, now, v.x, rows_);
  }

 private:
  /// fill_matrix() gives `matrix_` the values, once nothing else can fail.
  template <class FillMatrix>
  void take_values(const Call& call, const Exec& exec, const Recipe& recipe,
                   const RowValues<Value>& a, const FillMatrix& fill_matrix) {
    const bool estimates = recipe.kind == Recipe::Kind::chebyshev && recipe.largest == 0;
    const auto sums =
        allocate<double>("spalier::smoother::sums", exec, estimates || recipe.l1 ? rows_ : 0);
    const auto vectors =
        allocate_zeros<Inverse>("spalier::smoother::lanczos", exec, estimates ? 4 * cols_ : 0);
    if (sums.size() > 0) {
      reduce_rows("spalier::smoother::sums", exec,
                  CsrPattern<Index>{rows_, cols_, a.entries, a.offsets},
                  entrywise::RowTotals<entrywise::OneNorm, Value, double>{a.values, sums.data()});
    }
    const InvertDiagonal<Value> invert{a, recipe.l1 ? sums.data() : nullptr, inverse_.data()};
    check_rows(call, exec, rows_, invert,
               recipe.l1 ? "the absolute sum or its reciprocal" : "the diagonal's reciprocal");
    const BoundEigenvalues<Value> discs{a, sums.data()};
    if (estimates)
      check_rows(call, exec, rows_, FindUnboundedRow<Value>{discs},
                 "the absolute sum over the diagonal");
    fill_matrix();
    for_each("spalier::smoother::invert", exec, rows_, invert);

    set_largest(exec, recipe, estimates ? estimate(exec, discs, vectors.data()) : recipe.largest);
  }

  /// `zeros` has room for four vectors. Waits.
  double estimate(const Exec& exec, const BoundEigenvalues<Value>& discs, Inverse* zeros) const {
    const double bound =
        max(1.0, reduce<Kokkos::Max, double>("spalier::smoother::gershgorin", exec, rows_, discs));
    const LanczosVectors<Inverse> vectors{
        inverse_.data(), zeros + cols_, zeros + 2 * cols_, zeros + 3 * cols_, 0, 0};
    const double largest =
        estimate_largest(exec, rows_, vectors, bound, [&](const Inverse* x, Inverse* y) {
          if (rows_ == 0) return;
          matrix_.template multiply<Inverse>(
              exec, {{x}, zeros, y}, /*transposed=*/false,
              matrix_.state()->copies[0].scratch_on(exec)->workspace);
        });
    // Without a bound the steps would be too small to move x, and would hide the cause.
    return largest < DBL_MAX ? largest : FloatBits<double>::sum_of_infinities(true, true);
  }

  std::int64_t rows_;
  std::int64_t cols_;
  Array<Inverse> inverse_;
  Array<StepWeights> weights_;
  KeptMatrix<Exec, Value, Index> matrix_;
  double largest_ = 0;
};

}  // namespace spalier::detail::smooth
