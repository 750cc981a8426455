spalier_bench_sources(arguments.cpp generators.cpp hierarchy.cpp json_output.cpp loader.cpp machine.cpp main.cpp mirror.cpp
                      operation.cpp options.cpp race.cpp result.cpp suite.cpp trial.cpp)

# CLI11 takes longer to optimise than the rest of this folder, and is never timed. nvcc_wrapper warns of a second -O.
target_sources(spalier-bench PRIVATE ${CMAKE_CURRENT_LIST_DIR}/command_line.cpp)
if(NOT Kokkos_ENABLE_CUDA)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
