// The passes of conjugate gradients over real vectors. An iteration reads or writes a vector ten
// times beside the product, where Belos does so fourteen times, and waits once less.
#pragma once

#include <spalier/portable/scan.hpp>

namespace spalier::detail::belos {

/// Adds up a stretch of terms in several sums, so that a CPU need not wait for each addition.
template <class Term>
struct AddStretch {
  static constexpr int sums = 8;
  static constexpr int length = 1024;

  Term term;
  std::int64_t count;

  KOKKOS_FUNCTION void operator()(std::int64_t stretch, double& total) const {
    const Term own = term;  // a copy, which the stores cannot alias
    const std::int64_t end = min(count, (stretch + 1) * length);
    double parts[sums] = {};
    std::int64_t row = stretch * length;
    for (; row + sums <= end; row += sums) {
      for (int k = 0; k < sums; ++k) own(row + k, parts[k]);
    }
    for (; row < end; ++row) own(row, parts[0]);
    for (const double part : parts) total += part;
  }
};

/// Runs term(row, sum) on each row, and returns the sum. Waits.
template <class Exec, class Term>
double add_up(const char* label, const Exec& exec, std::int64_t rows, const Term& term) {
  if constexpr (is_cpu<Exec>) {
    return reduce<Kokkos::Sum, double>(label, exec, divide_up(rows, AddStretch<Term>::length),
                                       AddStretch<Term>{term, rows});
  } else {
    return reduce<Kokkos::Sum, double>(label, exec, rows, term);
  }
}

template <class Value>
struct AddProducts {
  const Value* a;
  const Value* b;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row, double& sum) const {
    sum += static_cast<double>(a[row]) * b[row];
  }
};

/// r -= alpha q, and the squared norm of the new r.
template <class Value>
struct StepResidual {
  Value alpha;
  const Value* q;
  Value* r;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row, double& squares) const {
    const Value rest = r[row] - alpha * q[row];
    r[row] = rest;
    squares += static_cast<double>(rest) * rest;
  }
};

/// x += alpha p, which has waited until p is read anyway, and then p = z + beta p.
template <class Value>
struct StepAndTurn {
  Value alpha;
  Value beta;
  const Value* z;
  Value* p;
  Value* x;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    const Value direction = p[row];
    x[row] += alpha * direction;
    p[row] = z[row] + beta * direction;
  }
};

}  // namespace spalier::detail::belos
