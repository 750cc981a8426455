// What one benchmark found.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace spalier::bench {

/// How a whole solve ended.
struct Convergence {
  int iterations = 0;
  double residual = 0;  ///< the true one, relative to b
};

/// One library in one mode. Times are in seconds.
struct Measurement {
  std::string library;
  std::string mode;
  std::string detail;
  std::string failure;       ///< why there is no time, or empty
  bool is_left_out = false;  ///< whether that reason is no fault
  double seconds = 0;        ///< the median sample
  double spread = 0;         ///< the samples' interquartile range over their median
  double set_up_seconds = 0;
  double update_seconds = 0;
  double bytes = 0;
  double bytes_in_use = 0;  ///< after it has run
  Convergence convergence = {};

  bool has_time() const { return failure.empty(); }
  bool is_peer() const { return library != "native"; }
  double total_seconds() const { return set_up_seconds + seconds; }
  std::string label() const { return library + ", " + mode; }
  /// What follows the label in place of the times.
  std::string excuse() const { return (is_left_out ? " left out: " : " FAILED: ") + failure; }
};

struct Result {
  std::string title;
  std::string note = {};                     ///< for an operation's own table
  std::map<std::string, double> facts = {};  ///< its further counters in the JSON
  double rows = 0, cols = 0, nnz = 0;
  double levels = 0;          ///< of a triangle; 0 for other operations
  double result_entries = 0;  ///< of SpGEMM, or of the factors
  double flops = 0;
  int index_bytes = 4;  ///< in Spalier's calls
  /// What memory is measured against; for SpGEMM, the factors and the result.
  double csr_bytes = 0;
  double floor_bytes = 0;  ///< each input and output once, with a sparse matrix as CSR
  double bandwidth = 0;    ///< of a copy, in bytes read and written per second
  /// Whether the details of plain calls say what they reached, and so belong under the table.
  bool shows_plain_details = false;
  std::vector<Measurement> measurements;
};

/// Among the timed measurements that `accept` takes, the one with the least `figure`; or null.
template <class Figure, class Accept>
const Measurement* least_of(const Result& result, const Figure& figure, const Accept& accept) {
  const Measurement* best = nullptr;
  for (const Measurement& m : result.measurements) {
    if (!m.has_time() || !accept(m)) continue;
    if (best == nullptr || std::invoke(figure, m) < std::invoke(figure, *best)) best = &m;
  }
  return best;
}

/// The case and the matrix's size, after an empty line.
std::string title_of(const Result& result);

/// The table for people.
std::string table_of(const Result& result);

/// What the columns of a table mean.
std::string legend();

}  // namespace spalier::bench
