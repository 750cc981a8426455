spalier_precompile(call.hpp VALUES TRIANGLE SUBSTITUTION SOLVE INDICES SORTED_TRIANGLE TRIANGLE_LAYOUT)
spalier_library_sources(checks.cpp)
