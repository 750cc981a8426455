# The contracts that bind all operations.

set(for_this_device "")
if(SPALIER_HAS_CUSPARSE)
  list(APPEND for_this_device cusparse_test.cpp)
endif()
if(Kokkos_ENABLE_CUDA)
  list(APPEND for_this_device stream_test.cpp)
endif()
if(on_a_gpu)
  list(APPEND for_this_device growth_test.cpp timed_work.cpp)
endif()

spalier_test_program(
  CALLS every_call.cpp allocation_test.cpp batches_test.cpp core_test.cpp dense_calls_test.cpp formats_test.cpp
        huge_test.cpp labels_test.cpp real_matrices_test.cpp tools_test.cpp validate_test.cpp ${for_this_device}
  KINDS real)
spalier_sources(spalier-contracts-tests more_calls
  bad_operands_test.cpp hypersparse_test.cpp lifetime_test.cpp parallel_region_test.cpp range_test.cpp replay_test.cpp
  sharing_test.cpp vendor_rules_test.cpp windows_test.cpp)
if(takes_gcc_flags_for_a_cpu)
  target_compile_options(spalier-contracts-tests PRIVATE -O0)  # their cases are small, and their instances many
endif()

if(TARGET spalier-bench)
  spalier_add_test(replay_every_call LABELS bench NEEDS spalier-bench spalier-contracts-tests
                   COMMAND ${PROJECT_SOURCE_DIR}/unit_tests/replay_test.sh $<TARGET_FILE:spalier-bench>
                           "convert factor order sddmm smooth spgemm spmm spmv spsm spsv vector"
                           $<TARGET_FILE:spalier-contracts-tests> --gtest_filter=EveryCall.*)
endif()

# The sanitizers add nothing to the rest.
if(SPALIER_SANITIZE)
  return()
endif()

include(compile_tests.cmake)

# spalier_own_program(<name> <source>...): one that compiles every kernel itself, with its own flags.
function(spalier_own_program name)
  spalier_test_executable(${name})
  spalier_sources(spalier-${name}-tests calls ${ARGN})
  target_compile_options(spalier-${name}-tests PRIVATE "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/without_precompiled.hpp")
  spalier_add_test(${name} LABELS contracts ${name} NEEDS spalier-${name}-tests COMMAND spalier-${name}-tests --gtest_brief=1)
endfunction()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  # Linking with the flag changes the arithmetic of the whole process.
  spalier_own_program(fast-math fast_math_test.cpp io_fast_math_test.cpp)
  target_compile_options(spalier-fast-math-tests PRIVATE -ffast-math ${optimised})
  if(Kokkos_ENABLE_CUDA AND NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(spalier-fast-math-tests PRIVATE --use_fast_math)
  endif()
  target_link_libraries(spalier-fast-math-tests PRIVATE -ffast-math)
endif()

if(takes_gcc_flags_for_a_cpu)
  # It compiles the kernels, and the library's one loop over rows outside them, with a counter.
  spalier_own_program(growth growth_test.cpp every_call.cpp ${PROJECT_SOURCE_DIR}/src/spalier/kernels/levels/cpu/schedule.cpp)
  target_compile_options(spalier-growth-tests PRIVATE -O0 -fsanitize-coverage=trace-pc)
  add_library(spalier-work-counter OBJECT counted_work.cpp)
  target_link_libraries(spalier-growth-tests PRIVATE spalier-work-counter)
  set_tests_properties(growth PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1 COST 40)
endif()

# spalier_every_kernel(<file> <space> <its header> <gnu::used|maybe_unused> <"value, index, offset">...): writes a
# source that instantiates each operation's harness for those types. With gnu::used, it compiles them to code too.
function(spalier_every_kernel file space header attribute)
  get_property(operations GLOBAL PROPERTY spalier_harnesses)
  set(includes "")
  set(harnesses "")
  set(calls "")
  foreach(operation IN LISTS operations)
    string(APPEND includes "#include \"${operation}/typed_harness.hpp\"\n")
    string(APPEND harnesses "  Combination<${operation}_tests::Harness, ${operation}_tests::TypedHarness, "
                            "Value, Value, Value, Value, Index, Offset>::template add_on<${space}>(\"\");\n")
  endforeach()
  foreach(types IN LISTS ARGN)
    string(APPEND calls "  name_kernels<${types}>();\n")
  endforeach()
  configure_file(every_kernel.cpp.in ${file} @ONLY)
endfunction()

if(Kokkos_ENABLE_HIP)
  # What scripts/check-hip builds in a fraction of the time that all tests take: every kernel in
  # double and in complex double, and the files that no build for a CPU has.
  spalier_every_kernel(complex_kernels.cpp DefaultExec support/device.hpp gnu::used "${cdouble}, int, std::size_t")
  add_executable(spalier-hip-sample EXCLUDE_FROM_ALL)
  spalier_sources(spalier-hip-sample calls every_call.cpp ${for_this_device})
  spalier_sources(spalier-hip-sample complex ${CMAKE_CURRENT_BINARY_DIR}/complex_kernels.cpp)
  target_link_libraries(spalier-hip-sample PRIVATE spalier-test-support)
  if(SPALIER_HAS_ROCSPARSE)
    file(GLOB vendor_calls CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/unit_tests/*/vendor_calls_test.cpp)
    add_library(spalier-hip-vendor-calls OBJECT EXCLUDE_FROM_ALL ${vendor_calls})
    target_link_libraries(spalier-hip-vendor-calls PRIVATE spalier-test-support)
    add_dependencies(spalier-hip-sample spalier-hip-vendor-calls)
  endif()
endif()

if(Kokkos_ENABLE_SERIAL AND NOT on_a_gpu)
  # Floats have the most values in a tile, and complex doubles with wide indices the most scratch.
  spalier_every_kernel(warp_kernels.cpp Warp contracts/warp.hpp maybe_unused
                       "float, int, int" "${cdouble}, std::int64_t, std::int64_t")
  spalier_own_program(cards cards_test.cpp ${CMAKE_CURRENT_BINARY_DIR}/warp_kernels.cpp)
endif()
