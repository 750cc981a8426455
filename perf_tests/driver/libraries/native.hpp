// What the contenders that call Spalier share.
#pragma once

#include "driver/index_types.hpp"

#include <spalier/formats/adaptors.hpp>

namespace spalier::bench {

/// The vendor is ruled out, since a call that went to it would prove nothing.
inline Options native_options(const std::string& algorithm = "") {
  Options options;
  options.backend = Backend::native;
  options.algorithm = algorithm;
  return options;
}

template <class Matrix>
Adapted<Matrix> adapted(Op op, const Matrix& a) {
  if (op == Op::normal) return a;
  return op == Op::adjoint ? adjoint(a) : transposed(a);
}

/// Returns call(op(A)); or, with a mirror, the call on what the lower triangle of A defines.
template <class Matrix, class Call>
auto with_adaptors(Op op, Mirror mirror, const Matrix& a, const Call& call) {
  if (mirror == Mirror::none) return call(adapted(op, a));
  return call(mirror == Mirror::hermitian ? hermitian(lower(a)) : symmetric(lower(a)));
}

/// `run` multiplies or solves by `p`, which was prepared from `stored`.
template <class Prepared, class Matrix>
Runner prepared_runner(const std::shared_ptr<Prepared>& p, const Matrix& stored,
                       const std::function<void()>& run) {
  const auto bytes = [p] { return static_cast<double>(p->bytes()); };
  return {run, p->describe(), bytes(), [p, stored] { p->update_values(Exec(), stored); }, bytes};
}

}  // namespace spalier::bench
