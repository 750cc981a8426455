// The pattern of very long rows of A, which many lane groups share. They mark the products in a
// bitmap in memory, which is kept from the count until the columns are written. A row comes here
// only if it has more entries than its bitmap has words, so all bitmaps together are smaller than
// A.
#pragma once

#include <spalier/ops/spgemm/gpu/column_sets.hpp>
#include <spalier/portable/atomics.hpp>

namespace spalier::detail::spgemm {

template <class Index>
struct SharedBitmaps {
  const Index* rows;
  std::uint32_t* words;
  int words_each;
};

template <class Exec, class Index>
struct MarkSharedRows : GroupKernel {
  using L = Lanes<Exec>;
  using Walk = SegmentWalk<Exec, Index>;
  static constexpr int scratch_bytes = sizeof(typename Walk::Shifts);

  FactorPatterns<Index> factors;
  SharedBitmaps<Index> bitmaps;
  Divisor sharers;

  KOKKOS_FUNCTION void operator()(std::int64_t group, void* scratch) const {
    const std::int64_t number = sharers.divide(group);
    const std::int64_t row = bitmaps.rows[number];
    std::uint32_t* const words = bitmaps.words + number * bitmaps.words_each;
    const auto mark = [&](const auto& indices) {
      for (const Index index : indices) {
        const std::uint32_t bit = 1U << (index & 31);
        if (index >= 0 && (load_relaxed(words + index / 32) & bit) == 0)
          Kokkos::atomic_fetch_or(words + index / 32, bit);
      }
      return true;
    };
    const std::int64_t last = factors.a.offsets[row + 1];
    for (std::int64_t first =
             factors.a.offsets[row] + (group - number * sharers.value()) * L::width;
         first < last; first += sharers.value() * L::width) {
      Segment<Index> mine;
      if (first + L::id() < last) mine = mine.met_by(first + L::id(), factors.a, factors.b);
      walk_indices(Walk(mine, *static_cast<typename Walk::Shifts*>(scratch)), factors.b.indices, 0,
                   1, mark);
    }
  }
};

/// A lane group counts or writes the columns of one bitmap.
template <class Exec, class Index>
struct EmitSharedRows : GroupKernel {
  RowPass<Index> pass;
  SharedBitmaps<Index> bitmaps;

  KOKKOS_FUNCTION void operator()(std::int64_t group) const {
    const std::int64_t row = bitmaps.rows[group];
    const ColumnBitmap<Exec, Index> bitmap{bitmaps.words + group * bitmaps.words_each, 0};
    if (pass.writes)
      return bitmap.write(0, bitmaps.words_each, pass, pass.indices + pass.offsets[row]);
    const int count = bitmap.count(0, bitmaps.words_each);
    if (Lanes<Exec>::id() == 0) pass.counts[row] = count;
  }
};

template <class Exec, class Index>
class SharedRows {
 public:
  /// The fewest entries of a row of A that is shared.
  static std::int64_t shortest(const CsrPattern<Index>& b) {
    constexpr int width = Lanes<Exec>::width;
    return words_for(b) > gpu_tuning::most_shared_words_per_lane * width
               ? std::numeric_limits<std::int64_t>::max()
               : max<std::int64_t>(gpu_tuning::shortest_shared_per_lane * width, words_for(b));
  }

  SharedRows() = default;

  /// Marks the products of the `count` listed rows.
  SharedRows(const Exec& exec, const FactorPatterns<Index>& factors, const Index* rows,
             std::int64_t count)
      : count_(count),
        words_(allocate_zeros<std::uint32_t>("spalier::spgemm::bitmaps", exec,
                                             count * words_for(factors.b))),
        bitmaps_{rows, words_.data(), static_cast<int>(words_for(factors.b))} {
    if (count == 0) return;
    const auto sharers = static_cast<int>(divide_up(gpu_tuning::wanted_sharing_groups, count));
    for_each_group("spalier::spgemm::mark_shared", exec, count * sharers,
                   MarkSharedRows<Exec, Index>{{}, factors, bitmaps_, Divisor(sharers)});
  }

  void emit(const Exec& exec, const RowPass<Index>& pass) const {
    for_each_group("spalier::spgemm::emit_shared", exec, count_,
                   EmitSharedRows<Exec, Index>{{}, pass, bitmaps_});
  }

 private:
  static std::int64_t words_for(const CsrPattern<Index>& b) { return b.cols / 32 + 1; }

  std::int64_t count_ = 0;
  Array<std::uint32_t> words_;
  SharedBitmaps<Index> bitmaps_ = {};
};

}  // namespace spalier::detail::spgemm
