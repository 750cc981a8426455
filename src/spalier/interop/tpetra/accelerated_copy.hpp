// accelerate_copy: a snapshot of a Tpetra::CrsMatrix, whose local product is a prepared matrix's.
#pragma once

#include <spalier/copy_to.hpp>
#include <spalier/interop/call_mutex.hpp>
#include <spalier/interop/tpetra/collective.hpp>
#include <spalier/interop/tpetra/distributed_product.hpp>
#include <spalier/interop/tpetra/protected_state.hpp>

#include <atomic>

namespace spalier {

/// A deep copy of a Tpetra::CrsMatrix, with a PreparedMatrix of its local part. Tpetra moves the
/// halo, and all but `apply` is Tpetra's. It holds none of Tpetra's device Views between calls.
///
/// Refilling or scaling the copy changes it alone, and it then no longer takes `update_values`.
template <class Scalar, class Local, class Global, class Node>
class AcceleratedCopy : public Tpetra::CrsMatrix<Scalar, Local, Global, Node> {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using Vectors = Tpetra::MultiVector<Scalar, Local, Global, Node>;
  using Exec = typename Crs::execution_space;
  using Prepared = PreparedMatrix<typename Crs::impl_scalar_type, Local, Exec>;

 public:
  /// See `accelerate_copy`.
  AcceleratedCopy(const Teuchos::RCP<const Crs>& source, Options options)
      : Crs(*source), source_(source), options_(std::move(options)) {
    copy_all("accelerate_copy");
  }

  /// Y = alpha op(this) X + beta Y. Unless it was prepared with its transpose, the transposed modes
  /// read the copy's CSR arrays. Throws `invalid_size` on the ranks where X or Y does not fit; like
  /// Tpetra, it spends no message on telling the others. Calls from several threads take turns.
  void apply(const Vectors& X, Vectors& Y, Teuchos::ETransp mode = Teuchos::NO_TRANS,
             Scalar alpha = Scalar(1), Scalar beta = Scalar(0)) const override {
    const std::lock_guard lock(mutex_);
    const Crs& a = *this;
    const detail::Op op = detail::op_of_mode(mode);
    product_.run(a, X, Y, mode, alpha, beta, [&](const Vectors& x, Scalar factor, Vectors& y) {
      if (op.transpose && !options_.with_transpose) {
        Options plain;
        plain.reproducible = options_.reproducible;
        detail::plain_local_product(alpha, a, mode, x, factor, y, plain);
      } else {
        detail::local_product(alpha, detail::adapt(prepared(), op), x, factor, y);
      }
    });
  }

  /// Copies the source as it is now: its values in place, or all of it if its pattern or its maps
  /// are new. It is collective: all ranks throw what `prepare` throws on any, or `invalid_value`
  /// if the source is not fill complete or the copy has changes of its own, which would be lost.
  /// The copy then stays as it was.
  void update_values() {
    bool fits = false;
    detail::collectively(*source_->getComm(), [&] {
      detail::check_fill_complete("update_values", source_->isFillComplete());
      if (!isFillComplete() || has_own_changes_ || this->staticGraph_ != own_graph_) {
        detail::fail(ErrorCode::invalid_value,
                     "update_values: the copy was itself refilled or scaled, and the update would "
                     "undo that; change the source instead, or call accelerate_copy again");
      }
      if (!has_maps_of_source()) return;
      prepared();
      is_prepared_ = false;  // should another rank fail, this one goes back to its CSR values
      fits = detail::update_if_same_pattern(Exec(), prepared_, spalier::as_matrix(*source_));
    });
    detail::on_all_ranks(*source_->getComm(), fits) ? copy_values() : copy_all("update_values");
  }

  /// The PreparedMatrix of this rank's rows. If the copy has changed, that is first updated.
  const Prepared& prepared() const {
    const std::lock_guard lock(mutex_);
    if (!is_prepared_ || this->staticGraph_ != own_graph_) {
      const auto local = spalier::as_matrix(static_cast<const Crs&>(*this));
      if (!detail::update_if_same_pattern(Exec(), prepared_, local))
        prepared_ = spalier::prepare(Exec(), local, options_);
      is_prepared_ = true;
    }
    return prepared_;
  }

  /// Tpetra's fillComplete is not virtual, but asks this first. So a refill is noticed here.
  bool isFillComplete() const override {
    if (this->isFillActive()) note_own_change();
    return Crs::isFillComplete();
  }

  void leftScale(const Tpetra::Vector<Scalar, Local, Global, Node>& factors) override {
    Crs::leftScale(factors);
    note_own_change();
  }

