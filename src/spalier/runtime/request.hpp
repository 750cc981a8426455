// Turns the Options of a product, a solve or `prepare` into a choice of back end and algorithm.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/core/options.hpp>
#include <spalier/runtime/algorithm.hpp>
#include <spalier/tpl/vendor_spmv.hpp>

namespace spalier::detail {

/// What a call may name in Options::algorithm. Each operation states it in its algorithms.hpp.
struct Operation {
  using VendorList = decltype(&VendorFacts::spmv_algorithms);

  AlgorithmTable native;
  /// The vendor's lists that apply. With none, the operation is native only.
  VendorList vendor_lists[2] = {};
  /// Whether the call has a prepared matrix, and so may name an algorithm that needs one.
  Algorithm::Takes takes = Algorithm::Takes::any_matrix;
};

struct Request {
  Backend backend = Backend::automatic;  ///< naming an algorithm forces its back end
  Algorithm native = algorithms::automatic;
  const VendorLibrary* vendor = nullptr;  ///< null if the space has none
  const VendorAlgorithm* vendor_algorithm = nullptr;
  /// The products will mostly be the steps of a smoother, which also move its vectors.
  bool is_for_smoother = false;

  bool forces_vendor() const { return backend == Backend::vendor; }

  /// Why the vendor is not asked at all, given whether Backend::automatic prefers it; or null.
  Refusal reason_to_stay_native(bool VendorFacts::*preferred) const;

  /// Why the vendor gets no plain product, or null. It must be forced, since only a check that
  /// waits can tell that the matrix suits it; check() does so.
  template <class Check>
  Refusal refusal_of_plain_call(const Check& check) const {
    if (const Refusal reason = reason_to_stay_native(&VendorFacts::preferred_prepared))
      return reason;
    if (!forces_vendor()) return "it needs the indices checked, which would wait";
    return check() ? nullptr
                   : "it needs sorted rows without repeats, whose offsets span the arrays, as "
                     "prepare would make them";
  }

  /// The algorithm of another operation that has the name of the one asked for, or null.
  const VendorAlgorithm* namesake_among(const std::vector<VendorAlgorithm>& algorithms) const;

  /// Gives "cuSPARSE, <algorithm>", once the algorithm is chosen.
  std::string describe_vendor() const;

  /// Throws `not_supported` if the vendor was forced and has refused.
  void throw_if_forced(const Call& call, Refusal refusal) const;

  /// Gives "; cuSPARSE not used: <refusal>", or nothing if there is no vendor.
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

/// Chooses the back end and the algorithm. Throws on an unknown or contradictory request, or one
/// that the space or a plain call cannot meet.
Request resolve(const Call& call, const Options& options, const SpaceFacts& space,
                const Operation& operation);

/// Throws `invalid_value` unless Options::columns, which `prepare` reads, is at least 1.
void check_columns(const Call& call, const Options& options);

}  // namespace spalier::detail
