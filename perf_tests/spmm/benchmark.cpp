#include "driver/by_column.hpp"
#include "driver/dense_operands.hpp"
#include "driver/dense_trial.hpp"
#include "driver/expected.hpp"
#include "driver/in_format.hpp"
#include "driver/mirror.hpp"
#include "spmm/operands.hpp"
#include "spmv/operands.hpp"

#include <spalier/ops/prepared/algorithms.hpp>

namespace spalier::bench {
namespace {

/// One thread sums one element of C.
template <class Value>
struct SpmmReference {
  struct Terms {
    const int* indices;
    const Value* values;
    const Value* column;
    std::int64_t stride;

    KOKKOS_FUNCTION Value left(int k) const { return values[k]; }
    KOKKOS_FUNCTION Value right(int k) const { return column[indices[k] * stride]; }
  };

  const int* offsets;
  const int* indices;
  const Value* values;
  std::int64_t values_stride;
  Dense<Value> b;
  Places c;
  std::int64_t c_stride;

  KOKKOS_FUNCTION void operator()(std::int64_t i, const Expected<Value>& expected) const {
    const std::int64_t member = i / c_stride;
    const std::int64_t place = i % c_stride;
    if (place >= c.count()) {
      expected.set_padding(i);
      return;
    }
    const std::int64_t row = c.row(place);
    expected.set_sum(i, offsets[row], offsets[row + 1],
                     Terms{indices, values + member * values_stride, &b(member, 0, c.column(place)),
                           static_cast<std::int64_t>(b.stride(1))});
  }
};

/// The peers' prepared SpMV, once for each column.
template <class Value>
void add_by_column(const MatrixProduct<Value>& product, const CsrMatrix<Value>& a,
                   const CsrMatrix<Value>& explicit_op, std::vector<Contender>& contenders) {
  const Product<Value> spmv{a,
                            explicit_op,
                            product.op,
                            vectors_like(product.b),
                            vectors_like(product.c),
                            product.a.first,
                            Mirror::none,
                            product.columns()};
  copy_columns(product.b, product.by_rows, spmv.x, true);

  std::vector<Contender> all;
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(spmv, all);
  if constexpr (SPALIER_BENCH_MKL != 0) {
    if (std::holds_alternative<CsrMatrix<Value>>(spmv.stored)) add_mkl(spmv, all);
  }
  for (const Contender& contender : all) {
    if (contender.mode == "prepared" || contender.mode == "sell")
      contenders.push_back(by_column(contender, product.c, product.by_rows, spmv.y));
  }
}

template <class Value>
void add_spmm_peers(const MatrixProduct<Value>& member, std::vector<Contender>& contenders) {
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(member, contenders);
  // The other peers are timed on CSR only. On a GPU, Kokkos Kernels competes only on a transpose.
  if (!std::holds_alternative<CsrMatrix<Value>>(member.a.first)) return;
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(member, contenders);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) {
    if (detail::is_cpu<Exec> || member.op != Op::normal) add_kokkos_kernels(member, contenders);
  }
  if constexpr (SPALIER_BENCH_EIGEN != 0) add_eigen(member, contenders);
}

template <class Value>
Result benchmark_spmm(const Trial& trial) {
  const Case& one = trial.one;
  const Op op = op_named(one.op);
  const CsrMatrix<double> numbers = numbered(trial.pattern);
  const Kokkos::View<Value*> own = trial.pattern.values.empty() && one.mirror == Mirror::none
                                       ? Kokkos::View<Value*>()
                                       : to_device(mirrored_values<Value>(trial));
  const SparseBatch<Value> a = sparse_batch(numbers, one.batch, own);
  const SparseBatch<Value> applied =
      op == Op::normal
          ? a
          : sparse_batch(to_csr(Exec(), transposed(numbers)), one.batch, own, op == Op::adjoint);
  const CsrMatrix<Value>& explicit_op = applied.csr();
  const MatrixProduct<Value> product{
      one.form == "csr" ? a : sparse_batch(in_format(trial, numbers), one.batch, own),
      op,
      random_dense<Value>(explicit_op.cols(), one, 1),
      random_dense<Value>(explicit_op.rows(), one, 2),
      one.by_rows,
      one.mirror};
  const DeviceCheck<Value> check(
      product.c.data(), span_of(product.c),
      SpmmReference<Value>{explicit_op.offsets().data(), explicit_op.indices().data(),
                           applied.values.data(), applied.stride(), product.b,
                           places_in(product.c, one.by_rows),
                           static_cast<std::int64_t>(product.c.stride(0))});

  std::vector<Contender> contenders;
  add_spalier(product, trial.arguments, contenders);
  if (one.batch == 1) {
    add_spmm_peers(product, contenders);
    if (trial.arguments.wants(detail::is_cpu<Exec> ? "mkl" : "vendor"))
      add_by_column(product, a.csr(), explicit_op, contenders);
  } else {
    if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(product, contenders);
    add_looped(product, one.batch, add_spmm_peers<Value>, contenders);
  }
  return run_dense<Value>(trial, contenders, check);
}

Operation spmm_operation() {
  Operation operation;
  operation.name = "spmm";
  operation.summary = "Times C = op(A) B, where B and C are dense.";
  operation.options = {product_op_option(),
                       format_option(),
                       block_option(),
                       columns_option("The columns of B.", "8,64"),
                       layout_option("B and C", "rows"),
                       batch_option(),
                       values_option(),
                       algorithm_option("prepared matrix, or its plain call on a batch")};
  operation.algorithms = &detail::prepared::operation;
  operation.form_option = "--format";
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_spmm<Value>;
  SPALIER_BENCH_SPMM_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration spmm_registration(spmm_operation);

}  // namespace
}  // namespace spalier::bench
