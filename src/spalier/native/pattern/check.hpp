// One pass over a CSR pattern that checks it, hashes it, and finds out whether it is sorted.
#pragma once

#include <spalier/core/call.hpp>
#include <spalier/formats/csr_ref.hpp>
#include <spalier/portable/precompiled.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

struct PatternFacts {
  /// Depends on where each index and offset stands, but not on their base or width.
  std::uint64_t hash = 0;
  /// The indices of every row rise strictly.
  bool sorted = true;
};

/// Item i looks at offset i and at a few entries, without following any offset that it has not
/// checked, so it is safe on any contents. Sortedness needs no search for rows: a pattern is sorted
/// if each place where the indices fail to rise is the start of a row.
template <class Index>
struct InspectPattern {
  enum { faults, falls_inside_rows, hash };
  using value_type = Counts<3, std::uint64_t>;
  static constexpr int entries_per_item = 8;

  CsrPattern<Index> a;

  KOKKOS_INLINE_FUNCTION static std::uint64_t mix(std::int64_t place, std::int64_t content) {
    std::uint64_t bits = static_cast<std::uint64_t>(place) * 0x9E3779B97F4A7C15ULL +
                         static_cast<std::uint64_t>(content);
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93ULL;
    bits = (bits ^ (bits >> 32U)) * 0xD6E8FEB86659FD93ULL;
    return bits ^ (bits >> 32U);
  }

  KOKKOS_INLINE_FUNCTION bool offset_is_bad(std::int64_t i) const {
    const std::int64_t offset = a.offsets[i];
    if (i == a.rows && offset != a.nnz) return true;
    return i == 0 ? offset != 0 : offset < a.offsets[i - 1] || offset > a.nnz;
  }

  KOKKOS_INLINE_FUNCTION bool index_is_bad(Index index) const {
    return index < a.base() || index - a.base() >= a.cols;
  }

  KOKKOS_INLINE_FUNCTION bool falls_at(std::int64_t entry) const {
    return entry > 0 && entry < a.nnz && a.indices[entry] <= a.indices[entry - 1];
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i, value_type& sums) const {
    if (i <= a.rows) {
      sums[faults] += offset_is_bad(i);
      sums[hash] += mix(~i, a.offsets[i]);
      if (i > 0 && a.offsets[i] != a.offsets[i - 1])
        sums[falls_inside_rows] -= falls_at(a.offsets[i]);
    }
    const std::int64_t first = i * entries_per_item;
    if (first >= a.nnz) return;
    Index indices[entries_per_item + 1];
    SPALIER_UNROLL
    for (int k = 0; k <= entries_per_item; ++k) indices[k] = a.indices[min(first + k, a.nnz - 1)];
    SPALIER_UNROLL
    for (int k = 0; k < entries_per_item; ++k) {
      if (first + k >= a.nnz) break;
      const bool bad = index_is_bad(indices[k]);
      sums[faults] += bad;
      sums[hash] += mix(first + k, bad ? 0 : indices[k] - a.base());
      sums[falls_inside_rows] += first + k + 1 < a.nnz && indices[k + 1] <= indices[k];
    }
  }
};

enum class Fault { offset, index, order };

/// Finds the first offset or entry with a fault. Runs only on the way to an error.
template <class Index>
struct LocateFault {
  InspectPattern<Index> inspect;
  Fault fault;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& first) const {
    const CsrPattern<Index>& a = inspect.a;
    const bool found = fault == Fault::offset  ? inspect.offset_is_bad(i)
                       : fault == Fault::index ? inspect.index_is_bad(a.indices[i])
                                               : inspect.falls_at(i) && a.offsets[a.row_of(i)] != i;
    if (found) first = min(first, i);
  }
};

/// Brings the row and the stored number at a fault to the host.
template <class Index>
struct ReadFault {
  enum { row, content, previous };
  using value_type = Counts<3>;

