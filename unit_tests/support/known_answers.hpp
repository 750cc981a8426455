// Folders of matrices that the project does not ship, with the answers that SciPy gave for them.
#pragma once

#include "host_matrix.hpp"

#include <spalier/io/matrix_market.hpp>

#include <cstdlib>
#include <sstream>

namespace spalier::test {

/// The folder that CMake was given, unless the variable of the same name says otherwise.
inline std::string folder_from(const char* variable, const char* configured) {
  const char* const folder = std::getenv(variable);
  return folder != nullptr ? folder : configured;
}

/// A row of expected.tsv. With p(i) = 1 + (i mod 7) / 8, the norms are those of p times op(A) p,
/// entry by entry.
struct KnownAnswer {
  std::string file;
  std::int64_t rows, cols, nnz;
  double norm, transposed_norm;
  /// Of A times its transpose, where the table has them: the entries, and the Frobenius norm.
  std::int64_t square_entries;
  double square_norm;

  double norm_of(Op op) const { return flips(op) ? transposed_norm : norm; }
};

inline std::vector<KnownAnswer> known_answers(const std::string& folder) {
  std::ifstream table(folder + "/expected.tsv");
  std::vector<KnownAnswer> answers;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::istringstream fields(line);
    KnownAnswer a{};
    if (!(fields >> a.file >> a.rows >> a.cols >> a.nnz >> a.norm >> a.transposed_norm)) break;
    fields >> a.square_entries >> a.square_norm;
    answers.push_back(a);
  }
  return answers;
}

inline Numbers probe(std::int64_t size) {
  Numbers p(size);
  for (std::int64_t i = 0; i < size; ++i) p[i] = 1 + static_cast<double>(i % 7) / 8;
  return p;
}

inline double probed_norm(const Numbers& y) {
  const Numbers p = probe(static_cast<std::int64_t>(y.size()));
  long double squares = 0;
  for (std::size_t i = 0; i < y.size(); ++i) squares += std::norm(p[i] * y[i]);
  return static_cast<double>(std::sqrt(squares));
}

inline HostMatrix read_host_matrix(const std::string& file) {
  const auto a = read_matrix_market<Kokkos::complex<double>, std::int64_t>(file);
  HostMatrix result{a.rows(),
                    a.cols(),
                    {a.offsets().data(), a.offsets().data() + a.rows() + 1},
                    {a.indices().data(), a.indices().data() + a.nnz()}};
  for (std::int64_t k = 0; k < a.nnz(); ++k)
    result.values.emplace_back(a.values()(k).real(), a.values()(k).imag());
  return result;
}

}  // namespace spalier::test
