// Times contenders against each other: in turn within each repeat, so that drift hits all alike.
#pragma once

#include "driver/contender.hpp"
#include "driver/result.hpp"

#include <benchmark/benchmark.h>

namespace spalier::bench {

/// Runs the call that it is given, and throws if the result is wrong.
using Check = std::function<void(const std::function<void()>&)>;

/// Each iteration of `state` takes one sample of every contender that passed the check; its own
/// time is the first contender's.
std::vector<Measurement> race(benchmark::State& state, const std::vector<Contender>& contenders,
                              const Check& check);

/// The same for whole solves, which check themselves.
std::vector<Measurement> race(int repeats, const std::vector<Contender>& solvers);

/// The way whose set-up and so many calls take the least time.
const Contender& cheapest(const std::vector<Contender>& ways, int calls);

/// Bytes read plus written per second by a large copy in the device's memory.
double copy_bandwidth();

}  // namespace spalier::bench
