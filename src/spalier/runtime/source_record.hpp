// What a prepared object or a plan remembers of a matrix, so that it can tell the same one later.
#pragma once

#include <spalier/formats/selection.hpp>
#include <spalier/runtime/fingerprint.hpp>
#include <spalier/runtime/same_pattern.hpp>

namespace spalier::detail {

struct SourceRecord {
  MatrixShape stored;  ///< the matrix without its adaptors
  PatternFacts facts;  ///< what the matrix's check found, with the pattern's hash
  Adaptors adaptors = {};
  std::optional<std::uint64_t> fingerprint = {};

  /// Checks and hashes the pattern. Throws `invalid_pattern`. Waits.
  template <class Exec, class Index>
  static SourceRecord of(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                         const Adaptors& adaptors = {}) {
    return {a, PatternCheck<Exec, Index>::run(call, exec, a, Hash::compute), adaptors};
  }

  /// Lets check_same on a CPU accept arrays with the same bytes as `a`'s, which is the recorded
  /// matrix, without a check. A GPU's check already runs at the speed of its memory.
  template <class Exec, class Index>
  void take_fingerprint([[maybe_unused]] const Exec& exec,
                        [[maybe_unused]] const PatternRef<Index>& a) {
    if constexpr (is_cpu<Exec>) {
      if (facts.spans && a.format != Format::ell) fingerprint = fingerprint_of(exec, a);
    }
  }

  std::int64_t rows() const { return adaptors.rows_of(stored); }
  std::int64_t cols() const { return adaptors.cols_of(stored); }

  /// An upper bound on the entries under the adaptors.
  std::int64_t most_entries() const {
    return facts.entries * (adaptors.mirrors() ? 2 : 1) +
           (adaptors.has_unit_diagonal() ? rows() : 0);
  }

  /// Throws as check_same_pattern does unless `a` is stored like the recorded matrix. The message
  /// calls it `name`, and the holder of the record `made`. Returns the position of its first value.
  template <class Exec, class Index>
  std::int64_t check_same(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                          const char* made, const char* name = "A",
                          Slots slots = Slots::same) const {
    if constexpr (is_cpu<Exec>) {
      if (fingerprint && stored.is_same_as(a) && fingerprint_of(exec, a) == *fingerprint) return 0;
    }
    return check_same_pattern(call, exec, a, stored, facts, made, name, slots);
  }
};

}  // namespace spalier::detail
