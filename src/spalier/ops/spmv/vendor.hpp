// Fits Spalier's operands to a vendor's SpMV, which has no z and wants both scalars in one place.
#pragma once

#include <spalier/kernels/rows/operands.hpp>
#include <spalier/tpl/vendor_spmv.hpp>

namespace spalier::detail::spmv {

template <class Value, class Ops>
inline constexpr bool has_one_type = std::is_base_of_v<Operands<Value, Value, Value, Value>, Ops>;

/// A vendor cannot take an alpha with a scale. If beta has one, a native kernel applies it.
template <class Sum>
Refusal refusal_of_alpha(const Scalar<Sum>& alpha) {
  return alpha.fits_the_sums() ? nullptr : "alpha may lie beyond the range of the values' type";
}

template <class Value, class Ops>
Refusal refusal_of_operands(const VendorFacts& vendor, const Ops& ops) {
  if (const Refusal refusal = refusal_of_alpha(ops.alpha)) return refusal;
  return refusal_of_vectors(vendor, has_one_type<Value, Ops>, ops.x.footprint(), ops.y.footprint());
}

/// A vendor's buffer starts with room for alpha and beta, then for the offsets of ELL as one slice.
/// The rest stays aligned.
inline constexpr std::int64_t staged_slice_byte = 128;
inline constexpr std::int64_t staged_bytes = 256;

template <class Value>
struct StageScalars {
  Scalar<Value> alpha;
  Value* staged;

  KOKKOS_FUNCTION void operator()(std::int64_t /*item*/) const {
    staged[0] = alpha.get().value;
    staged[1] = Value(1);
  }
};

/// Gives an ELL matrix the offsets that describe it as sliced ELL with a single slice.
template <class Exec>
void stage_slice(const Exec& exec, VendorMatrix& a, unsigned char* buffer) {
  if (a.format != Format::ell) return;
  const PositionWriter offsets{buffer + staged_slice_byte, a.wide_indices, a.offsets.base};
  for_each("spalier::spmv::stage_slice", exec, 2, WriteOneLine{a.nnz, offsets});
  a.offsets = offsets.reader();
}

/// The bytes of the buffer that `product` needs for vectors like x and y.
template <class Value>
std::int64_t vendor_buffer_bytes(const VendorSpmv& product, void* handle, const Value* x,
                                 Value* y) {
  const Value one(1);
  return staged_bytes + product.run(VendorLibrary::Stage::buffer_size, handle,
                                    {{&one, &one, /*on_device=*/false}, x, y}, nullptr);
}

/// Whether the vendor can be left to apply beta.
template <class Value>
bool applies_safely(const VendorFacts& vendor, const Scalar<Value>& beta) {
  return beta.fits_the_sums() && (!vendor.misapplies_beta || beta.is_known_one());
}

/// Calls run(the scalars for the vendor). Where that cannot apply beta, scale() does so first.
/// `staged` has room for two values.
template <class Exec, class Value, class Scale, class Run>
void with_vendor_scalars(const Exec& exec, const Scalar<Value>& alpha, const Scalar<Value>& beta,
                         bool vendor_scales, const Scale& scale, Value* staged, const Run& run) {
  const Value one(1);
  VendorScalars scalars{&alpha.value, &beta.value, /*on_device=*/false};
  if (!vendor_scales || !alpha.on_host() || !beta.on_host()) {
    scale();
    scalars.beta = &one;
  }
  if (!alpha.on_host()) {
    for_each("spalier::vendor::stage_scalars", exec, 1, StageScalars<Value>{alpha, staged});
    scalars = {staged, staged + 1, /*on_device=*/true};
  }
  run(scalars);
}

template <class Exec, class Value>
void vendor_product(const Exec& exec, const VendorSpmv& product, void* handle,
                    const OperandsFor<Value, Value>& ops, unsigned char* buffer) {
  const bool vendor_scales = ops.in_place() && applies_safely(product.vendor(), ops.beta);
  with_vendor_scalars(
      exec, ops.alpha, ops.beta, vendor_scales, [&] { scale_output(exec, ops); },
      reinterpret_cast<Value*>(buffer),
      [&](VendorScalars scalars) {
        product.run(VendorLibrary::Stage::compute, handle,
                    VendorOperands{scalars, ops.x.data, ops.y.data}, buffer + staged_bytes);
      });
}

}  // namespace spalier::detail::spmv
