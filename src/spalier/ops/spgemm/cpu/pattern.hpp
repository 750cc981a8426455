// The pattern of a product on a CPU: the symbolic phase of Gustavson's row-by-row algorithm (see
// values.hpp). Each thread takes its rows twice: to count, and to write.
//
// A row that is like the one before it is copied (like_rows.hpp). Where B's columns come in runs,
// as a mesh's do, its rows are first packed into words of bits, so that one step marks many. Where
// B is so wide that the threads' bits would outweigh the matrices, the products of a row are listed
// and sorted instead.
#pragma once

#include <spalier/ops/spgemm/cpu/column_marks.hpp>
#include <spalier/ops/spgemm/cpu/like_rows.hpp>
#include <spalier/ops/spgemm/cpu/short_pattern.hpp>
#include <spalier/ops/spgemm/row_counts.hpp>

namespace spalier::detail::spgemm {

/// Gives the products of A's entries [first, last) as words: B's packed ones, or one for each
/// index.
template <class Index, class Met, bool is_packed>
struct RowWords {
  using Word = ColumnWord<Index>;
  using Item = std::conditional_t<is_packed, Word, Index>;

  Met met;
  const Item* items;
  const Index* packed_lengths;
  std::int64_t first;
  std::int64_t last;

  /// Calls visit(word) on each word, and span(first word, last word) on each row of B that has any.
  template <class Visit, class Span>
  [[gnu::always_inline]] void operator()(const Visit& visit, const Span& span) const {
    const RowWords own = *this;  // a copy, which no store can alias
    for (std::int64_t entry = own.first; entry < own.last; ++entry) {
      if constexpr (!is_packed) own.met.look_ahead(entry, own.items);
      const typename Met::Row row = own.met[entry];
      const Item* item = own.items + row.begin;
      const Item* const end =
          is_packed ? item + own.packed_lengths[row.number] : own.items + row.end;
      if (item == end) continue;
      span(word_of(*item), word_of(end[-1]));
      do visit(word_of(*item));
      while (++item != end);
    }
  }

  template <class Visit>
  [[gnu::always_inline]] void operator()(const Visit& visit) const {
    (*this)(visit, [](Word /*first*/, Word /*last*/) {});
  }

 private:
  static Word word_of(Word word) { return word; }
  static Word word_of(Index index) { return Word::of(index); }
};

template <class Exec, class Index>
class CpuProductPattern {
  using Word = ColumnWord<Index>;
  using Counter = ColumnCounter<Index>;
  using Writer = ColumnWriter<Index>;

 public:
  CpuProductPattern(const Exec& exec, const FactorPatterns<Index>& factors, RowShares shares)
      : exec_(exec),
        a_(factors.a),
        b_(factors.b),
        shares_(std::move(shares)),
        words_(Word::words_for(b_.cols + b_.base())),
        is_marked_(words_ <= (a_.nnz + b_.nnz) / shares_.parts() + always_affordable_words),
        part_memory_(is_marked_
                         ? round_up(max(Counter::memory_for(words_), Writer::memory_for(words_)), 8)
                         : round_up(shares_.most_in_a_row * sizeof(Index), 64) / 8),
        memory_(allocate<std::uint64_t>("spalier::spgemm::marks", exec,
                                        part_memory_ * shares_.parts())),
        counts_(allocate<Index>("spalier::spgemm::rows", exec, a_.rows)),
        like_rows_(exec, factors),
        likenesses_(allocate<Likeness>("spalier::spgemm::likenesses", exec, a_.rows)) {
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

  /// Whether packing B's rows into words pays, as judged from a sample of its entries.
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

  /// Packs B's rows into words. A row's words begin where its entries do.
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

  /// Writes the columns of all rows, or only counts them if `c` has no indices.
  void pass(const char* label, const PatternArrays<Index>& c) const {
    for_each_part(label, exec_, shares_.parts(), [&](int part) {
      std::uint64_t* const memory = memory_.data() + part * part_memory_;
      if (!is_marked_) return list_rows(part, reinterpret_cast<Index*>(memory), c);
      with_met_rows(a_, b_, [&](const auto& met) {
        using Met = std::decay_t<decltype(met)>;
        if (packed_.size() == 0)
          return mark_rows(part, memory,
                           RowWords<Index, Met, false>{met, b_.indices, nullptr, 0, 0}, c);
        mark_rows(part, memory,
                  RowWords<Index, Met, true>{met, packed_.data(), packed_lengths_.data(), 0, 0}, c);
      });
    });
  }

  template <class Words>
  void mark_rows(int part, std::uint64_t* memory, Words words,
                 const PatternArrays<Index>& c) const {
    const auto for_each_row = [&](const auto& visit) {
      words.last = a_.offsets[shares_.begins[part]];
      for (std::int64_t row = shares_.begins[part], end = shares_.begins[part + 1]; row < end;
           ++row) {
        words.first = std::exchange(words.last, a_.offsets[row + 1]);
        visit(static_cast<Index>(row));
      }
    };
    if (c.indices == nullptr) {
      const Counter counter(memory, words_);
      return for_each_row([&](Index row) {
        likenesses_[row] = row == shares_.begins[part] ? Likeness::none : like_rows_(row);
        if (likenesses_[row] != Likeness::none) {
          counts_[row] = counts_[row - 1];
        } else if (words.last - words.first == 1) {
          counts_[row] =
              static_cast<Index>(words.met[words.first].end - words.met[words.first].begin);
        } else {
          counts_[row] = counter.count(row, words);
        }
      });
    }
    const Writer writer(memory, words_);
    Index* out = c.indices + c.offsets.reader()[shares_.begins[part]];
    for_each_row([&](Index row) {
      const Index count = counts_[row];
      if (likenesses_[row] != Likeness::none) {
        const Index shift = likenesses_[row] == Likeness::shifted ? 1 : 0;
        std::transform(out - count, out, out, [=](Index before) { return before + shift; });
      } else if (count > 0) {
        writer.write(words, count, c.offsets.base - b_.base(), out);
      }
      out += count;
    });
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
  LikeRows<Index> like_rows_;
  Array<Likeness> likenesses_;
  Array<Word> packed_;
  Array<Index> packed_lengths_;
};

/// Finds the pattern of A B, in the arrays that `allocate_pattern` gives.
template <class Exec, class Index>
void cpu_product_pattern(const Exec& exec, const FactorPatterns<Index>& factors,
                         const AllocatePattern<Index>& allocate_pattern) {
  RowShares shares = share_rows(exec, factors.a, factors.b);
  if (CpuShortPattern<Exec, Index>::suits(factors, shares))
    return CpuShortPattern<Exec, Index>::run(exec, factors, shares, allocate_pattern);
  CpuProductPattern<Exec, Index>(exec, factors, std::move(shares)).run(allocate_pattern);
}

}  // namespace spalier::detail::spgemm
