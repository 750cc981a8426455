// The algorithms of the smoothers. Jacobi and Chebyshev run on a layout of SpMV, and the others
// take the names of the solves. For colored Gauss-Seidel, a colour stands for a level.
#pragma once

#include <spalier/ops/smooth/recipe.hpp>
#include <spalier/ops/solve/algorithms.hpp>
#include <spalier/ops/spmv/algorithms.hpp>

namespace spalier::detail::smooth {

namespace algorithms {
using detail::algorithms::automatic;

inline constexpr Algorithm of_products[] = {
    spmv::algorithms::row_groups,    spmv::algorithms::sliced,
    spmv::algorithms::tiled,         spmv::algorithms::patched,
    spmv::algorithms::block_rows,    spmv::algorithms::half_diagonals,
    spmv::algorithms::binned,        spmv::algorithms::bundled,
    spmv::algorithms::cpu_rows,      spmv::algorithms::cpu_sliced,
    spmv::algorithms::cpu_stretches, spmv::algorithms::cpu_half_blocks};
}  // namespace algorithms

inline constexpr Operation polynomial_operation{
    algorithms::of_products, {}, Algorithm::Takes::a_prepared_matrix};
inline constexpr Operation sweep_operation{solve::algorithms::table};

inline const Operation& operation_of(const Recipe& recipe) {
  return recipe.is_polynomial() ? polynomial_operation : sweep_operation;
}

}  // namespace spalier::detail::smooth
