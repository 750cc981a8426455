// The native SpMV algorithms, and their names in Options::algorithm.
#pragma once

namespace spalier::detail {

enum class SpmvAlgorithm { automatic, row_groups, sliced, tiled, binned, cpu_rows, cpu_sliced };

struct SpmvAlgorithmInfo {
  const char* name;
  SpmvAlgorithm algorithm;
  bool needs_prepare;
  bool needs_cpu;  ///< the GPU's algorithms also run on a CPU, with one lane
};

inline constexpr SpmvAlgorithmInfo spmv_algorithms[] = {
    {"row-groups", SpmvAlgorithm::row_groups, false, false},
    {"sliced", SpmvAlgorithm::sliced, true, false},
    {"tiled", SpmvAlgorithm::tiled, true, false},
    {"binned", SpmvAlgorithm::binned, true, false},
    {"cpu-rows", SpmvAlgorithm::cpu_rows, false, true},
    {"cpu-sliced", SpmvAlgorithm::cpu_sliced, true, true},
};

constexpr const char* name_of(SpmvAlgorithm algorithm) {
  for (const SpmvAlgorithmInfo& info : spmv_algorithms) {
    if (info.algorithm == algorithm) return info.name;
  }
  return "automatic";
}

}  // namespace spalier::detail
