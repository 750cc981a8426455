// The command line of spalier-bench.
#pragma once

#include "suite.hpp"

namespace spalier::bench {

enum class Op { normal, transposed, adjoint };

const char* name_of(Op op);

struct Arguments {
  bool help = false;
  std::vector<Problem> problems;
  std::string type = "double";
  std::vector<Op> ops{Op::normal};
  std::vector<std::string> backends;  ///< empty for all that were found
  std::string algorithm;
  std::string json;
  int repeats = 15;
  std::vector<std::string> passed_on;  ///< to Google Benchmark
};

/// The value types and libraries of this build.
std::vector<std::string> built_types();
std::vector<std::string> built_backends();

std::string usage();

/// Throws std::invalid_argument.
Arguments parse_arguments(const std::vector<std::string>& words);

}  // namespace spalier::bench
