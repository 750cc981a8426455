// One pass over a pattern of any format that checks it, hashes it, and finds out whether it is
// sorted.
#pragma once

#include <spalier/native/check/compressed.hpp>
#include <spalier/native/check/coo.hpp>
#include <spalier/native/check/ell.hpp>
#include <spalier/portable/precompiled.hpp>

namespace spalier::detail {

template <class Exec, class Index>
struct PatternCheck {
  /// Throws `invalid_pattern` at the first fault; a broken promise of order is one. Waits.
  static PatternFacts run(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                          Hash hashing = Hash::skip);

  static PatternFacts run_compressed(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                                     Order order, Hash hashing, Lines lines);

 private:
  template <class Inspect, class... Names>
  static PatternFacts inspect_with(const Call& call, const Exec& exec, const Inspect& inspect,
                                   std::int64_t nnz, Order order, const Names&... names) {
    constexpr bool is_compressed = std::is_same_v<Inspect, InspectCompressed<Index>>;
    Findings::value_type sums;
    Kokkos::parallel_reduce("spalier::pattern::check", Range<Exec>(exec, 0, inspect.items()),
                            inspect, sums);
    if (sums[Findings::faults] != 0) {
      if constexpr (is_compressed) throw_if_found(call, exec, inspect, Fault::offset, names...);
      throw_if_found(call, exec, inspect, Fault::index, names...);
    }
    const bool sorted = sums[Findings::falls] == 0;
    if (order == Order::sorted && !sorted)
      throw_if_found(call, exec, inspect, Fault::order, names...);
    PatternFacts facts{nnz == 0 ? 0 : sums[Findings::hash], sorted, nnz};
    if constexpr (is_compressed) {
      facts.is_lower = sorted && sums[Findings::above] == 0;
      facts.is_upper = sorted && sums[Findings::below] == 0;
    } else {
      facts.entries -= static_cast<std::int64_t>(sums[Findings::padding]);
      facts.has_gaps = sums[Findings::gaps] != 0;
    }
    return facts;
  }
};

template <class Exec, class Index>
PatternFacts PatternCheck<Exec, Index>::run(const Call& call, const Exec& exec,
                                            const PatternRef<Index>& a, Hash hashing) {
  if (a.format == Format::coo)
    return inspect_with(call, exec, InspectCoo<Index>{{}, a.coo(), hashing}, a.nnz, a.order);
  if (a.format == Format::ell)
    return inspect_with(call, exec, InspectEll<Index>{{}, a.ell(), hashing}, a.nnz, a.order);
  const Lines lines = a.is_flipped()
                          ? Lines{"column", 0}
                          : Lines{a.format == Format::bsr ? "block row" : "row", a.block.height};
  PatternFacts facts = run_compressed(call, exec, a.compressed(), a.order, hashing, lines);
  facts.entries = a.nnz;
  return facts;
}

template <class Exec, class Index>
PatternFacts PatternCheck<Exec, Index>::run_compressed(const Call& call, const Exec& exec,
                                                       const CsrPattern<Index>& a, Order order,
                                                       Hash hashing, Lines lines) {
  if (a.offsets.empty()) return {};
  return inspect_with(call, exec, InspectCompressed<Index>{{}, a, hashing}, a.nnz, order, lines);
}

#define SPALIER_INSTANCES_OF_CHECK(linkage, Exec, Index) \
  linkage template struct PatternCheck<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_CHECK, extern)

}  // namespace spalier::detail
