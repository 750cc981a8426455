// One case on one matrix: whether it suits, and the race of its contenders.
#pragma once

#include "driver/race.hpp"

namespace spalier::bench {

struct Trial {
  benchmark::State& state;
  const Pattern& pattern;
  const Case& one;
  const Arguments& arguments;
  bool in_set;
  std::string type;                        ///< of the values, as in --type
  const Pattern* second_factor = nullptr;  ///< of --times

  /// For ELL: at least two thirds of the slots must have an entry, unless the matrix was named.
  void need_even_rows() const;
  /// For a dense array of all rows times columns.
  void need_small_shape() const;
  void need_square() const;
  /// The values of the files, if they were kept, must be finite in the trial's type.
  void need_values_to_fit() const;
  /// For BSR: --block, or the largest block up to 8 x 8 of which the matrix fills two thirds.
  int block() const;

  /// A result that has only the matrix's sizes.
  Result describe(std::size_t value_bytes) const;
  /// Races the contenders that were asked for. Leaves the flops and the floor to the caller.
  Result run(std::size_t value_bytes, std::vector<Contender> contenders, const Check& check) const;

  /// Throws Unsuited, or an error if the matrix was named.
  [[noreturn]] void refuse(const std::string& reason) const;
};

}  // namespace spalier::bench
