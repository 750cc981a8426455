// Tiled storage, for irregular rows, and its product.
//
// A tile is about a fixed number of consecutive entries, for one lane group. It ends with a row,
// unless that row is longer than a tile (see kernels/rows/split_rows.hpp). Each lane takes a
// *strip* of eight consecutive entries at a time, so all lanes are busy whatever the rows' lengths.
// A bit per entry marks the ends of rows, in place of offsets, and a segmented sum adds up the rows
// (see strips.hpp).
//
// The strips of a round are interleaved in 16-byte chunks, which makes each load wide and
// coalesced. Live values stay in the caller's order instead. The lanes then multiply a round's
// entries side by side, and take their strips of products from scratch.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/kernels/rows/split_rows.hpp>
#include <spalier/kernels/rows/vector_reader.hpp>
#include <spalier/ops/spmv/column_encoding.hpp>
#include <spalier/ops/spmv/gpu/strips.hpp>

namespace spalier::detail::spmv {

inline constexpr int strip_length = 8;

template <class Index>
struct alignas(widest_load) Tile {
  std::int64_t first_strip;
  std::int64_t first_index_byte;
  Index lowest_column;
  Index first_row;  ///< counted among the rows that the tiles hold
  std::uint16_t entries;
  ColumnEncoding encoding;  ///< narrow or wide
  bool continues_row;       ///< its first row began in an earlier tile
  bool opens_row;           ///< its last row begins here and goes on in later tiles

  KOKKOS_FORCEINLINE_FUNCTION int strips() const {
    return (entries + strip_length - 1) / strip_length;
  }
};

/// What the product needs only for split rows, and what refilling the values needs.
struct TileLinks {
  std::int64_t first_entry;
  ChunkSpan spans[2];  ///< the tiles of the row that it continues, and of the one that it opens
};

/// One lane's eight items of an interleaved array.
template <class T>
struct Strip {
  static constexpr int per_chunk = widest_load / sizeof(T);
  static constexpr int chunks = strip_length / per_chunk;
  struct alignas(widest_load) Chunk {
    T items[per_chunk];
  };

  Chunk chunk[chunks];

  KOKKOS_FORCEINLINE_FUNCTION T& operator[](int k) {
    return chunk[k / per_chunk].items[k % per_chunk];
  }

