// Takes the place of MueLu's RAPFactory: the coarse matrix is R (A P).
//
// Where R is the transpose of P, each rank multiplies by the transpose of its own rows of P, and
// only rows of the small result travel. Tpetra would fetch rows of A P, which is many times larger.
#pragma once

#include <spalier/interop/muelu/local_product.hpp>
#include <spalier/interop/muelu/restriction.hpp>

#include <MueLu_RAPFactory.hpp>

namespace spalier::detail::muelu {

/// For real values.
template <class Crs, class Types = XpetraTypes<Crs>>
class Galerkin : public Types::template Of<MueLu::RAPFactory> {
  using Base = typename Types::template Of<MueLu::RAPFactory>;
  using Matrix = Teuchos::RCP<typename Types::Matrix>;

 public:
  static constexpr const char* part = "R A P";

  static Obstacle obstacle_in(const MueLu::Factory& original) {
    ParameterReader reader(original.GetParameterList());
    reader.accept("transpose: use implicit");
    reader.accept("rap: triple product");  // another way to the same matrix
    return obstacle_in_parameters(original, reader);
  }

  explicit Galerkin(std::shared_ptr<Shared<Crs>> shared) : shared_(std::move(shared)) {}

  /// Adds a factory that carries other data to the coarse level, such as the coordinates.
  void add_transfer(const Teuchos::RCP<const MueLu::FactoryBase>& factory) {
    this->AddTransferFactory(factory);
    transfers_.push_back(factory);
  }

  void Build(MueLu::Level& fine, MueLu::Level& coarse) const override {
    const Matrix result = product(fine, coarse);
    shared_->record.note(coarse.GetLevelID(), part, result.is_null() ? no_plain_matrices : "");
    if (result.is_null()) return Base::Build(fine, coarse);
    result->setObjectLabel(join("A_", coarse.GetLevelID()));
    this->Set(coarse, "A", result);
    for (const auto& transfer : transfers_) {
      transfer->CallBuild(coarse);
      coarse.Release(*transfer);
    }
  }

 private:
  struct Plans {
    LocalProduct<Crs> inner;
    LocalProduct<Crs> outer;

    explicit Plans(bool are_kept) : inner(are_kept), outer(are_kept) {}
  };

  static bool fit(const Teuchos::RCP<const Crs>& left, const Teuchos::RCP<const Crs>& right) {
    return !left.is_null() && !right.is_null() && has_plain_maps(*left) &&
           left->getDomainMap()->isSameAs(*right->getRowMap());
  }

  bool restricts_by_transpose() const {
    const auto* const r = dynamic_cast<const Restriction<Crs>*>(this->GetFactory("R").get());
    return r != nullptr && r->GetFactory("P") == this->GetFactory("P");
  }

  /// Null if the matrices do not suit.
  Matrix product(MueLu::Level& fine, MueLu::Level& coarse) const {
    const MueLu::FactoryMonitor monitor(*this, "Computing Ac", coarse);
    const bool is_implicit = this->GetParameterList().template get<bool>("transpose: use implicit");
    const Matrix matrix = this->template Get<Matrix>(fine, "A");
    const Matrix prolongator = this->template Get<Matrix>(coarse, "P");
    const Matrix restriction = is_implicit ? prolongator : this->template Get<Matrix>(coarse, "R");
    const auto a = Types::crs_in(matrix.get());
    const auto p = Types::crs_in(prolongator.get());
    const auto r = Types::crs_in(restriction.get());
    if (!fit(a, p) || !has_plain_maps(*p) || !a->getRowMap()->isSameAs(*p->getRowMap()))
      return Teuchos::null;
    const Teuchos::Comm<int>& comm = *a->getComm();
    const bool transposes = is_implicit || (comm.getSize() > 1 && restricts_by_transpose());
    if (!transposes && !fit(r, a)) return Teuchos::null;

    const auto plans = plans_on<Plans>(coarse, this);
    const int unknowns = Types::nodes_of(*matrix).height;
    const auto domain = p->getDomainMap();
    Piece<Crs> piece = Pieces<Crs>::with_ghost_rows(*a, Pieces<Crs>::own_rows(*p), domain);
    collectively(comm, [&] {
      piece.rows = plans->inner(
          LeftFactor<Crs>(local_rows(*a), {unknowns, unknowns}, ProductFor::coarse_matrix).rows,
          piece.rows);
    });
    if (!transposes) piece = Pieces<Crs>::with_ghost_rows(*r, piece, domain);
    collectively(comm, [&] {
      const auto left = transposes
                            ? spalier::to_csr(typename Types::Exec(), transposed(local_rows(*p)))
                            : local_rows(*r);
      piece.rows =
          plans->outer(LeftFactor<Crs>(left, {Types::nodes_of(*prolongator).width, unknowns},
                                       ProductFor::coarse_matrix)
                           .rows,
                       piece.rows);
    });
    if (transposes) piece = Pieces<Crs>::summed_by_owners(*p, piece, domain);

    const Matrix result =
        Types::wrapped(Pieces<Crs>::as_tpetra(piece, transposes ? domain : r->getRowMap(), domain));
    result->CreateView("stridedMaps", restriction, is_implicit, prolongator, /*transposeB=*/false);
    return result;
  }

  std::shared_ptr<Shared<Crs>> shared_;
  std::vector<Teuchos::RCP<const MueLu::FactoryBase>> transfers_;
};

}  // namespace spalier::detail::muelu
