// A pass over the storage in colored_rows.hpp on a CPU, where it is plain CSR. The threads take
// equal shares of a colour's entries and rows.
#pragma once

#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/ops/smooth/colored_rows.hpp>
#include <spalier/portable/prefetch.hpp>

namespace spalier::detail::smooth {

template <class Column, class Value, class Sum>
[[gnu::always_inline]] inline Sum add_slot(const ColoredTriangle<Value>& t, std::int64_t slot,
                                           const Sum* x) {
  if (t.offsets.empty()) return Sum(0);
  const auto* const columns = static_cast<const Column*>(t.columns);
  const std::int64_t end = t.offsets[slot + 1];
  std::int64_t k = t.offsets[slot];
  Sum even(0);
  Sum odd(0);
  prefetch_ahead(columns + k, tuning::prefetch_distance);
  for (; k + 1 < end; k += 2) {
    prefetch_ahead(t.values + k, tuning::prefetch_distance);
    even += multiply<Sum>(t.values[k], x[columns[k]]);
    odd += multiply<Sum>(t.values[k + 1], x[columns[k + 1]]);
  }
  if (k < end) even += multiply<Sum>(t.values[k], x[columns[k]]);
  return even + odd;
}

/// `pass` is a copy, which the stores to x cannot alias.
template <class Column, class Value, class Index, class Sum>
void sweep_slots(ColoredPass<Value, Index, Sum> pass, std::int64_t first, std::int64_t last) {
  for (std::int64_t slot = first; slot < last; ++slot) {
    const std::int64_t row = pass.rows[slot];
    const Sum* const x = pass.x + (std::is_same_v<Column, NearColumn> ? row : 0);
    pass.store(slot, row, add_slot<Column>(pass.stale, slot, x),
               add_slot<Column>(pass.fresh, slot, x));
  }
}

/// The entries and rows before a slot, and whether they have reached a goal.
struct SlotWork {
  Positions stale;
  Positions fresh;
  std::int64_t goal = 0;

  KOKKOS_INLINE_FUNCTION std::int64_t of(std::int64_t slot) const {
    return slot + stale.or_itself(slot) + fresh.or_itself(slot);
  }
  KOKKOS_INLINE_FUNCTION bool operator()(std::int64_t slot) const { return of(slot) >= goal; }
};

/// Runs the slots [first, last), of which none needs another.
template <class Exec, class Value, class Index, class Sum>
void cpu_sweep(const Exec& exec, const ColoredPass<Value, Index, Sum>& pass, std::int64_t first,
               std::int64_t last, bool is_serial) {
  const SlotWork before{pass.stale.offsets, pass.fresh.offsets};
  const std::int64_t work = before.of(last) - before.of(first);
  const int parts = is_serial ? 1 : cpu_parts(exec, work);
  const auto first_of = [&](int part) {
    return first_where(
        first, last,
        SlotWork{before.stale, before.fresh, before.of(first) + share_begin(work, part, parts)});
  };
  for_each_part("spalier::smoother::colors", exec, parts, [&](int part) {
    if (pass.has_near_columns) {
      sweep_slots<NearColumn>(pass, first_of(part), first_of(part + 1));
    } else {
      sweep_slots<Index>(pass, first_of(part), first_of(part + 1));
    }
  });
}

}  // namespace spalier::detail::smooth
