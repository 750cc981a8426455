// Lists the rows and the columns of each patch (see patches.hpp), with a team for each. It finds
// the distinct columns with a hash table in scratch, and sorts them, so that neighbouring lanes
// gather neighbouring entries of x.
#pragma once

#include <spalier/ops/spmv/gpu/patches.hpp>
#include <spalier/portable/scratch_atomics.hpp>

namespace spalier::detail::spmv {

/// A bitonic sort of a power of two of keys in a team's scratch. It begins and ends with a barrier.
template <class Exec>
KOKKOS_INLINE_FUNCTION void sort_in_scratch(int* keys, int count, int thread, int threads) {
  for (int size = 2; size <= count; size *= 2) {
    for (int apart = size / 2; apart > 0; apart /= 2) {
      Lanes<Exec>::team_barrier();
      for (int pair = thread; pair < count / 2; pair += threads) {
        const int low = 2 * pair - (pair & (apart - 1));
        const int first = keys[low];
        const int second = keys[low + apart];
        if ((first > second) != ((low & size) == 0)) continue;
        keys[low] = second;
        keys[low + apart] = first;
      }
    }
  }
  Lanes<Exec>::team_barrier();
}

/// A row's pairs and its rank share 16 bits.
inline constexpr int longest_patched_row = 2 * (0xFFFF / gpu_tuning::patch_rows);
static_assert(longest_patched_row <= 0xFF, "a row's length is stored in a byte");

/// Where ListPatches writes. PatchesRef explains some of the arrays.
template <class Index>
struct PatchLists {
  int* column_counts;      ///< 0 for a patch with too many
  int* columns = nullptr;  ///< null if the columns are only counted
  int* row_numbers = nullptr;
  std::uint16_t* ranks = nullptr;
  Index* slice_rows = nullptr;  ///< the matrix's row in each row of the slices
  Index* places = nullptr;      ///< each entry's place in scratch, or else its column
};

template <class Exec, class Index>
struct ListPatches {
  using L = Lanes<Exec>;
  static constexpr int patch_rows = gpu_tuning::patch_rows;
  static constexpr int most_columns = gpu_tuning::patch_columns;
  static constexpr int table_size = 2 * most_columns;
  static constexpr int none = std::numeric_limits<int>::max();

  struct Shared {
    int rows[patch_rows];
    int table[table_size];
    int columns[most_columns];
    int count;
  };

  static constexpr int team_groups = 8;
  static constexpr int resident_groups = 32;
  using Member = TeamMember<Exec, team_groups, Shared>;
  static constexpr int scratch_bytes = Member::scratch_bytes;

  CsrPattern<Index> a;
  const Index* order;  ///< the rows, patch by patch; null if that is their own order
  std::int64_t step;   ///< team k takes the patch k step
  PatchLists<Index> lists;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const Member me(group, scratch);
    Shared& shared = me.shared;
    const std::int64_t first = me.team * step * patch_rows;
    const int rows = static_cast<int>(min<std::int64_t>(patch_rows, a.rows - first));
    for (int k = me.thread; k < patch_rows; k += Member::threads)
      shared.rows[k] =
          k >= rows ? none : static_cast<int>(order != nullptr ? order[first + k] : first + k);
    for (int k = me.thread; k < table_size; k += Member::threads) shared.table[k] = none;
    for (int k = me.thread; k < most_columns; k += Member::threads) shared.columns[k] = none;
    if (me.thread == 0) shared.count = 0;
    sort_in_scratch<Exec>(shared.rows, order != nullptr ? patch_rows : 0, me.thread,
                          Member::threads);

    each_entry(me, rows,
               [&](std::int64_t entry) { insert(shared, static_cast<int>(a.column(entry))); });
    L::team_barrier();
    const int count = shared.count <= place_of_zero ? shared.count : 0;
    if (me.thread == 0) lists.column_counts[me.team] = count;
    if (lists.columns == nullptr) return;
    list_columns(me, rows, count);
    list_rows(me, rows);
  }

 private:
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void each_entry(const Member& me, int rows, const Visit& visit) const {
    for (int k = me.thread; k < rows; k += Member::threads) {
      const std::int64_t end = a.offsets[me.shared.rows[k] + 1];
      for (std::int64_t entry = a.offsets[me.shared.rows[k]]; entry < end; ++entry) visit(entry);
    }
  }

  /// It stops once there are too many columns, so the table never fills up.
  KOKKOS_INLINE_FUNCTION static void insert(Shared& shared, int column) {
    if (static_cast<volatile int&>(shared.count) > most_columns) return;
    for (unsigned slot = static_cast<unsigned>(column) * 0x9E3779B1U >> 16U;; ++slot) {
      const int held =
          exchange_in_scratch_if<Exec>(&shared.table[slot % table_size], +none, column);
      if (held == column) return;
      if (held == none) break;
    }
    const int place = Kokkos::atomic_fetch_add(&shared.count, 1);
    if (place < most_columns) shared.columns[place] = column;
  }

  KOKKOS_INLINE_FUNCTION void list_columns(const Member& me, int rows, int count) const {
    int* const columns = me.shared.columns;
    sort_in_scratch<Exec>(columns, count > 1 ? 2 << highest_bit(count - 1) : 0, me.thread,
                          Member::threads);
    for (int k = me.thread; k < most_columns; k += Member::threads)
      lists.columns[me.team * most_columns + k] = k < count ? columns[k] : -1;
    each_entry(me, rows, [&](std::int64_t entry) {
      const Index column = a.column(entry);
      int place = 0;
      for (int jump = most_columns / 2; jump > 0; jump /= 2)
        place += columns[place + jump] <= column ? jump : 0;
      lists.places[entry] = count > 0 ? place : column;
    });
  }

  /// The longest rows come first. Rows with equal columns stay neighbours, and so share indices.
  KOKKOS_INLINE_FUNCTION void list_rows(const Member& me, int rows) const {
    int* const keys = me.shared.table;
    const int* const numbers = me.shared.rows;
    for (int k = me.thread; k < patch_rows; k += Member::threads) {
      const auto length =
          static_cast<int>(k < rows ? a.offsets[numbers[k] + 1] - a.offsets[numbers[k]] : 0);
      keys[k] = (longest_patched_row - length) * patch_rows + k;
    }
    sort_in_scratch<Exec>(keys, patch_rows, me.thread, Member::threads);
    const std::int64_t first = me.team * patch_rows;
    for (int k = me.thread; k < patch_rows; k += Member::threads) {
      const int pairs = (longest_patched_row - keys[k] / patch_rows + 1) / 2;
      lists.ranks[first + k] =
          static_cast<std::uint16_t>(pairs * patch_rows + keys[k] % patch_rows);
      if (k >= rows) continue;
      lists.slice_rows[first + k] = numbers[keys[k] % patch_rows];
      if (order != nullptr) lists.row_numbers[first + k] = numbers[k];
    }
  }
};

/// Lists `count` patches, `step` apart.
template <class Exec, class Index>
void list_patches(const Exec& exec, const CsrPattern<Index>& a, const Index* order,
                  std::int64_t count, std::int64_t step, const PatchLists<Index>& lists) {
  using Kernel = ListPatches<Exec, Index>;
  for_each_group("spalier::patches::list", exec, count * Kernel::Member::groups,
                 Kernel{a, order, step, lists});
}

}  // namespace spalier::detail::spmv
