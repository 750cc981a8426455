// Checks offsets and indices: those of CSR, of CSC, or of the blocks of BSR.
#pragma once

#include <spalier/kernels/check/facts.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

/// Item i looks at offset i and at a few entries, without following any offset that it has not
/// checked, so it is safe on any contents. Sortedness needs no search for rows: a pattern is sorted
/// if each place where the indices fail to rise is the start of a row.
template <class Index>
struct InspectCompressed : Findings {
  static constexpr int entries_per_item = 8;

  CsrPattern<Index> a;
  Hash hashing;
  /// What the offsets are taken to cover, within the arrays. Any other ends count as a fault.
  SlotRange window = {0, a.nnz};

  std::int64_t items() const { return max(a.rows + 1, divide_up(window.size(), entries_per_item)); }

  KOKKOS_INLINE_FUNCTION bool offset_is_bad(std::int64_t i) const {
    const std::int64_t offset = a.offsets[i];
    return offset < (i == 0 ? 0 : a.offsets[i - 1]) || offset > a.nnz;
  }

  KOKKOS_INLINE_FUNCTION bool falls_at(std::int64_t entry) const {
    return entry > window.begin && entry < window.end && a.indices[entry] <= a.indices[entry - 1];
  }

  KOKKOS_INLINE_FUNCTION bool has(Fault fault, std::int64_t i) const {
    if (fault == Fault::offset) return offset_is_bad(i);
    if (i < window.begin || i >= window.end) return false;
    return fault == Fault::index ? is_out_of_range(a.indices[i], a.base(), a.cols)
                                 : falls_at(i) && a.offsets[a.row_of(i)] != i;
  }

  KOKKOS_FORCEINLINE_FUNCTION void inspect_ends(std::int64_t line, value_type& sums) const {
    const std::int64_t first = a.offsets[line];
    const std::int64_t end = a.offsets[line + 1];
    if (first < window.begin || first >= end || end > window.end) return;
    sums[falls] -= falls_at(end);
    sums[below] += a.indices[first] < line + a.base();
    sums[above] += a.indices[end - 1] > line + a.base();
  }

  KOKKOS_FORCEINLINE_FUNCTION void inspect_offset(std::int64_t i, value_type& sums) const {
    sums[faults] += offset_is_bad(i);
    if (hashing == Hash::compute) sums[hash] += mix(~i, a.offsets[i] - window.begin);
    if (i > 0) inspect_ends(i - 1, sums);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i, value_type& sums) const {
    const SlotRange found = a.window();
    if (found.begin != window.begin || found.end != window.end) {
      ++sums[faults];
      return;
    }
    if (i <= a.rows) inspect_offset(i, sums);
    const std::int64_t first = window.begin + i * entries_per_item;
    if (first >= window.end) return;
    const int count = static_cast<int>(min<std::int64_t>(window.end - first, entries_per_item + 1));
    Index indices[entries_per_item + 1];
    SPALIER_UNROLL
    for (int k = 0; k <= entries_per_item; ++k) indices[k] = a.indices[first + min(k, count - 1)];
    bool is_bad = false;
    int fallen = 0;
    SPALIER_UNROLL
    for (int k = 0; k < entries_per_item; ++k) {
      is_bad |= is_out_of_range(indices[k], a.base(), a.cols);
      fallen += k + 1 < count && indices[k + 1] <= indices[k];
    }
    sums[faults] += is_bad;
    sums[falls] += fallen;
    if (hashing == Hash::skip || is_bad) return;
    SPALIER_UNROLL
    for (int k = 0; k < entries_per_item; ++k) {
      if (k < count) sums[hash] += mix(i * entries_per_item + k, indices[k] - a.base());
    }
  }
};

/// Finds the same sums on a CPU, for a window that is known. Each item takes a share of the offsets
/// and one of the entries, in loops that the compiler can turn into SIMD code.
template <class Index>
struct InspectInShares : Findings {
  /// A larger share amortises its start, and a smaller one leaves its indices in the cache for the
  /// hash.
  static constexpr int share = 4096;

  InspectCompressed<Index> whole;

  std::int64_t items() const { return divide_up(whole.a.rows + 1 + whole.window.size(), share); }

