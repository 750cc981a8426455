// A subcommand of spalier-bench. The folder of an operation describes its own, and registers it.
#pragma once

#include "driver/options.hpp"

#include <map>

namespace spalier::detail {
struct Operation;
}  // namespace spalier::detail

namespace spalier::bench {

struct Result;
struct Trial;

struct Operation {
  std::string name;
  /// What is timed, in one line.
  std::string summary;
  /// Its options, beside those of every operation. The first is --op.
  std::vector<Option> options;
  /// The benchmark for each value type of this build, by the type's name in --type. It leaves the
  /// result's title and bandwidth to the caller.
  std::map<std::string, Result (*)(const Trial&)> benchmarks;
  /// The option, such as --format, whose values are timed in turn as Case::form. It may be empty.
  std::string form_option = {};
  /// A matrix that is repeated along the diagonal would hand a solve false parallelism.
  bool takes_repeated_matrices = true;
  /// Whether the sets must have matrices whose squares fit the memory.
  bool squares_matrices = false;
  /// The library's table of the names that --algorithm takes, if the operation has that option.
  const detail::Operation* algorithms = nullptr;
  /// Whether --block needs no particular --format or --op.
  bool has_blocks_in_any_case = false;
  /// The default of --repeats.
  int repeats = 15;
  /// A table of its own in place of `table_of`, and what its columns mean.
  std::string (*table)(const Result&) = nullptr;
  const char* legend = nullptr;
};

/// An object of this type at namespace scope adds an operation to the program.
struct Registration {
  explicit Registration(Operation (*describe)());
};

/// The registered operations, in order of name.
const std::vector<Operation>& operations();

}  // namespace spalier::bench
