// The subcommand `solve`: which preconditioner brings a matrix to its solution soonest.
#include "driver/cells.hpp"
#include "driver/operands.hpp"
#include "driver/rounding.hpp"
#include "driver/trial.hpp"
#include "factor/host_matrix.hpp"
#include "factor/operands.hpp"
#include "smooth/operands.hpp"
#include "solver/operands.hpp"
#include "solver/table.hpp"

namespace spalier::bench {
namespace {

Option method_option() {
  return {"--method",
          "NAME,...",
          "The preconditioners. Jacobi and Gauss-Seidel make one sweep, and Chebyshev has degree "
          "3. multigrid is smoothed aggregation, for CG in double with 32-bit indices. \"all\" "
          "takes ic "
          "and multigrid for CG, and ilu for BiCGStab.",
          "all",
          {"jacobi", "chebyshev", "gauss-seidel", "colored-gauss-seidel", "ilu", "colored-ilu",
           "ic", "colored-ic", "multigrid"}};
}

std::vector<Method> methods_of(const Arguments& arguments, bool is_cg, bool has_multigrid) {
  const std::string asked = arguments.line.value_of("--method");
  std::vector<Method> methods;
  for (const std::string& name : asked == "all" ? method_option().choices : items_of(asked)) {
    const std::string prefix = "colored-";
    const bool colored = name.rfind(prefix, 0) == 0;
    const std::string kind = name.substr(colored ? prefix.size() : 0);
    if (asked == "all" &&
        (kind == (is_cg ? "ilu" : "ic") || (kind == "multigrid" && !has_multigrid)))
      continue;
    methods.push_back({name, kind == "ilu" || kind == "ic"
                                 ? factor_recipe(arguments, kind == "ic", colored)
                                 : smoother_named(name, kind == "chebyshev" ? 3 : 1)});
  }
  return methods;
}

/// Hermitian up to the rounding of a file's digits, and with a positive diagonal.
bool suits_conjugate_gradients(const Pattern& a) {
  const Pattern mirrored = completed(a, /*mirrors=*/true, 1);
  if (mirrored.offsets != a.offsets || mirrored.indices != a.indices) return false;
  const auto size_of = [](const std::complex<double>& value) {
    return std::fabs(value.real()) + std::fabs(value.imag());
  };
  for (int row = 0; row < a.rows; ++row) {
    double size = 0;
    double difference = 0;
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.indices[k] == row && a.values[k].real() <= 0) return false;
      size += size_of(a.values[k]);
      difference += size_of(a.values[k] - mirrored.values[k]);
    }
    if (difference > 1e-12 * size) return false;
  }
  return true;
}

/// A x, in double precision on the host.
template <class Value, class Sum = detail::SumOf<Value, double>>
std::vector<Sum> product_on_host(const CsrMatrix<Value>& a, const std::vector<Value>& x) {
  const std::vector<int> offsets = to_host(a.offsets());
  const std::vector<int> indices = to_host(a.indices());
  const std::vector<Value> values = to_host(a.values());
  std::vector<Sum> y(x.size());
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (int k = offsets[row]; k < offsets[row + 1]; ++k)
      y[row] += detail::multiply<Sum>(values[k], x[indices[k]]);
  }
  return y;
}

template <class Value>
double true_residual(const System<Value>& system) {
  const auto product = product_on_host(system.a, to_host(system.vectors.x));
  const std::vector<Value> b = to_host(system.b);
  double left = 0;
  double whole = 0;
  for (std::size_t row = 0; row < b.size(); ++row) {
    for (const int part : {0, 1}) {
      const double wanted = detail::part_of(b[row], part);
      left += std::pow(wanted - detail::part_of(product[row], part), 2);
      whole += wanted * wanted;
    }
  }
  return std::sqrt(left / whole);
}

/// A times a solution whose entries are 1 plus noise, scaled to a greatest entry of 1.
template <class Value>
Kokkos::View<Value*> right_hand_side(const Trial& trial, const CsrMatrix<Value>& a) {
  std::vector<Value> numbers = random_values<Value>(a.rows());
  for (Value& number : numbers) number += Value(1);
  const auto b = product_on_host(a, numbers);
  double size = 0;
  for (const auto& number : b) size = std::max(size, magnitude(number));
  if (!std::isnormal(size)) trial.refuse("the matrix is zero, or its values are out of range");
  for (std::size_t row = 0; row < b.size(); ++row)
    numbers[row] = detail::value_cast<Value>(b[row] / size);
  return to_device(numbers);
}

