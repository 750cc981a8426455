# What the CMakeLists.txt of an operation calls. Paths are relative to its folder.

set(known_types double float complex-double complex-float)

# spalier_bench_type_list(<variable> <macro> <type>...): appends the macro's definition.
function(spalier_bench_type_list variable macro)
  list(TRANSFORM ARGN REPLACE "complex-(.*)" "Kokkos::complex<\\1>" OUTPUT_VARIABLE types)
  list(JOIN types ") X(" items)
  set(${variable} "${${variable}}#define ${macro}(X) X(${items})\n" PARENT_SCOPE)
endfunction()

# spalier_bench_types(<type>...): defines SPALIER_BENCH_<FOLDER>_TYPES in bench_config.hpp. The types
# given are those of a build that has asked for no others.
function(spalier_bench_types)
  set(types ${ARGN})
  if(asked_types)
    set(types ${asked_types})
  endif()
  cmake_path(GET CMAKE_CURRENT_LIST_DIR FILENAME folder)
  string(TOUPPER ${folder} folder)
  spalier_bench_type_list(type_lists SPALIER_BENCH_${folder}_TYPES ${types})
  set(type_lists "${type_lists}" PARENT_SCOPE)
  set(built_types ${built_types} ${types} PARENT_SCOPE)
endfunction()

# spalier_bench_sources(<source>... [NATIVE <source>...]). Those that instantiate Spalier's kernels are
# NATIVE: they are a unity group of their own, so that a second core has work.
function(spalier_bench_sources)
  cmake_parse_arguments(PARSE_ARGV 0 the "" "" NATIVE)
  foreach(source IN LISTS the_UNPARSED_ARGUMENTS)
    spalier_sources(spalier-bench benchmarks ${CMAKE_CURRENT_LIST_DIR}/${source})
  endforeach()
  foreach(source IN LISTS the_NATIVE)
    spalier_sources(spalier-bench native ${CMAKE_CURRENT_LIST_DIR}/${source})
  endforeach()
endfunction()

# spalier_bench_peers(<peer>...): builds <peer>.cpp for each peer that was found.
function(spalier_bench_peers)
  foreach(peer IN LISTS ARGN)
    string(TOUPPER ${peer} upper)
    if(SPALIER_BENCH_${upper})
      spalier_sources(spalier-bench ${peer} ${CMAKE_CURRENT_LIST_DIR}/${peer}.cpp)
    endif()
  endforeach()
endfunction()
