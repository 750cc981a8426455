// What the skeleton of prepared objects (runtime/prepared_state.hpp) needs to know of a
// PreparedTriangle.
#pragma once

#include <spalier/ops/solve/prepared_copy.hpp>

namespace spalier::detail::solve {

template <class ExecSpace, class ValueType, class IndexType>
struct Method {
  using Exec = ExecSpace;
  using Value = ValueType;
  using Index = IndexType;
  using Copy = TriangleCopy<Exec, Value, Index>;
  using Settings = Options;

  static constexpr bool is_one_copy = false;
  static constexpr bool takes_live_values = false;
  static constexpr bool update_waits = true;
  static constexpr const char* without_copies = "native, nothing to solve";

  static const Operation& offers(const Options& /*options*/) { return operation; }

  /// Throws `invalid_value` for a triangle that cannot be solved whatever its values.
  static void check(const Call& call, const MatrixShape& /*a*/, const Adaptors& adaptors,
                    const Options& /*options*/) {
    if (adaptors.triangle->diagonal != Diagonal::none) return;
    call.fail(ErrorCode::invalid_value,
              "a triangle with Diagonal::none has no pivots (expected stored or unit)");
  }

  static bool needs_copies(const SourceRecord& source) { return source.rows() > 0; }

  static std::string describe_shape(const PreparedState<Method>& p) {
    return join(p.source.adaptors.triangle->name(), " ", p.rows(), " x ", p.rows(), ", ",
                p.copies.empty() ? 0 : p.copies[0].entries(), " entries of ",
                name_of(kind_of<Value>));
  }

  template <class Source>
  static ReplayedMatrix replayed(const Call& call, const Exec& exec,
                                 const MatrixRef<Source, Index>& a, const Request& request,
                                 const Adaptors& adaptors) {
    return {save_matrix(call, exec, a, adaptors, a.value_array()), {}, {}, {}, request.native};
  }

  static std::string replay_command(const PreparedState<Method>& p, int columns) {
    return solve_command(p.replayed[0], {{}, columns > 1 ? columns : 0});
  }
};

}  // namespace spalier::detail::solve

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_TRIANGLE(linkage, Exec, Value, Index)          \
  linkage template struct PreparedState<solve::Method<Exec, Value, Index>>; \
  linkage template struct PreparedSetup<solve::Method<Exec, Value, Index>>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_TRIANGLE, extern)
}  // namespace spalier::detail
