// The patterns on the two finest levels of smoothed aggregation.
#pragma once

#include "driver/suite.hpp"

namespace spalier::bench {

/// A, P and R of each level, named like valve-P0. `fine` is square, and consists of full blocks of
/// `unknowns` rows. An aggregate gets `vectors` coarse unknowns. The problems share their work.
/// With `for_products` they are only the two A, each with its prolongator.
std::vector<Problem> hierarchy_of(const Problem& fine, int unknowns, int vectors,
                                  bool for_products);

}  // namespace spalier::bench
