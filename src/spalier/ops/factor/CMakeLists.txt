spalier_precompile(factors.hpp VALUES FACTORS INDICES FACTOR_ANALYSIS FACTOR_PLAN)
spalier_library_sources(cpu/fill_by_rows.cpp parameters.cpp)
