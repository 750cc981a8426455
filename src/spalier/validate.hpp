// validate: a full check of a matrix's offsets and indices.
#pragma once

#include <spalier/native/pattern/check.hpp>

namespace spalier {

/// Checks that the offsets start at the base, never fall and end at the number of entries, that
/// every index names a column, and that a promise of Order::sorted holds. It is safe on any
/// contents.
///
/// Throws `invalid_pattern` for the first fault, whose row is Error::row(). Waits.
template <class Exec, class Matrix>
void validate(const Exec& exec, const Matrix& A, const Options& /*options*/ = {}) {
  constexpr bool accepted = detail::is_csr_for<Exec, detail::Stored<Matrix>>();
  static_assert(accepted,
                "spalier::validate takes an execution space instance and a matrix in memory that "
                "it can access");
  if constexpr (accepted) {
    const detail::Call call("validate");
    const auto a = detail::as_ref(detail::stored(A));
    call.trace([&] { return detail::join(a.describe(), "; on ", Exec::name(), ": native"); });
    using Index = detail::SignedIndex<typename detail::Stored<Matrix>::index_type>;
    detail::PatternCheck<Exec, Index>::run(call, exec, a, a.order);
  }
}

}  // namespace spalier
