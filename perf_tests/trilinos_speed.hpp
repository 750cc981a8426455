// What the programs that race Trilinos on one rank share.
#pragma once

#include "driver/suite.hpp"
#include "example/distributed.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

namespace spalier::bench {

using Exec = Kokkos::DefaultHostExecutionSpace;
using HostMatrix = CsrMatrix<double, int, int, Kokkos::HostSpace>;

/// A matrix that refers to the pattern's arrays, and has the real parts of its values, or else
/// numbers from 1 to 2.
inline HostMatrix on_host(const Pattern& pattern) {
  using Integers = Kokkos::View<const int*, Kokkos::HostSpace>;
  const Kokkos::View<double*, Kokkos::HostSpace> values("values", pattern.nnz());
  for (std::size_t k = 0; k < values.size(); ++k) {
    values(k) = pattern.values.empty() ? 1 + static_cast<double>(k * 40503 % 65536) / 65536
                                       : pattern.values[k].real();
  }
  return {pattern.rows, pattern.cols, Integers(pattern.offsets.data(), pattern.offsets.size()),
          Integers(pattern.indices.data(), pattern.indices.size()), values};
}

/// Prints two cells, and returns the median speed-up of paired repeats.
inline double race_pairs(int repeats, const std::function<void()>& peer,
                         const std::function<void()>& own) {
  std::vector<std::pair<double, double>> samples;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const double seconds = seconds_of(peer);
    samples.emplace_back(seconds / seconds_of(own), seconds);
  }
  std::sort(samples.begin(), samples.end());
  std::printf(" %.2f | %.2f |", 1e3 * samples[repeats / 2].second, samples[repeats / 2].first);
  return samples[repeats / 2].first;
}

/// A table with a row for each matrix, and two columns for each race.
struct RaceTable {
  const char* program;
  const char* purpose;
  SuiteSettings suite;  ///< without its folders
  std::vector<const char*> races;
  /// Prints a matrix's cells, and returns its speed-ups.
  std::vector<double> (*race_on)(const Pattern&);

  /// The whole of `main`.
  int run(int argc, char** argv) {
    const Tpetra::ScopeGuard tpetra(&argc, &argv);
    if (argc < 4 || Tpetra::getDefaultComm()->getSize() > 1) {
      std::fprintf(
          stderr,
          "Usage: %s MATRICES MESHES MATRIX...\n"
          "MATRICES and MESHES are the folders of spalier-bench's --matrices and --meshes, "
          "and\nMATRIX is as for spalier-bench --shrink.\n%s\n",
          program, purpose);
      return 2;
    }
    try {
      suite.matrix_dir = argv[1];
      suite.mesh_dir = argv[2];
      std::vector<Problem> problems;
      for (int k = 3; k < argc; ++k) {
        for (const Problem& problem : problems_named(argv[k], suite)) problems.push_back(problem);
      }
      print(problems);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", program, error.what());
      return 1;
    }
    return 0;
  }

 private:
  void print(const std::vector<Problem>& problems) const {
    std::string rule = "| --- |";
    std::printf("| Matrix |");
    for (const char* name : races) {
      std::printf(" %s, ms | speed-up |", name);
      rule += " --: | --: |";
    }
    std::printf("\n%s\n", rule.c_str());
    std::vector<double> logs(races.size());
    for (const Problem& problem : problems) {
      std::printf("| %s |", problem.name.c_str());
      const std::vector<double> speed_ups = race_on(problem.make());
      for (std::size_t k = 0; k < logs.size(); ++k)
        logs[k] += std::log(speed_ups[k]) / static_cast<double>(problems.size());
      std::puts("");
    }
    std::printf("| Geometric mean |");
    for (const double mean : logs) std::printf(" | %.2f |", std::exp(mean));
    std::puts("");
  }
};

}  // namespace spalier::bench
