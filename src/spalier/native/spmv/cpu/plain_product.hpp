// y = alpha A x + beta z, and its transposed form, on plain CSR arrays on a CPU.
// Each thread takes an equal share of entries plus rows, cut anywhere, even inside a row.
#pragma once

#include <spalier/core/workspace.hpp>
#include <spalier/formats/csr_ref.hpp>
#include <spalier/native/cpu_parts.hpp>
#include <spalier/native/spmv/cpu/pack.hpp>

#include <algorithm>
#include <array>

namespace spalier::detail {

/// A place on the way through a matrix: so many rows are finished, and so many entries used.
struct RowCut {
  std::int64_t row;
  std::int64_t entry;
};

/// The rows that are finished after `work` steps, where an entry and a row's end are a step each.
template <class Index>
KOKKOS_INLINE_FUNCTION std::int64_t rows_finished_by(const CsrPattern<Index>& a,
                                                     std::int64_t work) {
  return first_where(0, a.rows, [&](std::int64_t row) { return a.offsets[row + 1] + row >= work; });
}

template <class Index>
RowCut cut_before(const CsrPattern<Index>& a, int part, int parts) {
  if (part == 0) return {0, 0};
  if (part == parts) return {a.rows, a.nnz};
  const std::int64_t work = share_begin(a.nnz + a.rows, part, parts);
  const std::int64_t row = rows_finished_by(a, work);
  return {row, work - row};
}

template <class Exec, class Value, class Index, class Ops>
void cpu_gather_product(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops,
                        Workspace& workspace) {
  using Sum = typename Ops::Sum;
  struct Loose {
    LooseEnds<Sum> sums;
    std::int64_t head_row;  ///< the row that the head finishes, or -1
  };
  const int parts = cpu_parts(exec, a.nnz + a.rows);
  auto* const loose = workspace.scratch<Loose>(exec, parts);
  const auto vectors = cpu_vectors(ops);
  const auto kernel = cpu_kernels<Value, Index>(ops).rows;
  for_each_part("spalier::spmv::cpu_rows", exec, parts, [&](int part) {
    const RowCut first = cut_before(a, part, parts);
    const RowCut last = cut_before(a, part + 1, parts);
    const bool inside = first.entry > a.offsets[first.row];
    loose[part] = {kernel({a.offsets.data, a.offsets.wide, a.base(), a.indices, a.values, first.row,
                           last.row, first.entry, last.entry, inside},
                          vectors),
                   inside && first.row < last.row ? first.row : -1};
  });

  Sum carry(0);
  for (int part = 0; part < parts; ++part) {
    if (loose[part].head_row >= 0) {
      ops.store(loose[part].head_row, carry + loose[part].sums.head);
      carry = Sum(0);
    }
    carry += loose[part].sums.tail;
  }
}

/// The transposed product needs no atomics: each thread adds into sums of its own, which span only
/// the columns that its entries reach, and the threads then share out adding those up.
template <class Exec, class Value, class Index, class Ops>
class CpuScatterProduct {
  using Sum = typename Ops::Sum;
  /// Bounds the workspace on a stack, and adding up more buffers would cost more than it gains.
  static constexpr int most_parts = 256;

 public:
  CpuScatterProduct(const Exec& exec, const CsrRef<Value, Index>& a, const Ops& ops)
      : exec_(exec), a_(a), ops_(ops), parts_(min(most_parts, cpu_parts(exec, a.nnz + a.rows))) {}

  void run(Workspace& workspace) {
    for_each_part("spalier::spmv::cpu_spans", exec_, parts_, [&](int part) { find_span(part); });
    // Where columns are scattered, every thread spans all of them; fewer threads then bound the
    // memory.
    while (place_spans() > 2 * (a_.nnz + a_.cols)) merge_spans();
    Sum* const sums = workspace.scratch<Sum>(exec_, place_spans());
    for_each_part("spalier::spmv::cpu_scatter", exec_, parts_,
                  [&](int part) { scatter(spans_[part], sums); });
    const int adders = cpu_parts(exec_, a_.cols + place_spans());
    for_each_part("spalier::spmv::cpu_add_spans", exec_, adders, [&](int part) {
      add_up(share_begin(a_.cols, part, adders), share_begin(a_.cols, part + 1, adders), sums);
    });
  }

 private:
  struct Span {
    RowCut first;
    std::int64_t last_entry;
    std::int64_t begin, end;  ///< its columns; none if end <= begin
    std::int64_t place;       ///< of its sums in the workspace

    std::int64_t size() const { return max<std::int64_t>(0, end - begin); }
  };

  void find_span(int part) {
    Span& span = spans_[part];
    span = {cut_before(a_, part, parts_), cut_before(a_, part + 1, parts_).entry, 0, a_.cols, 0};
    if (parts_ == 1) return;
    auto lowest = static_cast<Index>(a_.cols);
    Index highest = -1;
    for (std::int64_t entry = span.first.entry; entry < span.last_entry; ++entry) {
      lowest = min(lowest, a_.column(entry));
      highest = max(highest, a_.column(entry));
    }
    span.begin = lowest;
    span.end = highest + 1;
  }

  std::int64_t place_spans() {
    std::int64_t total = 0;
    for (int part = 0; part < parts_; ++part) {
      spans_[part].place = total;
      total += spans_[part].size();
    }
    return total;
  }

  void merge_spans() {
    for (int part = 0; part < parts_; part += 2) {
      const Span& left = spans_[part];
      const Span& right = spans_[min(part + 1, parts_ - 1)];
      spans_[part / 2] = {left.first, right.last_entry, min(left.begin, right.begin),
                          max(left.end, right.end), 0};
    }
    parts_ = (parts_ + 1) / 2;
  }

  void scatter(Span span, Sum* sums) const {
    const CsrRef<Value, Index> a = a_;
    const bool conjugate = ops_.conjugate;
    std::fill_n(sums + span.place, span.size(), Sum(0));
    const std::int64_t shift = span.place - span.begin;
    for (std::int64_t row = span.first.row, entry = span.first.entry; entry < span.last_entry;
         ++row) {
      const auto x = ops_.x[row];
      for (const std::int64_t end = min(a.offsets[row + 1], span.last_entry); entry < end;
           ++entry) {
        sums[shift + a.column(entry)] += multiply<Sum>(conjugate_if(conjugate, a.values[entry]), x);
      }
    }
  }

  void add_up(std::int64_t first, std::int64_t last, const Sum* sums) const {
    constexpr std::int64_t block = 512;  // stays in the L1 cache
    const Ops ops = ops_;
    for (; first < last; first += block) {
      const std::int64_t end = min(first + block, last);
      Sum total[block] = {};
      for (int part = 0; part < parts_; ++part) {
        const Span& span = spans_[part];
        for (std::int64_t c = max(first, span.begin); c < min(end, span.end); ++c) {
          total[c - first] += sums[span.place + c - span.begin];
        }
      }
      for (std::int64_t c = first; c < end; ++c) ops.store(c, total[c - first]);
    }
  }

  const Exec& exec_;
  const CsrRef<Value, Index>& a_;
  const Ops& ops_;
  int parts_;
  std::array<Span, most_parts> spans_;
};

}  // namespace spalier::detail
