// A pass of Gauss-Seidel over the rows, in one direction.
//
// A row needs the new x of the rows before it, in the *fresh* triangle, and the old x of those
// after it, in the *stale* one. One pass's fresh triangle is the stale one of a pass in the other
// direction, with the same x. So each pass keeps what it has summed, and only the first reads both.
#pragma once

namespace spalier::detail::smooth {

/// What lies before a pass.
enum class Before {
  zeros,          ///< x counts as zero
  any_x,          ///< nothing is known of x
  opposite_pass,  ///< a pass in the other direction has left x, and `kept`
};

template <class Sum>
struct HalfSweep {
  const Sum* b;  ///< the right-hand side, less the ghosts' terms
  Sum* x;
  Sum* kept;   ///< a work vector that lasts from pass to pass
  Sum* spare;  ///< a work vector for one pass
  Before before;
  bool backward = false;
  /// Whether it is the first, or the second, half of a symmetric sweep. Both have the same b.
  bool opens = false;
  bool closes = false;
  /// Whether neither another sweep nor a residual follows this sweep.
  bool is_in_last_sweep = false;
  /// In natural order, the right-hand side of the last triangular solve.
  const Sum* solved_for = nullptr;
};

}  // namespace spalier::detail::smooth