  CsrPattern<Index> a;
  Fault fault;
  std::int64_t place;

  KOKKOS_INLINE_FUNCTION std::int64_t stored(std::int64_t i) const {
    if (fault != Fault::offset) return a.indices[i];
    const std::int64_t offset = a.offsets[i] + a.base();
    return a.offsets.wide ? offset : static_cast<std::int32_t>(offset);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t /*item*/, value_type& facts) const {
    facts[row] += fault == Fault::offset ? max<std::int64_t>(place - 1, 0) : a.row_of(place);
    facts[content] += stored(place);
    facts[previous] += place > 0 ? stored(place - 1) : 0;
  }
};

template <class Exec, class Index>
struct PatternCheck {
  /// Throws `invalid_pattern` at the first fault; a broken promise of order is one. Waits.
  static PatternFacts run(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                          Order order);

 private:
  static void throw_if_found(const Call& call, const Exec& exec, const CsrPattern<Index>& a,
                             Fault fault);
};

template <class Exec, class Index>
PatternFacts PatternCheck<Exec, Index>::run(const Call& call, const Exec& exec,
                                            const CsrPattern<Index>& a, Order order) {
  if (a.offsets.empty()) return {};
  using Inspect = InspectPattern<Index>;
  typename Inspect::value_type sums;
  const std::int64_t items = max(a.rows + 1, divide_up(a.nnz, Inspect::entries_per_item));
  Kokkos::parallel_reduce("spalier::pattern::check", Range<Exec>(exec, 0, items), Inspect{a}, sums);
  if (sums[Inspect::faults] != 0) {
    throw_if_found(call, exec, a, Fault::offset);
    throw_if_found(call, exec, a, Fault::index);
  }
  const bool sorted = sums[Inspect::falls_inside_rows] == 0;
  if (order == Order::sorted && !sorted) throw_if_found(call, exec, a, Fault::order);
  return {a.nnz == 0 ? 0 : sums[Inspect::hash], sorted};
}

template <class Exec, class Index>
void PatternCheck<Exec, Index>::throw_if_found(const Call& call, const Exec& exec,
                                               const CsrPattern<Index>& a, Fault fault) {
  const std::int64_t places = fault == Fault::offset ? a.rows + 1 : a.nnz;
  std::int64_t place = places;
  Kokkos::parallel_reduce("spalier::pattern::locate_fault", Range<Exec>(exec, 0, places),
                          LocateFault<Index>{{a}, fault}, Kokkos::Min<std::int64_t>(place));
  if (place >= places) return;

  using Read = ReadFault<Index>;
  typename Read::value_type facts;
  Kokkos::parallel_reduce("spalier::pattern::read_fault", Range<Exec>(exec, 0, 1),
                          Read{a, fault, place}, facts);
  std::string cause =
      join(fault == Fault::offset ? "offsets[" : "indices[", place, "] is ", facts[Read::content]);
  if (fault == Fault::order) {
    cause += join(" after ", facts[Read::previous], " in row ", facts[Read::row],
                  ", but the matrix promises Order::sorted");
  } else if (fault == Fault::index) {
    cause += join(", in row ", facts[Read::row], " (expected ", a.base(), " to ",
                  a.cols - 1 + a.base(), ")");
  } else if (place == 0) {
    cause += join(" (expected the base, ", a.base(), ")");
  } else if (place == a.rows) {
    cause += join(" (expected ", a.nnz + a.base(), ", since there are ", a.nnz, " entries)");
  } else {
    cause += join(" (expected ", facts[Read::previous], " to ", a.nnz + a.base(), ")");
  }
  throw Error(ErrorCode::invalid_pattern, join(call.name(), ": ", cause), facts[Read::row]);
}

#define SPALIER_INSTANCES_OF_CHECK(linkage, Exec, Index) \
  linkage template struct PatternCheck<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_CHECK, extern)

}  // namespace spalier::detail
