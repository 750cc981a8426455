// Gauss-Seidel and SOR in either order: the sequence of passes, the ghosts and the transpose.
//
// The transposed method is the same one on the transpose of the leading square block, in the same
// order of the rows, with forward and backward swapped.
#pragma once

#include <spalier/kernels/rows/relaxation.hpp>
#include <spalier/ops/smooth/colored_sweeps.hpp>
#include <spalier/ops/smooth/natural_sweeps.hpp>
#include <spalier/ops/smooth/vectors.hpp>
#include <spalier/ops/spmv/plain.hpp>

#include <variant>

namespace spalier::detail::smooth {

template <class Exec, class Value, class Index>
class Sweeps {
 public:
  /// Waits.
  Sweeps(const Call& call, const Exec& exec, const Recipe& recipe, const CsrPattern<Index>& pattern,
         const RowValues<Value>& a, Algorithm algorithm, const Options& options)
      : rows_(pattern.rows) {
    if (rows_ == 0) return;
    Colors<Index> colors;
    if (recipe.colored) colors = order::colors_of(call, exec, pattern);
    const auto add_copy = [&](const CsrPattern<Index>& of) {
      if (recipe.colored) {
        copies_.emplace_back(Colored(exec, of, colors, recipe.damping, algorithm));
      } else {
        copies_.emplace_back(Natural(exec, of, recipe.damping, algorithm));
      }
    };
    add_copy(pattern);
    if (pattern.cols > rows_) {
      ghost_entries_ = entries_on(exec, pattern, Side::ghosts);
      ghosts_ = pattern_of(exec, pattern, ghost_entries_);
      ghost_values_ = allocate<Value>("spalier::smoother::values", exec, ghost_entries_.size());
    }
    if (options.with_transpose) {
      Adaptors turned{{/*transpose=*/true}};
      if (pattern.cols > rows_) turned.triangle = leading_square;
      const PatternRef<Index> sorted = as_pattern_ref(pattern, Order::sorted);
      transpose_.emplace(exec, sorted,
                         SourceRecord{sorted, {/*hash=*/0, /*sorted=*/true, pattern.nnz}, turned});
      add_copy(transpose_->pattern());
      transpose_->drop_indices();
    }
    update(call, exec, recipe, a);
  }

  /// Throws before it changes anything. Waits.
  void update(const Call& call, const Exec& exec, const Recipe& recipe, const RowValues<Value>& a) {
    if (rows_ == 0) return;
    if (!recipe.colored && recipe.damping != 1) {
      check_rows(call, exec, rows_, DampDiagonal<Value>{a, recipe.damping},
                 "the diagonal over the damping");
    }
    const PartRoom<Value> room{
        {"spalier::smoother::part_offsets", exec, recipe.colored ? 0 : rows_ + 1, a.entries},
        allocate<Value>("spalier::smoother::part_values", exec, a.entries)};
    const auto fill = [&](Copy& copy, const RowValues<Value>& values) {
      std::visit([&](auto& sweeps) { sweeps.fill(exec, values, room); }, copy);
    };
    SortedValues<Value> turned{};
    if (transpose_) {
      fill(copies_[1], transpose_->values(
                           call, exec, StridedMatrix<const Value>{a.values, a.entries, 1}, turned));
    }
    fill(copies_[0], a);
    if (has_ghosts()) copy_values_of(exec, ghost_entries_, a.values, ghost_values_.data());
    fence(exec, "spalier::smoother::values");
  }

  /// Writes the rows in the order of a forward pass. Waits.
  void write_permutation(const Exec& exec, Index* rows) const {
    if (const Colored* const colored =
            std::get_if<Colored>(copies_.empty() ? nullptr : copies_.data())) {
      copy_elements(exec, colored->rows().data(), rows, rows_);
    } else {
      for_each("spalier::smoother::natural_order", exec, rows_,
               CountFrom{0, {rows, /*wide=*/sizeof(Index) == 8}});
    }
    fence(exec, "spalier::permutation");
  }

  std::int64_t bytes() const {
    std::int64_t total = ghost_entries_.bytes() + ghosts_.offsets.bytes() +
                         ghosts_.indices.bytes() + ghost_values_.bytes() +
                         (transpose_ ? transpose_->bytes() : 0);
    for (const Copy& copy : copies_)
      total += std::visit([](const auto& sweeps) { return sweeps.bytes(); }, copy);
    return total;
  }

  std::string describe() const {
    if (copies_.empty()) return "native";
    return "native, " +
           std::visit([](const auto& sweeps) { return sweeps.describe(); }, copies_[0]);
  }

  template <class Sum>
  void apply(const Exec& exec, const Recipe& recipe, const Vectors<Sum>& v) const {
    HalfSweep<Sum> half{v.b, v.x, v.work[0], v.work[1],
                        v.from_zero ? Before::zeros : Before::any_x};
    const auto on_copy = [&](const auto& work) {
      if (rows_ > 0) std::visit(work, copies_[v.transposed ? 1 : 0]);
    };
    const auto take_ghosts = [&] {
      const Sum* const x = v.with_ghosts(exec, rows_, half.spare);
      if (!has_ghosts()) return;
      spmv::row_product(exec, plain_algorithm<Exec>({}),
                        CsrRef<Value, Index>{ghosts_.pattern, ghost_values_.data()},
                        Relaxation<Sum, SumOf<Value, double>>{{x}, v.b, v.work[2]}, v.workspace);
      half.b = v.work[2];
    };
    const auto exchange = [&] {
      if (v.ranks != nullptr) take_ghosts();
    };

    if (!v.from_zero) take_ghosts();
    const bool is_symmetric = recipe.forward && recipe.backward;
    for (int sweep = 0; sweep < recipe.steps; ++sweep) {
      if (sweep > 0) exchange();
      half.is_in_last_sweep = sweep + 1 == recipe.steps && v.r == nullptr;
      for (int turn = 0; turn < (is_symmetric ? 2 : 1); ++turn) {
        half.backward = is_symmetric ? turn == 1 : recipe.backward != v.transposed;
        half.opens = is_symmetric && turn == 0;
        half.closes = turn == 1;
        on_copy([&](const auto& sweeps) { sweeps.sweep(exec, half, v.workspace); });
        half.before = is_symmetric ? Before::opposite_pass : Before::any_x;
      }
    }
    if (v.r == nullptr) return;
    exchange();
    on_copy([&](const auto& sweeps) { sweeps.residual(exec, half, v.r); });
  }

 private:
  using Natural = NaturalSweeps<Exec, Value, Index>;
  using Colored = ColoredSweeps<Exec, Value, Index>;
  using Copy = std::variant<Natural, Colored>;

  bool has_ghosts() const { return ghost_entries_.size() > 0; }

  std::int64_t rows_;
  /// The square block, and then its transpose if that is kept. Empty if there are no rows.
  std::vector<Copy> copies_;
  std::optional<SmootherSource<Exec, Index>> transpose_;
  EntrySet ghost_entries_;
  MappedCsr<Index> ghosts_;
  Array<Value> ghost_values_;
};

}  // namespace spalier::detail::smooth
