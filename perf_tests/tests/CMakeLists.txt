# spalier-bench, run as a user would run it. Every test here has the label "bench".
if(NOT built_operations STREQUAL operations)
  message(STATUS "Spalier: SPALIER_BENCH_OPERATIONS leaves some out, so no tests of spalier-bench")
  return()
endif()

# spalier_bench_test(<name> <exit status> <expected output> <argument>...). No peer may be wrong either.
function(spalier_bench_test name status expected)
  list(JOIN ARGN " " arguments)
  add_test(NAME bench_${name} COMMAND sh -c "'$<TARGET_FILE:spalier-bench>' ${arguments} 2>&1; echo status $?"
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(bench_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}.*status ${status}\n$"
                                                FAIL_REGULAR_EXPRESSION "wrong result")
endfunction()
set(quickly --repeats=1 --bandwidth=10)

spalier_bench_test(help 0 "Usage: spalier-bench.*spmv .*MATRIX is one of" --help)
spalier_bench_test(bad_option 2 "--op: .sideways. is not one of" spmv 7pt-8 --op=sideways)
spalier_bench_test(bad_matrix 2 "is no file, generated matrix or set" spmv absent.mtx)
spalier_bench_test(bad_file 1 "expected a banner" spmv README.md)
spalier_bench_test(failure 1 "FAILED: spmm: .*needs a prepared matrix" spmm 7pt-8 --algorithm=sliced --batch=2 --columns=2 ${quickly})
foreach(operation spmv spmm sddmm spsv spsm spgemm)
  spalier_bench_test(bad_algorithm_of_${operation} 2 "--algorithm: .none. is not one of this build's: (row-groups|polled)"
                     ${operation} 7pt-4 --algorithm=none)
endforeach()
spalier_bench_test(block_without_bsr 2 "--block needs --format=bsr" spmv 7pt-4 --block=2 --format=csr,ell)
spalier_bench_test(block_without_to_bsr 2 "--block needs --op=to-bsr" convert 7pt-4 --block=2 --op=to-ell)
spalier_bench_test(formats 0 "adjoint bsr-by-columns, double: 81 x 81.*native, narrow" spmv 7pt-3x3 --narrow
                   --format=csc,coo,shuffled-coo,ell,bsr,bsr-by-columns --op=normal,adjoint ${quickly})
spalier_bench_test(mirrored 0 "rmat-13, symmetric, double.*native, whole-storage.*hermitian shuffled-coo" spmv rmat-13
                   --op=symmetric,hermitian --format=csr,shuffled-coo ${quickly})
spalier_bench_test(mirrored_formats 0 "symmetric bsr, 2 row-major.*native, whole-storage" spmm 7pt-3x3 --op=symmetric
                   --format=csc,ell,bsr --columns=2 --backend=native ${quickly})
spalier_bench_test(mirrored_algorithm 0 "native: [^\n]*half-diagonals" spmv 7pt-8 --op=symmetric --algorithm=half-diagonals ${quickly})
spalier_bench_test(mirrored_not_square 1 "the matrix is not square" spmv perf_tests/tests/not_square.mtx --op=symmetric --bandwidth=10)
spalier_bench_test(mirrored_batch 2 "--batch and --op=hermitian exclude each other" spmm 7pt-4 --op=hermitian --batch=2)
spalier_bench_test(live 0 "native, live: [^\n]*on live values" spmv 7pt-4 ${quickly})
spalier_bench_test(no_blocks 1 "fills no blocks" spmv rmat-8 --format=bsr)
spalier_bench_test(conversions 0 "from-dense-by-columns, double.*assemble, double" convert 7pt-4x2 ${quickly})
spalier_bench_test(vectors 0 "gather, double.*dot, double" vector random-50x10 ${quickly})
spalier_bench_test(spmm 0 "transposed bsr, 3 column-major, double: 81 x 81" spmm 7pt-3x3
                   --format=csr,coo,ell,bsr --op=transposed --columns=3:columns --backend=native ${quickly})
