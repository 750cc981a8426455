// Shares the rows of a product among a CPU's threads, so that each gets as many products.
#pragma once

#include <spalier/native/cpu_parts.hpp>
#include <spalier/native/spgemm/operands.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/memory.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace spalier::detail {

struct RowShares {
  std::vector<std::int64_t> begins;  ///< of each part, and the end of the last
  std::int64_t products = 0;
  std::int64_t most_in_a_row = 0;

  int parts() const { return static_cast<int>(begins.size()) - 1; }
};

/// Has the CPU fetch the offsets that a later entry of A will need. Returns where the row of B for
/// a nearer entry begins, which the caller fetches.
template <class Index>
[[gnu::always_inline]] inline std::int64_t look_ahead(const CsrPattern<Index>& a,
                                                      const CsrPattern<Index>& b,
                                                      std::int64_t entry) {
  constexpr int near = 6;
  if (entry + 2 * near >= a.nnz) return 0;
  __builtin_prefetch(b.offsets.from(a.column(entry + 2 * near)).data);
  return b.offsets[a.column(entry + near)];
}

template <class Exec, class Index>
RowShares share_rows(const Exec& exec, const CsrPattern<Index>& a, const CsrPattern<Index>& b) {
  // Work is summed over chunks of rows, which are so many that a part's end is nearly exact.
  constexpr int chunks_per_thread = 256;
  const int chunks =
      static_cast<int>(min<std::int64_t>(a.rows, chunks_per_thread * exec.concurrency()));
  std::vector<std::int64_t> work(chunks + 1);
  const int readers = cpu_parts(exec, a.nnz + a.rows);
  std::vector<std::int64_t> most(readers);
  for_each_part("spalier::spgemm::count_products", exec, readers, [&](int part) {
    std::int64_t largest = 0;
    for (int chunk = part; chunk < chunks; chunk += readers) {
      const std::int64_t last = share_begin(a.rows, chunk + 1, chunks);
      std::int64_t sum = 0;
      for (std::int64_t row = share_begin(a.rows, chunk, chunks); row < last; ++row) {
        std::int64_t products = 0;
        for (std::int64_t k = a.offsets[row], end = a.offsets[row + 1]; k < end; ++k)
          products += b.offsets[a.column(k) + 1] - b.offsets[a.column(k)];
        largest = max(largest, products);
        sum += products + 1;
      }
      work[chunk + 1] = sum;
    }
    most[part] = largest;
  });
  std::partial_sum(work.begin(), work.end(), work.begin());

  RowShares shares{{}, work.back() - a.rows, *std::max_element(most.begin(), most.end())};
  const int parts = min(chunks, cpu_parts(exec, work.back()));
  for (int part = 0; part <= parts; ++part) {
    const auto end =
        std::lower_bound(work.begin(), work.end(), share_begin(work.back(), part, parts));
    shares.begins.push_back(share_begin(a.rows, static_cast<int>(end - work.begin()), chunks));
  }
  return shares;
}

}  // namespace spalier::detail
