#include <spalier/ops/smooth/estimate.hpp>

#include <cmath>

namespace spalier::detail::smooth {

double norm_of_steps(const std::vector<LanczosStep>& steps) {
  // The power method on H' H. Where it is slow, the singular values are too close to matter.
  constexpr int iterations = 100;
  const std::size_t size = steps.size();
  std::vector<std::complex<double>> v(size, 1 / std::sqrt(static_cast<double>(size)));
  double squared_norm = 0;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    std::vector<std::complex<double>> image(size + 2);  // it begins with the row above the first
    for (std::size_t j = 0; j < size; ++j) {
      image[j] += steps[j].above * v[j];
      image[j + 1] += steps[j].diagonal * v[j];
      image[j + 2] += steps[j].below * v[j];
    }
    double squares = 0;
    for (std::size_t j = 0; j < size; ++j) {
      v[j] = std::conj(steps[j].above) * image[j] + std::conj(steps[j].diagonal) * image[j + 1] +
             steps[j].below * image[j + 2];
      squares += std::norm(v[j]);
    }
    squared_norm = std::sqrt(squares);
    if (squared_norm == 0) break;
    for (std::complex<double>& entry : v) entry /= squared_norm;
  }
  return std::sqrt(squared_norm);
}

}  // namespace spalier::detail::smooth