spalier_bench_test(sddmm 0 "normal bsr, 5 column-major, double: 27 x 27" sddmm 7pt-3 --block=3
                   --format=csc,shuffled-coo,ell,bsr --columns=5 --layout=rows,columns ${quickly})
spalier_bench_test(bad_layout 2 "the layout .tiles. is not one of" spmm 7pt-8 --columns=8:tiles)
spalier_bench_test(bad_batch 2 "--batch needs --format=csr" sddmm 7pt-8 --batch=2 --format=coo)
spalier_bench_test(spsv 0 "64 x 64, 208 entries in 10 levels.*native: [^\n]*level-by-level" spsv 7pt-4
                   --algorithm=level-by-level --backend=native ${quickly})
spalier_bench_test(spsm 0 "3 row-major, double: 6 x 6, 16 entries in 6 levels.*3 column-major" spsm
                   example/citations.mtx --columns=3 ${quickly})
spalier_bench_test(spgemm 0 "square, double: 1 x 2, 2 entries, and 1 in the result.*native, numeric" spgemm
                   perf_tests/tests/not_square.mtx --backend=native ${quickly})
spalier_bench_test(second_factor 1 "7pt-2 has 8 rows .expected 27" spgemm 7pt-3 --times=7pt-2 --bandwidth=10)
spalier_bench_test(solve_not_square 1 "the matrix is not square" spsv perf_tests/tests/not_square.mtx --bandwidth=10)
spalier_bench_test(solve_bad_type 2 "--type: .half. is not one of" spsm 7pt-4 --type=half)
if(EXISTS "${SPALIER_MATRIX_DIR}/cage11.mtx.xz")
  spalier_bench_test(solve_repeated 2 "would hand a solve false parallelism" spsv cage11-repeated)
endif()

spalier_bench_test(smooth 0 "chebyshev, double.*native, narrow.*native, spmv.*colored-gauss-seidel from-zero.*spmv, prepared" smooth 7pt-4x2
                   --guess=from-x,from-zero --narrow ${quickly})
spalier_bench_test(smooth_steps 0 "gauss-seidel, own values.*natural order, 2 sweeps" smooth 27pt-4 --op=gauss-seidel --steps=2
                   --values=file ${quickly})
spalier_bench_test(smooth_symmetric 0 "chebyshev, symmetric, double.*spmv-dot, symmetric" smooth 7pt-4x2 --symmetric --narrow ${quickly})
spalier_bench_test(smooth_algorithm 0 "native: [^\n]*half-diagonals" smooth 7pt-8 --op=jacobi --symmetric --algorithm=half-diagonals ${quickly})
spalier_bench_test(smooth_no_diagonal 1 "row 0 has no diagonal entry" smooth example/citations.mtx --op=jacobi --bandwidth=10)

spalier_bench_test(factor 0 "ilu, fill 2, shift 0.5, double: 128 x 128.*native, narrow.*native, spmv.*ic colored, fill 2.*blocks of 2 x 2" factor
                   7pt-4x2 --op=ilu,ic --order=natural,colored --fill=2 --shift=0.5 --block=2 --narrow ${quickly})
spalier_bench_test(factor_completes 0 "ilu, double: 6 x 6, 10 entries, and 16 in L and U.*ic, double" factor example/citations.mtx
                   --op=ilu,ic ${quickly})
spalier_bench_test(factor_breakdown 1 "Ilu breaks down: the pivot of row 0" factor example/citations.mtx --values=file --bandwidth=10)
spalier_bench_test(factor_pivots 0 "native, prepared +[0-9]" factor perf_tests/tests/exchanges.mtx --values=file --block=3 --backend=native
                   ${quickly})
