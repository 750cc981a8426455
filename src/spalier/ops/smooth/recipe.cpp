#include <spalier/ops/smooth/recipe.hpp>

#include <cmath>

namespace spalier::detail::smooth {

void Recipe::check(const Call& call) const {
  const auto require = [&](bool holds, const char* member, const char* range) {
    if (!holds) call.fail(ErrorCode::invalid_value, name(), "::", member, " must be ", range);
  };
  require(steps >= 1, kind == Kind::chebyshev ? "degree" : "sweeps", "1 or more");
  require(std::isfinite(damping) && damping > 0, "damping", "finite and above 0");
  require(std::isfinite(ratio) && ratio >= 1, "ratio", "finite and at least 1");
  require(largest == 0 || (std::isnormal(largest) && largest > 0), "largest",
          "finite and above 0 and not subnormal, or 0 for an estimate");
  require(fill >= 0, "fill", "0 or more");
  require(std::isfinite(shift), "shift", "finite");
}

const char* Recipe::name() const {
  constexpr const char* names[] = {"Jacobi", "Chebyshev", "GaussSeidel", "Ilu", "Ic"};
  return names[static_cast<int>(kind)];
}

std::string Recipe::describe() const {
  if (kind == Kind::chebyshev) return join("Chebyshev of degree ", steps);
  if (is_factorisation()) {
    return join(kind == Kind::ilu ? "ILU(" : "IC(", fill, ") in ", colored ? "colored" : "natural",
                " order", shift == 0 ? "" : ", shifted");
  }
  const std::string sweeps =
      join(steps, steps == 1 ? " sweep" : " sweeps", damping == 1 ? "" : ", damped");
  if (kind == Kind::jacobi) return join(l1 ? "l1-Jacobi, " : "Jacobi, ", sweeps);
  return join(!backward  ? "forward"
              : !forward ? "backward"
                         : "symmetric",
              " Gauss-Seidel in ", colored ? "colored" : "natural", " order, ", sweeps);
}

std::string Recipe::bench_options() const {
  if (is_factorisation()) {
    return join(" --op=", kind == Kind::ilu ? "ilu" : "ic", " --fill=", fill,
                " --order=", colored ? "colored" : "natural");
  }
  return join(" --op=",
              kind == Kind::jacobi      ? "jacobi"
              : kind == Kind::chebyshev ? "chebyshev"
              : colored                 ? "colored-gauss-seidel"
                                        : "gauss-seidel",
              " --steps=", steps, mirror == Mirror::none ? "" : " --symmetric");
}

std::vector<StepWeights> Recipe::weights(double largest_eigenvalue) const {
  if (kind == Kind::jacobi) return {{damping, 0}};
  // The Chebyshev iteration, with the interval's half width over its centre, so that an interval
  // of one point needs no special case.
  const double centre = largest_eigenvalue * ((1 + 1 / ratio) / 2);
  const double spread = (ratio - 1) / (ratio + 1);
  std::vector<StepWeights> all{{1 / centre, 0}};
  double rho = spread;
  for (int step = 1; step < steps; ++step) {
    const double divisor = 2 - spread * rho;
    all.push_back({2 / divisor / centre, spread / divisor * rho});
    rho = spread / divisor;
  }
  return all;
}

}  // namespace spalier::detail::smooth
