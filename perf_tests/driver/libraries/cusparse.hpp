// What the contenders that call cuSPARSE share.
#pragma once

#include "driver/batches.hpp"
#include "driver/libraries/sliced_ell.hpp"

#include <spalier/formats/sparse_vector.hpp>

// The peer gets its older calls too, where they may be its best.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

namespace spalier::bench {

inline constexpr cusparseIndexType_t int32 = CUSPARSE_INDEX_32I;
inline constexpr cusparseIndexBase_t from_zero = CUSPARSE_INDEX_BASE_ZERO;

template <class Value>
inline constexpr cudaDataType cuda_type = detail::is_complex<Value>
                                              ? (sizeof(Value) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                              : (sizeof(Value) == 4 ? CUDA_R_32F : CUDA_R_64F);

using Handle = std::shared_ptr<cusparseContext>;
using SparseDescriptor = std::shared_ptr<cusparseSpMatDescr>;

inline void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

inline Handle new_handle() {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw));
  Handle handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, Exec().cuda_stream()));
  return handle;
}

template <class Value>
cusparseOperation_t operation_of(Op op) {
  if (op == Op::normal) return CUSPARSE_OPERATION_NON_TRANSPOSE;
  return op == Op::adjoint && detail::is_complex<Value> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                                        : CUSPARSE_OPERATION_TRANSPOSE;
}

/// For the calls that take no pointers to const.
template <class View>
auto* data_of(const View& view) {
  return const_cast<typename View::non_const_value_type*>(view.data());
}

/// Calls create(&descriptor, arguments...).
template <class Create, class... Arguments>
SparseDescriptor describe_with(Create create, Arguments... arguments) {
  cusparseSpMatDescr_t matrix = nullptr;
  check(create(&matrix, arguments...));
  return {matrix, cusparseDestroySpMat};
}

template <class Value>
SparseDescriptor describe_sparse(const CsrMatrix<Value>& a) {
  return describe_with(cusparseCreateCsr, a.rows(), a.cols(), a.nnz(), data_of(a.offsets()),
                       data_of(a.indices()), a.values().data(), int32, int32, from_zero,
                       cuda_type<Value>);
}

template <class Value>
SparseDescriptor describe_sparse(const CscMatrix<Value>& a) {
  return describe_with(cusparseCreateCsc, a.rows(), a.cols(), a.nnz(), data_of(a.offsets()),
                       data_of(a.indices()), a.values().data(), int32, int32, from_zero,
                       cuda_type<Value>);
}

template <class Value>
SparseDescriptor describe_sparse(const CooMatrix<Value>& a) {
  return describe_with(cusparseCreateCoo, a.rows(), a.cols(), a.nnz(), data_of(a.row_indices()),
                       data_of(a.col_indices()), a.values().data(), int32, from_zero,
                       cuda_type<Value>);
}

#if CUSPARSE_VERSION >= 12102
template <class Value>
SparseDescriptor describe_sparse(const BsrMatrix<Value>& a) {
  return describe_with(
      cusparseCreateBsr, a.block_rows(), a.block_cols(), a.blocks(), a.block().height,
      a.block().width, data_of(a.offsets()), data_of(a.indices()), a.values().data(), int32, int32,
      from_zero, cuda_type<Value>, a.block().row_major ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL);
}

/// `sliced` holds the entries of `a`.
template <class Value>
SparseDescriptor describe_sparse(const CsrMatrix<Value>& a, const SlicedEll<Value>& sliced) {
  return describe_with(cusparseCreateSlicedEll, a.rows(), a.cols(), a.nnz(),
                       detail::extent_of(sliced.values), sliced.height, sliced.offsets.data(),
                       sliced.indices.data(), sliced.values.data(), int32, int32, from_zero,
                       cuda_type<Value>);
}
#endif

template <class Value>
std::shared_ptr<cusparseDnVecDescr> describe_dense(Value* data, std::int64_t size) {
  cusparseDnVecDescr_t vector = nullptr;
  check(cusparseCreateDnVec(&vector, size, data, cuda_type<Value>));
  return {vector, cusparseDestroyDnVec};
}

/// With `transpose`, the same memory as the transposed matrix in the other order.
template <class Value>
std::shared_ptr<cusparseDnMatDescr> describe_dense(const Dense<Value>& dense, bool by_rows,
                                                   bool transpose = false) {
  const std::int64_t rows = detail::extent_of(dense, 1);
  const std::int64_t cols = detail::extent_of(dense, 2);
  cusparseDnMatDescr_t raw = nullptr;
  check(cusparseCreateDnMat(&raw, transpose ? cols : rows, transpose ? rows : cols,
                            by_rows ? cols : rows, dense.data(), cuda_type<Value>,
                            by_rows != transpose ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
  std::shared_ptr<cusparseDnMatDescr> matrix(raw, cusparseDestroyDnMat);
  if (dense.extent(0) > 1)
    check(cusparseDnMatSetStridedBatch(raw, dense.extent_int(0),
                                       static_cast<std::int64_t>(dense.stride(0))));
  return matrix;
}

inline std::shared_ptr<cusparseSpVecDescr> describe_sparse(const SparseVector<double>& v) {
  cusparseSpVecDescr_t vector = nullptr;
  check(cusparseCreateSpVec(&vector, v.size(), v.nnz(), data_of(v.indices()), v.values().data(),
                            int32, from_zero, CUDA_R_64F));
  return {vector, cusparseDestroySpVec};
}

inline detail::Array<char> new_buffer(std::size_t bytes) {
  return detail::allocate<char>("bench::cusparse_buffer", Exec(), static_cast<std::int64_t>(bytes));
}

inline CsrMatrix<double> transpose(cusparseHandle_t handle, const CsrMatrix<double>& a) {
  const auto offsets = new_array<int>(a.cols() + 1);
  const auto indices = new_array<int>(a.nnz());
  const auto values = new_array<double>(a.nnz());
  const auto call = [&](auto function, auto last) {
    check(function(handle, static_cast<int>(a.rows()), static_cast<int>(a.cols()),
                   static_cast<int>(a.nnz()), a.values().data(), a.offsets().data(),
                   a.indices().data(), values.data(), offsets.data(), indices.data(), CUDA_R_64F,
                   CUSPARSE_ACTION_NUMERIC, from_zero, CUSPARSE_CSR2CSC_ALG1, last));
  };
  std::size_t bytes = 0;
  call(cusparseCsr2cscEx2_bufferSize, &bytes);
  const auto buffer = new_buffer(bytes);
  call(cusparseCsr2cscEx2, buffer.data());
  return {a.cols(), a.rows(), offsets, indices, values};
}

}  // namespace spalier::bench
