// An incomplete factorisation M = L U that is ready to solve with: its analysis, and the values of
// its triangles in the layouts of the solves.
#pragma once

#include <spalier/ops/factor/cpu/block_solve.hpp>
#include <spalier/ops/factor/gpu/block_solve.hpp>
#include <spalier/ops/factor/numeric.hpp>

namespace spalier::detail::factor {

/// Moves the blocks from the numeric phase's array to a triangle's layout.
template <class Value, class Index, class Number>
struct StoreBlock {
  const Index* origins;
  const Number* from;
  Value* to;
  BlockPlaces places;
  int side;
  bool transposes;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const std::int64_t block = origins[place] - first_block_origin;
    if (side == 1) {
      to[place] = value_cast<Value>(block >= 0 ? from[block]
                                               : Number(origins[place] == unit_origin ? 1 : 0));
      return;
    }
    // A solve by blocks reads neither padding nor a unit diagonal.
    for (int i = 0; i < side && block >= 0; ++i) {
      for (int j = 0; j < side; ++j) {
        to[places(place, transposes ? j * side + i : i * side + j)] =
            value_cast<Value>(from[(block * side + i) * side + j]);
      }
    }
  }
};

template <class Index>
struct StoreRowOrder {
  FactorRows<Index> f;
  const RowOrder* from;
  RowOrder* to;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    to[f.callers(static_cast<Index>(row))] = from[row];
  }
};

template <class Index>
struct ListCallersRow {
  FactorRows<Index> f;
  Index side;
  Index* rows;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const auto row = static_cast<Index>(place);
    rows[row] = f.callers(row / side) * side + row % side;
  }
};

template <class Exec, class Value, class Index>
class Factors {
 public:
  /// Does the symbolic phase, as Analysis does. The factors have no values until `compute`.
  Factors(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
          const Parameters& parameters, Algorithm algorithm, bool with_transpose);

  /// Factors the values of that pattern, and changes no address. Throws before it changes anything.
  /// From the second call on, it keeps its memory for the next. Waits.
  template <class Number>
  void compute(const Call& call, const Exec& exec, const Strided<const Number>& a);

  /// x = M⁻¹ b, or with the transpose of M. x may be b.
  template <class Sum>
  void solve(const Exec& exec, const Sum* b, Sum* x, bool transposed, Workspace& workspace) const;

  const Parameters& parameters() const { return parameters_; }
  const Analysis<Exec, Index>& analysis() const { return analysis_; }
  std::int64_t rows() const { return analysis_.pattern().rows() * parameters_.side; }

  /// The values of one of the analysis's triangles, and where its blocks lie among them.
  const Value* values(std::size_t triangle) const { return values_[triangle].data(); }
  BlockPlaces places(std::size_t triangle) const;
  /// Of the diagonal blocks, in the caller's order. There are none without blocks.
  const RowOrder* orders() const { return orders_.data(); }

  /// Writes the rows in the order of elimination. Waits.
  void write_permutation(const Exec& exec, Index* to) const;

  std::int64_t bytes() const;
  std::string describe() const;

 private:
  Parameters parameters_;
  Analysis<Exec, Index> analysis_;
  std::vector<Array<Value>> values_;
  Array<RowOrder> orders_;
  bool has_values_ = false;
  NumericMemory<Exec, Index> memory_;
};

template <class Exec, class Value, class Index>
Factors<Exec, Value, Index>::Factors(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                                     const Parameters& parameters, Algorithm algorithm,
                                     bool with_transpose)
    : parameters_(parameters),
      analysis_(call, exec, a, parameters, algorithm, with_transpose,
                (with_transpose ? 2 : 1) * sizeof(Value) + sizeof(SumOf<Value, double>)),
      orders_(allocate<RowOrder>("spalier::factor::orders", exec,
                                 parameters.side > 1 ? analysis_.pattern().rows() : 0)) {
  for (const auto& triangle : analysis_.triangles()) {
    values_.push_back(allocate<Value>("spalier::factor::values", exec,
                                      triangle.origins.size() * parameters.side * parameters.side));
  }
}

