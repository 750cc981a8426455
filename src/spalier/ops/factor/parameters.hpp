// Which incomplete factorisation is wanted, and the words of its errors.
#pragma once

#include <spalier/core/call.hpp>

namespace spalier::detail::factor {

/// The largest side of a block that is factored as one.
inline constexpr int largest_side = 8;

/// Why a pivot cannot be used.
enum class Breakdown {
  not_finite,  ///< A holds an infinity or a NaN
  diagonal,    ///< A's own diagonal entry could not be a pivot either
  elimination
};

struct Parameters {
  bool cholesky = false;
  int fill = 0;
  bool colored = false;
  double shift = 0;
  int side = 1;  ///< of the square blocks, or 1 for single entries

  const char* name() const { return cholesky ? "Ic" : "Ilu"; }

  /// Throws `singular` for the caller's row.
  [[noreturn]] void break_down(const Call& call, std::int64_t row, Breakdown cause) const;
};

/// How large the factors may get. Counts are of blocks.
struct SizeLimit {
  const Call& call;
  std::int64_t block_entries;
  std::int64_t countable_entries;  ///< the most whose positions fit the indices' type
  std::int64_t entry_bytes;
  std::int64_t memory_bytes;

  std::int64_t most_blocks() const;
  /// Throws `overflow` or `out_of_memory` if they are too many. The noun follows their number.
  void check(std::int64_t blocks, const char* noun) const;
};

}  // namespace spalier::detail::factor
