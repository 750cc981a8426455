// MKL's inspector-executor SpMV: as it comes, and after mkl_sparse_optimize with a hint of many
// calls.
#include "../contender.hpp"

#define MKL_Complex8 Kokkos::complex<float>
#define MKL_Complex16 Kokkos::complex<double>
#include <mkl_service.h>
#include <mkl_spblas.h>

namespace spalier::bench {
namespace {

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS)
    throw std::runtime_error("MKL status " + std::to_string(status));
}

/// The function that creates a matrix of Value, and the one that multiplies it.
template <class Value>
auto mkl_functions() {
  if constexpr (std::is_same_v<Value, float>) {
    return std::pair(mkl_sparse_s_create_csr, mkl_sparse_s_mv);
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::pair(mkl_sparse_d_create_csr, mkl_sparse_d_mv);
  } else if constexpr (std::is_same_v<Value, MKL_Complex8>) {
    return std::pair(mkl_sparse_c_create_csr, mkl_sparse_c_mv);
  } else {
    return std::pair(mkl_sparse_z_create_csr, mkl_sparse_z_mv);
  }
}

template <class Value>
Runner mkl_runner(const CsrMatrix<Value>& a, Op op, const Product<Value>& product, bool optimize) {
  constexpr int expected_calls = 100000;
  const matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                             SPARSE_DIAG_NON_UNIT};
  sparse_operation_t operation = SPARSE_OPERATION_NON_TRANSPOSE;
  if (op != Op::normal) {
    operation = op == Op::adjoint && detail::is_complex<Value>
                    ? SPARSE_OPERATION_CONJUGATE_TRANSPOSE
                    : SPARSE_OPERATION_TRANSPOSE;
  }
  int* const offsets = const_cast<int*>(a.offsets().data());
  sparse_matrix_t raw = nullptr;
  check(mkl_functions<Value>().first(&raw, SPARSE_INDEX_BASE_ZERO, static_cast<int>(a.rows()),
                                     static_cast<int>(a.cols()), offsets, offsets + 1,
                                     const_cast<int*>(a.indices().data()), a.values().data()));
  const std::shared_ptr<sparse_matrix> matrix(raw, mkl_sparse_destroy);
  if (optimize) {
    check(mkl_sparse_set_mv_hint(raw, operation, general, expected_calls));
    check(mkl_sparse_set_memory_hint(raw, SPARSE_MEMORY_AGGRESSIVE));
    check(mkl_sparse_optimize(raw));
  }
  return {[=] {
    check(mkl_functions<Value>().second(operation, Value(1), matrix.get(), general,
                                        product.x.data(), Value(0), product.y.data()));
  }};
}

}  // namespace

template <class Value>
void add_mkl(const Product<Value>& product, std::vector<Contender>& contenders) {
  mkl_set_num_threads(Exec().concurrency());
  contenders.push_back(
      {"mkl", "prepared", [=] { return mkl_runner(product.a, product.op, product, true); }});
  contenders.push_back(
      {"mkl", "plain", [=] { return mkl_runner(product.a, product.op, product, false); }});
  if (product.op == Op::normal) return;
  contenders.push_back({"mkl", "explicit", [=] {
                          return mkl_runner(product.explicit_op, Op::normal, product, true);
                        }});
}

#define INSTANTIATE(Value) template void add_mkl(const Product<Value>&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)

}  // namespace spalier::bench