  void operator()(std::int64_t item, value_type& total) const {
    const InspectCompressed<Index> inspect = whole;
    const auto begin_of = [count = items()](std::int64_t length, std::int64_t which) {
      return length / count * which + min(which, length % count);
    };
    value_type sums;
    const std::int64_t offsets = inspect.a.rows + 1;
    for (std::int64_t i = begin_of(offsets, item), end = begin_of(offsets, item + 1); i < end; ++i)
      inspect.inspect_offset(i, sums);
    inspect_entries(begin_of(inspect.window.size(), item),
                    begin_of(inspect.window.size(), item + 1), sums);
    total += sums;
  }

  /// The places count from the window's first slot.
  void inspect_entries(std::int64_t begin, std::int64_t end, value_type& sums) const {
    using Unsigned = std::make_unsigned_t<Index>;
    const Index* const indices = whole.a.indices + whole.window.begin;
    const Index base = whole.a.base();
    const auto is_bad = [base, cols = static_cast<Unsigned>(whole.a.cols)](Index index) {
      return static_cast<Unsigned>(index) - static_cast<Unsigned>(base) >= cols;
    };
    Index bad = begin == 0 && end > 0 && is_bad(indices[0]) ? 1 : 0;
    Index fallen = 0;
    for (std::int64_t k = max<std::int64_t>(begin, 1); k < end; ++k) {
      bad += is_bad(indices[k]) ? 1 : 0;
      fallen += indices[k] <= indices[k - 1] ? 1 : 0;
    }
    sums[faults] += bad;
    sums[falls] += fallen;
    if (whole.hashing == Hash::skip || bad != 0) return;
    for (std::int64_t k = begin; k < end; ++k) sums[hash] += mix(k, indices[k] - base);
  }
};

/// Adds up the findings with the kernel that suits the back end. On a CPU the window must be right.
/// Waits.
template <class Exec, class Index>
Findings::value_type inspect_compressed(const char* label, const Exec& exec,
                                        const InspectCompressed<Index>& inspect) {
  if constexpr (is_cpu<Exec>) {
    const InspectInShares<Index> shares{{}, inspect};
    return reduce<Kokkos::Sum, Findings::value_type>(label, exec, shares.items(), shares);
  } else {
    return reduce<Kokkos::Sum, Findings::value_type>(label, exec, inspect.items(), inspect);
  }
}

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

/// What the offsets of a pattern delimit, for messages.
struct Lines {
  const char* noun;  ///< null for the single line of a vector
  int rows_each;     ///< 0 if a line is no row
};

template <class Exec, class Index>
void throw_if_found(const Call& call, const Exec& exec, const InspectCompressed<Index>& inspect,
                    Fault fault, Lines lines) {
  const CsrPattern<Index>& a = inspect.a;
  const std::int64_t place =
      locate(exec, inspect, fault, fault == Fault::offset ? a.rows + 1 : inspect.window.end);
  if (place < 0) return;

  using Read = ReadFault<Index>;
  const auto facts = reduce<Kokkos::Sum, typename Read::value_type>("spalier::pattern::read_fault",
                                                                    exec, 1, Read{a, fault, place});
  const std::string line =
      lines.noun == nullptr ? "" : join(" in ", lines.noun, " ", facts[Read::row]);
  std::string cause =
      join(fault == Fault::offset ? "offsets[" : "indices[", place, "] is ", facts[Read::content]);
  if (fault == Fault::order) {
    cause += join(" after ", facts[Read::previous], line, broken_promise);
  } else if (fault == Fault::index) {
    cause += join(line.empty() ? "" : ",", line, expected_range(a.base(), a.cols));
  } else {
    cause += join(facts[Read::content] > a.nnz + a.base()
                      ? join(", which is past the arrays of ", a.nnz, " entries")
                      : "",
                  " (expected ", place == 0 ? a.base() : facts[Read::previous], " to ",
                  a.nnz + a.base(), ")",
                  a.base() == 0 && facts[Read::content] == a.nnz + 1
                      ? "; arrays that count from 1 need Base::one"
                      : "");
  }
  fail_pattern(call, cause, lines.rows_each == 0 ? -1 : facts[Read::row] * lines.rows_each);
}

}  // namespace spalier::detail
