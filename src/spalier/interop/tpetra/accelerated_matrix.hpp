// accelerate: a Tpetra::CrsMatrix whose local product is Spalier's, on another one's live arrays.
#pragma once

#include <spalier/interop/tpetra/collective.hpp>
#include <spalier/interop/tpetra/live_product.hpp>
#include <spalier/interop/tpetra/shared_matrix.hpp>

namespace spalier {

/// A Tpetra::CrsMatrix that is a second name of another: a change through either reaches both.
/// Tpetra moves the halo, and all but `apply` is Tpetra's. It holds none of Tpetra's device Views
/// between calls.
template <class Scalar, class Local, class Global, class Node>
class AcceleratedMatrix : public detail::SharedMatrix<Scalar, Local, Global, Node> {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using Vectors = Tpetra::MultiVector<Scalar, Local, Global, Node>;

 public:
  /// See `accelerate`.
  AcceleratedMatrix(const Teuchos::RCP<const Crs>& source, Options options)
      : AcceleratedMatrix::SharedMatrix(source), options_(std::move(options)) {
    detail::collectively(*this->getComm(), [&] {
      detail::check_fill_complete("accelerate", this->isFillComplete());
      detail::check_plain_options<Crs>(options_);
    });
  }

  /// Y = alpha op(A) X + beta Y, with A as it is now. Throws `invalid_value` while A is not fill
  /// complete, and `invalid_size` on the ranks where X or Y does not fit; like Tpetra, it spends no
  /// message on telling the others. Calls from several threads take turns.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Scalar(1), Scalar beta = Scalar(0)) const override {
    const std::lock_guard lock(this->mutex());
    product_.run(*this, X, Y, mode, alpha, beta, [&](const Vectors& x, Scalar factor, Vectors& y) {
      local_.run(alpha, this->source(), mode, x, factor, y, options_);
    });
  }

  /// There are no values to update. This lets one program use either this class or AcceleratedCopy,
  /// and throws as that does: `invalid_value`, on all ranks, unless the matrix is fill complete.
  /// The next `apply` compares the pattern with the prepared one, if there is one.
  void update_values() {
    {
      const std::lock_guard lock(this->mutex());
      local_.doubt_pattern();
    }
    detail::check_fill_complete_everywhere("update_values", *this);
  }

 private:
  Options options_;
  mutable detail::DistributedProduct<Scalar, Local, Global, Node> product_;
  mutable detail::LiveProduct<Crs> local_;
};

/// A matrix that Belos and Ifpack2 take as they took A, with a faster `apply`. It keeps A alive and
/// reads its live graph and values, so it is right after any change to A. `options` are those of
/// `spmm`.
///
/// With Options::live_values, the first untransposed `apply` to one column prepares A's pattern,
/// and waits. Changes to the pattern are noticed, but for one that Tpetra itself does not know of:
/// after overwriting the column indices through a View that is gone by the next `apply`, call
/// `update_values`.
///
/// It is collective: all ranks throw what the options would make `spmm` throw on any, or
/// `invalid_value` if A is not fill complete. A null A throws `invalid_value` at once.
template <class Matrix, class Scalar = typename Matrix::scalar_type,
          class Local = typename Matrix::local_ordinal_type,
          class Global = typename Matrix::global_ordinal_type,
          class Node = typename Matrix::node_type,
          class = std::enable_if_t<!detail::is_block_matrix<Matrix>>>
Teuchos::RCP<AcceleratedMatrix<Scalar, Local, Global, Node>> accelerate(
    const Teuchos::RCP<Matrix>& A, const Options& options = {}) {
  if (A.is_null()) detail::fail(ErrorCode::invalid_value, "accelerate: A is null");
  return Teuchos::rcp(new AcceleratedMatrix<Scalar, Local, Global, Node>(A, options));
}

}  // namespace spalier
