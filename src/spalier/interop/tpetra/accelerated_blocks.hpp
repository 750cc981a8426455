// accelerate, for a Tpetra::BlockCrsMatrix: its local product is Spalier's, on the live blocks.
#pragma once

#include <spalier/interop/call_mutex.hpp>
#include <spalier/interop/tpetra/collective.hpp>
#include <spalier/interop/tpetra/distributed_product.hpp>

namespace spalier {

/// A Tpetra::BlockCrsMatrix that shares the graph and the values of another: a change through
/// either reaches both. All but `apply` is Tpetra's.
template <class Scalar, class Local, class Global, class Node>
class AcceleratedBlockMatrix : public Tpetra::BlockCrsMatrix<Scalar, Local, Global, Node> {
  using Blocks = Tpetra::BlockCrsMatrix<Scalar, Local, Global, Node>;
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using Vectors = Tpetra::MultiVector<Scalar, Local, Global, Node>;
  using Product = detail::DistributedProductOf<Crs>;

 public:
  /// See `accelerate`.
  AcceleratedBlockMatrix(const Teuchos::RCP<const Blocks>& source, Options options)
      : Tpetra::DistObject<char, Local, Global, Node>(*source),
        Blocks(*source),
        source_(source),
        options_(std::move(options)) {
    detail::collectively(*source->getComm(), [&] { detail::check_plain_options<Crs>(options_); });
    make_maps();
  }

  /// Y = alpha op(A) X + beta Y, with A's values as they are now, also in the transposed modes.
  /// Throws `invalid_value` if another matrix was assigned to A, and `invalid_size` on the ranks
  /// where X or Y does not fit. Calls from several threads take turns.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Scalar(1), Scalar beta = Scalar(0)) const override {
    const std::lock_guard lock(mutex_);
    // A rank without values tells an assignment by the graph.
    if (source_->getGraph() != this->getGraph() ||
        source_->getValuesDevice().data() != this->getValuesDevice().data()) {
      detail::fail(ErrorCode::invalid_value,
                   "apply: another matrix was assigned to A; call accelerate again");
    }
    product_.run(maps_, X, Y, mode, alpha, beta, [&](const Vectors& x, Scalar factor, Vectors& y) {
      const auto local = spalier::as_matrix(*source_);
      detail::local_product(alpha, detail::adapt(local, detail::op_of_mode(mode)), x, factor, y,
                            options_);
    });
  }

  /// There are no values to update. This lets one program use this class like the other two.
  void update_values() {}

 private:
  /// The graph's maps count blocks, and those of the vectors count rows.
  void make_maps() {
    const auto& graph = this->getCrsGraph();
    const auto by_rows = [&](const auto& by_blocks) {
      return Teuchos::rcp(new typename Crs::map_type(
          Tpetra::BlockMultiVector<Scalar, Local, Global, Node>::makePointMap(
              *by_blocks, this->getBlockSize())));
    };
    maps_.rows = by_rows(graph.getRowMap());
    maps_.columns = by_rows(graph.getColMap());
    maps_.domain = by_rows(graph.getDomainMap());
    maps_.range = by_rows(graph.getRangeMap());
    if (!graph.getImporter().is_null())
      maps_.importer = Teuchos::rcp(new typename Crs::import_type(maps_.domain, maps_.columns));
    if (!graph.getExporter().is_null())
      maps_.exporter = Teuchos::rcp(new typename Crs::export_type(maps_.rows, maps_.range));
  }

  Teuchos::RCP<const Blocks> source_;
  Options options_;
  typename Product::Maps maps_;
  mutable Product product_;
  mutable detail::CallMutex mutex_;
};

/// The form of `accelerate` for a BlockCrsMatrix. It reads A's live blocks as a plain BsrMatrix.
template <class Matrix, class Scalar = typename Matrix::scalar_type,
          class Local = typename Matrix::local_ordinal_type,
          class Global = typename Matrix::global_ordinal_type,
          class Node = typename Matrix::node_type,
          std::enable_if_t<detail::is_block_matrix<Matrix>, int> = 0>
Teuchos::RCP<AcceleratedBlockMatrix<Scalar, Local, Global, Node>> accelerate(
    const Teuchos::RCP<Matrix>& A, const Options& options = {}) {
  if (A.is_null()) detail::fail(ErrorCode::invalid_value, "accelerate: A is null");
  return Teuchos::rcp(new AcceleratedBlockMatrix<Scalar, Local, Global, Node>(A, options));
}

}  // namespace spalier
