// Spalier's Ilu and Ic.
#include "driver/libraries/native.hpp"
#include "driver/operands.hpp"
#include "factor/operands.hpp"

#include <spalier/smooth.hpp>

namespace spalier::bench {

template <class Value>
FactorPattern pattern_of_spalier(const Factoring<Value>& task, const Arguments& arguments) {
  return in_blocks_if_asked(task.a, arguments, [&](const auto& a) {
    const auto m = detail::prepare_smoother<void>(Exec(), a, task.recipe, {});
    const std::int64_t entries = m.factors(Exec()).nnz();
    return FactorPattern{to_host(m.permutation()),
                         task.is_cholesky() ? 2 * entries - a.rows() : entries};
  });
}

template <class Value>
void add_spalier(const Factoring<Value>& task, const Arguments& arguments,
                 std::vector<Contender>& contenders) {
  with_index_type<Value>(arguments, [&](auto index) {
    using Index = decltype(index);
    in_blocks_if_asked(with_indices<Index>(task.a), arguments, [&](const auto& a) {
      const auto add = [&](const char* mode, auto precision) {
        using Precision = decltype(precision);
        const auto set_up = [a, task, options = native_options(arguments.algorithm)] {
          const auto m = std::make_shared<Preconditioner<Precision, Index>>(
              detail::prepare_smoother<Precision>(Exec(), a, task.recipe, options));
          return prepared_runner(
              m, a, [m, task, exec = Exec()] { precondition(exec, *m, task.b, task.x); });
        };
        contenders.push_back({"native", mode, set_up});
      };
      add("prepared", Value());
      if constexpr (std::is_same_v<Value, double> && std::is_same_v<Index, int>) {
        if (arguments.narrow) add("narrow", float());
      }
    });
  });
}

#define INSTANTIATE(Value)                                                              \
  template FactorPattern pattern_of_spalier(const Factoring<Value>&, const Arguments&); \
  template void add_spalier(const Factoring<Value>&, const Arguments&, std::vector<Contender>&);
SPALIER_BENCH_FACTOR_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
