#include <spalier/formats/csr_matrix.hpp>

namespace spalier::detail {

void check_csr_shape(std::int64_t rows, std::int64_t cols, std::int64_t offsets,
                     std::int64_t indices, std::int64_t values, Base base, std::int64_t max_index,
                     std::uint64_t max_offset) {
  if (rows < 0 || cols < 0) {
    fail(ErrorCode::invalid_size, "CsrMatrix: the shape ", rows, " x ", cols, " is negative");
  }
  if (rows > max_index || cols > max_index) {
    fail(ErrorCode::overflow, "CsrMatrix: the shape ", rows, " x ", cols,
         " is beyond the index type, which reaches ", max_index);
  }
  if (indices != values) {
    fail(ErrorCode::invalid_size, "CsrMatrix: there are ", indices, " indices but ", values,
         " values");
  }
  if (offsets - 1 != rows && (offsets != 0 || indices != 0)) {
    fail(ErrorCode::invalid_size, "CsrMatrix: there are ", offsets, " offsets for ", rows,
         " rows (expected one more than the rows)");
  }
  if (indices > 0 && (rows == 0 || cols == 0)) {
    fail(ErrorCode::invalid_size, "CsrMatrix: a ", rows, " x ", cols, " matrix cannot hold ",
         indices, " entries");
  }
  if (static_cast<std::uint64_t>(indices) + (base == Base::one ? 1 : 0) > max_offset) {
    fail(ErrorCode::overflow, "CsrMatrix: ", indices,
         " entries are beyond the offset type, which reaches ", max_offset);
  }
}

}  // namespace spalier::detail
