// Builds a hierarchy as MueLu's CreateTpetraPreconditioner does, but with Spalier's interpreter.
#pragma once

#include <spalier/interop/muelu/interpreter.hpp>

#include <MueLu_CreateTpetraPreconditioner.hpp>
#include <MueLu_HierarchyUtils.hpp>
#include <Teuchos_XMLParameterListHelpers.hpp>

namespace spalier::detail::muelu {

/// MueLu's levels take the user's multivectors only as Xpetra's.
template <class Scalar, class Types>
void wrap_user_vectors(Teuchos::ParameterList& user_data, const char* name) {
  using Local = typename Types::Local;
  using Global = typename Types::Global;
  using Node = typename Types::Node;
  using Given = Teuchos::RCP<Tpetra::MultiVector<Scalar, Local, Global, Node>>;
  if (!user_data.isType<Given>(name)) return;
  user_data.set(
      name,
      Teuchos::RCP<Xpetra::MultiVector<Scalar, Local, Global, Node>>(
          new Xpetra::TpetraMultiVector<Scalar, Local, Global, Node>(user_data.get<Given>(name))));
}

/// Why MueLu must do the whole set-up, if it must.
inline Obstacle obstacle_in_list(const Teuchos::ParameterList& list) {
  ParameterReader reader(list);
  reader.accept_only("parameterlist: syntax", std::string("muelu"));
  reader.accept_only("use external multigrid package", std::string("none"));
  return reader.obstacle({}, [](const std::string& name) {
    return name == "parameterlist: syntax" || name == "use external multigrid package";
  });
}

template <class Crs, class Types = XpetraTypes<Crs>>
auto set_up(const Teuchos::RCP<Crs>& a, Teuchos::ParameterList& list,
            const std::shared_ptr<Shared<Crs>>& shared) {
  using Scalar = typename Types::Scalar;
  Teuchos::ParameterList& user_data = list.sublist("user data");
  wrap_user_vectors<typename Teuchos::ScalarTraits<Scalar>::coordinateType, Types>(user_data,
                                                                                   "Coordinates");
  for (const char* name : {"Nullspace", "Material"})
    wrap_user_vectors<Scalar, Types>(user_data, name);
  Teuchos::ParameterList settings;
  Teuchos::ParameterList data;
  MueLu::ExtractNonSerializableData(list, settings, data);
  const auto matrix = Types::wrapped(a);
  const std::string label = settings.get("hierarchy label", matrix->getObjectLabel());
  settings.remove("hierarchy label");
  if (settings.isType<std::string>("xml parameter file")) {
    const std::string file = settings.get<std::string>("xml parameter file");
    settings.remove("xml parameter file");
    if (!file.empty())
      Teuchos::updateParametersFromXmlFileAndBroadcast(file, Teuchos::ptrFromRef(settings),
                                                       *a->getComm());
  }

  Interpreter<Crs> interpreter(settings, a->getComm(), shared);
  auto hierarchy = interpreter.CreateHierarchy(label);
  hierarchy->setlib(Xpetra::UseTpetra);
  hierarchy->GetLevel(0)->Set("A", matrix);
  hierarchy->SetProcRankVerbose(a->getComm()->getRank());
  Types::template Of<MueLu::HierarchyUtils>::AddNonSerializableDataToHierarchy(interpreter,
                                                                               *hierarchy, data);
  interpreter.substitute();
  interpreter.SetupHierarchy(*hierarchy);
  return hierarchy;
}

}  // namespace spalier::detail::muelu
