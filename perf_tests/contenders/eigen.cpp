// Eigen's row-major sparse matrix times a vector, which it threads with OpenMP.
#include "../contender.hpp"

#include <Eigen/SparseCore>

namespace spalier::bench {

template <class Value>
void add_eigen(const Product<Value>& product, std::vector<Contender>& contenders) {
  using Scalar =
      std::conditional_t<detail::is_complex<Value>, std::complex<detail::RealOf<Value>>, Value>;
  using Vector = Eigen::Matrix<Scalar, Eigen::Dynamic, 1>;
  Eigen::setNbThreads(Exec().concurrency());
  const auto multiply = [product] {
    const CsrMatrix<Value>& a = product.a;
    const Eigen::Map<const Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>> matrix(
        a.rows(), a.cols(), a.nnz(), a.offsets().data(), a.indices().data(),
        reinterpret_cast<const Scalar*>(a.values().data()));
    const Eigen::Map<const Vector> x(reinterpret_cast<const Scalar*>(product.x.data()),
                                     product.x.extent_int(0));
    Eigen::Map<Vector> y(reinterpret_cast<Scalar*>(product.y.data()), product.y.extent_int(0));
    if (product.op == Op::normal) {
      y.noalias() = matrix * x;
    } else if (product.op == Op::transposed) {
      y.noalias() = matrix.transpose() * x;
    } else {
      y.noalias() = matrix.adjoint() * x;
    }
  };
  contenders.push_back({"eigen", "plain", [=] { return Runner{multiply}; }});
}

#define INSTANTIATE(Value) template void add_eigen(const Product<Value>&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)

}  // namespace spalier::bench
