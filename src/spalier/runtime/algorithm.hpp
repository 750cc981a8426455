// How an operation lists its native algorithms, under their names in Options::algorithm. Each
// operation's table is in its algorithms.hpp.
#pragma once

#include <spalier/portable/kokkos.hpp>

#include <string>
#include <string_view>

namespace spalier::detail {

struct Algorithm {
  enum class Runs { anywhere, on_a_cpu };  ///< a GPU's algorithms also run on a CPU, with one lane
  enum class Takes { any_matrix, a_prepared_matrix };

  const char* name = "automatic";
  Runs runs = Runs::anywhere;
  Takes takes = Takes::any_matrix;

  constexpr bool needs_cpu() const { return runs == Runs::on_a_cpu; }
  constexpr bool needs_prepare() const { return takes == Takes::a_prepared_matrix; }

  constexpr bool operator==(const Algorithm& other) const {
    return std::string_view(name) == other.name;
  }
  constexpr bool operator!=(const Algorithm& other) const { return !(*this == other); }
};

/// A view of an array of algorithms.
class AlgorithmTable {
 public:
  template <std::size_t size>
  constexpr AlgorithmTable(const Algorithm (&table)[size]) : begin_(table), end_(table + size) {}

  constexpr const Algorithm* begin() const { return begin_; }
  constexpr const Algorithm* end() const { return end_; }

 private:
  const Algorithm* begin_;
  const Algorithm* end_;
};

/// The names that most operations have: one algorithm for a GPU, and one for a CPU.
namespace algorithms {
inline constexpr Algorithm automatic{};
inline constexpr Algorithm row_groups{"row-groups"};
inline constexpr Algorithm cpu_rows{"cpu-rows", Algorithm::Runs::on_a_cpu};
}  // namespace algorithms

/// The start of the message for a name that a call lacks. It tells the native algorithm of another
/// call from an unknown one.
std::string refuse_algorithm(const std::string& name);

/// `algorithm`, or in place of `automatic` the one for Exec.
template <class Exec>
constexpr Algorithm plain_algorithm(Algorithm algorithm) {
  if (algorithm != algorithms::automatic) return algorithm;
  return is_cpu<Exec> ? algorithms::cpu_rows : algorithms::row_groups;
}

}  // namespace spalier::detail
