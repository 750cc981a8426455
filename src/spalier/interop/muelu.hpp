// muelu_preconditioner: MueLu's multigrid, with Spalier's smoothers and products in its set-up and
// its cycle. It needs Trilinos 13.2 or later.
#pragma once

#include <spalier/interop/muelu/multigrid.hpp>
#include <spalier/interop/muelu/set_up.hpp>

namespace spalier {

/// Takes the place of MueLu::CreateTpetraPreconditioner(A, list), and computes the same hierarchy
/// and cycle. What Spalier does not implement stays with Trilinos; `description()` says who does
/// what.
///
/// `apply` uses the values that A had in the last set-up. The hierarchy's `Iterate`, which is MueLu
/// as a solver, takes the finest level's residuals from A as it is now.
///
/// A call may name MueLu's template arguments, though A's type decides. It is collective. Besides
/// what MueLu throws, all ranks throw `singular` if a smoother has a zero diagonal entry or pivot
/// on one. A null A throws `invalid_value` at once.
template <class... Named, class Matrix, class Types = detail::TpetraTypes<Matrix>>
Teuchos::RCP<typename Types::template Of<MueLu::TpetraOperator>> muelu_preconditioner(
    const Teuchos::RCP<Matrix>& A, Teuchos::ParameterList& list) {
  using Crs = typename Types::Crs;
  using Operator = typename Types::template Of<Tpetra::Operator>;
  const detail::Call call("muelu_preconditioner");
  if (A.is_null()) call.fail(ErrorCode::invalid_value, "A is null");
  const auto any = Teuchos::rcp_const_cast<Operator>(Teuchos::RCP<const Operator>(A));
  const auto crs = Teuchos::rcp_dynamic_cast<Crs>(any);
  if (!crs.is_null()) detail::check_fill_complete_everywhere(call.name(), *crs);
  const auto shared = std::make_shared<detail::muelu::Shared<Crs>>();
  const detail::Obstacle obstacle =
      crs.is_null() ? "A is no CrsMatrix" : detail::muelu::obstacle_in_list(list);
  Teuchos::RCP<typename Types::template Of<MueLu::Hierarchy>> hierarchy;
  if (obstacle.empty()) {
    hierarchy = detail::muelu::set_up(crs, list, shared);
  } else {
    const auto original = MueLu::CreateTpetraPreconditioner(any, list);
    hierarchy = original->GetHierarchy();
    if (hierarchy.is_null()) return original;  // another package's multigrid
    shared->record.note(detail::muelu::Record::any_level, "the set-up, with the smoothers,",
                        obstacle);
  }
  const auto result = Teuchos::rcp(new detail::muelu::Multigrid<Crs>(hierarchy, shared));
  result->finish_set_up();
  call.trace([&] { return result->description(); });
  return result;
}

/// The form above, with the parameters of an XML file, or with MueLu's defaults.
template <class... Named, class Matrix>
auto muelu_preconditioner(const Teuchos::RCP<Matrix>& A, const std::string& xml_file = "") {
  Teuchos::ParameterList list;
  if (!A.is_null() && !xml_file.empty()) {
    Teuchos::updateParametersFromXmlFileAndBroadcast(xml_file, Teuchos::ptrFromRef(list),
                                                     *A->getDomainMap()->getComm());
  }
  return spalier::muelu_preconditioner(A, list);
}

/// Takes the place of MueLu::ReuseTpetraPreconditioner(A, M): sets M up anew for the CrsMatrix A,
/// and keeps what the list's "reuse: type" says. Spalier's plans and prepared patterns are kept
/// wherever MueLu keeps its own, and serve as long as the patterns stay. It throws as
/// `muelu_preconditioner`.
template <class Scalar, class Local, class Global, class Node, class Matrix>
void reuse_muelu_preconditioner(const Teuchos::RCP<Matrix>& A,
                                MueLu::TpetraOperator<Scalar, Local, Global, Node>& M) {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  const detail::Call call("reuse_muelu_preconditioner");
  if (A.is_null()) call.fail(ErrorCode::invalid_value, "A is null");
  detail::check_fill_complete_everywhere(call.name(), *A);
  MueLu::ReuseTpetraPreconditioner(Teuchos::rcp_const_cast<Crs>(Teuchos::RCP<const Crs>(A)), M);
  if (auto* const own = dynamic_cast<detail::muelu::Multigrid<Crs>*>(&M)) own->finish_set_up();
  call.trace([&] { return M.description(); });
}

}  // namespace spalier
