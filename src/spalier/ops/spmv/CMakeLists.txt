spalier_precompile(call.hpp VALUES PLAIN_SPMV)
spalier_precompile(triangle_call.hpp VALUES TRIANGLE_SPMV)
spalier_simd_sources(AVX2 cpu/avx2.cpp AVX512 cpu/avx512.cpp)
