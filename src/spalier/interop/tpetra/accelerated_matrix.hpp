// accelerate: a Tpetra::CrsMatrix whose local product is Spalier's.
#pragma once

#include <spalier/interop/tpetra/collective.hpp>

namespace spalier {

/// A shallow copy of a Tpetra::CrsMatrix, with a PreparedMatrix of its local part. Tpetra moves the
/// halo, and all but `apply` is Tpetra's. It holds none of Tpetra's device Views between calls.
template <class Scalar, class Local, class Global, class Node>
class AcceleratedMatrix : public Tpetra::CrsMatrix<Scalar, Local, Global, Node> {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using Vectors = Tpetra::MultiVector<Scalar, Local, Global, Node>;
  using Exec = typename Crs::execution_space;
  using Value = typename Crs::impl_scalar_type;

 public:
  /// See `accelerate`.
  AcceleratedMatrix(const Teuchos::RCP<const Crs>& source, Options options)
      : Crs(*source), source_(source), options_(std::move(options)) {
    update_values();
  }

  /// Y = alpha op(A) X + beta Y, as Tpetra computes it. Unless it was prepared with its transpose,
  /// the transposed modes read Tpetra's own arrays. Throws `invalid_size` on the ranks where X or Y
  /// does not fit; like Tpetra, it spends no message on telling the others.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Scalar(1), Scalar beta = Scalar(0)) const override {
    detail::check_fill_complete("apply", this->isFillComplete());
    const detail::Reading reading = detail::reading_of_mode(mode);
    const bool flip = reading.transpose;
    detail::check_multivectors(X, *(flip ? this->getRangeMap() : this->getDomainMap()), Y,
                               *(flip ? this->getDomainMap() : this->getRangeMap()));
    if (alpha == Scalar(0)) return scale_output(Y, beta);

    // Each rank has all of such a Y. Their products are added up, and beta Y must count once.
    const bool is_replicated = !Y.isDistributed() && this->getComm()->getSize() > 1;
    if (is_replicated && this->getComm()->getRank() > 0) beta = Scalar(0);
    const auto importer = this->getCrsGraph()->getImporter();
    const auto exporter = this->getCrsGraph()->getExporter();
    const auto by_rows = [&]() -> Vectors& {
      return by_rows_.on(this->getRowMap(), X.getNumVectors());
    };
    const auto by_columns = [&]() -> Vectors& {
      return by_columns_.on(this->getColMap(), X.getNumVectors());
    };
    if (flip) {
      multiply_into(Y, importer, by_columns, reading, alpha, local_input(X, Y, exporter, by_rows),
                    beta);
    } else {
      multiply_into(Y, exporter, by_rows, reading, alpha, local_input(X, Y, importer, by_columns),
                    beta);
    }
    if (is_replicated) Y.reduce();
  }

  /// Takes in the matrix as it is now. Call it after each change, whether that was made through the
  /// source or through this one. A new pattern is prepared anew. It is collective: all ranks throw
  /// what `prepare` throws on any, or `invalid_value` if the matrix is not fill complete.
  void update_values() {
    detail::collectively(*this->getComm(), [&] {
      detail::check_fill_complete("accelerate",
                                  this->isFillComplete() && source_->isFillComplete());
      // Tpetra moves the values when it packs a matrix again.
      const void* const values = spalier::as_matrix(*source_).values().data();
      if (values != source_values_) Crs::operator=(*source_);
      source_values_ = values;
      const auto local = spalier::as_matrix(static_cast<const Crs&>(*this));
      if (!refill(local)) prepared_ = spalier::prepare(Exec(), local, options_);
    });
  }

  /// These two update the values themselves, since solvers call them without knowing this class.
  void leftScale(const Tpetra::Vector<Scalar, Local, Global, Node>& x) override {
    Crs::leftScale(x);
    update_values();
  }

  void rightScale(const Tpetra::Vector<Scalar, Local, Global, Node>& x) override {
    Crs::rightScale(x);
    update_values();
  }

