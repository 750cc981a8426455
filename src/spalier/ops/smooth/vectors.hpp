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
  const Exchange* ranks;  ///< null on one rank; otherwise x has no ghosts

  void exchange(Sum* vector) const { (*ranks)(vector, kind_of<Sum>); }

  /// x with its ghosts: x itself on one rank, and otherwise a copy in `room`.
  template <class Exec>
  const Sum* with_ghosts(const Exec& exec, std::int64_t rows, Sum* room) const {
    if (ranks == nullptr) return x;
    copy_elements(exec, x, room, rows);
    exchange(room);
    return room;
  }
};

}  // namespace spalier::detail::smooth