template <class Value>
Result benchmark_solver(const Trial& trial) {
  trial.need_square();
  const Arguments& arguments = trial.arguments;
  const bool mirrors = trial.pattern.values.empty() && trial.one.op == "cg";
  Pattern a = completed(trial.pattern, mirrors, arguments.block > 0 ? trial.block() : 1);
  draw_dominant_values(a, detail::is_complex<Value>, mirrors);
  const bool suits_cg = suits_conjugate_gradients(a);
  const bool is_cg = trial.one.op == "auto" ? suits_cg : trial.one.op == "cg";
  const double tolerance = arguments.tolerance > 0              ? arguments.tolerance
                           : sizeof(detail::RealOf<Value>) == 8 ? 1e-8
                                                                : 1e-4;
  const CsrMatrix<Value> on_device = to_device(a, values_for<Value>(a));
  const System<Value> system{on_device, right_hand_side(trial, on_device),
                             KrylovVectors<Value>(a.rows, is_cg),
                             KrylovGoal{tolerance, arguments.iterations}};

  // One race for each method, so that only its contenders take memory.
  Result result = trial.describe(sizeof(Value));
  const bool has_multigrid = is_cg && suits_cg && std::is_same_v<Value, double> &&
                             arguments.index_bytes == 4 && arguments.block == 0;
  for (const Method& method : methods_of(arguments, is_cg, has_multigrid)) {
    std::vector<Contender> contenders;
    if (method.name != "multigrid") {
      if (arguments.wants("native")) add_spalier(system, method, arguments, contenders);
      if constexpr (has_peers<Value>)
        add_solvers_of_peers(system, a, method, arguments, contenders);
    } else if (!has_multigrid) {
      trial.refuse(
          "multigrid needs CG on a symmetric matrix, in double, with 32-bit indices and without "
          "--block");
    } else if constexpr (std::is_same_v<Value, double>) {
      add_multigrid(system, arguments, contenders);
    }
    for (const Measurement& m : race(arguments.repeats, contenders))
      result.measurements.push_back(m);
  }
  if (result.measurements.empty()) trial.refuse("no library of --backend has these methods");
  while (trial.state.KeepRunning()) trial.state.SetIterationTime(result.measurements[0].seconds);
  result.note = std::string(is_cg ? "CG" : "BiCGStab") + " to " + scientific(tolerance);
  if (is_cg && !suits_cg) result.note += ", although A is not Hermitian with a positive diagonal";
  result.facts = {{"is_cg", is_cg ? 1 : 0}, {"tolerance", tolerance}};
  return result;
}

Operation solver_operation() {
  Operation operation;
  operation.name = "solve";
  operation.summary =
      "Solves a system with each preconditioner, and shows which is fastest. The right-hand side "
      "is A times a vector of ones with noise.";
  Option values = values_option();
  values.default_value = "file";
  operation.options = {
      op_option("The solver. auto takes CG for a Hermitian matrix with a positive diagonal.",
                "auto", {"auto", "cg", "bicgstab"}),
      method_option(),
      {"--tolerance", "T",
       "The residual to reach, relative to b. By default it is 1e-8, or 1e-4 in single precision."},
      {"--iterations", "N", "The most iterations of a solve.", "2000"},
      values,
      {"--narrow", "",
       "Also solve with each preconditioner stored in float. Multigrid is then also told of the "
       "symmetry."}};
  for (const Option& option : factor_options()) operation.options.push_back(option);
  operation.repeats = 3;
  operation.takes_repeated_matrices = false;
  operation.has_blocks_in_any_case = true;
  operation.table = solver_table;
  operation.legend = solver_legend;
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_solver<Value>;
  SPALIER_BENCH_SOLVER_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration solver_registration(solver_operation);

}  // namespace

template <class Value>
Runner solver_runner(const System<Value>& system, const KrylovCalls& calls,
                     const std::string& description, double bytes) {
  const auto outcome = std::make_shared<KrylovOutcome>();
  Runner runner{
      [=] { *outcome = Krylov<Value>::solve(system.vectors, calls, system.b, system.goal); },
      description, bytes};
  runner.convergence = [system, outcome] {
    const int iterations = outcome->iterations;
    if (outcome->has_broken_down && !outcome->has_converged) {
      throw Unsuited(system.vectors.is_cg
                         ? detail::join("A or the preconditioner is not definite, as iteration ",
                                        iterations + 1, " shows; try --op=bicgstab")
                         : detail::join("BiCGStab breaks down in iteration ", iterations));
    }
    // The residual that an iteration carries drifts a little from the true one.
    const double residual = true_residual(system);
    if (!outcome->has_converged || !(residual <= 10 * system.goal.tolerance)) {
      throw Unsuited(detail::join("the residual is still ", scientific(residual), " after ",
                                  iterations, " iterations"));
    }
    return Convergence{iterations, residual};
  };
  return runner;
}

#define INSTANTIATE(Value)                                                                    \
  template Runner solver_runner(const System<Value>&, const KrylovCalls&, const std::string&, \
                                double);
SPALIER_BENCH_SOLVER_TYPES(INSTANTIATE)
#undef INSTANTIATE

}  // namespace spalier::bench
