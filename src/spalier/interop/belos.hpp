// CgSolverManager: Belos's conjugate gradients with fused passes over the vectors, and with
// Spalier's product. It needs Trilinos 13.2 or later.
#pragma once

#include <spalier/interop/belos/fused_cg.hpp>
#include <spalier/interop/tpetra/parameters.hpp>

#include <BelosPseudoBlockCGSolMgr.hpp>
#include <BelosTpetraAdapter.hpp>

namespace spalier {

/// Takes the place of Belos::PseudoBlockCGSolMgr, with its parameters and its iterates. If the
/// operator is a Tpetra::CrsMatrix, Spalier multiplies by it, as it is at the start of each solve,
/// and keeps a prepared copy once a solve is long enough to pay for one.
///
/// Several right-hand sides, complex values, and parameters that Spalier does not implement, such
/// as output while it iterates, leave the solve to Belos. `description()` then says why.
template <class Scalar = Tpetra::Operator<>::scalar_type,
          class Vectors = Tpetra::MultiVector<Scalar>, class Operator = Tpetra::Operator<Scalar>>
class CgSolverManager : public Belos::PseudoBlockCGSolMgr<Scalar, Vectors, Operator> {
  using Base = Belos::PseudoBlockCGSolMgr<Scalar, Vectors, Operator>;
  using Problem = Belos::LinearProblem<Scalar, Vectors, Operator>;
  using Magnitude = typename Teuchos::ScalarTraits<Scalar>::magnitudeType;
  using Crs = typename detail::TpetraTypes<Vectors>::Crs;

 public:
  /// A solver without a problem, and with Belos's default parameters.
  CgSolverManager() = default;

  /// Throws what Belos's constructor throws.
  CgSolverManager(const Teuchos::RCP<Problem>& problem,
                  const Teuchos::RCP<Teuchos::ParameterList>& parameters)
      : Base(problem, parameters), problem_(problem) {
    if (!parameters.is_null()) given_ = *parameters;
  }

  /// This and the rest are Belos's members.
  Teuchos::RCP<Belos::SolverManager<Scalar, Vectors, Operator>> clone() const override {
    return Teuchos::rcp(new CgSolverManager);
  }

  void setProblem(const Teuchos::RCP<Problem>& problem) override {
    Base::setProblem(problem);
    problem_ = problem;
  }

  void setParameters(const Teuchos::RCP<Teuchos::ParameterList>& parameters) override {
    Base::setParameters(parameters);
    if (!parameters.is_null() && parameters != this->getCurrentParameters())
      given_.setParameters(*parameters);
  }

  Belos::ReturnType solve() override {
    const detail::Call call("CgSolverManager::solve");
    outcome_.reset();
    if (problem_.is_null()) call.fail(ErrorCode::invalid_value, "setProblem has not been called");
    const detail::belos::CgSettings settings = read_parameters();
    call.trace([&] { return description(); });
    if constexpr (!Teuchos::ScalarTraits<Scalar>::isComplex) {
      if (obstacle_.empty()) {
        problem_->setLSIndex({0});
        outcome_ = cg_.solve(*problem_, settings);
        problem_->setCurrLS();
        return outcome_->residual <= settings.tolerance ? Belos::Converged : Belos::Unconverged;
      }
    }
    return Base::solve();
  }

  int getNumIters() const override { return outcome_ ? outcome_->iterations : Base::getNumIters(); }

  Magnitude achievedTol() const override {
    return outcome_ ? static_cast<Magnitude>(outcome_->residual) : Base::achievedTol();
  }

  std::string description() const override {
    return obstacle_.empty() ? "CG by Spalier" : "CG stays with Belos: " + obstacle_;
  }

 private:
  /// Also finds the obstacle, if there is one.
  detail::belos::CgSettings read_parameters() {
    const auto defaults = this->getValidParameters();
    detail::ParameterReader reader(given_);
    const detail::belos::CgSettings settings{
        reader.number("Convergence Tolerance",
                      defaults->template get<Magnitude>("Convergence Tolerance")),
        std::max(
            1, reader.get("Maximum Iterations", defaults->template get<int>("Maximum Iterations"))),
        reader.get("Assert Positive Definiteness", true)};
    reader.accept_only("Verbosity", static_cast<int>(Belos::Warnings));
    // These matter only for output, for several right-hand sides, or for the number of messages.
    for (const char* name :
         {"Output Stream", "Output Style", "Output Frequency", "Timer Label", "Deflation Quorum",
          "Show Maximum Residual Norm Only", "Fold Convergence Detection Into Allreduce"})
      reader.accept(name);
    obstacle_ = Teuchos::ScalarTraits<Scalar>::isComplex ? "the values are complex"
                : !problem_->isProblemSet()              ? "the problem is not set"
                : problem_->getRHS()->getNumVectors() != 1
                    ? "there are several right-hand sides"
                    : reader.obstacle(*defaults, [](const std::string& /*name*/) { return true; });
    return settings;
  }

  Teuchos::RCP<Problem> problem_;
  Teuchos::ParameterList given_;  ///< all parameters so far; Belos does not show some of them
  detail::Obstacle obstacle_;
  std::optional<detail::belos::CgOutcome> outcome_;  ///< empty unless the last solve was Spalier's
  detail::belos::FusedCg<Crs> cg_;
};

}  // namespace spalier
