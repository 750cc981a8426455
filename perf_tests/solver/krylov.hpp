// Conjugate gradients and BiCGStab around any library's product and preconditioner. All libraries
// share this vector work, which is fused into as few passes as the methods allow. A library's two
// calls always read and write the same vectors, so a peer can describe those once.
#pragma once

#include "driver/contender.hpp"

namespace spalier::bench {

template <class Value>
struct KrylovVectors {
  using Vector = Kokkos::View<Value*>;

  KrylovVectors(std::int64_t rows, bool is_conjugate_gradient)
      : is_cg(is_conjugate_gradient),
        x("bench::x", rows),
        r("bench::r", rows),
        p("bench::p", rows),
        v("bench::v", is_cg ? 0 : rows),
        m_in(is_cg ? r : Vector("bench::s", rows)),
        m_out("bench::z", rows),
        a_in(is_cg ? p : m_out),
        a_out("bench::q", rows),
        curvature("bench::curvature") {}

  bool is_cg;
  Vector x, r, p, v;
  Vector m_in, m_out;             ///< of the preconditioner
  Vector a_in, a_out;             ///< of the product
  Kokkos::View<Value> curvature;  ///< a_inᴴ a_out, for CG
};

struct KrylovCalls {
  std::function<void()> precondition;
  std::function<void()> multiply;
  bool gives_curvature = false;  ///< whether `multiply` writes that too
};

struct KrylovGoal {
  double tolerance;  ///< for the residual's 2-norm over b's
  int most_iterations;
};

struct KrylovOutcome {
  int iterations = 0;
  bool has_converged = false;
  bool has_broken_down = false;
};

template <class Value>
class Krylov {
  using Sum = detail::SumOf<Value, double>;
  using Vector = Kokkos::View<Value*>;

 public:
  /// Solves from x = 0.
  static KrylovOutcome solve(const KrylovVectors<Value>& w, const KrylovCalls& calls,
                             const Vector& b, KrylovGoal goal) {
    Kokkos::deep_copy(Exec(), w.x, Value(0));
    Kokkos::deep_copy(Exec(), w.p, Value(0));
    Kokkos::deep_copy(Exec(), w.v, Value(0));
    Kokkos::deep_copy(Exec(), w.r, b);
    const double squares = real(dot(b, b));
    const double least = squares * goal.tolerance * goal.tolerance;
    return w.is_cg ? conjugate_gradient(w, calls, squares, least, goal.most_iterations)
                   : bicgstab(w, calls, b, squares, least, goal.most_iterations);
  }

