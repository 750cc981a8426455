# The libraries that examples, benchmarks and tests use beside Spalier. Each target exists if its
# library does: Kokkos::kokkoskernels, Eigen3::Eigen, spalier-tpetra and spalier-solvers (Belos and Ifpack2).

find_package(Eigen3 QUIET NO_MODULE)
if(TARGET Eigen3::Eigen AND Kokkos_ENABLE_CUDA)
  # Eigen runs on the host alone here, and nvcc warns of its device code.
  target_compile_definitions(Eigen3::Eigen INTERFACE EIGEN_NO_CUDA)
endif()

# Only a package that was installed with this Kokkos was built against it.
get_filename_component(kokkos_packages "${Kokkos_DIR}" DIRECTORY)
if(NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels QUIET PATHS "${KokkosKernels_ROOT}" "$ENV{KokkosKernels_ROOT}" "${kokkos_packages}" NO_DEFAULT_PATH)
endif()
if(NOT TARGET Kokkos::kokkoskernels AND TARGET trilinos_kokkoskernels)
  add_library(Kokkos::kokkoskernels ALIAS trilinos_kokkoskernels)
endif()

# spalier_trilinos_target(<target> <package>)
function(spalier_trilinos_target target package)
  add_library(${target} INTERFACE IMPORTED)
  if(TARGET ${package}::all_libs)
    target_link_libraries(${target} INTERFACE ${package}::all_libs)
  else()
    target_link_libraries(${target} INTERFACE ${${package}_LIBRARIES})
  endif()
  target_link_libraries(${target} INTERFACE $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
endfunction()

find_package(Tpetra QUIET PATHS "${kokkos_packages}" NO_DEFAULT_PATH)
if(Tpetra_FOUND)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
  spalier_trilinos_target(spalier-tpetra Tpetra)
  find_package(Ifpack2 QUIET PATHS "${kokkos_packages}" NO_DEFAULT_PATH)
  if(Ifpack2_FOUND)
    spalier_trilinos_target(spalier-solvers Ifpack2)
  endif()
endif()
