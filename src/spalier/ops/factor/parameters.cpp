#include <spalier/ops/factor/parameters.hpp>

#include <algorithm>
#include <limits>

namespace spalier::detail::factor {

void Parameters::break_down(const Call& call, std::int64_t row, Breakdown cause) const {
  const char* const fault = cholesky ? "not positive" : "zero";
  std::string words =
      join(fault, ". A ", shift > 0 ? "larger " : "positive ", name(), "::shift may help");
  if (cause == Breakdown::not_finite) {
    words = join(fault, " or is NaN. A holds an infinity or a NaN, which no ", name(),
                 "::shift can mend");
  } else if (cause == Breakdown::diagonal) {
    words = join(fault, ". A's own diagonal entry there is ", fault, " or not stored, which no ",
                 name(), "::shift can mend",
                 cholesky ? "" : "; another order of the rows, or blocks, may");
  }
  throw Error(
      ErrorCode::singular,
      join(call.name(), ": ", name(), " breaks down: the pivot of row ", row, " is ", words), row);
}

std::int64_t SizeLimit::most_blocks() const {
  return std::min(countable_entries, memory_bytes / entry_bytes) / block_entries;
}

void SizeLimit::check(std::int64_t blocks, const char* noun) const {
  if (blocks <= most_blocks()) return;
  const std::int64_t entries =
      std::min(blocks, std::numeric_limits<std::int64_t>::max() / block_entries) * block_entries;
  if (entries > countable_entries) {
    call.fail(ErrorCode::overflow, "the factors would have ", entries, " ", noun,
              ", but the indices' type allows ", countable_entries,
              ". Lower the fill, or cast A to 64-bit indices");
  }
  call.fail(ErrorCode::out_of_memory, "the factors would have ", entries, " ", noun, ", at about ",
            entry_bytes, " bytes each, but the memory is ", memory_bytes, " bytes. Lower the fill");
}

}  // namespace spalier::detail::factor
