// The GPU's prepared layout for large matrices: slices for the regular rows and tiles for the
// others. It holds the pattern; the values are one array, of any type, with the slices' first.
#pragma once

#include <spalier/ops/spmv/gpu/live_slices.hpp>
#include <spalier/ops/spmv/gpu/slice_tile_product.hpp>
#include <spalier/ops/spmv/gpu/slices_build.hpp>
#include <spalier/ops/spmv/gpu/tiles_build.hpp>

namespace spalier::detail::spmv {

/// Which kernel reads live values. With one, only multiply_live may be called.
enum class Liveness {
  none,
  tiles,         ///< they hold every row that has entries
  short_slices,  ///< they hold all rows, and the values are stored as the entries are listed
  slices
};

template <class Exec, class Index>
class SliceTileLayout {
 public:
  /// `a` must have entries. The rows that the plan leaves out of the slices go to the tiles.
  SliceTileLayout(const Exec& exec, const CsrPattern<Index>& a, const SlicePlan<Exec, Index>& plan,
                  Liveness liveness = Liveness::none);

  bool is_live() const { return liveness_ != Liveness::none; }

  std::int64_t value_count() const { return first_tile_value() + row_ends_.size() * strip_length; }

  std::int64_t bytes() const {
    return slices_.bytes() + lengths_.bytes() + slice_indices_.bytes() + source_offsets_.bytes() +
           tiles_.bytes() + links_.bytes() + row_ends_.bytes() + tile_indices_.bytes() +
           tile_rows_.bytes() + tile_origins_.bytes();
  }

  std::string describe() const {
    return join(slice_entries_, " entries in ", slices_.size(), " slices and the rest in ",
                tiles_.size(), " tiles, with ", slice_indices_.bytes() + tile_indices_.bytes(),
                " bytes of indices");
  }

  template <class Value, class Source>
  void fill(const Exec& exec, const ValueSource<Source>& source, Value* values) const {
    for_each_group("spalier::slices::values", exec, slice_entries_ > 0 ? slices_.size() : 0,
                   WriteSliceValues<Exec, Value, Index, Source>{
                       {}, slices(), source_offsets_.reader(), source, values});
    for_each_group("spalier::tiles::values", exec, tiles_.size(),
                   WriteTileValues<Exec, Value, Index, Source>{
                       {}, tiles(), tile_origins_.reader(), source, values + first_tile_value()});
  }

  /// Makes room for any type of sum, so that no product allocates.
  void reserve(const Exec& exec, Workspace& workspace) const {
    SplitRows<Exec, Kokkos::complex<double>>(exec, workspace, tiles_.size());
  }

  template <class Value, class Ops>
  void multiply(const Exec& exec, const Value* values, const Ops& ops, Workspace& workspace) const {
    if (tiles_.size() == 0) {
      launch<true, false>("spalier::spmv::sliced", exec, values, ops, workspace);
    } else if (slices_.size() == 0) {
      launch<false, true>("spalier::spmv::tiled", exec, values, ops, workspace);
    } else {
      launch<true, true>("spalier::spmv::sliced_and_tiled", exec, values, ops, workspace);
    }
  }

  template <class Value, class Ops>
  void multiply_live(const Exec& exec, const ValueSource<Value>& source, const Ops& ops,
                     Workspace& workspace) const {
    with_epilogue_apart(exec, ops, /*rows=*/0, workspace, [&](const auto& product) {
      if (liveness_ == Liveness::short_slices)
        return launch_live<gpu_tuning::longest_short_live_row>(exec, source.values, product);
      if (liveness_ == Liveness::slices)
        return launch_live<gpu_tuning::longest_live_row>(exec, source.values, product);
      using Kernel = LiveTileProduct<Exec, Value, Index, std::decay_t<decltype(product)>>;
      for_each_group("spalier::spmv::live_tiles", exec, tiles_.size() + slices_.size(),
                     Kernel{slices(),
                            tiles(),
                            {source, source.is_as_stored()},
                            product,
                            {exec, workspace, tiles_.size()}});
    });
  }

 private:
  void build_tiles(const Exec& exec, const CsrPattern<Index>& a);

  std::int64_t first_tile_value() const { return round_up(slice_entries_, strip_length); }

  SlicesRef<Exec, Index> slices() const {
    return {slices_.size(), slices_.data(), lengths_.data(), slice_indices_.data()};
  }

  TilesRef<Index> tiles() const {
    return {tiles_.size(),    tiles_.data(),        links_.data(),
            row_ends_.data(), tile_indices_.data(), tile_rows_.data()};
  }

  template <bool has_slices, bool has_tiles, class Value, class Ops>
  void launch(const char* label, const Exec& exec, const Value* values, const Ops& ops,
              Workspace& workspace) const {
    launch_product(label, exec, tiles_.size() + slices_.size(), has_split_rows_ ? tiles_.size() : 0,
                   workspace,
                   SliceTileProduct<Exec, Value, Index, Ops, has_slices, has_tiles>{
                       slices(),
                       values,
                       tiles(),
                       values + first_tile_value(),
                       ops,
                       {exec, workspace, tiles_.size()}});
  }

