// The pattern of a prepared matrix or of its transpose, in the layout of one algorithm. It does not
// depend on the type of the values, so it is compiled once for all of them.
#pragma once

#include <spalier/native/pattern/csr_copy.hpp>
#include <spalier/native/spmv/cpu/layout.hpp>
#include <spalier/native/spmv/gpu/layout.hpp>
#include <spalier/native/spmv/plain.hpp>

namespace spalier::detail {

template <class Exec, class Index>
class PreparedPattern {
 public:
  /// Lays out `a`, which has entries, or its transpose. `sorted` says whether a's rows rise strictly.
  PreparedPattern(const Exec& exec, const CsrPattern<Index>& a, bool sorted, bool transposed,
                  SpmvAlgorithm algorithm);

  SpmvAlgorithm algorithm() const { return algorithm_; }

  /// Present for the algorithms that run on plain CSR.
  const std::optional<CsrCopy<Index>>& csr() const { return csr_; }

  std::int64_t value_count() const {
    return visit([](const auto& layout) { return layout.value_count(); });
  }

  std::int64_t bytes() const {
    return origins_.bytes() + workspace_.bytes() + visit([](const auto& layout) { return layout.bytes(); });
  }

  std::string describe() const {
    return visit([](const auto& layout) { return layout.describe(); });
  }

  /// Writes the values of a matrix with the source's pattern in this layout's order.
  template <class Value, class Source>
  void fill(const Exec& exec, const Source* source, bool conjugate, Value* values) const {
    visit([&](const auto& layout) { layout.fill(exec, ValueSource<Source>{source, origins_.reader(), conjugate}, values); });
  }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops) const {
    if constexpr (is_cpu<Exec>) {
      if (cpu_) return cpu_->multiply(exec, values, ops, workspace_);
    }
    if (gpu_) return gpu_->multiply(exec, values, ops, workspace_);
    return plain_product(exec, algorithm_, csr_->with_values(values), false, ops, true, workspace_);
  }

 private:
  template <class Visit>
  auto visit(const Visit& with) const {
    if constexpr (is_cpu<Exec>) {
      if (cpu_) return with(*cpu_);
    }
    return gpu_ ? with(*gpu_) : with(*csr_);
  }

  SpmvAlgorithm algorithm_;
  PositionArray origins_;  ///< of a transpose's entries in the source
  std::optional<GpuLayout<Exec, Index>> gpu_;
  std::optional<CpuLayout<Exec, Index>> cpu_;
  std::optional<CsrCopy<Index>> csr_;
  mutable Workspace workspace_;
};

template <class Exec, class Index>
PreparedPattern<Exec, Index>::PreparedPattern(const Exec& exec, const CsrPattern<Index>& a, bool sorted,
                                              bool transposed, SpmvAlgorithm algorithm)
    : algorithm_(is_cpu<Exec> && algorithm == SpmvAlgorithm::automatic ? SpmvAlgorithm::cpu_sliced : algorithm) {
  DerivedPattern<Index> flipped;
  if (transposed) {
    const bool for_cpu = algorithm_ == SpmvAlgorithm::cpu_sliced || algorithm_ == SpmvAlgorithm::cpu_rows;
    flipped = transpose(exec, a, !for_cpu);
    origins_ = flipped.origins;
  }
  const CsrPattern<Index> pattern = transposed ? flipped.pattern() : a;

  if (algorithm_ == SpmvAlgorithm::row_groups || algorithm_ == SpmvAlgorithm::cpu_rows) {
    csr_.emplace(exec, pattern, sorted);
  } else if (algorithm_ == SpmvAlgorithm::cpu_sliced) {
    if constexpr (is_cpu<Exec>) cpu_.emplace(exec, pattern).reserve(exec, workspace_);
  } else {
    std::optional<GpuStorage> storage;
    if (algorithm_ == SpmvAlgorithm::sliced) storage = GpuStorage::sliced;
    if (algorithm_ == SpmvAlgorithm::tiled) storage = GpuStorage::tiled;
    gpu_.emplace(exec, pattern, storage).reserve(exec, workspace_);
    algorithm_ = gpu_->storage() == GpuStorage::sliced ? SpmvAlgorithm::sliced : SpmvAlgorithm::tiled;
  }
}

}  // namespace spalier::detail
