// cuSPARSE, called directly, with each of its CSR algorithms. Descriptors and buffers are made
// once, even for the plain product, so that a timed call is cusparseSpMV alone.
#include "../contender.hpp"

#include <cusparse.h>

namespace spalier::bench {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

template <class Value>
class CusparseProduct {
 public:
  CusparseProduct(cusparseHandle_t handle, const CsrMatrix<Value>& a, Op op,
                  const Product<Value>& product, cusparseSpMVAlg_t algorithm,
                  [[maybe_unused]] bool preprocess)
      : handle_(handle), algorithm_(algorithm) {
    if (op != Op::normal) {
      operation_ = op == Op::adjoint && detail::is_complex<Value>
                       ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                       : CUSPARSE_OPERATION_TRANSPOSE;
    }
    cusparseSpMatDescr_t matrix = nullptr;
    check(cusparseCreateCsr(
        &matrix, a.rows(), a.cols(), a.nnz(), const_cast<int*>(a.offsets().data()),
        const_cast<int*>(a.indices().data()), a.values().data(), CUSPARSE_INDEX_32I,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    a_.reset(matrix, cusparseDestroySpMat);
    x_ = describe(product.x);
    y_ = describe(product.y);
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ =
        detail::allocate<char>("bench::cusparse_buffer", Exec(), static_cast<std::int64_t>(bytes));
#if CUSPARSE_VERSION >= 12300
    if (preprocess) call(cusparseSpMV_preprocess, buffer_.data());
#endif
  }

  void multiply() const { call(cusparseSpMV, buffer_.data()); }
  double bytes() const { return static_cast<double>(buffer_.bytes()); }

 private:
  static constexpr cudaDataType type = detail::is_complex<Value>
                                           ? (sizeof(Value) == 8 ? CUDA_C_32F : CUDA_C_64F)
                                           : (sizeof(Value) == 4 ? CUDA_R_32F : CUDA_R_64F);

  static std::shared_ptr<cusparseDnVecDescr> describe(const Kokkos::View<Value*>& view) {
    cusparseDnVecDescr_t vector = nullptr;
    check(
        cusparseCreateDnVec(&vector, static_cast<std::int64_t>(view.extent(0)), view.data(), type));
    return {vector, cusparseDestroyDnVec};
  }

  template <class Function, class Last>
  void call(Function function, Last last) const {
    const Value one(1);
    const Value zero(0);
    check(function(handle_, operation_, &one, a_.get(), x_.get(), &zero, y_.get(), type, algorithm_,
                   last));
  }

  cusparseHandle_t handle_;
  cusparseSpMVAlg_t algorithm_;
  cusparseOperation_t operation_ = CUSPARSE_OPERATION_NON_TRANSPOSE;
  std::shared_ptr<cusparseSpMatDescr> a_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
  detail::Array<char> buffer_;
};

}  // namespace

template <class Value>
void add_cusparse(const Product<Value>& product, std::vector<Contender>& contenders) {
  cusparseHandle_t raw = nullptr;
  check(cusparseCreate(&raw));
  const std::shared_ptr<cusparseContext> handle(raw, cusparseDestroy);
  check(cusparseSetStream(raw, Exec().cuda_stream()));

  const auto add = [&](const std::string& mode, const CsrMatrix<Value>& a, Op op) {
    for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
      contenders.push_back({"vendor", mode, [=] {
                              const CusparseProduct<Value> call(handle.get(), a, op, product,
                                                                algorithm, mode != "plain");
                              return Runner{[call, handle] { call.multiply(); },
                                            algorithm == CUSPARSE_SPMV_CSR_ALG1
                                                ? "cuSPARSE CSR_ALG1"
                                                : "cuSPARSE CSR_ALG2",
                                            call.bytes()};
                            }});
    }
  };
  add("prepared", product.a, product.op);
  add("plain", product.a, product.op);
  if (product.op != Op::normal) add("explicit", product.explicit_op, Op::normal);
}

#define INSTANTIATE(Value) \
  template void add_cusparse(const Product<Value>&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)

}  // namespace spalier::bench
