include(${CMAKE_CURRENT_LIST_DIR}/../factor/CMakeLists.txt)

spalier_bench_types(double)
spalier_bench_sources(benchmark.cpp peers.cpp table.cpp NATIVE native.cpp)
