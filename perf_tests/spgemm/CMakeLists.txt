include_guard()

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp sum.cpp)
spalier_bench_peers(cusparse mkl)
# It takes minutes to compile for a GPU, where the vendor is the peer.
if(on_cpu)
  spalier_bench_peers(kokkos_kernels)
endif()
