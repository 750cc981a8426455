// The symbolic phase of an incomplete factorisation, which does not depend on the values' type. It
// finds the order and the pattern, lays out the triangles for the solves, and lists where each
// value comes from.
//
// The numeric phase works on an array with a block for each entry of the pattern, row by row.
#pragma once

#include <spalier/ops/factor/fill.hpp>
#include <spalier/ops/factor/first_pattern.hpp>
#include <spalier/ops/factor/gpu/paired_solve.hpp>
#include <spalier/ops/factor/reorder.hpp>
#include <spalier/ops/solve/triangle_layout.hpp>

namespace spalier::detail::factor {

/// Where a value of the numeric phase starts from: 0 for fill, and otherwise one more than its
/// position in A. A minus sign asks for the conjugate.
template <class Index>
struct FindSource {
  CsrPattern<Index> a;
  FactorRows<Index> f;
  BlockLayout block;
  bool cholesky;
  Index* sources;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t position, std::int64_t own_row) const {
    const std::int64_t entry = block.size.divide(position);
    const BlockLayout::Place inside =
        block.place_of(static_cast<int>(position - entry * block.size.value()));
    const Index side = block.width.value();
    const Index row = f.callers(static_cast<Index>(own_row)) * side + inside.i;
    const Index column = f.callers(f.columns[entry]) * side + inside.j;
    std::int64_t source = 0;
    if (!cholesky) {
      source = position_in(a, row, column) + 1;
    } else if (f.columns[entry] >= own_row) {  // Cholesky derives L from U
      source = column <= row ? position_in(a, row, column) + 1 : -position_in(a, column, row) - 1;
    }
    sources[position] = static_cast<Index>(source);
  }
};

/// What a place in a triangle's layout holds: padding, a 1, or a block of the numeric phase.
enum Origin : int { padding_origin = 0, unit_origin = 1, first_block_origin = 2 };

template <class Index>
struct OriginsInTriangle {
  const Index* columns;
  Positions entries;  ///< the position of each in the whole pattern
  const Index* diagonals;
  bool is_unit;

  KOKKOS_FORCEINLINE_FUNCTION Index operator[](std::int64_t position) const {
    const std::int64_t block = entries[position];
    if (is_unit && block == diagonals[columns[position]]) return unit_origin;
    return static_cast<Index>(first_block_origin + block);
  }
};

template <class Exec, class Index>
class Analysis {
 public:
  /// One of L, U and their transposes. Its rows have the caller's numbers, so a solve permutes
  /// nothing.
  struct Triangle {
    solve::TriangleLayout<Exec, Index> layout;
    Array<Index> origins;
    bool is_unit;
    bool is_transposed;
    Array<Index> links = {};  ///< as link_pair gives them, if it is the second of a pair
  };

  /// `a` is strictly sorted, has rows, and consists of whole blocks. An entry of the factors is
  /// taken to cost `value_bytes` besides its indices. Throws `overflow` or `out_of_memory`. Waits.
  Analysis(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
           const Parameters& parameters, Algorithm algorithm, bool with_transpose,
           std::int64_t value_bytes);

  const SquarePattern<Index>& pattern() const { return pattern_; }
  FactorRows<Index> rows() const {
    return {pattern_.offsets.data(), pattern_.columns.data(), diagonals_.data(), order_.data(),
            ranks_.data()};
  }

  /// As FindSource writes them. Null if the factors have A's very pattern.
  const Index* sources() const { return sources_.data(); }

  /// L and U, and then the transposes of U and L if they are kept.
  const std::vector<Triangle>& triangles() const { return triangles_; }

  std::int64_t bytes() const;

 private:
  void lay_out(const Exec& exec, const MappedCsr<Index>& whole, bool is_transposed, int side,
               Algorithm algorithm);

  SquarePattern<Index> pattern_;
  Array<Index> diagonals_;
  Array<Index> order_;
  Array<Index> ranks_;
  Array<Index> sources_;
  std::vector<Triangle> triangles_;
};

