# Stops at a Kokkos whose kernels would run on a device that Spalier has no lane groups for.
foreach(back_end SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${back_end})
    message(FATAL_ERROR "This Kokkos has the back end ${back_end}, which Spalier does not support. "
                        "Use a Kokkos with CUDA, HIP, OpenMP or Serial.")
  endif()
endforeach()
