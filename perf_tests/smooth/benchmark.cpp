// The smoothers and spmv_dot. Each table also has Spalier's prepared SpMV, as a unit of time.
#include "driver/mirror.hpp"
#include "smooth/reference.hpp"

#include <spalier/ops/smooth/algorithms.hpp>

namespace spalier::bench {
namespace {

/// The file's values, or random ones in which each diagonal entry is 1 plus its row's absolute sum.
template <class Value>
std::vector<Value> values_to_smooth(const Trial& trial) {
  const Pattern& a = trial.pattern;
  std::vector<Value> values = mirrored_values<Value>(trial);
  for (int row = 0; row < a.rows; ++row) {
    const auto first = a.indices.begin() + a.offsets[row];
    const auto last = a.indices.begin() + a.offsets[row + 1];
    const std::int64_t diagonal = std::find(first, last, row) - a.indices.begin();
    if (diagonal == a.offsets[row + 1] || magnitude(values[diagonal]) == 0)
      trial.refuse(detail::join("row ", row, " has no diagonal entry, or a zero there"));
    if (!a.values.empty()) continue;
    double sum = 1;
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) sum += magnitude(values[k]);
    values[diagonal] = detail::value_cast<Value>(sum);
  }
  if (trial.arguments.narrow) {
    // So that both precisions hold the same matrix, and meet the same reference.
    for (Value& value : values) value = static_cast<float>(detail::part_of(value, 0));
  }
  return values;
}

detail::smooth::Recipe recipe_of(const Trial& trial) {
  const std::string& op = trial.one.op;
  const int by_default = op == "chebyshev" ? 3 : op == "jacobi" ? 2 : 1;
  detail::smooth::Recipe recipe =
      smoother_named(op, trial.arguments.steps > 0 ? trial.arguments.steps : by_default);
  recipe.mirror = trial.one.mirror;
  return recipe;
}

[[maybe_unused]] void add_smoothers_of_peers(const Trial& trial, const Smoothing<double>& task,
                                             const Findings& findings,
                                             const SmoothReference<double>& reference,
                                             std::vector<Contender>& contenders) {
  for (Contender contender : smoothers_of_peers(task, trial.pattern, findings)) {
    const auto in_own_order = [set_up = contender.set_up, x = task.x, &reference] {
      Runner runner = set_up();
      runner.run_for_check = [run = runner.run, x, &reference] {
        run();
        reference.check_residual(to_host(x));
        Kokkos::deep_copy(x, to_device(reference.x()));
      };
      return runner;
    };
    if (task.recipe.colored) contender.set_up = in_own_order;
    contenders.push_back(contender);
  }
}

template <class Value>
Result benchmark_smoother(const Trial& trial) {
  const Pattern& pattern = trial.pattern;
  const std::vector<Value> values = values_to_smooth<Value>(trial);
  std::vector<Value> numbers = random_values<Value>(pattern.rows);
  const Kokkos::View<Value*> guess = to_device(numbers);
  std::reverse(numbers.begin(), numbers.end());
  const Smoothing<Value> task{to_device(pattern, values), recipe_of(trial),
                              trial.one.form == "from-zero", to_device(numbers),
                              new_array<Value>(pattern.rows)};
  Kokkos::deep_copy(task.x, guess);
  const Findings findings = find_with_spalier(task);
  const SmoothReference<Value> reference(pattern, values, task, findings);

  std::vector<Contender> contenders;
  add_spalier(task, trial.arguments, contenders);
  if constexpr (has_peers<Value>)
    add_smoothers_of_peers(trial, task, findings, reference, contenders);
  contenders.push_back(spmv_as_unit(task.a, task.b, trial.arguments,
                                    [&] { Kokkos::deep_copy(task.x, to_device(reference.x())); }));
  Result result = trial.run(sizeof(Value), contenders, [&](const std::function<void()>& run) {
    Kokkos::deep_copy(task.x, guess);
    run();
    reference.check(to_host(task.x));
  });
  // A symmetric sweep reads the matrix once, and from a guess the first one half of it more.
  const bool sweeps = !task.recipe.is_polynomial();
  const double passes =
      task.recipe.steps + (sweeps ? (task.from_zero ? 0 : 0.5) : (task.from_zero ? -1 : 0));
  result.flops = passes * result.nnz * (detail::is_complex<Value> ? 8 : 2);
  result.floor_bytes =
      passes * result.csr_bytes + 3.0 * task.recipe.steps * result.rows * sizeof(Value);
  return result;
}

template <class Value>
Result benchmark_dot(const Trial& trial) {
  using Sum = detail::SumOf<Value, double>;
  const Pattern& pattern = trial.pattern;
  const std::vector<Value> values = mirrored_values<Value>(trial);
  const std::vector<Value> on_host = random_values<Value>(pattern.rows);
  Sum expected(0);
  double size = 0;
  for (int row = 0; row < pattern.rows; ++row) {
    Sum of_row(0);
    for (int k = pattern.offsets[row]; k < pattern.offsets[row + 1]; ++k) {
      const Sum term = detail::multiply<Sum>(values[k], on_host[pattern.indices[k]]);
      of_row += term;
      size += magnitude(term);
    }
    expected += detail::multiply<Sum>(detail::conjugate_if(true, on_host[row]), of_row);
  }
  const CsrMatrix<Value> a = to_device(pattern, values);
  const Kokkos::View<Value*> x = to_device(on_host);
  const Kokkos::View<Value*> y = new_array<Value>(pattern.rows);
  const Kokkos::View<Value> dot("bench::dot");
  const auto without_dot = [&] {
    Runner runner = spalier_product<Value>(a, x, y, {}, trial.arguments);
    runner.run_for_check = [&] { Kokkos::deep_copy(dot, detail::value_cast<Value>(expected)); };
    return runner;
  };
  Result result = trial.run(
      sizeof(Value),
      {{"native", "prepared", [&] { return spalier_product(a, x, y, dot, trial.arguments); }},
       {"spmv", "prepared", without_dot}},
      [&](const std::function<void()>& run) {
        Kokkos::deep_copy(dot, Value(unwritten));
        run();
        const Value found = detail::read_on_host(Exec(), dot.data());
        if (!(magnitude(Sum(found) - expected) <= 8 * epsilon<Value> * size))
          throw std::runtime_error("wrong result");
      });
  result.flops = (result.nnz + result.rows) * (detail::is_complex<Value> ? 8 : 2);
  result.floor_bytes = result.csr_bytes + 2 * result.rows * sizeof(Value);
  return result;
}

template <class Value>
Result benchmark_smooth(const Trial& trial) {
  trial.need_square();
  return trial.one.op == "spmv-dot" ? benchmark_dot<Value>(trial)
                                    : benchmark_smoother<Value>(trial);
}

Operation smooth_operation() {
  static constexpr detail::Algorithm of_all_methods[] = {
      detail::spmv::algorithms::row_groups,    detail::spmv::algorithms::sliced,
      detail::spmv::algorithms::tiled,         detail::spmv::algorithms::patched,
      detail::spmv::algorithms::block_rows,    detail::spmv::algorithms::half_diagonals,
      detail::spmv::algorithms::binned,        detail::spmv::algorithms::bundled,
      detail::spmv::algorithms::cpu_rows,      detail::spmv::algorithms::cpu_sliced,
      detail::spmv::algorithms::cpu_stretches, detail::spmv::algorithms::cpu_half_blocks,
      detail::solve::algorithms::polled,       detail::solve::algorithms::level_by_level,
      detail::solve::algorithms::cpu_steps,    detail::solve::algorithms::cpu_serial};
  static constexpr detail::Operation algorithms{of_all_methods};
  Operation operation;
  operation.name = "smooth";
  operation.summary =
      "Times a smoother, or spmv_dot with w = x, on a square matrix. Gauss-Seidel is symmetric. "
      "With random values, each diagonal entry is 1 plus the absolute sum of its row.";
  operation.options = {
      op_option("The calls to time.", "all",
                {"chebyshev", "jacobi", "gauss-seidel", "colored-gauss-seidel", "spmv-dot"}),
      {"--steps", "N",
       "The degree or the sweeps. By default Chebyshev has 3, Jacobi 2 and Gauss-Seidel 1."},
      {"--guess",
       "NAME,...",
       "Whether smooth is called, or precondition.",
       "from-x",
       {"from-x", "from-zero"}},
      {"--symmetric", "",
       "Give Spalier symmetric(lower(A)), and the peers the whole matrix that it defines."},
      values_option(),
      algorithm_option("preconditioner"),
      narrow_option()};
  operation.form_option = "--guess";
  operation.algorithms = &algorithms;
  operation.takes_repeated_matrices = false;
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_smooth<Value>;
  SPALIER_BENCH_SMOOTH_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration smooth_registration(smooth_operation);

}  // namespace
}  // namespace spalier::bench
