include(${CMAKE_CURRENT_LIST_DIR}/../factor/CMakeLists.txt)
# cuSPARSE's multigrid needs its sparse products.
include(${CMAKE_CURRENT_LIST_DIR}/../spgemm/CMakeLists.txt)

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp peers.cpp table.cpp NATIVE multigrid.cpp native.cpp)
spalier_bench_peers(cusparse)
