// Estimates the largest magnitude among the eigenvalues of D⁻¹A, by the Lanczos recurrence in the
// inner product that |D| weighs. There D⁻¹A is self-adjoint if A is Hermitian and D has one sign,
// and the estimate then approaches the answer from below, far sooner than the power method's.
//
// Both coefficients of each step are computed, so the recurrence holds for any matrix. The estimate
// is the norm of their tridiagonal matrix, which bounds all its Ritz values, whatever their signs.
#pragma once

#include <spalier/kernels/check/facts.hpp>
#include <spalier/ops/entrywise/magnitudes.hpp>
#include <spalier/ops/smooth/recipe.hpp>

#include <complex>

namespace spalier::detail::smooth {

/// More steps find an isolated eigenvalue among more rows, and each costs about two products.
inline constexpr int most_lanczos_steps = 20;
/// The estimate is raised by this factor, since a smoother amplifies what lies above its interval.
inline constexpr double safety_factor = 1.1;

/// A column of the tridiagonal matrix.
struct LanczosStep {
  std::complex<double> above;
  std::complex<double> diagonal;
  double below;
};

/// The 2-norm of the matrix with these columns, which has one more row.
double norm_of_steps(const std::vector<LanczosStep>& steps);

/// The passes over the vectors, which are not normalised: each is `scale` times too short.
template <class Wide>
struct LanczosVectors {
  const Wide* inverse;
  Wide* previous;
  Wide* current;
  Wide* next;
  double previous_scale;
  double scale;

  KOKKOS_FORCEINLINE_FUNCTION Wide weighted(std::int64_t row, const Wide& u, const Wide& v) const {
    const double size = entrywise::magnitude(inverse[row]);
    return size == 0 ? Wide(0) : conjugate_if(true, u) * (v / size);
  }
};

template <class Wide>
struct StartLanczos : LanczosVectors<Wide> {
  KOKKOS_FUNCTION void operator()(std::int64_t row, double& squares) const {
    const double random = static_cast<double>(Findings::mix(row, 1) >> 11U) * 0x1p-52 - 1;
    this->current[row] = random * ::sqrt(entrywise::magnitude(this->inverse[row]));
    squares += random * random;
  }
};

/// `next` holds -A current. Makes it D⁻¹A current, and adds up its parts along the other two.
template <class Wide>
struct ProjectLanczos : LanczosVectors<Wide> {
  KOKKOS_FUNCTION void operator()(std::int64_t row, Counts<4, double>& sums) const {
    const Wide image = this->next[row] * -this->scale * this->inverse[row];
    this->next[row] = image;
    const Wide above = this->weighted(row, this->previous[row] * this->previous_scale, image);
    const Wide diagonal = this->weighted(row, this->current[row] * this->scale, image);
    for (int part = 0; part < parts_in<Wide>; ++part) {
      sums[part] += part_of(above, part);
      sums[2 + part] += part_of(diagonal, part);
    }
  }
};

template <class Wide>
struct OrthogonaliseLanczos : LanczosVectors<Wide> {
  Wide above;
  Wide diagonal;

  KOKKOS_FUNCTION void operator()(std::int64_t row, double& squares) const {
    const Wide rest = this->next[row] - above * (this->previous[row] * this->previous_scale) -
                      diagonal * (this->current[row] * this->scale);
    this->next[row] = rest;
    squares += part_of(this->weighted(row, rest, rest), 0);
  }
};

/// The raised estimate, or Gershgorin's `bound` if that is less. The three vectors have an entry
/// for each column, and are zero. negative_product(x, y) enqueues y = -A x. Waits.
template <class Exec, class Wide, class Product>
double estimate_largest(const Exec& exec, std::int64_t rows, LanczosVectors<Wide> v, double bound,
                        const Product& negative_product) {
  constexpr const char* label = "spalier::smoother::lanczos";
  const auto norm_by = [&](const auto& kernel) {
    return std::sqrt(reduce<Kokkos::Sum, double>(label, exec, rows, kernel));
  };
  const auto as_wide = [](const double* parts) {
    if constexpr (is_complex<Wide>) {
      return Wide(parts[0], parts[1]);
    } else {
      return parts[0];
    }
  };
  // The eigenvalues add up to the number of rows, so the largest is at least 1.
  double largest = 1;
  double length = norm_by(StartLanczos<Wide>{v});
  std::vector<LanczosStep> steps;
  while (steps.size() < most_lanczos_steps && safety_factor * largest < bound) {
    v.previous_scale = std::exchange(v.scale, 1 / length);
    negative_product(v.current, v.next);
    const auto sums =
        reduce<Kokkos::Sum, Counts<4, double>>(label, exec, rows, ProjectLanczos<Wide>{v});
    length = norm_by(OrthogonaliseLanczos<Wide>{v, as_wide(sums.of), as_wide(sums.of + 2)});
    steps.push_back({{sums[0], sums[1]}, {sums[2], sums[3]}, length});
    const double norm = norm_of_steps(steps);
    if (!is_finite(norm)) return bound;
    largest = max(largest, norm);
    if (length <= 1e-8 * largest) break;  // the vectors span an invariant subspace
    v.next = std::exchange(v.previous, std::exchange(v.current, v.next));
  }
  return min(bound, safety_factor * largest);
}

}  // namespace spalier::detail::smooth
