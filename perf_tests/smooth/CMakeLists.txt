include_guard()

# A peer's smoother is made of its SpMV and its triangular solve.
include(${CMAKE_CURRENT_LIST_DIR}/../spmv/CMakeLists.txt)
include(${CMAKE_CURRENT_LIST_DIR}/../solve/CMakeLists.txt)

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp composed.cpp NATIVE native.cpp)
spalier_bench_peers(kokkos_kernels serial_loop)
