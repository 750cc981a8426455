// The multigrid of example/hierarchy.hpp on cuSPARSE. It does the sparse products, the transposes
// and every SpMV. What it has no call for is the example's own code: the aggregation, the dense
// inverse, and the vector work of the smoother and of its estimate, with one kernel for each step.
//
// An untimed first set-up tries each algorithm for every product, and each format for every SpMV.
#include "driver/libraries/cusparse.hpp"
#include "../../example/hierarchy.hpp"
#include "driver/race.hpp"
#include "solver/operands.hpp"
#include "spgemm/operands.hpp"

namespace spalier::bench {
namespace {

using multigrid::Matrix;
using multigrid::Vector;

/// The fastest way at each of a set-up's choices, in their order.
class Choices {
 public:
  void rewind() { next_ = 0; }

  /// set_up(way) gives the call that is timed, the first time that this choice is met.
  int fastest(int ways, const std::function<std::function<void()>(int way)>& set_up) {
    if (next_ == picked_.size()) {
      std::vector<Contender> all;
      for (int way = 0; way < ways; ++way)
        all.push_back({"", "", [&set_up, way] { return Runner{set_up(way)}; }});
      constexpr int outweighs_set_up = 1'000'000;
      picked_.push_back(static_cast<int>(&cheapest(all, outweighs_set_up) - all.data()));
    }
    return picked_[next_++];
  }

 private:
  std::vector<int> picked_;
  std::size_t next_ = 0;
};

/// y = alpha A x + beta y.
using Multiply = std::function<void(double alpha, const double* x, double beta, double* y)>;

/// The ways are CSR's two algorithms, and sliced ELL.
Multiply multiplier(const Handle& handle, const Matrix& a, int way, const Vector& some_x,
                    const Vector& some_y) {
  if (a.nnz() == 0) {
    return [rows = a.rows()](double, const double*, double beta, double* y) {
      if (beta == 0) detail::fill_with_zeros(Exec(), y, rows);
    };
  }
  SparseDescriptor matrix = describe_sparse(a);
  cusparseSpMVAlg_t algorithm = way == 0 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
  std::shared_ptr<void> arrays = std::make_shared<Matrix>(a);
#if CUSPARSE_VERSION >= 12102
  if (way == 2) {
    const SlicedEll<double> sliced = to_sliced_ell(a, 32, most_useful_slots(a.nnz()));
    matrix = describe_sparse(a, sliced);
    algorithm = CUSPARSE_SPMV_SELL_ALG1;
    arrays = std::make_shared<SlicedEll<double>>(sliced);
  }
#endif
  const auto of_x = describe_dense(some_x.data(), a.cols());
  const auto of_y = describe_dense(some_y.data(), a.rows());
  const auto call = [=](auto function, double alpha, double beta, auto last) {
    check(function(handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix.get(), of_x.get(),
                   &beta, of_y.get(), CUDA_R_64F, algorithm, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, 1, 1, &bytes);
  const detail::Array<char> buffer = new_buffer(bytes);
#if CUSPARSE_VERSION >= 12300
  call(cusparseSpMV_preprocess, 1, 1, buffer.data());
#endif
  return [call, arrays, buffer, of_x, of_y](double alpha, const double* x, double beta, double* y) {
    check(cusparseDnVecSetValues(of_x.get(), const_cast<double*>(x)));
    check(cusparseDnVecSetValues(of_y.get(), y));
    call(cusparseSpMV, alpha, beta, buffer.data());
  };
}

/// Writes D⁻¹, and finds Gershgorin's bound for D⁻¹A.
struct InvertAndBound {
  const int* offsets;
  const double* values;
  const double* d;
  double* inverse;

  KOKKOS_FUNCTION void operator()(std::int64_t row, double& bound) const {
    double sum = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) sum += ::fabs(values[k]);
    inverse[row] = 1 / d[row];
    bound = detail::max(bound, sum / d[row]);
  }
};

/// A step of Chebyshev, in which null stands for zeros. With `starts_residual` it leaves b in the
/// place of the product.
struct ChebyshevStep {
  detail::StepWeights step;
  const double* inverse;
  const double* b;
  double* product;
  const double* now;
  const double* previous;
  double* next;
  bool starts_residual;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const double x = now != nullptr ? now[row] : 0;
    const double given = b[row];
    next[row] = x + step.residual * inverse[row] * (given - (now != nullptr ? product[row] : 0)) +
                step.momentum * (x - (previous != nullptr ? previous[row] : 0));
    if (starts_residual) product[row] = given;
  }
};

class VendorHierarchy {
 public:
  /// `formats` is 2 for CSR alone, and 3 with sliced ELL.
  VendorHierarchy(const Handle& handle, const std::vector<Multiplier<double>>& multipliers,
                  Choices& choices, int formats, Matrix a) {
    const Exec exec;
    choices.rewind();
    const auto product = [&](const Matrix& left, const Matrix& right) {
      if (left.nnz() == 0 || right.nnz() == 0) return spgemm(exec, 1, left, right);
      const int way = choices.fastest(static_cast<int>(multipliers.size()), [&](int tried) {
        return [&, tried] { multipliers[tried].multiply(left, right, true); };
      });
      return multipliers[way].multiply(left, right, true).matrix;
    };
    const auto prepared = [&](const Matrix& m, const Vector& x, const Vector& y) {
      const int way = choices.fastest(formats, [&](int tried) {
        return [&, multiply = multiplier(handle, m, tried, x, y)] {
          multiply(1, x.data(), 0, y.data());
        };
      });
      return multiplier(handle, m, way, x, y);
    };
    while (levels_.empty() || a.rows() > multigrid::most_coarsest_rows) {
      Level level;
      const Vector d = multigrid::positive_diagonal(exec, a);
      for (Vector* vector : {&level.inverse, &level.r, &level.other})
        *vector = new_array<double>(a.rows());
      level.a = prepared(a, d, level.r);
      const double largest = set_up_smoother(a, d, level);

      const Matrix t =
          multigrid::tentative_prolongator(exec, a, d, multigrid::threshold_on(levels_.size()));
      const Matrix p = product(a, t);
      multigrid::smooth_prolongator(exec, t, d, largest, p);
      const Matrix r = p.nnz() == 0 ? to_csr(exec, transposed(p)) : transpose(handle.get(), p);
      a = product(r, product(a, p));

      level.coarse_b = new_array<double>(a.rows());
      level.coarse_x = new_array<double>(a.rows());
      level.to_coarse = prepared(r, d, level.coarse_b);
      level.to_fine = prepared(p, level.coarse_b, level.r);
      levels_.push_back(level);
    }
    inverse_ = multigrid::dense_inverse(exec, a);
  }

