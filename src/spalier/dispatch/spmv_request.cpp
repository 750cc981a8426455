#include <spalier/dispatch/spmv_request.hpp>

namespace spalier::detail {
namespace {

/// Sets the algorithm of that name, and returns its back end.
Backend find_algorithm(const Call& call, const std::string& name, const SpaceFacts& space,
                       bool prepared, SpmvRequest& request) {
  for (const SpmvAlgorithmInfo& info : spmv_algorithms) {
    if (name != info.name || (info.needs_cpu && !space.is_cpu)) continue;
    if (info.needs_prepare && !prepared) {
      call.fail(ErrorCode::not_supported, "the algorithm \"", name,
                "\" needs a prepared matrix; give it to prepare");
    }
    request.native = info.algorithm;
    return Backend::native;
  }
  static const std::vector<VendorAlgorithm> none;
  const auto& vendors = space.vendor != nullptr ? space.vendor->facts().spmv_algorithms : none;
  for (const VendorAlgorithm& algorithm : vendors) {
    if (name != algorithm.name) continue;
    request.vendor_algorithm = &algorithm;
    return Backend::vendor;
  }

  std::string known;
  for (const SpmvAlgorithmInfo& info : spmv_algorithms) {
    if (!info.needs_cpu || space.is_cpu) known += join(", ", info.name);
  }
  for (const VendorAlgorithm& algorithm : vendors) known += join(", ", algorithm.name);
  call.fail(ErrorCode::invalid_value, "unknown algorithm \"", name, "\" (known on ", space.name,
            ": ", known.substr(2), ")");
}

}  // namespace

SpmvRequest resolve(const Call& call, const Options& options, const SpaceFacts& space,
                    bool prepared) {
  SpmvRequest request{options.backend, SpmvAlgorithm::automatic, space.vendor, nullptr};
  if (!options.algorithm.empty()) {
    request.backend = find_algorithm(call, options.algorithm, space, prepared, request);
    if (options.backend != Backend::automatic && options.backend != request.backend) {
      call.fail(ErrorCode::invalid_value, "the algorithm \"", options.algorithm,
                "\" does not belong to Backend::",
                options.backend == Backend::native ? "native" : "vendor");
    }
  }
  if (request.forces_vendor() && space.vendor == nullptr) {
    call.fail(ErrorCode::not_supported,
              "Backend::vendor was asked for, but this build has no vendor's library for ",
              space.name);
  }
  return request;
}

Refusal SpmvRequest::reason_to_stay_native(bool VendorFacts::*preferred) const {
  if (vendor == nullptr) return "there is none";
  if (backend == Backend::native) return "a native kernel was asked for";
  return forces_vendor() || vendor->facts().*preferred ? nullptr
                                                       : "the native kernels measured faster";
}

void SpmvRequest::insist(const Call& call, Refusal refusal) const {
  if (!forces_vendor() || refusal == nullptr) return;
  call.trace([&] { return join(vendor->facts().name, " declined: ", refusal); });
  call.fail(ErrorCode::not_supported, vendor->facts().name, " cannot take this call: ", refusal);
}

std::string SpmvRequest::explain(Refusal refusal) const {
  return vendor == nullptr ? std::string()
                           : join("; ", vendor->facts().name, " not used: ", refusal);
}

}  // namespace spalier::detail
