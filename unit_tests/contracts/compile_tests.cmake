# Each public header compiles alone, and each kind of wrong type gives one readable error.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/spalier ${PROJECT_SOURCE_DIR}/src/spalier/*.hpp)
list(REMOVE_ITEM headers spalier.hpp)  # wrong_types.cpp has it
foreach(header IN LISTS headers ITEMS io/matrix_market.hpp interop/host_context.hpp)
  string(REPLACE .hpp .cpp file headers/${header})
  file(CONFIGURE OUTPUT ${file} CONTENT "#include <spalier/${header}>\n")
  list(APPEND header_checks ${CMAKE_CURRENT_BINARY_DIR}/${file})
endforeach()
# Without a group of mistakes, the files of wrong types must compile.
add_library(spalier-header-checks OBJECT ${header_checks} wrong_types.cpp)
target_include_directories(spalier-header-checks PRIVATE ..)
target_link_libraries(spalier-header-checks PRIVATE Spalier::spalier)
set_target_properties(spalier-header-checks PROPERTIES UNITY_BUILD OFF)
if(takes_gcc_flags_for_a_cpu)
  target_compile_options(spalier-header-checks PRIVATE -O0)
endif()
if(TARGET Eigen3::Eigen)
  target_sources(spalier-header-checks PRIVATE ../interop/eigen_wrong_types.cpp)
  target_link_libraries(spalier-header-checks PRIVATE Eigen3::Eigen)
endif()
spalier_label_needs(compile spalier-header-checks)

spalier_add_test(sycl_is_refused_by_cmake LABELS contracts compile
  COMMAND ${CMAKE_COMMAND} -DKokkos_ENABLE_SYCL=ON -P ${PROJECT_SOURCE_DIR}/cmake/SpalierBackEnds.cmake)
set_tests_properties(sycl_is_refused_by_cmake PROPERTIES PASS_REGULAR_EXPRESSION "back end SYCL, which Spalier does not support")
# A stand-in for Kokkos's first header is all that the preprocessor reads before it stops.
file(CONFIGURE OUTPUT sycl/Kokkos_Macros.hpp CONTENT "#define KOKKOS_ENABLE_SYCL\n")
spalier_add_test(sycl_is_refused_by_the_headers LABELS contracts compile
  COMMAND ${CMAKE_CXX_COMPILER} -E -I${CMAKE_CURRENT_BINARY_DIR}/sycl -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_BINARY_DIR}/src
          ${CMAKE_CURRENT_BINARY_DIR}/headers/spsv.cpp -o sycl/spsv.ii)
set_tests_properties(sycl_is_refused_by_the_headers PROPERTIES PASS_REGULAR_EXPRESSION "spalier: Kokkos's SYCL")

spalier_test_mistakes(products wrong_types.cpp
  "first argument must be an execution space" "A must be a matrix" "y must not be const" "y must be complex"
  "may be complex only if y is" "update_values takes .* without adaptors" "one must be a sparse matrix"
  "C must not be const" "neither prepared nor adapted" "symmetric and hermitian take a triangle"
  "lower and upper take no symmetric")
spalier_test_mistakes(formats wrong_types.cpp
  "format's Index and Offset must be integers of 32 or 64 bits" "values must be float, double" "a conversion takes"
  "Index as wide as a sparse source" "rank-2 LayoutLeft Views" "a vector that is written must not be const"
  "scale_rows and scale_columns take")
spalier_test_mistakes(solves wrong_types.cpp
  "spsm: the first argument must be an execution space" "T must be lower or upper" "b and x must be rank-1 Views"
  "B and X must be rank-2 Views" "the solution must be complex" "spsm: alpha must be"
  "update_values takes .* without adaptors" "a Preconditioner for that space" "b, x and r must be Views of one rank"
  "x and r must be complex" "result a writable rank-0 View")
spalier_test_mistakes(sparse_products wrong_types.cpp
  "spgemm and spadd take" "sparse operands of one call .* cast<"
  "only if a sparse operand is" "C must be a CsrMatrix" "spmspv takes")
spalier_test_mistakes(editing wrong_types.cpp
  "for rank 2, call spmm" "spmv: x, z and y .*Kokkos::complex, not std::complex" "row_sums takes" "row_norms takes"
  "frobenius_norm takes" "identity<.*Kokkos::complex, not std::complex" "diagonal_matrix<" "set_diagonal takes"
  "add_to_diagonal takes" "apply_dirichlet takes" "rows and cols must each be" "cast changes the width"
  "select: keep" "cast<.*complex if the matrix is" "graph_color and rcm take" "read_matrix_market_dense<"
  "write_matrix_market takes")
if(TARGET Eigen3::Eigen AND TARGET Kokkos::kokkoskernels AND Kokkos_VERSION VERSION_LESS 3.6)
  spalier_test_mistakes(interop wrong_types.cpp
    "BlockCrsMatrix stores each scalar row" "no lasting memory" "HostContext::multiply takes"
    "evaluate takes no batches")
  target_link_libraries(spalier-mistakes-interop PRIVATE Eigen3::Eigen Kokkos::kokkoskernels)
  target_compile_definitions(spalier-mistakes-interop PRIVATE WITH_Eigen3__Eigen WITH_Kokkos__kokkoskernels)
endif()
