// SpGEMM: a square, or the Galerkin product R (A P). A timed call frees its last result, and
// allocates the next and its workspace, in every library alike.
#include "driver/generators.hpp"
#include "driver/operands.hpp"
#include "driver/rounding.hpp"
#include "driver/trial.hpp"
#include "spgemm/runners.hpp"

#include <spalier/ops/spgemm/algorithms.hpp>

#include <limits>

namespace spalier::bench {
namespace {

template <class Value>
Factors<Value> factors_of(const Trial& trial) {
  const Pattern& a = trial.pattern;
  std::vector<Value> values = values_for<Value>(a);
  Factors<Value> factors{to_device(a, values)};
  if (trial.one.op == "galerkin") {
    trial.need_square();
    const Pattern p = a.prolongator ? *a.prolongator : smoothed_aggregation(a);
    values = random_values<Value>(p.nnz());
    factors.push_back(to_device(p, values));
    const Pattern r = transpose_with(p, values);
    factors.insert(factors.begin(), to_device(r, values));
  } else if (trial.second_factor != nullptr) {
    const Pattern& b = *trial.second_factor;
    if (b.rows != a.cols)
      throw std::runtime_error(detail::join(trial.arguments.second_factor->name, " has ", b.rows,
                                            " rows (expected ", a.cols, ")"));
    factors.push_back(to_device(b, values_for<Value>(b)));
  } else if (a.rows == a.cols) {
    factors.push_back(factors[0]);
  } else {
    const Pattern flipped = transpose_with(a, values);
    factors.push_back(to_device(flipped, values));
  }
  return factors;
}

/// A matrix times a vector, and the same on magnitudes, which bounds the rounding.
template <class Value>
struct Probe {
  Kokkos::View<Value*> values;
  Kokkos::View<double*> sizes;
};

/// Also counts the entries that are out of order, or zero where none may be.
template <class Value>
struct ProbeRow {
  typename CsrMatrix<Value>::OffsetsView offsets;
  typename CsrMatrix<Value>::IndicesView indices;
  Kokkos::View<Value*> values;
  Probe<Value> x;
  Probe<Value> y;
  bool may_be_zero;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& faults) const {
    Value sum = 0;
    double size = 0;
    for (int k = offsets(row); k < offsets(row + 1); ++k) {
      if (indices(k) < 0 || indices(k) >= x.values.extent_int(0) ||
          (!may_be_zero && values(k) == Value(0)) ||
          (k > offsets(row) && indices(k) <= indices(k - 1))) {
        ++faults;
        break;
      }
      sum += values(k) * x.values(indices(k));
      size += magnitude(values(k)) * x.sizes(indices(k));
    }
    y.values(row) = sum;
    y.sizes(row) = size;
  }
};

template <class Value>
struct CompareRow {
  Probe<Value> found;
  Probe<Value> expected;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& faults) const {
    const double slack = 450 * (epsilon<Value> * expected.sizes(row) + least_normal<Value>);
    if (!(magnitude(found.values(row) - expected.values(row)) <= slack)) ++faults;
  }
};

template <class Count>
void expect_none(std::int64_t rows, const Count& count, const char* fault) {
  std::int64_t faults = 0;
  Kokkos::parallel_reduce("bench::probe", detail::Range<Exec>(Exec(), 0, rows), count, faults);
  if (faults > 0) throw std::runtime_error(detail::join(faults, " rows of the result ", fault));
}

template <class Value>
Probe<Value> times(const CsrMatrix<Value>& a, const Probe<Value>& x, bool may_be_zero) {
  Probe<Value> y{new_array<Value>(a.rows()), new_array<double>(a.rows())};
  expect_none(a.rows(), ProbeRow<Value>{a.offsets(), a.indices(), a.values(), x, y, may_be_zero},
              "are unsorted or store a zero");
  return y;
}

template <class Value>
double bytes_of(const CsrMatrix<Value>& a, int index_bytes) {
  return static_cast<double>(a.nnz() * sizeof(Value) + (a.nnz() + a.rows() + 1) * index_bytes);
}

struct CountProducts {
  const int* a_indices;
  const int* b_offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& count) const {
    count += b_offsets[a_indices[k] + 1] - b_offsets[a_indices[k]];
  }
};