  void multiply(const Vector& x, const Vector& y) const { levels_[0].a(1, x.data(), 0, y.data()); }

  void precondition(const Vector& b, const Vector& x, std::size_t k = 0) const {
    if (k == levels_.size()) return multigrid::apply_inverse(Exec(), inverse_, b, x);
    const Level& level = levels_[k];
    smooth(level, b, x, /*from_zero=*/true);
    level.a(-1, x.data(), 1, level.r.data());
    level.to_coarse(1, level.r.data(), 0, level.coarse_b.data());
    precondition(level.coarse_b, level.coarse_x, k + 1);
    level.to_fine(1, level.coarse_x.data(), 1, x.data());
    smooth(level, b, x, /*from_zero=*/false);
  }

 private:
  struct Level {
    Multiply a, to_coarse, to_fine;
    std::vector<detail::StepWeights> weights;
    Vector inverse, r, other, coarse_b, coarse_x;
  };

  /// Returns the largest eigenvalue, as Spalier's method estimates it.
  static double set_up_smoother(const Matrix& a, const Vector& d, Level& level) {
    const Exec exec;
    const std::int64_t rows = a.rows();
    const double bound = detail::reduce<Kokkos::Max, double>(
        "bench::bound", exec, rows,
        InvertAndBound{a.offsets().data(), a.values().data(), d.data(), level.inverse.data()});
    const Vector third("bench::lanczos", rows);
    const double largest = detail::smooth::estimate_largest(
        exec, rows,
        detail::smooth::LanczosVectors<double>{level.inverse.data(), third.data(), level.r.data(),
                                               level.other.data(), 0, 0},
        bound, {}, [&](const double* x, double* y) { level.a(-1, x, 0, y); });
    level.weights = detail::recipe_of(multigrid::smoother).weights(largest);
    return largest;
  }

  /// The iterates take turns, and the last is x. From zero, `r` is left equal to b.
  static void smooth(const Level& level, const Vector& b, const Vector& x, bool from_zero) {
    static_assert(multigrid::smoother.degree % 2 == 0);
    const double* now = from_zero ? nullptr : x.data();
    const double* previous = nullptr;
    for (int step = 0; step < multigrid::smoother.degree; ++step) {
      double* const next = step % 2 == 0 ? level.other.data() : x.data();
      if (now != nullptr) level.a(1, now, 0, level.r.data());
      detail::for_each(
          "bench::step", Exec(), detail::extent_of(x),
          ChebyshevStep{level.weights[step], level.inverse.data(), b.data(), level.r.data(), now,
                        previous, next, from_zero && step + 1 == multigrid::smoother.degree});
      previous = std::exchange(now, next);
    }
  }

  std::vector<Level> levels_;
  multigrid::Dense inverse_;
};

}  // namespace

void add_cusparse_multigrid(const System<double>& system, std::vector<Contender>& contenders) {
  const Handle handle = new_handle();
  std::vector<Multiplier<double>> multipliers;
  add_cusparse(multipliers);
  // Sliced ELL speeds the solve up, and its conversions slow the set-up down.
  for (const int formats : {3, 2}) {
    const auto choices = std::make_shared<Choices>();
    const auto set_up = [=] {
      const auto m =
          std::make_shared<VendorHierarchy>(handle, multipliers, *choices, formats, system.a);
      const KrylovVectors<double>& w = system.vectors;
      return solver_runner(
          system,
          {[m, w] { m->precondition(w.m_in, w.m_out); }, [m, w] { m->multiply(w.a_in, w.a_out); }},
          "", 0);
    };
    try {
      set_up();
    } catch (const std::exception&) {
      // The race meets the same failure, and reports it.
    }
    contenders.push_back({"vendor", formats == 3 ? "multigrid" : "csr-multigrid", set_up});
  }
}

}  // namespace spalier::bench
