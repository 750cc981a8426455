#include "driver/race.hpp"

#include <algorithm>
#include <chrono>

namespace spalier::bench {
namespace {

/// A sample is a run of calls back to back, long enough that the fence at its end hardly counts.
constexpr double sample_seconds = 2e-3;
constexpr int set_up_samples = 3;
/// A call that takes longer is a sample by itself, and what came before it hardly counts.
constexpr double long_call_seconds = 0.1;
/// A set-up that takes longer is timed once: being the first adds little to it.
constexpr double long_set_up_seconds = 2;

/// The mean time of a call among `calls`, from an idle device until it is idle again.
double time_calls(const std::function<void()>& call, int calls = 1) {
  Kokkos::fence();
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < calls; ++i) call();
  Kokkos::fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

double quantile(std::vector<double> samples, double share) {
  std::sort(samples.begin(), samples.end());
  return samples[std::lround(share * static_cast<double>(samples.size() - 1))];
}

double median_time(const std::function<void()>& call, int count) {
  std::vector<double> samples(count);
  for (double& sample : samples) sample = time_calls(call);
  return quantile(samples, 0.5);
}

/// 0 for a long call. A count must fill a sample twice, or one stall would leave a short call with
/// short samples.
int calls_in_sample(const std::function<void()>& call) {
  int calls = 1;
  for (int filled = 0; filled < 2;) {
    const double seconds = time_calls(call, calls);
    if (calls == 1 && seconds >= long_call_seconds) return 0;
    if (seconds * calls >= sample_seconds) {
      ++filled;
    } else {
      filled = 0;
      calls *= 2;
    }
  }
  return calls;
}

struct DoNothing {
  KOKKOS_FUNCTION void operator()(std::int64_t /*i*/) const {}
};

/// So that a sample does not depend on whose came before it. A CPU's idle threads spin for some
/// milliseconds and then sleep, so everyone starts with them awake, as inside an iterative solver.
/// Untimed calls then leave the caches and branch predictors as this contender does.
void warm_up(const std::function<void()>& call, int calls) {
  if (detail::is_cpu<Exec>)
    Kokkos::parallel_for("bench::wake", detail::Range<Exec>(Exec(), 0, Exec().concurrency()),
                         DoNothing());
  for (int i = 0; i <= calls / 4; ++i) call();
}

struct Entrant {
  Measurement measurement;
  Runner runner;
  int calls = 1;
  std::vector<double> samples;
};

Entrant enter(const Contender& contender, const Check& check) {
  Entrant entrant;
  Measurement& m = entrant.measurement;
  m.library = contender.library;
  m.mode = contender.mode;
  try {
    std::vector<double> set_ups;
    do {
      entrant.runner = {};
      set_ups.push_back(time_calls([&] { entrant.runner = contender.set_up(); }));
    } while (set_ups.size() < set_up_samples && set_ups.front() < long_set_up_seconds);
    m.set_up_seconds = quantile(set_ups, 0.5);
    if (entrant.runner.update)
      m.update_seconds = median_time(entrant.runner.update, set_up_samples);
    if (entrant.runner.convergence) {
      entrant.runner.run();
      m.convergence = entrant.runner.convergence();
      entrant.calls = 0;
    } else {
      check(entrant.runner.run_for_check ? entrant.runner.run_for_check : entrant.runner.run);
      entrant.calls = calls_in_sample(entrant.runner.run);
    }
    m.detail = entrant.runner.detail;
    m.bytes_in_use = entrant.runner.bytes_now ? entrant.runner.bytes_now() : entrant.runner.bytes;
    m.bytes = entrant.runner.bytes > 0 ? entrant.runner.bytes : m.bytes_in_use;
  } catch (const Unsuited& reason) {
    m.failure = reason.what();
    m.is_left_out = true;
  } catch (const std::exception& error) {
    m.failure = (contender.name.empty() ? "" : contender.name + ": ") + error.what();
  }
  return entrant;
}

/// Keeps the fastest of a library's contenders in each mode, and every failure once.
void record(const Measurement& m, std::vector<Measurement>& measurements) {
  for (Measurement& other : measurements) {
    if (other.library != m.library || other.mode != m.mode || other.failure != m.failure) continue;
    if (m.seconds < other.seconds) other = m;
    return;
  }
  measurements.push_back(m);
}

struct Copy {
  const double* source;
  double* target;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { target[i] = source[i] + 1; }
};

std::vector<Entrant> enter_all(const std::vector<Contender>& contenders, const Check& check) {
  std::vector<Entrant> entrants;
  entrants.reserve(contenders.size());
  for (const Contender& contender : contenders) entrants.push_back(enter(contender, check));
  return entrants;
}

void sample_each(std::vector<Entrant>& entrants) {
  for (Entrant& entrant : entrants) {
    if (!entrant.measurement.has_time()) continue;
    if (entrant.calls > 0) warm_up(entrant.runner.run, entrant.calls);
    entrant.samples.push_back(time_calls(entrant.runner.run, std::max(entrant.calls, 1)));
  }
}

std::vector<Measurement> measurements_of(std::vector<Entrant>& entrants) {
  std::vector<Measurement> measurements;
  for (Entrant& entrant : entrants) {
    Measurement& m = entrant.measurement;
    if (m.failure.empty()) {
      m.seconds = quantile(entrant.samples, 0.5);
      m.spread = (quantile(entrant.samples, 0.75) - quantile(entrant.samples, 0.25)) / m.seconds;
    }
    record(m, measurements);
  }
  return measurements;
}

}  // namespace

std::vector<Measurement> race(benchmark::State& state, const std::vector<Contender>& contenders,
                              const Check& check) {
  std::vector<Entrant> entrants = enter_all(contenders, check);
  while (state.KeepRunning()) {
    sample_each(entrants);
    state.SetIterationTime(entrants[0].samples.empty() ? 0 : entrants[0].samples.back());
  }
  return measurements_of(entrants);
}

std::vector<Measurement> race(int repeats, const std::vector<Contender>& solvers) {
  std::vector<Entrant> entrants = enter_all(solvers, {});
  for (int repeat = 0; repeat < repeats; ++repeat) sample_each(entrants);
  return measurements_of(entrants);
}

const Contender& cheapest(const std::vector<Contender>& ways, int calls) {
  if (ways.size() == 1) return ways[0];
  std::vector<double> costs;
  for (const Contender& way : ways) {
    try {
      Runner runner;
      const double set_up = time_calls([&] { runner = way.set_up(); });
      costs.push_back(set_up + calls * median_time(runner.run, set_up_samples));
    } catch (const std::exception&) {
      costs.push_back(HUGE_VAL);  // if all fail, the race shows why the first does
    }
  }
  return ways[std::min_element(costs.begin(), costs.end()) - costs.begin()];
}

double copy_bandwidth() {
  constexpr std::int64_t count = std::int64_t{1} << 26;  // 512 MiB each way, beyond any cache
  constexpr int samples = 5;
  const Kokkos::View<double*> source("bench::source", count);
  const Kokkos::View<double*> target("bench::target", count);
  // Which of the two is faster depends on the back end.
  const double by_kernel = median_time(
      [&] {
        detail::for_each("bench::copy", Exec(), count, Copy{source.data(), target.data()});
      },
      samples);
  const double by_deep_copy =
      median_time([&] { Kokkos::deep_copy(Exec(), target, source); }, samples);
  return 2.0 * sizeof(double) * count / std::min(by_kernel, by_deep_copy);
}

}  // namespace spalier::bench
