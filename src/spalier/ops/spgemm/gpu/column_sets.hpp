// The two ways in which lane groups collect the distinct columns of a row in scratch. Both take
// indices as B stores them.
#pragma once

#include <spalier/ops/spgemm/gpu/row_pass.hpp>
#include <spalier/portable/lane_sort.hpp>
#include <spalier/portable/scratch_atomics.hpp>

namespace spalier::detail::spgemm {

/// A bit for each column from `least` on. It needs no probing, and is sorted as it stands.
template <class Exec, class Index>
struct ColumnBitmap {
  using L = Lanes<Exec>;
  static constexpr int word_bits = 32;

  std::uint32_t* words;
  Index least;

  KOKKOS_FORCEINLINE_FUNCTION static int words_for(Index least, Index greatest) {
    return static_cast<int>((greatest - least) / word_bits) + 1;
  }

  /// Clears the words [first, last). Here and in `count` and `write`, a group takes such a range.
  KOKKOS_FORCEINLINE_FUNCTION void clear(int first, int last) const {
    for (int word = first + L::id(); word < last; word += L::width) words[word] = 0;
  }

  template <int size>
  KOKKOS_FORCEINLINE_FUNCTION bool operator()(const Index (&indices)[size]) const {
    SPALIER_UNROLL
    for (int u = 0; u < size; ++u) {
      const auto bit = static_cast<unsigned>(indices[u] - least);
      if (indices[u] >= 0)
        set_bits_in_scratch<Exec>(words + bit / word_bits, 1U << bit % word_bits);
    }
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION int count(int first, int last) const {
    int bits = 0;
    for (int word = first + L::id(); word < last; word += L::width) bits += count_bits(words[word]);
    return L::sum(bits);
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(int first, int last, const RowPass<Index>& pass,
                                         Index* out) const {
    // A round for each word writes whole runs, and a round for each bit of the fullest word does
    // not.
    constexpr int dense_word_bits = 4;
    for (; first < last; first += L::width) {
      std::uint32_t bits = first + L::id() < last ? words[first + L::id()] : 0;
      typename L::Mask used = L::ballot(bits != 0);
      if (used == 0) continue;
      const Index origin = pass.rebased(least) + first * word_bits;
      const int through = L::running_sum(count_bits(bits));
      const int total = L::shuffle(through, L::width - 1);
      int place = through - count_bits(bits);
      if (L::width == word_bits && total >= dense_word_bits * count_bits(used)) {
        for (; used != 0; used &= used - 1) {
          const int owner = lowest_bit(used);
          const std::uint32_t word = L::shuffle(bits, owner);
          const int to = L::shuffle(place, owner) + L::place_in(word);
          if (L::is_in(word)) out[to] = origin + (owner * word_bits + L::id());
        }
      } else {
        for (; bits != 0; bits &= bits - 1)
          out[place++] = origin + (L::id() * word_bits + lowest_bit(bits));
      }
      out += total;
    }
  }
};

/// The hash table of one lane group: open addressing, with linear probing.
template <class Exec, class Index>
class ColumnTable {
  using L = Lanes<Exec>;
  using Key = std::make_unsigned_t<Index>;

 public:
  static constexpr int most_columns = gpu_tuning::sorted_per_lane * L::width;
  static constexpr int most_slots = 2 * most_columns;
  static_assert(most_columns + SegmentWalk<Exec, Index>::round < most_slots);

  /// An empty table for a row of at most `bound` columns.
  KOKKOS_FORCEINLINE_FUNCTION ColumnTable(void* scratch, std::int64_t bound)
      : keys_(static_cast<Key*>(scratch)),
        bits_(highest_bit(static_cast<std::uint32_t>(
            4 * max<std::int64_t>(L::width, min<std::int64_t>(bound, most_columns)) - 1))) {
    for (int slot = L::id(); slot < 1 << bits_; slot += L::width) keys_[slot] = empty;
  }

  KOKKOS_FORCEINLINE_FUNCTION int count() const { return count_; }

  /// Inserts a round of indices. Returns false once the row has proved too large.
  template <int size>
  KOKKOS_FORCEINLINE_FUNCTION bool insert(const Index (&indices)[size]) {
    SPALIER_UNROLL
    for (int u = 0; u < size; ++u)
      count_ += count_bits(L::ballot(indices[u] >= 0 && is_new(static_cast<Key>(indices[u]))));
    return count_ <= most_columns;
  }

  /// Writes the columns in rising order, which spoils the table.
  KOKKOS_FORCEINLINE_FUNCTION void write(const RowPass<Index>& pass, Index* out) const {
    for (int slot = L::id(), packed = 0; slot < 1 << bits_; slot += L::width) {
      const Key key = keys_[slot];
      const typename L::Mask used = L::ballot(key != empty);
      L::barrier();
      if (key != empty) keys_[packed + L::place_in(used)] = key;
      packed += count_bits(used);
    }
    L::barrier();
    sort<1>();
    L::barrier();
    for (int k = L::id(); k < count_; k += L::width)
      out[k] = pass.rebased(static_cast<Index>(keys_[k]));
  }

 private:
  static constexpr Key empty = ~Key{0};

  KOKKOS_FORCEINLINE_FUNCTION bool is_new(Key key) const {
    for (unsigned slot = slot_of(key, bits_);; slot = (slot + 1) & ((1U << bits_) - 1)) {
      const Key held = exchange_in_scratch_if<Exec>(keys_ + slot, empty, key);
      if (held == empty || held == key) return held == empty;
    }
  }

  /// Sorts the packed keys, with the fewest for each lane that will do.
  template <int each>
  KOKKOS_FORCEINLINE_FUNCTION void sort() const {
    if constexpr (each < gpu_tuning::sorted_per_lane) {
      if (count_ > each * L::width) return sort<2 * each>();
    }
    Key mine[each];
    SPALIER_UNROLL
    for (int k = 0; k < each; ++k)
      mine[k] = k * L::width + L::id() < count_ ? keys_[k * L::width + L::id()] : empty;
    LaneSort<Exec, Key, each>::run(mine);
    L::barrier();
    SPALIER_UNROLL
    for (int k = 0; k < each; ++k) keys_[L::id() * each + k] = mine[k];
  }

  Key* keys_;
  int bits_;
  int count_ = 0;
};

}  // namespace spalier::detail::spgemm
