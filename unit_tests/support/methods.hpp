// The ways to run an operation, taken from its table of algorithms and from the vendor's.
#pragma once

#include "host_formats.hpp"

#include <spalier/core/options.hpp>
#include <spalier/portable/instruction_set.hpp>
#include <spalier/runtime/algorithm.hpp>
#include <spalier/tpl/interface/vendor_library.hpp>

namespace spalier::test {

using detail::VendorFacts;
using VendorAlgorithms = std::vector<detail::VendorAlgorithm>;

inline bool names_vendor(const std::string& algorithm) {
  return algorithm.find("sparse-") != std::string::npos;
}

/// One way to run a product or a solve.
struct Method {
  std::string algorithm;  ///< empty for automatic
  bool prepared = false;
  detail::InstructionSet simd = detail::widest_instruction_set();
  bool reproducible = false;
  int columns = 1;  ///< what `prepare` tunes for
  bool with_transpose = true;
  bool live_values = false;

  Options options() const;
  bool is_vendor() const { return names_vendor(algorithm); }
  /// Whether its SpMM multiplies rows of B by zeros of its own, as the manual warns.
  bool spreads_infinities() const {
    return algorithm == "cusparse-csr-alg1" || algorithm == "cusparse-csr-alg3";
  }
};

std::ostream& operator<<(std::ostream& out, const Method& method);

/// A prepared matrix that reads its source's values.
Method on_live_values(const std::string& algorithm = {});

/// Adds those of a vendor's algorithms that are for a format, plain or prepared.
void add_vendor_methods(std::vector<Method>& methods, const VendorAlgorithms& algorithms,
                        Format format, bool prepared);

/// Each algorithm of a table that the back end can run, plain or prepared. Those for a CPU come
/// once with each instruction set from `narrowest` to the widest that this processor has.
std::vector<Method> native_methods(
    detail::AlgorithmTable table, bool is_cpu, bool prepared,
    detail::InstructionSet narrowest = detail::InstructionSet::portable);

/// The automatic choice for a plain matrix, and then each other native method.
std::vector<Method> distinct_plain_methods(detail::AlgorithmTable table, bool is_cpu);

/// The names in a table that the back end can run.
std::vector<std::string> algorithm_names(detail::AlgorithmTable table, bool is_cpu);

/// Those, after the empty name of the automatic choice.
std::vector<std::string> automatic_and_names(detail::AlgorithmTable table, bool is_cpu);

}  // namespace spalier::test
