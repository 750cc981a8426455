// Kokkos Kernels' spiluk, with each algorithm of its sptrsv.
#include "driver/libraries/kokkos_kernels.hpp"
#include "factor/operands.hpp"
#include "solve/operands.hpp"

#include <KokkosSparse_spiluk.hpp>

namespace spalier::bench {
namespace {

using IlukAlgorithm = KokkosSparse::Experimental::SPILUKAlgorithm;

/// Version 3 gives each row of the widest level a workspace that is as long as the matrix.
#ifdef KOKKOSKERNELS_VERSION
constexpr IlukAlgorithm iluk_algorithm = IlukAlgorithm::SEQLVLSCHD_TP1;
constexpr bool has_square_workspace = false;
#else
constexpr IlukAlgorithm iluk_algorithm =
    detail::is_cpu<Exec> ? IlukAlgorithm::SEQLVLSCHD_RP : IlukAlgorithm::SEQLVLSCHD_TP1;
constexpr bool has_square_workspace = true;
#endif

Runner set_up_spiluk(const Factoring<double>& task, std::size_t way) {
  constexpr double most_workspace = 4e9;
  const int rows = static_cast<int>(task.a.rows());
  if (task.entries + rows > std::numeric_limits<int>::max())
    throw Unsuited("its factors would need 64-bit offsets");
  const int room = static_cast<int>(task.entries) + rows;
  const auto handle = std::make_shared<KernelsHandle>();
  handle->create_spiluk_handle(iluk_algorithm, rows, room, room);
  // It takes references to Views that are not const.
  struct {
    Kokkos::View<const int*> offsets, indices;
    Kokkos::View<int*> l_offsets, l_indices, u_offsets, u_indices;
    Kokkos::View<double*> values, l_values, u_values;
  } v{task.a.offsets(),
      task.a.indices(),
      new_array<int>(rows + 1),
      new_array<int>(room),
      new_array<int>(rows + 1),
      new_array<int>(room),
      task.a.values(),
      {},
      {}};
  kernels::spiluk_symbolic(handle.get(), task.recipe.fill, v.offsets, v.indices, v.l_offsets,
                           v.l_indices, v.u_offsets, v.u_indices);
  auto& found = *handle->get_spiluk_handle();
  const double workspace = 4.0 * rows * found.get_level_maxrows();
  if (has_square_workspace && workspace > most_workspace)
    throw Unsuited(detail::join("its workspace would take ", std::lround(workspace / 1e9), " GB"));
  v.l_indices = Kokkos::subview(v.l_indices, std::pair<int, int>(0, found.get_nnzL()));
  v.u_indices = Kokkos::subview(v.u_indices, std::pair<int, int>(0, found.get_nnzU()));
  v.l_values = new_array<double>(found.get_nnzL());
  v.u_values = new_array<double>(found.get_nnzU());
  auto numeric = [handle, v, fill = task.recipe.fill]() mutable {
    kernels::spiluk_numeric(handle.get(), fill, v.offsets, v.indices, v.values, v.l_offsets,
                            v.l_indices, v.l_values, v.u_offsets, v.u_indices, v.u_values);
  };
  numeric();

  const CsrMatrix<double> l(rows, rows, v.l_offsets, v.l_indices, v.l_values);
  const CsrMatrix<double> u(rows, rows, v.u_offsets, v.u_indices, v.u_values);
  const Kokkos::View<double*> between = new_array<double>(rows);
  std::vector<Contender> lower;
  std::vector<Contender> upper;
  add_kokkos_kernels(VectorSolve<double>{l, {false, Op::normal}, task.b, between}, lower);
  add_kokkos_kernels(VectorSolve<double>{u, {true, Op::normal}, between, task.x}, upper);
  return with_both_solves("spiluk", numeric, 0, lower[way], upper[way]);
}

}  // namespace

void add_kokkos_kernels(const Factoring<double>& task, std::vector<Contender>& contenders) {
  std::vector<Contender> ways;
  add_kokkos_kernels(VectorSolve<double>{task.a, {false, Op::normal}, task.b, task.x}, ways);
  for (std::size_t way = 0; way < ways.size(); ++way) {
    ways[way].set_up = [task, way] { return set_up_spiluk(task, way); };
    contenders.push_back(ways[way]);
  }
}

}  // namespace spalier::bench
