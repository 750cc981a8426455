#include <spalier/runtime/product_shapes.hpp>

namespace spalier::detail {

std::string Shape::describe() const {
  if (!is_triangle || stored_rows == stored_cols)
    return join(op.name(letter), " is ", rows(), " x ", cols());
  return join("the triangle of ", op.name(letter), " is ", rows(), " x ", cols(),
              " (the leading square of ", op.transpose ? stored_cols : stored_rows, " x ",
              op.transpose ? stored_rows : stored_cols, ")");
}

void check_product(const Call& call, const Shape& left, const Shape& right, const Shape& result) {
  if (left.cols() != right.rows()) {
    call.fail(ErrorCode::invalid_size, left.describe(), ", but ", right.describe(), " (expected ",
              left.cols(), " rows)");
  }
  if (result.rows() != left.rows() || result.cols() != right.cols()) {
    call.fail(ErrorCode::invalid_size, left.describe(), " and ", right.describe(), ", but ",
              result.describe(), " (expected ", left.rows(), " x ", right.cols(), ")");
  }
}

void check_same_shape(const Call& call, const Shape& operand, const Shape& other) {
  if (operand.rows() == other.rows() && operand.cols() == other.cols()) return;
  call.fail(ErrorCode::invalid_size, other.describe(), ", but ", operand.describe(),
            " (expected the same)");
}

void check_broadcast(const Call& call, const Shape& operand, const Shape& other) {
  if (operand.members == 1 || operand.members == other.members) return;
  call.fail(ErrorCode::invalid_size, other.letter, " is a batch of ", other.members, ", but ",
            operand.letter, " is a batch of ", operand.members, " (expected ",
            other.members == 1 ? "" : join(other.members, " or "), "1)");
}

}  // namespace spalier::detail
