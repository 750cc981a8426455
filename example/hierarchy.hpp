// A smoothed aggregation hierarchy on the device, and its V-cycle.
//
// Its products are planned, so a matrix with new values and the same pattern repeats only their
// numeric phases, and keeps the aggregates.
#pragma once

#include "dense_inverse.hpp"

#include <spalier/prepare.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spgemm.hpp>
#include <spalier/spmv.hpp>

#include <vector>

namespace multigrid {

constexpr sp::Chebyshev smoother{/*degree=*/2, /*ratio=*/8};
constexpr int most_coarsest_rows = 300;

/// The least strength of an entry that aggregation follows. Coarse rows have more and smaller ones.
constexpr double threshold_on(std::size_t level) { return 0.02 / static_cast<double>(level + 1); }

/// A product that is planned when it is first asked for.
class PlannedProduct {
 public:
  const Matrix& of(const Exec& exec, const Matrix& A, const Matrix& B) {
    if (plan_.empty()) {
      plan_ = sp::spgemm_symbolic(exec, A, B);
      result_ = plan_.make_result(exec);
    }
    sp::spgemm_numeric(exec, plan_, 1, A, B, result_);
    return result_;
  }

 private:
  sp::SpgemmPlan<double> plan_;
  Matrix result_;
};

/// Precision is that in which the cycle reads its matrices. Its vectors stay double.
template <class Precision>
class Hierarchy {
 public:
  /// A is symmetric and positive definite. With `keeps_half`, the finest smoother is told so, and
  /// may store one triangle. Throws std::domain_error if A proves not to be definite.
  Hierarchy(const Exec& exec, const Matrix& A, bool keeps_half = false) : keeps_half_(keeps_half) {
    update_values(exec, A);
  }

  /// A has the pattern of the first matrix.
  void update_values(const Exec& exec, Matrix A) {
    for (std::size_t k = 0; k == 0 || A.rows() > most_coarsest_rows; ++k) {
      const bool is_new = k == levels_.size();
      if (is_new) levels_.emplace_back();
      Level& level = levels_[k];
      const Vector d = positive_diagonal(exec, A);
      if (!is_new) {
        level.M.update_values(exec, A);
      } else if (keeps_half_ && k == 0) {
        level.M = sp::prepare<Precision>(exec, sp::symmetric(sp::lower(A)), smoother);
      } else {
        level.M = sp::prepare<Precision>(exec, A, smoother);
      }

      if (is_new) level.T = tentative_prolongator(exec, A, d, threshold_on(k));
      const Matrix P = level.AT.of(exec, A, level.T);
      smooth_prolongator(exec, level.T, d, level.M.largest_eigenvalue(), P);
      const Matrix R = sp::to_csr(exec, sp::transposed(P));
      A = level.RAP.of(exec, R, level.AP.of(exec, A, P));

      if (is_new) {
        level.P = sp::prepare<Precision>(exec, P);
        level.R = sp::prepare<Precision>(exec, R);
        level.r = uninitialised<double>("r", P.rows());
        level.coarse_b = uninitialised<double>("b", P.cols());
        level.coarse_x = uninitialised<double>("x", P.cols());
      } else {
        level.P.update_values(exec, P);
        level.R.update_values(exec, R);
      }
    }
    inverse_ = dense_inverse(exec, A);
  }

  /// x = M⁻¹ b, by one V-cycle. It only enqueues.
  void precondition(const Exec& exec, const Vector& b, const Vector& x) const {
    const auto b_of = [&](std::size_t k) { return k == 0 ? b : levels_[k - 1].coarse_b; };
    const auto x_of = [&](std::size_t k) { return k == 0 ? x : levels_[k - 1].coarse_x; };
    const std::size_t coarsest = levels_.size();
    for (std::size_t k = 0; k < coarsest; ++k) {
      sp::precondition(exec, levels_[k].M, b_of(k), x_of(k), levels_[k].r);
      sp::spmv(exec, 1, levels_[k].R, levels_[k].r, 0, b_of(k + 1));
    }
    apply_inverse(exec, inverse_, b_of(coarsest), x_of(coarsest));
    for (std::size_t k = coarsest; k-- > 0;) {
      sp::spmv(exec, 1, levels_[k].P, x_of(k + 1), 1, x_of(k));
      sp::smooth(exec, levels_[k].M, b_of(k), x_of(k));
    }
  }

  /// The finest matrix, as its smoother stores it.
  const sp::PreparedMatrix<Precision>& matrix() const { return levels_[0].M.matrix(); }

  /// The rows of each level, such as "4096 > 378 > 12 rows".
  std::string describe() const {
    std::string text;
    for (const Level& level : levels_) text += std::to_string(level.T.rows()) + " > ";
    return text + std::to_string(inverse_.extent(0)) + " rows";
  }

 private:
  struct Level {
    sp::Preconditioner<Precision> M;
    Matrix T;  ///< the tentative prolongator
    PlannedProduct AT, AP, RAP;
    sp::PreparedMatrix<Precision> P, R;
    Vector r, coarse_b, coarse_x;
  };

  bool keeps_half_;
  std::vector<Level> levels_;
  Dense inverse_;
};

}  // namespace multigrid
