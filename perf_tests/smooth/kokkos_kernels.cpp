// Kokkos Kernels' point Gauss-Seidel, which colours the rows in its own way.
#include "driver/libraries/kokkos_kernels.hpp"
#include "smooth/operands.hpp"

#include <KokkosSparse_gauss_seidel.hpp>

namespace spalier::bench {

void add_kokkos_kernels(const Smoothing<double>& task, std::vector<Contender>& contenders) {
  const auto add = [&](KokkosSparse::GSAlgorithm algorithm, const char* name) {
    const auto set_up = [=] {
      const CsrMatrix<double>& a = task.a;
      const int rows = static_cast<int>(a.rows());
      const auto handle = std::make_shared<KernelsHandle>();
      handle->create_gs_handle(algorithm);
      kernels::gauss_seidel_symbolic(handle.get(), rows, rows, a.offsets(), a.indices(),
                                     /*is_graph_symmetric=*/true);
      kernels::gauss_seidel_numeric(handle.get(), rows, rows, a.offsets(), a.indices(), a.values(),
                                    true);
      const auto run = [=] {
        kernels::symmetric_gauss_seidel_apply(handle.get(), rows, rows, task.a.offsets(),
                                              task.a.indices(), task.a.values(), task.x, task.b,
                                              task.from_zero,
                                              /*update_y_vector=*/true, 1.0, task.recipe.steps);
      };
      return Runner{run, name};
    };
    contenders.push_back({"kokkos-kernels", "prepared", set_up, name});
  };
  add(KokkosSparse::GS_PERMUTED, "GS_PERMUTED");
  if (!detail::is_cpu<Exec>) add(KokkosSparse::GS_TEAM, "GS_TEAM");
}

}  // namespace spalier::bench
