// MueLu's interpreter of parameter lists, which then puts Spalier's factories and smoothers in the
// place of MueLu's. That happens before anything is built, so nothing is built twice.
#pragma once

#include <spalier/interop/muelu/galerkin.hpp>
#include <spalier/interop/muelu/prolongator.hpp>
#include <spalier/interop/muelu/smoother.hpp>
#include <spalier/portable/muelu.hpp>

#include <MueLu_FactoryManager.hpp>
#include <MueLu_SmootherFactory.hpp>

namespace spalier::detail::muelu {

/// Whether a list of factories gives some smoother a matrix of its own, or may do so. MueLu's
/// smoother does not show that.
inline bool may_smooth_other_matrices(const Teuchos::ParameterList& list) {
  if (list.isParameter("MueLu preconditioner")) return true;
  for (std::vector<const Teuchos::ParameterList*> open{&list}; !open.empty();) {
    const Teuchos::ParameterList& part = *open.back();
    open.pop_back();
    if (part.isType<std::string>("factory") &&
        part.get<std::string>("factory") == "TrilinosSmoother" && part.isParameter("A"))
      return true;
    for (auto at = part.begin(); at != part.end(); ++at) {
      if (part.entry(at).isList()) open.push_back(&part.sublist(part.name(at)));
    }
  }
  return false;
}

template <class Crs, class Types = XpetraTypes<Crs>>
class Interpreter : public Types::template Of<MueLu::ParameterListInterpreter> {
  using Base = typename Types::template Of<MueLu::ParameterListInterpreter>;
  using Manager = typename Types::template Of<MueLu::FactoryManager>;
  using Prototype = Teuchos::RCP<typename Types::template Of<MueLu::SmootherPrototype>>;
  using AnyFactory = Teuchos::RCP<const MueLu::FactoryBase>;

 public:
  Interpreter(Teuchos::ParameterList& list, const Teuchos::RCP<const Teuchos::Comm<int>>& comm,
              std::shared_ptr<Shared<Crs>> shared)
      : Base(list, comm),
        shared_(std::move(shared)),
        hides_matrices_(may_smooth_other_matrices(list)) {}

  void substitute() {
    MueLu::VerboseObject::SetDefaultVerbLevel(this->verbosity_);  // as the set-up will
    if (this->getNumFactoryManagers() == 0)
      this->AddFactoryManager(0, 1, Teuchos::rcp(new Manager));
    for (int level = 0; level < static_cast<int>(this->getNumFactoryManagers()); ++level) {
      auto* const manager = dynamic_cast<Manager*>(this->GetFactoryManager(level).get());
      if (manager == nullptr) continue;
      for (const char* role : {"PreSmoother", "PostSmoother"}) substitute_smoothers(*manager, role);
      if (manager->hasFactory("CoarseSolver")) substitute_smoothers(*manager, "CoarseSolver");
      substitute_factories(*manager);
    }
    for (auto& [level, kept] : this->keep_) {
      for (std::size_t k = 0, count = kept.size(); k < count; ++k) {
        const auto found = substitutes_.find(kept[k].second);
        if (found == substitutes_.end()) continue;
        kept[k].second = found->second.fresh.get();
        if (kept[k].first == "AP reuse data")
          kept.emplace_back(plans_key, found->second.fresh.get());
      }
    }
  }

 private:
  struct Substitute {
    AnyFactory original;  ///< held, so that no other factory gets its address
    AnyFactory fresh;     ///< the original if it stays
  };

  void substitute_smoothers(Manager& manager, const std::string& role) {
    auto* const factory = dynamic_cast<typename Types::template Of<MueLu::SmootherFactory>*>(
        manager.GetFactoryNonConst(role).get());
    if (factory == nullptr) return;
    Prototype pre;
    Prototype post;
    factory->GetSmootherPrototypes(pre, post);
    const Prototype fresh = substitute_for(pre, role == "CoarseSolver");
    factory->SetSmootherPrototypes(
        fresh, post == pre ? fresh : substitute_for(post, role == "CoarseSolver"));
  }

  Prototype substitute_for(const Prototype& original, bool is_coarse_solver) const {
    if (original.is_null() || original->ShortClassName() != "TrilinosSmoother") return original;
    // Only the description, which ends with "{type = NAME}", shows the type.
    const std::string text = original->description();
    const std::size_t first = text.rfind("= ") + 2;
    const std::string type = text.substr(first, text.size() - first - 1);
    const std::string part = (is_coarse_solver ? "the coarse solver " : "the smoother ") + type;
    ifpack2::Settings settings;
    if (!ifpack2::is_offered(type)) {
      settings.obstacle = "Spalier has no such method";
    } else if (hides_matrices_) {
      settings.obstacle = "the list may give it a matrix of its own";
    } else {
      settings = settings_of(type, original->GetParameterList());
    }
    if (settings.obstacle.empty())
      return Teuchos::rcp(new Smoother<Crs>(
          {original, settings, part, is_coarse_solver, keeps_finest_smoother()}, shared_));
    shared_->record.note(Record::any_level, part, settings.obstacle);
    return original;
  }

  bool keeps_finest_smoother() const {
    const auto kept = this->keep_.find(0);
    return kept != this->keep_.end() &&
           std::any_of(kept->second.begin(), kept->second.end(),
                       [](const auto& pair) { return pair.first == "PreSmoother"; });
  }

