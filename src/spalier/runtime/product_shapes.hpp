// Whether the shapes and batches of a matrix product's operands fit together.
#pragma once

#include <spalier/core/batch.hpp>
#include <spalier/formats/adaptors.hpp>

namespace spalier::detail {

/// An operand as it is stored, with the adaptors that the caller gave it.
struct Shape {
  const char* letter;
  std::int64_t stored_rows;
  std::int64_t stored_cols;
  int members;
  Op op = {};
  /// Whether the operand is a triangle of the leading square, or the matrix that one defines.
  bool is_triangle = false;

  std::int64_t rows() const { return kept(op.transpose ? stored_cols : stored_rows); }
  std::int64_t cols() const { return kept(op.transpose ? stored_rows : stored_cols); }
  /// Gives, for example, "transposed(A) is 3 x 4".
  std::string describe() const;

 private:
  std::int64_t kept(std::int64_t size) const {
    return is_triangle ? min(stored_rows, stored_cols) : size;
  }
};

template <class T>
Shape shape_of(const char* letter, const DenseBatch<T>& batch, Op op = {}) {
  return {letter, batch.rows, batch.cols, batch.members.count(), op};
}

// Each check below throws `invalid_size`.

/// Checks that `result` has the shape of left times right.
void check_product(const Call& call, const Shape& left, const Shape& right, const Shape& result);

void check_same_shape(const Call& call, const Shape& operand, const Shape& other);

/// Checks that the operand has the other's batch, or one member to broadcast.
void check_broadcast(const Call& call, const Shape& operand, const Shape& other);

}  // namespace spalier::detail
