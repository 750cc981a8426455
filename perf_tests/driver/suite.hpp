// The matrices that spalier-bench times.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace spalier::bench {

/// Sorted, zero-based CSR. Values are drawn at random for each run, unless it has its own.
struct Pattern {
  int rows = 0;
  int cols = 0;
  std::vector<int> offsets{0};
  std::vector<int> indices = {};
  bool is_complex = false;                        ///< whether it came from a file of complex values
  std::vector<std::complex<double>> values = {};  ///< its own, with --values=file; else empty
  std::shared_ptr<const Pattern> prolongator = {};  ///< of a level of the set hierarchy, for SpGEMM

  std::int64_t nnz() const { return static_cast<std::int64_t>(indices.size()); }
};

struct Problem {
  std::string name;
  std::string set;  ///< "generated" and "repeated" make up the large set; another set; or empty
  std::function<Pattern()> make;
  std::string file = {};  ///< the path that `make` reads, if any
  bool has_values = !file.empty();
};

struct SuiteSettings {
  std::string matrix_dir;  ///< holds the real matrices; may be empty
  bool shrink = false;     ///< cut the generated matrices of a set to about 20 million entries
  /// For SpGEMM: the skewed matrices are small enough for their squares to fit, and `shrink` cuts
  /// the others, repeated ones too, to about 5 million entries.
  bool squared = false;
  bool keeps_values = false;  ///< whether patterns carry the values of their files
  std::string mesh_dir = {};  ///< holds the set meshes; may be empty
};

/// The problems that a word on the command line stands for. Throws std::invalid_argument.
std::vector<Problem> problems_named(const std::string& word, const SuiteSettings& settings);

Pattern transpose_of(const Pattern& a, std::vector<int>& origins);

/// Where different matrices have one name, those from files take their paths as names.
void tell_apart(std::vector<Problem>& problems);

/// "bcsstk16" for bcsstk16.mtx, bcsstk16.mtx.xz, bcsstk16.tar.gz and the like; empty for other
/// files.
std::string matrix_name(const std::string& path);

/// With \xNN for each byte that would break a line of a table, or a JSON file.
std::string printable(const std::string& text);

}  // namespace spalier::bench
