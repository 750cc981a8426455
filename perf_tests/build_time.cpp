// The files whose compile times docs/performance.md compares, one for each macro.
#include <Kokkos_Core.hpp>

using Exec = Kokkos::DefaultExecutionSpace;

#if defined(PRECOMPILED)
#include <spalier/spalier.hpp>

void call(const spalier::CsrMatrix<double>& A, const Kokkos::View<double*>& x,
          const Kokkos::View<double*>& y) {
  spalier::spmv(Exec(), 1, A, x, 0, y);
  spalier::spmv(Exec(), 1, spalier::prepare(Exec(), A), x, 0, y);
}
#elif defined(OTHER_TYPES)
#include <spalier/spmv.hpp>

void call(const spalier::CsrMatrix<float, long>& A, const Kokkos::View<float*>& x,
          const Kokkos::View<float*>& y) {
  spalier::spmv(Exec(), 1, A, x, 0, y);
}
#elif defined(WITH_KOKKOS_KERNELS)
#include <KokkosSparse_spmv.hpp>

void call(const KokkosSparse::CrsMatrix<float, long, Kokkos::Device<Exec, Exec::memory_space>, void,
                                        long>& A,
          const Kokkos::View<float*>& x, const Kokkos::View<float*>& y) {
  KokkosSparse::spmv("N", 1.0F, A, x, 0.0F, y);
}
#endif
