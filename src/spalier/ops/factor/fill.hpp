// The pattern of ILU(k). A's entries have level 0, and eliminating an entry of level a with one of
// level b makes one of level a + b + 1.
//
// So with L(a) and U(b) the triangles of the entries up to those levels, the entries up to level k
// are the union of the products L(a) U(k - 1 - a). The symbolic phase of spgemm finds those, and
// counts each before it allocates it. Both triangles have the diagonal, which keeps the old
// entries.
#pragma once

#include <spalier/ops/factor/cpu/fill_by_rows.hpp>
#include <spalier/ops/factor/pattern.hpp>
#include <spalier/ops/factor/tuning.hpp>
#include <spalier/ops/spgemm/symbolic.hpp>

namespace spalier::detail::factor {

/// A triangle with the diagonal. Waits.
template <class Exec, class Index>
MappedCsr<Index> triangle_of(const Exec& exec, const MappedCsr<Index>& whole, bool upper) {
  const CsrPattern<Index>& a = whole.pattern;
  return select_triangle(exec, whole, {!upper, upper, Diagonal::stored}, a.nnz,
                         NamedRows<Index>{a.rows, a.rows});
}

/// The next level's pattern, from the triangles of all levels so far. Waits.
template <class Exec, class Index>
SquarePattern<Index> next_level(const Exec& exec, const std::vector<MappedCsr<Index>>& lowers,
                                const std::vector<MappedCsr<Index>>& uppers, bool is_last,
                                const SizeLimit& limit) {
  using Terms = spgemm::SortedTerms<Exec, Index>;
  const Algorithm algorithm = is_cpu<Exec> ? algorithms::cpu_rows : algorithms::row_groups;
  const auto place_in = [&](SquarePattern<Index>& result) {
    return spgemm::ResultPlace<Index>{
        limit.most_blocks(),
        [&](std::int64_t entries, const char* noun) {
          limit.check(entries, is_last && lowers.size() == 1 ? noun : "entries or more");
        },
        [&](std::int64_t rows, std::int64_t entries) {
          result = SquarePattern<Index>::allocated(exec, rows, entries);
          return spgemm::PatternArrays<Index>{result.offset_writer(), result.columns.data()};
        }};
  };
  SquarePattern<Index> all;
  for (std::size_t a = 0; a < lowers.size(); ++a) {
    SquarePattern<Index> product;
    Terms::multiply(exec, {lowers[a].pattern, uppers[uppers.size() - 1 - a].pattern}, algorithm,
                    place_in(product));
    SquarePattern<Index> joined = product;
    if (a > 0) Terms::unite(exec, all.csr(), product.csr(), algorithm, place_in(joined));
    fence(exec, "spalier::factor::fill");
    all = joined;
  }
  return all;
}

template <class Exec, class Index>
SquarePattern<Index> fill_on_host(const Exec& exec, const SquarePattern<Index>& first, int fill,
                                  const SizeLimit& limit) {
  try {
    HostPattern<Index> host{std::vector<Index>(first.rows() + 1),
                            std::vector<Index>(first.entries())};
    read_on_host(exec, first.offsets.data(), host.offsets.data(), first.rows() + 1);
    read_on_host(exec, first.columns.data(), host.columns.data(), first.entries());
    host = fill_by_rows(host, fill, limit);
    const auto all = SquarePattern<Index>::allocated(exec, first.rows(), host.offsets.back());
    write_from_host(exec, host.offsets.data(), all.offsets.data(), all.rows() + 1);
    write_from_host(exec, host.columns.data(), all.columns.data(), all.entries());
    return all;
  } catch (const std::bad_alloc&) {
    limit.call.fail(ErrorCode::out_of_memory, "the fill of level ", fill, " of ", first.entries(),
                    " entries does not fit the Host memory. Lower the fill");
  }
}

/// `first` has its diagonal. Throws as `limit` does. Waits.
template <class Exec, class Index>
SquarePattern<Index> with_fill(const Exec& exec, const SquarePattern<Index>& first, int fill,
                               const SizeLimit& limit) {
  SquarePattern<Index> all = first;
  std::vector<MappedCsr<Index>> lowers;
  std::vector<MappedCsr<Index>> uppers;
  for (int level = 1; level <= fill; ++level) {
    // The first product has already refused what a full row and column would make.
    if (level == 2 && fill > tuning::most_fill_by_products)
      return fill_on_host(exec, first, fill, limit);
    lowers.push_back(triangle_of(exec, MappedCsr<Index>{all.csr()}, /*upper=*/false));
    uppers.push_back(triangle_of(exec, MappedCsr<Index>{all.csr()}, /*upper=*/true));
    all = next_level(exec, lowers, uppers, /*is_last=*/level == fill, limit);
    if (all.entries() == first.entries()) break;  // without level 1 there is no other
  }
  return all;
}

}  // namespace spalier::detail::factor
