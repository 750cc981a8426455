// The native SpMV algorithms, and their names in Options::algorithm.
#pragma once

namespace spalier::detail {

enum class SpmvAlgorithm { automatic, row_groups, sliced, tiled, binned, cpu_rows, cpu_sliced };

struct SpmvAlgorithmInfo {
  SpmvAlgorithm algorithm;
  const char* name;
  bool needs_prepare;
  bool needs_cpu;  ///< the GPU's algorithms also run on a CPU, with one lane
};

inline constexpr SpmvAlgorithmInfo spmv_algorithms[] = {
    {SpmvAlgorithm::row_groups, "row-groups", false, false},
    {SpmvAlgorithm::sliced, "sliced", true, false},
    {SpmvAlgorithm::tiled, "tiled", true, false},
    {SpmvAlgorithm::binned, "binned", true, false},
    {SpmvAlgorithm::cpu_rows, "cpu-rows", false, true},
    {SpmvAlgorithm::cpu_sliced, "cpu-sliced", true, true},
};

constexpr const char* name_of(SpmvAlgorithm algorithm) {
  for (const SpmvAlgorithmInfo& info : spmv_algorithms) {
    if (info.algorithm == algorithm) return info.name;
  }
  return "automatic";
}

}  // namespace spalier::detail
