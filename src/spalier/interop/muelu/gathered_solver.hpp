// Runs MueLu's direct coarse solver on a copy of the matrix that lies on one rank and is numbered
// 0, 1, 2 and so on, for a Trilinos whose KLU is wrong on any other.
#pragma once

#include <spalier/interop/muelu/shared.hpp>
#include <spalier/portable/trilinos.hpp>

#include <MueLu_Hierarchy.hpp>
#include <MueLu_SmootherPrototype.hpp>
#include <Tpetra_ComputeGatherMap.hpp>

namespace spalier::detail::muelu {

/// All its calls are collective.
template <class Crs, class Types = XpetraTypes<Crs>>
class GatheredSolver : public Types::template Of<MueLu::SmootherBase> {
  using Prototype = typename Types::template Of<MueLu::SmootherPrototype>;
  using Vectors = typename Types::Vectors;
  using Import =
      Tpetra::Import<typename Types::Local, typename Types::Global, typename Types::Node>;

 public:
  GatheredSolver(const Prototype& original, const Crs& a)
      : description_(original.description() + ", gathered by Spalier"),
        root_(Tpetra::Details::computeGatherMap(a.getRowMap(), Teuchos::null)),
        gather_(a.getRangeMap(), root_),
        scatter_(root_, a.getDomainMap()) {
    Crs whole(root_, root_, a.getGlobalMaxNumRowEntries());
    whole.doImport(a, Import(a.getRowMap(), root_), Tpetra::INSERT);
    whole.fillComplete(root_, root_);
    const auto holder = root_->removeEmptyProcesses();
    collectively(*a.getComm(), [&] {
      if (holder.is_null()) return;
      const Teuchos::ParameterList& list = original.GetParameterList();
      if (list.isType<bool>("fix nullspace") && list.get<bool>("fix nullspace"))
        fail(ErrorCode::not_supported,
             "with `fix nullspace`, the KLU of this Trilinos needs a coarsest ",
             "level that lies on one rank, in order");
      MueLu::Level level;
      level.SetLevelID(0);
      alone_ = Teuchos::rcp(new typename Types::Map(local_size(*root_), 0, holder->getComm()));
      level.Set(
          "A", Types::wrapped(Teuchos::rcp(new Crs(alone_, alone_, whole.getLocalMatrixDevice()))));
      solver_ = original.Copy();
      solver_->Setup(level);
    });
  }

  void Apply(typename Types::XVectors& solution, const typename Types::XVectors& rhs,
             bool from_zero) const override {
    Vectors b(root_, rhs.getNumVectors());
    Vectors x(root_, rhs.getNumVectors());
    b.doImport(*Types::tpetra_in(rhs), gather_, Tpetra::INSERT);
    collectively(*root_->getComm(), [&] {  // KLU factors, and so may fail, in its first solve
      if (alone_.is_null()) return;
      solver_->Apply(*Xpetra::toXpetra(x.offsetViewNonConst(alone_, 0)),
                     *Xpetra::toXpetra(b.offsetViewNonConst(alone_, 0)), from_zero);
    });
    Types::tpetra_in(solution)->doImport(x, scatter_, Tpetra::INSERT);
  }

  std::size_t getNodeSmootherComplexity() const override {
    return alone_.is_null() ? 0 : solver_->getNodeSmootherComplexity();
  }

  std::string description() const override { return description_; }

 private:
  std::string description_;
  Teuchos::RCP<const typename Types::Map> root_;   ///< all rows, on the first rank
  Teuchos::RCP<const typename Types::Map> alone_;  ///< the same, renumbered; null on other ranks
  Import gather_;
  Import scatter_;
  Teuchos::RCP<Prototype> solver_;
};

template <class Map>
bool counts_from_zero_on_one_rank(const Map& map) {
  if (map.getComm()->getSize() > 1) return false;
  for (typename Map::local_ordinal_type i = 0; i <= map.getMaxLocalIndex(); ++i) {
    if (map.getGlobalElement(i) != i) return false;
  }
  return true;
}

/// Puts a GatheredSolver in the place of a KLU that would be wrong, and is then collective. KLU
/// has not factored yet, so no work is lost.
template <class Crs, class Hierarchy, class Types = XpetraTypes<Crs>>
void mend_direct_solver([[maybe_unused]] Hierarchy& hierarchy) {
  if constexpr (has_faulty_klu) {
    using Solver = Teuchos::RCP<typename Types::template Of<MueLu::SmootherBase>>;
    constexpr const char* name = "PreSmoother";
    MueLu::Level& level = *hierarchy.GetLevel(hierarchy.GetNumLevels() - 1);
    if (!level.IsAvailable(name) || !level.IsAvailable("A")) return;
    const auto original =
        Teuchos::rcp_dynamic_cast<typename Types::template Of<MueLu::SmootherPrototype>>(
            level.Get<Solver>(name));
    const auto a = Types::crs_in(
        level.Get<Teuchos::RCP<typename Types::template Of<Xpetra::Operator>>>("A").get());
    if (original.is_null() || a.is_null() || counts_from_zero_on_one_rank(*a->getRowMap()) ||
        original->description().find("KLU2") == std::string::npos)
      return;
    replace_on(level, name, Solver(new GatheredSolver<Crs>(*original, *a)));
  }
}

}  // namespace spalier::detail::muelu
