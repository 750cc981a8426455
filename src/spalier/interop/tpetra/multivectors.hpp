// The arguments of a Tpetra operator's `apply`: its mode, and its multivectors.
#pragma once

#include <spalier/interop/tpetra/local_matrix.hpp>

namespace spalier::detail {

inline Op op_of_mode(Teuchos::ETransp mode) {
  return {mode != Teuchos::NO_TRANS, mode == Teuchos::CONJ_TRANS};
}

/// Throws `invalid_size` unless X and Y have this rank's part of their maps.
template <class MultiVector, class Map>
void check_multivectors(const MultiVector& x, const Map& of_x, const MultiVector& y,
                        const Map& of_y) {
  const auto check = [](const char* name, const MultiVector& vectors, const Map& map) {
    if (static_cast<std::int64_t>(vectors.getLocalLength()) == local_size(map)) return;
    fail(ErrorCode::invalid_size, "apply: ", name, " has ", vectors.getLocalLength(),
         " local rows (expected ", local_size(map), ")");
  };
  check("X", x, of_x);
  check("Y", y, of_y);
  if (x.getNumVectors() != y.getNumVectors())
    fail(ErrorCode::invalid_size, "apply: X has ", x.getNumVectors(), " columns, but Y has ",
         y.getNumVectors());
}

/// Copies this rank's part on the device. Unlike Tpetra::deep_copy, it takes maps of different
/// global sizes.
template <class MultiVector>
void copy_local_part(const MultiVector& from, MultiVector& to) {
  for (std::size_t j = 0; j < from.getNumVectors(); ++j) {
    const auto source = from.getVector(j)->getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto target = to.getVectorNonConst(j)->getLocalViewDevice(Tpetra::Access::ReadWrite);
    copy_elements(typename MultiVector::execution_space(), source.data(), target.data(),
                  extent_of(source));
  }
}

/// The first column of this rank's part on the device, to read or to write as `access` says.
template <class MultiVector, class Access>
auto first_column(MultiVector& vectors, Access access) {
  return Kokkos::subview(vectors.getLocalViewDevice(access), Kokkos::ALL, 0);
}

/// A multivector that is kept from call to call, and made anew for another map or number of
/// columns.
template <class MultiVector>
class KeptVectors {
 public:
  MultiVector& on(const Teuchos::RCP<const typename MultiVector::map_type>& map,
                  std::size_t columns) {
    if (vectors_.is_null() || vectors_->getNumVectors() != columns || vectors_->getMap() != map)
      vectors_ = Teuchos::rcp(new MultiVector(map, columns));
    return *vectors_;
  }

 private:
  Teuchos::RCP<MultiVector> vectors_;
};

}  // namespace spalier::detail
