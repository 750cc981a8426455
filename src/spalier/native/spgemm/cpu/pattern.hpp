// The pattern of a product on a CPU. Each thread takes its rows twice: to count, and to write.
//
// Where B's columns come in runs, as a mesh's do, its rows are first packed into words of bits, so
// that one step marks many. Where B is so wide that the threads' bits would outweigh the matrices,
// the products of a row are listed and sorted instead.
#pragma once

#include <spalier/native/spgemm/cpu/column_marks.hpp>
#include <spalier/native/spgemm/cpu/row_shares.hpp>
#include <spalier/native/spgemm/row_counts.hpp>

namespace spalier::detail {

template <class Exec, class Index>
class CpuProductPattern {
  using Word = ColumnWord<Index>;
  using Marks = ColumnMarks<Index>;

 public:
  CpuProductPattern(const Exec& exec, const FactorPatterns<Index>& factors)
      : exec_(exec),
        a_(factors.a),
        b_(factors.b),
        shares_(share_rows(exec, a_, b_)),
        words_(Word::words_for(b_.cols + b_.base())),
        is_marked_(words_ <= (a_.nnz + b_.nnz) / shares_.parts() + always_affordable_words),
        part_memory_(is_marked_ ? Marks::memory_for(words_)
                                : round_up(shares_.most_in_a_row * sizeof(Index), 64) / 8),
        memory_(allocate<std::uint64_t>("spalier::spgemm::marks", exec,
                                        part_memory_ * shares_.parts())),
        counts_(allocate<Index>("spalier::spgemm::rows", exec, a_.rows)) {
    if (is_marked_ && is_worth_packing()) pack();
  }

  void run(const AllocatePattern<Index>& allocate_pattern) const {
    pass("spalier::spgemm::cpu_count", {});
    const PatternArrays<Index> c =
        allocate_counted(exec_, counts_.data(), a_.rows, allocate_pattern);
    if (c.indices != nullptr) pass("spalier::spgemm::cpu_write", c);
  }

 private:
  static constexpr int always_affordable_words = 4096;

  /// Judged from a sample of B's entries.
  bool is_worth_packing() const {
    constexpr int least_reuse = 4;
    constexpr int samples = 1024;
    if (shares_.products < least_reuse * b_.nnz || b_.nnz < 2) return false;
    int joined = 0;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
      const Index* const pair = b_.indices + sample * 0x9E3779B97F4A7C15ULL % (b_.nnz - 1);
      joined += Word::of(pair[0]).number == Word::of(pair[1]).number ? 1 : 0;
    }
    return 2 * joined >= samples;
  }

  /// A row's words begin where its entries do.
  void pack() {
    packed_ = allocate<Word>("spalier::spgemm::packed", exec_, b_.nnz);
    packed_lengths_ = allocate<Index>("spalier::spgemm::packed_lengths", exec_, b_.rows);
    const int parts = cpu_parts(exec_, b_.nnz + b_.rows);
    for_each_part("spalier::spgemm::pack", exec_, parts, [&](int part) {
      const std::int64_t last = share_begin(b_.rows, part + 1, parts);
      for (std::int64_t row = share_begin(b_.rows, part, parts); row < last; ++row) {
        Word* const words = packed_.data() + b_.offsets[row];
        Index length = 0;
        Word open{-1, 0};
        for (std::int64_t k = b_.offsets[row], end = b_.offsets[row + 1]; k < end; ++k) {
          const Word word = Word::of(b_.indices[k]);
          const bool is_new = word.number != open.number;
          length += is_new ? 1 : 0;
          open = {word.number, word.bits | (is_new ? 0 : open.bits)};
          words[length - 1] = open;
        }
        packed_lengths_[row] = length;
      }
    });
  }

  /// Counts if `c` has no indices.
  void pass(const char* label, const PatternArrays<Index>& c) const {
    for_each_part(label, exec_, shares_.parts(), [&](int part) {
      std::uint64_t* const memory = memory_.data() + part * part_memory_;
      if (!is_marked_) return list_rows(part, reinterpret_cast<Index*>(memory), c);
      packed_.size() > 0 ? mark_rows<true>(part, memory, c) : mark_rows<false>(part, memory, c);
    });
  }

  template <bool is_packed>
  void mark_rows(int part, std::uint64_t* memory, const PatternArrays<Index> c) const {
    const CsrPattern<Index> a = a_;
    const CsrPattern<Index> b = b_;
    const Word* const packed = packed_.data();
    Marks marks(memory, words_);
    for (std::int64_t row = shares_.begins[part], last = shares_.begins[part + 1]; row < last;
         ++row) {
      const std::int64_t first = a.offsets[row];
      const std::int64_t end = a.offsets[row + 1];
      if (c.indices == nullptr && end - first == 1) {
        counts_[row] =
            static_cast<Index>(b.offsets[a.column(first) + 1] - b.offsets[a.column(first)]);
        continue;
      }
      for (std::int64_t entry = first; entry < end; ++entry) {
        const std::int64_t met = a.column(entry);
        const std::int64_t begin = b.offsets[met];
        if constexpr (is_packed) {
          for (const Word *word = packed + begin, *stop = word + packed_lengths_[met]; word < stop;
               ++word)
            marks.mark(*word);
        } else {
          __builtin_prefetch(b.indices + look_ahead(a, b, entry));
          for (std::int64_t k = begin, stop = b.offsets[met + 1]; k < stop; ++k)
            marks.mark(Word::of(b.indices[k]));
        }
      }
      if (c.indices == nullptr) {
        counts_[row] = marks.count();
      } else {
        marks.write(c.indices + c.offsets.reader()[row], c.offsets.base - b.base());
      }
    }
  }

  void list_rows(int part, Index* list, const PatternArrays<Index>& c) const {
    for (std::int64_t row = shares_.begins[part]; row < shares_.begins[part + 1]; ++row) {
      Index* end = list;
      for (std::int64_t entry = a_.offsets[row]; entry < a_.offsets[row + 1]; ++entry) {
        const std::int64_t met = a_.column(entry);
        for (std::int64_t k = b_.offsets[met]; k < b_.offsets[met + 1]; ++k)
          *end++ = b_.column(k) + c.offsets.base;
      }
      std::sort(list, end);
      end = std::unique(list, end);
      counts_[row] = static_cast<Index>(end - list);
      if (c.indices != nullptr) std::copy(list, end, c.indices + c.offsets.reader()[row]);
    }
  }

  const Exec& exec_;
  CsrPattern<Index> a_;
  CsrPattern<Index> b_;
  RowShares shares_;
  std::int64_t words_;
  bool is_marked_;
  std::int64_t part_memory_;
  Array<std::uint64_t> memory_;
  Array<Index> counts_;
  Array<Word> packed_;
  Array<Index> packed_lengths_;
};

}  // namespace spalier::detail
