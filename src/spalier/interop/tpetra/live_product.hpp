// The local product of an accelerated matrix: on a prepared pattern and Tpetra's live values where
// the caller asks for that, it is faster, and the pattern is known to be the prepared one;
// otherwise on the plain arrays.
#pragma once

#include <spalier/interop/tpetra/distributed_product.hpp>
#include <spalier/interop/tpetra/graph_watch.hpp>

namespace spalier::detail {

/// A matrix that is prepared for live values, and has no share in them. It is told where they are
/// before each product.
template <class Exec, class Value, class Index>
class LivePattern {
  using Method = prepared::Method<Exec, Value, SignedIndex<Index>>;
  using Prepared = PreparedMatrix<Value, Index, Exec>;
  using Matrix = MatrixRef<Value, SignedIndex<Index>>;

 public:
  /// Prepares the pattern of `a`, unless that is the prepared one. Waits.
  void take_pattern(const Matrix& a) {
    if (has_pattern_of(a)) return;
    *this = {};
    Options options;
    options.backend = Backend::native;  // a vendor's analysis would keep the values' address
    options.live_values = true;
    try {
      auto state = PreparedSetup<Method>::prepare(Exec(), a, {}, options);
      // Unsorted rows may yet be sorted in place, through a View that no product sees.
      if (!state->source.facts.sorted) return;
      matrix_ = HandleAccess::holding<Prepared>(state);
      state_ = std::move(state);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory) throw;
    }
  }

  /// Whether the plain product must do.
  bool empty() const { return state_ == nullptr; }

  /// The prepared matrix, on the values of `a`.
  const Prepared& bound_to(const Matrix& a) {
    state_->live_values = a.value_array();
    for (auto& copy : state_->copies) copy.bind(a.value_array());
    return matrix_;
  }

 private:
  bool has_pattern_of(const Matrix& a) const {
    if (empty()) return false;
    try {
      state_->source.check_same(Call("accelerate"), Exec(), a, "the prepared matrix");
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  std::shared_ptr<PreparedState<Method>> state_;
  Prepared matrix_;
};

/// Its owner lets one call in at a time.
template <class Crs>
class LiveProduct {
 public:
  /// y = alpha op(this rank's part of a) x + beta y.
  template <class Scalar, class Vectors>
  void run(Scalar alpha, const Crs& a, Teuchos::ETransp mode, const Vectors& x, Scalar beta,
           Vectors& y, const Options& options) {
    if (may_prepare(mode, x.getNumVectors(), options) && is_ready_for(a)) {
      const auto local = spalier::as_matrix(a);
      local_product(alpha, pattern_.bound_to(as_ref(local)), x, beta, y);
    } else {
      plain_local_product(alpha, a, mode, x, beta, y, options);
    }
  }

  /// Has the next product on the prepared pattern first compare it with the indices.
  void doubt_pattern() { watch_.doubt(); }

 private:
  /// The caller must ask, since a write to the indices can escape the watch.
  /// The plain SpMM reads the matrix once for all columns. A live transpose must gather each value
  /// through a map, which on a CPU takes several times as long as a product that scatters.
  static bool may_prepare(Teuchos::ETransp mode, std::size_t columns, const Options& options) {
    return options.live_values && mode == Teuchos::NO_TRANS && columns == 1 &&
           options.backend != Backend::vendor && options.algorithm.empty();
  }

  /// Prepares the pattern of `a` first, if that has settled.
  bool is_ready_for(const Crs& a) {
    const PatternStatus status = watch_.look_at(a.getCrsGraph());
    if (status == PatternStatus::settled) {
      const auto local = spalier::as_matrix(a);
      pattern_.take_pattern(as_ref(local));
      watch_.accept();
    }
    return status != PatternStatus::open && !pattern_.empty();
  }

  GraphWatch<typename Crs::crs_graph_type> watch_;
  LivePattern<typename Crs::execution_space, typename Crs::impl_scalar_type,
              typename Crs::local_ordinal_type>
      pattern_;
};

}  // namespace spalier::detail
