add_executable(spalier-tpetra-tests)
spalier_sources(spalier-tpetra-tests tpetra accelerate_test.cpp copy_test.cpp live_test.cpp main.cpp pattern_test.cpp preconditioner_test.cpp)
target_include_directories(spalier-tpetra-tests PRIVATE ../..)
target_link_libraries(spalier-tpetra-tests PRIVATE Spalier::spalier spalier-tpetra GTest::gtest)
if(TARGET spalier-solvers)
  spalier_sources(spalier-tpetra-tests tpetra ifpack2_test.cpp)
  target_link_libraries(spalier-tpetra-tests PRIVATE spalier-solvers)
endif()

# spalier_mpi_test(<name> <target> <argument>...): on 1 and 2 ranks. A rank that hangs meets the time limit.
function(spalier_mpi_test name target)
  if(NOT TARGET ${target})
    return()
  endif()
  spalier_add_test(tpetra_${name}_on_1 LABELS interop tpetra NEEDS ${target} COMMAND ${target} ${ARGN})
  set_tests_properties(tpetra_${name}_on_1 PROPERTIES TIMEOUT 300)
  if(MPI_FOUND)
    spalier_add_test(tpetra_${name}_on_2 LABELS interop tpetra NEEDS ${target}
                     COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
    # Containers run as root, and may show Open MPI a single core.
    set_tests_properties(tpetra_${name}_on_2 PROPERTIES TIMEOUT 300 PROCESSORS 2 ENVIRONMENT
                         "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1")
  endif()
endfunction()

spalier_mpi_test(unit spalier-tpetra-tests --gtest_brief=1)
spalier_mpi_test(cg trilinos_solver cg RELAXATION)
spalier_mpi_test(chebyshev trilinos_solver cg CHEBYSHEV ${PROJECT_SOURCE_DIR}/example/springs.mtx)
spalier_mpi_test(gmres trilinos_solver gmres RILUK ${PROJECT_SOURCE_DIR}/example/convection.mtx)
if(SPALIER_HAS_LIBARCHIVE AND EXISTS "${SPALIER_MATRIX_DIR}/wang4.mtx.xz")
  spalier_mpi_test(bcsstk16 trilinos_solver cg RELAXATION ${SPALIER_MATRIX_DIR}/bcsstk16.mtx.xz)
  spalier_mpi_test(wang4 trilinos_solver gmres RILUK ${SPALIER_MATRIX_DIR}/wang4.mtx.xz)
endif()
spalier_mpi_test(speed spalier-tpetra-speed 7pt-8 rmat-8)
