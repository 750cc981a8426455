// A dense matrix, with its adaptors, to CSR with the entries that are not zero.
//
// The matrix is read once, in whichever order suits its layout, into a bit for each entry. A scan
// over the bits places the result, and the last kernel fetches only the values that are stored.
#pragma once

#include <spalier/formats/selection.hpp>
#include <spalier/kernels/pattern/target.hpp>
#include <spalier/portable/memory.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::convert {

/// A bit for each entry of a dense matrix. Each row has a whole number of words.
template <class Value>
struct DenseBits {
  static constexpr int bits = 32;
  /// The words that one step of the scan counts, and one lane group fills in.
  static constexpr int chunk = 32;

  StridedMatrix<const Value> d;
  bool is_triangle;
  Selection triangle;
  Mirror mirror;
  std::int64_t row_words;
  std::uint32_t* words;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return d.rows * row_words; }
  KOKKOS_FORCEINLINE_FUNCTION bool is_unit(std::int64_t row, std::int64_t column) const {
    return is_triangle && triangle.diagonal == Diagonal::unit && row == column;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value at(std::int64_t row, std::int64_t column) const {
    if (mirror == Mirror::none) return d(row, column);
    const bool is_given = triangle.has(row, column, d.rows);
    if (!is_given && !triangle.has(column, row, d.rows)) return value_cast<Value>(0.0F);
    const Value value = is_given ? d(row, column) : d(column, row);
    if (mirror == Mirror::symmetric) return value;
    return row == column ? real_part(value) : conjugate_if(!is_given, value);
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool is_stored(const Value& value) {
    using Bits = FloatBits<WideRealOf<Value>>;
    return !Bits(part_of(value, 0)).is_zero() ||
           (is_complex<Value> && !Bits(part_of(value, 1)).is_zero());
  }

  /// Takes the bits of the entries that are not zero, and keeps those that the triangle has.
  KOKKOS_FORCEINLINE_FUNCTION void set(std::int64_t row, std::int64_t word,
                                       std::uint32_t stored) const {
    const auto below = [&](std::int64_t column) {
      const std::int64_t count =
          min<std::int64_t>(max<std::int64_t>(column - word * bits, 0), bits);
      return static_cast<std::uint32_t>((std::uint64_t{1} << count) - 1);
    };
    if (is_triangle) {
      if (mirror == Mirror::none)
        stored &= below(triangle.last(row, d.cols)) & ~below(triangle.first(row));
      if (triangle.diagonal == Diagonal::unit) stored |= below(row + 1) & ~below(row);
    }
    words[row * row_words + word] = stored;
  }
};

/// Finds the bits of a row-major matrix on a GPU: the lanes read along a row, and vote.
template <class Exec, class Value>
struct MarkAlongRows : GroupKernel {
  using L = Lanes<Exec>;
  static constexpr int unroll = 8;
  static constexpr int resident_groups = 32;

  DenseBits<Value> bits;
  std::int64_t row_groups;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t row = group / row_groups;
    const std::int64_t first = (group - row * row_groups) * unroll;
    Value value[unroll];
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const std::int64_t column = (first + u) * L::width + L::id();
      value[u] = column < bits.d.cols ? load<Reuse::once>(&bits.d(row, column)) : Value(0);
    }
    L::issue_loads();
    std::uint32_t mine = 0;
    SPALIER_UNROLL
    for (int u = 0; u < unroll; ++u) {
      const std::uint32_t stored = L::ballot(DenseBits<Value>::is_stored(value[u]));
      if (L::id() == u) mine = stored;
    }
    if (L::id() < unroll && first + L::id() < bits.row_words) bits.set(row, first + L::id(), mine);
  }
};

/// A thread makes a word. Neighbouring threads take neighbouring words, or the same word of
/// neighbouring rows.
template <class Value>
struct MarkWords {
  DenseBits<Value> bits;
  bool down_columns;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    constexpr int unroll = 8;
    const std::int64_t row = down_columns ? item % bits.d.rows : item / bits.row_words;
    const std::int64_t word = down_columns ? item / bits.d.rows : item % bits.row_words;
    const std::int64_t first = word * DenseBits<Value>::bits;
    const int count =
        static_cast<int>(min<std::int64_t>(DenseBits<Value>::bits, bits.d.cols - first));
    std::uint32_t stored = 0;
    for (int done = 0; done < count; done += unroll) {
      Value value[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        value[u] = done + u < count ? bits.at(row, first + done + u) : Value(0);
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        stored |= (DenseBits<Value>::is_stored(value[u]) ? 1U : 0U) << (done + u);
    }
    bits.set(row, word, stored);
  }
};

struct CountChunks {
  const std::uint32_t* words;
  std::int64_t count;
  int chunk;
  std::int64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    int total = 0;
    for (std::int64_t word = number * chunk; word < min(count, (number + 1) * chunk); ++word)
      total += count_bits(words[word]);
    counts[number] = total;
  }
};

/// The lanes hold a word each, and take the chunk's entries side by side, so the writes are
/// coalesced.
template <class Exec, class Value, class Index>
struct FillFromBits : GroupKernel {
  using L = Lanes<Exec>;
  using Bits = DenseBits<Value>;
  static constexpr int unroll = 4;
  static constexpr int resident_groups = 40;

