// The constants of the GPU's solve. None affects a result.
#pragma once

namespace spalier::detail::solve::gpu_tuning {

/// With several columns, a lane carries this many bytes of a row: one load.
inline constexpr int tile_bytes = 16;

/// The tiles that neighbouring lanes carry. They make up a cache line.
inline constexpr int band_tiles = 8;

/// The workspace that one launch of several columns may fill. A larger one lets more columns
/// share each wait.
inline constexpr long long panel_bytes = 1LL << 31;

/// Lane groups that must fit one multiprocessor, with one column and with a tile of them.
inline constexpr int resident_groups = 32;
inline constexpr int resident_tile_groups = 32;

/// Column-major operands of this size pass through a row-major panel. Smaller ones keep in the
/// cache the sectors that rows of neighbouring levels share.
inline constexpr long long staged_bytes = 1LL << 27;

}  // namespace spalier::detail::solve::gpu_tuning
