#include "reference.hpp"

namespace spalier::test::smooth_tests {
namespace {

/// With ghosts, the transpose is that of the leading square block.
HostMatrix seen_through(const HostMatrix& a, Op op) {
  HostMatrix seen = reference_conversion(a, {op});
  if (flips(op)) seen.rows = a.rows;
  return seen;
}

Number row_residual(const HostMatrix& a, std::int64_t row, const Numbers& b, const Numbers& x) {
  std::complex<long double> rest = b[row];
  for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
    rest -= std::complex<long double>(a.values[k] * x[a.indices[k]]);
  return Number(rest);
}

Numbers residual_of(const HostMatrix& a, const Numbers& b, const Numbers& x) {
  Numbers r(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) r[row] = row_residual(a, row, b, x);
  return r;
}

Numbers diagonal_of(const HostMatrix& a, bool l1 = false) {
  Numbers d(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k)
      d[row] += l1 ? std::abs(a.values[k]) : a.indices[k] == row ? a.values[k] : 0;
  }
  return d;
}

void run_jacobi(const Jacobi& method, const HostMatrix& a, const Numbers& d, const Numbers& b,
                Numbers& x) {
  for (int sweep = 0; sweep < method.sweeps; ++sweep) {
    const Numbers r = residual_of(a, b, x);
    for (std::int64_t row = 0; row < a.rows; ++row) x[row] += method.damping * r[row] / d[row];
  }
}

/// In the form that keeps the last correction.
void run_chebyshev(const Chebyshev& method, const HostMatrix& a, const Numbers& b, Numbers& x) {
  const double smallest = method.largest / method.ratio;
  const double theta = (method.largest + smallest) / 2;
  const double delta = (method.largest - smallest) / 2;
  const Numbers d = diagonal_of(a);
  Numbers correction(a.rows);
  double rho = delta / theta;
  for (int step = 0; step < method.degree; ++step) {
    const Numbers r = residual_of(a, b, x);
    const double next = step == 0 ? rho : 1 / (2 * theta / delta - rho);
    for (std::int64_t row = 0; row < a.rows; ++row) {
      correction[row] = next * rho * correction[row] +
                        (step == 0 ? 1 / theta : 2 * next / delta) * r[row] / d[row];
      x[row] += correction[row];
    }
    rho = next;
  }
}

void run_gauss_seidel(const GaussSeidel& method, const HostMatrix& a, const Reference& reference,
                      bool is_turned, const Numbers& b, Numbers& x) {
  const Numbers d = diagonal_of(a);
  const auto pass = [&](bool backward) {
    for (std::int64_t k = 0; k < a.rows; ++k) {
      const std::int64_t row = reference.order[backward ? a.rows - 1 - k : k];
      x[row] += row_residual(a, row, b, x) / reference.as_pivot(d[row] / method.damping);
    }
  };
  for (int sweep = 0; sweep < method.sweeps; ++sweep) {
    if (method.direction == Sweep::symmetric) {
      pass(false);
      pass(true);
    } else {
      pass((method.direction == Sweep::backward) != is_turned);
    }
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const AnyMethod& method) {
  return out << method.recipe().describe();
}

Numbers Reference::smooth(Op op, const Numbers& b, Numbers x) const {
  const HostMatrix seen = seen_through(a, op);
  if (solve) {
    const Numbers correction = solve(op, residual_of(seen, b, x));
    for (std::int64_t row = 0; row < a.rows; ++row) x[row] += correction[row];
  } else if (const auto* jacobi = std::get_if<Jacobi>(&method)) {
    run_jacobi(*jacobi, seen, jacobi->l1 ? diagonal_of(a, true) : diagonal_of(seen), b, x);
  } else if (const auto* chebyshev = std::get_if<Chebyshev>(&method)) {
    run_chebyshev(*chebyshev, seen, b, x);
  } else {
    run_gauss_seidel(std::get<GaussSeidel>(method), seen, *this, flips(op), b, x);
  }
  return x;
}

Numbers Reference::residual(Op op, const Numbers& b, const Numbers& x) const {
  return residual_of(seen_through(a, op), b, x);
}

std::int64_t first_singular_row(const HostMatrix& sorted) {
  const Numbers d = diagonal_of(sorted);
  const auto zero = std::find(d.begin(), d.end(), 0.0);
  return zero == d.end() ? -1 : zero - d.begin();
}

}  // namespace spalier::test::smooth_tests
