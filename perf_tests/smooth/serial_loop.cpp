// Symmetric Gauss-Seidel as most codes write it: a loop over the rows of CSR, on one thread.
#include "smooth/operands.hpp"

#include <spalier/diagonal.hpp>

namespace spalier::bench {

void add_serial_loop(const Smoothing<double>& task, std::vector<Contender>& contenders) {
  const auto set_up = [=] {
    const Kokkos::View<double*> inverse = new_array<double>(task.a.rows());
    diagonal(Exec(), task.a, inverse);
    for (std::size_t row = 0; row < inverse.size(); ++row) inverse(row) = 1 / inverse(row);
    return Runner{[=] {
      const int* const offsets = task.a.offsets().data();
      const int* const indices = task.a.indices().data();
      const double* const values = task.a.values().data();
      double* const x = task.x.data();
      const auto relax = [&](std::int64_t row) {
        double sum = 0;
        for (int k = offsets[row]; k < offsets[row + 1]; ++k) sum += values[k] * x[indices[k]];
        x[row] += (task.b(row) - sum) * inverse(row);
      };
      if (task.from_zero) std::fill_n(x, task.a.rows(), 0);
      for (int sweep = 0; sweep < task.recipe.steps; ++sweep) {
        for (std::int64_t row = 0; row < task.a.rows(); ++row) relax(row);
        for (std::int64_t row = task.a.rows() - 1; row >= 0; --row) relax(row);
      }
    }};
  };
  contenders.push_back({"serial-loop", "prepared", set_up});
}

}  // namespace spalier::bench
