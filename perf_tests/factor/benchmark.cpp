// Ilu and Ic: set-up, update and application. Each table also has Spalier's prepared SpMV, as a
// unit of time.
#include "driver/operands.hpp"
#include "driver/rounding.hpp"
#include "driver/trial.hpp"
#include "factor/host_matrix.hpp"
#include "factor/operands.hpp"
#include "factor/reference.hpp"
#include "factor/table.hpp"
#include "smooth/operands.hpp"

#include <spalier/ops/solve/algorithms.hpp>

namespace spalier::bench {
namespace {

template <class Value>
std::vector<Value> in_callers_order(const std::vector<Value>& items,
                                    const std::vector<int>& order) {
  std::vector<Value> result(items.size());
  for (std::size_t k = 0; k < items.size(); ++k) result[order[k]] = items[k];
  return result;
}

/// A peer works on vectors of its own, in the order of elimination.
[[maybe_unused]] void add_factors_of_peers(const Factoring<double>& task, const Pattern& ordered,
                                           const FactorPattern& found,
                                           std::vector<Contender>& contenders) {
  const Factoring<double> own{to_device(ordered, values_for<double>(ordered)), task.recipe,
                              to_device(permuted(to_host(task.b), found.order)),
                              new_array<double>(ordered.rows), found.entries};
  for (Contender contender : factors_of_peers(own)) {
    contender.set_up = [set_up = contender.set_up, from = own.x, to = task.x, &found] {
      Runner runner = set_up();
      runner.run_for_check = [run = runner.run, from, to, &found] {
        Kokkos::deep_copy(from, unwritten);
        run();
        Kokkos::deep_copy(to, to_device(in_callers_order(to_host(from), found.order)));
      };
      return runner;
    };
    contenders.push_back(contender);
  }
}

/// M⁻¹ b in the order of elimination, by the reference.
template <class Sum, class Value>
std::vector<Sum> expected_solution(const Factoring<Value>& task, Pattern ordered,
                                   const FactorPattern& found, int side) {
  Pattern b;  // only for its values
  for (const Value& number : permuted(to_host(task.b), found.order))
    b.values.emplace_back(detail::part_of(number, 0), detail::part_of(number, 1));
  mix_rows(ordered, b.values, side);
  const FactorReference<Sum> reference(ordered, values_for<Sum>(ordered), task.recipe.fill);
  if (reference.entries() != found.entries) {
    throw std::runtime_error(detail::join("wrong result: the factors have ", found.entries,
                                          " entries, not ", reference.entries()));
  }
  return reference.solve(values_for<Sum>(b));
}

template <class Value>
Result benchmark_factor(const Trial& trial) {
  using Sum = detail::SumOf<Value, double>;
  trial.need_square();
  const Arguments& arguments = trial.arguments;
  const bool is_cholesky = trial.one.op == "ic";
  const int side = arguments.block > 0 ? trial.block() : 1;
  Pattern a = completed(trial.pattern, is_cholesky, side);
  draw_dominant_values(a, detail::is_complex<Value>, is_cholesky);
  const Factoring<Value> task{to_device(a, values_for<Value>(a)),
                              factor_recipe(arguments, is_cholesky, trial.one.form == "colored"),
                              to_device(random_values<Value>(a.rows)), new_array<Value>(a.rows)};
  const FactorPattern found = pattern_of_spalier(task, arguments);
  if (task.recipe.colored) a = reordered(a, found.order);
  a = shifted(std::move(a), task.recipe.shift);
  const std::vector<Sum> expected =
      in_callers_order(expected_solution<Sum>(task, a, found, side), found.order);
  double size = 0;
  for (const Sum& number : expected) size = std::max(size, magnitude(number));

  std::vector<Contender> contenders;
  add_spalier(task, arguments, contenders);
  if constexpr (has_peers<Value>) add_factors_of_peers(task, a, found, contenders);
  a = {};
  // Factors in float are held to float's rounding.
  double rounding = epsilon<Value>;
  for (Contender& contender : contenders) {
    contender.set_up = [set_up = contender.set_up, is_narrow = contender.mode == "narrow",
                        &rounding] {
      rounding = is_narrow ? epsilon<float> : epsilon<Value>;
      return set_up();
    };
  }
  contenders.push_back(spmv_as_unit(task.a, task.b, arguments, [&] {
    std::vector<Value> rounded(expected.size());
    std::transform(expected.begin(), expected.end(), rounded.begin(),
                   detail::value_cast<Value, Sum>);
    Kokkos::deep_copy(task.x, to_device(rounded));
  }));
  Result result = trial.run(sizeof(Value), contenders, [&](const std::function<void()>& run) {
    Kokkos::deep_copy(task.x, Value(unwritten));
    run();
    const std::vector<Value> x = to_host(task.x);
    const double slack = std::sqrt(rounding) * size;
    for (std::size_t row = 0; row < x.size(); ++row) {
      if (!(magnitude(Sum(x[row]) - expected[row]) <= slack))
        throw std::runtime_error(detail::join("wrong result in row ", row));
    }
  });
  result.result_entries = static_cast<double>(found.entries);
  result.flops = result.result_entries * (detail::is_complex<Value> ? 8 : 2);
  result.floor_bytes = result.result_entries * (sizeof(Value) + result.index_bytes) +
                       4 * result.rows * sizeof(Value);
  return result;
}

Operation factor_operation() {
  static constexpr detail::Algorithm of_the_solves[] = {
      detail::solve::algorithms::polled, detail::solve::algorithms::level_by_level,
      detail::solve::algorithms::cpu_steps, detail::solve::algorithms::cpu_serial};
  static constexpr detail::Operation algorithms{of_the_solves};
  Operation operation;
  operation.name = "factor";
  operation.summary =
      "Times the set-up, update and application of an incomplete factorisation. ic takes the "
      "Hermitian matrix of the lower triangle. With random values, each diagonal entry is 1 plus "
      "the absolute sum of its row.";
  operation.options = {op_option("The factorisations to time.", "ilu", {"ilu", "ic"}),
                       {"--order",
                        "NAME,...",
                        "The order of elimination. The peers get A in that order.",
                        "natural",
                        {"natural", "colored"}},
                       values_option(),
                       algorithm_option("factors"),
                       narrow_option()};
  for (const Option& option : factor_options()) operation.options.push_back(option);
  operation.form_option = "--order";
  operation.algorithms = &algorithms;
  operation.takes_repeated_matrices = false;
  operation.has_blocks_in_any_case = true;
  operation.table = factor_table;
  operation.legend = factor_legend;
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_factor<Value>;
  SPALIER_BENCH_FACTOR_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration factor_registration(factor_operation);

}  // namespace

std::vector<Option> factor_options() {
  return {{"--fill", "K", "The level of fill.", "0"},
          {"--block", "N",
           "Fill A up to blocks of this side, and give Spalier BSR. The peers keep CSR."},
          {"--shift", "S", "Factor A + S diag(A).", "0"}};
}

detail::smooth::Recipe factor_recipe(const Arguments& arguments, bool is_cholesky, bool colored) {
  using Kind = detail::smooth::Recipe::Kind;
  detail::smooth::Recipe recipe{is_cholesky ? Kind::ic : Kind::ilu};
  recipe.fill = arguments.fill;
  recipe.shift = arguments.shift;
  recipe.colored = colored;
  recipe.keeps_matrix = false;
  return recipe;
}

}  // namespace spalier::bench
