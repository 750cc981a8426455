# Turns SPALIER_PRECOMPILED_TYPES into the lists that config.hpp declares, and into source files.

set(precompiled_values "")   # each is "<value type>, <index type>"
set(precompiled_indices "")
foreach(entry IN LISTS SPALIER_PRECOMPILED_TYPES)
  if(NOT entry MATCHES "^(float|double|complex<float>|complex<double>):(int|int32|int64)$")
    message(FATAL_ERROR "SPALIER_PRECOMPILED_TYPES has \"${entry}\". Each entry is VALUE:INDEX, with VALUE one of "
                        "float, double, complex<float> and complex<double>, and INDEX int or int64.")
  endif()
  set(index std::int32_t)
  if(CMAKE_MATCH_2 STREQUAL "int64")
    set(index std::int64_t)
  endif()
  string(REPLACE "complex" "Kokkos::complex" value "${CMAKE_MATCH_1}")
  list(APPEND precompiled_values "${value}, ${index}")
  list(APPEND precompiled_indices "${index}")
endforeach()

# Under the sanitizers the tests run on the default back end, so instances for Serial would never be called.
set(on_spaces SPALIER_ON_EACH_SPACE)
if(SPALIER_SANITIZE AND PROJECT_IS_TOP_LEVEL AND Kokkos_ENABLE_OPENMP AND NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  set(on_spaces SPALIER_ON_OPENMP)
endif()

foreach(kind values indices)
  list(REMOVE_DUPLICATES precompiled_${kind})
  set(instances_of_${kind} "")
  foreach(types IN LISTS precompiled_${kind})
    string(APPEND instances_of_${kind} " ${on_spaces}(instances, linkage, ${types})")
  endforeach()
endforeach()

# spalier_precompile(<header> [VALUES <name>...] [INDICES <name>...])
# Compiles into the library what the macros SPALIER_INSTANCES_OF_<name> list: those under VALUES for
# each pair of types, and those under INDICES for each index type. The header lies in the caller's
# folder, and brings the macros. A folder is one unity group, so a change rebuilds no other.
function(spalier_precompile path)
  cmake_parse_arguments(PARSE_ARGV 1 for "" "" "VALUES;INDICES")
  file(RELATIVE_PATH header ${PROJECT_SOURCE_DIR}/src/spalier ${CMAKE_CURRENT_LIST_DIR}/${path})
  cmake_path(GET CMAKE_CURRENT_LIST_DIR FILENAME folder)
  cmake_path(GET path STEM stem)
  foreach(kind values indices)
    string(TOUPPER ${kind} keyword)
    if(NOT for_${keyword})
      continue()
    endif()
    foreach(types IN LISTS precompiled_${kind})
      set(definitions "")
      foreach(name IN LISTS for_${keyword})
        string(APPEND definitions "${on_spaces}(SPALIER_INSTANCES_OF_${name}, , ${types})\n")
      endforeach()
      string(MAKE_C_IDENTIFIER "${folder}_${stem}_${types}" file)
      configure_file(${PROJECT_SOURCE_DIR}/cmake/instances.cpp.in instances/${file}.cpp @ONLY)
      spalier_sources(spalier ${folder} ${CMAKE_CURRENT_BINARY_DIR}/instances/${file}.cpp)
    endforeach()
  endforeach()
endfunction()
