#include <spalier/core/error.hpp>
#include <spalier/formats/shape_checks.hpp>

namespace spalier::detail {

void check_shape(const char* name, std::int64_t rows, std::int64_t cols, std::int64_t entries,
                 std::int64_t most_index) {
  if (rows < 0 || cols < 0) {
    fail(ErrorCode::invalid_size, name, ": the shape ", rows, " x ", cols, " is negative");
  }
  if (rows > most_index || cols > most_index) {
    fail(ErrorCode::overflow, name, ": the shape ", rows, " x ", cols,
         " is beyond the index type, which reaches ", most_index);
  }
  if (entries > 0 && (rows == 0 || cols == 0)) {
    fail(ErrorCode::invalid_size, name, ": the shape ", rows, " x ", cols, " cannot hold ", entries,
         " entries");
  }
}

void check_lengths(const char* name, const char* first, std::int64_t first_length,
                   const char* second, std::int64_t second_length) {
  if (first_length == second_length) return;
  fail(ErrorCode::invalid_size, name, ": there are ", first_length, " ", first, " but ",
       second_length, " ", second);
}

void check_offsets(const char* name, const char* noun, std::int64_t lines, std::int64_t offsets,
                   std::int64_t entries, std::int64_t most_entries) {
  if (offsets - 1 != lines && (offsets != 0 || entries != 0)) {
    fail(ErrorCode::invalid_size, name, ": there are ", offsets, " offsets for ", lines, " ", noun,
         " (expected one more than the ", noun, ")");
  }
  if (entries > most_entries) {
    fail(ErrorCode::overflow, name, ": ", entries,
         " entries are beyond the offset type, which counts ", most_entries);
  }
}

void check_block(const char* name, Block block) {
  if (block.height < 1 || block.width < 1 || block.height > max_index<int> / block.width) {
    fail(ErrorCode::invalid_size, name, ": the block is ", block.height, " x ", block.width,
         " (it must have from 1 to 2^31 - 1 entries)");
  }
}

void check_bsr_shape(std::int64_t block_rows, std::int64_t block_cols, Block block,
                     std::int64_t blocks, std::int64_t values, std::int64_t most_index) {
  check_block("BsrMatrix", block);
  check_shape("BsrMatrix", block_rows, block_cols, 0, most_index);
  if (block_rows > most_index / block.height || block_cols > most_index / block.width) {
    fail(ErrorCode::overflow, "BsrMatrix: ", block_rows, " x ", block_cols, " blocks of ",
         block.height, " x ", block.width, " are beyond the index type, which reaches ",
         most_index);
  }
  const int size = block.height * block.width;
  if (values % size != 0 || values / size != blocks) {
    fail(ErrorCode::invalid_size, "BsrMatrix: there are ", values, " values for ", blocks,
         " blocks (expected ", size, " for each)");
  }
}

void check_batch(std::int64_t members, bool shares_pattern, bool needs_pattern,
                 std::int64_t offset_rows, std::int64_t index_rows) {
  if (members > max_index<int>)
    fail(ErrorCode::overflow, "BatchedCsrMatrix: ", members, " members are more than 2^31 - 1");
  if (shares_pattern || !needs_pattern || (offset_rows == members && index_rows == members)) return;
  fail(ErrorCode::invalid_size, "BatchedCsrMatrix: there are ", offset_rows,
       " rows of offsets and ", index_rows, " of indices for ", members,
       " rows of values (expected one for each)");
}

void check_member(std::int64_t member, std::int64_t members) {
  if (member >= 0 && member < members) return;
  fail(ErrorCode::invalid_value, "BatchedCsrMatrix: there is no member ", member, " in a batch of ",
       members);
}

void check_ell_shape(std::int64_t rows, const std::int64_t (&indices)[2],
                     const std::int64_t (&values)[2]) {
  if (values[1] > max_index<int>)
    fail(ErrorCode::overflow, "EllMatrix: the width ", values[1], " is more than 2^31 - 1");
  const bool same = indices[0] == values[0] && indices[1] == values[1];
  if (same && (indices[0] == rows || (indices[0] == 0 && indices[1] == 0))) return;
  fail(ErrorCode::invalid_size, "EllMatrix: indices is ", indices[0], " x ", indices[1],
       " and values is ", values[0], " x ", values[1], " (expected ", rows, " x width for both)");
}

}  // namespace spalier::detail
