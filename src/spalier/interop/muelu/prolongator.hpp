// Takes the place of MueLu's SaPFactory: P = T - omega D⁻¹ A T for the tentative prolongator T,
// where omega is the damping factor over the largest eigenvalue of D⁻¹A.
#pragma once

#include <spalier/convert.hpp>
#include <spalier/interop/muelu/local_product.hpp>
#include <spalier/interop/muelu/shared.hpp>
#include <spalier/interop/tpetra/pieces.hpp>
#include <spalier/interop/tpetra/power_method.hpp>

#include <MueLu_FactoryManagerBase.hpp>
#include <MueLu_Monitor.hpp>
#include <MueLu_SaPFactory.hpp>
#include <Xpetra_VectorFactory.hpp>

namespace spalier::detail::muelu {

/// Makes a sorted row of A T that of P. It holds T's row, since A's diagonal is not zero.
template <class Value, class Local, class Offset>
struct FinishProlongatorRow {
  const Offset* t_offsets;
  const Local* t_indices;
  const Value* t_values;
  const Value* inverse;
  Value omega;
  const Offset* offsets;
  const Local* indices;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const Value factor = -omega * inverse[row];
    const auto begin = static_cast<std::int64_t>(offsets[row]);
    const auto end = static_cast<std::int64_t>(offsets[row + 1]);
    for (std::int64_t entry = begin; entry < end; ++entry) values[entry] *= factor;
    for (Offset k = t_offsets[row]; k < t_offsets[row + 1]; ++k) {
      values[first_where(
          begin, end, [&](std::int64_t at) { return indices[at] >= t_indices[k]; })] += t_values[k];
    }
  }
};

/// For real values.
template <class Crs, class Types = XpetraTypes<Crs>>
class SmoothedProlongator : public Types::template Of<MueLu::SaPFactory> {
  using Base = typename Types::template Of<MueLu::SaPFactory>;
  using Scalar = typename Types::Scalar;
  using Csr = typename Types::Csr;
  using Matrix = Teuchos::RCP<typename Types::Matrix>;

 public:
  static constexpr const char* part = "the smoothing of P";

  static Obstacle obstacle_in(const MueLu::Factory& original) {
    ParameterReader reader(original.GetParameterList());
    for (const char* name : {"sa: damping factor", "sa: calculate eigenvalue estimate",
                             "sa: max eigenvalue", "sa: eigenvalue estimate num iterations",
                             "tentative: calculate qr", "use kokkos refactor"})
      reader.accept(name);
    return obstacle_in_parameters(original, reader);
  }

  explicit SmoothedProlongator(std::shared_ptr<Shared<Crs>> shared) : shared_(std::move(shared)) {}

  void BuildP(MueLu::Level& fine, MueLu::Level& coarse) const override {
    // Without damping there is nothing to do, and for an unsymmetric problem MueLu also asks for R.
    if (this->restrictionMode_ || parameter<double>("sa: damping factor") == 0) {
      if (this->restrictionMode_)
        shared_->record.note(coarse.GetLevelID(), "the smoothing of R",
                             "the problem is unsymmetric");
      return Base::BuildP(fine, coarse);
    }
    const Obstacle obstacle = build(fine, coarse);
    shared_->record.note(coarse.GetLevelID(), part, obstacle);
    if (!obstacle.empty()) Base::BuildP(fine, coarse);
  }

 private:
  template <class T>
  T parameter(const char* name) const {
    return this->GetParameterList().template get<T>(name);
  }

