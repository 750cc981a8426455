// A Tpetra::CrsMatrix that is a second name of another one.
//
// A shallow copy shares the graph and the values, but not the members that point to them. These
// change when a matrix is assigned to, and in each fillComplete without optimised storage. Neither
// call is virtual, so the virtual calls here first look whether either matrix has moved its arrays.
#pragma once

#include <spalier/core/error.hpp>
#include <spalier/interop/call_mutex.hpp>
#include <spalier/interop/tpetra/protected_state.hpp>

namespace spalier::detail {

/// Keeps itself and its source on the same arrays.
template <class Crs>
class CrsFollower : public Crs {
 protected:
  using State = ProtectedState<Crs>;

  explicit CrsFollower(const Teuchos::RCP<const Crs>& source)
      : Crs(*source),
        source_(Teuchos::rcp_const_cast<Crs>(source)),
        shared_(State::addresses_of(*source)) {}

  /// Gives the arrays of the matrix that has moved them to the other. Throws `invalid_value`, once,
  /// if a change through this one has gone to arrays that the source has left.
  void follow() const {
    const std::lock_guard lock(mutex_);
    const bool source_is_complete = source_->isFillComplete();  // it may follow another in turn
    const CrsAddresses own = State::addresses_of(*this);
    const CrsAddresses theirs = State::addresses_of(*source_);
    if (this->isFillActive()) {
      State::forget_norm(*source_);
      was_refilled_ = true;
    }
    if (theirs != shared_) {
      const bool was_changed =
          this->isFillActive() || (own != shared_ && own.graph == theirs.graph);
      State::share_arrays(*source_, self());
      shared_ = theirs;
      if (was_changed && !own.fills_the_same_arrays_as(theirs)) {
        self().fillComplete_ = true;
        fail(ErrorCode::invalid_value,
             "accelerate: A got new arrays during a change through the accelerated matrix, and "
             "that change is lost; make it through A");
      }
    } else if ((own != shared_ || was_refilled_) && !this->isFillActive() && source_is_complete) {
      State::share_arrays(*this, *source_);
      shared_ = own;
      was_refilled_ = false;
    }
  }

  /// Only `accelerate` makes one, and never a const one.
  CrsFollower& self() const { return const_cast<CrsFollower&>(*this); }
  Crs& source() const { return *source_; }
  CallMutex& mutex() const { return mutex_; }

 private:
  Teuchos::RCP<Crs> source_;
  mutable CrsAddresses shared_;  ///< the arrays that both matrices had when they last agreed
  /// Whether the source may still cache, for its products, what a refill through this one changed.
  mutable bool was_refilled_ = false;
  mutable CallMutex mutex_;
};

#define SPALIER_FOLLOW_IN(Result, name) \
  Result name() const override {        \
    this->follow();                     \
    return Crs::name();                 \
  }

/// The local sizes, under the names that they have in Tpetra 13.2.
template <class Crs, class = void>
class SharedSizes : public CrsFollower<Crs> {
 public:
  using CrsFollower<Crs>::CrsFollower;
  SPALIER_FOLLOW_IN(std::size_t, getNodeNumRows)
  SPALIER_FOLLOW_IN(std::size_t, getNodeNumCols)
  SPALIER_FOLLOW_IN(std::size_t, getNodeNumEntries)
  SPALIER_FOLLOW_IN(std::size_t, getNodeMaxNumRowEntries)
};

template <class Crs>
class SharedSizes<Crs, std::void_t<decltype(&Crs::getLocalNumRows)>> : public CrsFollower<Crs> {
 public:
  using CrsFollower<Crs>::CrsFollower;
  SPALIER_FOLLOW_IN(std::size_t, getLocalNumRows)
  SPALIER_FOLLOW_IN(std::size_t, getLocalNumCols)
  SPALIER_FOLLOW_IN(std::size_t, getLocalNumEntries)
  SPALIER_FOLLOW_IN(std::size_t, getLocalMaxNumRowEntries)
};

/// Each member is Tpetra's, after `follow`.
template <class Scalar, class Local, class Global, class Node>
class SharedMatrix : public SharedSizes<Tpetra::CrsMatrix<Scalar, Local, Global, Node>> {
  using Crs = Tpetra::CrsMatrix<Scalar, Local, Global, Node>;
  using State = ProtectedState<Crs>;
  using MapPointer = Teuchos::RCP<const typename Crs::map_type>;
  using Parameters = Teuchos::RCP<Teuchos::ParameterList>;
  using Diagonal = Tpetra::Vector<Scalar, Local, Global, Node>;

 public:
  using SharedSizes<Crs>::SharedSizes;
  using Crs::getGlobalRowCopy;
  using Crs::getGlobalRowView;
  using Crs::getLocalDiagCopy;
  using Crs::getLocalRowCopy;
  using Crs::getLocalRowView;

