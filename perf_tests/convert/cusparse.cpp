// cuSPARSE's conversions to a new CSR matrix. Unlike Spalier's, they do not check the indices.
#include "driver/libraries/cusparse.hpp"
#include "convert/operands.hpp"

namespace spalier::bench {
namespace {

template <class View>
auto copy_of(const View& view) {
  const auto copy = new_array<typename View::non_const_value_type>(detail::extent_of(view));
  Kokkos::deep_copy(Exec(), copy, view);
  return copy;
}

struct Count {
  int* numbers;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { numbers[i] = static_cast<int>(i); }
};

CsrMatrix<double> from_coo(cusparseHandle_t handle, const CooMatrix<double>& a) {
  const int rows = static_cast<int>(a.rows());
  const int cols = static_cast<int>(a.cols());
  const int nnz = static_cast<int>(a.nnz());
  const auto offsets = new_array<int>(a.rows() + 1);
  const auto indices = copy_of(a.col_indices());
  if (a.order() == Order::sorted) {
    check(cusparseXcoo2csr(handle, a.row_indices().data(), nnz, rows, offsets.data(), from_zero));
    return {rows, cols, offsets, indices, copy_of(a.values())};
  }
  // It sorts in place, and gives the permutation.
  const auto row_indices = copy_of(a.row_indices());
  const auto order = new_array<int>(nnz);
  const auto values = new_array<double>(nnz);
  std::size_t bytes = 0;
  check(cusparseXcoosort_bufferSizeExt(handle, rows, cols, nnz, row_indices.data(), indices.data(),
                                       &bytes));
  const auto buffer = new_buffer(bytes);
  detail::for_each("bench::count", Exec(), nnz, Count{order.data()});
  check(cusparseXcoosortByRow(handle, rows, cols, nnz, row_indices.data(), indices.data(),
                              order.data(), buffer.data()));
  check(cusparseGather(handle, describe_dense(a.values().data(), a.nnz()).get(),
                       describe_sparse({nnz, order, values}).get()));
  check(cusparseXcoo2csr(handle, row_indices.data(), nnz, rows, offsets.data(), from_zero));
  return {rows, cols, offsets, indices, values};
}

CsrMatrix<double> from_dense(cusparseHandle_t handle,
                             const Kokkos::View<double**, Kokkos::LayoutStride>& d) {
  std::int64_t rows = detail::extent_of(d, 0);
  std::int64_t cols = detail::extent_of(d, 1);
  const bool by_rows = d.stride(1) == 1;
  cusparseDnMatDescr_t raw = nullptr;
  check(cusparseCreateDnMat(&raw, rows, cols, by_rows ? cols : rows, d.data(), CUDA_R_64F,
                            by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
  const std::shared_ptr<cusparseDnMatDescr> dense(raw, cusparseDestroyDnMat);
  const auto offsets = new_array<int>(rows + 1);
  const SparseDescriptor sparse =
      describe_with(cusparseCreateCsr, rows, cols, 0, offsets.data(), nullptr, nullptr, int32,
                    int32, from_zero, CUDA_R_64F);
  const auto call = [&](auto function, auto last) {
    check(function(handle, raw, sparse.get(), CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseDenseToSparse_bufferSize, &bytes);
  const auto buffer = new_buffer(bytes);
  call(cusparseDenseToSparse_analysis, buffer.data());
  std::int64_t nnz = 0;
  check(cusparseSpMatGetSize(sparse.get(), &rows, &cols, &nnz));
  const auto indices = new_array<int>(nnz);
  const auto values = new_array<double>(nnz);
  check(cusparseCsrSetPointers(sparse.get(), offsets.data(), indices.data(), values.data()));
  call(cusparseDenseToSparse_convert, buffer.data());
  return {rows, cols, offsets, indices, values};
}

}  // namespace

void add_cusparse(const Conversion<double>& conversion, std::vector<Contender>& contenders) {
  const auto run = [conversion, handle = new_handle()] {
    CsrMatrix<double>& result = *conversion.result;
    result = {};
    result = conversion.transposes                ? transpose(handle.get(), conversion.csr)
             : conversion.dense.data() != nullptr ? from_dense(handle.get(), conversion.dense)
                                                  : from_coo(handle.get(), conversion.coo);
  };
  contenders.push_back({"vendor", "plain", [run] { return Runner{run}; }});
}

}  // namespace spalier::bench
