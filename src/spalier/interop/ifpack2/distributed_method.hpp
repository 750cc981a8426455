// One of Spalier's smoothers or factorisations on a distributed matrix, as Ifpack2 would compute
// it. It serves ifpack2_preconditioner, and the smoothers of muelu_preconditioner.
#pragma once

#include <spalier/interop/ifpack2/row_copy.hpp>
#include <spalier/interop/ifpack2/settings.hpp>
#include <spalier/interop/tpetra/distributed_product.hpp>
#include <spalier/interop/tpetra/power_method.hpp>
#include <spalier/smooth.hpp>
#include <spalier/spsm.hpp>

namespace spalier::detail::ifpack2 {

/// It holds none of Tpetra's device Views between calls. All its calls are collective.
template <class Crs>
class DistributedMethod {
  using Types = TpetraTypes<Crs>;
  using Scalar = typename Types::Scalar;
  using Value = typename Types::Value;
  using Local = typename Types::Local;
  using Exec = typename Types::Exec;
  using Rows = typename Types::Rows;
  using Vectors = typename Types::Vectors;

 public:
  /// Takes the values of `a`, and its pattern if that is new. With an obstacle it holds nothing.
  Obstacle compute(const Teuchos::RCP<const Rows>& a, const Settings& settings) {
    a_ = a;
    transposed_.reset();
    Obstacle obstacle = settings.obstacle.empty() ? obstacle_in_maps() : settings.obstacle;
    if (obstacle.empty()) obstacle = take_values(settings);
    if (!obstacle.empty()) *this = {};
    return obstacle;
  }

  /// Chebyshev's largest eigenvalue, before Ifpack2's boost.
  double largest_eigenvalue() const { return largest_; }
  bool is_factorisation() const { return recipe_.is_factorisation(); }
  std::string describe() const { return recipe_.describe(); }

  /// x = M⁻¹ b, where x is b or apart from it.
  void precondition(const Vectors& b, Vectors& x) const {
    with_views(b, x, [&](const auto& input, const auto& output) {
      spalier::precondition(Exec(), method_, input, output);
    });
  }

  /// The same for a smoother and constant strides, and r = b - A x with the A of `compute`.
  void precondition(const Vectors& b, Vectors& x, Vectors& r) const {
    spalier::precondition(Exec(), method_, b.getLocalViewDevice(Tpetra::Access::ReadOnly),
                          x.getLocalViewDevice(Tpetra::Access::ReadWrite),
                          r.getLocalViewDevice(Tpetra::Access::ReadWrite));
  }

  /// x += M⁻¹ (b - A x) for a smoother, with the A of `compute`.
  void smooth(const Vectors& b, Vectors& x) const {
    with_views(b, x, [&](const auto& input, const auto& output) {
      spalier::smooth(Exec(), method_, input, output);
    });
  }

  /// M⁻¹ (factor b - A x), with A's live values. Repeated, this converges to the solution for the A
  /// of now, as Ifpack2's smoothers do, even if that has changed since `compute`.
  const Vectors& correction(Scalar factor, const Vectors& b, const Vectors& x) {
    Vectors& residual = work_.on(x.getMap(), x.getNumVectors());
    if (const Crs* const a = crs()) {
      copy_local_part(b, residual);
      product_.run(*a, x, residual, Teuchos::NO_TRANS, Scalar(-1), factor,
                   [&](const Vectors& input, Scalar beta, Vectors& output) {
                     local_product(Scalar(-1), spalier::as_matrix(*a), input, beta, output);
                   });
    } else {
      a_->apply(x, residual);  // some of Ifpack2's filters ignore alpha and beta
      residual.update(factor, b, Scalar(-1));
    }
    precondition(residual, residual);
    return residual;
  }

  /// op(M)⁻¹ b, on the map of `like`. Only a factorisation has a transpose, whose triangles are
  /// prepared in the first such call.
  const Vectors& solution(Op op, const Vectors& b, const Vectors& like) {
    Vectors& x = work_.on(like.getMap(), b.getNumVectors());
    copy_local_part(b, x);
    if (!op.transpose) {
      precondition(x, x);
      return x;
    }
    if (!transposed_) {
      Triangles fresh;
      collectively(*a_->getRowMap()->getComm(), [&] {
        const auto factors = method_.factors(Exec());
        fresh = {spalier::prepare(Exec(), transposed(upper(factors))),
                 spalier::prepare(Exec(), transposed(lower(factors, Diagonal::unit)))};
      });
      transposed_ = std::move(fresh);
    }
    const auto view = x.getLocalViewDevice(Tpetra::Access::ReadWrite);
    const Op conjugate{/*transpose=*/false, op.conjugate};
    spalier::spsm(Exec(), 1, adapt(transposed_->first, conjugate), view, view);
    spalier::spsm(Exec(), 1, adapt(transposed_->second, conjugate), view, view);
    return x;
  }

