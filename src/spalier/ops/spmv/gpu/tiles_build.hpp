// Builds tiled storage (see tiles.hpp) from a pattern without empty rows, with a lane group per
// tile: one kernel cuts the tiles and counts their sizes, one writes the indices, and one the
// values.
#pragma once

#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/kernels/rows/tuning.hpp>
#include <spalier/ops/spmv/gpu/tiles.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::spmv {

struct TileCount {
  enum { strips, index_bytes, split_rows, size };
};
using TileCounts = Counts<TileCount::size>;

/// The nominal entries of a tile. It falls short of whole rounds by an entry per lane, so that a
/// tile that moves its ends to those of short rows seldom needs a round more.
template <class Exec>
int tile_length(std::int64_t entries) {
  constexpr int round = Lanes<Exec>::width * strip_length;
  const std::int64_t rounds =
      divide_up(entries, std::int64_t{round} * row_tuning::groups_to_fill_device);
  return round * static_cast<int>(min<std::int64_t>(rounds, gpu_tuning::tile_rounds)) -
         Lanes<Exec>::width;
}

template <class Exec, class Index>
struct PlanTiles : GroupKernel {
  using L = Lanes<Exec>;

  CsrPattern<Index> a;
  int length;
  Tile<Index>* tiles;
  TileLinks* links;
  TileCounts* counts;

  /// Where a tile begins: at its nominal entry inside a long row, else at the start of that row.
  struct Cut {
    std::int64_t row;
    std::int64_t entry;
    std::int64_t row_begin;
    std::int64_t row_end;
  };

  KOKKOS_INLINE_FUNCTION Cut cut_before(std::int64_t number) const {
    const std::int64_t nominal = number * length;
    if (nominal >= a.nnz) return {a.rows, a.nnz, a.nnz, a.nnz};
    const std::int64_t row = a.row_of(nominal);
    const std::int64_t begin = a.offsets[row];
    const std::int64_t end = a.offsets[row + 1];
    return {row, end - begin > length ? nominal : begin, begin, end};
  }

  KOKKOS_INLINE_FUNCTION ChunkSpan span_of(const Cut& cut) const {
    return {static_cast<int>(cut.row_begin / length), static_cast<int>((cut.row_end - 1) / length)};
  }

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    // Two lanes search at once, where there are two.
    const Cut mine = cut_before(number + L::id() % 2);
    const Cut first = L::shuffle(mine, 0);
    const Cut next = L::width > 1 ? L::shuffle(mine, 1) : cut_before(number + 1);

    Index lowest = a.column(first.entry);
    Index highest = lowest;
    for (std::int64_t entry = first.entry + L::id(); entry < next.entry; entry += L::width) {
      lowest = min(lowest, a.column(entry));
      highest = max(highest, a.column(entry));
    }
    lowest = L::min(lowest);
    const bool narrow = L::max(highest) - lowest <= narrow_reach;
    if (L::id() != 0) return;

    Tile<Index> tile{};
    tile.lowest_column = narrow ? lowest : 0;
    tile.first_row = static_cast<Index>(first.row);
    tile.entries = static_cast<std::uint16_t>(next.entry - first.entry);
    tile.encoding = narrow ? ColumnEncoding::narrow : ColumnEncoding::wide;
    tile.continues_row = first.row_begin < first.entry;
    tile.opens_row = next.row_begin < next.entry && next.row_begin >= first.entry;
    tiles[number] = tile;
    links[number] = {first.entry, {span_of(first), span_of(next)}};
    counts[number][TileCount::split_rows] = tile.opens_row ? 1 : 0;
    counts[number][TileCount::strips] = tile.strips();
    counts[number][TileCount::index_bytes] =
        tile.strips() * strip_length *
        static_cast<int>(narrow ? sizeof(NarrowColumn) : sizeof(Index));
  }
};

/// Which entries a lane's strip holds. Within a stretch of strips that all lie in one row the order
/// is free, so the entries are dealt out in turn: each gather then reads neighbouring columns.
template <class Exec>
class StripEntries {
  using L = Lanes<Exec>;

 public:
  /// All lanes call it for the round that begins at strip `done` of the tile.
  template <class Index>
  KOKKOS_INLINE_FUNCTION StripEntries(const Tile<Index>& tile, int done, std::uint32_t ends)
      : entries_(tile.entries) {
    const bool follows_end = L::shuffle(ends, L::id() - 1) != 0 || L::id() == 0;
    const bool holds_two_rows = (ends & ((1U << (strip_length - 1)) - 1)) != 0;
    const typename L::Mask starts =
        L::ballot(follows_end || holds_two_rows || done + L::id() >= tile.strips());
    const int start = L::nearest_in(starts);
    step_ = L::next_in(starts) - start;
    first_ = (done + start) * strip_length + (L::id() - start);
  }

