// The algorithms of SpMV. A prepared matrix has one layout for SpMV and SpMM, so they share a
// table.
#pragma once

#include <spalier/runtime/request.hpp>

namespace spalier::detail::spmv {

namespace algorithms {
using namespace detail::algorithms;

constexpr Algorithm layout(const char* name, Algorithm::Runs runs = Algorithm::Runs::anywhere) {
  return {name, runs, Algorithm::Takes::a_prepared_matrix};
}

inline constexpr Algorithm sliced = layout("sliced");
inline constexpr Algorithm tiled = layout("tiled");
inline constexpr Algorithm patched = layout("patched");
inline constexpr Algorithm block_rows = layout("block-rows");
inline constexpr Algorithm half_diagonals = layout("half-diagonals");
inline constexpr Algorithm binned = layout("binned");
inline constexpr Algorithm bundled = layout("bundled");
inline constexpr Algorithm occupied_rows = layout("occupied-rows");
inline constexpr Algorithm cpu_sliced = layout("cpu-sliced", Algorithm::Runs::on_a_cpu);
inline constexpr Algorithm cpu_stretches = layout("cpu-stretches", Algorithm::Runs::on_a_cpu);
inline constexpr Algorithm cpu_half_blocks = layout("cpu-half-blocks", Algorithm::Runs::on_a_cpu);

inline constexpr Algorithm table[] = {
    row_groups, sliced,        tiled,    patched,    block_rows,    half_diagonals, binned,
    bundled,    occupied_rows, cpu_rows, cpu_sliced, cpu_stretches, cpu_half_blocks};
}  // namespace algorithms

inline constexpr Operation operation{algorithms::table, {&VendorFacts::spmv_algorithms}};

}  // namespace spalier::detail::spmv
