spalier_test_program(
  CALLS interface_test.cpp ranks_test.cpp
  SWEEPS harness.cpp reference.cpp cases_test.cpp estimate_test.cpp real_matrices_test.cpp sweep_test.cpp
  TYPES double complex_double float_matrix half bhalf
  SHARES_HARNESS
  KINDS real)
