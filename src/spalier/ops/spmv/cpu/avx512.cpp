// The SpMV kernels that are compiled for AVX-512.
#include <spalier/ops/spmv/cpu/kernels.hpp>
#include <spalier/portable/simd_avx512.hpp>

namespace spalier::detail::spmv {

template <class Value, class Index, class Vectors>
CpuKernelTable<Value, Index, Vectors> avx512_kernels() {
  return CpuKernelTable<Value, Index, Vectors>::template of<avx512::Pack<typename Vectors::Sum>>();
}

SPALIER_INSTANTIATE_SIMD_KERNELS(avx512_kernels, std::int32_t);
SPALIER_INSTANTIATE_SIMD_KERNELS(avx512_kernels, std::int64_t);

}  // namespace spalier::detail::spmv
