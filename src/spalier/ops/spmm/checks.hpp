// Checks the dense operands of an SpMM, for plain and prepared matrices alike, and brings them into
// the one form that the kernels know: sparse times dense, with B as it is stored.
#pragma once

#include <spalier/ops/spmm/operands.hpp>
#include <spalier/runtime/product_shapes.hpp>

namespace spalier::detail::spmm {

/// The two factors as the caller gave them.
struct Factors {
  Op sparse;
  Op dense;
  bool dense_first;
  bool is_triangle = false;  ///< the sparse factor is, or is mirrored from one

  const char* sparse_letter() const { return dense_first ? "B" : "A"; }
  const char* dense_letter() const { return dense_first ? "A" : "B"; }

  /// The Op that the kernels apply to the sparse matrix. Dense times sparse becomes the transposed
  /// equation.
  Op applied() const { return sparse.then({/*transpose=*/dense_first, /*conjugate=*/false}); }
};

/// Checks the operands, and brings them into the kernels' form. In `given`, b is the dense factor
/// as it is stored. The sizes are those of the sparse one.
template <class Ops>
Ops normalise(const Call& call, Factors factors, std::int64_t rows, std::int64_t cols, int members,
              Ops given) {
  const Shape sparse{factors.sparse_letter(), rows, cols, members, factors.sparse,
                     factors.is_triangle};
  const Shape dense = shape_of(factors.dense_letter(), given.b, factors.dense);
  const Shape z = shape_of("Z", given.z);
  const Shape c = shape_of("C", given.c);
  check_product(call, factors.dense_first ? dense : sparse, factors.dense_first ? sparse : dense,
                c);
  check_same_shape(call, z, c);
  for (const Shape& input : {sparse, dense, z}) check_broadcast(call, input, c);

  const BatchFootprint output = given.c.footprint();
  const auto check_apart = [&](const char* name, const auto& input) {
    if (output.overlaps(input)) call.fail(ErrorCode::invalid_value, "C shares memory with ", name);
  };
  if (output.folds())
    call.fail(ErrorCode::invalid_value, "C has strides that make its entries share memory");
  check_apart(dense.letter, given.b.footprint());
  check_apart("alpha", given.alpha.footprint());
  check_apart("beta", given.beta.footprint());
  if (!given.in_place()) check_apart("Z, but is not the same matrix", given.z.footprint());

  if (factors.dense.transpose != factors.dense_first) given.b = given.b.transposed();
  if (factors.dense_first) {
    given.z = given.z.transposed();
    given.c = given.c.transposed();
  }
  given.conjugate_sums = is_complex<typename Ops::B> && factors.dense.conjugate;
  given.conjugate_values = factors.sparse.conjugate != given.conjugate_sums;
  return given;
}

/// Describes normalised operands for the trace.
template <class Ops>
std::string describe_operands(Factors factors, const Ops& ops) {
  return join(factors.dense_first ? "as the transposed equation, " : "", describe_batch("B", ops.b),
              ops.conjugate_sums ? ", conjugated, " : ", ",
              ops.in_place() ? "" : describe_batch("Z", ops.z) + ", ", describe_batch("C", ops.c),
              ", ", describe_scalars(ops.alpha, ops.beta));
}

/// Whether the kernels of SpMV can do the whole product.
template <class Ops>
bool is_one_column(const Ops& ops) {
  return ops.c.cols == 1 && ops.members() == 1 && !ops.conjugate_sums;
}

}  // namespace spalier::detail::spmm
