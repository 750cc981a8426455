// What a smoother must give, worked out row by row on the host.
#pragma once

#include "driver/operands.hpp"
#include "driver/rounding.hpp"
#include "smooth/operands.hpp"

namespace spalier::bench {

template <class Value>
class SmoothReference {
  using Sum = detail::SumOf<Value, double>;
  using Sums = std::vector<Sum>;

 public:
  /// The pattern and the values must outlive it.
  SmoothReference(const Pattern& a, const std::vector<Value>& values, const Smoothing<Value>& task,
                  const Findings& findings)
      : a_(a),
        values_(values),
        b_(widened(to_host(task.b))),
        x_(task.from_zero ? Sums(a.rows) : widened(to_host(task.x))),
        diagonal_(a.rows) {
    for (int row = 0; row < a.rows; ++row) {
      for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        if (a.indices[k] == row) diagonal_[row] = values[k];
      }
    }
    start_ = greatest(x_);
    if (findings.order.empty()) {
      run_steps(task.recipe.steps, task.recipe.weights(findings.largest_eigenvalue));
    } else {
      run_sweeps(task.recipe.steps, findings.order);
    }
  }

  std::vector<Value> x() const {
    std::vector<Value> rounded(x_.size());
    std::transform(x_.begin(), x_.end(), rounded.begin(), detail::value_cast<Value, Sum>);
    return rounded;
  }

  /// Throws unless x is the reference's, to rounding.
  void check(const std::vector<Value>& x) const {
    const double slack = std::pow(epsilon<Value>, 0.6) * std::max(start_, greatest(x_));
    for (int row = 0; row < a_.rows; ++row) {
      if (!(magnitude(Sum(x[row]) - x_[row]) <= slack))
        throw std::runtime_error(detail::join("wrong result in row ", row));
    }
  }

  /// For a sweep in another order: throws unless it leaves at most twice the reference's residual.
  void check_residual(const std::vector<Value>& x) const {
    const Sums found = widened(x);
    double own = 0;
    double allowed = 0;
    for (int row = 0; row < a_.rows; ++row) {
      own += magnitude(correction(row, found));
      allowed +=
          2 * magnitude(correction(row, x_)) + std::sqrt(epsilon<Value>) * magnitude(x_[row]);
    }
    if (!(own <= allowed)) throw std::runtime_error("wrong result: the residual is too large");
  }

 private:
  static Sums widened(const std::vector<Value>& numbers) {
    return {numbers.begin(), numbers.end()};
  }

  static double greatest(const Sums& numbers) {
    double size = 0;
    for (const Sum& number : numbers) size = std::max(size, magnitude(number));
    return size;
  }

  /// A row of D⁻¹ (b - A x).
  Sum correction(int row, const Sums& x) const {
    Sum rest = b_[row];
    for (int k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k)
      rest -= detail::multiply<Sum>(values_[k], x[a_.indices[k]]);
    return rest / diagonal_[row];
  }

  void run_steps(int steps, const std::vector<detail::StepWeights>& weights) {
    Sums moved(a_.rows);
    for (int step = 0; step < steps; ++step) {
      const detail::StepWeights weight = weights[step % weights.size()];
      for (int row = 0; row < a_.rows; ++row)
        moved[row] = moved[row] * weight.momentum + correction(row, x_) * weight.residual;
      for (int row = 0; row < a_.rows; ++row) x_[row] += moved[row];
    }
  }

  void run_sweeps(int sweeps, std::vector<int> order) {
    for (int pass = 0; pass < 2 * sweeps; ++pass) {
      for (const int row : order) x_[row] += correction(row, x_);
      std::reverse(order.begin(), order.end());
    }
  }

  const Pattern& a_;
  const std::vector<Value>& values_;
  Sums b_;
  Sums x_;
  Sums diagonal_;
  double start_;  ///< the greatest entry of the guess
};

}  // namespace spalier::bench
