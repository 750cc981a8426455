#include "driver/in_format.hpp"
#include "driver/mirror.hpp"
#include "driver/rounding.hpp"
#include "spmv/operands.hpp"

#include <spalier/ops/prepared/algorithms.hpp>

namespace spalier::bench {
namespace {

/// The right y, and for each row how far rounding can take a result from it.
template <class Value>
class SpmvReference {
  using Sum = detail::SumOf<Value, double>;

 public:
  SpmvReference(const Pattern& a, const std::vector<Value>& values, const std::vector<Value>& x)
      : y_(a.rows, Sum(0)), slack_(a.rows) {
    for_each_host_row(a.rows, [&](int row) {
      double size = 0;
      for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        const Sum term = detail::multiply<Sum>(values[k], x[a.indices[k]]);
        y_[row] += term;
        size += magnitude(term);
      }
      slack_[row] = slack_of_sum<Value>(size, a.offsets[row + 1] - a.offsets[row]);
    });
  }

  void check(const std::function<void()>& multiply, const Kokkos::View<Value*>& y) const {
    Kokkos::deep_copy(y, Value(unwritten));
    multiply();
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
    for (std::size_t row = 0; row < y_.size(); ++row) {
      if (magnitude(detail::value_cast<Sum>(found(row)) - y_[row]) <= slack_[row]) continue;
      throw std::runtime_error("wrong result in row " + std::to_string(row));
    }
  }

 private:
  std::vector<Sum> y_;
  std::vector<double> slack_;
};

template <class Value>
std::vector<Contender> contenders_for(const Product<Value>& product, const Arguments& arguments) {
  std::vector<Contender> all;
  add_spalier(product, arguments, all);
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(product, all);
  // The other peers are timed on CSR only.
  if (!std::holds_alternative<CsrMatrix<Value>>(product.stored)) return all;
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(product, all);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) add_kokkos_kernels(product, all);
  if constexpr (SPALIER_BENCH_EIGEN != 0) add_eigen(product, all);
  return all;
}

template <class Value>
Result benchmark_spmv(const Trial& trial) {
  const Pattern& pattern = trial.pattern;
  const Op op = op_named(trial.one.op);
  std::vector<Value> values = mirrored_values<Value>(trial);
  if (trial.arguments.narrow) {
    // So that both precisions hold the same matrix, and meet the same reference.
    for (Value& value : values) value = static_cast<float>(detail::part_of(value, 0));
  }
  const CsrMatrix<Value> a = to_device(pattern, values);
  Product<Value> product{a, a, op, {}, {}, in_format(trial, a), trial.one.mirror};

  Pattern flipped;
  if (op != Op::normal) {
    flipped = transpose_with(pattern, values);
    for (Value& value : values) value = detail::conjugate_if(op == Op::adjoint, value);
    product.explicit_op = to_device(flipped, values);
  }
  const Pattern& applied = op == Op::normal ? pattern : flipped;
  const std::vector<Value> x = random_values<Value>(applied.cols);
  const SpmvReference<Value> reference(applied, values, x);
  product.x = to_device(x);
  product.y = Kokkos::View<Value*>("bench::y", applied.rows);

  Result result = trial.run(
      sizeof(Value), contenders_for(product, trial.arguments),
      [&](const std::function<void()>& multiply) { reference.check(multiply, product.y); });
  result.flops = result.nnz * (detail::is_complex<Value> ? 8 : 2);
  result.floor_bytes = result.csr_bytes + (result.rows + result.cols) * sizeof(Value);
  return result;
}

Operation spmv_operation() {
  Operation operation;
  operation.name = "spmv";
  operation.summary = "Times y = op(A) x.";
  operation.options = {product_op_option(),
                       format_option(),
                       block_option(),
                       values_option(),
                       algorithm_option("prepared matrix"),
                       narrow_option()};
  operation.algorithms = &detail::prepared::operation;
  operation.form_option = "--format";
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_spmv<Value>;
  SPALIER_BENCH_SPMV_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration spmv_registration(spmv_operation);

}  // namespace
}  // namespace spalier::bench
