// The columns of one row of a product, as a CPU thread collects them: a bit for each column, and a
// list of the words in use. Marking has no branch, and only the list needs sorting.
#pragma once

#include <spalier/portable/lanes.hpp>

#include <algorithm>
#include <utility>

namespace spalier::detail {

/// Up to 32 neighbouring columns.
template <class Index>
struct ColumnWord {
  static constexpr int shift = 5;

  Index number;
  std::uint32_t bits;

  static ColumnWord of(Index column) { return {column >> shift, 1U << (column & 31)}; }
  static std::int64_t words_for(std::int64_t columns) { return (columns >> shift) + 1; }
};

template <class Index>
class ColumnMarks {
  using Word = ColumnWord<Index>;

 public:
  /// In 64-bit words, and in whole cache lines.
  static std::int64_t memory_for(std::int64_t words) {
    return round_up(groups_for(words) * 2 + (words + 1) * (4 + std::int64_t{sizeof(Index)}) / 8 + 2,
                    8);
  }

  ColumnMarks(std::uint64_t* memory, std::int64_t words)
      : groups_(memory),
        used_groups_(memory + groups_for(words)),
        used_(reinterpret_cast<Index*>(used_groups_ + groups_for(words))),
        bits_(reinterpret_cast<std::uint32_t*>(used_ + words + 1)) {
    std::fill_n(groups_, groups_for(words), 0);
    std::fill_n(bits_, words, 0);
  }

  [[gnu::always_inline]] void mark(Word word) {
    const std::uint32_t before = bits_[word.number];
    bits_[word.number] = before | word.bits;
    used_[size_] = word.number;
    size_ += before == 0 ? 1 : 0;
  }

  /// This and `write` leave no column marked.
  [[gnu::always_inline]] Index count() {
    Index columns = 0;
    for (std::int64_t k = 0; k < size_; ++k)
      columns += count_bits(std::exchange(bits_[used_[k]], 0));
    size_ = 0;
    return columns;
  }

  /// In rising order, each plus `shift`.
  [[gnu::always_inline]] void write(Index* out, Index shift) {
    sort_used(used_, size_, groups_, used_groups_);
    for (std::int64_t k = 0; k < size_; ++k) {
      const Index first = (used_[k] << Word::shift) + shift;
      for (std::uint32_t bits = std::exchange(bits_[used_[k]], 0); bits != 0; bits &= bits - 1)
        *out++ = first + lowest_bit(bits);
    }
    size_ = 0;
  }

 private:
  /// A *group* is 64 words, with a bit for each.
  static std::int64_t groups_for(std::int64_t words) { return words / 64 + 2; }

  /// Through the groups' bits, unless the words lie so far apart that comparing is quicker.
  static void sort_used(Index* used, std::int64_t size, std::uint64_t* groups,
                        std::uint64_t* used_groups) {
    constexpr int groups_worth_a_word = 24;
    if (size < 2) return;
    Index least = used[0];
    Index greatest = used[0];
    for (std::int64_t k = 1; k < size; ++k) {
      least = min(least, used[k]);
      greatest = max(greatest, used[k]);
    }
    if ((greatest - least) / 64 > groups_worth_a_word * size) return std::sort(used, used + size);

    for (std::int64_t k = 0; k < size; ++k)
      groups[used[k] >> 6] |= std::uint64_t{1} << (used[k] & 63);
    std::int64_t count = 0;
    for (std::int64_t group = least >> 6; group <= greatest >> 6; ++group) {
      used_groups[count] = group;
      count += groups[group] != 0 ? 1 : 0;
    }
    for (std::int64_t k = 0; k < count; ++k) {
      const std::uint64_t group = used_groups[k];
      for (std::uint64_t bits = std::exchange(groups[group], 0); bits != 0; bits &= bits - 1)
        *used++ = static_cast<Index>(group * 64 + __builtin_ctzll(bits));
    }
  }

  std::uint64_t* groups_;
  std::uint64_t* used_groups_;
  Index* used_;
  std::uint32_t* bits_;
  std::int64_t size_ = 0;
};

}  // namespace spalier::detail
