// KokkosSparse::spmv: its one-call form and, where the version has handles, each CSR algorithm.
#include "../contender.hpp"

#include <KokkosSparse_CrsMatrix.hpp>
#include <KokkosSparse_spmv.hpp>

namespace spalier::bench {

template <class Value>
void add_kokkos_kernels(const Product<Value>& product, std::vector<Contender>& contenders) {
  using Device = Kokkos::Device<Exec, Exec::memory_space>;
  using Matrix = KokkosSparse::CrsMatrix<Value, int, Device, void, int>;
  const CsrMatrix<Value>& a = product.a;
  const Matrix matrix(
      "bench::A", static_cast<int>(a.rows()), static_cast<int>(a.cols()), static_cast<int>(a.nnz()),
      a.values(), a.offsets(),
      typename Matrix::index_type(const_cast<int*>(a.indices().data()), a.indices().extent(0)));
  const char* const mode = product.op == Op::normal ? "N" : product.op == Op::adjoint ? "H" : "T";

  contenders.push_back({"kokkos-kernels", "plain", [=] {
                          return Runner{[=] {
                            KokkosSparse::spmv(mode, Value(1), matrix, product.x, Value(0),
                                               product.y);
                          }};
                        }});
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40300
  using Vector = Kokkos::View<Value*>;
  for (const auto algorithm : {KokkosSparse::SPMV_DEFAULT, KokkosSparse::SPMV_MERGE_PATH}) {
    contenders.push_back(
        {"kokkos-kernels", "prepared", [=] {
           const auto handle =
               std::make_shared<KokkosSparse::SPMVHandle<Exec, Matrix, Vector, Vector>>(algorithm);
           return Runner{[=] {
                           KokkosSparse::spmv(handle.get(), mode, Value(1), matrix, product.x,
                                              Value(0), product.y);
                         },
                         KokkosSparse::get_spmv_algorithm_name(algorithm)};
         }});
  }
#endif
}

#define INSTANTIATE(Value) \
  template void add_kokkos_kernels(const Product<Value>&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)

}  // namespace spalier::bench
