cmake_minimum_required(VERSION 3.21)
project(Spalier VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A sparse BLAS for Kokkos applications")

include(GNUInstallDirs)

set(SPALIER_PRECOMPILED_TYPES "double:int" CACHE STRING "VALUE:INDEX pairs that are compiled into the library")
option(SPALIER_PRECOMPILE_EVERY_SPACE "Precompile for each enabled back end, not only for the default one" ON)
option(SPALIER_ENABLE_CUSPARSE "Use cuSPARSE if Kokkos has CUDA" ON)
option(SPALIER_ENABLE_ROCSPARSE "Use rocSPARSE if Kokkos has HIP" ON)
option(SPALIER_ENABLE_LIBARCHIVE "Read compressed matrices if libarchive and zlib are found" ON)
option(SPALIER_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(SPALIER_BUILD_BENCHMARKS "Build spalier-bench if Google Benchmark is found" ${PROJECT_IS_TOP_LEVEL})
option(SPALIER_WARNINGS_AS_ERRORS "Compile Spalier's own files with many warnings, as errors" OFF)
option(SPALIER_SANITIZE "Compile the library and its tests with AddressSanitizer and UBSan" OFF)
set(SPALIER_MATRIX_DIR "" CACHE PATH "Real matrices with their expected.tsv, for tests and benchmarks")
set(SPALIER_FORMAT_CASES_DIR "" CACHE PATH "Matrix Market files in valid/, lenient/ and invalid/, for tests")

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, which need GoogleTest" ON)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
endif()

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos QUIET)
  if(NOT TARGET Kokkos::kokkos)
    message(FATAL_ERROR "Spalier needs Kokkos 3.4 or later. Set Kokkos_ROOT to the prefix of an installed one, "
                        "or on Debian run scripts/demo, which builds one.")
  endif()
  message(STATUS "Spalier: Kokkos ${Kokkos_VERSION} with ${Kokkos_DEVICES}")
endif()
include(cmake/SpalierBackEnds.cmake)
include(cmake/SpalierMendKokkos.cmake)

# An empty CMAKE_CXX_COMPILER_LAUNCHER turns this off. A GPU's compiler reads a file once for the host and
# once for the device, and ccache could miss a change that only one of them sees.
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER AND NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  find_program(SPALIER_CCACHE ccache)
  if(SPALIER_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${SPALIER_CCACHE})
  endif()
endif()

if(SPALIER_WARNINGS_AS_ERRORS)
  add_compile_options(-Wall -Wextra -Wshadow -Werror)
  if(Kokkos_ENABLE_CUDA)
    add_compile_options("SHELL:-Werror all-warnings")
  else()
    add_compile_options(-Wpedantic)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
    add_compile_options(-Wno-restrict)  # in C++20 it fires inside "text" + std::string
  endif()
endif()

if(SPALIER_SANITIZE)
  set(sanitizer_options -fsanitize=address,undefined -fno-sanitize-recover=all)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # With a check of every pointer written out in line, GCC takes five times as long over the templates.
    list(APPEND sanitizer_options -fno-sanitize=null,alignment,vptr,pointer-overflow,object-size
                -fno-sanitize-address-use-after-scope --param=asan-instrumentation-with-call-threshold=0)
  endif()
endif()

# spalier_sources(<target> <group> <source>...). With CMAKE_UNITY_BUILD a group is compiled as one file,
# which saves parsing Kokkos and instantiating shared templates for each. So its local names must differ.
function(spalier_sources target group)
  target_sources(${target} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()

add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
endif()
if(SPALIER_BUILD_EXAMPLES OR SPALIER_BUILD_BENCHMARKS OR (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING))
  include(cmake/SpalierNeighbours.cmake)
endif()
if(SPALIER_BUILD_EXAMPLES)
  add_subdirectory(example)
endif()
if(SPALIER_BUILD_BENCHMARKS)
  add_subdirectory(perf_tests)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  add_subdirectory(unit_tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(spalier-demo)  # what scripts/demo runs
  foreach(program conjugate_gradient spalier-bench)
    if(TARGET ${program})
      add_dependencies(spalier-demo ${program})
    endif()
  endforeach()
endif()
