// Spalier's SpMV.
#include "driver/libraries/native.hpp"
#include "spmv/operands.hpp"

#include <spalier/spmv.hpp>

namespace spalier::bench {

namespace {

template <class Value, class Matrix>
void add_format(const Product<Value>& product, const Matrix& stored, const Arguments& arguments,
                std::vector<Contender>& contenders) {
  using Index = typename Matrix::index_type;
  const Exec exec;
  const auto add_prepared = [&](const char* mode, auto precision, Mirror mirror,
                                const Options& options) {
    using Precision = decltype(precision);
    const auto set_up = [=] {
      const auto p = std::make_shared<PreparedMatrix<Precision, Index>>(
          with_adaptors(product.op, mirror, stored,
                        [&](const auto& a) { return prepare<Precision>(exec, a, options); }));
      return prepared_runner(p, stored, [=] { spmv(exec, 1, *p, product.x, 0, product.y); });
    };
    contenders.push_back({"native", mode, set_up});
  };
  const Options native = native_options();
  Options forced = native_options(arguments.algorithm);
  add_prepared("prepared", Value(), product.mirror, forced);
  if constexpr (std::is_same_v<Value, double> && std::is_same_v<Index, int>) {
    if (arguments.narrow) add_prepared("narrow", float(), product.mirror, forced);
  }
  if (product.mirror != Mirror::none) {
    add_prepared("whole-storage", Value(), Mirror::none, native);
  } else {
    forced.live_values = true;
    add_prepared("live", Value(), Mirror::none, forced);
  }
  const Runner plain = with_adaptors(product.op, product.mirror, stored, [&](const auto& a) {
    return Runner{[=] { spmv(exec, 1, a, product.x, 0, product.y, native); }};
  });
  contenders.push_back({"native", "plain", [plain] { return Runner(plain); }});
}

}  // namespace

template <class Value>
void add_spalier(const Product<Value>& product, const Arguments& arguments,
                 std::vector<Contender>& contenders) {
  with_index_type<Value>(arguments, [&](auto index) {
    using Index = decltype(index);
    std::visit(
        [&](const auto& stored) {
          add_format(product, with_indices<Index>(stored), arguments, contenders);
        },
        product.stored);
  });
}

#define INSTANTIATE(Value) \
  template void add_spalier(const Product<Value>&, const Arguments&, std::vector<Contender>&);
SPALIER_BENCH_SPMV_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
