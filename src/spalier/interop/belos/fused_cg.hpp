// Preconditioned conjugate gradients on one real right-hand side, with Belos's iterates and its
// test of convergence. The test comes before the preconditioner, so a solve applies that once less.
#pragma once

#include <spalier/interop/belos/cg_operator.hpp>

#include <BelosCGIteration.hpp>
#include <BelosLinearProblem.hpp>
#include <BelosStatusTest.hpp>

namespace spalier::detail::belos {

/// A solve begins on A's plain arrays. From each run of this many iterations it foresees the rest.
inline constexpr int iterations_to_foresee = 4;
/// A prepared copy takes about ten products to make, and saves about half of each.
inline constexpr double iterations_worth_a_copy = 20;

struct CgSettings {
  double tolerance;
  int most_iterations;
  bool asserts_definiteness;
};

struct CgOutcome {
  int iterations = 0;
  double residual = 0;  ///< its norm over that of the first
};

template <class Crs, class Types = TpetraTypes<Crs>>
class FusedCg {
  using Exec = typename Types::Exec;
  using Scalar = typename Types::Scalar;
  using Value = typename Types::Value;
  using Vectors = typename Types::Vectors;
  using Problem =
      Belos::LinearProblem<Scalar, Vectors, typename Types::template Of<Tpetra::Operator>>;

 public:
  /// The problem is set. It is collective, and throws what Belos throws for a NaN, or a curvature
  /// that is not positive.
  CgOutcome solve(const Problem& problem, const CgSettings& settings) {
    Vectors& x = *problem.getLHS();
    const auto comm = x.getMap()->getComm();
    const auto total = [&](double own) {
      double sum[] = {own};
      if (x.isDistributed()) sum_over_ranks(*comm, sum);
      return sum[0];
    };
    a_.begin(*problem.getOperator());
    Vectors& wide = wide_.on(a_.wide_map(), 1);
    Vectors p(wide, x.getMap());
    Vectors& q = q_.on(x.getMap(), 1);
    Vectors& r = r_.on(x.getMap(), 1);
    copy_local_part(*problem.getInitResVec(), r);

    const double first_norm = std::sqrt(total(a_.local_dot(r, r)));
    CgOutcome outcome{0, !std::isfinite(first_norm) ? std::nan("") : first_norm == 0 ? 0.0 : 1.0};
    double earlier = outcome.residual;
    double alpha = 0;
    double weight = 0;  // r' M⁻¹ r
    while (outcome.residual > settings.tolerance && outcome.iterations < settings.most_iterations) {
      const Vectors& z = preconditioned(problem, r);
      const double last_weight = std::exchange(weight, total(a_.local_dot(r, z)));
      outcome.iterations == 0 ? copy_local_part(z, p) : turn(alpha, weight / last_weight, z, p, x);
      if (outcome.iterations > 0 && outcome.iterations % iterations_to_foresee == 0 &&
          is_worth_a_copy(outcome, std::exchange(earlier, outcome.residual), settings))
        a_.prepare();
      alpha = weight / total(a_.multiply(wide, p, q));
      if (settings.asserts_definiteness && alpha <= 0)
        throw Belos::CGIterateFailure(
            "spalier::CgSolverManager: p' A p is not positive, or r' M r is not");
      ++outcome.iterations;
      outcome.residual = std::sqrt(total(step_residual(alpha, q, r))) / first_norm;
    }
    if (std::isnan(outcome.residual))
      throw Belos::StatusTestError("spalier::CgSolverManager: the residual is NaN");
    if (outcome.iterations > 0) x.update(static_cast<Scalar>(alpha), p, Scalar(1));
    return outcome;
  }

 private:
  /// `earlier` is the residual of `iterations_to_foresee` ago.
  static bool is_worth_a_copy(const CgOutcome& now, double earlier, const CgSettings& settings) {
    const double runs = iterations_worth_a_copy / iterations_to_foresee;
    return settings.most_iterations - now.iterations > iterations_worth_a_copy &&
           now.residual * std::pow(now.residual / earlier, runs) > settings.tolerance;
  }

  /// Belos applies the left preconditioner, and then the right one.
  const Vectors& preconditioned(const Problem& problem, const Vectors& r) {
    const Vectors* input = &r;
    if (problem.isLeftPrec()) {
      Vectors& left = left_.on(r.getMap(), 1);
      problem.applyLeftPrec(r, left);
      input = &left;
    }
    if (!problem.isRightPrec()) return *input;
    Vectors& right = right_.on(r.getMap(), 1);
    problem.applyRightPrec(*input, right);
    return right;
  }

  static void turn(double alpha, double beta, const Vectors& z, Vectors& p, Vectors& x) {
    const auto input = first_column(z, Tpetra::Access::ReadOnly);
    const auto direction = first_column(p, Tpetra::Access::ReadWrite);
    const auto solution = first_column(x, Tpetra::Access::ReadWrite);
    for_each("spalier::cg::turn", Exec(), extent_of(input),
             StepAndTurn<Value>{static_cast<Value>(alpha), static_cast<Value>(beta), input.data(),
                                direction.data(), solution.data()});
  }

  static double step_residual(double alpha, const Vectors& q, Vectors& r) {
    const auto product = first_column(q, Tpetra::Access::ReadOnly);
    const auto residual = first_column(r, Tpetra::Access::ReadWrite);
    return add_up("spalier::cg::residual", Exec(), extent_of(product),
                  StepResidual<Value>{static_cast<Value>(alpha), product.data(), residual.data()});
  }

  CgOperator<Crs> a_;
  KeptVectors<Vectors> wide_;
  KeptVectors<Vectors> q_;
  KeptVectors<Vectors> r_;
  KeptVectors<Vectors> left_;
  KeptVectors<Vectors> right_;
};

}  // namespace spalier::detail::belos
