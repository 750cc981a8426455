spalier_precompile(call.hpp VALUES TRIANGLE SOLVE INDICES SORTED_TRIANGLE TRIANGLE_LAYOUT)
spalier_library_sources(checks.cpp)
