// Adds up a number from each lane group of a launch, within that launch and in a fixed order.
//
// The groups are the leaves of a tree. The children of a node each leave their sum in a slot, and
// draw a ticket; the last to draw adds up the slots, and goes on to the next level. As in
// split_rows.hpp a slot is its own flag, and the wait for it always ends, because whoever has drawn
// is running. A group draws before its work, which hides the atomic's latency.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/core/workspace.hpp>
#include <spalier/portable/polling.hpp>

namespace spalier::detail {

/// Sum is double or complex double.
template <class Exec, class Sum>
class GridSum {
  using L = Lanes<Exec>;
  static constexpr int words = parts_in<Sum>;
  /// The slots that a lane has in flight. More make the tree flatter, and cost registers.
  static constexpr int batch = 4;
  static constexpr int children = batch * L::width;

  /// All zeros between launches.
  struct alignas(32) Node {
    std::uint64_t slots[children][words];
    int tickets;
  };

 public:
  /// The bytes of zeroed memory that so many groups need.
  static std::int64_t bytes(std::int64_t groups) {
    std::int64_t nodes = 0;
    do nodes += groups = divide_up(groups, children);
    while (groups > 1);
    return nodes * std::int64_t{sizeof(Node)};
  }

  GridSum(unsigned char* zeroed, std::int64_t groups)
      : nodes_(reinterpret_cast<Node*>(zeroed)), groups_(static_cast<unsigned>(groups)) {}

  /// All lanes call this first, and pass the ticket to `add`.
  KOKKOS_FORCEINLINE_FUNCTION int draw(std::int64_t group) const {
    return draw_at(nodes_[static_cast<unsigned>(group) / children]);
  }

  /// All lanes call this last, each with its part. In one group of the launch it returns true, and
  /// leaves the sum of all parts in `sum`.
  KOKKOS_FORCEINLINE_FUNCTION bool add(std::int64_t group, int ticket, Sum& sum) const {
    Node* level = nodes_;
    auto child = static_cast<unsigned>(group);
    SPALIER_NO_UNROLL
    for (unsigned count = groups_;;) {
      sum = L::sum(sum);
      if (count == 1 && level != nodes_) return true;
      const unsigned parent = child / children;
      const unsigned parents = (count + children - 1) / children;
      const int siblings = static_cast<int>(min<unsigned>(children, count - parent * children));
      Node& node = level[parent];
      if (L::id() == 0) leave(node.slots[child % children], sum);
      if (L::shuffle(ticket, 0) != siblings - 1) return false;
      level += parents;
      if (parents > 1) ticket = draw_at(level[parent / children]);
      sum = collect(node, siblings);
      child = parent;
      count = parents;
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static int draw_at(Node& node) {
    return L::id() == 0 ? Kokkos::atomic_fetch_add(&node.tickets, 1) : 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void leave(std::uint64_t* slot, const Sum& sum) {
    std::uint64_t bits[words];
    memcpy(bits, &sum, sizeof(Sum));
    for (int i = 0; i < words; ++i) store_relaxed(slot + i, as_filled(bits[i]));
  }

  /// Empties a node, and returns this lane's share of its sum.
  KOKKOS_FORCEINLINE_FUNCTION static Sum collect(Node& node, int siblings) {
    std::uint64_t seen[batch][words];
    bool is_waiting = false;
    do {
      is_waiting = false;
      SPALIER_UNROLL
      for (int k = 0; k < batch * words; ++k) {
        const int child = k / words * L::width + L::id();
        const std::uint64_t word =
            child < siblings ? load_relaxed(&node.slots[child][k % words]) : ~std::uint64_t{0};
        seen[k / words][k % words] = ~word;
        is_waiting |= word == 0;
      }
    } while (must_poll_again<Exec>(is_waiting));
    Sum sum(0);
    SPALIER_UNROLL
    for (int k = 0; k < batch; ++k) {
      Sum part;
      memcpy(static_cast<void*>(&part), seen[k], sizeof(Sum));
      sum += part;
      for (int i = 0; i < words; ++i)
        store_relaxed(&node.slots[k * L::width + L::id()][i], std::uint64_t{0});
    }
    if (L::id() == 0) store_relaxed(&node.tickets, 0);
    return sum;
  }

  Node* nodes_;
  unsigned groups_;
};

}  // namespace spalier::detail
