// The template instances that the library holds: each type of SPALIER_PRECOMPILED_TYPES on each
// back end. A header declares its own as `extern` through these lists, and the library's generated
// files define them through the same macros.
#pragma once

#include <spalier/config.hpp>
#include <spalier/portable/kokkos.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#define SPALIER_ON_CUDA(instances, linkage, ...) instances(linkage, Kokkos::Cuda, __VA_ARGS__)
#else
#define SPALIER_ON_CUDA(...)
#endif
#ifdef KOKKOS_ENABLE_HIP
#define SPALIER_ON_HIP(instances, linkage, ...) instances(linkage, Hip, __VA_ARGS__)
#else
#define SPALIER_ON_HIP(...)
#endif
#ifdef KOKKOS_ENABLE_OPENMP
#define SPALIER_ON_OPENMP(instances, linkage, ...) instances(linkage, Kokkos::OpenMP, __VA_ARGS__)
#else
#define SPALIER_ON_OPENMP(...)
#endif
#ifdef KOKKOS_ENABLE_SERIAL
#define SPALIER_ON_SERIAL(instances, linkage, ...) instances(linkage, Kokkos::Serial, __VA_ARGS__)
#else
#define SPALIER_ON_SERIAL(...)
#endif

#define SPALIER_ON_DEFAULT_SPACE(instances, linkage, ...) \
  instances(linkage, Kokkos::DefaultExecutionSpace, __VA_ARGS__)

/// Expands instances(linkage, Exec, types...) for each enabled back end.
#define SPALIER_ON_EACH_SPACE(...) \
  SPALIER_ON_CUDA(__VA_ARGS__)     \
  SPALIER_ON_HIP(__VA_ARGS__) SPALIER_ON_OPENMP(__VA_ARGS__) SPALIER_ON_SERIAL(__VA_ARGS__)
