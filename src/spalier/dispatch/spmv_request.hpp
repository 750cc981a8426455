// Turns the Options of `spmv` and `prepare` into a choice of back end and algorithm.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/core/options.hpp>
#include <spalier/native/spmv/algorithm.hpp>
#include <spalier/tpl/vendor_spmv.hpp>

namespace spalier::detail {

struct SpmvRequest {
  Backend backend = Backend::automatic;  ///< naming an algorithm forces its back end
  SpmvAlgorithm native = SpmvAlgorithm::automatic;
  const VendorLibrary* vendor = nullptr;  ///< null if the space has none
  const VendorAlgorithm* vendor_algorithm = nullptr;

  bool forces_vendor() const { return backend == Backend::vendor; }

  /// Why the vendor is not asked at all, given whether Backend::automatic prefers it; or null.
  Refusal reason_to_stay_native(bool VendorFacts::*preferred) const;

  /// Throws `not_supported` if the vendor was forced and has refused.
  void insist(const Call& call, Refusal refusal) const;

  /// "; cuSPARSE not used: <refusal>", where there is a vendor.
  std::string explain(Refusal refusal) const;
};

/// What an execution space offers.
struct SpaceFacts {
  const char* name;
  bool is_cpu;
  const VendorLibrary* vendor;
};

template <class Exec>
SpaceFacts facts_of() {
  return {Exec::name(), is_cpu<Exec>, Vendor<Exec>::library()};
}

/// Throws on an unknown or contradictory request, or one that the space or a plain call cannot
/// meet.
SpmvRequest resolve(const Call& call, const Options& options, const SpaceFacts& space,
                    bool prepared);

}  // namespace spalier::detail
