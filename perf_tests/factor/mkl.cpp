// MKL's dcsrilu0, and its solves with and without mkl_sparse_optimize.
#include "driver/libraries/mkl.hpp"
#include "driver/operands.hpp"
#include "factor/operands.hpp"
#include "solve/operands.hpp"

#include <mkl_rci.h>

namespace spalier::bench {

void add_mkl(const Factoring<double>& task, std::vector<Contender>& contenders) {
  if (task.recipe.fill > 0) return;
  const auto from_one = [](const auto& view) {
    std::vector<int> numbers = to_host(view);
    for (int& number : numbers) ++number;
    return to_device(numbers);
  };
  const CsrMatrix<double>& a = task.a;
  const CsrMatrix<double> factors = a.with_values(new_array<double>(a.nnz()));
  const auto numeric = [a, factors, offsets = from_one(a.offsets()),
                        indices = from_one(a.indices())] {
    // With zeros it prints nothing, and stops at a zero pivot.
    const int integer_settings[128] = {};
    const double real_settings[128] = {};
    const int rows = static_cast<int>(a.rows());
    int status = 0;
    dcsrilu0(&rows, a.values().data(), offsets.data(), indices.data(), factors.values().data(),
             integer_settings, real_settings, &status);
    if (status != 0) throw std::runtime_error(detail::join("dcsrilu0 gives status ", status));
  };
  const Kokkos::View<double*> between = new_array<double>(a.rows());
  std::vector<Contender> lower;
  std::vector<Contender> upper;
  add_mkl(VectorSolve<double>{factors, {false, Op::normal, /*is_unit=*/true}, task.b, between},
          lower);
  add_mkl(VectorSolve<double>{factors, {true, Op::normal}, between, task.x}, upper);
  for (std::size_t way = 0; way < lower.size(); ++way) {
    contenders.push_back({"mkl", lower[way].mode, [=] {
                            numeric();
                            return with_both_solves("dcsrilu0", numeric, 0, lower[way], upper[way]);
                          }});
  }
}

}  // namespace spalier::bench
