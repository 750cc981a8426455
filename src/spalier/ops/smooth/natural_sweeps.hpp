// Gauss-Seidel in natural order: each pass is a prepared triangular solve (see natural_rows.hpp).
#pragma once

#include <spalier/ops/smooth/cpu/triangle_product.hpp>
#include <spalier/ops/smooth/gpu/triangle_product.hpp>
#include <spalier/ops/smooth/half_sweep.hpp>
#include <spalier/ops/smooth/natural_rows.hpp>
#include <spalier/ops/smooth/part.hpp>
#include <spalier/ops/solve/triangle_layout.hpp>

namespace spalier::detail::smooth {

template <class Exec, class Value, class Index>
class NaturalSweeps {
  using Wide = SumOf<Value, double>;

 public:
  /// `a` has rows, and all its diagonal. Waits.
  NaturalSweeps(const Exec& exec, const CsrPattern<Index>& a, double damping, Algorithm algorithm)
      : triangles_{Part::of(exec, a, Side::lower, algorithm),
                   Part::of(exec, a, Side::upper, algorithm)},
        damping_(damping),
        pivots_(allocate<Value>("spalier::smoother::pivots", exec, a.rows)),
        excess_(allocate<Wide>("spalier::smoother::excess", exec, damping == 1 ? 0 : a.rows)) {}

  void fill(const Exec& exec, const RowValues<Value>& a, const PartRoom<Value>& room) {
    for_each("spalier::smoother::pivots", exec, a.rows,
             DampDiagonal<Value>{a, damping_, pivots_.data(), excess_.data()});
    for (const bool upper : {false, true}) {
      const Part& part = triangles_[upper ? 1 : 0];
      for_each("spalier::smoother::part_offsets", exec, a.rows + 1,
               RankOffsets{{a.offsets, part.entries.words()}, room.offsets.writer()});
      const TrianglePattern<Index> t{{a.rows, a.rows, part.entries.size(), room.offsets.reader()},
                                     upper};
      Value* const values = room.values.data();
      copy_values_of(exec, part.entries, a.values, values);
      if (damping_ != 1)
        for_each("spalier::smoother::pivots", exec, a.rows,
                 PlacePivots<Value, Index>{t, pivots_.data(), values});
      part.layout.fill(exec, t, static_cast<const Value*>(values), part.values.data());
    }
  }

  std::int64_t bytes() const {
    return triangles_[0].bytes() + triangles_[1].bytes() + pivots_.bytes() + excess_.bytes();
  }
  std::string describe() const { return triangles_[0].layout.describe(); }

  template <class Sum>
  void sweep(const Exec& exec, HalfSweep<Sum>& pass, Workspace& /*workspace*/) const {
    TriangleResidual<Value, Sum> terms{pass.b, nullptr, excess_.data(), pass.x, pass.kept};
    if (pass.before == Before::any_x) {
      multiply_stale(exec, pass, terms);
    } else if (pass.before == Before::opposite_pass) {
      terms.solved_for = pass.solved_for;
      for_each("spalier::smoother::turn", exec, pivots_.size(),
               TurnSweep<Value, Sum>{terms, pivots_.data()});
    }
    pass.solved_for = pass.before == Before::zeros ? pass.b : pass.kept;
    const Part& fresh = triangles_[pass.backward ? 1 : 0];
    using Ops = solve::SolveOperands<Value, Sum>;
    solve::Substitution<Exec, Value, Index, Ops>::run(
        exec, fresh.layout, fresh.values.data(),
        Ops{{Sum(1)}, {pass.solved_for, pivots_.size(), 1}, {pass.x, pivots_.size(), 1}});
  }

  /// The residual after the pass that has just run.
  template <class Sum>
  void residual(const Exec& exec, const HalfSweep<Sum>& pass, Sum* r) const {
    multiply_stale(exec, pass, {pass.b, pass.solved_for, excess_.data(), pass.x, r});
  }

 private:
  /// A triangle with the diagonal.
  struct Part {
    EntrySet entries;
    solve::TriangleLayout<Exec, Index> layout;
    Array<Value> values;

    static Part of(const Exec& exec, const CsrPattern<Index>& a, Side side, Algorithm algorithm) {
      const EntrySet members = entries_on(exec, a, side);
      const MappedCsr<Index> csr = pattern_of(exec, a, members);
      TrianglePattern<Index> t{csr.pattern, /*upper=*/side == Side::upper};
      t.stored.cols = a.rows;
      const solve::TriangleLayout<Exec, Index> laid_out(exec, t, algorithm, /*columns=*/1);
      return {members, laid_out,
              allocate<Value>("spalier::smoother::values", exec, laid_out.value_count())};
    }

    std::int64_t bytes() const { return entries.bytes() + layout.bytes() + values.bytes(); }
  };

  template <class Sum>
  void multiply_stale(const Exec& exec, const HalfSweep<Sum>& pass,
                      const TriangleResidual<Value, Sum>& out) const {
    const Part& stale = triangles_[pass.backward ? 0 : 1];
    stale.layout.visit([&](const auto& layout) {
      triangle_product(exec, layout, stale.values.data(), out.x, pass.spare, out);
    });
  }

  Part triangles_[2];
  double damping_;
  Array<Value> pivots_;
  Array<Wide> excess_;
};

}  // namespace spalier::detail::smooth
