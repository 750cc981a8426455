// ifpack2_preconditioner: Ifpack2's relaxation, Chebyshev and RILUK, computed by Spalier. It needs
// Trilinos 13.2 or later.
#pragma once

#include <spalier/interop/ifpack2/preconditioner.hpp>

#include <Teuchos_StrUtils.hpp>

namespace spalier {

/// Takes the place of Ifpack2::Factory::create(type, A). For "RELAXATION", "CHEBYSHEV" and "RILUK"
/// the result takes Ifpack2's parameters and computes the same thing, with Spalier's kernels. With
/// a parameter or a matrix that Spalier does not implement, the work stays with Ifpack2, and
/// `description()` says why. Any other type is Ifpack2's own object.
///
/// A is any Tpetra::RowMatrix, or null until `setMatrix`. `compute` copies its values, and is
/// collective: all ranks throw `singular` if one has a zero diagonal entry or pivot.
template <class Matrix, class Scalar = typename Matrix::scalar_type,
          class Local = typename Matrix::local_ordinal_type,
          class Global = typename Matrix::global_ordinal_type,
          class Node = typename Matrix::node_type>
Teuchos::RCP<Ifpack2::Preconditioner<Scalar, Local, Global, Node>> ifpack2_preconditioner(
    const std::string& type, const Teuchos::RCP<Matrix>& A) {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  const Teuchos::RCP<const Tpetra::RowMatrix<Scalar, Local, Global, Node>> rows = A;
  const std::string name = Teuchos::StrUtils::allCaps(type);
  if (detail::ifpack2::is_offered(name))
    return Teuchos::rcp(new detail::ifpack2::DropIn<Crs>(name, rows));
  detail::Call("ifpack2_preconditioner").trace([&] { return type + " stays with Ifpack2"; });
  return Ifpack2::Factory::create(type, rows);
}

}  // namespace spalier
