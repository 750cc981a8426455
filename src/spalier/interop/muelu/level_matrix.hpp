// A level's A, P or R with Spalier's products. MueLu's cycle calls the Xpetra matrix, and would
// pass over a subclass of Tpetra's.
#pragma once

#include <spalier/interop/muelu/shared.hpp>
#include <spalier/interop/tpetra/distributed_product.hpp>

namespace spalier::detail::muelu {

template <class Crs, class Types = XpetraTypes<Crs>>
class LevelMatrix : public Types::Wrap {
  using Wrap = typename Types::Wrap;
  using Scalar = typename Types::Scalar;
  using Vectors = typename Types::Vectors;
  using XVectors = typename Types::XVectors;

 public:
  using Prepared =
      PreparedMatrix<typename Types::Value, typename Types::Local, typename Types::Exec>;
  using Wrap::apply;

  /// `original` holds a CrsMatrix. Without a prepared copy, products read its live arrays.
  LevelMatrix(const Wrap& original, std::shared_ptr<Shared<Crs>> shared,
              std::shared_ptr<const Prepared> prepared, bool has_transpose)
      : Wrap(original),
        a_(Types::crs_in(&original)),
        shared_(std::move(shared)),
        prepared_(std::move(prepared)),
        has_transpose_(has_transpose) {}

  void apply(const XVectors& X, XVectors& Y, Teuchos::ETransp mode, Scalar alpha,
             Scalar beta) const override {
    const Vectors* const x = Types::tpetra_in(X);
    Vectors* const y = Types::tpetra_in(Y);
    if (x == nullptr || y == nullptr) return Wrap::apply(X, Y, mode, alpha, beta);
    multiply(*x, *y, mode, alpha, beta);
  }

  void residual(const XVectors& X, const XVectors& B, XVectors& R) const override {
    const Vectors* const x = Types::tpetra_in(X);
    const Vectors* const b = Types::tpetra_in(B);
    Vectors* const r = Types::tpetra_in(R);
    if (x == nullptr || b == nullptr || r == nullptr || x->aliases(*r))
      return Wrap::residual(X, B, R);
    check_multivectors(*b, *a_->getRangeMap(), *r, *a_->getRangeMap());
    if (std::exchange(shared_->smoothed, nullptr) == a_.get())
      return copy_local_part(*shared_->residual, *r);
    copy_local_part(*b, *r);
    multiply(*x, *r, Teuchos::NO_TRANS, Scalar(-1), Scalar(1));
  }

 private:
  void multiply(const Vectors& x, Vectors& y, Teuchos::ETransp mode, Scalar alpha,
                Scalar beta) const {
    const Op op = op_of_mode(mode);
    product_.run(*a_, x, y, mode, alpha, beta,
                 [&](const Vectors& input, Scalar factor, Vectors& output) {
                   if (prepared_ != nullptr && (has_transpose_ || !op.transpose)) {
                     local_product(alpha, adapt(*prepared_, op), input, factor, output);
                   } else {
                     plain_local_product(alpha, *a_, mode, input, factor, output, {});
                   }
                 });
  }

  Teuchos::RCP<const Crs> a_;
  std::shared_ptr<Shared<Crs>> shared_;
  std::shared_ptr<const Prepared> prepared_;
  bool has_transpose_;
  mutable DistributedProductOf<Crs> product_;
};

}  // namespace spalier::detail::muelu
