// Joins the sums of a row that is spread over consecutive chunks of entries, within one launch.
//
// Each chunk leaves its sum in a slot, and draws a ticket. The one with the last ticket adds the
// slots in a fixed order, so the result is the same on every run. No memory fence is needed: a slot
// is its own flag, and is reread until it is filled. That wait always ends, in whatever order teams
// are scheduled, because every other chunk of the row has drawn and so is running, and a chunk
// leaves all its sums before it waits for any.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/core/workspace.hpp>
#include <spalier/portable/atomics.hpp>
#include <spalier/portable/polling.hpp>

namespace spalier::detail {

/// The chunks that a row spans. There are fewer chunks than a launch can have teams, so int will
/// do.
struct alignas(8) ChunkSpan {
  int first;
  int last;
};

template <class Sum>
using SlotWord = std::conditional_t<sizeof(RealOf<Sum>) == 4, std::uint32_t, std::uint64_t>;

template <class Exec, class Sum>
class SplitRows {
  using L = Lanes<Exec>;
  using Word = SlotWord<Sum>;
  static constexpr int words = parts_in<Sum>;

 public:
  SplitRows(const Exec& exec, Workspace& workspace, std::int64_t chunks)
      : chunks_(workspace.zeroed<Chunk>(exec, chunks)) {}

  /// One lane leaves a chunk's sum.
  KOKKOS_FORCEINLINE_FUNCTION void leave(std::int64_t chunk, bool opens_row, Sum sum) const {
    Word bits[words];
    memcpy(bits, &sum, sizeof(Sum));
    for (int i = 0; i < words; ++i)
      store_relaxed(&chunks_[chunk].slots[opens_row][i], as_filled(bits[i]));
  }

  /// One lane draws for a chunk of a row, at any time: early, the atomic's latency is hidden.
  /// True if the ticket is the last.
  KOKKOS_FORCEINLINE_FUNCTION bool draw(ChunkSpan span) const {
    return Kokkos::atomic_fetch_add(&chunks_[span.first].tickets, 1) == span.last - span.first;
  }

  /// All lanes call this once their sums are left. It writes the row of each lane that drew last.
  template <class Ops>
  KOKKOS_FORCEINLINE_FUNCTION void finish(bool drew_last, std::int64_t row, ChunkSpan span,
                                          const Ops& ops) const {
    for (const int lane : L::those(drew_last)) {
      const Sum sum = L::sum(collect(L::shuffle(span, lane)));
      if (L::id() == lane) {
        store_relaxed(&chunks_[span.first].tickets, 0);
        if constexpr (Ops::reduces) {
          ops.store_joined(span.first, row, sum);
        } else {
          ops.store(row, sum);
        }
      }
    }
  }

 private:
  /// All zeros between launches. A chunk can end one row and open another, so it has two slots.
  struct Chunk {
    Word slots[2][words];
    int tickets;  ///< drawn so far for the row that this chunk opens
  };

  /// Empties this lane's share of a row's slots, and returns their sum.
  KOKKOS_FORCEINLINE_FUNCTION Sum collect(ChunkSpan span) const {
    constexpr int batch = 2;  // loads in flight
    const auto slot = [&](int chunk) { return chunks_[chunk].slots[chunk == span.first]; };
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int first = span.first + L::id(); first <= span.last; first += batch * L::width) {
      Word seen[batch][words];
      for (bool filled = false; !filled;) {
        filled = true;
        SPALIER_UNROLL
        for (int k = 0; k < batch * words; ++k) {
          const int chunk = first + k / words * L::width;
          seen[k / words][k % words] =
              ~(chunk <= span.last ? load_relaxed(slot(chunk) + k % words) : ~Word{0});
          filled &= seen[k / words][k % words] != ~Word{0};
        }
      }
      SPALIER_UNROLL
      for (int k = 0; k < batch; ++k) {
        Sum part;
        memcpy(static_cast<void*>(&part), seen[k], sizeof(Sum));
        sum += part;
        if (first + k * L::width > span.last) continue;
        for (int i = 0; i < words; ++i) store_relaxed(slot(first + k * L::width) + i, Word{0});
      }
    }
    return sum;
  }

  Chunk* chunks_;
};

}  // namespace spalier::detail
