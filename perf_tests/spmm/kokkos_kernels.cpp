// Kokkos Kernels' SpMV on Views of rank 2.
#include "spmv/kokkos_kernels.hpp"
#include "spmm/operands.hpp"

namespace spalier::bench {
namespace {

template <class Layout, class Value>
void add_in_layout(const MatrixProduct<Value>& product, std::vector<Contender>& contenders) {
  const auto matrix = [](const Dense<Value>& dense) {
    return Kokkos::View<Value**, Layout>(dense.data(), dense.extent(1), dense.extent(2));
  };
  add_kokkos_sparse_spmv(product.a.csr(), product.op, matrix(product.b), matrix(product.c),
                         contenders);
}

}  // namespace

template <class Value>
void add_kokkos_kernels([[maybe_unused]] const MatrixProduct<Value>& product,
                        [[maybe_unused]] std::vector<Contender>& contenders) {
  // Its kernels of rank 2 take far longer to compile than any other contender's.
  if constexpr (std::is_same_v<Value, double>) {
    if (product.by_rows) {
      add_in_layout<Kokkos::LayoutRight>(product, contenders);
    } else {
      add_in_layout<Kokkos::LayoutLeft>(product, contenders);
    }
  }
}

#define INSTANTIATE(Value) \
  template void add_kokkos_kernels(const MatrixProduct<Value>&, std::vector<Contender>&);
SPALIER_BENCH_SPMM_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
