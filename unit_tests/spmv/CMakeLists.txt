# Its sweeps also run every layout of `prepare`.
spalier_test_program(
  CALLS interface_test.cpp vendor_beta_test.cpp
  SWEEPS harness.cpp cases_test.cpp dot_test.cpp format_sweep_test.cpp layout_sweep_test.cpp real_matrices_test.cpp sweep_test.cpp
  TYPES double complex_double float wide_indices float_matrix real_matrix float_vectors complex_half half bhalf
  KINDS real
  LABELS prepared)
