#include <spalier/runtime/request.hpp>

#include <algorithm>

namespace spalier::detail {
namespace {

/// The vendor's algorithms that a call may name. Those of SpMV and SpMM can share a name.
std::vector<const VendorAlgorithm*> vendor_algorithms(const SpaceFacts& space,
                                                      const Operation& operation) {
  std::vector<const VendorAlgorithm*> all;
  if (space.vendor == nullptr) return all;
  const auto add = [&](const std::vector<VendorAlgorithm>& algorithms) {
    for (const VendorAlgorithm& algorithm : algorithms) {
      if (std::none_of(all.begin(), all.end(), [&](const VendorAlgorithm* listed) {
            return listed->has_name_of(algorithm);
          }))
        all.push_back(&algorithm);
    }
  };
  for (const auto list : operation.vendor_lists) {
    if (list != nullptr) add(space.vendor->facts().*list);
  }
  return all;
}

bool is_of_the_vendor(const std::string& name, const SpaceFacts& space) {
  if (space.vendor == nullptr) return false;
  for (const auto list : {&VendorFacts::spmv_algorithms, &VendorFacts::spmm_algorithms,
                          &VendorFacts::sddmm_algorithms, &VendorFacts::solve_algorithms,
                          &VendorFacts::spgemm_algorithms}) {
    for (const VendorAlgorithm& algorithm : space.vendor->facts().*list) {
      if (name == algorithm.name) return true;
    }
  }
  return false;
}

/// Sets the algorithm of that name, and returns its back end.
Backend find_algorithm(const Call& call, const std::string& name, const SpaceFacts& space,
                       const Operation& operation, Request& request) {
  const auto is_offered = [&](const Algorithm& algorithm) {
    return space.is_cpu || !algorithm.needs_cpu();
  };
  bool needs_cpu = false;
  for (const Algorithm& algorithm : operation.native) {
    if (name != algorithm.name) continue;
    needs_cpu = !is_offered(algorithm);
    if (needs_cpu) break;
    if (algorithm.needs_prepare() && operation.takes != Algorithm::Takes::a_prepared_matrix) {
      call.fail(ErrorCode::not_supported, "the algorithm \"", name,
                "\" needs a prepared matrix; give it to prepare");
    }
    request.native = algorithm;
    return Backend::native;
  }
  const std::vector<const VendorAlgorithm*> vendors = vendor_algorithms(space, operation);
  for (const VendorAlgorithm* algorithm : vendors) {
    if (name != algorithm->name) continue;
    request.vendor_algorithm = algorithm;
    return Backend::vendor;
  }

  std::string known;
  for (const Algorithm& algorithm : operation.native) {
    if (is_offered(algorithm)) known += join(", ", algorithm.name);
  }
  for (const VendorAlgorithm* algorithm : vendors) known += join(", ", algorithm->name);
  const std::string cause =
      needs_cpu ? join("the algorithm \"", name, "\" runs only on a CPU")
      : is_of_the_vendor(name, space)
          ? join("the algorithm \"", name, "\" is for another call of ", space.vendor->facts().name)
          : refuse_algorithm(name);
  call.fail(ErrorCode::invalid_value, cause, " (this call takes, on ", space.name, ": ",
            known.substr(2), ")");
}

}  // namespace

std::string refuse_algorithm(const std::string& name) {
  // The operations' tables lie above this folder. A test checks that none of their names is
  // missing.
  const auto is_among = [&](std::initializer_list<const char*> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  const char* purpose = nullptr;
  if (is_among({algorithms::row_groups.name, algorithms::cpu_rows.name})) {
    purpose = "products";
  } else if (is_among({"sliced", "tiled", "patched", "block-rows", "half-diagonals", "binned",
                       "bundled", "occupied-rows", "cpu-sliced", "cpu-stretches",
                       "cpu-half-blocks"})) {
    purpose = "a matrix that is prepared for products";
  } else if (is_among({"polled", "level-by-level", "cpu-steps", "cpu-serial"})) {
    purpose = "triangular solves";
  }
  if (purpose == nullptr) return join("unknown algorithm \"", name, "\"");
  return join("the algorithm \"", name, "\" is for ", purpose, ", and not for this call");
}

Request resolve(const Call& call, const Options& options, const SpaceFacts& space,
                const Operation& operation) {
  Request request{options.backend, algorithms::automatic, space.vendor, nullptr};
  if (!options.algorithm.empty()) {
    request.backend = find_algorithm(call, options.algorithm, space, operation, request);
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
  if (request.forces_vendor() && operation.vendor_lists[0] == nullptr) {
    call.fail(ErrorCode::not_supported,
              "Backend::vendor was asked for, but this call is native only");
  }
  return request;
}

void check_columns(const Call& call, const Options& options) {
  if (options.columns >= 1) return;
  call.fail(ErrorCode::invalid_value, "Options::columns is ", options.columns,
            " (expected 1 or more)");
}

Refusal Request::reason_to_stay_native(bool VendorFacts::*preferred) const {
  if (vendor == nullptr) return "there is none";
  if (backend == Backend::native) return "a native kernel was asked for";
  if (forces_vendor() || vendor->facts().*preferred) return nullptr;
  return "the native kernels measured faster";
}

const VendorAlgorithm* Request::namesake_among(
    const std::vector<VendorAlgorithm>& algorithms) const {
  if (vendor_algorithm == nullptr) return nullptr;
  for (const VendorAlgorithm& algorithm : algorithms) {
    if (algorithm.has_name_of(*vendor_algorithm)) return &algorithm;
  }
  return nullptr;
}

std::string Request::describe_vendor() const {
  return join(vendor->facts().name, ", ", vendor_algorithm->name);
}

void Request::throw_if_forced(const Call& call, Refusal refusal) const {
  if (!forces_vendor() || refusal == nullptr) return;
  call.trace([&] { return join(vendor->facts().name, " declined: ", refusal); });
  call.fail(ErrorCode::not_supported, vendor->facts().name, " cannot take this call: ", refusal);
}

std::string Request::explain(Refusal refusal) const {
  return vendor == nullptr ? std::string()
                           : join("; ", vendor->facts().name, " not used: ", refusal);
}

}  // namespace spalier::detail
