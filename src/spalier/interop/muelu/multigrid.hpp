// The MueLu::TpetraOperator that muelu_preconditioner returns. The hierarchy and the cycle are
// MueLu's.
#pragma once

#include <spalier/interop/muelu/gathered_solver.hpp>
#include <spalier/interop/muelu/level_matrix.hpp>

#include <MueLu_Hierarchy.hpp>
#include <MueLu_TpetraOperator.hpp>

namespace spalier::detail::muelu {

template <class Crs, class Types = XpetraTypes<Crs>>
class Multigrid : public Types::template Of<MueLu::TpetraOperator> {
  using Base = typename Types::template Of<MueLu::TpetraOperator>;
  using Scalar = typename Types::Scalar;
  using Vectors = typename Types::Vectors;
  using Prepared = typename LevelMatrix<Crs>::Prepared;

 public:
  Multigrid(const Teuchos::RCP<typename Types::template Of<MueLu::Hierarchy>>& hierarchy,
            std::shared_ptr<Shared<Crs>> shared)
      : Base(hierarchy), shared_(std::move(shared)) {}

  /// Gives each level's A, P and R Spalier's products, and mends the direct solver. It is
  /// collective.
  void finish_set_up() {
    auto& hierarchy = *this->GetHierarchy();
    mend_direct_solver<Crs>(hierarchy);
    prepared_.resize(hierarchy.GetNumLevels());
    for (int id = 0; id < hierarchy.GetNumLevels(); ++id) {
      MueLu::Level& level = *hierarchy.GetLevel(id);
      const bool is_implicit = hierarchy.GetImplicitTranspose();
      if (id + 1 < hierarchy.GetNumLevels()) take_over(level, "A", "residuals", nullptr, false);
      take_over(level, "P", is_implicit ? "products with P and its transpose" : "products with P",
                &prepared_[id].first, is_implicit);
      if (!is_implicit) take_over(level, "R", "products with R", &prepared_[id].second, false);
    }
  }

  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode, Scalar alpha,
             Scalar beta) const override {
    struct Cycle {
      Shared<Crs>& shared;
      ~Cycle() {
        shared.is_preconditioning = false;
        shared.smoothed = nullptr;
      }
    } const cycle{*shared_};
    mend_direct_solver<Crs>(*this->GetHierarchy());  // MueLu's own reuse builds a new one
    shared_->is_preconditioning = true;
    Base::apply(X, Y, mode, alpha, beta);
  }

  std::string description() const override {
    return shared_->record.describe(this->GetHierarchy()->GetNumLevels());
  }

 private:
  /// `copy` is null for a matrix whose products read its live values.
  void take_over(MueLu::Level& level, const char* name, const char* part,
                 std::shared_ptr<Prepared>* copy, bool with_transpose) {
    if (!level.IsAvailable(name)) return;
    const auto original =
        level.Get<Teuchos::RCP<typename Types::template Of<Xpetra::Operator>>>(name);
    if (original.is_null()) return;  // after repartitioning, this rank has no part in the level
    const auto a = Types::crs_in(original.get());
    shared_->record.note(level.GetLevelID(), part,
                         a.is_null() ? "the operator is no CrsMatrix" : "");
    if (a.is_null()) return;
    if (copy != nullptr) update(*copy, *a, with_transpose);
    replace_on(level, name,
               Teuchos::RCP<typename Types::Matrix>(new LevelMatrix<Crs>(
                   dynamic_cast<const typename Types::Wrap&>(*original), shared_,
                   copy != nullptr ? *copy : nullptr, with_transpose)));
  }

  /// Without the memory for a copy, this rank's products read Tpetra's arrays.
  static void update(std::shared_ptr<Prepared>& copy, const Crs& a, bool with_transpose) try {
    const typename Types::Exec exec{};
    // A caller may still hold the last set-up's matrix, which must keep its values.
    if (copy.use_count() == 1 && update_if_same_pattern(exec, *copy, local_rows(a))) return;
    copy = nullptr;
    Options options;
    options.with_transpose = with_transpose;
    copy = std::make_shared<Prepared>(spalier::prepare(exec, local_rows(a), options));
  } catch (const Error& error) {
    copy = nullptr;
    if (error.code() != ErrorCode::out_of_memory) throw;
  }

  std::shared_ptr<Shared<Crs>> shared_;
  /// P and R of each level. They outlast a reuse, which then only updates their values.
  std::vector<std::pair<std::shared_ptr<Prepared>, std::shared_ptr<Prepared>>> prepared_;
};

}  // namespace spalier::detail::muelu
