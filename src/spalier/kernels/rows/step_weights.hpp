// The two numbers of a smoother's step (see relaxation.hpp). The SIMD kernels read them too, so
// this file includes nothing of Kokkos.
#pragma once

namespace spalier::detail {

struct alignas(16) StepWeights {
  double residual;
  double momentum;
};

}  // namespace spalier::detail