  SPALIER_FOLLOW_IN(Teuchos::RCP<const Teuchos::Comm<int>>, getComm)
  SPALIER_FOLLOW_IN(MapPointer, getRowMap)
  SPALIER_FOLLOW_IN(MapPointer, getColMap)
  SPALIER_FOLLOW_IN(MapPointer, getDomainMap)
  SPALIER_FOLLOW_IN(MapPointer, getRangeMap)
  SPALIER_FOLLOW_IN(Tpetra::global_size_t, getGlobalNumRows)
  SPALIER_FOLLOW_IN(Tpetra::global_size_t, getGlobalNumCols)
  SPALIER_FOLLOW_IN(Tpetra::global_size_t, getGlobalNumEntries)
  SPALIER_FOLLOW_IN(std::size_t, getGlobalMaxNumRowEntries)
  SPALIER_FOLLOW_IN(bool, hasColMap)
  SPALIER_FOLLOW_IN(bool, isLocallyIndexed)
  SPALIER_FOLLOW_IN(bool, isGloballyIndexed)

  MapPointer getMap() const override { return getRowMap(); }

  /// False while it is being filled under any of its names.
  bool isFillComplete() const override {
    this->follow();
    return Crs::isFillComplete() && this->source().isFillComplete() &&
           this->staticGraph_->isFillComplete();
  }

  Teuchos::RCP<const Tpetra::RowGraph<Local, Global, Node>> getGraph() const override {
    const std::lock_guard lock(this->mutex());
    // Tpetra's residual asks for the graph, and then imports into this buffer whatever its map.
    const MapPointer columns = getColMap();
    if (!this->importMV_.is_null() && this->importMV_->getMap() != columns)
      this->importMV_ = Teuchos::null;
    return Crs::getGraph();
  }

  typename Crs::mag_type getFrobeniusNorm() const override {
    const std::lock_guard lock(this->mutex());
    this->follow();
    State::forget_norm(this->self());
    return Crs::getFrobeniusNorm();
  }

  std::size_t getNumEntriesInLocalRow(Local row) const override {
    this->follow();
    return Crs::getNumEntriesInLocalRow(row);
  }

  std::size_t getNumEntriesInGlobalRow(Global row) const override {
    this->follow();
    return Crs::getNumEntriesInGlobalRow(row);
  }

  void getLocalRowView(Local row, typename Crs::local_inds_host_view_type& indices,
                       typename Crs::values_host_view_type& values) const override {
    this->follow();
    Crs::getLocalRowView(row, indices, values);
  }

  void getGlobalRowView(Global row, typename Crs::global_inds_host_view_type& indices,
                        typename Crs::values_host_view_type& values) const override {
    this->follow();
    Crs::getGlobalRowView(row, indices, values);
  }

  void getLocalRowCopy(Local row, typename Crs::nonconst_local_inds_host_view_type& indices,
                       typename Crs::nonconst_values_host_view_type& values,
                       std::size_t& count) const override {
    this->follow();
    Crs::getLocalRowCopy(row, indices, values, count);
  }

  void getGlobalRowCopy(Global row, typename Crs::nonconst_global_inds_host_view_type& indices,
                        typename Crs::nonconst_values_host_view_type& values,
                        std::size_t& count) const override {
    this->follow();
    Crs::getGlobalRowCopy(row, indices, values, count);
  }

  void getLocalDiagCopy(Diagonal& diagonal) const override {
    this->follow();
    Crs::getLocalDiagCopy(diagonal);
  }

  void leftScale(const Diagonal& factors) override {
    this->follow();
    Crs::leftScale(factors);
    State::forget_norm(this->source());
  }

  void rightScale(const Diagonal& factors) override {
    this->follow();
    Crs::rightScale(factors);
    State::forget_norm(this->source());
  }

  // Tpetra's versions of the rest are not virtual, so these serve callers who know this class.
  // NOLINTBEGIN(readability-identifier-naming)

  void resumeFill(const Parameters& parameters = Teuchos::null) {
    this->follow();
    Crs::resumeFill(parameters);
  }

  void fillComplete(const Parameters& parameters = Teuchos::null) {
    Crs::fillComplete(parameters);
    this->follow();
  }

  void fillComplete(const MapPointer& domain, const MapPointer& range,
                    const Parameters& parameters = Teuchos::null) {
    Crs::fillComplete(domain, range, parameters);
    this->follow();
  }

  void scale(const Scalar& factor) {
    this->follow();
    Crs::scale(factor);
  }

  void setAllToScalar(const Scalar& value) {
    this->follow();
    Crs::setAllToScalar(value);
  }

  auto getCrsGraph() const {
    this->follow();
    return Crs::getCrsGraph();
  }

  auto getLocalMatrixDevice() const {
    this->follow();
    return Crs::getLocalMatrixDevice();
  }

  auto getLocalMatrixHost() const {
    this->follow();
    return Crs::getLocalMatrixHost();
  }

  // NOLINTEND(readability-identifier-naming)
};

#undef SPALIER_FOLLOW_IN

}  // namespace spalier::detail
