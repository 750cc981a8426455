// cuSPARSE's SpSV and SpSM, called directly. The descriptors, the buffer and the analysis are all
// set-up, so that a timed call is the solve alone.
#include "driver/libraries/cusparse.hpp"
#include "solve/operands.hpp"

namespace spalier::bench {
namespace {

constexpr cusparseOperation_t as_stored = CUSPARSE_OPERATION_NON_TRANSPOSE;

SparseDescriptor describe_triangle(const CsrMatrix<double>& t, SolveForm form) {
  SparseDescriptor matrix = describe_sparse(t);
  cusparseFillMode_t fill = form.is_upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal =
      form.is_unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof(fill)));
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal,
                                  sizeof(diagonal)));
  return matrix;
}

Runner set_up_spsv(const Handle& handle, const VectorSolve<double>& solve) {
  using Vector = std::shared_ptr<cusparseDnVecDescr>;
  std::vector<std::pair<Vector, Vector>> vectors;
  for (int j = 0; j < solve.vectors; ++j)
    vectors.emplace_back(describe_dense(solve.b_at(j), solve.t.rows()),
                         describe_dense(solve.x_at(j), solve.t.rows()));
  cusparseSpSVDescr_t raw = nullptr;
  check(cusparseSpSV_createDescr(&raw));
  const std::shared_ptr<cusparseSpSVDescr> analysis(raw, cusparseSpSV_destroyDescr);
  const SparseDescriptor t = describe_triangle(solve.t, solve.form);
  const cusparseOperation_t op = operation_of<double>(solve.form.op);
  const auto call = [handle, op, t, vectors, analysis](auto function, int j, auto... last) {
    const double one = 1;
    check(function(handle.get(), op, &one, t.get(), vectors[j].first.get(), vectors[j].second.get(),
                   CUDA_R_64F, CUSPARSE_SPSV_ALG_DEFAULT, analysis.get(), last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSV_bufferSize, 0, &bytes);
  const detail::Array<char> buffer = new_buffer(bytes);
  call(cusparseSpSV_analysis, 0, buffer.data());
  // The analysis lives in the buffer, which the solve is not passed again.
  const auto run = [call, buffer, count = solve.vectors] {
    for (int j = 0; j < count; ++j) call(cusparseSpSV_solve, j);
  };
  return {run, "cusparseSpSV", static_cast<double>(bytes)};
}

Runner set_up_spsm(const Handle& handle, const MatrixSolve<double>& solve) {
  cusparseSpSMDescr_t raw = nullptr;
  check(cusparseSpSM_createDescr(&raw));
  const std::shared_ptr<cusparseSpSMDescr> analysis(raw, cusparseSpSM_destroyDescr);
  const SparseDescriptor t = describe_triangle(solve.t, solve.form);
  const cusparseOperation_t op = operation_of<double>(solve.form.op);
  const auto b = describe_dense(solve.b, solve.by_rows);
  const auto x = describe_dense(solve.x, solve.by_rows);
  const auto call = [handle, op, t, b, x, analysis](auto function, auto... last) {
    const double one = 1;
    check(function(handle.get(), op, as_stored, &one, t.get(), b.get(), x.get(), CUDA_R_64F,
                   CUSPARSE_SPSM_ALG_DEFAULT, analysis.get(), last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSM_bufferSize, &bytes);
  const detail::Array<char> buffer = new_buffer(bytes);
  call(cusparseSpSM_analysis, buffer.data());
  return {[call, buffer] { call(cusparseSpSM_solve); }, "cusparseSpSM", static_cast<double>(bytes)};
}

}  // namespace

void add_cusparse(const VectorSolve<double>& solve, std::vector<Contender>& contenders) {
  const Handle handle = new_handle();
  contenders.push_back({"vendor", "prepared", [=] { return set_up_spsv(handle, solve); }});
}

void add_cusparse(const MatrixSolve<double>& solve, std::vector<Contender>& contenders) {
  const Handle handle = new_handle();
  contenders.push_back({"vendor", "prepared", [=] { return set_up_spsm(handle, solve); }});
}

}  // namespace spalier::bench
