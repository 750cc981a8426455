// The table of whole solves, which has a row for each method and library.
#pragma once

#include "driver/result.hpp"

namespace spalier::bench {

std::string solver_table(const Result& result);

inline constexpr const char* solver_legend = R"(
residual  The 2-norm of b - A x over that of b, worked out after the solve.
set-up    That of the preconditioner and of the product.
solve     The median sample. +- is half the samples' interquartile range, so one repeat shows none.
speed-up  Of the total, over the fastest peer with the same method.
memory    What Spalier holds beside the matrix and the vectors, over the size of the CSR arrays.
)";

}  // namespace spalier::bench
