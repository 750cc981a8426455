// Checks and describes the dense operands of `precondition` and `smooth`.
#pragma once

#include <spalier/core/dense.hpp>
#include <spalier/formats/adaptors.hpp>

#include <optional>

namespace spalier::detail::smooth {

/// What the caller gave. A vector is a matrix of one column.
template <class B, class X = B, class R = X>
struct SmoothOperands {
  StridedMatrix<const B> b;
  StridedMatrix<X> x;
  std::optional<StridedMatrix<R>> r;
  bool from_zero;
  bool are_vectors;
};

/// Whether an output's rows are b's very elements.
template <class B, class Out>
bool starts_with(const StridedMatrix<Out>& output, const StridedMatrix<const B>& b) {
  return std::is_same_v<B, Out> && static_cast<const void*>(b.data) == output.data &&
         (b.rows == 1 || b.row_stride == output.row_stride) &&
         (b.cols == 1 || b.col_stride == output.col_stride);
}

/// `rows` and `cols` are those of the matrix as it was prepared.
template <class B, class X, class R>
void check_operands(const Call& call, Op op, std::int64_t rows, std::int64_t cols,
                    const SmoothOperands<B, X, R>& ops) {
  const auto check_shape = [&](const char* name, const auto& given, std::int64_t expected) {
    if (given.rows != expected) {
      call.fail(ErrorCode::invalid_size, "M is ", rows, " x ", cols, ", but ", name, " has ",
                given.rows, ops.are_vectors ? " entries" : " rows", " (expected ", expected, ")");
    }
    if (given.cols != ops.b.cols)
      call.fail(ErrorCode::invalid_size, "b has ", ops.b.cols, " columns, but ", name, " has ",
                given.cols);
  };
  check_shape("b", ops.b, rows);
  check_shape("x", ops.x, cols);
  if (ops.r) check_shape("r", *ops.r, rows);
  if (op.transpose && cols > rows && (!ops.from_zero || ops.r)) {
    call.fail(ErrorCode::not_supported, "M has ghost columns, so ", op.name("M"),
              " has no residual; it serves only precondition, without r");
  }
  if (rows == 0 || ops.b.cols == 0) return;

  const auto check_output = [&](const char* name, const auto& output, bool may_be_b) {
    if (folds_onto_itself({output.rows, output.row_stride}, {output.cols, output.col_stride}))
      call.fail(ErrorCode::invalid_value, name, " has strides that make its entries share memory");
    if (!(may_be_b && starts_with(output, ops.b)) &&
        overlap(output.footprint(), ops.b.footprint())) {
      call.fail(ErrorCode::invalid_value, name, " shares memory with b",
                may_be_b ? ", but is not the same" : "");
    }
  };
  check_output("x", ops.x, /*may_be_b=*/ops.from_zero);
  if (!ops.r) return;
  check_output("r", *ops.r, /*may_be_b=*/true);
  if (overlap(ops.r->footprint(), ops.x.footprint()))
    call.fail(ErrorCode::invalid_value, "r shares memory with x");
}

template <class B, class X, class R>
std::string describe_operands(const SmoothOperands<B, X, R>& ops) {
  return join("b ", ops.b.rows, ops.are_vectors ? "" : join(" x ", ops.b.cols), " of ",
              name_of(kind_of<B>), ", x of ", name_of(kind_of<X>),
              ops.r ? join(", r of ", name_of(kind_of<R>)) : "");
}

}  // namespace spalier::detail::smooth
