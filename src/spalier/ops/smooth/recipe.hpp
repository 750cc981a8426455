// The one form that every method takes inside the library, and how ranks take part in it.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/core/numbers.hpp>
#include <spalier/formats/selection.hpp>
#include <spalier/kernels/rows/step_weights.hpp>

#include <functional>
#include <vector>

namespace spalier::detail::smooth {

/// For a matrix that is one rank's rows of a larger one: fills the ghost entries of a contiguous
/// vector, which has an entry for each column. It is called before each step or sweep that reads x,
/// and before a residual, so equally often on every rank. Work on the instance may still be
/// running.
using Exchange = std::function<void(void* vector, ValueKind kind)>;

struct Recipe {
  enum class Kind { jacobi, chebyshev, gauss_seidel, ilu, ic };

  Kind kind = Kind::jacobi;
  int steps = 1;  ///< the sweeps, or the degree
  double damping = 1;
  bool l1 = false;
  double ratio = 1;
  double largest = 0;
  bool forward = false;
  bool backward = false;
  bool colored = false;
  int fill = 0;
  double shift = 0;
  bool keeps_matrix = true;      ///< without A, a factorisation serves only `precondition`
  Mirror mirror = Mirror::none;  ///< what the caller has said of A
  /// With it, the caller's x has no ghosts. An estimate of `largest` would see only this rank.
  Exchange exchange = {};

  bool is_polynomial() const { return kind == Kind::jacobi || kind == Kind::chebyshev; }
  bool is_factorisation() const { return kind == Kind::ilu || kind == Kind::ic; }

  /// Throws `invalid_value` for a member that is out of range.
  void check(const Call& call) const;

  const char* name() const;
  std::string describe() const;
  /// The subcommand of spalier-bench that times it, and the options that choose it there.
  const char* bench_command() const { return is_factorisation() ? "factor" : "smooth"; }
  std::string bench_options() const;

  /// The weights of each step of Chebyshev, for that largest eigenvalue; or of all steps of Jacobi.
  std::vector<StepWeights> weights(double largest_eigenvalue) const;
};

}  // namespace spalier::detail::smooth