  Bits bits;
  bool conjugate;
  const std::int64_t* starts;
  PositionWriter offsets;
  Index* indices;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    // The chunks are taken backwards, since the end of the matrix was read last and is still in the
    // cache.
    const std::int64_t chunk = divide_up(bits.count(), Bits::chunk) - 1 - group;
    std::int64_t start = starts[chunk];
    for (int done = 0; done < Bits::chunk; done += L::width) {
      const std::int64_t word = chunk * Bits::chunk + done + L::id();
      const bool exists = word < bits.count();
      const std::uint32_t mask = exists ? bits.words[word] : 0;
      const auto row = static_cast<Index>(exists ? word / bits.row_words : 0);
      const auto first_column =
          static_cast<Index>(exists ? (word - row * bits.row_words) * Bits::bits : 0);
      const int end = L::running_sum(count_bits(mask));
      const int begin = end - count_bits(mask);
      if (exists && first_column == 0) offsets.set(row, start + begin);
      if (word == bits.count() - 1) offsets.set(bits.d.rows, start + end);
      const int total = L::shuffle(end, L::width - 1);
      for (int first = 0; first < total; first += unroll * L::width) {
        Index column[unroll] = {};
        Value value[unroll] = {};
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u) {
          if (first + u * L::width >= total) break;
          const int k = first + u * L::width + L::id();
          const int lane = L::count_up_to(end, k);
          const Index i = L::shuffle(row, lane);
          column[u] = L::shuffle(first_column, lane) +
                      nth_bit(L::shuffle(mask, lane), k - L::shuffle(begin, lane));
          value[u] = k < total && !bits.is_unit(i, column[u]) ? bits.at(i, column[u]) : Value(1);
        }
        L::issue_loads();
        SPALIER_UNROLL
        for (int u = 0; u < unroll; ++u) {
          const int k = first + u * L::width + L::id();
          if (k >= total) break;
          indices[start + k] = column[u] + offsets.base;
          values[start + k] = conjugate_if(conjugate, value[u]);
        }
      }
      start += total;
    }
  }

 private:
  /// The position of a set bit, counting those from 0 at the low end.
  KOKKOS_FORCEINLINE_FUNCTION static int nth_bit(std::uint32_t mask, int n) {
    int position = 0;
    SPALIER_UNROLL
    for (int step = Bits::bits / 2; step > 0; step /= 2) {
      if (count_bits(mask & ((1U << (position + step)) - 1)) <= n) position += step;
    }
    return position;
  }
};

template <class Exec, class Value, class Index>
Compressed<Value, Index> dense_to_csr(const Call& call, const Exec& exec,
                                      StridedMatrix<const Value> d, const Adaptors& adaptors,
                                      const CsrTarget<Value, Index>& target) {
  using Bits = DenseBits<Value>;
  if (adaptors.op.transpose) d = d.transposed();
  if (adaptors.triangle) d.rows = d.cols = min(d.rows, d.cols);
  check_shape(call.name(), d.rows, d.cols, 0, max_index<Index>);
  Bits bits{d,
            adaptors.triangle.has_value(),
            adaptors.triangle.value_or(Selection{}),
            adaptors.mirror,
            divide_up(d.cols, Bits::bits),
            nullptr};
  const std::int64_t chunks = divide_up(bits.count(), Bits::chunk);
  const auto memory =
      allocate<std::int64_t>("spalier::convert::bits", exec, chunks + divide_up(bits.count(), 2));
  std::int64_t* const starts = memory.data();
  bits.words = reinterpret_cast<std::uint32_t*>(starts + chunks);

  constexpr bool can_vote = Lanes<Exec>::width == Bits::bits;
  const bool votes = can_vote && !adaptors.mirrors() && d.is_row_major() && d.cols >= Bits::bits;
  if constexpr (can_vote) {
    const std::int64_t row_groups = divide_up(bits.row_words, MarkAlongRows<Exec, Value>::unroll);
    if (votes)
      for_each_group("spalier::convert::mark_rows", exec, d.rows * row_groups,
                     MarkAlongRows<Exec, Value>{{}, bits, row_groups});
  }
  if (!votes)
    for_each("spalier::convert::mark_words", exec, bits.count(),
             MarkWords<Value>{bits, !d.is_row_major()});
  for_each("spalier::convert::count_bits", exec, chunks,
           CountChunks{bits.words, bits.count(), Bits::chunk, starts});
  const std::int64_t nnz = exclusive_scan("spalier::convert::place_bits", exec, starts, chunks);

  target.check_count(call, nnz);
  const CsrArrays<Value, Index> result = target.allocate(d.rows, nnz);
  if (chunks == 0)
    for_each("spalier::convert::no_entries", exec, d.rows + 1, CopyPositions{{}, result.offsets});
  for_each_group(
      "spalier::convert::fill", exec, chunks,
      FillFromBits<Exec, Value, Index>{
          {}, bits, adaptors.op.conjugate, starts, result.offsets, result.indices, result.values});
  fence(exec, "spalier::convert");
  return filled(result, d.rows, d.cols, nnz);
}

}  // namespace spalier::detail::convert
