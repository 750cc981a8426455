// ifpack2_preconditioner: Ifpack2's relaxation, Chebyshev and RILUK, computed by Spalier. It needs
// Trilinos 13.2 or later.
#pragma once

#include <spalier/interop/ifpack2/preconditioner.hpp>

#include <Teuchos_StrUtils.hpp>

namespace spalier {

/// Takes the place of Ifpack2::Factory::create(type, A). For "RELAXATION", "CHEBYSHEV" and "RILUK"
/// the result takes Ifpack2's parameters and computes the same thing, with Spalier's kernels. With
/// a parameter or a matrix that Spalier does not implement, the work stays with Ifpack2, and
/// `description()` says why. Any other type is Ifpack2's own object; only that reads `overlap`.
///
/// A is any Tpetra::RowMatrix, or null until `setMatrix`. `compute` copies its values, and is
/// collective: all ranks throw `singular` if one has a zero diagonal entry or pivot.
template <class Matrix, class Types = detail::TpetraTypes<Matrix>>
Teuchos::RCP<typename Types::template Of<Ifpack2::Preconditioner>> ifpack2_preconditioner(
    const std::string& type, const Teuchos::RCP<const Matrix>& A, int overlap = 0) {
  const Teuchos::RCP<const typename Types::Rows> rows = A;
  const std::string name = Teuchos::StrUtils::allCaps(type);
  if (detail::ifpack2::is_offered(name))
    return Teuchos::rcp(new detail::ifpack2::DropIn<typename Types::Crs>(name, rows));
  detail::Call("ifpack2_preconditioner").trace([&] { return type + " stays with Ifpack2"; });
  return Ifpack2::Factory::create(type, rows, overlap);
}

/// The form above, for an A that is not const.
template <class... None, class Matrix,
          std::enable_if_t<sizeof...(None) == 0 && !std::is_const_v<Matrix>, int> = 0>
auto ifpack2_preconditioner(const std::string& type, const Teuchos::RCP<Matrix>& A,
                            int overlap = 0) {
  return spalier::ifpack2_preconditioner(type, A.getConst(), overlap);
}

}  // namespace spalier
