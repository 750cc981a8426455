// Orders the rows of a matrix so that neighbours in its graph come close together, for patches.
//
// A breadth-first search starts from many seeds at once, and each row joins the cluster that
// reaches it first: a Voronoi partition of the graph. A row also inherits the neighbour of the seed
// through which it was reached. That cuts a cluster into wedges, so a patch that ends inside one is
// compact too. Ties go to the lowest label, so the order is the same on every run.
#pragma once

#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

/// A row's key is its distance from the seed, then its cluster, then its wedge.
struct ClusterKey {
  static constexpr unsigned wedges = 16;
  static constexpr unsigned label_bits = 26;
  static constexpr unsigned unreached = ~0U;
  static constexpr int most_distance = 62;

  KOKKOS_FORCEINLINE_FUNCTION static unsigned distance(unsigned key) { return key >> label_bits; }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned label(unsigned key) {
    return key & ((1U << label_bits) - 1);
  }
  KOKKOS_FORCEINLINE_FUNCTION static unsigned cluster(unsigned key) { return label(key) / wedges; }
};

/// Each stretch of rows has one seed, at a hashed place.
struct SowSeeds {
  unsigned* keys;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t stretch = row / gpu_tuning::cluster_rows;
    const bool is_seed = Findings::mix(stretch, 1) % gpu_tuning::cluster_rows ==
                         static_cast<std::uint64_t>(row % gpu_tuning::cluster_rows);
    keys[row] =
        is_seed ? static_cast<unsigned>(stretch) * ClusterKey::wedges : ClusterKey::unreached;
  }
};

/// The rows at one distance offer their labels to their neighbours, and are counted.
template <class Index>
struct GrowClusters {
  CsrPattern<Index> a;
  unsigned distance;
  unsigned* keys;

  KOKKOS_FUNCTION void operator()(std::int64_t row, std::int64_t& reached) const {
    const unsigned key = load_relaxed(keys + row);
    if (ClusterKey::distance(key) != distance) return;
    ++reached;
    const std::int64_t begin = a.offsets[row];
    const auto length = static_cast<unsigned>(a.offsets[row + 1] - begin);
    for (unsigned k = 0; k < length; ++k) {
      const Index column = a.column(begin + k);
      const unsigned offer = key + (1U << ClusterKey::label_bits) +
                             (distance == 0 ? k * ClusterKey::wedges / length : 0);
      if (column < a.rows && load_relaxed(keys + column) > offer)
        Kokkos::atomic_fetch_min(keys + column, offer);
    }
  }
};

/// Counts the entries of every `step`-th row, and those that stay within its cluster.
template <class Index>
struct CountInnerEntries {
  CsrPattern<Index> a;
  std::int64_t step;
  const unsigned* keys;

  KOKKOS_FUNCTION void operator()(std::int64_t item, Counts<2>& counts) const {
    const std::int64_t row = item * step;
    for (std::int64_t entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      const Index column = a.column(entry);
      ++counts[0];
      counts[1] += keys[row] != ClusterKey::unreached && column < a.rows &&
                   ClusterKey::cluster(keys[column]) == ClusterKey::cluster(keys[row]);
    }
  }
};

/// The rows that no seed has reached come last.
template <class Index>
struct WriteLabels {
  const unsigned* keys;
  unsigned last;
  Index* labels;

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    labels[row] = static_cast<Index>(min(ClusterKey::label(keys[row]), last));
  }
};

/// The rows, cluster by cluster; or nothing if the graph has no compact clusters. `a` has fewer
/// than 2^31 rows. Waits.
template <class Exec, class Index>
Array<Index> clustered_rows(const Exec& exec, const CsrPattern<Index>& a) {
  const auto keys = allocate<unsigned>("spalier::clusters::keys", exec, a.rows);
  for_each("spalier::clusters::sow", exec, a.rows, SowSeeds{keys.data()});
  for (unsigned distance = 0; distance < ClusterKey::most_distance; ++distance) {
    if (reduce<Kokkos::Sum, std::int64_t>("spalier::clusters::grow", exec, a.rows,
                                          GrowClusters<Index>{a, distance, keys.data()}) == 0)
      break;
  }
  constexpr std::int64_t samples = 4096;
  const std::int64_t step = divide_up(a.rows, samples);
  const Counts<2> entries =
      reduce<Kokkos::Sum, Counts<2>>("spalier::clusters::sample", exec, divide_up(a.rows, step),
                                     CountInnerEntries<Index>{a, step, keys.data()});
  if (100 * entries[1] <= gpu_tuning::least_inner_percent * entries[0]) return {};

  // The transpose of a matrix with each row's label as its only column lists the rows by label.
  const std::int64_t last = divide_up(a.rows, gpu_tuning::cluster_rows) * ClusterKey::wedges;
  const auto labels = allocate<Index>("spalier::clusters::labels", exec, a.rows);
  const PositionArray offsets("spalier::clusters::offsets", exec, a.rows + 1, a.rows);
  for_each("spalier::clusters::labels", exec, a.rows,
           WriteLabels<Index>{keys.data(), static_cast<unsigned>(last), labels.data()});
  for_each("spalier::clusters::offsets", exec, a.rows + 1, CountFrom{0, offsets.writer()});
  return EntryLister<Exec, Index>::list(
             exec,
             as_pattern_ref(
                 CsrPattern<Index>{a.rows, last + 1, a.rows, offsets.reader(), labels.data()}),
             {/*hash=*/0, /*sorted=*/true, a.rows}, {/*transposed=*/true})
      .indices;
}

}  // namespace spalier::detail::spmv
