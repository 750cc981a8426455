// The Ifpack2::Preconditioner that ifpack2_preconditioner returns. It keeps Ifpack2's own beside
// Spalier's method. That one validates the parameters, and is set up only if the work stays with
// it.
#pragma once

#include <spalier/interop/call_mutex.hpp>
#include <spalier/interop/ifpack2/distributed_method.hpp>

#include <Ifpack2_Details_CanChangeMatrix.hpp>

namespace spalier::detail::ifpack2 {

template <class Crs, class Types = TpetraTypes<Crs>>
class DropIn : public virtual Types::template Of<Ifpack2::Preconditioner>,
               public virtual Ifpack2::Details::CanChangeMatrix<typename Types::Rows> {
  using Scalar = typename Types::Scalar;
  using Rows = typename Types::Rows;
  using Vectors = typename Types::Vectors;
  using Original = typename Types::template Of<Ifpack2::Preconditioner>;

 public:
  /// `type` is offered. `a` may be null.
  DropIn(std::string type, const Teuchos::RCP<const Rows>& a)
      : type_(std::move(type)), a_(a), original_(Ifpack2::Factory::create(type_, a)) {
    DropIn::setParameters({});
  }

  void setParameters(const Teuchos::ParameterList& list) override {
    const std::lock_guard lock(mutex_);
    // Ifpack2 casts the constness away, and writes its defaults into the list.
    Teuchos::ParameterList filled = list;  // NOLINT(performance-unnecessary-copy-initialization)
    original_->setParameters(filled);
    const Settings fresh = settings_of<Crs>(type_, filled);
    if (is_computed_ && obstacle_.empty() && type_ != "RILUK") {
      // Ifpack2's smoothers follow new parameters at once. Its factors, and Chebyshev's eigenvalue
      // and ratio, wait for the next compute.
      Settings now = fresh;
      now.interval = in_use_.interval;
      now.interval.boost = fresh.interval.boost;
      is_outdated_ = is_outdated_ || !now.prepares_like(in_use_);
      in_use_ = now;
    }
    settings_ = fresh;
    if (!is_computed_) obstacle_ = settings_.obstacle;
  }

  bool supportsZeroStartingSolution() override { return original_->supportsZeroStartingSolution(); }

  void setZeroStartingSolution(bool from_zero) override {
    original_->setZeroStartingSolution(from_zero);
    settings_.from_zero = from_zero;
  }

  /// Another matrix with the same pattern needs only new values.
  void setMatrix(const Teuchos::RCP<const Rows>& a) override {
    if (a.get() == a_.get()) return;
    dynamic_cast<Ifpack2::Details::CanChangeMatrix<Rows>&>(*original_).setMatrix(a);
    a_ = a;
    is_initialized_ = is_computed_ = false;
    if (a.is_null()) method_ = {};
  }

  /// Spalier analyses a pattern when `compute` first meets it.
  void initialize() override {
    const Kokkos::Timer timer;
    matrix("initialize");
    is_initialized_ = false;
    original_is_initialized_ = false;
    if (type_ == "RILUK") is_computed_ = false;
    if (!settings_.obstacle.empty()) initialize_original();
    is_initialized_ = true;
    initialize_.add(timer);
  }

  void compute() override {
    const std::lock_guard lock(mutex_);
    if (!is_initialized_) initialize();
    const Kokkos::Timer timer;
    in_use_ = settings_;
    take_values();
    compute_.add(timer);
  }

  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Scalar(1), Scalar beta = Scalar(0)) const override {
    const std::lock_guard lock(mutex_);
    if (!is_computed_) fail(ErrorCode::invalid_value, "apply: compute has not been called");
    const Kokkos::Timer timer;
    if (is_outdated_) take_values();
    obstacle_.empty() ? apply_method(X, Y, mode, alpha, beta)
                      : original_->apply(X, Y, mode, alpha, beta);
    apply_.add(timer);
  }

