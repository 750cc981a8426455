// SpGEMM: a square, or the Galerkin product R (A P). A timed call frees its last result, and
// allocates the next and its workspace, in every library alike.
#include "benchmarks.hpp"
#include "contenders/spalier.hpp"
#include "generators.hpp"
#include "operands.hpp"
#include "peak_memory.hpp"
#include "sparse_products.hpp"

#include <spalier/spgemm.hpp>

namespace spalier::bench {
namespace {

/// They are multiplied from the last to the first.
using Factors = std::vector<CsrMatrix<double>>;

Factors factors_of(const Trial& trial) {
  const Pattern& a = trial.pattern;
  std::vector<double> values = random_values<double>(a.nnz());
  Factors factors{to_device(a, values)};
  if (trial.one.op == "galerkin") {
    trial.need_square();
    const Pattern p = smoothed_aggregation(a);
    values = random_values<double>(p.nnz());
    factors.push_back(to_device(p, values));
    const Pattern r = transpose_with(p, values);
    factors.insert(factors.begin(), to_device(r, values));
  } else if (const std::optional<Problem>& second = trial.arguments.second_factor) {
    const Pattern b = second->make();
    if (b.rows != a.cols)
      throw std::runtime_error(
          detail::join(second->name, " has ", b.rows, " rows (expected ", a.cols, ")"));
    factors.push_back(to_device(b, random_values<double>(b.nnz())));
  } else if (a.rows == a.cols) {
    factors.push_back(factors[0]);
  } else {
    const Pattern flipped = transpose_with(a, values);
    factors.push_back(to_device(flipped, values));
  }
  return factors;
}

/// A matrix times a vector, and the same on magnitudes, which bounds the rounding.
struct Probe {
  Kokkos::View<double*> values;
  Kokkos::View<double*> sizes;
};

/// Also counts the entries that are out of order or zero. No sum of random terms is zero, so such
/// an entry is none of the product's.
struct ProbeRow {
  CsrMatrix<double>::OffsetsView offsets;
  CsrMatrix<double>::IndicesView indices;
  Kokkos::View<double*> values;
  Probe x;
  Probe y;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& faults) const {
    double sum = 0;
    double size = 0;
    for (int k = offsets(row); k < offsets(row + 1); ++k) {
      if (indices(k) < 0 || indices(k) >= x.values.extent_int(0) || values(k) == 0 ||
          (k > offsets(row) && indices(k) <= indices(k - 1))) {
        ++faults;
        break;
      }
      sum += values(k) * x.values(indices(k));
      size += std::fabs(values(k) * x.sizes(indices(k)));
    }
    y.values(row) = sum;
    y.sizes(row) = size;
  }
};

struct CompareRow {
  Probe found;
  Probe expected;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& faults) const {
    if (!(std::fabs(found.values(row) - expected.values(row)) <= 1e-13 * expected.sizes(row)))
      ++faults;
  }
};

template <class Count>
void expect_none(std::int64_t rows, const Count& count, const char* fault) {
  std::int64_t faults = 0;
  Kokkos::parallel_reduce("bench::probe", detail::Range<Exec>(Exec(), 0, rows), count, faults);
  if (faults > 0) throw std::runtime_error(detail::join(faults, " rows of the result ", fault));
}

Probe times(const CsrMatrix<double>& a, const Probe& x) {
  Probe y{new_array<double>(a.rows()), new_array<double>(a.rows())};
  expect_none(a.rows(), ProbeRow{a.offsets(), a.indices(), a.values(), x, y},
              "are unsorted or store a zero");
  return y;
}

double bytes_of(const CsrMatrix<double>& a) {
  return static_cast<double>(a.nnz() * (sizeof(double) + sizeof(int)) +
                             (a.rows() + 1) * sizeof(int));
}

struct CountProducts {
  const int* a_indices;
  const int* b_offsets;

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& count) const {
    count += b_offsets[a_indices[k] + 1] - b_offsets[a_indices[k]];
  }
};