spalier_bench_test(solver_blocks 0 " ilu, native +1 " solve perf_tests/tests/exchanges.mtx --block=3 --method=ilu ${quickly})
spalier_bench_test(factor_bad_fill 2 "--fill: .-1. is not a whole number" factor 7pt-4 --fill=-1)
spalier_bench_test(solver_cg 0 "CG to 1.0e-08.*jacobi, native +3[0-9] .*narrow-chebyshev, native.* ic, native +1[0-9] .*colored-ic, native.*fastest method" solve
                   7pt-8 --narrow ${quickly})
spalier_bench_test(solver_multigrid 0 "multigrid, native +[7-9] .*narrow-multigrid, native +[7-9] " solve 7pt-16 --method=multigrid --narrow ${quickly})
spalier_bench_test(solver_multigrid_unsymmetric 1 "multigrid needs CG on a symmetric matrix" solve example/convection.mtx --method=multigrid ${quickly})
spalier_bench_test(solver_bicgstab 0 "BiCGStab to 1.0e-10.* ilu, native +1 " solve example/convection.mtx --fill=9 --tolerance=1e-10 ${quickly})
spalier_bench_test(solver_limit 0 "jacobi, native left out: the residual is still .* after 3 iterations" solve 7pt-8 --method=jacobi
                   --iterations=3 ${quickly})
spalier_bench_test(solver_unsuited 0 "jacobi, native left out: .*row 0.* ilu, native left out: .*breaks down.*no --shift can" solve example/citations.mtx ${quickly})
spalier_bench_test(solver_bad_tolerance 2 "--tolerance: .nan. is not a positive number" solve 7pt-4 --tolerance=nan)

spalier_bench_test(version 0 "^spalier-bench ${PROJECT_VERSION} .Kokkos [0-9]" --version)
spalier_bench_test(help_of_an_operation 0 "Usage: spalier-bench spsm.*--triangle.*--columns.*--json" spsm --help)
spalier_bench_test(no_operation 2 "name an operation")
spalier_bench_test(bad_operation 2 "the operation .spmw. is not one of this build's: convert, " spmw 7pt-4)
spalier_bench_test(no_matrix 2 "name a matrix after spmv" spmv --repeats=1)
spalier_bench_test(option_of_another_operation 2 "not expected: --columns=8" spmv 7pt-4 --columns=8)
spalier_bench_test(empty_value 2 "--json= needs a value" spmv --json= 7pt-4)
spalier_bench_test(bad_number 2 "--repeats: .0. is not a positive number" spmv 7pt-4 --repeats=0)
spalier_bench_test(operation_as_a_matrix 2 ".vector. is no file" spmv 7pt-4 vector)
spalier_bench_test(options_anywhere 0 "7pt-3, transposed coo, double.*7pt-4, transposed coo" --op=normal --format coo
                   --bandwidth=10 spmv 7pt-3 --op transposed 7pt-4 --repeats=1)
spalier_bench_test(legend 0 "floor +The time to move.*pays at +The number of calls" spmv 7pt-4 --repeats=1)
spalier_bench_test(no_meshes 2 "the set meshes needs --meshes=DIR" spmv meshes)
spalier_bench_test(no_hierarchy 2 "the set hierarchy needs --meshes=DIR" spmv hierarchy)
spalier_bench_test(missing_mesh 2 "there is no example/valve.mtx" spmv meshes --meshes=example)
spalier_bench_test(values_of_no_file 2 "--values=file needs files, .* but rmat-4 is generated" spmv rmat-4 --values=file)
spalier_bench_test(poisson 0 "7pt-4, normal, own values.*27pt-3, normal, own values" spsv 7pt-4 27pt-3 --values=file ${quickly})
spalier_bench_test(no_problems 2 "the set problems needs --meshes=DIR" order problems)
spalier_bench_test(orders 0 "native, plain: 2 colours.*the bandwidth goes from 25 to 2[0-4]" order 7pt-5 ${quickly})
spalier_bench_test(elements 0 "spmv, plain.*native, plain: 64 contributions" convert 27pt-2 --op=assemble-elements ${quickly})
foreach(operation spsv spsm)
  spalier_bench_test(forms_of_${operation} 0 "rmat-6, transposed[ ,].*rmat-6, adjoint upper" ${operation} rmat-6
                     --triangle=lower,upper --op=normal,transposed,adjoint ${quickly})
