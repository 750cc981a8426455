// Spalier's own kernels. The vendor is ruled out, since a call that went to it would prove nothing.
#include "../contender.hpp"

namespace spalier::bench {

template <class Value>
void add_spalier(const Product<Value>& product, const std::string& algorithm,
                 std::vector<Contender>& contenders) {
  Adapted<CsrMatrix<Value>> a = product.a;
  if (product.op != Op::normal)
    a = product.op == Op::adjoint ? adjoint(product.a) : transposed(product.a);
  Options native;
  native.backend = Backend::native;
  const Exec exec;

  contenders.push_back(
      {"native", "prepared", [=] {
         Options options = native;
         options.algorithm = algorithm;
         const auto p = std::make_shared<PreparedMatrix<Value>>(prepare(exec, a, options));
         return Runner{[=] { spmv(exec, 1, *p, product.x, 0, product.y); }, p->describe(),
                       static_cast<double>(p->bytes()), [=] { p->update_values(exec, product.a); }};
       }});
  contenders.push_back({"native", "plain", [=] {
                          return Runner{[=] { spmv(exec, 1, a, product.x, 0, product.y, native); }};
                        }});
}

#define INSTANTIATE(Value) \
  template void add_spalier(const Product<Value>&, const std::string&, std::vector<Contender>&);
SPALIER_BENCH_TYPES(INSTANTIATE)

}  // namespace spalier::bench
