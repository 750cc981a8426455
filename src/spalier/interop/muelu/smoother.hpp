// Takes the place of MueLu's TrilinosSmoother, for the types that ifpack2_preconditioner offers.
#pragma once

#include <spalier/interop/ifpack2/distributed_method.hpp>
#include <spalier/interop/muelu/shared.hpp>

#include <MueLu_Monitor.hpp>
#include <MueLu_SmootherPrototype.hpp>

namespace spalier::detail::muelu {

template <class Crs, class Types = XpetraTypes<Crs>>
class Smoother : public Types::template Of<MueLu::SmootherPrototype> {
  using Prototype = typename Types::template Of<MueLu::SmootherPrototype>;
  using Scalar = typename Types::Scalar;
  using Vectors = typename Types::Vectors;
  using Matrix = Teuchos::RCP<typename Types::Matrix>;

 public:
  struct Choice {
    Teuchos::RCP<Prototype> original;
    ifpack2::Settings settings;
    std::string part;  ///< what the record calls it
    bool is_coarse_solver;
    bool outlasts_new_values;  ///< whether a reuse keeps the finest one without a set-up
  };

  Smoother(Choice choice, std::shared_ptr<Shared<Crs>> shared)
      : choice_(std::move(choice)), shared_(std::move(shared)) {}

  Teuchos::RCP<Prototype> Copy() const override {
    return Teuchos::rcp(new Smoother(choice_, shared_));
  }
  void DeclareInput(MueLu::Level& level) const override { choice_.original->DeclareInput(level); }

  /// In a later call, a matrix with the same pattern needs only new values.
  void Setup(MueLu::Level& level) override {
    const MueLu::FactoryMonitor monitor(*this, "Setup Smoother", level);
    const Matrix matrix = level.Get<Matrix>("A", nullptr);
    a_ = Types::crs_in(matrix.get());
    is_finest_ = level.GetLevelID() == 0;
    const Obstacle obstacle = a_.is_null() ? "A is no CrsMatrix"
                              : is_finest_ && choice_.outlasts_new_values
                                  ? "a reuse keeps it, and Ifpack2's then reads the new values"
                                  : compute(level, *matrix);
    shared_->record.note(level.GetLevelID(), choice_.part, obstacle);
    if (obstacle.empty()) {
      fallback_ = Teuchos::null;
    } else {
      if (fallback_.is_null()) fallback_ = choice_.original->Copy();
      fallback_->Setup(level);
    }
    this->IsSetup(true);
  }

  void Apply(typename Types::XVectors& solution, const typename Types::XVectors& rhs,
             bool from_zero) const override {
    shared_->smoothed = nullptr;
    if (!fallback_.is_null()) return fallback_->Apply(solution, rhs, from_zero);
    Vectors* const x = Types::tpetra_in(solution);
    const Vectors* const b = Types::tpetra_in(rhs);
    if (!this->IsSetup() || x == nullptr || b == nullptr)
      fail(ErrorCode::invalid_value, "a smoother needs its set-up, and Tpetra's multivectors");
    check_multivectors(*b, *a_->getRangeMap(), *x, *a_->getDomainMap());
    const bool is_in_cycle = shared_->is_preconditioning;
    if (from_zero) {
      if (!is_in_cycle || choice_.is_coarse_solver || method_.is_factorisation() ||
          !x->isConstantStride() || !b->isConstantStride())
        return method_.precondition(*b, *x);
      // The cycle next asks for the residual, which costs the smoother less than a product.
      Vectors& residual = residual_.on(a_->getRangeMap(), x->getNumVectors());
      method_.precondition(*b, *x, residual);
      shared_->smoothed = a_.get();
      shared_->residual = &residual;
    } else if (method_.is_factorisation() || (is_finest_ && !is_in_cycle)) {
      x->update(Scalar(1), method_.correction(Scalar(1), *b, *x), Scalar(1));
    } else {
      method_.smooth(*b, *x);
    }
  }

  std::size_t getNodeSmootherComplexity() const override {
    if (!fallback_.is_null()) return fallback_->getNodeSmootherComplexity();
    const auto local = spalier::as_matrix(*a_);
    return local.nnz() + (method_.is_factorisation() ? local.nnz() : local.rows());
  }

  std::string description() const override {
    return fallback_.is_null() ? "Spalier: " + choice_.settings.recipe.describe()
                               : fallback_->description();
  }

 private:
  /// MueLu takes Chebyshev's eigenvalue from the matrix if it is known, and leaves it there for the
  /// prolongator. It widens the interval to the factor by which the level is coarser.
  Obstacle compute(MueLu::Level& level, typename Types::Matrix& matrix) {
    ifpack2::Settings settings = choice_.settings;
    if (!settings.is_chebyshev()) return method_.compute(a_, settings);
    ifpack2::Interval& interval = settings.interval;
    const bool is_given = interval.largest != 0;
    const double known = std::real(matrix.GetMaxEigenvalueEstimate());
    if (!is_given && known != -1) interval.largest = known;
    if (!is_finest_) {
      using Real = std::conditional_t<has_newer_chebyshev, double, float>;
      const auto finer =
          level.GetPreviousLevel()
              ->Get<Teuchos::RCP<typename Types::template Of<Xpetra::Operator>>>("A");
      interval.ratio = std::max<double>(
          interval.ratio, static_cast<Real>(finer->getDomainMap()->getGlobalNumElements()) /
                              static_cast<Real>(matrix.getGlobalNumRows()));
    }
    Obstacle obstacle = method_.compute(a_, settings);
    if (obstacle.empty() && (!is_given || has_newer_chebyshev))
      matrix.SetMaxEigenvalueEstimate(static_cast<Scalar>(method_.largest_eigenvalue()));
    return obstacle;
  }

  Choice choice_;
  std::shared_ptr<Shared<Crs>> shared_;
  Teuchos::RCP<const Crs> a_;
  bool is_finest_ = false;
  Teuchos::RCP<Prototype> fallback_;
  mutable ifpack2::DistributedMethod<Crs> method_;
  mutable KeptVectors<Vectors> residual_;
};

}  // namespace spalier::detail::muelu
