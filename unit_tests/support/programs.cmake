# Builds the program of a folder. docs/testing.md explains the parts.

include(${CMAKE_CURRENT_LIST_DIR}/selections.cmake)

# spalier_test_executable(<name>): adds spalier-<name>-tests, without sources, to unit_tests/ in the build folder.
function(spalier_test_executable name)
  add_executable(spalier-${name}-tests)
  set_target_properties(spalier-${name}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit_tests)
  target_link_libraries(spalier-${name}-tests PRIVATE spalier-test-support)
  add_dependencies(spalier-test-programs spalier-${name}-tests)
endfunction()
add_custom_target(spalier-test-programs)

# spalier_test_program(CALLS <source>... [SWEEPS <source>... TYPES <combination>... | HARNESS <folder>]
#                      [SHARES_HARNESS] [KINDS <label>...] [LABELS <label>...])
# CALLS call the library as a user does, and SWEEPS reach it through the folder's harness, which is
# compiled for the TYPES; or through that of another folder, which SHARES_HARNESS.
# KINDS are those of slow, alone and real that the folder's tests have.
# A real_matrices_test.cpp or vendor_calls_test.cpp is left out where it has nothing to run on.
function(spalier_test_program)
  cmake_parse_arguments(PARSE_ARGV 0 the SHARES_HARNESS HARNESS "CALLS;SWEEPS;TYPES;KINDS;LABELS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  foreach(list the_CALLS the_SWEEPS the_KINDS)
    if(NOT with_real_matrices)
      list(REMOVE_ITEM ${list} real_matrices_test.cpp real)
    endif()
    if(NOT SPALIER_HAS_CUSPARSE AND NOT SPALIER_HAS_ROCSPARSE)
      list(REMOVE_ITEM ${list} vendor_calls_test.cpp)
    endif()
  endforeach()
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/spalier/ops/${name})
    list(APPEND the_LABELS operations)
  endif()

  set(program spalier-${name}-tests)
  spalier_test_executable(${name})
  spalier_sources(${program} calls ${the_CALLS})
  spalier_selections(${name} KINDS ${the_KINDS} LABELS ${name} ${the_LABELS})
  if(the_SWEEPS)
    # They hold none of the library's kernels, and their references would be slow under the sanitizers.
    add_library(spalier-${name}-sweeps OBJECT)
    spalier_sources(spalier-${name}-sweeps sweeps ${the_SWEEPS})
    target_compile_options(spalier-${name}-sweeps PRIVATE ${without_sanitizers} ${optimised})
    target_link_libraries(spalier-${name}-sweeps PRIVATE spalier-test-support)
    target_link_libraries(${program} PRIVATE spalier-${name}-sweeps)
    spalier_sweep_selections(${name} ${name} ${the_LABELS})
  endif()
  if(the_TYPES)
    set(holder ${program})
    if(the_SHARES_HARNESS)
      set(the_HARNESS ${name})
      set(holder spalier-${name}-harness)
      add_library(${holder} OBJECT)
      target_link_libraries(${holder} PRIVATE spalier-test-support)
    endif()
    spalier_harness_types(${holder} ${the_TYPES})
    set_property(GLOBAL APPEND PROPERTY spalier_harnesses ${name})
  endif()
  if(the_HARNESS)
    target_link_libraries(${program} PRIVATE spalier-${the_HARNESS}-harness $<TARGET_NAME_IF_EXISTS:spalier-lockstep>)
  endif()
endfunction()
