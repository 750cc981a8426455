// What the skeleton of prepared objects (runtime/prepared_state.hpp) needs to know of a
// PreparedMatrix.
#pragma once

#include <spalier/ops/prepared/copy.hpp>

namespace spalier::detail::prepared {

template <class ExecSpace, class ValueType, class IndexType>
struct Method {
  using Exec = ExecSpace;
  using Value = ValueType;
  using Index = IndexType;
  using Copy = PreparedCopy<Exec, Value, Index>;
  using Settings = Options;

  static constexpr bool is_one_copy = false;
  static constexpr bool takes_live_values = true;
  static constexpr bool update_waits = false;
  static constexpr const char* without_copies = "native, scaling y only";

  static const Operation& offers(const Options& /*options*/) { return operation; }
  static void check(const Call& /*call*/, const MatrixShape& /*a*/, const Adaptors& /*adaptors*/,
                    const Options& /*options*/) {}
  static bool needs_copies(const SourceRecord& source) {
    return source.most_entries() > 0 && source.rows() > 0;
  }

  static std::string describe_shape(const PreparedState<Method>& p) {
    return join(p.rows(), " x ", p.cols(), ", ",
                p.source.adaptors.mirrors() ? "mirrored from a matrix with " : "",
                p.source.facts.entries, " entries of ", name_of(kind_of<Value>));
  }

  template <class Source>
  static ReplayedMatrix replayed(const Call& call, const Exec& exec,
                                 const MatrixRef<Source, Index>& a, const Request& request,
                                 const Adaptors& adaptors) {
    return replayed_under(call, exec, a, request, adaptors);
  }

  static std::string replay_command(const PreparedState<Method>& p, int columns) {
    return product_command(columns > 1 ? "spmm" : "spmv", p.replayed[0], {},
                           {kind_of<SumOf<Value>>, columns > 1 ? columns : 0});
  }
};

template <class Exec, class Value, class Index>
using State = PreparedState<Method<Exec, Value, Index>>;

/// Whether the product is zero whatever the values are.
template <class Exec, class Value, class Index>
bool has_no_entries(const State<Exec, Value, Index>& p) {
  return p.copies.empty() || p.copies[0].pattern().entries() == 0;
}

/// How the trace names the matrix of a product that applies `op` to it.
template <class AnyMethod>
std::string describe_factor(const PreparedState<AnyMethod>& p, Op op) {
  return join(op.name(), " with A prepared ", AnyMethod::describe_shape(p));
}

}  // namespace spalier::detail::prepared

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_PREPARED(linkage, Exec, Value, Index)             \
  linkage template struct PreparedState<prepared::Method<Exec, Value, Index>>; \
  linkage template struct PreparedSetup<prepared::Method<Exec, Value, Index>>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_PREPARED, extern)
}  // namespace spalier::detail
