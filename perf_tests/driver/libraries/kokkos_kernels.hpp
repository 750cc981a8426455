// Where Kokkos Kernels keeps its solves and its SpGEMM, and their handle.
#pragma once

#include "driver/contender.hpp"
#include "driver/libraries/kokkos_kernels_warnings.hpp"

#include <KokkosKernels_Handle.hpp>

namespace spalier::bench {

#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40600
namespace kernels = KokkosSparse;
#else
namespace kernels = KokkosSparse::Experimental;
#endif

using KernelsHandle =
    KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Exec, Exec::memory_space,
                                                     Exec::memory_space>;

}  // namespace spalier::bench
