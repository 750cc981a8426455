// Checks an SpMM with one triangle of a plain matrix, as it is or mirrored, and runs it as one SpMV
// for each column.
#pragma once

#include <spalier/ops/spmm/by_columns.hpp>
#include <spalier/ops/spmm/checks.hpp>
#include <spalier/ops/spmv/triangle_call.hpp>

namespace spalier::detail::spmm {

template <class Exec, class Value, class Index, class Ops>
void multiply_triangle(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
                       const Adaptors& as_given, Factors factors, const Ops& given,
                       const Options& options) {
  factors.is_triangle = true;
  const Ops ops = normalise(call, factors, a.rows, a.cols, 1, given);
  const auto is_in_output = [&](const MatrixFootprint& array, bool /*is_offsets*/ = false) {
    return ops.c.footprint().overlaps(array);
  };
  if (a.any_index_array(is_in_output) || is_in_output(a.value_array().footprint()))
    call.fail(ErrorCode::invalid_value, "C shares memory with the sparse matrix");
  check_room_for_entries(call, a);
  const Request request = resolve(call, options, facts_of<Exec>(), spmv::triangle_operation);
  const Adaptors adaptors = factors.dense_first ? as_given.transposed() : as_given;
  if (!ops.c.is_empty()) {
    call.replay([&] {
      return product_command("spmm", replayed_under(call, exec, a, request, adaptors), {},
                             {kind_of<typename Ops::Sum>, ops.c.cols, ops.b.is_row_major()});
    });
  }
  const bool scales_only =
      ops.c.is_empty() || spmv::has_no_terms(a, adaptors) || ops.alpha.is_known_zero();
  const Algorithm algorithm = plain_algorithm<Exec>(request.native);
  call.trace([&] {
    return join(adaptors.name(a.describe(adaptors.op)), "; ", describe_operands(factors, ops),
                "; on ", Exec::name(), ": native, ",
                scales_only ? "scaling C only" : join(algorithm.name, " (as spmv)"));
  });
  if (scales_only) {
    if (!ops.c.is_empty()) scale_matrix(exec, ops);
    return;
  }
  check_without_waiting(call, exec, a);

  InstanceState& state = instance_state(exec);
  const std::lock_guard<std::mutex> lock(state.mutex);
  multiply_by_columns(exec, ops, state.workspace, [&](const auto& column) {
    spmv::TriangleSpmv<Exec, Value, Index, typename Ops::OfColumn>::run_natively(
        exec, algorithm, a, adaptors, column, options.reproducible, state.workspace);
  });
}

}  // namespace spalier::detail::spmm
