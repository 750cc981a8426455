// What a command line asks for: the matrices, the cases to time on each, and where results go.
#pragma once

#include "driver/command_line.hpp"
#include "driver/suite.hpp"

#include <spalier/formats/selection.hpp>

#include <optional>

namespace spalier::bench {

using detail::Mirror;

/// One thing to time on each matrix.
struct Case {
  std::string op;
  std::string form;  ///< a value of Operation::form_option, such as a format
  /// Such as "normal", "normal coo", or "normal, 8 row-major, batch of 32".
  std::string name;
  int columns = 0;  ///< of B in SpMM and SpSM, or SDDMM's inner size; 0 for other operations
  bool by_rows = true;
  int batch = 1;
  Mirror mirror = Mirror::none;  ///< how the lower triangle defines the matrix, if it does
};

struct Arguments {
  /// An operation reads the options that only it has from here.
  CommandLine line;
  std::vector<Problem> problems;
  std::optional<Problem> second_factor;  ///< the matrix of --times
  std::vector<Case> cases;
  std::string type;                   ///< empty for each matrix's own
  int index_bytes = 4;                ///< in Spalier's calls; the peers always get 4
  int block = 0;                      ///< the side of BSR's blocks; 0 for the matrix's own
  int steps = 0;                      ///< of a smoother; 0 for its default
  int fill = 0;                       ///< of a factorisation
  double shift = 0;                   ///< of a factorisation
  int iterations = 0;                 ///< the most that a solve may take
  double tolerance = 0;               ///< of a solve; 0 for its default
  bool narrow = false;                ///< also time a prepared copy in single precision
  std::vector<std::string> backends;  ///< empty for all that were found
  std::string algorithm;
  std::string json;
  int repeats = 0;
  int bandwidth = 0;                   ///< in GB/s; 0 to measure it
  std::vector<std::string> passed_on;  ///< to Google Benchmark

  /// The options that change what is timed, but not its name.
  std::string variant;

  const Operation& operation() const { return *line.operation; }
  bool wants(const std::string& library) const;

  /// The value type to time. Throws std::invalid_argument if it cannot be timed as was asked.
  std::string type_for(bool is_complex) const;
};

/// Throws std::invalid_argument.
Arguments arguments_of(const CommandLine& line);

}  // namespace spalier::bench
