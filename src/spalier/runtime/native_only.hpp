// The Options of a call that has one native algorithm and no other.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/core/options.hpp>
#include <spalier/runtime/algorithm.hpp>

namespace spalier::detail {

inline void check_native_only(const Call& call, const Options& options) {
  if (options.backend == Backend::vendor)
    call.fail(ErrorCode::not_supported,
              "Backend::vendor was asked for, but this call is native only");
  if (!options.algorithm.empty())
    call.fail(ErrorCode::invalid_value, refuse_algorithm(options.algorithm),
              " (this call has no named ones)");
}

}  // namespace spalier::detail
