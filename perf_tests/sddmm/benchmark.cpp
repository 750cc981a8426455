#include "driver/dense_operands.hpp"
#include "driver/dense_trial.hpp"
#include "driver/expected.hpp"
#include "driver/in_format.hpp"
#include "sddmm/operands.hpp"

#include <spalier/ops/sddmm/algorithms.hpp>

namespace spalier::bench {
namespace {

/// One thread sums one slot of S, and finds its row and column in CSR. The zeros that fill up a
/// block of BSR count as padding.
template <class Value>
struct SddmmReference {
  struct Terms {
    const SddmmReference& operands;
    std::int64_t member;
    int row;
    int column;

    KOKKOS_FUNCTION Value left(int k) const { return operands.x(member, row, k); }
    KOKKOS_FUNCTION Value right(int k) const { return operands.y_transposed(member, column, k); }
  };

  const int* offsets;
  const int* indices;
  EntryNumbers numbers;
  std::int64_t stride;
  Dense<Value> x;
  Dense<Value> y_transposed;

  KOKKOS_FUNCTION void operator()(std::int64_t i, const Expected<Value>& expected) const {
    const std::int64_t entry = numbers[i % stride] - 1;
    if (entry < 0) {
      expected.set_padding(i);
    } else {
      expected.set_sum(i, 0, x.extent_int(2),
                       Terms{*this, i / stride, row_of(entry), indices[entry]});
    }
  }

  KOKKOS_FUNCTION int row_of(std::int64_t entry) const {
    int first = 0;
    for (int last = x.extent_int(1) - 1; first < last;) {
      const int middle = first + (last - first) / 2;
      if (offsets[middle + 1] > entry) {
        last = middle;
      } else {
        first = middle + 1;
      }
    }
    return first;
  }
};

template <class Value>
void add_peers([[maybe_unused]] const SampledProduct<Value>& product,
               [[maybe_unused]] std::vector<Contender>& contenders) {
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(product, contenders);
}

template <class Value>
Result benchmark_sddmm(const Trial& trial) {
  const Case& one = trial.one;
  const CsrMatrix<double> csr = numbered(trial.pattern);
  const AnyMatrix<double> stored = in_format(trial, csr);
  const SampledProduct<Value> product{random_dense<Value>(csr.rows(), one, 1),
                                      random_dense<Value>(csr.cols(), one, 2),
                                      sparse_batch<Value>(stored, one.batch), one.by_rows};
  const DeviceCheck<Value> check(
      product.s.values.data(), detail::extent_of(product.s.values),
      SddmmReference<Value>{csr.offsets().data(), csr.indices().data(), numbers_of(stored),
                            product.s.stride(), product.x, product.y_transposed});

  std::vector<Contender> contenders;
  add_spalier(product, trial.arguments, contenders);
  add_peers(product, contenders);
  if (one.batch > 1) add_looped(product, one.batch, add_peers<Value>, contenders);
  return run_dense<Value>(trial, contenders, check);
}

Operation sddmm_operation() {
  Operation operation;
  operation.name = "sddmm";
  operation.summary = "Times the entries of the dense product X Y that the matrix stores.";
  operation.options = {op_option("There is one form.", "normal", {"normal"}),
                       format_option(),
                       block_option(),
                       columns_option("The inner size of X Y.", "64"),
                       layout_option("X and the transpose of Y", "rows"),
                       batch_option(),
                       algorithm_option("call")};
  operation.algorithms = &detail::sddmm::operation;
  operation.form_option = "--format";
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_sddmm<Value>;
  SPALIER_BENCH_SDDMM_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration sddmm_registration(sddmm_operation);

}  // namespace
}  // namespace spalier::bench
