// Gauss-Seidel in colored order: the rows of a colour do not need each other, so each colour is
// one parallel step (see colored_rows.hpp).
#pragma once

#include <spalier/ops/smooth/cpu/colored_sweep.hpp>
#include <spalier/ops/smooth/gpu/colored_sweep.hpp>
#include <spalier/ops/smooth/half_sweep.hpp>
#include <spalier/ops/smooth/source.hpp>
#include <spalier/ops/solve/algorithms.hpp>

namespace spalier::detail::smooth {

template <class Value>
struct PlaceValue {
  const Value* from;
  Value* to;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t place, std::int64_t source,
                                              std::int64_t /*row*/) const {
    to[place] = from[source];
  }
};

template <class Value, class Index>
struct DiagonalBySlot {
  RowValues<Value> a;
  const Index* rows;
  Value* pivots;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    pivots[slot] = a.diagonal(rows[slot]);
  }
};

template <class Exec, class Value, class Index>
class ColoredSweeps {
 public:
  /// `a` has rows, and all its diagonal. Waits.
  ColoredSweeps(const Exec& exec, const CsrPattern<Index>& a, const Colors<Index>& colors,
                double damping, Algorithm algorithm)
      : layout_(exec, a, colors),
        algorithm_(is_cpu<Exec> && algorithm == algorithms::automatic ? solve::algorithms::cpu_steps
                                                                      : algorithm),
        damping_(damping),
        pivots_(allocate<Value>("spalier::smoother::pivots", exec, a.rows)) {
    for (const bool upper : {false, true}) {
      values_[upper] = allocate<Value>("spalier::smoother::values", exec,
                                       layout_.triangle(upper).entries.size());
    }
  }

  void fill(const Exec& exec, const RowValues<Value>& a, const PartRoom<Value>& room) {
    for_each("spalier::smoother::pivots", exec, a.rows,
             DiagonalBySlot<Value, Index>{a, layout_.rows().data(), pivots_.data()});
    for (const bool upper : {false, true}) {
      copy_values_of(exec, layout_.triangle(upper).entries, a.values, room.values.data());
      layout_.walk(exec, layout_.triangle(upper), a.offsets,
                   PlaceValue<Value>{room.values.data(), values_[upper].data()});
    }
  }

  const Array<Index>& rows() const { return layout_.rows(); }

  std::int64_t bytes() const {
    return layout_.bytes() + values_[0].bytes() + values_[1].bytes() + pivots_.bytes();
  }
  std::string describe() const {
    return join(algorithm_.name, ": ", colors(), colors() == 1 ? " colour, " : " colours, ",
                8 * (layout_.has_near_columns() ? sizeof(NearColumn) : sizeof(Index)),
                "-bit indices");
  }

  template <class Sum>
  void sweep(const Exec& exec, HalfSweep<Sum>& half, Workspace& workspace) const {
    ColoredPass<Value, Index, Sum> pass = start(half);
    pass.fresh = triangle(half.backward);
    if (half.closes) pass.b = nullptr;
    if (half.before == Before::any_x) pass.stale = triangle(!half.backward);
    if (half.before == Before::opposite_pass) pass.kept = half.kept;
    if (half.opens || !half.is_in_last_sweep) pass.keep = half.kept;
    pass.keeps_b = half.opens;
    pass.damping = static_cast<RealOf<Sum>>(damping_);
    pass.reads_x = damping_ != 1 && half.before != Before::zeros;
    // Where an undamped sweep turns, it would solve the same rows again.
    const int count = colors() - (half.closes && half.is_in_last_sweep && damping_ == 1 ? 1 : 0);

    if constexpr (is_cpu<Exec>) {
      if (algorithm_.needs_cpu()) {
        for (int turn = 0; turn < count; ++turn) {
          const ColorRange& color = layout_.colors()[half.backward ? count - 1 - turn : turn];
          cpu_sweep(exec, pass, color.first_slot, color.end_slot, is_serial());
        }
        return;
      }
    }
    const int wide = algorithm_ == solve::algorithms::polled ? max_index<int>
                     : algorithm_ == solve::algorithms::level_by_level
                         ? 0
                         : tuning::teams_for_own_launch;
    gpu_sweep(exec, layout_, pass, count, half.backward, wide, workspace);
  }

  /// The residual after the pass that has just run.
  template <class Sum>
  void residual(const Exec& exec, const HalfSweep<Sum>& half, Sum* r) const {
    ColoredPass<Value, Index, Sum> pass = start(half);
    pass.stale = triangle(!half.backward);
    pass.kept = half.kept;
    pass.reads_x = true;
    pass.r = r;
    if constexpr (is_cpu<Exec>) {
      if (algorithm_.needs_cpu()) return cpu_sweep(exec, pass, 0, pivots_.size(), is_serial());
    }
    launch_colors(exec, layout_, pass, 0, colors(), /*backward=*/false, nullptr);
  }

 private:
  int colors() const { return static_cast<int>(layout_.colors().size()); }
  bool is_serial() const { return algorithm_ == solve::algorithms::cpu_serial; }

  ColoredTriangle<Value> triangle(bool upper) const {
    const auto& part = layout_.triangle(upper);
    return {part.offsets.reader(), part.columns.data(), values_[upper].data()};
  }

  template <class Sum>
  ColoredPass<Value, Index, Sum> start(const HalfSweep<Sum>& half) const {
    return {layout_.rows().data(), pivots_.data(), layout_.has_near_columns(), half.x, half.b};
  }

  ColoredLayout<Exec, Index> layout_;
  Algorithm algorithm_;
  double damping_;
  Array<Value> pivots_;
  Array<Value> values_[2];  ///< of the lower and of the upper triangle
};

}  // namespace spalier::detail::smooth
