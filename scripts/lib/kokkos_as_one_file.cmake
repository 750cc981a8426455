# Included in Kokkos's own project, to compile its sources as one file. Each would parse its headers twice for a GPU.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# This one finds the wrong namespace Impl after the headers of the others.
cmake_language(DEFER CALL set_source_files_properties core/src/impl/Kokkos_Error.cpp DIRECTORY core/src
               PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
