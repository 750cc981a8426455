// SPALIER_LOG=bench: the arguments of the spalier-bench command that is nearest to a call, for
// Call::replay. They are empty for a matrix without entries.
#pragma once

#include <spalier/core/batch.hpp>
#include <spalier/runtime/request.hpp>
#include <spalier/runtime/saved_matrix.hpp>

namespace spalier::detail {

/// A sparse operand as a command names it. A prepared object keeps its source's.
struct ReplayedMatrix {
  std::string file;
  MatrixShape stored = {};
  Order order = Order::unknown;
  Op op = {};
  Algorithm algorithm = algorithms::automatic;
  int members = 1;
  Mirror mirror = Mirror::none;  ///< what the caller said of it
};

template <class Exec, class Value, class Index>
ReplayedMatrix replayed(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
                        const Request& request, Op op = {}, int members = 1) {
  return {save_matrix(call, exec, a, {}, a.value_array()), a, a.order, op, request.native, members};
}

/// The same for any adaptors. A triangle is saved as the matrix that it stands for.
template <class Exec, class Value, class Index>
ReplayedMatrix replayed_under(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
                              const Request& request, const Adaptors& adaptors) {
  if (!adaptors.triangle) return replayed(call, exec, a, request, adaptors.op);
  ReplayedMatrix whole{save_matrix(call, exec, a, adaptors, a.value_array())};
  whole.algorithm = request.native;
  if (adaptors.mirrors()) whole.mirror = adaptors.mirror;
  return whole;
}

/// The dense operands of a call. Vectors have no columns.
struct ReplayedDense {
  ValueKind sums = ValueKind::real64;
  std::int64_t columns = 0;
  bool by_rows = true;
};

/// The command for a product. `operation` is spmv, spmm or sddmm. `op` applies on top of the
/// matrix's own.
std::string product_command(const char* operation, const ReplayedMatrix& a, Op op,
                            ReplayedDense dense);
std::string solve_command(const ReplayedMatrix& t, ReplayedDense dense);
std::string spgemm_command(const std::string& a, const std::string& b);
/// The command for `convert` or `vector`, which `operation` names.
std::string named_command(const char* operation, const std::string& file,
                          const std::string& options);

}  // namespace spalier::detail