  std::string description() const override {
    if (!obstacle_.empty())
      return join(type_, " stays with Ifpack2: ", obstacle_, ". ", original_->description());
    return join(type_, " by Spalier: ",
                is_computed_ && !is_outdated_ ? method_.describe() : "not yet computed");
  }

  bool hasTransposeApply() const override {
    return type_ == "RILUK" || original_->hasTransposeApply();
  }
  bool isInitialized() const override { return is_initialized_; }
  bool isComputed() const override { return is_computed_; }
  Teuchos::RCP<const Rows> getMatrix() const override { return a_; }

  Teuchos::RCP<const typename Types::Map> getDomainMap() const override {
    return matrix("getDomainMap").getDomainMap();
  }

  Teuchos::RCP<const typename Types::Map> getRangeMap() const override {
    return matrix("getRangeMap").getRangeMap();
  }

  int getNumInitialize() const override { return initialize_.calls; }
  int getNumCompute() const override { return compute_.calls; }
  int getNumApply() const override { return apply_.calls; }
  double getInitializeTime() const override { return initialize_.seconds; }
  double getComputeTime() const override { return compute_.seconds; }
  double getApplyTime() const override { return apply_.seconds; }

 private:
  struct Tally {
    int calls = 0;
    double seconds = 0;

    void add(const Kokkos::Timer& timer) {
      ++calls;
      seconds += timer.seconds();
    }
  };

  const Rows& matrix(const char* function) const {
    if (a_.is_null())
      fail(ErrorCode::invalid_value, function, ": the matrix is null; call setMatrix");
    return *a_;
  }

  void initialize_original() const {
    original_->initialize();
    original_is_initialized_ = true;
  }

  void take_values() const {
    const Call call("ifpack2_preconditioner");
    is_computed_ = false;
    check_fill_complete_everywhere("compute", matrix("compute"));
    obstacle_ = method_.compute(a_, in_use_);
    if (in_use_.is_chebyshev()) in_use_.interval.largest = method_.largest_eigenvalue();
    if (!obstacle_.empty()) {
      if (!original_is_initialized_) initialize_original();
      original_->compute();
    }
    is_computed_ = true;
    is_outdated_ = false;
    call.trace([&] { return description(); });
  }

  void apply_method(const Vectors& b, Vectors& x, Teuchos::ETransp mode, Scalar alpha,
                    Scalar beta) const {
    check_multivectors(b, *a_->getRangeMap(), x, *a_->getDomainMap());
    if (alpha == Scalar(0)) return scale_multivector(x, beta);
    // Ifpack2's smoothers give one result in all modes.
    const Op op = method_.is_factorisation() ? op_of_mode(mode) : Op{};
    if (settings_.from_zero) {
      if (alpha == Scalar(1) && beta == Scalar(0) && !op.transpose && !b.aliases(x))
        return method_.precondition(b, x);
      const Vectors& solution = method_.solution(op, b, x);
      beta == Scalar(0) ? x.scale(alpha, solution) : x.update(alpha, solution, beta);
    } else if (settings_.is_chebyshev()) {  // alpha scales b
      x.update(Scalar(1), method_.correction(alpha, b, x), Scalar(1) + beta);
    } else {  // alpha scales the result
      x.update(alpha, method_.correction(Scalar(1), b, x), alpha + beta);
    }
  }

  std::string type_;
  Teuchos::RCP<const Rows> a_;
  Teuchos::RCP<Original> original_;
  Settings settings_;  ///< for the next `compute`
  mutable Settings in_use_;
  mutable DistributedMethod<Crs> method_;
  mutable Obstacle obstacle_;
  bool is_initialized_ = false;
  mutable bool original_is_initialized_ = false;
  mutable bool is_computed_ = false;
  mutable bool is_outdated_ = false;  ///< whether the parameters have changed since `compute`
  Tally initialize_;
  Tally compute_;
  mutable Tally apply_;
  mutable CallMutex mutex_;
};

}  // namespace spalier::detail::ifpack2