  /// This rank's part.
  const PreparedMatrix<Value, Local, Exec>& prepared() const { return prepared_; }

 private:
  static void scale_output(Vectors& y, Scalar beta) {
    if (beta == Scalar(0)) {
      y.putScalar(beta);
    } else if (beta != Scalar(1)) {
      y.scale(beta);
    }
  }

  /// False if the pattern is not the prepared one.
  template <class Matrix>
  bool refill(const Matrix& local) {
    try {
      if (!prepared_.empty()) prepared_.update_values(Exec(), local);
      return !prepared_.empty();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::invalid_size && error.code() != ErrorCode::invalid_pattern)
        throw;
      return false;
    }
  }

  /// X on the map that the local product reads, with a constant stride, and apart from Y.
  template <class Transfer, class Buffer>
  static const Vectors& local_input(const Vectors& x, const Vectors& y, const Transfer& transfer,
                                    const Buffer& buffer) {
    if (transfer.is_null() && x.isConstantStride() && !x.aliases(y)) return x;
    Vectors& copy = buffer();
    transfer.is_null() ? Tpetra::deep_copy(copy, x) : copy.doImport(x, *transfer, Tpetra::INSERT);
    return copy;
  }

  template <class Transfer, class Buffer>
  void multiply_into(Vectors& y, const Transfer& transfer, const Buffer& buffer,
                     detail::Reading reading, Scalar alpha, const Vectors& x, Scalar beta) const {
    if (transfer.is_null() && y.isConstantStride())
      return local_product(reading, alpha, x, beta, y);
    Vectors& own = buffer();
    if (transfer.is_null()) {
      if (beta != Scalar(0)) Tpetra::deep_copy(own, y);
      local_product(reading, alpha, x, beta, own);
      Tpetra::deep_copy(y, own);
    } else {
      local_product(reading, alpha, x, Scalar(0), own);
      scale_output(y, beta);
      y.doExport(own, *transfer, Tpetra::ADD_ASSIGN);
    }
  }

  void local_product(detail::Reading reading, Scalar alpha, const Vectors& x, Scalar beta,
                     Vectors& y) const {
    const auto input = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto output = y.getLocalViewDevice(Tpetra::Access::ReadWrite);
    if (!reading.transpose || options_.with_transpose)
      return spalier::spmm(Exec(), alpha, detail::adapt(prepared_, reading), input, beta, output);
    Options plain;
    plain.reproducible = options_.reproducible;
    spalier::spmm(Exec(), alpha,
                  detail::adapt(spalier::as_matrix(static_cast<const Crs&>(*this)), reading), input,
                  beta, output, plain);
  }

  Teuchos::RCP<const Crs> source_;
  const void* source_values_ = nullptr;  ///< only ever compared
  Options options_;
  PreparedMatrix<Value, Local, Exec> prepared_;
  mutable detail::KeptVectors<Vectors> by_rows_;
  mutable detail::KeptVectors<Vectors> by_columns_;
};

/// A matrix that Belos and Ifpack2 take as they took A, with a faster `apply`. It shares A's graph
/// and values, and holds a prepared copy besides: after a change to either, call `update_values`.
/// `options` are those of `prepare`.
///
/// It is collective: all ranks throw what `prepare` throws on any, or `invalid_value` if A is not
/// fill complete. A null A throws `invalid_value` at once.
template <class Matrix, class Scalar = typename Matrix::scalar_type,
          class Local = typename Matrix::local_ordinal_type,
          class Global = typename Matrix::global_ordinal_type,
          class Node = typename Matrix::node_type>
Teuchos::RCP<AcceleratedMatrix<Scalar, Local, Global, Node>> accelerate(
    const Teuchos::RCP<Matrix>& A, const Options& options = {}) {
  if (A.is_null()) detail::fail(ErrorCode::invalid_value, "accelerate: A is null");
  return Teuchos::rcp(new AcceleratedMatrix<Scalar, Local, Global, Node>(A, options));
}

}  // namespace spalier
