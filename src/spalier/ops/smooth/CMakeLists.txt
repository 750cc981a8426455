spalier_precompile(call.hpp VALUES SMOOTHER SMOOTH INDICES COLORED_LAYOUT)
spalier_library_sources(recipe.cpp estimate.cpp)
