// SpSV and SpSM. A solution is drawn first, and B is computed from it.
#include "driver/dense_operands.hpp"
#include "driver/dense_trial.hpp"
#include "solve/residual.hpp"
#include "solve/triangle.hpp"

#include <spalier/ops/solve/algorithms.hpp>

namespace spalier::bench {
namespace {

/// The triangle's own values. Or else random ones, with each diagonal entry 1 plus the absolute sum
/// of the rest of its row in op(T).
template <class Value>
std::vector<Value> values_of_triangle(const Trial& trial, const Pattern& t, SolveForm form) {
  std::vector<Value> values = values_for<Value>(t);
  std::vector<double> sums(t.rows, 1);
  for (int row = 0; row < t.rows; ++row) {
    for (int k = t.offsets[row]; k < t.offsets[row + 1]; ++k) {
      if (t.indices[k] != row)
        sums[form.op == Op::normal ? row : t.indices[k]] += magnitude(values[k]);
    }
  }
  for (int row = 0; row < t.rows; ++row) {
    Value& pivot = values[diagonal_of(t, form.is_upper, row)];
    if (t.values.empty()) pivot = detail::value_cast<Value>(sums[row]);
    if (pivot == Value(0))
      trial.refuse(detail::join("row ", row + 1, " of the file has no pivot; try --values=random"));
  }
  return values;
}

void add_peers(const VectorSolve<double>& solve, std::vector<Contender>& contenders) {
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(solve, contenders);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(solve, contenders);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) add_kokkos_kernels(solve, contenders);
  if constexpr (SPALIER_BENCH_EIGEN != 0) add_eigen(solve, contenders);
  if constexpr (SPALIER_BENCH_SERIAL_LOOP != 0) add_serial_loop(solve, contenders);
}

template <class Value>
VectorSolve<Value> as_vector_solve(const MatrixSolve<Value>& column) {
  const auto vector = [](const Dense<Value>& dense) {
    return Kokkos::View<Value*>(dense.data(), dense.extent(1));
  };
  return {column.t, column.form, vector(column.b), vector(column.x)};
}

void add_peers(const MatrixSolve<double>& solve, std::vector<Contender>& contenders) {
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(solve, contenders);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(solve, contenders);
  if constexpr (SPALIER_BENCH_SERIAL_LOOP != 0) add_serial_loop(solve, contenders);

  const VectorSolve<double> columns{solve.t, solve.form, vectors_like(solve.b),
                                    vectors_like(solve.x), solve.columns()};
  copy_columns(solve.b, solve.by_rows, columns.b, true);
  std::vector<Contender> on_vectors;
  add_peers(columns, on_vectors);
  for (const Contender& contender : on_vectors)
    contenders.push_back(by_column(contender, solve.x, solve.by_rows, columns.x));
}

/// `explicit_op` is the same solve with op(T) as a triangle of its own.
template <template <class> class Solve, class Value>
std::vector<Contender> solve_contenders(const Solve<Value>& solve,
                                        [[maybe_unused]] const Solve<Value>& explicit_op,
                                        const Arguments& arguments) {
  std::vector<Contender> contenders;
  add_spalier(solve, arguments, contenders);
  if constexpr (has_peers<Value>) {
    add_peers(solve, contenders);
    const std::size_t first = contenders.size();
    if (solve.form.op != Op::normal) add_peers(explicit_op, contenders);
    for (std::size_t i = first; i < contenders.size(); ++i) contenders[i].mode = "explicit";
  }
  return contenders;
}

template <class Value>
Result benchmark_solve(const Trial& trial) {
  trial.need_square();
  const SolveForm form{trial.one.form == "upper", op_named(trial.one.op)};
  const Pattern t = triangle_of(trial.pattern, form.is_upper);
  std::vector<Value> values = values_of_triangle<Value>(trial, t, form);
  Case shape = trial.one;
  shape.columns = std::max(shape.columns, 1);
  const MatrixSolve<Value> solve{to_device(t, values), form, random_dense<Value>(t.rows, shape, 1),
                                 random_dense<Value>(t.rows, shape, 2), shape.by_rows};
  MatrixSolve<Value> explicit_op = solve;
  if (form.op != Op::normal) {
    const Pattern flipped = transpose_with(t, values);
    for (Value& value : values) value = detail::conjugate_if(form.op == Op::adjoint, value);
    explicit_op.t = to_device(flipped, values);
    explicit_op.form = {!form.is_upper, Op::normal};
  }
  multiply_out(explicit_op);

  const std::vector<Contender> contenders =
      trial.one.columns > 0
          ? solve_contenders(solve, explicit_op, trial.arguments)
          : solve_contenders(as_vector_solve(solve), as_vector_solve(explicit_op), trial.arguments);
  Result result =
      run_dense<Value>({trial.state, t, shape, trial.arguments, trial.in_set, trial.type},
                       contenders, [&](const std::function<void()>& run) {
                         check_solve(explicit_op, run);
                         check_solve(explicit_op, run);  // from the flags that the first solve left
                       });
  result.levels = count_levels(t, form.is_upper);
  return result;
}

Operation spsv_operation() {
  Operation operation;
  operation.name = "spsv";
  operation.summary =
      "Times op(T) x = b, where T is a triangle of a square matrix. With random values, each "
      "diagonal entry is 1 plus the absolute sum of its row. The set-up is the analysis.";
  operation.options = {
      op_option("What is applied to T.", "normal", {"normal", "transposed", "adjoint"}),
      {"--triangle", "NAME,...", "The side of the matrix that T is.", "lower", {"lower", "upper"}},
      values_option(),
      algorithm_option("prepared triangle")};
  operation.algorithms = &detail::solve::operation;
  operation.form_option = "--triangle";
  operation.takes_repeated_matrices = false;
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_solve<Value>;
  SPALIER_BENCH_SOLVE_TYPES(ADD)
#undef ADD
  return operation;
}

Operation spsm_operation() {
  Operation operation = spsv_operation();
  operation.name = "spsm";
  operation.summary = "Times op(T) X = B, where B and X are dense, and T is as for spsv.";
  operation.options.push_back(columns_option("The columns of B.", "16"));
  operation.options.push_back(layout_option("B and X", "rows,columns"));
  return operation;
}

const Registration spsv_registration(spsv_operation);
const Registration spsm_registration(spsm_operation);

}  // namespace
}  // namespace spalier::bench
