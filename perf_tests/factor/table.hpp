// The table of a factorisation, which compares three phases.
#pragma once

#include "driver/result.hpp"

namespace spalier::bench {

std::string factor_table(const Result& result);

inline constexpr const char* factor_legend = R"(
set-up    The symbolic and numeric phases, and the analysis of both solves.
update    New values. For a peer it is the numeric phase alone.
apply     Both solves: the median sample. +- is half the samples' interquartile range.
speed-up  Over the peer that is fastest in that phase.
memory    What the library holds beside the matrix, over the size of the CSR arrays.
)";

}  // namespace spalier::bench
