// A triangle that a vendor solves. Its analysis is tied to the operands' shape, so it only ever
// sees panels of its own, through which any operands pass. That also applies alpha and all
// conjugation.
#pragma once

#include <spalier/core/per_instance.hpp>
#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/kernels/pattern/csr_copy.hpp>
#include <spalier/ops/solve/staging.hpp>
#include <spalier/tpl/vendor_solve.hpp>

namespace spalier::detail::solve {

/// The most columns that a vendor solves at once. Two panels stay allocated.
inline constexpr int widest_vendor_panel = 64;

template <class Exec, class Value, class Index>
class VendorTriangle {
 public:
  /// Nothing is analysed until the first `fill`.
  VendorTriangle(const Exec& exec, const VendorLibrary& library, const VendorAlgorithm& algorithm,
                 const TrianglePattern<Index>& t, int columns)
      : library_(&library),
        pattern_(exec, MappedCsr<Index>{t.stored}),
        values_(allocate<Value>("spalier::solve::vendor_values", exec, t.stored.nnz)),
        upper_(t.upper),
        algorithm_code_(algorithm.code),
        widest_(min(columns, widest_vendor_panel)),
        analyses_(exec) {
    analyses_.first() = unanalysed(exec);
  }

  /// A vendor's analysis depends on the values, so this renews that of every instance.
  template <class Source>
  void fill(const Exec& exec, const MergedValues<Value, Source>& source) {
    for_each("spalier::solve::vendor_fill", exec, values_.size(),
             SumRepeats<Value, Source>{source, values_.data()});
    analyses_.for_each_item([&](Analysis& analysis) { analyse(exec, analysis); });
  }

  /// Solves through the vendor's panels. The sums must have the matrix's value type.
  template <class Ops>
  void solve(const Exec& exec, const Ops& ops) const {
    const auto mine = analyses_.on(exec);
    if (mine->solvers.empty()) {
      Analysis fresh = unanalysed(exec);
      analyse(exec, fresh);
      *mine = std::move(fresh);
    }
    const Solver& chosen = ops.x.cols == 1 ? mine->solvers.front() : mine->solvers.back();
    with_vendor_handle(exec, *library_, [&](void* handle) {
      for (std::int64_t first = 0; first < ops.x.cols; first += chosen.width) {
        solve_panel(exec, ops, {mine->b.data(), first, chosen.width}, mine->x.data(),
                    [&] { chosen.solver->solve(handle); });
      }
    });
  }

  std::int64_t bytes() const { return pattern_.bytes() + values_.bytes() + analyses_.bytes(); }

 private:
  struct Solver {
    int width;
    Array<unsigned char> buffer;
    std::shared_ptr<VendorSolver> solver;
  };

  /// One instance's panels and solvers. A solve writes to all of them.
  struct Analysis {
    Array<Value> b;
    Array<Value> x;
    std::vector<Solver> solvers;

    std::int64_t bytes() const {
      std::int64_t total = b.bytes() + x.bytes();
      for (const Solver& each : solvers) total += each.buffer.bytes();
      return total;
    }
  };

  Analysis unanalysed(const Exec& exec) const {
    const std::int64_t size = pattern_.pattern().rows * widest_;
    Analysis fresh{allocate_zeros<Value>("spalier::solve::vendor_b", exec, size),
                   allocate_zeros<Value>("spalier::solve::vendor_x", exec, size),
                   {}};
    const VendorMatrix matrix = as_vendor_matrix(
        MatrixRef<Value, Index>{as_pattern_ref(pattern_.pattern()), values_.data()});
    for (const int width : {1, widest_}) {
      if (!fresh.solvers.empty() && width == 1) break;
      const VendorSystem system{matrix, upper_,         algorithm_code_,
                                width,  fresh.b.data(), fresh.x.data()};
      fresh.solvers.push_back(Solver{width, {}, library_->solver(system)});
    }
    return fresh;
  }

  void analyse(const Exec& exec, Analysis& analysis) const {
    with_vendor_handle(exec, *library_, [&](void* handle) {
      for (Solver& each : analysis.solvers) {
        if (each.buffer.size() > 0 && each.solver->update_values(handle)) continue;
        const std::int64_t bytes = max<std::int64_t>(1, each.solver->begin_analysis(handle));
        if (bytes > each.buffer.size())
          each.buffer = allocate<unsigned char>("spalier::solve::vendor_buffer", exec, bytes);
        each.solver->analyse(handle, each.buffer.data());
      }
    });
  }

  const VendorLibrary* library_;
  CsrCopy<Index> pattern_;
  Array<Value> values_;
  bool upper_;
  int algorithm_code_;
  int widest_;
  PerInstance<Analysis> analyses_;
};

}  // namespace spalier::detail::solve
