include_guard()

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp triangle.cpp NATIVE native.cpp)
spalier_bench_peers(cusparse kokkos_kernels mkl eigen serial_loop)