template <class Exec, class Index>
Analysis<Exec, Index>::Analysis(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                                const Parameters& parameters, Algorithm algorithm,
                                bool with_transpose, std::int64_t value_bytes) {
  const int side = parameters.side;
  const std::int64_t block_entries = std::int64_t{side} * side;
  const std::int64_t count = a.rows / side;
  // The pattern, the sources, a layout's indices and origins, and two more while it is built.
  const std::int64_t index_bytes = (side > 1 ? 2 : 6) * std::int64_t{sizeof(Index)};
  const SizeLimit limit{call, block_entries, max_index<Index> - first_block_origin,
                        value_bytes + index_bytes, memory_bytes(exec)};
  limit.check(a.nnz / block_entries, "entries or more");
  diagonals_ = allocate<Index>("spalier::factor::diagonals", exec, count);
  pattern_ = first_pattern(exec, a, parameters, limit, diagonals_.data());
  const bool is_of_a = side == 1 && a.cols == a.rows && pattern_.entries() == a.nnz &&
                       !parameters.cholesky && !parameters.colored;
  if (parameters.colored) {
    order_ = order::colors_of(call, exec, pattern_.csr()).rows;
    ranks_ = allocate<Index>("spalier::factor::ranks", exec, count);
    for_each("spalier::factor::ranks", exec, count,
             InvertOrder<Index>{order_.data(), ranks_.data()});
    pattern_ = reordered(exec, pattern_, order_.data(), ranks_.data(), limit);
  }
  pattern_ = with_fill(exec, pattern_, parameters.fill, limit);

  if (!is_of_a || pattern_.entries() > a.nnz) {
    reduce<Kokkos::Sum, std::int64_t>("spalier::factor::diagonals", exec, count,
                                      FindDiagonals<Index>{pattern_.csr(), diagonals_.data()});
    sources_ =
        allocate<Index>("spalier::factor::sources", exec, pattern_.entries() * block_entries);
    const FindSource<Index> find{a, rows(), BlockLayout({side, side}), parameters.cholesky,
                                 sources_.data()};
    walk_rows("spalier::factor::sources", exec, pattern_.csr(), find, block_entries);
  }

  lay_out(exec, {pattern_.csr()}, /*is_transposed=*/false, side, algorithm);
  // The transpose of Cholesky's M is its conjugate.
  if (!with_transpose || parameters.cholesky) return;
  const MappedCsr<Index> turned = EntryLister<Exec, Index>::list(
      exec, as_pattern_ref(pattern_.csr(), Order::sorted),
      {/*hash=*/0, /*sorted=*/true, pattern_.entries()}, {/*transposed=*/true, /*in_order=*/true});
  lay_out(exec, turned, /*is_transposed=*/true, side, algorithm);
}

template <class Exec, class Index>
void Analysis<Exec, Index>::lay_out(const Exec& exec, const MappedCsr<Index>& whole,
                                    bool is_transposed, int side, Algorithm algorithm) {
  for (const bool upper : {false, true}) {
    const MappedCsr<Index> part = triangle_of(exec, whole, upper);
    const TrianglePattern<Index> t{part.pattern, upper};
    // A row of blocks keeps a CPU as busy as one with several columns does.
    solve::TriangleLayout<Exec, Index> layout(exec, t, algorithm, /*columns=*/side);
    const auto origins = allocate<Index>("spalier::factor::origins", exec, layout.value_count());
    const bool is_unit = upper == is_transposed;
    layout.fill(exec, t,
                OriginsInTriangle<Index>{part.indices.data(), part.origins.reader(),
                                         diagonals_.data(), is_unit},
                origins.data());
    if (order_.size() > 0) layout.rename_rows(exec, order_.data());
    fence(exec, "spalier::factor::lay_out");
    triangles_.push_back({std::move(layout), origins, is_unit, is_transposed});
  }
  Triangle& second = triangles_.back();
  const auto* const first = triangles_[triangles_.size() - 2].layout.by_levels();
  if (side == 1 && first != nullptr)
    second.links = link_pair(exec, *first, *second.layout.by_levels());
}

template <class Exec, class Index>
std::int64_t Analysis<Exec, Index>::bytes() const {
  std::int64_t total =
      pattern_.bytes() + diagonals_.bytes() + order_.bytes() + ranks_.bytes() + sources_.bytes();
  for (const Triangle& triangle : triangles_)
    total += triangle.layout.bytes() + triangle.origins.bytes() + triangle.links.bytes();
  return total;
}

}  // namespace spalier::detail::factor

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_FACTOR_ANALYSIS(linkage, Exec, Index) \
  linkage template class factor::Analysis<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_FACTOR_ANALYSIS, extern)
}  // namespace spalier::detail