  /// Loads the strip. `round` is where the round's items begin, and `lanes` how many strips it has.
  KOKKOS_FORCEINLINE_FUNCTION void read(const T* round, int lane, int lanes) {
    SPALIER_UNROLL
    for (int c = 0; c < chunks; ++c) {
      chunk[c] = load<Reuse::once>(reinterpret_cast<const Chunk*>(round) + (c * lanes + lane));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void write(T* round, int lane, int lanes) const {
    SPALIER_UNROLL
    for (int c = 0; c < chunks; ++c) reinterpret_cast<Chunk*>(round)[c * lanes + lane] = chunk[c];
  }
};

template <class Index>
struct TilesRef {
  std::int64_t count = 0;
  const Tile<Index>* tiles = nullptr;
  const TileLinks* links = nullptr;
  const std::uint8_t* row_ends =
      nullptr;  ///< a byte per strip; a tile's last entry is always marked
  const unsigned char* indices = nullptr;
  const Index* rows = nullptr;  ///< the rows that the tiles hold; null if that is all of them

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row(std::int64_t held) const {
    return rows != nullptr ? rows[held] : held;
  }
};

/// The caller's values, as the tiles' entries see them.
template <class Value>
struct LiveValues {
  ValueSource<Value> source;
  bool is_as_stored;
};

/// Values is `const Value*` for interleaved strips, or LiveValues<Value>.
template <class Exec, class Value, class Index, class Ops, class Values = const Value*>
class TileProduct {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  /// Finished rows pass through scratch memory, this many at a time, so that y is written
  /// coalesced.
  static constexpr int staged_rows = 2 * L::width;

 public:
  static constexpr bool is_live = !std::is_pointer_v<Values>;
  /// A slot is skipped after each strip, so that the strips lie in different memory banks.
  static constexpr int scratch_bytes =
      (is_live ? (strip_length + 1) * L::width : staged_rows) * sizeof(Sum);

  KOKKOS_FORCEINLINE_FUNCTION static void run(const TilesRef<Index>& a, const Values& values,
                                              const Ops& ops,
                                              const SplitRows<Exec, Sum>& split_rows,
                                              std::int64_t number, Sum* staged) {
    const Tile<Index> tile = load_whole(a.tiles + number);
    if (a.rows == nullptr && L::id() == 0) ops.prefetch(tile.first_row);
    Sum carry(0);
    int rows_done = 0;
    // One lane draws for each end of the tile. It fetches the span now, off the critical path.
    const bool has_split_row = tile.continues_row || tile.opens_row;
    ChunkSpan span =
        has_split_row ? load<Reuse::once>(&a.links[number].spans[L::id() % 2]) : ChunkSpan{};
    [[maybe_unused]] const std::int64_t first_entry =
        is_live ? load<Reuse::once>(&a.links[number].first_entry) : 0;
    int done = 0;
    SPALIER_NO_UNROLL
    do {
      const int lanes = min(tile.strips() - done, L::width);
      // Lanes beyond a short round repeat its last strip, which costs no traffic, and mark no row.
      const int lane = min(L::id(), lanes - 1);
      std::uint32_t ends = load<Reuse::once>(a.row_ends + tile.first_strip + done + lane);
      Sum sums[strip_length];
      if constexpr (is_live) {
        multiply_side_by_side(a, tile, values, ops, first_entry, done, lane, lanes, staged);
        L::barrier();
        SPALIER_UNROLL
        for (int k = 0; k < strip_length; ++k) sums[k] = staged[lane * (strip_length + 1) + k];
        L::barrier();
      } else {
        multiply_strip(a, tile, values, ops, done, lane, lanes, sums);
      }
      if (lane != L::id()) ends = 0;
      // Padding follows the tile's last marked entry, so it never enters a sum that is used.
      add_along_rows<Exec>(sums, ends, carry);

      const int rows_through = L::running_sum(count_bits(ends));
      const int rows = L::shuffle(rows_through, L::width - 1);
      const int opened = tile.opens_row && done + lanes == tile.strips() ? rows - 1 : -1;
      SPALIER_NO_UNROLL
      for (int first = 0; first < rows; first += staged_rows) {
        stage_row_ends<staged_rows>(sums, ends, rows_through - count_bits(ends) - first, staged);
        L::barrier();
        SPALIER_NO_UNROLL
        for (int k = first + L::id(); k < min(rows, first + staged_rows); k += L::width) {
          if (k == opened || (tile.continues_row && rows_done + k == 0)) {
            split_rows.leave(number, k == opened, staged[k - first]);
          } else {
            ops.store(a.row(tile.first_row + rows_done + k), staged[k - first]);
          }
        }
        L::barrier();
      }
      rows_done += rows;
      done += L::width;
    } while (done < tile.strips());

    if (!has_split_row) return;
    for (int end = L::id(); end < max(L::width, 2); end += L::width) {
      if (end != L::id()) span = a.links[number].spans[1];  // a lone lane takes both ends in turn
      const bool is_split = end == 0 ? tile.continues_row : end == 1 && tile.opens_row;
      split_rows.finish(is_split && split_rows.draw(span),
                        a.row(tile.first_row + (end == 0 ? 0 : rows_done - 1)), span, ops);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void read_columns(const TilesRef<Index>& a,
                                                       const Tile<Index>& tile, int done, int lane,
                                                       int lanes, Strip<Index>& column) {
    const unsigned char* const indices = a.indices + tile.first_index_byte;
    if (tile.encoding == ColumnEncoding::narrow) {
      Strip<NarrowColumn> narrow;
      narrow.read(reinterpret_cast<const NarrowColumn*>(indices) + done * strip_length, lane,
                  lanes);
      SPALIER_UNROLL
      for (int k = 0; k < strip_length; ++k) column[k] = narrow[k];
    } else {
      column.read(reinterpret_cast<const Index*>(indices) + done * strip_length, lane, lanes);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static void multiply_strip(const TilesRef<Index>& a,
                                                         const Tile<Index>& tile,
                                                         const Value* values, const Ops& ops,
                                                         int done, int lane, int lanes,
                                                         Sum (&products)[strip_length]) {
    Strip<Value> value;
    value.read(values + (tile.first_strip + done) * strip_length, lane, lanes);
    Strip<Index> column;
    read_columns(a, tile, done, lane, lanes, column);
    const auto x = reader_of(ops.x, tile.lowest_column);
    L::issue_loads();
    SPALIER_UNROLL
    for (int k = 0; k < strip_length; ++k) {
      products[k] = multiply<Sum>(conjugate_if(ops.conjugate, value[k]), x[column[k]]);
    }
  }

  /// Lane i takes the round's entries i, i + lanes, ..., and leaves their products in `staged`.
  KOKKOS_FORCEINLINE_FUNCTION static void multiply_side_by_side(
      const TilesRef<Index>& a, const Tile<Index>& tile, const LiveValues<Value>& live,
      const Ops& ops, std::int64_t first_entry, int done, int lane, int lanes, Sum* staged) {
    first_entry += done * strip_length;
    const int last = tile.entries - done * strip_length - 1;
    Value value[strip_length];
    if (live.is_as_stored) {
      const Value* const values = opaque(live.source.values + first_entry);
      SPALIER_UNROLL
      for (int k = 0; k < strip_length; ++k)
        value[k] = load<Reuse::once>(values + min(lane + k * lanes, last));
    } else {
      SPALIER_UNROLL
      for (int k = 0; k < strip_length; ++k)
        value[k] = live.source[first_entry + min(lane + k * lanes, last)];
    }
    Strip<Index> column;
    read_columns(a, tile, done, lane, lanes, column);
    const auto reader = reader_of(ops.x, tile.lowest_column);
    L::issue_loads();
    typename Ops::X x[strip_length];
    SPALIER_UNROLL
    for (int k = 0; k < strip_length; ++k) x[k] = reader[column[k]];
    L::issue_loads();
    SPALIER_UNROLL
    for (int k = 0; k < strip_length; ++k) {
      const unsigned entry = lane + k * lanes;
      if (lane == L::id())
        staged[entry + entry / strip_length] =
            multiply<Sum>(conjugate_if(ops.conjugate, value[k]), x[k]);
    }
  }
};

}  // namespace spalier::detail::spmv
