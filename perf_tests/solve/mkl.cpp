// MKL's SpSV and SpSM.
#include "driver/libraries/mkl.hpp"
#include "solve/operands.hpp"

namespace spalier::bench {
namespace {

matrix_descr describe_triangle(SolveForm form) {
  return {SPARSE_MATRIX_TYPE_TRIANGULAR,
          form.is_upper ? SPARSE_FILL_MODE_UPPER : SPARSE_FILL_MODE_LOWER,
          form.is_unit ? SPARSE_DIAG_UNIT : SPARSE_DIAG_NON_UNIT};
}

Runner mkl_runner(const VectorSolve<double>& solve, bool optimize) {
  const std::shared_ptr<sparse_matrix> matrix = describe(solve.t);
  const sparse_operation_t operation = operation_of<double>(solve.form.op);
  const matrix_descr triangle = describe_triangle(solve.form);
  if (optimize) {
    check(mkl_sparse_set_sv_hint(matrix.get(), operation, triangle, expected_calls));
    optimize_for_hint(matrix.get());
  }
  return {[=] {
    for (int j = 0; j < solve.vectors; ++j)
      check(mkl_sparse_d_trsv(operation, 1, matrix.get(), triangle, solve.b_at(j), solve.x_at(j)));
  }};
}

Runner mkl_runner(const MatrixSolve<double>& solve, bool optimize) {
  const sparse_layout_t layout = layout_of(solve.by_rows);
  const std::shared_ptr<sparse_matrix> matrix = describe(solve.t);
  const sparse_operation_t operation = operation_of<double>(solve.form.op);
  const matrix_descr triangle = describe_triangle(solve.form);
  if (optimize) {
    check(mkl_sparse_set_sm_hint(matrix.get(), operation, triangle, layout, solve.columns(),
                                 expected_calls));
    optimize_for_hint(matrix.get());
  }
  const int leading = solve.b.extent_int(solve.by_rows ? 2 : 1);
  return {[=] {
    check(mkl_sparse_d_trsm(operation, 1, matrix.get(), triangle, layout, solve.b.data(),
                            solve.columns(), leading, solve.x.data(), leading));
  }};
}

}  // namespace

void add_mkl(const VectorSolve<double>& solve, std::vector<Contender>& contenders) {
  add_both_modes([=](bool optimize) { return mkl_runner(solve, optimize); }, contenders);
}

void add_mkl(const MatrixSolve<double>& solve, std::vector<Contender>& contenders) {
  add_both_modes([=](bool optimize) { return mkl_runner(solve, optimize); }, contenders);
}

}  // namespace spalier::bench
