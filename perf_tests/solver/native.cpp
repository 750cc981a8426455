// A solve with Spalier's product and preconditioner.
#include "driver/libraries/native.hpp"
#include "factor/operands.hpp"
#include "solver/operands.hpp"

#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

namespace spalier::bench {
namespace {

template <class Precision, class Value, class Matrix>
Runner set_up_solver(const System<Value>& system, const Matrix& a,
                     const detail::smooth::Recipe& recipe) try {
  using Index = typename Matrix::index_type;
  using Product = PreparedMatrix<Value, Index>;
  const auto m = std::make_shared<Preconditioner<Precision, Index>>(
      detail::prepare_smoother<Precision>(Exec(), a, recipe, native_options()));
  std::shared_ptr<const Product> p;
  std::int64_t bytes = m->bytes();
  if constexpr (std::is_same_v<Precision, Value>) {
    if (recipe.is_polynomial()) p = {m, &m->matrix()};
  }
  if (p == nullptr) {
    p = std::make_shared<Product>(prepare(Exec(), a, native_options()));
    bytes += p->bytes();
  }
  const KrylovVectors<Value>& w = system.vectors;
  const KrylovCalls calls{[m, w, exec = Exec()] { precondition(exec, *m, w.m_in, w.m_out); },
                          [p, w, exec = Exec()] {
                            w.is_cg ? spmv_dot(exec, 1, *p, w.a_in, 0, w.a_in, w.a_out, w.curvature)
                                    : spmv(exec, 1, *p, w.a_in, 0, w.a_out);
                          },
                          /*gives_curvature=*/true};
  return solver_runner(system, calls, m->describe(), static_cast<double>(bytes));
} catch (const Error& error) {
  // That a method does not suit the matrix is an answer, not a failure.
  if (error.code() != ErrorCode::singular && error.code() != ErrorCode::overflow) throw;
  std::string reason = error.what();
  const std::string member = std::string(recipe.name()) + "::shift";
  if (const auto place = reason.find(member); place != std::string::npos)
    reason.replace(place, member.size(), "--shift");
  throw Unsuited(reason);
}

}  // namespace

template <class Value>
void add_spalier(const System<Value>& system, const Method& method, const Arguments& arguments,
                 std::vector<Contender>& contenders) {
  with_index_type<Value>(arguments, [&](auto index) {
    using Index = decltype(index);
    in_blocks_if_asked(with_indices<Index>(system.a), arguments, [&](const auto& a) {
      contenders.push_back(
          {"native", method.name, [=] { return set_up_solver<Value>(system, a, method.recipe); }});
      if constexpr (std::is_same_v<Value, double> && std::is_same_v<Index, int>) {
        if (!arguments.narrow) return;
        contenders.push_back({"native", "narrow-" + method.name,
                              [=] { return set_up_solver<float>(system, a, method.recipe); }});
      }
    });
  });
}

#define INSTANTIATE(Value)                                                         \
  template void add_spalier(const System<Value>&, const Method&, const Arguments&, \
                            std::vector<Contender>&);
SPALIER_BENCH_SOLVER_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
