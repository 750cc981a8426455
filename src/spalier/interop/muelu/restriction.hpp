// Takes the place of MueLu's TransPFactory: R is the transpose of P.
#pragma once

#include <spalier/convert.hpp>
#include <spalier/interop/muelu/shared.hpp>
#include <spalier/interop/tpetra/pieces.hpp>

#include <MueLu_Monitor.hpp>
#include <MueLu_TransPFactory.hpp>

namespace spalier::detail::muelu {

/// For real values.
template <class Crs, class Types = XpetraTypes<Crs>>
class Restriction : public Types::template Of<MueLu::TransPFactory> {
  using Base = typename Types::template Of<MueLu::TransPFactory>;
  using Matrix = Teuchos::RCP<typename Types::Matrix>;

 public:
  static constexpr const char* part = "the transposing of P";

  static Obstacle obstacle_in(const MueLu::Factory& original) {
    return obstacle_in_parameters(original, ParameterReader(original.GetParameterList()));
  }

  explicit Restriction(std::shared_ptr<Shared<Crs>> shared) : shared_(std::move(shared)) {}

  void Build(MueLu::Level& fine, MueLu::Level& coarse) const override {
    const Matrix prolongator = this->template Get<Matrix>(coarse, "P");
    const auto p = Types::crs_in(prolongator.get());
    const bool is_plain = !p.is_null() && has_plain_maps(*p);
    shared_->record.note(coarse.GetLevelID(), part, is_plain ? "" : no_plain_matrices);
    if (!is_plain) return Base::Build(fine, coarse);

    const MueLu::FactoryMonitor monitor(*this, "Transpose P", coarse);
    Piece<Crs> turned;
    collectively(*p->getComm(), [&] {
      turned = {spalier::to_csr(typename Types::Exec(), transposed(local_rows(*p))),
                global_numbers(*p->getRowMap())};
    });
    turned = Pieces<Crs>::summed_by_owners(*p, turned, p->getRangeMap());
    const Matrix result =
        Types::wrapped(Pieces<Crs>::as_tpetra(turned, p->getDomainMap(), p->getRangeMap()));
    if (prolongator->IsView("stridedMaps"))
      result->CreateView("stridedMaps", prolongator, /*transposeA=*/true);
    this->Set(coarse, "R", result);
  }

 private:
  std::shared_ptr<Shared<Crs>> shared_;
};

}  // namespace spalier::detail::muelu
