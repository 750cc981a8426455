// Patches, for meshes in any numbering, and their product.
//
// A patch is a few hundred rows that lie close together in the matrix's graph, so that they share
// most of their columns. A team first gathers those entries of x into scratch. Each then costs one
// scattered read in place of one for every entry, and an index needs only 16 bits.
//
// The patch's rows are sorted by length and cut into slices, with a row for each lane. A slice is
// stored two entries at a time, and padded with zeros whose place in scratch holds a zero. A row
// with the columns of the one before stores no indices. The sums go through scratch too, and are
// written in rising order of the rows.
//
// A patch with more columns than the scratch holds has whole indices, and reads x where it lies.
#pragma once

#include <spalier/kernels/rows/launch_product.hpp>
#include <spalier/ops/spmv/gpu/tuning.hpp>

namespace spalier::detail::spmv {

template <class Exec>
struct alignas(widest_load) PatchSlice {
  std::uint32_t first_pair;  ///< counted in pairs for all lanes
  std::uint32_t first_word;
  /// The lanes that store indices. The others read those of the leader below them.
  typename Lanes<Exec>::Mask leaders;
  std::uint16_t pairs;
  /// A pair's places are the halves of one word. Otherwise its columns are two, and padding is -1.
  bool is_staged;
};

template <class Value>
struct alignas(min<std::size_t>(2 * sizeof(Value), widest_load)) ValuePair {
  Value first;
  Value second;
};

/// The place in scratch that no column has.
inline constexpr int place_of_zero = gpu_tuning::patch_columns - 1;

template <class Exec>
struct PatchesRef {
  std::int64_t rows;
  const PatchSlice<Exec>* slices;  ///< the same number in each patch
  const std::uint32_t* words;
  const int* row_numbers;  ///< each patch's rows, rising; null if those are the consecutive ones
  /// For each row of the slices, its place among those, plus patch_rows times its pairs.
  const std::uint16_t* ranks;
  const int* columns;  ///< gpu_tuning::patch_columns for each patch; the spare ones are -1
};

template <class Exec, class Value, class Ops>
struct PatchProduct {
  using L = Lanes<Exec>;
  using Sum = typename Ops::Sum;
  using X = typename Ops::X;
  using Slice = PatchSlice<Exec>;
  static constexpr int patch_rows = gpu_tuning::patch_rows;
  static constexpr int patch_slices = patch_rows / L::width;
  static constexpr int unroll = gpu_tuning::patch_bytes_in_flight / max<int>(sizeof(Value), 8) / 2;

  struct Shared {
    X x[gpu_tuning::patch_columns];
    Sum sums[patch_rows];
  };

  static constexpr int team_groups = gpu_tuning::patch_team_groups;
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;
  static constexpr int resident_groups = is_complex<Sum>
                                             ? gpu_tuning::roomy_resident_groups - team_groups
                                         : sizeof(Value) <= 4 ? gpu_tuning::resident_groups
                                                              : gpu_tuning::patch_resident_groups;

  PatchesRef<Exec> a;
  const Value* values;
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION static std::int64_t groups_for(std::int64_t rows) {
    return divide_up(rows, patch_rows) * Member::groups;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    if (ops.template only_scales<L>(group, groups_for(a.rows))) return;
    const Member me(group, scratch);
    const Slice* const slices = a.slices + me.team * patch_slices;
    const std::uint16_t* const ranks = a.ranks + me.team * patch_rows + L::id();
    // The rows get shorter, so every other turn runs backwards.
    const auto slice_in = [&](int turn) {
      return turn * Member::groups + (turn % 2 == 0 ? me.rank : Member::groups - 1 - me.rank);
    };
    Slice next = load_whole(slices + slice_in(0));
    int next_rank = load<Reuse::once>(ranks + slice_in(0) * L::width);
    gather_x(me);
    L::team_barrier();
    constexpr int turns = patch_slices / Member::groups;
    SPALIER_NO_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      const Slice slice = next;
      const unsigned rank = next_rank;
      if (turn + 1 < turns) {
        next = load_whole(slices + slice_in(turn + 1));
        next_rank = load<Reuse::once>(ranks + slice_in(turn + 1) * L::width);
      }
      me.shared.sums[rank % patch_rows] =
          slice.is_staged ? sum_staged(slice, rank / patch_rows, me.shared.x) : sum_unstaged(slice);
    }
    store_sums(me);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION const ValuePair<Value>* pairs_of(const Slice& slice) const {
    return opaque(reinterpret_cast<const ValuePair<Value>*>(values) +
                  (std::int64_t{slice.first_pair} * L::width + L::id()));
  }

