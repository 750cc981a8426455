// The solve on multigrid's coarsest level: a product with the dense inverse.
#pragma once

#include "aggregation.hpp"

#include <spalier/convert.hpp>

namespace multigrid {

using Dense = Kokkos::View<double**, Kokkos::LayoutLeft>;

/// The inverse by Gauss-Jordan elimination, with a launch for each pivot. All pivots are positive
/// just if A is positive definite, and it throws otherwise.
inline Dense dense_inverse(const Exec& exec, const Matrix& A) {
  const int n = static_cast<int>(A.rows());
  const Vector d = positive_diagonal(exec, A);
  Dense now("inverse", n, n);
  Dense next("inverse", n, n);
  const Kokkos::View<int> has_failed("has failed");
  sp::to_dense(exec, A, now);
  for (int k = 0; k < n; ++k) {
    Kokkos::parallel_for(
        "eliminate", each_of(exec, n * n), KOKKOS_LAMBDA(int item) {
          const int i = item % n;
          const int j = item / n;
          const double of_pivot_row = (j == k ? 1 : now(k, j)) / now(k, k);
          next(i, j) = i == k ? of_pivot_row : (j == k ? 0 : now(i, j)) - now(i, k) * of_pivot_row;
          if (item == 0 && !(now(k, k) > 1e-13 * d(k))) has_failed() = 1;
        });
    std::swap(now, next);
  }
  if (Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), has_failed)() != 0)
    throw std::domain_error(
        "the matrix is not positive definite: its coarsest level is singular or indefinite");
  return now;
}

/// x = inverse b. The inverse is symmetric, so a team may read a column for a row.
inline void apply_inverse(const Exec& exec, const Dense& inverse, const Vector& b,
                          const Vector& x) {
  using Teams = Kokkos::TeamPolicy<Exec>;
  const int n = x.extent_int(0);
  if (n == 0) return;
  Kokkos::parallel_for(
      "coarsest solve", Teams(exec, n, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Teams::member_type& team) {
        const int i = team.league_rank();
        double sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, n),
            [&](int j, double& part) { part += inverse(j, i) * b(j); }, sum);
        if (team.team_rank() == 0) x(i) = sum;
      });
}

}  // namespace multigrid