  /// For live values, whose entries are all dealt out in turn among the round's `lanes`.
  template <class Index>
  KOKKOS_INLINE_FUNCTION static StripEntries side_by_side(const Tile<Index>& tile, int done,
                                                          int lanes) {
    return {tile.entries, done * strip_length + L::id(), lanes};
  }

  /// The k-th one's place in the tile. Padding repeats the last entry.
  KOKKOS_INLINE_FUNCTION int operator[](int k) const {
    return min(first_ + k * step_, entries_ - 1);
  }

 private:
  KOKKOS_INLINE_FUNCTION StripEntries(int entries, int first, int step)
      : entries_(entries), first_(first), step_(step) {}

  int entries_;
  int first_;
  int step_;
};

template <class Exec, class Index>
struct WriteTileIndices : GroupKernel {
  using L = Lanes<Exec>;

  CsrPattern<Index> a;
  bool is_live;
  const TileCounts* starts;
  const TileLinks* links;
  Tile<Index>* tiles;
  std::uint8_t* row_ends;
  unsigned char* indices;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Tile<Index> tile = tiles[number];
    tile.first_strip = starts[number][TileCount::strips];
    tile.first_index_byte = starts[number][TileCount::index_bytes];
    L::barrier();
    if (L::id() == 0) tiles[number] = tile;
    const std::int64_t first_entry = links[number].first_entry;

    for (int done = 0; done < tile.strips(); done += L::width) {
      const int lanes = min(tile.strips() - done, L::width);
      const std::uint32_t ends = find_ends(tile, first_entry, (done + L::id()) * strip_length);
      const auto entries = is_live ? StripEntries<Exec>::side_by_side(tile, done, lanes)
                                   : StripEntries<Exec>(tile, done, ends);
      if (L::id() >= lanes) continue;
      row_ends[tile.first_strip + done + L::id()] = static_cast<std::uint8_t>(ends);
      Strip<Index> wide;
      Strip<NarrowColumn> narrow;
      SPALIER_UNROLL
      for (int k = 0; k < strip_length; ++k) {
        wide[k] = a.column(first_entry + entries[k]);
        narrow[k] = static_cast<NarrowColumn>(wide[k] - tile.lowest_column);
      }
      unsigned char* const target = indices + tile.first_index_byte;
      if (tile.encoding == ColumnEncoding::narrow) {
        narrow.write(reinterpret_cast<NarrowColumn*>(target) + done * strip_length, L::id(), lanes);
      } else {
        wide.write(reinterpret_cast<Index*>(target) + done * strip_length, L::id(), lanes);
      }
    }
  }

 private:
  /// The marks of the strip that begins at entry `first` of the tile.
  KOKKOS_INLINE_FUNCTION std::uint32_t find_ends(const Tile<Index>& tile, std::int64_t first_entry,
                                                 int first) const {
    if (first >= tile.entries) return 0;
    std::int64_t row = a.row_of(first_entry + first, tile.first_row,
                                min(a.rows, std::int64_t{tile.first_row} + tile.entries));
    std::uint32_t ends = 0;
    for (std::int64_t end = 0; end < tile.entries; ++row) {
      end = min<std::int64_t>(a.offsets[row + 1] - first_entry, tile.entries);
      if (end > first + strip_length) break;
      ends |= 1U << (end - 1 - first);
    }
    return ends;
  }
};

template <class Exec, class Value, class Index, class Source>
struct WriteTileValues : GroupKernel {
  using L = Lanes<Exec>;

  TilesRef<Index> a;
  /// Each entry's position in the whole matrix; empty if the tiles hold all of it.
  Positions origins;
  ValueSource<Source> source;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const Tile<Index> tile = a.tiles[number];
    const std::int64_t first_entry = a.links[number].first_entry;
    for (int done = 0; done < tile.strips(); done += L::width) {
      const int lanes = min(tile.strips() - done, L::width);
      const StripEntries<Exec> entries(
          tile, done, L::id() < lanes ? a.row_ends[tile.first_strip + done + L::id()] : 0U);
      if (L::id() >= lanes) continue;
      Strip<Value> strip;
      SPALIER_UNROLL
      for (int k = 0; k < strip_length; ++k) {
        const std::int64_t entry = first_entry + entries[k];
        strip[k] = value_cast<Value>(source[origins.or_itself(entry)]);
      }
      strip.write(values + (tile.first_strip + done) * strip_length, L::id(), lanes);
    }
  }
};

/// Copies the indices of the outliers, whose rows and offsets are known, out of the whole matrix.
template <class Index>
struct ExtractOutliers {
  CsrPattern<Index> whole;
  CsrPattern<Index> outliers;
  const Index* rows;
  Index* indices;
  PositionWriter origins;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    const std::int64_t held = outliers.row_of(entry);
    const std::int64_t origin = whole.offsets[rows[held]] + (entry - outliers.offsets[held]);
    indices[entry] = whole.column(origin);
    if (origins.data != nullptr) origins.set(entry, origin);
  }
};

}  // namespace spalier::detail::spmv
