// One pass over a pattern of any format that checks it, hashes it, and finds out whether it is
// sorted.
#pragma once

#include <spalier/kernels/check/compressed.hpp>
#include <spalier/kernels/check/coo.hpp>
#include <spalier/kernels/check/ell.hpp>
#include <spalier/portable/precompiled.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

template <class Exec, class Index>
struct PatternCheck {
  /// Throws `invalid_pattern` at the first fault; a broken promise of order is one. Waits.
  static PatternFacts run(const Call& call, const Exec& exec, const PatternRef<Index>& a,
                          Hash hashing = Hash::skip);

  static PatternFacts run_compressed(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                                     Order order, Hash hashing, Lines lines);

 private:
  static constexpr const char* label = "spalier::pattern::check";

  /// Throws for a fault in the indices or their order.
  template <class Inspect, class... Names>
  static PatternFacts facts_from(const Call& call, const Exec& exec, const Inspect& inspect,
                                 const Findings::value_type& sums, std::int64_t entries,
                                 Order order, const Names&... names) {
    if (sums[Findings::faults] != 0) throw_if_found(call, exec, inspect, Fault::index, names...);
    const bool sorted = sums[Findings::falls] == 0;
    if (order == Order::sorted && !sorted)
      throw_if_found(call, exec, inspect, Fault::order, names...);
    return {entries == 0 ? 0 : sums[Findings::hash], sorted, entries};
  }

  /// Checks COO or ELL.
  template <class Inspect>
  static PatternFacts run_without_offsets(const Call& call, const Exec& exec,
                                          const Inspect& inspect, const PatternRef<Index>& a) {
    const auto sums =
        reduce<Kokkos::Sum, Findings::value_type>(label, exec, inspect.items(), inspect);
    // The order of COO is not followed across an entry that is skipped.
    const bool skips = a.format == Format::coo && sums[Findings::padding] != 0;
    PatternFacts facts =
        facts_from(call, exec, inspect, sums, a.nnz, skips ? Order::unknown : a.order);
    facts.sorted &= !skips;
    facts.entries -= static_cast<std::int64_t>(sums[Findings::padding]);
    facts.has_gaps = sums[Findings::gaps] != 0;
    return facts;
  }
};

template <class Exec, class Index>
PatternFacts PatternCheck<Exec, Index>::run(const Call& call, const Exec& exec,
                                            const PatternRef<Index>& a, Hash hashing) {
  if (a.format == Format::coo)
    return run_without_offsets(call, exec,
                               InspectCoo<Index>{{}, a.coo(), hashing, a.skips_minus_one}, a);
  if (a.format == Format::ell)
    return run_without_offsets(call, exec, InspectEll<Index>{{}, a.ell(), hashing}, a);
  const Lines lines = a.is_flipped()
                          ? Lines{"column", 0}
                          : Lines{a.format == Format::bsr ? "block row" : "row", a.block.height};
  PatternFacts facts = run_compressed(call, exec, a.compressed(), a.order, hashing, lines);
  facts.entries *= a.block.height * a.block.width;
  facts.first *= a.block.height * a.block.width;
  return facts;
}

template <class Exec, class Index>
PatternFacts PatternCheck<Exec, Index>::run_compressed(const Call& call, const Exec& exec,
                                                       const CsrPattern<Index>& a, Order order,
                                                       Hash hashing, Lines lines) {
  if (a.offsets.empty()) return {};
  InspectCompressed<Index> inspect{{}, a, hashing};
  Findings::value_type sums;
  // Most offsets span their arrays. A GPU tries that first, which saves a wait for their ends.
  if (!is_cpu<Exec>) sums = inspect_compressed(label, exec, inspect);
  if (is_cpu<Exec> || sums[Findings::faults] != 0) {
    inspect.window = {read_position(exec, a.offsets, 0), read_position(exec, a.offsets, a.rows)};
    if (!inspect.window.is_within(a.nnz)) throw_if_found(call, exec, inspect, Fault::offset, lines);
    sums = inspect_compressed(label, exec, inspect);
    if (sums[Findings::faults] != 0) throw_if_found(call, exec, inspect, Fault::offset, lines);
  }
  PatternFacts facts = facts_from(call, exec, inspect, sums, inspect.window.size(), order, lines);
  facts.is_lower = facts.sorted && sums[Findings::above] == 0;
  facts.is_upper = facts.sorted && sums[Findings::below] == 0;
  facts.first = inspect.window.begin;
  facts.spans = facts.entries == a.nnz;
  return facts;
}

/// For the calls that have nothing to do on an empty shape. Only assembly, which skips the index
/// -1, can use a COO matrix that has entries but no place for them.
inline void check_room_for_entries(const Call& call, const MatrixShape& a) {
  if (a.format == Format::coo && a.nnz > a.most_entries()) {
    call.fail(ErrorCode::invalid_pattern, "the matrix is ", a.rows, " x ", a.cols, ", but has ",
              a.nnz, " entries");
  }
}

/// What a call that does not wait checks of a pattern: all of it if the environment asks for that,
/// and otherwise, where the host can read them, that the offsets begin and end within the arrays.
template <class Exec, class Index>
void check_without_waiting(const Call& call, const Exec& exec, const PatternRef<Index>& a) {
  const CsrPattern<Index> lines = a.compressed();
  check_room_for_entries(call, a);
  if (settings().check ||
      (is_cpu<Exec> && !a.offsets.empty() && !lines.window().is_within(lines.nnz)))
    PatternCheck<Exec, Index>::run(call, exec, a);
}

#define SPALIER_INSTANCES_OF_CHECK(linkage, Exec, Index) \
  linkage template struct PatternCheck<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_CHECK, extern)

}  // namespace spalier::detail
