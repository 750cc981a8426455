// Finds the level of every row in one launch. A row's *depth* is its level plus one, so that zero
// can mean "not yet known".
//
// A lane group draws a ticket for its width of consecutive rows, one for each lane. A lane polls
// the depths that its row needs, which are certain to come, since their tickets are drawn. No lane
// holds up another, so a row is published as soon as it is known, and the time follows the levels
// of the matrix, not the order of its rows. Rows that each need the one before, as in a stencil,
// form a *chain*, which one scan across the lanes settles. A launch of a single group never waits.
#pragma once

#include <spalier/kernels/levels/gpu/tuning.hpp>
#include <spalier/kernels/levels/triangle_pattern.hpp>
#include <spalier/portable/atomics.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/polling.hpp>

namespace spalier::detail {

template <class Exec, class Index>
struct FindDepths : GroupKernel {
  using L = Lanes<Exec>;
  using Word = std::make_unsigned_t<Index>;
  static constexpr int unroll = level_tuning::unroll;
  static constexpr int resident_groups = level_tuning::resident_depth_groups;

  TrianglePattern<Index> t;
  Word* depths;   ///< indexed by rank; all zeros at the launch
  Word* tickets;  ///< zero at the launch

  KOKKOS_FUNCTION void operator()(std::int64_t /*group*/) const {
    for (std::int64_t first = draw(); first < t.size(); first = draw()) find(first);
  }

 private:
  static constexpr Word unknown = ~Word{0};

  /// The entries whose depths a row has yet to see.
  struct Cursor {
    std::int64_t entry;
    Index left;
    Word deepest;
  };

  /// The rank of the group's next first row.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t draw() const {
    const Word ticket = L::id() == 0 ? Kokkos::atomic_fetch_add(tickets, Word{1}) : 0;
    return static_cast<std::int64_t>(L::shuffle(ticket, 0)) * L::width;
  }

  KOKKOS_FORCEINLINE_FUNCTION void find(std::int64_t first) const {
    const std::int64_t rank = first + L::id();
    bool is_published = rank >= t.size();
    Cursor row{};
    if (!is_published) row = {t.first_entry(rank), static_cast<Index>(t.length(rank)), 0};
    const auto ends_from = [&](std::int64_t least) {
      return row.left > 0 && t.needed(row.entry + row.left - 1) >= least;
    };
    const int chain_head = L::nearest_in(L::ballot(L::id() == 0 || !ends_from(rank - 1)));
    while (ends_from(first + chain_head)) --row.left;

    do {
      const bool was_open = row.left > 0;
      advance_a_long_row(row);
      const bool has_moved = was_open && advance(row);
      if (L::ballot(!is_published && row.left == 0 && (was_open || L::id() == chain_head)) != 0) {
        const Word depth = settle(row, chain_head);
        if (!is_published && depth != unknown) store_relaxed(depths + rank, depth);
        is_published |= depth != unknown;
      } else if (L::ballot(has_moved) == 0) {
        wait_for_any(row);
      }
    } while (L::ballot(!is_published) != 0);
  }

  /// Waits until some row can move. Groups that spun through all of `find` would take every issue
  /// slot of a multiprocessor, and starve the one that they wait for.
  KOKKOS_FORCEINLINE_FUNCTION void wait_for_any(const Cursor& row) const {
    const Word* const next = row.left > 0 ? depths + t.needed(row.entry) : nullptr;
    while (L::ballot(next != nullptr && load_relaxed(next) != 0) == 0)
      pause_for(level_tuning::depth_pause_ns);
  }

  /// Passes the next few entries, up to the first whose depth is unknown. Returns whether it moved.
  KOKKOS_FORCEINLINE_FUNCTION bool advance(Cursor& row) const {
    Word seen[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u)
      seen[u] = u < row.left ? load_relaxed(depths + t.needed(row.entry + u)) : 0;
    int passed = 0;
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      row.deepest = max(row.deepest, seen[u]);
      if (passed == u && seen[u] != 0) ++passed;
    }
    row.entry += passed;
    row.left -= passed;
    return passed > 0;
  }

  /// All lanes help the first row that has entries enough for them.
  KOKKOS_FORCEINLINE_FUNCTION void advance_a_long_row(Cursor& row) const {
    constexpr int round = unroll * L::width;
    const typename L::Mask long_rows = L::ballot(L::width > 1 && row.left > round);
    if (long_rows == 0) return;
    const int owner = lowest_bit(long_rows);
    Cursor share{L::shuffle(row.entry, owner) + L::id() * unroll, unroll, 0};
    advance(share);
    if (L::ballot(share.left > 0) != 0) return;
    const auto deepest = static_cast<Word>(L::max(static_cast<Index>(share.deepest)));
    if (L::id() == owner) row = {row.entry + round, row.left - round, max(row.deepest, deepest)};
  }

  /// Each lane's depth, or `unknown`. Along a chain each row is deeper than the one before, so
  /// depth less lane never falls.
  KOKKOS_FORCEINLINE_FUNCTION static Word settle(const Cursor& row, int chain_head) {
    const Word lanes_above = L::width - 1 - L::id();
    Word raised = row.left > 0 ? unknown : row.deepest + 1 + lanes_above;
    SPALIER_UNROLL
    for (int step = 1; step < L::width; step *= 2) {
      const Word earlier = L::shuffle(raised, L::id() - step);
      if (L::id() - step >= chain_head) raised = max(raised, earlier);
    }
    return raised == unknown ? unknown : raised - lanes_above;
  }
};

}  // namespace spalier::detail
