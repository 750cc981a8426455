// The matrix that a factorisation stands for, written out on the host for the peers and the
// reference.
#pragma once

#include "driver/suite.hpp"

namespace spalier::bench {

/// The square matrix `a` with its whole diagonal, in whole blocks of that side. With `mirrors` it
/// is the Hermitian matrix of a's lower triangle. New entries are zeros, if `a` has values.
Pattern completed(const Pattern& a, bool mirrors, int side);

/// Gives a completed matrix that has no values random ones. Each diagonal entry is 1 plus the
/// absolute sum of its row.
void draw_dominant_values(Pattern& a, bool is_complex, bool is_hermitian);

/// `order` has the old row of each new one. `a` has values.
Pattern reordered(const Pattern& a, const std::vector<int>& order);

/// A + shift diag(A), for a completed matrix with values.
Pattern shifted(Pattern a, double shift);

/// Multiplies A and b from the left by a dense matrix for each row of blocks. A factorisation by
/// blocks then gives the same x as before, but needs no pivoting.
void mix_rows(Pattern& a, std::vector<std::complex<double>>& b, int side);

}  // namespace spalier::bench
