// Checks and describes the dense operands of an SpMV, for plain and prepared matrices alike.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/formats/adaptors.hpp>
#include <spalier/kernels/rows/operands.hpp>
#include <spalier/runtime/product_shapes.hpp>

namespace spalier::detail::spmv {

/// Checks the vectors' sizes and overlaps.
template <class Ops>
void check_operands(const Call& call, const Shape& a, const Ops& ops) {
  const std::int64_t rows = a.rows();
  const auto check_size = [&](const char* name, std::int64_t size, std::int64_t expected) {
    if (size == expected) return;
    call.fail(ErrorCode::invalid_size, a.describe(), ", but ", name, " has ", size,
              " entries (expected ", expected, ")");
  };
  check_size("x", ops.x.size, a.cols());
  check_size("y", ops.y.size, rows);
  check_size("z", ops.z.size, rows);

  const auto check_apart = [&](const char* name, const Footprint& input) {
    if (overlap(ops.y.footprint(), input))
      call.fail(ErrorCode::invalid_value, "y shares memory with ", name);
  };
  if (ops.y.stride == 0)
    call.fail(ErrorCode::invalid_value, "y has stride 0, so its entries share memory");
  check_apart("x", ops.x.footprint());
  check_apart("alpha", ops.alpha.footprint());
  check_apart("beta", ops.beta.footprint());
  if (!ops.in_place()) check_apart("z, but is not the same vector", ops.z.footprint());

  if constexpr (Ops::reduces) {
    check_size("w", ops.w.size, rows);
    if (!std::is_same_v<typename Ops::W, typename Ops::Y> ||
        !coincide(ops.w.footprint(), ops.y.footprint()))
      check_apart("w, but is not the same vector", ops.w.footprint());
    for (const Footprint& other : {ops.x.footprint(), ops.y.footprint(), ops.w.footprint(),
                                   ops.alpha.footprint(), ops.beta.footprint()}) {
      if (overlap(footprint_of(ops.dot, 1), other))
        call.fail(ErrorCode::invalid_value, "result shares memory with a vector or a scalar");
    }
  }
}

/// `rows` and `cols` are the matrix's, after `op`.
template <class Ops>
void check_operands(const Call& call, Op op, std::int64_t rows, std::int64_t cols, const Ops& ops) {
  check_operands(call, Shape{"A", op.transpose ? cols : rows, op.transpose ? rows : cols, 1, op},
                 ops);
}

/// Throws if is_in_matrix(the footprint of an output) is true.
template <class Ops, class IsInMatrix>
void check_outputs_apart(const Call& call, const Ops& ops, const IsInMatrix& is_in_matrix) {
  if (is_in_matrix(ops.y.footprint()))
    call.fail(ErrorCode::invalid_value, "y shares memory with the matrix");
  if constexpr (Ops::reduces) {
    if (is_in_matrix(footprint_of(ops.dot, 1)))
      call.fail(ErrorCode::invalid_value, "result shares memory with the matrix");
  }
}

template <class Ops>
std::string describe_operands(const Ops& ops) {
  return join(describe_vector("x", ops.x), ", ",
              ops.in_place() ? "" : describe_vector("z", ops.z) + ", ", describe_vector("y", ops.y),
              ", ", describe_scalars(ops.alpha, ops.beta));
}

/// Whether the host can tell that the result is beta z alone.
template <class Ops>
bool is_scaling_only(std::int64_t nnz, const Ops& ops) {
  return nnz == 0 || ops.alpha.is_known_zero();
}

}  // namespace spalier::detail::spmv