  /// MueLu complains of a bad list only on a level that uses it.
  static ifpack2::Settings settings_of(const std::string& type, Teuchos::ParameterList list) try {
    if (type == "CHEBYSHEV")
      list.get("chebyshev: ratio eigenvalue", typename Types::Scalar(20));  // MueLu's default
    Ifpack2::Factory::create(type, Teuchos::RCP<const typename Types::Rows>())->setParameters(list);
    return ifpack2::settings_of<Crs>(type, list);
  } catch (const std::exception&) {
    return {{}, {}, true, "Ifpack2 refuses its parameters"};
  }

  /// Walks through the graph of factories, whose edges are parameters.
  void substitute_factories(Manager& manager) {
    const std::vector<AnyFactory> transfers = transfers_of(manager);
    std::vector<AnyFactory> open;
    const auto visit = [&](const AnyFactory& factory) {
      if (factory.is_null()) return factory;
      auto found = substitutes_.find(factory.get());
      if (found == substitutes_.end()) {
        const AnyFactory fresh = substitute_for(factory, transfers);
        substitutes_.insert_or_assign(fresh.get(), Substitute{fresh, fresh});
        found = substitutes_.insert_or_assign(factory.get(), Substitute{factory, fresh}).first;
        open.push_back(fresh);
      }
      return found->second.fresh;
    };
    for (const std::string role :
         {"A", "P", "R", "Ptent", "Nullspace", "Coordinates", "BlockNumber", "Material", "Graph",
          "Aggregates", "Importer", "Partition", "number of partitions"}) {
      if (role.size() == 1 || manager.hasFactory(role))
        manager.SetFactory(role, visit(manager.GetFactory(role)));
    }
    while (!open.empty()) {
      const auto factory = Teuchos::rcp_dynamic_cast<const MueLu::Factory>(open.back());
      open.pop_back();
      if (factory.is_null()) continue;
      const Teuchos::ParameterList list = factory->GetParameterList();
      for (auto at = list.begin(); at != list.end(); ++at) {
        const std::string& name = list.name(at);
        if (!list.isType<AnyFactory>(name)) continue;
        const AnyFactory& input = list.get<AnyFactory>(name);
        if (const AnyFactory fresh = visit(input); fresh != input)
          Teuchos::rcp_const_cast<MueLu::Factory>(factory)->SetFactory(name, fresh);
      }
    }
  }

  /// The factories that MueLu's interpreter has its RAPFactory run, which that does not show.
  static std::vector<AnyFactory> transfers_of(const Manager& manager) {
    std::vector<AnyFactory> transfers;
    for (const char* role : {"BlockNumber", "Coordinates", "Material"}) {
      AnyFactory factory = manager.hasFactory(role) ? manager.GetFactory(role) : Teuchos::null;
      if (!factory.is_null() && factory->ShortClassName() == "RebalanceTransferFactory")
        factory = dynamic_cast<const MueLu::Factory&>(*factory).GetFactory(role);
      if (!factory.is_null() &&
          factory->ShortClassName().find("TransferFactory") != std::string::npos)
        transfers.push_back(factory);
    }
    return transfers;
  }

  /// A subclass has another name, and so stays.
  AnyFactory substitute_for(const AnyFactory& original,
                            const std::vector<AnyFactory>& transfers) const {
    const std::string name = original->ShortClassName();
    if constexpr (is_complex<typename Types::Value>) {
      shared_->record.note(Record::any_level, "the set-up of P, R and A", "the values are complex");
    } else if (name == "SaPFactory" || name == "SaPFactory_kokkos") {
      if (const auto fresh = like<SmoothedProlongator<Crs>>(*original); !fresh.is_null())
        return fresh;
    } else if (name == "TransPFactory") {
      if (const auto fresh = like<Restriction<Crs>>(*original); !fresh.is_null()) return fresh;
    } else if (name == "RAPFactory") {
      using Original = typename Types::template Of<MueLu::RAPFactory>;
      const std::size_t count = dynamic_cast<const Original&>(*original).NumTransferFactories();
      if (count != 0 && count != transfers.size()) {
        shared_->record.note(Record::any_level, Galerkin<Crs>::part,
                             "it also runs factories that Spalier cannot see");
      } else if (const auto fresh = like<Galerkin<Crs>>(*original); !fresh.is_null()) {
        for (std::size_t k = 0; k < count; ++k) fresh->add_transfer(transfers[k]);
        return fresh;
      }
    }
    return original;
  }

  /// A factory of Spalier's with the parameters and inputs of the original, or null.
  template <class Fresh>
  Teuchos::RCP<Fresh> like(const MueLu::FactoryBase& any) const {
    const auto& original = dynamic_cast<const MueLu::Factory&>(any);
    if (const Obstacle obstacle = Fresh::obstacle_in(original); !obstacle.empty()) {
      shared_->record.note(Record::any_level, Fresh::part, obstacle);
      return Teuchos::null;
    }
    const Teuchos::RCP<Fresh> fresh(new Fresh(shared_));
    fresh->SetParameterList(original.GetParameterList());
    return fresh;
  }

  std::shared_ptr<Shared<Crs>> shared_;
  bool hides_matrices_;
  std::map<const MueLu::FactoryBase*, Substitute> substitutes_;
};

}  // namespace spalier::detail::muelu
