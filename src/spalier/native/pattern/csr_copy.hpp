// A matrix's own copy as strictly sorted, zero-based CSR, with offsets as wide as its indices if
// they fit. That is the form that the vendors' libraries take.
#pragma once

#include <spalier/native/pattern/transpose.hpp>

namespace spalier::detail {

/// Marks the entries that are not a repeat of the one before, in a pattern whose rows never fall.
template <class Index>
struct MarkDistinct {
  CsrPattern<Index> a;
  std::int64_t* marks;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    marks[entry] = entry < a.nnz && (entry == 0 || a.indices[entry] != a.indices[entry - 1] ||
                                     a.offsets[a.row_of(entry)] == entry);
  }
};

/// Item i copies offset i and entry i. `ranks`, if there are repeats, is the scan of the marks.
template <class Index>
struct CopyDistinct {
  CsrPattern<Index> a;
  const std::int64_t* ranks;
  PositionWriter offsets;
  Index* indices;
  PositionWriter first_repeats;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    if (i <= a.rows) offsets.set(i, ranks != nullptr ? ranks[a.offsets[i]] : a.offsets[i]);
    if (ranks == nullptr) {
      if (i < a.nnz) indices[i] = a.column(i);
    } else if (i == a.nnz) {
      first_repeats.set(ranks[i], i);
    } else if (i < a.nnz && ranks[i + 1] != ranks[i]) {
      indices[ranks[i]] = a.column(i);
      first_repeats.set(ranks[i], i);
    }
  }
};

template <class Value, class Source>
struct SumRepeats {
  ValueSource<Source> source;
  Positions order;
  Positions first_repeats;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    if (order.empty()) {
      values[entry] = convert<Value>(source[entry]);
      return;
    }
    SumOf<Value, Source> sum(0);
    for (std::int64_t k = first_repeats[entry]; k < first_repeats[entry + 1]; ++k) {
      sum += convert<SumOf<Value, Source>>(source[order[k]]);
    }
    values[entry] = convert<Value>(sum);
  }
};

struct ComposePositions {
  Positions outer;
  Positions inner;
  PositionWriter result;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { result.set(i, outer[inner[i]]); }
};

template <class Index>
class CsrCopy {
 public:
  /// `a` has entries; `sorted` says whether its rows already rise strictly.
  template <class Exec>
  CsrCopy(const Exec& exec, const CsrPattern<Index>& a, bool sorted)
      : rows_(a.rows), cols_(a.cols) {
    if (sorted) {
      copy(exec, a, nullptr, a.nnz);
      return;
    }
    // Transposing twice is a stable sort of every row.
    const DerivedPattern<Index> once = transpose(exec, a, false);
    const DerivedPattern<Index> twice = transpose(exec, once.pattern(), false);
    order_ = twice.origins;
    for_each("spalier::csr_copy::order", exec, a.nnz,
             ComposePositions{once.origins.reader(), order_.reader(), order_.writer()});
    const auto ranks = allocate<std::int64_t>("spalier::csr_copy::ranks", exec, a.nnz + 1);
    for_each("spalier::csr_copy::mark", exec, ranks.size(),
             MarkDistinct<Index>{twice.pattern(), ranks.data()});
    const std::int64_t distinct =
        exclusive_scan("spalier::csr_copy::rank", exec, ranks.data(), ranks.size());
    first_repeats_ = PositionArray("spalier::csr_copy::repeats", exec, distinct + 1, a.nnz);
    copy(exec, twice.pattern(), ranks.data(), distinct);
  }

  std::int64_t value_count() const { return indices_.size(); }

  std::int64_t bytes() const {
    return offsets_.bytes() + indices_.bytes() + order_.bytes() + first_repeats_.bytes();
  }

  std::string describe() const {
    return join("a sorted CSR copy with ", value_count(), " entries");
  }

  template <class Value>
  CsrRef<Value, Index> with_values(const Value* values) const {
    return {
        {rows_, cols_, value_count(), offsets_.reader(), indices_.data()}, values, Order::sorted};
  }

  template <class Exec, class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    for_each("spalier::csr_copy::values", exec, value_count(),
             SumRepeats<Value, Source>{source, order_.reader(), first_repeats_.reader(), values});
  }

 private:
  template <class Exec>
  void copy(const Exec& exec, const CsrPattern<Index>& a, const std::int64_t* ranks,
            std::int64_t distinct) {
    offsets_ = PositionArray("spalier::csr_copy::offsets", exec, a.rows + 1,
                             max<std::int64_t>(distinct, std::numeric_limits<Index>::max()));
    indices_ = allocate<Index>("spalier::csr_copy::indices", exec, distinct);
    for_each(
        "spalier::csr_copy::pattern", exec, max(a.rows, a.nnz) + 1,
        CopyDistinct<Index>{a, ranks, offsets_.writer(), indices_.data(), first_repeats_.writer()});
  }

  std::int64_t rows_;
  std::int64_t cols_;
  PositionArray offsets_;
  Array<Index> indices_;
  PositionArray order_;  ///< the source's entries in sorted order; empty if they were sorted
  PositionArray first_repeats_;  ///< entry k sums those from order_[first_repeats_[k]] on
};

}  // namespace spalier::detail
