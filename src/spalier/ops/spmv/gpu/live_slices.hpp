// Slices (see slices.hpp) on live values, which lie in the order of CSR. A lane group copies its
// rows' values into scratch with coalesced loads, and each lane then walks its own row there.
#pragma once

#include <spalier/ops/spmv/gpu/slices.hpp>
#include <spalier/portable/launch.hpp>

namespace spalier::detail::spmv {

/// Hands a lane its row's values, from scratch.
template <class Exec, class Value>
struct StagedValues {
  const Value* staged;
  int place;

  /// Skips a slot now and then, so that rows of 8 or 16 entries do not meet in one memory bank.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int slot(int k) { return k + (k >> 4); }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch(int /*steps*/) const {}

  KOKKOS_FORCEINLINE_FUNCTION const Value* address(typename Lanes<Exec>::Mask /*lanes*/) const {
    return staged + slot(place);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Value read(const Value* from) { return *from; }
  KOKKOS_FORCEINLINE_FUNCTION void advance(typename Lanes<Exec>::Mask lanes) {
    place += Lanes<Exec>::is_in(lanes);
  }
};

/// The slices hold all rows, and none is longer than `longest`.
template <class Exec, class Value, class Index, class Ops, int longest>
struct LiveSliceProduct {
  using L = Lanes<Exec>;
  using Staged = StagedValues<Exec, Value>;
  static constexpr bool is_small = longest * sizeof(Value) <= 64;

  static constexpr int scratch_bytes = Staged::slot(longest * L::width) * sizeof(Value);
  static constexpr int team_groups =
      is_small ? gpu_tuning::short_live_team_groups : gpu_tuning::long_live_team_groups;
  static constexpr int resident_groups =
      is_small && !is_complex<typename Ops::Sum> && sizeof(Index) == 4
          ? gpu_tuning::short_live_resident_groups
          : gpu_tuning::long_live_resident_groups / team_groups * team_groups;

  SlicesRef<Exec, Index> a;
  Positions row_offsets;  ///< for each lane of each slice
  std::int64_t entries;
  const Value* values;
  Ops ops;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t number, void* scratch) const {
    if (ops.template only_scales<L>(number, a.count)) return;
    const std::int64_t row = number * L::width + L::id();
    const int length = a.lengths != nullptr ? load<Reuse::once>(a.lengths + row) : 0;
    const Slice<Exec, Index> slice = load_whole(a.slices + number);
    const std::int64_t end = number + 1 < a.count ? a.slices[number + 1].first_value : entries;
    const auto begin = static_cast<int>(row_offsets[row] - slice.first_value);
    if (L::id() == 0) prefetch_line(a.indices + slice.first_index_byte);
    auto* const staged = static_cast<Value*>(scratch);
    stage(values + slice.first_value, static_cast<int>(end - slice.first_value), staged);
    const auto sum = SliceProduct<Exec, Value, Index, Ops>::sum_row(a, slice, row, length,
                                                                    Staged{staged, begin}, ops);
    if (L::is_in(slice.rows)) ops.store(row, sum);
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static void stage(const Value* from, int count, Value* staged) {
    constexpr int unroll = sizeof(Value) > 8 ? longest / 2 : longest;
    from = opaque(from + L::id());
    count -= L::id();
    SPALIER_NO_UNROLL
    for (int done = 0; done < longest * L::width; done += unroll * L::width) {
      Value value[unroll];
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u)
        value[u] =
            done + u * L::width < count ? load<Reuse::once>(from + done + u * L::width) : Value(0);
      L::issue_loads();
      SPALIER_UNROLL
      for (int u = 0; u < unroll; ++u) {
        if (done + u * L::width < count)
          staged[Staged::slot(done + u * L::width) + Staged::slot(L::id())] = value[u];
      }
    }
    L::barrier();
  }
};

}  // namespace spalier::detail::spmv
