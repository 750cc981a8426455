// The prepared A that a smoother multiplies by, and that Preconditioner::matrix shows.
#pragma once

#include <spalier/kernels/rows/relaxation.hpp>
#include <spalier/ops/prepared/method.hpp>

namespace spalier::detail::smooth {

template <class Exec, class Value, class Index>
class KeptMatrix {
 public:
  using State = prepared::State<Exec, Value, Index>;

  KeptMatrix() = default;

  /// `pattern` is strictly sorted, and has an entry in each row. Waits.
  KeptMatrix(const Call& call, const Exec& exec, const CsrPattern<Index>& pattern,
             const Value* values, Mirror mirror, Algorithm algorithm, const Options& options) {
    const MatrixRef<Value, Index> sorted{as_pattern_ref(pattern, Order::sorted), values};
    // Every row of the transpose needs its step, so none may be left out.
    if (options.with_transpose && is_hypersparse(pattern.cols, pattern.nnz))
      algorithm = plain_algorithm<Exec>(algorithm);
    Request request{Backend::native, algorithm};
    request.is_for_smoother = true;
    state_ = PreparedSetup<prepared::Method<Exec, Value, Index>>::build(
        call, exec, sorted, {sorted, {/*hash=*/0, /*sorted=*/true, pattern.nnz}, {{}, {}, mirror}},
        request, options);
  }

  /// Null if no matrix is kept.
  const std::shared_ptr<State>& state() const { return state_; }
  std::int64_t bytes() const { return state_ ? state_->bytes() : 0; }

  void fill(const Exec& exec, const Value* values) {
    for (auto& copy : state_->copies)
      copy.fill(exec, StridedMatrix<const Value>{values, state_->source.stored.nnz, 1});
  }

  template <class Sum>
  void multiply(const Exec& exec, const Relaxation<Sum, SumOf<Value, double>>& step,
                bool transposed, Workspace& workspace) const {
    if (state_->rows() > 0)
      state_->copy_for({transposed}).multiply_own_values(exec, step, workspace);
  }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace spalier::detail::smooth