endforeach()

# Every operation in every type of this build.
set(forms_of_spmv --op=normal,adjoint,symmetric,hermitian)
set(forms_of_spmm --op=normal,adjoint --columns=2 --batch=1,2)
set(forms_of_sddmm --columns=2 --batch=1,2)
set(forms_of_spsv --op=normal,adjoint --triangle=lower,upper)
set(forms_of_spsm --op=normal,adjoint --triangle=lower,upper --columns=2)
set(forms_of_spgemm --op=square,galerkin)
set(forms_of_factor --op=ilu,ic --order=natural,colored)
set(forms_of_solve --op=cg,bicgstab --values=random --method=jacobi,gauss-seidel,colored-gauss-seidel,ilu,colored-ic)
set(further_types ${asked_types})
list(REMOVE_ITEM further_types double)
# A folder's subcommand has its name. These are the exceptions: solve/ has spsv and spsm, and solver/ has solve.
set(subcommands ${operations} spsv spsm spadd)
list(REMOVE_ITEM subcommands solver)
foreach(operation IN LISTS subcommands)
  set(command ${operation} 7pt-4x2 ${forms_of_${operation}} ${quickly})
  spalier_bench_test(${operation}_runs 0 ", double: 128 x 128" ${command})
  foreach(type IN LISTS further_types)
    spalier_bench_test(${operation}_in_${type} 0 ", ${type}: 128 x 128" ${command} --type=${type})
  endforeach()
  if(SPALIER_BENCH_INT64)
    spalier_bench_test(${operation}_in_64_bits 0 ", 64-bit indices, double: 128 x 128" ${command} --indices=64)
  endif()
endforeach()
set_tests_properties(bench_solve_runs bench_solver_cg PROPERTIES FAIL_REGULAR_EXPRESSION "left out|FAILED")
if(NOT asked_types)
  spalier_bench_test(spmv_in_complex-double 0 ", complex-double: 64 x 64" spmv rmat-6 --op=adjoint,symmetric,hermitian --type=complex-double ${quickly})
  spalier_bench_test(spmm_in_float 0 ", float: 64 x 64" spmm rmat-6 --op=normal,symmetric --columns=2 --type=float ${quickly})
endif()
if(SPALIER_BENCH_INT64)
  foreach(operation spmv spmm sddmm)
    spalier_bench_test(formats_of_${operation}_in_64_bits 0 "normal bsr, .*64-bit indices" ${operation} 7pt-3x2 --indices=64
                       --format=csc,coo,shuffled-coo,ell,bsr ${quickly})
  endforeach()
  spalier_bench_test(narrow_in_64_bits 2 "--narrow needs --type=double and --indices=32" spmv 7pt-4 --narrow --indices=64)
else()
  spalier_bench_test(no_64_bits 2 "--indices: .64. is not one of this build's: 32" spmv 7pt-4 --indices=64)
endif()

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(name report meshes)
    add_test(NAME bench_${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:spalier-bench>)
  endforeach()
  set_tests_properties(bench_meshes PROPERTIES SKIP_RETURN_CODE 77)
endif()

find_package(GTest QUIET)
if(GTest_FOUND)
  add_executable(spalier-bench-tests parts_test.cpp ../driver/result.cpp)
  target_include_directories(spalier-bench-tests PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR}/..)
  target_link_libraries(spalier-bench-tests PRIVATE Spalier::spalier GTest::gtest)
  add_dependencies(spalier-bench spalier-bench-tests)  # one target builds all that the label needs
  add_test(NAME bench_parts COMMAND spalier-bench-tests --gtest_brief=1)
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES LABELS bench)
if(NOT on_cpu)
  set_tests_properties(${tests} PROPERTIES RUN_SERIAL ON)  # processes that share a GPU slow each other down
endif()