template <class Exec, class Value, class Index>
template <class Number>
void Factors<Exec, Value, Index>::compute(const Call& call, const Exec& exec,
                                          const Strided<const Number>& a) {
  const SpareFactors<Number> spare =
      Numeric<Exec, Value, Index, Number>::run(call, exec, analysis_, parameters_, a, memory_);
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const auto& triangle = analysis_.triangles()[k];
    for_each_light(
        "spalier::factor::store", exec, triangle.origins.size(),
        StoreBlock<Value, Index, Number>{triangle.origins.data(), spare.values, values_[k].data(),
                                         places(k), parameters_.side, triangle.is_transposed});
  }
  for_each("spalier::factor::store", exec, orders_.size(),
           StoreRowOrder<Index>{analysis_.rows(), spare.orders.data(), orders_.data()});
  fence(exec, "spalier::factor::store");
  if (!has_values_) memory_ = {};
  has_values_ = true;
}

template <class Exec, class Value, class Index>
template <class Sum>
void Factors<Exec, Value, Index>::solve(const Exec& exec, const Sum* b, Sum* x, bool transposed,
                                        Workspace& workspace) const {
  const bool conjugate = transposed && parameters_.cholesky;
  const std::size_t first = transposed && !parameters_.cholesky ? 2 : 0;
  if (const Index* const links = analysis_.triangles()[first + 1].links.data()) {
    const auto paired = [&](std::size_t k) {
      const auto& triangle = analysis_.triangles()[k];
      const LevelLayout<Exec, Index>& layout = *triangle.layout.by_levels();
      return PairedTriangle<Value, Index>{layout.arrays(), layout.tasks(), values(k),
                                          triangle.is_unit};
    };
    return solve_pair(exec, paired(first), paired(first + 1), links, conjugate, b, x, workspace);
  }
  for (std::size_t k = first; k < first + 2; ++k, b = x) {
    const auto& triangle = analysis_.triangles()[k];
    if (parameters_.side == 1) {
      using Ops = solve::SolveOperands<Value, Sum>;
      solve::Substitution<Exec, Value, Index, Ops>::run(
          exec, triangle.layout, values(k),
          Ops{{Sum(1)}, {b, rows(), 1}, {x, rows(), 1}, conjugate});
    } else {
      const BlockSystem<Value, Sum> system{values(k),
                                           places(k),
                                           orders(),
                                           parameters_.side,
                                           triangle.is_unit,
                                           triangle.is_transposed,
                                           conjugate,
                                           b,
                                           x};
      triangle.layout.visit(
          [&](const auto& layout) { solve_blocks(exec, layout, system, workspace); });
    }
  }
}

template <class Exec, class Value, class Index>
BlockPlaces Factors<Exec, Value, Index>::places(std::size_t triangle) const {
  BlockPlaces found{};
  analysis_.triangles()[triangle].layout.visit(
      [&](const auto& layout) { found = block_places(layout, parameters_.side); });
  return found;
}

template <class Exec, class Value, class Index>
void Factors<Exec, Value, Index>::write_permutation(const Exec& exec, Index* to) const {
  for_each("spalier::factor::permutation", exec, rows(),
           ListCallersRow<Index>{analysis_.rows(), parameters_.side, to});
  fence(exec, "spalier::permutation");
}

template <class Exec, class Value, class Index>
std::int64_t Factors<Exec, Value, Index>::bytes() const {
  std::int64_t total = analysis_.bytes() + orders_.bytes() + memory_.bytes();
  for (const Array<Value>& array : values_) total += array.bytes();
  return total;
}

template <class Exec, class Value, class Index>
std::string Factors<Exec, Value, Index>::describe() const {
  const int side = parameters_.side;
  return join("native, factors of ", analysis_.pattern().entries(),
              side > 1 ? join(" blocks of ", side, " x ", side) : " entries",
              analysis_.triangles()[1].links.size() > 0 ? ", in paired solves" : "",
              "; L: ", analysis_.triangles()[0].layout.describe());
}

}  // namespace spalier::detail::factor

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_FACTORS(linkage, Exec, Value, Index)                                  \
  linkage template class factor::Factors<Exec, Value, Index>;                                      \
  linkage template void factor::Factors<Exec, Value, Index>::compute(const Call&, const Exec&,     \
                                                                     const Strided<const Value>&); \
  linkage template void factor::Factors<Exec, Value, Index>::solve(                                \
      const Exec&, const Value*, Value*, bool, Workspace&) const;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_FACTORS, extern)
}  // namespace spalier::detail