 private:
  using Triangles =
      std::pair<PreparedTriangle<Value, Local, Exec>, PreparedTriangle<Value, Local, Exec>>;

  const Crs* crs() const { return dynamic_cast<const Crs*>(a_.get()); }

  Obstacle obstacle_in_maps() const {
    if (dynamic_cast<const typename Types::template Of<Tpetra::BlockCrsMatrix>*>(a_.get()) !=
        nullptr)
      return "A is a BlockCrsMatrix";
    const auto rows = a_->getRowMap();
    if (crs() == nullptr && rows->getComm()->getSize() > 1)
      return "A is distributed, and no CrsMatrix";
    const bool is_plain =
        rows->isSameAs(*a_->getDomainMap()) &&
        (crs() != nullptr ? has_plain_maps(*crs())
                          : rows->isSameAs(*a_->getRangeMap()) && rows->isSameAs(*a_->getColMap()));
    return is_plain ? "" : "A's row map is not also its domain, its range and its first columns";
  }

  Obstacle take_values(const Settings& settings) {
    const auto comm = a_->getRowMap()->getComm();
    typename Types::Csr local;
    collectively(*comm, [&] {
      local = crs() != nullptr ? local_rows(*crs()) : copy_rows(*a_);
      *halo_ = crs() != nullptr ? Halo<Crs>(*crs()) : Halo<Crs>();
    });
    std::optional<typename Types::Column> inverse;
    if constexpr (!is_complex<Value>) {
      if (settings.is_chebyshev()) {
        inverse = inverse_diagonal<Crs>(*comm, local, settings.interval.least_diagonal);
        if (!inverse) return "Ifpack2 replaces a tiny diagonal entry";
      }
    }
    try {
      collectively(*comm, [&] { prepare(local, settings.final_recipe(), comm->getSize() > 1); });
    } catch (const Error& error) {
      // A filter's communicator has one rank, and the others would wait for it for ever.
      const bool is_of_values =
          error.code() == ErrorCode::singular || error.code() == ErrorCode::overflow;
      if (crs() != nullptr || !is_of_values) throw;
      return error.what();
    }
    return inverse ? find_interval(settings.interval, *inverse) : "";
  }

  void prepare(const typename Types::Csr& local, smooth::Recipe recipe, bool is_distributed) {
    if (is_distributed) {
      recipe.exchange = [halo = halo_](void* vector, ValueKind /*kind*/) {
        halo->fill_ghosts(static_cast<Value*>(vector));
      };
    }
    if (essentials_of(recipe) == essentials_of(recipe_) &&
        update_if_same_pattern(Exec(), method_, local))
      return;
    method_ = {};
    method_ = prepare_smoother<void>(Exec(), local, recipe, {});
    recipe_ = std::move(recipe);
  }

  Obstacle find_interval(const Interval& interval, const typename Types::Column& inverse) {
    // In AdditiveSchwarz a rank without rows has a matrix of its own. Any eigenvalue serves that.
    largest_ = a_->getRowMap()->getGlobalNumElements() == 0 ? 2 : interval.largest;
    if constexpr (!is_complex<Value>) {
      if (largest_ == 0) {
        typename Types::Vector start(a_->getDomainMap(), /*zeroOut=*/false);
        start.randomize();
        const PowerEstimates found =
            power_method(method_.matrix(), inverse, *halo_, start, interval.power_steps);
        largest_ = interval.ends_with_norm ? found.norm : found.rayleigh_quotient;
      }
    }
    if (!std::isnormal(largest_) || largest_ < 0)
      return "the power method finds no eigenvalue above 0";
    if (std::abs(largest_ - 1) < 1e-6)
      return "for the eigenvalue 1, Ifpack2 only divides by the diagonal";
    HandleAccess::writable_state(Call("compute"), method_)
        .copies[0]
        .set_largest(Exec(), interval.boost * largest_);
    return {};
  }

  template <class Work>
  static void with_views(const Vectors& b, Vectors& x, const Work& work) {
    const auto run = [&](const Vectors& input, Vectors& output) {
      work(input.getLocalViewDevice(Tpetra::Access::ReadOnly),
           output.getLocalViewDevice(Tpetra::Access::ReadWrite));
    };
    if (b.isConstantStride() && x.isConstantStride()) return run(b, x);
    for (std::size_t j = 0; j < b.getNumVectors(); ++j)
      run(*b.getVector(j), *x.getVectorNonConst(j));
  }

  Teuchos::RCP<const Rows> a_;
  smooth::Recipe recipe_;
  Preconditioner<Value, Local, Exec> method_;
  /// The method's exchange shares it, and so follows a matrix with the same pattern but other maps.
  std::shared_ptr<Halo<Crs>> halo_ = std::make_shared<Halo<Crs>>();
  double largest_ = 0;
  std::optional<Triangles> transposed_;
  DistributedProductOf<Crs> product_;
  KeptVectors<Vectors> work_;
};

}  // namespace spalier::detail::ifpack2
