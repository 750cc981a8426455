// Some of a pattern's entries, as a bit for each. Every word of bits also holds the number of
// members before it, so that a thread finds any member's rank with one load. The field calls this a
// rank dictionary.
#pragma once

#include <spalier/formats/positions.hpp>
#include <spalier/portable/bits.hpp>
#include <spalier/portable/memory.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail {

struct alignas(16) EntryWord {
  static constexpr int entries = 64;

  std::uint64_t bits;
  std::int64_t members_before;

  /// These two take any entry of this word, by its number in the whole pattern.
  KOKKOS_FORCEINLINE_FUNCTION bool has(std::int64_t entry) const {
    return (bits >> (entry % entries) & 1U) != 0;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t rank(std::int64_t entry) const {
    return members_before + count_bits(bits & ((std::uint64_t{1} << (entry % entries)) - 1));
  }
};

/// Where each row's members begin among all members.
struct MemberOffsets {
  Positions of_pattern;
  const EntryWord* words;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator[](std::int64_t row) const {
    const std::int64_t entry = of_pattern[row];
    return words[entry / EntryWord::entries].rank(entry);
  }
};

struct RankOffsets {
  MemberOffsets from;
  PositionWriter to;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const { to.set(row, from[row]); }
};

struct PackMarks {
  using value_type = std::int64_t;

  const std::uint64_t* marks;  ///< a byte of 0 or 1 for each entry
  EntryWord* words;

  KOKKOS_FUNCTION void operator()(std::int64_t word, std::int64_t& members, bool is_final) const {
    // The product gathers the lowest bits of eight little-endian bytes in its highest byte.
    constexpr std::uint64_t gather = 0x0102040810204080ULL;
    std::uint64_t bits = 0;
    for (unsigned k = 0; k < 8; ++k)
      bits |= read_word(marks + 8 * word + k) * gather >> 56U << 8 * k;
    if (is_final) words[word] = {bits, members};
    members += count_bits(bits);
  }
};

/// A lane group writes the bits of a few words, by ballots.
template <class Exec, class Predicate>
struct VoteOnEntries : GroupKernel {
  using L = Lanes<Exec>;
  using IsShort = void;
  static constexpr int votes = 8;
  static constexpr int entries = votes * L::width;
  static constexpr int resident_groups = 32;

  Predicate holds;
  std::int64_t count;
  EntryWord* words;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t first = group * entries;
    bool held[votes];
    SPALIER_UNROLL
    for (int k = 0; k < votes; ++k) {
      const std::int64_t entry = first + k * L::width + L::id();
      held[k] = count > 0 && holds(min(entry, count - 1)) & (entry < count);
    }
    std::uint64_t bits = 0;
    SPALIER_UNROLL
    for (int k = 0; k < votes; ++k) {
      const int place = k * L::width % EntryWord::entries;
      bits |= std::uint64_t{L::ballot(held[k])} << place;
      if (place + L::width < EntryWord::entries) continue;
      const std::int64_t word = (first + k * L::width) / EntryWord::entries;
      if (L::id() == 0 && word <= count / EntryWord::entries) words[word].bits = bits;
      bits = 0;
    }
  }
};

/// The same with a CPU's thread for each word.
template <class Predicate>
struct FillWord {
  Predicate holds;
  std::int64_t count;
  EntryWord* words;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    const std::int64_t first = word * EntryWord::entries;
    const std::int64_t size = min<std::int64_t>(EntryWord::entries, count - first);
    std::uint64_t bits = 0;
    for (std::int64_t k = 0; k < size; ++k) bits |= std::uint64_t{holds(first + k)} << k;
    words[word].bits = bits;
  }
};

struct CountMembers {
  using value_type = std::int64_t;

  EntryWord* words;

  KOKKOS_FUNCTION void operator()(std::int64_t word, std::int64_t& members, bool is_final) const {
    if (is_final) words[word].members_before = members;
    members += count_bits(words[word].bits);
  }
};

/// Calls visit(entry, rank) on each member, with a thread for each entry.
template <class Visit>
struct VisitMember {
  const EntryWord* words;
  Visit visit;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    const EntryWord word = words[entry / EntryWord::entries];
    if (word.has(entry)) visit(entry, word.rank(entry));
  }
};

/// The same with a CPU's thread for each word. It jumps from member to member, so no branch depends
/// on a single bit.
template <class Visit>
struct VisitMembersOfWord {
  const EntryWord* words;
  Visit visit;

  KOKKOS_FUNCTION void operator()(std::int64_t word) const {
    std::int64_t rank = words[word].members_before;
    for (std::uint64_t bits = words[word].bits; bits != 0; bits &= bits - 1)
      visit(word * EntryWord::entries + lowest_bit(bits), rank++);
  }
};

class EntrySet {
 public:
  EntrySet() = default;

  /// mark(marks) launches a kernel that sets marks[entry] to 0 or 1 for all `entries`. Waits.
  template <class Exec, class Mark>
  EntrySet(const Exec& exec, std::int64_t entries, const Mark& mark)
      : entries_(entries),
        words_(allocate<EntryWord>("spalier::entry_set", exec, entries / EntryWord::entries + 1)) {
    const auto marks = allocate<unsigned char>("spalier::entry_set::marks", exec,
                                               words_.size() * EntryWord::entries);
    fill_with_zeros(exec, marks.data() + entries, marks.size() - entries);
    mark(marks.data());
    size_ = scan("spalier::entry_set::pack", exec, words_.size(),
                 PackMarks{reinterpret_cast<const std::uint64_t*>(marks.data()), words_.data()});
  }

  /// The int64_t that `where` needs for so many entries.
  static std::int64_t room_for(std::int64_t entries) {
    return 2 * (entries / EntryWord::entries + 1);
  }

  /// The entries for which holds(entry) is true. It may be asked more than once. The set lies in
  /// `room`, which must outlive it. Waits.
  template <class Exec, class Predicate>
  static EntrySet where(const Exec& exec, std::int64_t entries, const Predicate& holds,
                        std::int64_t* room) {
    EntrySet set;
    set.entries_ = entries;
    set.words_ = {std::shared_ptr<void>(std::shared_ptr<void>(), room), room_for(entries) / 2};
    if constexpr (Lanes<Exec>::width == 1) {
      for_each("spalier::entry_set::vote", exec, set.words_.size(),
               FillWord<Predicate>{holds, entries, set.words_.data()});
    } else {
      using Vote = VoteOnEntries<Exec, Predicate>;
      for_each_group("spalier::entry_set::vote", exec, entries / Vote::entries + 1,
                     Vote{{}, holds, entries, set.words_.data()});
    }
    set.size_ =
        scan("spalier::entry_set::count", exec, set.words_.size(), CountMembers{set.words_.data()});
    return set;
  }

  /// The number of members.
  std::int64_t size() const { return size_; }
  /// There is a word for the place after the last entry too, whose rank is size().
  const EntryWord* words() const { return words_.data(); }
  std::int64_t bytes() const { return words_.bytes(); }

  /// Calls visit(entry, rank) on each member, in parallel.
  template <class Exec, class Visit>
  void for_each_member(const char* label, const Exec& exec, const Visit& visit) const {
    if constexpr (is_cpu<Exec>) {
      for_each(label, exec, words_.size(), VisitMembersOfWord<Visit>{words(), visit});
    } else {
      for_each_light(label, exec, entries_, VisitMember<Visit>{words(), visit});
    }
  }

 private:
  std::int64_t entries_ = 0;
  std::int64_t size_ = 0;
  Array<EntryWord> words_;
};

}  // namespace spalier::detail
