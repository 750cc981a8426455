add_custom_target(spalier-examples)

# spalier_example(<name> <library>...)
function(spalier_example name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE Spalier::spalier ${ARGN})
  add_dependencies(spalier-examples ${name})
endfunction()

foreach(example conjugate_gradient first_program getting_started graph_attention ilu_bicgstab multigrid triangle_count)
  spalier_example(${example})
endforeach()

if(TARGET spalier-solvers)
  spalier_example(trilinos_solver spalier-solvers)
  spalier_use_muelu(trilinos_solver)
endif()