  template <int longest, class Value, class Ops>
  void launch_live(const Exec& exec, const Value* values, const Ops& ops) const {
    for_each_group("spalier::spmv::live_slices", exec, slices_.size(),
                   LiveSliceProduct<Exec, Value, Index, Ops, longest>{
                       slices(), source_offsets_.reader(), slice_entries_, values, ops});
  }

  Liveness liveness_;
  std::int64_t slice_entries_ = 0;
  Array<Slice<Exec, Index>> slices_;
  Array<std::uint8_t> lengths_;
  Array<unsigned char> slice_indices_;
  PositionArray source_offsets_;

  bool has_split_rows_ = false;
  Array<Tile<Index>> tiles_;
  Array<TileLinks> links_;
  Array<std::uint8_t> row_ends_;
  Array<unsigned char> tile_indices_;
  Array<Index> tile_rows_;
  PositionArray tile_origins_;
};

template <class Exec, class Index>
SliceTileLayout<Exec, Index>::SliceTileLayout(const Exec& exec, const CsrPattern<Index>& a,
                                              const SlicePlan<Exec, Index>& plan, Liveness liveness)
    : liveness_(liveness) {
  const SliceCounts& total = plan.total;
  const std::int64_t tile_rows = total[SliceCount::outlier_rows];
  const std::int64_t tile_entries = total[SliceCount::outlier_entries];
  if (tile_rows == a.rows) {
    build_tiles(exec, a);
    return;
  }

  slices_ = plan.slices;
  const std::int64_t lanes = slices_.size() * Lanes<Exec>::width;
  slice_entries_ = total[SliceCount::values];
  lengths_ = allocate<std::uint8_t>("spalier::slices::lengths", exec,
                                    total[SliceCount::indexed_slices] > 0 ? lanes : 0);
  slice_indices_ =
      allocate<unsigned char>("spalier::slices::indices", exec, total[SliceCount::index_bytes]);
  source_offsets_ =
      PositionArray("spalier::slices::source_offsets", exec, slice_entries_ > 0 ? lanes : 0, a.nnz);
  tile_rows_ = allocate<Index>("spalier::tiles::rows", exec, tile_rows);
  const PositionArray tile_offsets("spalier::tiles::offsets", exec,
                                   tile_rows > 0 ? tile_rows + 1 : 0, a.nnz);
  for_each_group("spalier::slices::indices", exec, slices_.size(),
                 WriteSliceIndices<Exec, Index>{{},
                                                a,
                                                plan.starts.data(),
                                                slices_.data(),
                                                lengths_.data(),
                                                slice_indices_.data(),
                                                source_offsets_.writer(),
                                                tile_rows_.data(),
                                                tile_offsets.writer()});
  if (tile_rows == 0) return;

  const auto indices = allocate<Index>("spalier::tiles::outliers", exec, tile_entries);
  const CsrPattern<Index> outliers{tile_rows, a.cols, tile_entries, tile_offsets.reader(),
                                   indices.data()};
  tile_origins_ =
      PositionArray("spalier::tiles::origins", exec, slice_entries_ > 0 ? tile_entries : 0, a.nnz);
  for_each("spalier::tiles::extract", exec, tile_entries,
           ExtractOutliers<Index>{a, outliers, tile_rows_.data(), indices.data(),
                                  tile_origins_.writer()});
  build_tiles(exec, outliers);
}

template <class Exec, class Index>
void SliceTileLayout<Exec, Index>::build_tiles(const Exec& exec, const CsrPattern<Index>& a) {
  const int length = tile_length<Exec>(a.nnz);
  const std::int64_t count = divide_up(a.nnz, length);
  tiles_ = allocate<Tile<Index>>("spalier::tiles", exec, count);
  links_ = allocate<TileLinks>("spalier::tiles::links", exec, count);
  const auto counts = allocate<TileCounts>("spalier::tiles::counts", exec, count);
  for_each_group(
      "spalier::tiles::plan", exec, count,
      PlanTiles<Exec, Index>{{}, a, length, tiles_.data(), links_.data(), counts.data()});
  const TileCounts total = exclusive_scan("spalier::tiles::place", exec, counts.data(), count);
  has_split_rows_ = total[TileCount::split_rows] > 0;
  row_ends_ = allocate<std::uint8_t>("spalier::tiles::row_ends", exec, total[TileCount::strips]);
  tile_indices_ =
      allocate<unsigned char>("spalier::tiles::indices", exec, total[TileCount::index_bytes]);
  for_each_group("spalier::tiles::indices", exec, count,
                 WriteTileIndices<Exec, Index>{{},
                                               a,
                                               is_live(),
                                               counts.data(),
                                               links_.data(),
                                               tiles_.data(),
                                               row_ends_.data(),
                                               tile_indices_.data()});
}

}  // namespace spalier::detail::spmv
