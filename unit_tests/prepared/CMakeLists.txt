# The harnesses of spmv/ and spmm/ sweep the products on a prepared matrix.
spalier_test_program(
  CALLS interface_test.cpp live_values_test.cpp precision_test.cpp)
