// The SpMV benchmark of one pattern.
#pragma once

#include "arguments.hpp"
#include "result.hpp"

#include <benchmark/benchmark.h>

namespace spalier::bench {

/// Leaves the result's title and bandwidth to the caller.
Result benchmark_spmv(benchmark::State& state, const Pattern& pattern, Op op,
                      const Arguments& arguments);

}  // namespace spalier::bench