  Obstacle build(MueLu::Level& fine, MueLu::Level& coarse) const {
    const MueLu::FactoryMonitor monitor(*this, "Prolongator smoothing", coarse);
    auto tentative_factory = this->GetFactory("P");
    if (tentative_factory.is_null())
      tentative_factory = coarse.GetFactoryManager()->GetFactory("Ptent");
    const Matrix matrix = this->template Get<Matrix>(fine, "A");
    const Matrix tentative = coarse.Get<Matrix>("P", tentative_factory.get());
    const auto a = Types::crs_in(matrix.get());
    const auto t = Types::crs_in(tentative.get());
    if (a.is_null() || t.is_null() || !has_plain_maps(*a) || !has_plain_maps(*t) ||
        !a->getDomainMap()->isSameAs(*t->getRowMap()) || !a->getRowMap()->isSameAs(*t->getRowMap()))
      return no_plain_matrices;
    const auto inverse = inverse_diagonal<Crs>(*a->getComm(), local_rows(*a),
                                               100 * Teuchos::ScalarTraits<Scalar>::eps());
    if (!inverse) return "MueLu replaces a tiny diagonal entry";
    const Scalar omega = static_cast<Scalar>(parameter<double>("sa: damping factor")) /
                         largest_eigenvalue(*matrix, *a, *inverse);
    if (!std::isfinite(omega)) return "the damping is not finite";

    const Matrix result = Types::wrapped(
        smoothed(*a, *t, Block{Types::nodes_of(*matrix).height, Types::nodes_of(*tentative).width},
                 omega, *inverse, *plans_on<LocalProduct<Crs>>(coarse, this)));
    result->setObjectLabel(join("P_", coarse.GetLevelID()));
    if (tentative->IsView("stridedMaps")) result->CreateView("stridedMaps", tentative);
    this->Set(coarse, "P", result);
    return {};
  }

  /// As MueLu finds it: given, left with the matrix by a smoother, or from MueLu's own start.
  Scalar largest_eigenvalue(typename Types::Matrix& matrix, const Crs& a,
                            const typename Types::Column& inverse) const {
    auto largest = static_cast<Scalar>(parameter<double>("sa: max eigenvalue"));
    if (largest == -1) {
      largest = matrix.GetMaxEigenvalueEstimate();
      if (largest == -1 || parameter<bool>("sa: calculate eigenvalue estimate")) {
        const auto start = Types::template Of<Xpetra::VectorFactory>::Build(matrix.getRangeMap());
        start->setSeed(123);
        start->randomize(/*bUseXpetraImplementation=*/true);
        Halo<Crs> halo(a);
        largest = static_cast<Scalar>(
            power_method(local_rows(a), inverse, halo, *Types::tpetra_in(*start),
                         parameter<int>("sa: eigenvalue estimate num iterations"))
                .rayleigh_quotient);
      }
    }
    matrix.SetMaxEigenvalueEstimate(largest);
    return largest;
  }

  /// `block` has the unknowns of a fine node, and those of a coarse one.
  static Teuchos::RCP<Crs> smoothed(const Crs& a, const Crs& t, Block block, Scalar omega,
                                    const typename Types::Column& inverse,
                                    LocalProduct<Crs>& multiply) {
    const typename Types::Exec exec{};
    const Teuchos::Comm<int>& comm = *a.getComm();
    std::optional<LeftFactor<Crs>> left;
    Piece<Crs> right;
    collectively(comm, [&] {
      left.emplace(local_rows(a), Block{block.height, block.height}, ProductFor::prolongator);
      right = Pieces<Crs>::own_rows(t);
    });
    // MueLu leaves out T's zeros. With them, P and all later products have whole blocks too.
    if (on_all_ranks(comm, left->has_whole_blocks && right.rows.cols() % block.width == 0)) {
      collectively(comm, [&] {
        right.rows = spalier::to_csr(exec, spalier::to_bsr(exec, right.rows, block));
      });
    }
    right = Pieces<Crs>::with_ghost_rows(a, right, t.getDomainMap());
    Csr p;
    collectively(comm, [&] {
      p = multiply(left->rows, right.rows);
      for_each(
          "spalier::muelu::finish_prolongator", exec, p.rows(),
          FinishProlongatorRow<typename Types::Value, typename Types::Local,
                               typename Types::Offset>{
              right.rows.offsets().data(), right.rows.indices().data(), right.rows.values().data(),
              inverse.data(), omega, p.offsets().data(), p.indices().data(), p.values().data()});
      fence(exec, "spalier::muelu::finish_prolongator");
    });
    return Pieces<Crs>::as_tpetra({p, std::move(right.columns)}, a.getRowMap(), t.getDomainMap());
  }

  std::shared_ptr<Shared<Crs>> shared_;
};

}  // namespace spalier::detail::muelu
