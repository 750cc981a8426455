// An entry of the factors, as other rows poll it. The number is its own flag, which saves a memory
// fence at every level: all ones, a NaN, mean "not yet written". Unlike a solve's cell, it stays
// readable as a plain number.
#pragma once

#include <spalier/portable/launch.hpp>
#include <spalier/portable/polling.hpp>

namespace spalier::detail::factor {

template <class Number>
struct Awaited {
  using Word = std::conditional_t<sizeof(Number) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int size = sizeof(Number) / sizeof(Word);
  static constexpr Word unwritten = ~Word{0};

  Word words[size];

  /// One that has yet to come, or a zero.
  KOKKOS_FORCEINLINE_FUNCTION static Awaited if_needed(bool is_needed) {
    Awaited entry;
    for (Word& word : entry.words) word = is_needed ? unwritten : 0;
    return entry;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void publish(Number* to, const Number& number) {
    Awaited entry;
    memcpy(entry.words, &number, sizeof(Number));
    for (Word& word : entry.words) word = ~as_filled(word);
    publish_words(reinterpret_cast<Word*>(to), entry.words);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_missing() const {
    return words[0] == unwritten || words[size - 1] == unwritten;
  }

  KOKKOS_FORCEINLINE_FUNCTION void poll(const Number* from) {
    if (is_missing()) poll_words(reinterpret_cast<const Word*>(from), words);
  }

  KOKKOS_FORCEINLINE_FUNCTION Number number() const {
    Number number;
    memcpy(static_cast<void*>(&number), words, sizeof(Number));
    return number;
  }
};

struct MarkUnwritten {
  struct alignas(widest_load) Piece {
    std::uint64_t low;
    std::uint64_t high;
  };

  Piece* pieces;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    pieces[k] = {~std::uint64_t{0}, ~std::uint64_t{0}};
  }
};

/// The array must have room up to the next whole Piece.
template <class Exec, class Number>
void mark_unwritten(const Exec& exec, Number* numbers, std::int64_t count) {
  for_each("spalier::factor::clear", exec,
           divide_up(count * std::int64_t{sizeof(Number)}, widest_load),
           MarkUnwritten{reinterpret_cast<MarkUnwritten::Piece*>(numbers)});
}

}  // namespace spalier::detail::factor