  /// Most lists end within the first round, or soon after.
  KOKKOS_FORCEINLINE_FUNCTION void gather_x(const Member& me) const {
    constexpr int each = gpu_tuning::patch_gathers;
    const int* const columns = a.columns + me.team * gpu_tuning::patch_columns;
    const auto x = reader_of(ops.x);
    if (me.thread == 0) me.shared.x[place_of_zero] = X(0);
    bool goes_on = true;
    SPALIER_NO_UNROLL
    for (int first = me.thread; goes_on; first += each * Member::threads) {
      int column[each];
      X gathered[each];
      SPALIER_UNROLL
      for (int u = 0; u < each; ++u) {
        const int place = first + u * Member::threads;
        column[u] = place < place_of_zero ? load<Reuse::once>(columns + place) : -1;
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < each; ++u) gathered[u] = column[u] >= 0 ? x[column[u]] : X(0);
      goes_on = L::ballot(column[each - 1] >= 0) != 0;
      SPALIER_UNROLL
      for (int u = 0; u < each; ++u) {
        if (column[u] >= 0) me.shared.x[first + u * Member::threads] = gathered[u];
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum times(const ValuePair<Value>& pair, const X& first,
                                        const X& second, Sum sum) const {
    sum += multiply<Sum>(conjugate_if(ops.conjugate, pair.first), first);
    return sum + multiply<Sum>(conjugate_if(ops.conjugate, pair.second), second);
  }

  KOKKOS_FORCEINLINE_FUNCTION static ValuePair<Value> load_pair(const ValuePair<Value>* pair) {
    if constexpr (sizeof(ValuePair<Value>) <= widest_load) {
      return load<Reuse::once>(pair);
    } else {
      return {load<Reuse::once>(&pair->first), load<Reuse::once>(&pair->second)};
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum sum_staged(const Slice& slice, int left, const X* x) const {
    const ValuePair<Value>* pairs = pairs_of(slice);
    const std::uint32_t* words = opaque(a.words + slice.first_word + L::place_in(slice.leaders));
    const int leaders = count_bits(slice.leaders);
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int done = 0; done < slice.pairs; done += unroll, left -= unroll) {
      std::uint32_t word[unroll];
      ValuePair<Value> pair[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        word[u] = u < left ? load<Reuse::once>(words + u * leaders) : 0;
        pair[u] = u < left ? load_pair(pairs + u * L::width) : ValuePair<Value>{};
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (u < left) sum = times(pair[u], x[word[u] & 0xFFFFU], x[word[u] >> 16U], sum);
      }
      words += unroll * leaders;
      pairs += unroll * L::width;
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION Sum sum_unstaged(const Slice& slice) const {
    constexpr int few = 2;
    const ValuePair<Value>* const pairs = pairs_of(slice);
    const int* const columns =
        reinterpret_cast<const int*>(a.words) + slice.first_word + L::place_in(slice.leaders);
    const int leaders = count_bits(slice.leaders);
    const auto reader = reader_of(ops.x);
    Sum sum(0);
    SPALIER_NO_UNROLL
    for (int first = 0; first < slice.pairs; first += few) {
      int column[2 * few];
      ValuePair<Value> pair[few];
      X x[2 * few];
      SPALIER_UNROLL
      for (int u = 0; u < 2 * few; ++u) {
        const bool exists = first + u / 2 < slice.pairs;
        column[u] = exists ? load<Reuse::once>(columns + (2 * first + u) * leaders) : -1;
        if (u % 2 == 0)
          pair[u / 2] = exists ? load_pair(pairs + (first + u / 2) * L::width) : ValuePair<Value>{};
      }
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < 2 * few; ++u) x[u] = column[u] >= 0 ? reader[column[u]] : X(0);
      SPALIER_UNROLL
      for (int u = 0; u < few; ++u) sum = times(pair[u], x[2 * u], x[2 * u + 1], sum);
    }
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION void store_sums(const Member& me) const {
    constexpr int each = min(patch_rows / Member::threads, 4);
    const std::int64_t first_row = me.team * patch_rows;
    const int rows = static_cast<int>(min<std::int64_t>(patch_rows, a.rows - first_row));
    SPALIER_NO_UNROLL
    for (int first = me.thread; first < patch_rows; first += each * Member::threads) {
      std::int64_t row[each];
      SPALIER_UNROLL
      for (int u = 0; u < each; ++u) {
        const std::int64_t place = first_row + min(first + u * Member::threads, rows - 1);
        row[u] = a.row_numbers != nullptr ? load<Reuse::once>(a.row_numbers + place) : place;
      }
      if (first == me.thread) L::team_barrier();
      SPALIER_UNROLL
      for (int u = 0; u < each; ++u) {
        const int k = first + u * Member::threads;
        if (k < rows) ops.store(row[u], me.shared.sums[k]);
      }
    }
  }
};

}  // namespace spalier::detail::spmv
