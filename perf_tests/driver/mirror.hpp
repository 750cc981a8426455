// The whole matrix that a lower triangle defines. The peers and the reference get it as it is, and
// Spalier gets symmetric(lower(A)) or hermitian(lower(A)) of it.
#pragma once

#include "driver/operands.hpp"
#include "driver/trial.hpp"

namespace spalier::bench {

/// Calls visit(row) for each row, on the host's threads, which Kokkos may lack in a GPU build.
void for_each_host_row(int rows, const std::function<void(int)>& visit);

/// Runs `benchmark` on the trial's pattern, or, if the case mirrors, on that of the whole matrix.
Result run_on_whole_matrix(Result (*benchmark)(const Trial&), const Trial& trial);

/// The values of `values_for`. If the case mirrors, those above the diagonal follow those below.
template <class Value>
std::vector<Value> mirrored_values(const Trial& trial) {
  const Pattern& a = trial.pattern;
  std::vector<Value> values = values_for<Value>(a);
  if (trial.one.mirror == Mirror::none) return values;
  const bool is_hermitian = trial.one.mirror == Mirror::hermitian;
  const int* const indices = a.indices.data();
  for_each_host_row(a.rows, [&](int row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int column = indices[k];
      if (column == row && is_hermitian) values[k] = detail::real_part(values[k]);
      if (column <= row) continue;
      const int* const image =
          std::lower_bound(indices + a.offsets[column], indices + a.offsets[column + 1], row);
      values[k] = detail::conjugate_if(is_hermitian, values[image - indices]);
    }
  });
  return values;
}

}  // namespace spalier::bench
