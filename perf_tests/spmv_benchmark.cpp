#include "spmv_benchmark.hpp"

#include "race.hpp"

#include <algorithm>
#include <random>

namespace spalier::bench {
namespace {

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& host) {
  Kokkos::View<T*> view("bench::array", host.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(host.data(), host.size()));
  return view;
}

template <class Value>
CsrMatrix<Value> to_device(const Pattern& a, const std::vector<Value>& values) {
  return {a.rows,     a.cols,       to_device(a.offsets), to_device(a.indices), to_device(values),
          Base::zero, Order::sorted};
}

template <class Value>
std::vector<Value> random_values(std::int64_t count) {
  std::minstd_rand random(static_cast<unsigned>(count));
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<Value> values(count);
  // The division fills a double's lower digits.
  const auto draw = [&] { return uniform(random) / 1.1; };
  for (Value& value : values) {
    value = detail::convert<Value>(draw());
    if constexpr (detail::is_complex<Value>)
      value.imag() = static_cast<detail::RealOf<Value>>(draw());
  }
  return values;
}

/// The right y, and for each row how far rounding can take a result from it.
template <class Value>
class Reference {
  using Sum = detail::SumOf<Value, double>;

 public:
  Reference(const Pattern& a, const std::vector<Value>& values, const std::vector<Value>& x)
      : y_(a.rows, Sum(0)), slack_(a.rows) {
    for (int row = 0; row < a.rows; ++row) {
      double size = 0;
      for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
        const Sum term = detail::multiply<Sum>(values[k], x[a.indices[k]]);
        y_[row] += term;
        size += magnitude(term);
      }
      constexpr double epsilon = std::numeric_limits<detail::RealOf<Value>>::epsilon();
      slack_[row] = 4 * epsilon * size * std::sqrt(a.offsets[row + 1] - a.offsets[row] + 1);
    }
  }

  void check(const std::function<void()>& multiply, const Kokkos::View<Value*>& y) const {
    // A large finite number shows a row left unwritten, without failing a peer that computes 0 y.
    Kokkos::deep_copy(y, Value(1e30F));
    multiply();
    const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
    for (std::size_t row = 0; row < y_.size(); ++row) {
      if (magnitude(detail::convert<Sum>(found(row)) - y_[row]) <= slack_[row]) continue;
      throw std::runtime_error("wrong result in row " + std::to_string(row));
    }
  }

 private:
  static double magnitude(const Sum& value) {
    return std::abs(detail::part_of(value, 0)) +
           (detail::is_complex<Sum> ? std::abs(detail::part_of(value, 1)) : 0);
  }

  std::vector<Sum> y_;
  std::vector<double> slack_;
};

template <class Value>
std::vector<Contender> contenders_for(const Product<Value>& product, const Arguments& arguments) {
  std::vector<Contender> all;
  add_spalier(product, arguments.algorithm, all);
  if constexpr (SPALIER_BENCH_CUSPARSE != 0) add_cusparse(product, all);
  if constexpr (SPALIER_BENCH_MKL != 0) add_mkl(product, all);
  if constexpr (SPALIER_BENCH_KOKKOS_KERNELS != 0) add_kokkos_kernels(product, all);
  if constexpr (SPALIER_BENCH_EIGEN != 0) add_eigen(product, all);
  const std::vector<std::string>& wanted = arguments.backends;
  const auto is_unwanted = [&](const Contender& c) {
    return !wanted.empty() && std::count(wanted.begin(), wanted.end(), c.library) == 0;
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_unwanted), all.end());
  return all;
}

template <class Value>
Result benchmark_type(benchmark::State& state, const Pattern& pattern, Op op,
                      const Arguments& arguments) {
  std::vector<Value> values = random_values<Value>(pattern.nnz());
  const CsrMatrix<Value> a = to_device(pattern, values);
  Pattern flipped;
  if (op != Op::normal) {
    std::vector<int> origins;
    flipped = transpose_of(pattern, origins);
    const std::vector<Value> source = values;
    for (std::size_t k = 0; k < origins.size(); ++k)
      values[k] = detail::conjugate_if(op == Op::adjoint, source[origins[k]]);
  }
  const Pattern& applied = op == Op::normal ? pattern : flipped;
  const std::vector<Value> x = random_values<Value>(applied.cols);
  const Reference<Value> reference(applied, values, x);
  const Product<Value> product{a, op == Op::normal ? a : to_device(applied, values), op,
                               to_device(x), Kokkos::View<Value*>("bench::y", applied.rows)};

  Result result;
  result.rows = pattern.rows;
  result.cols = pattern.cols;
  result.nnz = static_cast<double>(pattern.nnz());
  result.flops = result.nnz * (detail::is_complex<Value> ? 8 : 2);
  result.csr_bytes = result.nnz * (sizeof(Value) + sizeof(int)) + (result.rows + 1) * sizeof(int);
  result.floor_bytes = result.csr_bytes + (result.rows + result.cols) * sizeof(Value);
  result.measurements =
      race(state, contenders_for(product, arguments),
           [&](const std::function<void()>& multiply) { reference.check(multiply, product.y); });
  return result;
}

}  // namespace

Result benchmark_spmv(benchmark::State& state, const Pattern& pattern, Op op,
                      const Arguments& arguments) {
#ifdef SPALIER_BENCH_ALL_TYPES
  if (arguments.type == "float") return benchmark_type<float>(state, pattern, op, arguments);
  if (arguments.type == "complex-double")
    return benchmark_type<Kokkos::complex<double>>(state, pattern, op, arguments);
  if (arguments.type == "complex-float")
    return benchmark_type<Kokkos::complex<float>>(state, pattern, op, arguments);
#endif
  return benchmark_type<double>(state, pattern, op, arguments);
}

}  // namespace spalier::bench