  /// Its scalars stay on the device. It is public, as nvcc wants of a function with kernels.
  static KrylovOutcome conjugate_gradient(const KrylovVectors<Value>& w, const KrylovCalls& calls,
                                          double first_squares, double least, int limit) {
    constexpr int iterations_between_looks = detail::is_cpu<Exec> ? 1 : 4;
    Kokkos::View<double> rho("bench::rho");
    Kokkos::View<double> last_rho("bench::rho");
    Kokkos::View<double> squares("bench::squares");
    Kokkos::View<double> last_squares("bench::squares");
    const Kokkos::View<KrylovOutcome> outcome("bench::outcome");
    Kokkos::deep_copy(last_squares, first_squares);
    Value* const x = w.x.data();
    Value* const r = w.r.data();
    Value* const p = w.p.data();
    const Value* const z = w.m_out.data();
    const Value* const q = w.a_out.data();
    const Kokkos::View<Value> curvature = w.curvature;
    KrylovOutcome seen;
    for (int turn = 1; !seen.has_converged && !seen.has_broken_down && seen.iterations < limit;
         ++turn) {
      calls.precondition();
      Kokkos::parallel_reduce(
          "bench::rho", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i, double& sum) { sum += real(product(r[i], z[i])); }, rho);
      Kokkos::parallel_for(
          "bench::direction", rows(w.x), KOKKOS_LAMBDA(std::int64_t i) {
            p[i] = z[i] + narrowed(Sum(last_rho() != 0 ? rho() / last_rho() : 0)) * p[i];
          });
      calls.multiply();
      if (!calls.gives_curvature) {
        Kokkos::parallel_reduce(
            "bench::curvature", rows(w.x),
            KOKKOS_LAMBDA(std::int64_t i, Value & sum) { sum += narrowed(product(p[i], q[i])); },
            curvature);
      }
      Kokkos::parallel_reduce(
          "bench::step", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i, double& sum) {
            // A matrix and a preconditioner may both be negative. After the goal, nothing moves.
            const double step = rho() / real(curvature());
            const bool is_done = last_squares() <= least;
            const bool moves = !is_done && step > 0 && detail::is_finite(step);
            if (i == 0) {
              outcome().iterations += moves ? 1 : 0;
              outcome().has_broken_down |= !is_done && !moves;
            }
            if (moves) {
              x[i] += narrowed(Sum(step)) * p[i];
              r[i] -= narrowed(Sum(step)) * q[i];
            }
            sum += real(product(r[i], r[i]));
          },
          squares);
      std::swap(rho, last_rho);
      std::swap(squares, last_squares);
      if (turn % iterations_between_looks != 0 && turn < limit) continue;
      seen = detail::read_on_host(Exec(), outcome.data());
      seen.has_converged = detail::read_on_host(Exec(), last_squares.data()) <= least;
    }
    return seen;
  }

  /// Its scalars pass through the host. `shadow` is the first residual.
  static KrylovOutcome bicgstab(const KrylovVectors<Value>& w, const KrylovCalls& calls,
                                const Vector& shadow, double first_squares, double least,
                                int limit) {
    Value* const x = w.x.data();
    Value* const r = w.r.data();
    Value* const p = w.p.data();
    Value* const v = w.v.data();
    Value* const s = w.m_in.data();
    const Value* const z = w.m_out.data();
    const Value* const q = w.a_out.data();
    const Value* const first = shadow.data();
    KrylovOutcome outcome;
    const auto ends = [&](double squares) {
      outcome.has_converged = squares <= least;
      outcome.has_broken_down = !std::isfinite(squares);
      return outcome.has_converged || outcome.has_broken_down;
    };
    Sum rho(first_squares);
    Value beta(0);
    Value omega(0);
    for (double squares = first_squares; !ends(squares) && outcome.iterations < limit;) {
      ++outcome.iterations;
      Kokkos::parallel_for(
          "bench::direction", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i) { s[i] = p[i] = r[i] + beta * (p[i] - omega * v[i]); });
      calls.precondition();
      calls.multiply();
      const Value alpha = narrowed(rho / dot(shadow, w.a_out));
      Kokkos::parallel_reduce(
          "bench::first_half", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i, double& sum) {
            v[i] = q[i];
            x[i] += alpha * z[i];
            s[i] = r[i] - alpha * q[i];
            sum += real(product(s[i], s[i]));
          },
          squares);
      if (ends(squares)) break;
      calls.precondition();
      calls.multiply();
      TwoSums sums;
      Kokkos::parallel_reduce(
          "bench::omega", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i, TwoSums & sum) {
            sum.mixed += product(q[i], s[i]);
            sum.squares += real(product(q[i], q[i]));
          },
          sums);
      omega = narrowed(sums.mixed / sums.squares);
      Kokkos::parallel_reduce(
          "bench::second_half", rows(w.x),
          KOKKOS_LAMBDA(std::int64_t i, TwoSums & sum) {
            x[i] += omega * z[i];
            r[i] = s[i] - omega * q[i];
            sum.mixed += product(first[i], r[i]);
            sum.squares += real(product(r[i], r[i]));
          },
          sums);
      beta = narrowed(sums.mixed / rho) * alpha / omega;
      rho = sums.mixed;
      squares = sums.squares;
    }
    return outcome;
  }

  static Sum dot(const Vector& left, const Vector& right) {
    const Value* const u = left.data();
    const Value* const v = right.data();
    TwoSums sums;
    Kokkos::parallel_reduce(
        "bench::dot", rows(left),
        KOKKOS_LAMBDA(std::int64_t i, TwoSums & sum) { sum.mixed += product(u[i], v[i]); }, sums);
    return sums.mixed;
  }

  struct TwoSums {
    Sum mixed = Sum(0);
    double squares = 0;

    KOKKOS_FUNCTION void operator+=(const TwoSums& other) {
      mixed += other.mixed;
      squares += other.squares;
    }
    /// Kokkos 3 joins through volatile references.
    KOKKOS_FUNCTION void operator+=(const volatile TwoSums& other) volatile {
      const_cast<TwoSums&>(*this) += const_cast<const TwoSums&>(other);
    }
  };

  static detail::Range<Exec> rows(const Vector& vector) {
    return {Exec(), 0, detail::extent_of(vector)};
  }
  /// conj(u) v.
  KOKKOS_FORCEINLINE_FUNCTION static Sum product(const Value& u, const Value& v) {
    return detail::multiply<Sum>(detail::conjugate_if(true, u), v);
  }
  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION static double real(const Number& number) {
    return detail::part_of(number, 0);
  }
  KOKKOS_FORCEINLINE_FUNCTION static Value narrowed(const Sum& number) {
    return detail::value_cast<Value>(number);
  }
};

}  // namespace spalier::bench
