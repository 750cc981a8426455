// Spalier's smoothers, and its spmv_dot.
#include "driver/libraries/native.hpp"
#include "driver/operands.hpp"
#include "smooth/operands.hpp"

#include <spalier/smooth.hpp>
#include <spalier/spmv.hpp>

namespace spalier::bench {
namespace {

template <class Precision, class Value, class Index>
Preconditioner<Precision, Index> smoother_of(const CsrMatrix<Value, Index>& stored,
                                             const detail::smooth::Recipe& recipe,
                                             const Options& options) {
  return with_adaptors(Op::normal, recipe.mirror, stored, [&](const auto& a) {
    return detail::prepare_smoother<Precision>(Exec(), a, recipe, options);
  });
}

}  // namespace

template <class Value>
Findings find_with_spalier(const Smoothing<Value>& task) {
  using Kind = detail::smooth::Recipe::Kind;
  const auto m = smoother_of<Value>(task.a, task.recipe, {});
  if (task.recipe.kind == Kind::gauss_seidel) return {0, to_host(m.permutation())};
  return {task.recipe.kind == Kind::chebyshev ? m.largest_eigenvalue() : 0};
}

template <class Value>
void add_spalier(const Smoothing<Value>& task, const Arguments& arguments,
                 std::vector<Contender>& contenders) {
  with_index_type<Value>(arguments, [&](auto index) {
    using Index = decltype(index);
    const CsrMatrix<Value, Index> a = with_indices<Index>(task.a);
    const auto add = [&](const char* mode, auto precision) {
      using Precision = decltype(precision);
      const auto set_up = [a, task, options = native_options(arguments.algorithm)] {
        const auto m = std::make_shared<Preconditioner<Precision, Index>>(
            smoother_of<Precision>(a, task.recipe, options));
        return prepared_runner(m, a, [m, task, exec = Exec()] {
          task.from_zero ? precondition(exec, *m, task.b, task.x)
                         : smooth(exec, *m, task.b, task.x);
        });
      };
      contenders.push_back({"native", mode, set_up});
    };
    add("prepared", Value());
    if constexpr (std::is_same_v<Value, double> && std::is_same_v<Index, int>) {
      if (arguments.narrow) add("narrow", float());
    }
  });
}

template <class Value>
Runner spalier_product(const CsrMatrix<Value>& a, const Kokkos::View<Value*>& x,
                       const Kokkos::View<Value*>& y, const Kokkos::View<Value>& dot,
                       const Arguments& arguments) {
  return with_index_type<Value>(arguments, [&](auto index) {
    using Index = decltype(index);
    const CsrMatrix<Value, Index> stored = with_indices<Index>(a);
    const bool is_subject = arguments.line.value_of("--op") == "spmv-dot";
    const Options options = native_options(is_subject ? arguments.algorithm : "");
    const Mirror mirror = arguments.line.has("--symmetric") ? Mirror::symmetric : Mirror::none;
    const auto p = std::make_shared<PreparedMatrix<Value, Index>>(
        with_adaptors(Op::normal, mirror, stored,
                      [&](const auto& given) { return prepare(Exec(), given, options); }));
    return prepared_runner(p, stored, [=, exec = Exec()] {
      dot.data() != nullptr ? spmv_dot(exec, 1, *p, x, 0, x, y, dot) : spmv(exec, 1, *p, x, 0, y);
    });
  });
}

#define INSTANTIATE(Value)                                                                       \
  template Findings find_with_spalier(const Smoothing<Value>&);                                  \
  template void add_spalier(const Smoothing<Value>&, const Arguments&, std::vector<Contender>&); \
  template Runner spalier_product(const CsrMatrix<Value>&, const Kokkos::View<Value*>&,          \
                                  const Kokkos::View<Value*>&, const Kokkos::View<Value>&,       \
                                  const Arguments&);
SPALIER_BENCH_SMOOTH_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
