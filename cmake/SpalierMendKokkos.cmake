# The Kokkos::kokkos of Debian's Trilinos names an include folder that does not exist.
get_target_property(spalier_kokkos_includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
if(Kokkos_INCLUDE_DIRS AND IS_ABSOLUTE "${spalier_kokkos_includes}" AND NOT spalier_kokkos_includes MATCHES ";"
   AND NOT EXISTS "${spalier_kokkos_includes}/Kokkos_Core.hpp")
  set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${Kokkos_INCLUDE_DIRS}")
endif()
unset(spalier_kokkos_includes)
