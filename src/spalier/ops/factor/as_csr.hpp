// The factors as one CSR matrix of single entries, read back from the layouts of the solves.
#pragma once

#include <spalier/ops/factor/factors.hpp>

namespace spalier::detail::factor {

/// The reverse of StoreBlock.
template <class Value, class Index, class Wide>
struct FetchBlock {
  const Index* origins;
  const Value* from;
  Wide* to;
  BlockPlaces places;
  int elements;

  KOKKOS_FUNCTION void operator()(std::int64_t place) const {
    const std::int64_t block = origins[place] - first_block_origin;
    for (int k = 0; k < elements && block >= 0; ++k)
      to[block * elements + k] = value_cast<Wide>(from[places(place, k)]);
  }
};

/// Replaces the factors of each pivot by the pivot, or by its Cholesky factor.
template <class Index, class Wide>
struct ExpandPivot {
  FactorRows<Index> f;
  const RowOrder* orders;
  Wide* blocks;
  int side;
  bool cholesky;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    Wide* const block = blocks + std::int64_t{f.diagonals[row]} * side * side;
    const RowOrder order = side > 1 ? orders[f.callers(static_cast<Index>(row))] : RowOrder();
    Wide lu[largest_side * largest_side];
    for (int k = 0; k < side * side; ++k) lu[k] = block[k];
    for (int i = 0; i < side; ++i) {
      for (int j = 0; j < side; ++j) {
        Wide entry = i <= j ? lu[i * side + j] : Wide(0);
        if (cholesky) {
          entry = (i == j ? Wide(1) : lu[i * side + j]) * ::sqrt(part_of(lu[j * side + j], 0));
        } else {
          for (int k = 0; k < i && k <= j; ++k) entry += lu[i * side + k] * lu[k * side + j];
        }
        block[order[i] * side + j] = entry;
      }
    }
  }
};

/// Scans the result's rows, and then fills its entries. Cholesky's factor is L times the roots of
/// the pivots.
template <class Value, class Index, class Wide>
struct WriteFactors {
  using value_type = std::int64_t;

  FactorRows<Index> f;
  const Wide* blocks;
  std::int64_t rows;
  std::int64_t side;
  bool cholesky;
  PositionWriter offsets;
  Index* indices;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& entries, bool is_final) const {
    if (is_final) offsets.set(row, entries);
    if (row == rows) return;
    const std::int64_t own = row / side;
    entries += cholesky ? (f.diagonals[own] - f.offsets[own]) * side + row % side + 1
                        : (f.offsets[own + 1] - f.offsets[own]) * side;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t entry, std::int64_t row) const {
    const std::int64_t along = entry - Positions{offsets.data, offsets.wide}[row];
    const std::int64_t block = f.offsets[row / side] + along / side;
    const std::int64_t j = along % side;
    const Wide* const line = blocks + (block * side + row % side) * side;
    Wide value = line[j];
    if (cholesky && f.columns[block] != row / side) {
      const Wide* const root = blocks + f.diagonals[f.columns[block]] * side * side;
      value = Wide(0);
      for (std::int64_t k = j; k < side; ++k) value += line[k] * root[k * side + j];
    }
    indices[entry] = static_cast<Index>(f.columns[block] * side + j);
    values[entry] = value_cast<Value>(value);
  }
};

/// Writes rows + 1 offsets, and the entries that count_entries gives. Waits.
template <class Exec, class Value, class Index>
void write_as_csr(const Exec& exec, const Factors<Exec, Value, Index>& factors, Index* offsets,
                  Index* indices, Value* values) {
  using Wide = SumOf<Value, double>;
  const Analysis<Exec, Index>& analysis = factors.analysis();
  const int side = factors.parameters().side;
  const bool cholesky = factors.parameters().cholesky;
  const std::int64_t count = analysis.pattern().entries();
  const auto blocks = allocate<Wide>("spalier::factor::blocks", exec, count * side * side);
  for (std::size_t k = 0; k < 2; ++k) {
    const Array<Index>& origins = analysis.triangles()[k].origins;
    for_each("spalier::factor::fetch", exec, origins.size(),
             FetchBlock<Value, Index, Wide>{origins.data(), factors.values(k), blocks.data(),
                                            factors.places(k), side * side});
  }
  for_each(
      "spalier::factor::pivots", exec, analysis.pattern().rows(),
      ExpandPivot<Index, Wide>{analysis.rows(), factors.orders(), blocks.data(), side, cholesky});
  const std::int64_t rows = factors.rows();
  const PositionWriter writer{offsets, /*wide=*/sizeof(Index) == 8};
  const WriteFactors<Value, Index, Wide> write{analysis.rows(), blocks.data(), rows,    side,
                                               cholesky,        writer,        indices, values};
  const std::int64_t entries = scan("spalier::factor::csr_offsets", exec, rows + 1, write);
  walk_rows("spalier::factor::csr_entries", exec,
            CsrPattern<Index>{rows, rows, entries, writer.reader()}, write);
  fence(exec, "spalier::factor::as_csr");
}

/// The entries of the result. Cholesky's pattern is symmetric, and it gives the lower triangle.
template <class Exec, class Value, class Index>
std::int64_t count_entries(const Factors<Exec, Value, Index>& factors) {
  const int side = factors.parameters().side;
  const std::int64_t all = factors.analysis().pattern().entries() * side * side;
  return factors.parameters().cholesky ? (all + factors.rows()) / 2 : all;
}

}  // namespace spalier::detail::factor
