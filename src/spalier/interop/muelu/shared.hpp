// What Spalier's parts of one MueLu hierarchy share: their types, the record of who does what, and
// the state of a running cycle.
#pragma once

#include <spalier/interop/tpetra/local_matrix.hpp>
#include <spalier/interop/tpetra/parameters.hpp>

#include <MueLu_Factory.hpp>
#include <MueLu_Level.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>
#include <Xpetra_TpetraMultiVector.hpp>

#include <map>

namespace spalier::detail::muelu {

template <class Crs>
struct XpetraTypes : TpetraTypes<Crs> {
  template <template <class, class, class, class> class Class>
  using Of = typename TpetraTypes<Crs>::template Of<Class>;
  using Matrix = Of<Xpetra::Matrix>;
  using Wrap = Of<Xpetra::CrsMatrixWrap>;
  using XVectors = Of<Xpetra::MultiVector>;

  /// Null for an operator of any other kind.
  static Teuchos::RCP<const Crs> crs_in(const Of<Xpetra::Operator>* a) {
    const auto* const wrap = dynamic_cast<const Wrap*>(a);
    if (wrap == nullptr) return Teuchos::null;
    const auto inner =
        Teuchos::rcp_dynamic_cast<const Of<Xpetra::TpetraCrsMatrix>>(wrap->getCrsMatrix());
    return inner.is_null() ? Teuchos::null : inner->getTpetra_CrsMatrix();
  }

  /// Null for vectors of any other kind.
  static Of<Tpetra::MultiVector>* tpetra_in(const XVectors& x) {
    const auto* const inner = dynamic_cast<const Of<Xpetra::TpetraMultiVector>*>(&x);
    return inner != nullptr ? inner->getTpetra_MultiVector().get() : nullptr;
  }

  /// The unknowns of a node among the rows, and of one among the columns.
  static Block nodes_of(const Matrix& a) {
    using Strided = Xpetra::StridedMap<typename Crs::local_ordinal_type,
                                       typename Crs::global_ordinal_type, typename Crs::node_type>;
    const auto unknowns = [](const auto& map) {
      const auto* const strided = dynamic_cast<const Strided*>(map.get());
      return strided != nullptr ? static_cast<int>(strided->getFixedBlockSize()) : 1;
    };
    if (!a.IsView("stridedMaps")) return {1, 1};
    return {unknowns(a.getRowMap("stridedMaps")), unknowns(a.getColMap("stridedMaps"))};
  }

  static Teuchos::RCP<Matrix> wrapped(const Teuchos::RCP<Crs>& a) {
    const Teuchos::RCP<Of<Xpetra::CrsMatrix>> inner(new Of<Xpetra::TpetraCrsMatrix>(a));
    return Teuchos::rcp(new Wrap(inner));
  }
};

/// Who does each part of each level.
class Record {
 public:
  static constexpr int any_level = -1;

  void note(int level, const std::string& part, const Obstacle& obstacle) {
    parts_[{level, part}] = obstacle;
  }

  /// A line for each level, and one for each obstacle.
  std::string describe(int levels) const {
    std::map<int, std::string> done;
    std::string left;
    for (const auto& [key, obstacle] : parts_) {
      const auto& [level, part] = key;
      if (level >= levels) continue;
      if (obstacle.empty()) {
        done[level] += (done[level].empty() ? "" : "; ") + part;
      } else {
        left += join("\n  ", level == any_level ? "" : join("on level ", level, ", "), part,
                     " stays with Trilinos: ", obstacle);
      }
    }
    std::string text = "MueLu with Spalier";
    for (const auto& [level, parts] : done)
      text += join("\n  on level ", level, ", Spalier does ", parts);
    return text + left +
           "\n  all else is MueLu's, such as the aggregates and a direct coarse solver";
  }

 private:
  std::map<std::pair<int, std::string>, Obstacle> parts_;
};

template <class Crs>
struct Shared {
  Record record;
  /// Whether the operator's `apply` is running one cycle from zero. Nobody else then sees or
  /// changes the vectors between two steps.
  bool is_preconditioning = false;
  /// What the last smoother left for the next step: the residual of this matrix.
  const Crs* smoothed = nullptr;
  const typename TpetraTypes<Crs>::Vectors* residual = nullptr;
};

/// The level keeps this data of a factory wherever MueLu would keep the graphs of its products.
inline constexpr const char* plans_key = "Spalier plans";

/// The factory's plans for a level: those that it has kept, or else new ones.
template <class Plans>
Teuchos::RCP<Plans> plans_on(MueLu::Level& level, const MueLu::FactoryBase* factory) {
  if (level.IsAvailable(plans_key, factory))
    return level.Get<Teuchos::RCP<Plans>>(plans_key, factory);
  const bool are_kept = level.IsKept(plans_key, factory, MueLu::Keep);
  const Teuchos::RCP<Plans> plans(new Plans(are_kept));
  if (are_kept) level.Set(plans_key, plans, factory);
  return plans;
}

/// Replaces what a level has. A reuse then keeps it only if it would have kept the original.
template <class Data>
void replace_on(MueLu::Level& level, const char* name, const Data& data) {
  const bool is_users = level.IsKept(name, MueLu::NoFactory::get(), MueLu::UserData);
  level.Set(name, data);  // this marks it as the user's
  if (!is_users) level.RemoveKeepFlag(name, MueLu::NoFactory::get(), MueLu::UserData);
}

/// The first parameter of a factory that the reader has not taken, and that has not its default.
inline Obstacle obstacle_in_parameters(const MueLu::Factory& factory,
                                       const ParameterReader& reader) {
  return reader.obstacle(*factory.GetValidParameterList(), [&](const std::string& name) {
    return !factory.GetParameterList().isType<Teuchos::RCP<const MueLu::FactoryBase>>(name);
  });
}

inline constexpr const char* no_plain_matrices =
    "its matrices are not all CrsMatrix objects whose rows and first columns are the rank's own";

}  // namespace spalier::detail::muelu
