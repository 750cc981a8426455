// The vectors of one application of a smoother, as its method gets them.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/ops/smooth/recipe.hpp>

namespace spalier::detail::smooth {

/// All are contiguous, and in the type of the sums. b is not x.
template <class Sum>
struct Vectors {
  const Sum* b;
  Sum* x;
  Sum* r;  ///< null if no residual is wanted; it may be b
  /// Whether x counts as zero, ghosts included. It is then not read.
  bool from_zero;
  bool transposed;
  /// The method's own vectors, each with an entry for each column. The third exists only if there
  /// are ghosts.
  Sum* work[3];
  Workspace& workspace;
  const Ranks* ranks;  ///< null on one rank

  void exchange(Sum* vector) const { ranks->exchange(vector, kind_of<Sum>); }
};

}  // namespace spalier::detail::smooth
