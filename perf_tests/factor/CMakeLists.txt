include_guard()

# A peer applies its factors with its triangular solve, and the smoothers have the unit of time.
include(${CMAKE_CURRENT_LIST_DIR}/../smooth/CMakeLists.txt)

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp host_matrix.cpp table.cpp NATIVE native.cpp)
spalier_bench_peers(cusparse kokkos_kernels mkl)
