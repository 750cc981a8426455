// What a Tpetra::CrsMatrix shows only to its subclasses: where its arrays are, and its caches.
#pragma once

#include <Tpetra_CrsMatrix.hpp>

#include <utility>

namespace spalier::detail {

/// The addresses of a matrix's parts, which are only ever compared.
struct CrsAddresses {
  const void* graph = nullptr;
  /// The values that filling writes, and that row views show.
  const void* unpacked_values = nullptr;
  /// The values that products read. Without optimised storage, each fillComplete makes new ones.
  const void* packed_values = nullptr;

  bool fills_the_same_arrays_as(const CrsAddresses& other) const {
    return graph == other.graph && unpacked_values == other.unpacked_values;
  }

  bool operator!=(const CrsAddresses& other) const {
    return !fills_the_same_arrays_as(other) || packed_values != other.packed_values;
  }
};

/// There is no object of this class. It derives from Crs to name the protected members of any Crs.
template <class Crs>
class ProtectedState : Crs {
 public:
  static CrsAddresses addresses_of(const Crs& a) {
    return {(a.*&ProtectedState::staticGraph_).get(),
            address_of(a.*&ProtectedState::valuesUnpacked_wdv, 0),
            address_of(a.*&ProtectedState::valuesPacked_wdv, 0)};
  }

  /// Makes `to` a shallow copy of `from`. It stays fill active or fill complete, and keeps what it
  /// has collected for other ranks.
  static void share_arrays(const Crs& from, Crs& to) {
    const bool is_complete = to.*&ProtectedState::fillComplete_;
    auto for_other_ranks = std::move(to.*&ProtectedState::nonlocals_);
    to = from;
    to.*& ProtectedState::fillComplete_ = is_complete;
    to.*& ProtectedState::nonlocals_ = std::move(for_other_ranks);
    to.*& ProtectedState::importMV_ = Teuchos::null;
    to.*& ProtectedState::exportMV_ = Teuchos::null;
  }

  /// Tpetra 13.2 keeps the Frobenius norm until the next resumeFill of that very object.
  static void forget_norm(Crs& a) { forget_norm<ProtectedState>(a, 0); }

 private:
  template <class Self>
  static auto forget_norm(Crs& a, int /*preferred*/) -> decltype(void(&Self::frobNorm_)) {
    a.*& Self::frobNorm_ = -1;
  }

  template <class Self>
  static void forget_norm(Crs& /*a*/, long /*otherwise*/) {}

  // Asking a WrappedDualView for a View would copy values between host and device, or throw while
  // the other side's View is alive. So these read its DualView.
  template <class Wrapped>
  static auto address_of(const Wrapped& values, int /*preferred*/)
      -> decltype(static_cast<const void*>(values.getDualView().view_device().data())) {
    return values.getDualView().view_device().data();
  }

  /// Tpetra 13.2 has no accessor. Its class consists of two DualViews of the same memory.
  template <class Wrapped>
  static const void* address_of(const Wrapped& values, long /*otherwise*/) {
    using Dual = typename Crs::values_dualv_type;
    static_assert(sizeof(Wrapped) == 2 * sizeof(Dual), "spalier: this Tpetra is not supported");
    return static_cast<const Dual*>(static_cast<const void*>(&values))->view_device().data();
  }
};

}  // namespace spalier::detail
