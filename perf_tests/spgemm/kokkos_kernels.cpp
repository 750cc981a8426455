// Kokkos Kernels' SpGEMM, with each of the two accumulators that its default chooses between.
#include "driver/libraries/kokkos_kernels.hpp"
#include "spgemm/operands.hpp"

#include <KokkosSparse_spgemm.hpp>

// From version 4 on, the numeric phase sorts.
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40000
#define SPALIER_BENCH_KERNELS_SORT 1
#else
#define SPALIER_BENCH_KERNELS_SORT 0
#include <KokkosKernels_SparseUtils.hpp>
#endif

namespace spalier::bench {
namespace {

CsrMatrix<double> multiply(KokkosSparse::SPGEMMAlgorithm algorithm, const CsrMatrix<double>& a,
                           const CsrMatrix<double>& b, [[maybe_unused]] bool sorted) {
  KernelsHandle handle;
  handle.set_dynamic_scheduling(true);
  handle.create_spgemm_handle(algorithm);
  const int rows = static_cast<int>(a.rows());
  const int inner = static_cast<int>(a.cols());
  const int cols = static_cast<int>(b.cols());
  const auto offsets = new_array<int>(a.rows() + 1);
  kernels::spgemm_symbolic(&handle, rows, inner, cols, a.offsets(), a.indices(), false, b.offsets(),
                           b.indices(), false, offsets);
  auto indices = new_array<int>(handle.get_spgemm_handle()->get_c_nnz());
  auto values = new_array<double>(detail::extent_of(indices));
  kernels::spgemm_numeric(&handle, rows, inner, cols, a.offsets(), a.indices(), a.values(), false,
                          b.offsets(), b.indices(), b.values(), false, offsets, indices, values);
#if !SPALIER_BENCH_KERNELS_SORT
  if (sorted) KokkosKernels::Impl::sort_crs_matrix<Exec>(offsets, indices, values);
#endif
  return {rows, cols, offsets, indices, values};
}

}  // namespace

void add_kokkos_kernels(std::vector<Multiplier<double>>& multipliers) {
  const auto add = [&](KokkosSparse::SPGEMMAlgorithm algorithm, const char* name) {
    multipliers.push_back(
        {"kokkos-kernels", name,
         [=](const CsrMatrix<double>& a, const CsrMatrix<double>& b, bool sorted) {
           return SpgemmResult<double>{multiply(algorithm, a, b, sorted)};
         }});
  };
  add(KokkosSparse::SPGEMM_KK_MEMORY, "SPGEMM_KK_MEMORY");
  add(KokkosSparse::SPGEMM_KK_DENSE, "SPGEMM_KK_DENSE");
}

}  // namespace spalier::bench
