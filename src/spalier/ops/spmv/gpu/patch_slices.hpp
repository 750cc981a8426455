// Builds the slices of patches (see patches.hpp), with a lane group for each: one kernel finds the
// leaders and counts the sizes, one writes the indices, and one the values.
#pragma once

#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/ops/spmv/gpu/patches_build.hpp>
#include <spalier/portable/scan.hpp>

namespace spalier::detail::spmv {

/// Where each row of the slices lies among the entries.
struct SlicedRows {
  std::uint8_t* lengths;
  PositionWriter firsts;
};

struct PatchCount {
  enum { pairs, words, size };
};
using PatchCounts = Counts<PatchCount::size>;

template <class Exec, class Index>
struct PlanPatchSlices : GroupKernel {
  using L = Lanes<Exec>;

  CsrPattern<Index> a;
  PatchLists<Index> lists;
  SlicedRows rows;
  PatchSlice<Exec>* slices;
  PatchCounts* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t place = number * L::width + L::id();
    const std::int64_t first = place < a.rows ? a.offsets[lists.slice_rows[place]] : 0;
    const int length =
        place < a.rows ? static_cast<int>(a.offsets[lists.slice_rows[place] + 1] - first) : 0;
    rows.lengths[place] = static_cast<std::uint8_t>(length);
    rows.firsts.set(place, first);
    const int longest = L::max(length);
    bool follows = L::shuffle(length, L::id() - 1) == length && L::id() > 0;
    for (int k = 0; k < longest && L::ballot(follows) != 0; ++k) {
      const Index column = k < length ? lists.places[first + k] : 0;
      follows = L::shuffle(column, L::id() - 1) == column && follows;
    }
    const PatchSlice<Exec> slice{0, 0, L::ballot(!follows),
                                 static_cast<std::uint16_t>((longest + 1) / 2),
                                 lists.column_counts[place / gpu_tuning::patch_rows] > 0};
    if (L::id() != 0) return;
    slices[number] = slice;
    counts[number][PatchCount::pairs] = slice.pairs;
    counts[number][PatchCount::words] =
        slice.pairs * count_bits(slice.leaders) * (slice.is_staged ? 1 : 2);
  }
};

template <class Exec, class Index>
struct WritePatchIndices : GroupKernel {
  using L = Lanes<Exec>;

  const Index* places;
  const std::uint8_t* lengths;
  Positions firsts;
  const PatchCounts* starts;
  PatchSlice<Exec>* slices;
  std::uint32_t* words;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    PatchSlice<Exec> slice = slices[number];
    slice.first_pair = static_cast<std::uint32_t>(starts[number][PatchCount::pairs]);
    slice.first_word = static_cast<std::uint32_t>(starts[number][PatchCount::words]);
    L::barrier();
    if (L::id() == 0) slices[number] = slice;
    if (!L::is_in(slice.leaders)) return;
    const int length = lengths[number * L::width + L::id()];
    const Index* const mine = places + firsts[number * L::width + L::id()];
    const auto place_of = [&](int k) {
      return static_cast<std::uint32_t>(k < length        ? mine[k]
                                        : slice.is_staged ? place_of_zero
                                                          : -1);
    };
    std::uint32_t* word = words + slice.first_word + L::place_in(slice.leaders);
    for (int k = 0; k < 2 * slice.pairs;
         k += slice.is_staged ? 2 : 1, word += count_bits(slice.leaders))
      *word = slice.is_staged ? place_of(k) | place_of(k + 1) << 16U : place_of(k);
  }
};

template <class Exec, class Value, class Source>
struct WritePatchValues : GroupKernel {
  using L = Lanes<Exec>;
  /// A lane reads along its row, so reading several pairs at once uses each memory sector fully.
  static constexpr int unroll = 4;

  const PatchSlice<Exec>* slices;
  const std::uint8_t* lengths;
  Positions firsts;
  ValueSource<Source> source;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const PatchSlice<Exec> slice = slices[number];
    const int length = lengths[number * L::width + L::id()];
    const std::int64_t first = firsts[number * L::width + L::id()];
    auto* const pairs = reinterpret_cast<ValuePair<Value>*>(values) +
                        (std::int64_t{slice.first_pair} * L::width + L::id());
    for (int done = 0; done < slice.pairs; done += unroll) {
      Source value[2 * unroll];
      SPALIER_UNROLL
      for (int u = 0; u < 2 * unroll; ++u)
        value[u] = 2 * done + u < length ? source[first + 2 * done + u] : Source(0);
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (done + u < slice.pairs)
          pairs[(done + u) * L::width] = {value_cast<Value>(value[2 * u]),
                                          value_cast<Value>(value[2 * u + 1])};
      }
    }
  }
};

}  // namespace spalier::detail::spmv
