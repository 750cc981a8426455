// y = alpha A x + beta z on slices and tiles, in one launch. Tiles, the longer work, come first.
// A matrix that has only one of the two gets a kernel without the other's registers and scratch.
#pragma once

#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/ops/spmv/gpu/slices.hpp>
#include <spalier/ops/spmv/gpu/tiles.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

template <class Exec, class Value, class Index, class Ops, bool has_slices, bool has_tiles>
struct SliceTileProduct {
  using IsShort = void;
  using IsElastic = void;
  using TakesTurns = std::conditional_t<has_tiles, std::false_type, void>;
  using Sum = typename Ops::Sum;

  static constexpr int scratch_bytes =
      has_tiles ? TileProduct<Exec, Value, Index, Ops>::scratch_bytes : 0;
  static constexpr int team_groups = has_slices ? GroupKernel::team_groups
                                     : is_complex<Sum> || sizeof(Index) == 8
                                         ? gpu_tuning::roomy_tile_team_groups
                                         : gpu_tuning::tile_team_groups;
  static constexpr int resident_groups = is_complex<Sum> ? gpu_tuning::complex_resident_groups
                                         : (has_slices && has_tiles) || sizeof(Index) == 8
                                             ? gpu_tuning::roomy_resident_groups
                                             : gpu_tuning::resident_groups;

  SlicesRef<Exec, Index> slices;
  const Value* slice_values;
  TilesRef<Index> tiles;
  const Value* tile_values;
  Ops ops;
  SplitRows<Exec, Sum> split_rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch = nullptr) const {
    multiply_rows(ops, group, scratch);
  }

  template <class Out>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_rows(const Out& out, std::int64_t group,
                                                 void* scratch) const {
    if (out.template only_scales<Lanes<Exec>>(group, tiles.count + slices.count)) return;
    if (has_tiles && (!has_slices || group < tiles.count)) {
      TileProduct<Exec, Value, Index, Out>::run(tiles, tile_values, out, split_rows, group,
                                                static_cast<Sum*>(scratch));
    } else {
      SliceProduct<Exec, Value, Index, Out>::run(slices, slice_values, out, group - tiles.count);
    }
  }
};

/// Tiles on live values. The slices hold only the empty rows.
template <class Exec, class Value, class Index, class Ops>
struct LiveTileProduct {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using Tiles = TileProduct<Exec, Value, Index, Ops, LiveValues<Value>>;

  static constexpr int scratch_bytes = Tiles::scratch_bytes;
  static constexpr int team_groups = gpu_tuning::live_team_groups;
  static constexpr int resident_groups =
      is_complex<Sum> ? GroupKernel::resident_groups : gpu_tuning::live_resident_groups;

  SlicesRef<Exec, Index> slices;
  TilesRef<Index> tiles;
  LiveValues<Value> values;
  Ops ops;
  SplitRows<Exec, Sum> split_rows;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    if (ops.template only_scales<L>(group, tiles.count + slices.count)) return;
    if (group < tiles.count)
      return Tiles::run(tiles, values, ops, split_rows, group, static_cast<Sum*>(scratch));
    const std::int64_t slice = group - tiles.count;
    if (L::is_in(slices.slices[slice].rows)) ops.store(slice * L::width + L::id(), Sum(0));
  }
};

}  // namespace spalier::detail::spmv
