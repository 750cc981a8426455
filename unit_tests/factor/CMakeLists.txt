# A factorisation is a Preconditioner, so the smoothers' harness serves it too.
spalier_test_program(
  CALLS interface_test.cpp
  SWEEPS ../smooth/harness.cpp ../smooth/reference.cpp harness.cpp reference.cpp cases_test.cpp real_matrices_test.cpp
         sweep_test.cpp
  HARNESS smooth
  KINDS real)
