#include <spalier/tpl/vendor_spmv.hpp>

namespace spalier::detail {
namespace {

bool is_aligned(const VendorFacts& vendor, const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % vendor.alignment == 0;
}

bool conjugates(const VendorCsr& a, Reading reading) {
  return reading.conjugate && (a.kind == ValueKind::complex32 || a.kind == ValueKind::complex64);
}

}  // namespace

Refusal refusal_of_matrix(const VendorFacts& vendor, const VendorCsr& a, Reading reading) {
  if (conjugates(a, reading) && !reading.transpose)
    return "it cannot conjugate without transposing";
  if (a.offsets.wide != a.wide_indices && !vendor.mixes_index_widths) {
    return "it needs offsets and indices of one width";
  }
  if (!a.offsets.wide && a.nnz + a.offsets.base > std::numeric_limits<std::int32_t>::max()) {
    return "it needs offsets that fit a signed integer";
  }
  if (!is_aligned(vendor, a.offsets.data) || !is_aligned(vendor, a.indices) ||
      !is_aligned(vendor, a.values)) {
    return "the matrix's arrays are not aligned as it needs";
  }
  return nullptr;
}

Refusal refusal_of_vectors(const VendorFacts& vendor, bool same_types, const Footprint& x,
                           const Footprint& y) {
  if (!same_types) return "it needs the matrix and the vectors to have one value type";
  if (x.step != x.size || y.step != y.size) return "it needs contiguous vectors";
  if (!is_aligned(vendor, x.first) || !is_aligned(vendor, y.first))
    return "x or y is not aligned as it needs";
  return nullptr;
}

Refusal choose_algorithm(const VendorFacts& vendor, bool reproducible, bool transpose,
                         const VendorAlgorithm*& algorithm) {
  if (reproducible && transpose) return "its transposed product is not reproducible";
  for (const VendorAlgorithm& candidate : vendor.spmv_algorithms) {
    if ((algorithm == nullptr || algorithm == &candidate) &&
        (candidate.reproducible || !reproducible)) {
      algorithm = &candidate;
      return nullptr;
    }
  }
  return "the algorithm is not reproducible";
}

void* vendor_handle(const VendorLibrary& library, InstanceState& state, QueueId queue) {
  if (!state.vendor_handle) state.vendor_handle = library.create_handle(queue);
  return state.vendor_handle.get();
}

VendorSpmv::VendorSpmv(const VendorLibrary& library, const VendorCsr& a, Reading reading,
                       const VendorAlgorithm& algorithm)
    : library_(&library), matrix_(a), algorithm_(algorithm), descriptor_(library.describe(a)) {
  if (reading.transpose)
    operation_ = conjugates(a, reading) ? VendorOperation::adjoint : VendorOperation::transpose;
}

}  // namespace spalier::detail