template <class Value>
double products_of(const CsrMatrix<Value>& a, const CsrMatrix<Value>& b) {
  std::int64_t count = 0;
  Kokkos::parallel_reduce("bench::products", detail::Range<Exec>(Exec(), 0, a.nnz()),
                          CountProducts{a.indices().data(), b.offsets().data()}, count);
  return static_cast<double>(count);
}

template <class Value>
Result benchmark_spgemm(const Trial& trial) {
  const Factors<Value> factors = factors_of<Value>(trial);
  const Options options = native_options(trial.arguments.algorithm);
  std::vector<Multiplier<Value>> ways;
  if constexpr (has_peers<Value> && SPALIER_BENCH_CUSPARSE != 0) add_cusparse(ways);
  if constexpr (has_peers<Value> && detail::is_cpu<Exec> && SPALIER_BENCH_KOKKOS_KERNELS != 0)
    add_kokkos_kernels(ways);
  if constexpr (has_peers<Value> && SPALIER_BENCH_MKL != 0) add_mkl(ways);

  const auto result = std::make_shared<SpgemmResult<Value>>();
  std::vector<Contender> contenders = with_index_type<Value>(trial.arguments, [&](auto index) {
    return native_products<decltype(index)>(factors, options, result);
  });
  for (const Multiplier<Value>& way : ways)
    contenders.push_back(whole_product(way, factors, result, result));

  const std::vector<Value> drawn = random_values<Value>(factors.back().cols());
  std::vector<double> sizes(drawn.size());
  for (std::size_t i = 0; i < drawn.size(); ++i) sizes[i] = magnitude(drawn[i]);
  const Probe<Value> x{to_device(drawn), to_device(sizes)};
  // No sum of random terms in double precision is zero, so such an entry is none of the product's.
  const bool may_be_zero = !trial.pattern.values.empty() || sizeof(detail::RealOf<Value>) == 4;
  Probe<Value> expected = x;
  for (std::size_t k = factors.size(); k-- > 0;)
    expected = times(factors[k], expected, may_be_zero);
  const auto bounds = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), expected.sizes);
  for (std::size_t row = 0; row < bounds.size(); ++row) {
    if (!(bounds(row) <= std::numeric_limits<detail::RealOf<Value>>::max()))
      trial.refuse(
          detail::join("row ", row + 1, " of the product may overflow; try --values=random"));
  }
  double result_bytes = 0;
  std::int64_t entries = 0;
  Result timed = trial.run(sizeof(Value), contenders, [&](const std::function<void()>& run) {
    run();
    const CsrMatrix<Value>& c = result->matrix;
    if (c.rows() != factors[0].rows() || c.cols() != factors.back().cols())
      throw std::runtime_error("wrong shape");
    expect_none(c.rows(), CompareRow<Value>{times(c, x, may_be_zero), expected}, "are wrong");
    result_bytes = bytes_of(c, trial.arguments.index_bytes);
    entries = c.nnz();
  });

  timed.result_entries = static_cast<double>(entries);
  constexpr int flops_each = detail::is_complex<Value> ? 8 : 2;
  timed.flops = flops_each * products_of(factors[factors.size() - 2], factors.back());
  if (factors.size() > 2)
    timed.flops += flops_each * products_of(factors[0], spgemm(Exec(), 1, factors[1], factors[2]));
  timed.csr_bytes = result_bytes;
  for (const CsrMatrix<Value>& factor : factors)
    timed.csr_bytes += bytes_of(factor, timed.index_bytes);
  timed.floor_bytes = timed.csr_bytes;
  return timed;
}

Operation spgemm_operation() {
  Operation operation;
  operation.name = "spgemm";
  operation.summary =
      "Times a product of sparse matrices. Its memory is the peak workspace, over the size of the "
      "factors and the result.";
  operation.options = {
      op_option("A square is A A, or A times its transpose if A is not square. A Galerkin product "
                "is R (A P), where P is a smoothed aggregation of A, and R its transpose.",
                "square", {"square", "galerkin"}),
      {"--times", "MATRIX", "Multiply each matrix by this one, in the place of --op."},
      values_option(),
      algorithm_option("calls")};
  operation.algorithms = &detail::spgemm::operation;
  operation.squares_matrices = true;
#define ADD(Value) operation.benchmarks[type_name<Value>] = benchmark_spgemm<Value>;
  SPALIER_BENCH_SPGEMM_TYPES(ADD)
#undef ADD
  return operation;
}

const Registration spgemm_registration(spgemm_operation);

}  // namespace
}  // namespace spalier::bench