  void rightScale(const Tpetra::Vector<Scalar, Local, Global, Node>& factors) override {
    Crs::rightScale(factors);
    note_own_change();
  }

  /// Tpetra's two members, after which the copy has changes of its own. Newer versions of Tpetra
  /// allow them without a resumeFill.
  void scale(const Scalar& factor) {
    Crs::scale(factor);
    note_own_change();
  }

  void setAllToScalar(const Scalar& value) {  // NOLINT(readability-identifier-naming)
    Crs::setAllToScalar(value);
    note_own_change();
  }

  typename Crs::mag_type getFrobeniusNorm() const override {
    const std::lock_guard lock(mutex_);
    detail::ProtectedState<Crs>::forget_norm(const_cast<AcceleratedCopy&>(*this));
    return Crs::getFrobeniusNorm();
  }

 private:
  void note_own_change() const {
    is_prepared_ = false;
    has_own_changes_ = true;
  }

  bool has_maps_of_source() const {
    const auto own = this->getCrsGraph();
    const auto theirs = source_->getCrsGraph();
    return own->getRowMap() == theirs->getRowMap() && own->getColMap() == theirs->getColMap() &&
           own->getDomainMap() == theirs->getDomainMap() &&
           own->getRangeMap() == theirs->getRangeMap();
  }

  /// The prepared matrix has the source's values already.
  void copy_values() {
    const auto from = spalier::as_matrix(*source_).values();
    const auto to = spalier::as_matrix(static_cast<const Crs&>(*this)).values();
    detail::copy_elements(Exec(), from.data(), to.data(), detail::extent_of(to));
    detail::fence(Exec(), "spalier::AcceleratedCopy");
    is_prepared_ = true;
  }

  /// The graph is copied too, since Tpetra changes the source's in place.
  void copy_all(const char* function) {
    typename Crs::local_matrix_device_type local;
    Prepared fresh;
    detail::collectively(*source_->getComm(), [&] {
      detail::check_fill_complete(function, source_->isFillComplete());
      if (options_.live_values) {
        detail::fail(ErrorCode::not_supported, function,
                     ": a copy has values of its own; for live ones, call accelerate");
      }
      const auto a =
          spalier::copy_to(Exec(), typename Crs::memory_space(), spalier::as_matrix(*source_));
      fresh = spalier::prepare(Exec(), a, options_);
      local = decltype(local)("spalier", static_cast<Local>(a.rows()), static_cast<Local>(a.cols()),
                              a.values().size(), a.values(), a.offsets(),
                              detail::without_const(a.indices()));
    });
    const auto graph = source_->getCrsGraph();
    const auto parameters = Teuchos::parameterList();
    parameters->set("sorted", graph->isSorted());
    const Crs copy(local, graph->getRowMap(), graph->getColMap(), graph->getDomainMap(),
                   graph->getRangeMap(), graph->getImporter(), graph->getExporter(), parameters);
    Crs::operator=(copy);
    own_graph_ = copy.getCrsGraph();
    prepared_ = std::move(fresh);
    is_prepared_ = true;
    has_own_changes_ = false;
  }

  Teuchos::RCP<const Crs> source_;
  Options options_;
  /// The graph that was made for this copy. It has another after an assignment to its base class.
  Teuchos::RCP<const typename Crs::crs_graph_type> own_graph_;
  mutable Prepared prepared_;
  mutable std::atomic<bool> is_prepared_ = false;  ///< whether prepared_ has the CSR values
  mutable std::atomic<bool> has_own_changes_ = false;
  mutable detail::DistributedProduct<Scalar, Local, Global, Node> product_;
  mutable detail::CallMutex mutex_;
};

/// A copy of A as it is now, with the fastest `apply`: for a matrix that rarely changes. Changes to
/// A reach it only through `update_values`. `options` are those of `prepare`, but for
/// `live_values`, which throws `not_supported`.
///
/// It is collective: all ranks throw what `prepare` throws on any, or `invalid_value` if A is not
/// fill complete. A null A throws `invalid_value` at once.
template <class Matrix, class Scalar = typename Matrix::scalar_type,
          class Local = typename Matrix::local_ordinal_type,
          class Global = typename Matrix::global_ordinal_type,
          class Node = typename Matrix::node_type>
Teuchos::RCP<AcceleratedCopy<Scalar, Local, Global, Node>> accelerate_copy(
    const Teuchos::RCP<Matrix>& A, const Options& options = {}) {
  if (A.is_null()) detail::fail(ErrorCode::invalid_value, "accelerate_copy: A is null");
  return Teuchos::rcp(new AcceleratedCopy<Scalar, Local, Global, Node>(A, options));
}

}  // namespace spalier