double products_of(const CsrMatrix<double>& a, const CsrMatrix<double>& b) {
  std::int64_t count = 0;
  Kokkos::parallel_reduce("bench::products", detail::Range<Exec>(Exec(), 0, a.nnz()),
                          CountProducts{a.indices().data(), b.offsets().data()}, count);
  return static_cast<double>(count);
}

Runner whole_product(const Multiplier& way, const Factors& factors, SparseResult& result) {
  const auto run = [way, &factors, &result] {
    result = {};
    result = {factors.back()};
    for (std::size_t k = factors.size() - 1; k-- > 0;)
      result = way.multiply(factors[k], result.matrix, k == 0);
  };
  const auto workspace = std::make_shared<double>();
  const auto run_for_check = [run, workspace, &result] {
    result = {};
    *workspace = workspace_of(run);
  };
  return {run, way.name, 0, {}, [workspace] { return *workspace; }, run_for_check};
}

/// The symbolic phases are the set-up.
Runner numeric_product(const Options& options, const Factors& factors, SparseResult& result) {
  const auto plans = std::make_shared<std::vector<SpgemmPlan<double>>>();
  Factors steps{factors.back()};
  double bytes = 0;
  for (std::size_t k = factors.size() - 1; k-- > 0;) {
    plans->push_back(spgemm_symbolic(Exec(), factors[k], steps.back(), options));
    steps.push_back(plans->back().make_result(Exec()));
    bytes += static_cast<double>(plans->back().bytes());
  }
  const auto run = [=, &factors] {
    for (std::size_t k = 0; k < plans->size(); ++k)
      spgemm_numeric(Exec(), (*plans)[k], 1, factors[plans->size() - 1 - k], steps[k], steps[k + 1],
                     options);
  };
  const auto run_for_check = [run, c = steps.back(), &result] {
    run();
    result = {c};
  };
  return {run, "", bytes, {}, {}, run_for_check};
}

}  // namespace

Result benchmark_spgemm(const Trial& trial) {
  const Factors factors = factors_of(trial);
  const Options options = native_options(trial.arguments.algorithm);
  std::vector<Multiplier> ways{
      {"native", "", [&](const CsrMatrix<double>& a, const CsrMatrix<double>& b, bool) {
         return SparseResult{spgemm(Exec(), 1, a, b, options)};
       }}};
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(ways);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS_SPGEMM != 0) add_kokkos_kernels(ways);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(ways);

  SparseResult result;
  std::vector<Contender> contenders;
  contenders.reserve(ways.size() + 1);
  for (const Multiplier& way : ways)
    contenders.push_back(
        {way.library, "whole", [&] { return whole_product(way, factors, result); }, way.name});
  contenders.insert(contenders.begin() + 1, {"native", "numeric", [&] {
                                               return numeric_product(options, factors, result);
                                             }});

  const Kokkos::View<double*> drawn = to_device(random_values<double>(factors.back().cols()));
  const Probe x{drawn, drawn};
  Probe expected = x;
  for (std::size_t k = factors.size(); k-- > 0;) expected = times(factors[k], expected);
  double result_bytes = 0;
  std::int64_t entries = 0;
  Result timed = trial.run(sizeof(double), contenders, [&](const std::function<void()>& run) {
    run();
    const CsrMatrix<double>& c = result.matrix;
    if (c.rows() != factors[0].rows() || c.cols() != factors.back().cols())
      throw std::runtime_error("wrong shape");
    expect_none(c.rows(), CompareRow{times(c, x), expected}, "are wrong");
    result_bytes = bytes_of(c);
    entries = c.nnz();
  });

  timed.result_entries = static_cast<double>(entries);
  timed.flops = 2 * products_of(factors[factors.size() - 2], factors.back());
  if (factors.size() > 2)
    timed.flops += 2 * products_of(factors[0], spgemm(Exec(), 1, factors[1], factors[2]));
  timed.csr_bytes = result_bytes;
  for (const CsrMatrix<double>& factor : factors) timed.csr_bytes += bytes_of(factor);
  timed.floor_bytes = timed.csr_bytes;
  return timed;
}

}  // namespace spalier::bench
