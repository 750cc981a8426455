// The pattern of a prepared triangle, in the layout of the algorithm that solves it. It does not
// depend on the type of the values.
//
// A layout has value_count(), bytes(), describe() and fill() as those of a prepared matrix do
// (ops/prepared/pattern.hpp), and levels(). In place of multiply() it has an overload of
// solve_with.
#pragma once

#include <spalier/core/per_instance.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/solve/cpu/step_solve.hpp>
#include <spalier/ops/solve/gpu/level_solve.hpp>
#include <spalier/ops/solve/staging.hpp>
#include <spalier/portable/cores.hpp>
#include <spalier/runtime/layouts.hpp>

namespace spalier::detail::solve {

template <class Exec, class Index>
class TriangleLayout {
 public:
  /// Lays out a triangle that has rows, and all its pivots. Waits.
  TriangleLayout(const Exec& exec, const TrianglePattern<Index>& t, Algorithm asked, int columns);

  Algorithm algorithm() const { return algorithm_; }

  std::int64_t levels() const {
    return std::visit([](const auto& layout) { return layout.levels(); }, layout_);
  }
  std::int64_t value_count() const {
    return std::visit([](const auto& layout) { return layout.value_count(); }, layout_);
  }
  std::int64_t bytes() const {
    return scratch_.bytes() +
           std::visit([](const auto& layout) { return layout.bytes(); }, layout_);
  }
  std::string describe() const;

  template <class Values, class Value>
  void fill(const Exec& exec, const TrianglePattern<Index>& t, const Values& source,
            Value* values) const {
    std::visit([&](const auto& layout) { layout.fill(exec, t, source, values); }, layout_);
  }

  /// Makes a solve read and write row i at names[i]. After that, `fill` must not be called.
  void rename_rows(const Exec& exec, const Index* names) {
    std::visit([&](auto& layout) { layout.rename_rows(exec, names); }, layout_);
  }

  template <class Value, class Ops>
  void solve(const Exec& exec, const Value* values, const Ops& ops) const {
    const auto scratch = scratch_.on(exec);
    std::visit([&](const auto& layout) { solve_with(exec, layout, values, ops, *scratch); },
               layout_);
  }

  /// Null for a CPU's layout.
  const LevelLayout<Exec, Index>* by_levels() const {
    return std::get_if<LevelLayout<Exec, Index>>(&layout_);
  }

  /// Calls work(the layout), for other kernels on the same storage.
  template <class Work>
  void visit(const Work& work) const {
    std::visit(work, layout_);
  }

 private:
  struct Scratch {
    Workspace workspace;
    CellStore cells;

    std::int64_t bytes() const { return workspace.bytes() + cells.bytes(); }
  };

  using Layout = OneLayout<Exec, OnACpu<StepLayout<Exec, Index>>, LevelLayout<Exec, Index>>;

  /// Chooses and builds the layout, and sets `algorithm_` and `reason_`.
  Layout lay_out(const Exec& exec, const TrianglePattern<Index>& t, int columns);

  template <class Value, class Ops>
  static void solve_with(const Exec& exec, const StepLayout<Exec, Index>& layout,
                         const Value* values, const Ops& ops, Scratch& scratch) {
    solve_as_systems(
        exec, ops, is_solved_unstaged(ops.b, ops.x), scratch.workspace,
        [&](const System<typename Ops::Sum>& system) {
          solve_by_steps(exec, layout, values, system, scratch.workspace);
        },
        [](std::int64_t /*columns*/) {});
  }

  template <class Value, class Ops>
  static void solve_with(const Exec& exec, const LevelLayout<Exec, Index>& layout,
                         const Value* values, const Ops& ops, Scratch& scratch) {
    using Sum = typename Ops::Sum;
    solve_as_systems(
        exec, ops, suits_levels(ops.b) && suits_levels(ops.x), scratch.workspace,
        [&](const System<Sum>& system) {
          solve_by_levels(exec, layout, values, system, scratch.cells);
        },
        [&](std::int64_t columns) {
          reserve_for_levels<Sum>(exec, layout, columns, scratch.cells);
        });
  }

  Algorithm algorithm_;
  const char* reason_ = "as asked";
  Layout layout_;
  PerInstance<Scratch> scratch_;
};

template <class Exec, class Index>
TriangleLayout<Exec, Index>::TriangleLayout(const Exec& exec, const TrianglePattern<Index>& t,
                                            Algorithm asked, int columns)
    : algorithm_(asked), layout_(lay_out(exec, t, columns)), scratch_(exec) {}

template <class Exec, class Index>
auto TriangleLayout<Exec, Index>::lay_out(const Exec& exec, const TrianglePattern<Index>& t,
                                          [[maybe_unused]] int columns) -> Layout {
  if constexpr (is_cpu<Exec>) {
    const int threads = exec.concurrency();
    if (algorithm_ == algorithms::automatic) {
      const bool is_crowded = threads > host_cores();
      StepLayout<Exec, Index> layout(
          exec, t,
          ScheduleRequest{is_crowded ? 1 : threads, /*must_use_all_lanes=*/false,
                          /*for_matrices=*/columns > 1});
      const bool is_serial = layout.schedule().lanes() == 1;
      algorithm_ = is_serial ? algorithms::cpu_serial : algorithms::cpu_steps;
      reason_ = is_crowded     ? "chosen because there are more threads than cores"
                : threads == 1 ? "chosen because there is one thread"
                : is_serial    ? "chosen because threads would spend their gain on waiting"
                               : "chosen because threads repay their waits";
      return Layout(std::move(layout));
    }
    if (algorithm_.needs_cpu()) {
      const int lanes = algorithm_ == algorithms::cpu_steps ? threads : 1;
      return StepLayout<Exec, Index>(
          exec, t,
          ScheduleRequest{lanes, /*must_use_all_lanes=*/true, /*for_matrices=*/columns > 1});
    }
  } else if (algorithm_ == algorithms::automatic) {
    algorithm_ = algorithms::polled;
    reason_ = "chosen because it is one launch";
  }
  return LevelLayout<Exec, Index>(exec, t, /*may_wait=*/algorithm_ == algorithms::polled);
}

template <class Exec, class Index>
std::string TriangleLayout<Exec, Index>::describe() const {
  return join(algorithm_.name, ": ", levels(), " levels, ",
              std::visit([](const auto& layout) { return layout.describe(); }, layout_), "; ",
              reason_);
}

/// TriangleLayout::solve, in a form that the library can hold for all who call it.
template <class Exec, class Value, class Index, class Ops = SolveOperands<Value>>
struct Substitution {
  static void run(const Exec& exec, const TriangleLayout<Exec, Index>& layout, const Value* values,
                  const Ops& ops);
};

template <class Exec, class Value, class Index, class Ops>
void Substitution<Exec, Value, Index, Ops>::run(const Exec& exec,
                                                const TriangleLayout<Exec, Index>& layout,
                                                const Value* values, const Ops& ops) {
  layout.solve(exec, values, ops);
}

}  // namespace spalier::detail::solve

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_TRIANGLE_LAYOUT(linkage, Exec, Index) \
  linkage template class solve::TriangleLayout<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_TRIANGLE_LAYOUT, extern)

#define SPALIER_INSTANCES_OF_SUBSTITUTION(linkage, Exec, Value, Index) \
  linkage template struct solve::Substitution<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_SUBSTITUTION, extern)
}  // namespace spalier::detail
