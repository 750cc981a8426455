// Spalier's SpMM. A batch cannot be prepared.
#include "driver/libraries/native.hpp"
#include "driver/libraries/native_batch.hpp"
#include "spmm/operands.hpp"

#include <spalier/prepare.hpp>
#include <spalier/spmm.hpp>

namespace spalier::bench {
namespace {

template <class Value, class Matrix>
Contender plain(const MatrixProduct<Value>& product, const Matrix& a, const Options& options) {
  const auto run = [=, exec = Exec()] { spmm(exec, 1, a, product.b, 0, product.c, options); };
  return {"native", "plain", [run] { return Runner{run}; }};
}

template <class Value, class Matrix>
Contender prepared(const char* mode, const MatrixProduct<Value>& product, const Matrix& stored,
                   Mirror mirror, Options options) {
  options.columns = product.columns();
  return {"native", mode, [=] {
            const Exec exec;
            const auto p = std::make_shared<PreparedMatrix<Value, typename Matrix::index_type>>(
                with_adaptors(product.op, mirror, stored,
                              [&](const auto& a) { return prepare(exec, a, options); }));
            return prepared_runner(p, stored, [=] { spmm(exec, 1, *p, product.b, 0, product.c); });
          }};
}

template <class Index, class Value>
void add_native_spmm(const MatrixProduct<Value>& product, const Options& forced,
                     std::vector<Contender>& contenders) {
  if (product.a.size > 1) {
    contenders.push_back(plain(product, adapted(product.op, as_batched<Index>(product.a)), forced));
    return;
  }
  std::visit(
      [&](const auto& a) {
        const auto stored = with_indices<Index>(a);
        contenders.push_back(prepared("prepared", product, stored, product.mirror, forced));
        if (product.mirror != Mirror::none)
          contenders.push_back(
              prepared("whole-storage", product, stored, Mirror::none, native_options()));
        contenders.push_back(with_adaptors(
            product.op, product.mirror, stored,
            [&](const auto& given) { return plain(product, given, native_options()); }));
      },
      product.a.first);
}

}  // namespace

template <class Value>
void add_spalier(const MatrixProduct<Value>& product, const Arguments& arguments,
                 std::vector<Contender>& contenders) {
  with_index_type<Value>(arguments, [&](auto index) {
    add_native_spmm<decltype(index)>(product, native_options(arguments.algorithm), contenders);
  });
}

#define INSTANTIATE(Value) \
  template void add_spalier(const MatrixProduct<Value>&, const Arguments&, std::vector<Contender>&);
SPALIER_BENCH_SPMM_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
