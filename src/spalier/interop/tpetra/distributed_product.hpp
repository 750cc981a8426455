// The product of a distributed matrix: Tpetra's halo exchange around a product on each rank.
#pragma once

#include <spalier/interop/tpetra/multivectors.hpp>

namespace spalier::detail {

template <class Vectors, class Scalar>
void scale_multivector(Vectors& y, Scalar beta) {
  if (beta == Scalar(0)) {
    y.putScalar(beta);
  } else if (beta != Scalar(1)) {
    y.scale(beta);
  }
}

/// It keeps the multivectors of the exchange, so its owner lets one call in at a time.
template <class Scalar, class Local, class Global, class Node>
class DistributedProduct {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using Vectors = Tpetra::MultiVector<Scalar, Local, Global, Node>;

 public:
  using Map = Teuchos::RCP<const typename Crs::map_type>;

  /// How a matrix's rows and columns lie on the ranks.
  struct Maps {
    Map rows;
    Map columns;
    Map domain;
    Map range;
    Teuchos::RCP<const typename Crs::import_type> importer;
    Teuchos::RCP<const typename Crs::export_type> exporter;
  };

  /// y = alpha op(a) x + beta y, where multiply(input, factor, output) computes
  /// output = alpha op(this rank's part) input + factor output. Its multivectors have a constant
  /// stride, and share no memory.
  template <class Multiply>
  void run(const Crs& a, const Vectors& x, Vectors& y, Teuchos::ETransp mode, Scalar alpha,
           Scalar beta, const Multiply& multiply) {
    check_fill_complete("apply", a.isFillComplete());
    run(Maps{a.getRowMap(), a.getColMap(), a.getDomainMap(), a.getRangeMap(),
             a.getCrsGraph()->getImporter(), a.getCrsGraph()->getExporter()},
        x, y, mode, alpha, beta, multiply);
  }

  template <class Multiply>
  void run(const Maps& a, const Vectors& x, Vectors& y, Teuchos::ETransp mode, Scalar alpha,
           Scalar beta, const Multiply& multiply) {
    const bool flip = op_of_mode(mode).transpose;
    check_multivectors(x, *(flip ? a.range : a.domain), y, *(flip ? a.domain : a.range));
    if (alpha == Scalar(0)) return scale_multivector(y, beta);

    // Each rank has all of such a y. Their products are added up, and beta y must count once.
    const bool is_replicated = !y.isDistributed() && a.rows->getComm()->getSize() > 1;
    if (is_replicated && a.rows->getComm()->getRank() > 0) beta = Scalar(0);
    const auto by_rows = [&]() -> Vectors& { return by_rows_.on(a.rows, x.getNumVectors()); };
    const auto by_columns = [&]() -> Vectors& {
      return by_columns_.on(a.columns, x.getNumVectors());
    };
    if (flip) {
      multiply_into(y, a.importer, by_columns, local_input(x, y, a.exporter, by_rows), beta,
                    multiply);
    } else {
      multiply_into(y, a.exporter, by_rows, local_input(x, y, a.importer, by_columns), beta,
                    multiply);
    }
    if (is_replicated) y.reduce();
  }

 private:
  /// x on the map that the local product reads, with a constant stride, and apart from y.
  template <class Transfer, class Buffer>
  static const Vectors& local_input(const Vectors& x, const Vectors& y, const Transfer& transfer,
                                    const Buffer& buffer) {
    if (transfer.is_null() && x.isConstantStride() && !x.aliases(y)) return x;
    Vectors& copy = buffer();
    transfer.is_null() ? copy_local_part(x, copy) : copy.doImport(x, *transfer, Tpetra::INSERT);
    return copy;
  }

  template <class Transfer, class Buffer, class Multiply>
  static void multiply_into(Vectors& y, const Transfer& transfer, const Buffer& buffer,
                            const Vectors& x, Scalar beta, const Multiply& multiply) {
    if (transfer.is_null() && y.isConstantStride()) return multiply(x, beta, y);
    Vectors& own = buffer();
    if (transfer.is_null()) {
      if (beta != Scalar(0)) copy_local_part(y, own);
      multiply(x, beta, own);
      copy_local_part(own, y);
    } else {
      multiply(x, Scalar(0), own);
      scale_multivector(y, beta);
      y.doExport(own, *transfer, Tpetra::ADD_ASSIGN);
    }
  }

  KeptVectors<Vectors> by_rows_;
  KeptVectors<Vectors> by_columns_;
};

template <class Crs>
using DistributedProductOf =
    DistributedProduct<typename Crs::scalar_type, typename Crs::local_ordinal_type,
                       typename Crs::global_ordinal_type, typename Crs::node_type>;

/// y = alpha a x + beta y on this rank, for a format or a prepared matrix.
template <class Scalar, class Matrix, class Vectors>
void local_product(Scalar alpha, const Matrix& a, const Vectors& x, Scalar beta, Vectors& y,
                   const Options& options = {}) {
  const typename Vectors::execution_space exec{};
  const auto input = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
  const auto output = y.getLocalViewDevice(Tpetra::Access::ReadWrite);
  spalier::spmm(exec, alpha, a, input, beta, output, options);
}

/// Whether a transposed product on plain arrays is left to Tpetra. Spalier's is faster only for one
/// column on several threads of a CPU, where it needs no atomics and Tpetra's does. Those atomics
/// also make Tpetra's sums differ from run to run.
template <class Exec>
bool tpetra_transposes(std::size_t columns, const Options& options) {
  if (options.backend != Backend::automatic || !options.algorithm.empty()) return false;
  if (is_cpu<Exec> && Exec().concurrency() == 1) return true;
  return !options.reproducible && (!is_cpu<Exec> || columns > 1);
}

/// The local product on the live arrays of a Tpetra matrix, with the faster library's kernel.
template <class Scalar, class Crs, class Vectors>
void plain_local_product(Scalar alpha, const Crs& a, Teuchos::ETransp mode, const Vectors& x,
                         Scalar beta, Vectors& y, const Options& options) {
  const Op op = op_of_mode(mode);
  if (op.transpose &&
      tpetra_transposes<typename Crs::execution_space>(x.getNumVectors(), options)) {
    if (beta == Scalar(0)) y.putScalar(beta);  // Tpetra 13.2 clears y outside localApply
    a.localApply(x, y, mode, alpha, beta);
  } else {
    local_product(alpha, adapt(spalier::as_matrix(a), op), x, beta, y, options);
  }
}

/// Throws what each product on plain arrays would, by a product without entries.
template <class Crs>
void check_plain_options(const Options& options) {
  using Types = TpetraTypes<Crs>;
  using Exec = typename Types::Exec;
  const Kokkos::View<typename Types::Value**, Kokkos::LayoutLeft, typename Exec::memory_space> none;
  try {
    spalier::spmm(Exec(), 0, typename Types::Csr(), none, 0, none, options);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::not_supported || options.algorithm.empty()) throw;
    fail(error.code(), "accelerate: the algorithm \"", options.algorithm,
         "\" needs a prepared matrix; give it to accelerate_copy");
  }
}

}  // namespace spalier::detail
