// The smoothers of libraries that have none, composed of their own products and solves. The vector
// work between two such calls is one kernel, and moves no more than Spalier's own formulas need.
#include "driver/operands.hpp"
#include "smooth/operands.hpp"
#include "solve/operands.hpp"
#include "spmv/operands.hpp"

#include <spalier/convert.hpp>
#include <spalier/diagonal.hpp>

namespace spalier::bench {
namespace {

using Doubles = Kokkos::View<double*>;

Doubles diagonal_of(const CsrMatrix<double>& a) {
  Doubles d = new_array<double>(a.rows());
  diagonal(Exec(), a, d);
  return d;
}

struct InvertEach {
  double* d;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { d[row] = 1 / d[row]; }
};

/// Null stands for zeros.
struct FinishStep {
  detail::StepWeights step;
  const double* inverse;
  const double* b;
  const double* product;
  const double* now;
  const double* previous;
  double* next;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const double x = now != nullptr ? now[row] : 0;
    const double residual = b[row] - (now != nullptr ? product[row] : 0);
    next[row] = x + step.residual * inverse[row] * residual +
                step.momentum * (x - (previous != nullptr ? previous[row] : 0));
  }
};

/// c = b - c + d x, which leaves out d x if d is null.
struct TurnRightHandSide {
  const double* b;
  const double* solved_for;
  const double* d;
  const double* x;
  double* c;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    c[row] =
        (b != solved_for ? b[row] - solved_for[row] : 0) + (d != nullptr ? d[row] * x[row] : 0);
  }
};

/// cuSPARSE's SpSV, with its analysis done.
Runner solve_of_peer(const CsrMatrix<double>& t, bool is_upper, const Doubles& b,
                     const Doubles& x) {
  const VectorSolve<double> solve{t, {is_upper, Op::normal}, b, x};
  std::vector<Contender> all;
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(solve, all);
  return all.at(0).set_up();
}

void add_composed_polynomials(const Smoothing<double>& task, double largest_eigenvalue,
                              std::vector<Contender>& contenders) {
  const std::int64_t rows = task.a.rows();
  const std::vector<detail::StepWeights> weights = task.recipe.weights(largest_eigenvalue);
  const bool has_momentum = task.recipe.kind == detail::smooth::Recipe::Kind::chebyshev;
  const Doubles product = new_array<double>(rows);
  const std::vector<Doubles> iterates{task.x, new_array<double>(rows)};
  std::vector<std::vector<Contender>> ways;
  ways.reserve(iterates.size());
  for (const Doubles& x : iterates) ways.push_back(products_of_peers(task.a, x, product));
  for (std::size_t way = 0; way < ways[0].size(); ++way) {
    Contender composed = ways[0][way];
    composed.set_up = [=] {
      std::vector<Runner> multiply;
      multiply.reserve(iterates.size());
      for (int at = 0; at < (has_momentum ? 2 : 1); ++at)
        multiply.push_back(ways[at][way].set_up());
      const Doubles inverse = diagonal_of(task.a);
      detail::for_each("bench::invert", Exec(), rows, InvertEach{inverse.data()});
      const auto run = [=] {
        // Chebyshev's iterates take turns, so that each replaces the one before the last.
        int at = 0;
        const double* now = task.from_zero ? nullptr : task.x.data();
        const double* previous = nullptr;
        for (int step = 0; step < task.recipe.steps; ++step) {
          if (now != nullptr) multiply[at].run();
          at = has_momentum && step + 1 < task.recipe.steps ? 1 - at : 0;
          detail::for_each(
              "bench::step", Exec(), rows,
              FinishStep{weights[has_momentum ? step : 0], inverse.data(), task.b.data(),
                         product.data(), now, previous, iterates[at].data()});
          previous = has_momentum ? now : nullptr;
          now = iterates[at].data();
        }
      };
      return Runner{run, multiply[0].detail, multiply[0].bytes};
    };
    contenders.push_back(composed);
  }
}

void add_composed_sweeps(const Smoothing<double>& task, std::vector<Contender>& contenders) {
  if (SPALIER_BENCH_CUSPARSE == 0) return;
  const Exec exec;
  const std::int64_t rows = task.a.rows();
  const CsrMatrix<double> below = to_csr(exec, lower(task.a));
  const CsrMatrix<double> above = to_csr(exec, upper(task.a));
  const CsrMatrix<double> strict = to_csr(exec, upper(task.a, Diagonal::none));
  const Doubles c = new_array<double>(rows);
  for (Contender composed : products_of_peers(strict, task.x, c)) {
    if (composed.library != "vendor" || composed.mode == "plain" || strict.nnz() == 0) continue;
    composed.set_up = [=, set_up_product = composed.set_up] {
      const Runner multiply = set_up_product();
      const Runner forward = solve_of_peer(below, false, c, task.x);
      const Runner backward = solve_of_peer(above, true, c, task.x);
      Runner from_b;
      if (task.from_zero) from_b = solve_of_peer(below, false, task.b, task.x);
      const auto turn = [=, d = diagonal_of(task.a)](const Doubles& solved_for,
                                                     bool with_diagonal) {
        detail::for_each(
            "bench::turn", Exec(), rows,
            TurnRightHandSide{task.b.data(), solved_for.data(), with_diagonal ? d.data() : nullptr,
                              task.x.data(), c.data()});
      };
      const auto run = [=] {
        for (int sweep = 0; sweep < task.recipe.steps; ++sweep) {
          const bool starts_from_b = task.from_zero && sweep == 0;
          if (sweep == 0 && !task.from_zero) multiply.run();
          if (!starts_from_b) turn(c, /*with_diagonal=*/sweep > 0);
          (starts_from_b ? from_b : forward).run();
          turn(starts_from_b ? task.b : c, /*with_diagonal=*/true);
          backward.run();
        }
      };
      return Runner{run, multiply.detail + " and " + forward.detail,
                    multiply.bytes + forward.bytes + backward.bytes};
    };
    contenders.push_back(composed);
  }
}

}  // namespace

std::vector<Contender> products_of_peers(const CsrMatrix<double>& a, const Doubles& x,
                                         const Doubles& y) {
  const Product<double> product{a, a, Op::normal, x, y, a};
  std::vector<Contender> all;
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(product, all);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(product, all);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) add_kokkos_kernels(product, all);
  return all;
}

std::vector<Contender> smoothers_of_peers(const Smoothing<double>& task,
                                          [[maybe_unused]] const Pattern& pattern,
                                          const Findings& findings) {
  std::vector<Contender> all;
  if (task.recipe.is_polynomial()) {
    add_composed_polynomials(task, findings.largest_eigenvalue, all);
  } else if (!task.recipe.colored) {
    if constexpr (SPALIER_BENCH_SERIAL_LOOP != 0) add_serial_loop(task, all);
    add_composed_sweeps(task, all);
  } else if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) {
    if (has_symmetric_pattern(pattern)) add_kokkos_kernels(task, all);
  }
  return all;
}

}  // namespace spalier::bench
