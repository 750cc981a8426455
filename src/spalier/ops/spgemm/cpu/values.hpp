// The values of a product on a known pattern, on a CPU. A thread sums a row in a dense array that
// begins at the row's first column, so the rows of a mesh reuse the same cache lines. A row that
// spans more columns than the workspace allows finds each sum by a binary search. Both add in the
// order of A's entries, so the bits never depend on the threads. Under a mask, a long row of B is
// searched for the few columns that are wanted.
//
// This is Gustavson's row-by-row algorithm, from "Two Fast Algorithms for Sparse Matrices:
// Multiplication and Permuted Transposition" (1978).
#pragma once

#include <spalier/ops/spgemm/cpu/block_values.hpp>
#include <spalier/ops/spgemm/cpu/row_shares.hpp>

namespace spalier::detail::spgemm {

template <class Sum, class Index, class Met>
class CpuRowSums {
 public:
  CpuRowSums(const SampledProduct<Sum, Index>& p, Met met, Sum* sums, std::int64_t size)
      : p_(p), met_(met), sums_(sums), size_(size) {}

  void operator()(std::int64_t row) {
    const std::int64_t begin = p_.c.offsets[row];
    const std::int64_t length = p_.c.offsets[row + 1] - begin;
    if (length == 0) return;
    const Index* const indices = p_.c.indices + begin;
    Sum* const values = p_.values + begin;
    const std::int64_t least = indices[0];
    const std::int64_t reach = indices[length - 1] - least;
    const Index to_c = p_.c.base() - p_.b.base();
    Sum* const sums = sums_;
    const Factor<Sum> alpha = p_.alpha;
    const Factor<Sum> beta = p_.beta;
    if (reach >= size_) {
      for (std::int64_t k = 0; k < length; ++k) values[k] = scaled_by<Sum>(beta, values[k]);
      return for_each_product<true>(row, [=](Index index, Sum term) {
        const Index* const found = std::lower_bound(indices, indices + length, index + to_c);
        if (found < indices + length && *found == index + to_c)
          values[found - indices] += scaled_by<Sum>(alpha, term);
      });
    }

    for (; defined_ <= reach; ++defined_) sums[defined_] = Sum(0);
    const std::int64_t origin = least - to_c;
    const auto take = [&](std::int64_t k) {
      return std::exchange(sums[indices[k] - least], Sum(0));
    };
    if (p_.is_mask) {
      // Columns that a mask lacks are summed too, and never read.
      for (std::int64_t k = 0; k < length; ++k) take(k);
      for_each_product<true>(row, [=](Index index, Sum term) {
        if (static_cast<std::uint64_t>(index - origin) <= static_cast<std::uint64_t>(reach))
          sums[index - origin] += term;
      });
      for (std::int64_t k = 0; k < length; ++k)
        values[k] = scaled_by<Sum>(beta, values[k]) + scaled_by<Sum>(alpha, take(k));
      return;
    }
    for_each_product<false>(row, [=](Index index, Sum term) { sums[index - origin] += term; });
    if (alpha.is_one()) {
      for (std::int64_t k = 0; k < length; ++k) values[k] = take(k);
    } else {
      for (std::int64_t k = 0; k < length; ++k) values[k] = alpha.times(take(k));
    }
  }

 private:
  /// Calls add(index, term) for those products with a row of B that the row of C has a column for.
  template <class Add>
  void search(std::int64_t row, Sum factor, typename Met::Row of_b, const Add& add) const {
    const Index* found = p_.b.indices + of_b.begin;
    const Index* const end = p_.b.indices + of_b.end;
    for (std::int64_t k = p_.c.offsets[row]; k < p_.c.offsets[row + 1]; ++k) {
      const Index index = p_.c.column(k) + p_.b.base();
      found = std::lower_bound(found, end, index);
      if (found != end && *found == index) add(index, factor * p_.b.values[found - p_.b.indices]);
    }
  }

  /// Calls add(index, term) on a row's products. With `may_search` it may leave out products that C
  /// has no entry for. Inlined into its caller, it would lose its registers.
  template <bool may_search, class Add>
  [[gnu::noinline]] void for_each_product(std::int64_t row, const Add add) const {
    constexpr int least_searched = 16;
    const Met met = met_;
    const Sum* const of_a = p_.a.values;
    const Index* const indices = p_.b.indices;
    const Sum* const values = p_.b.values;
    const std::int64_t wanted = may_search ? p_.c.offsets[row + 1] - p_.c.offsets[row] : 0;
    for (std::int64_t entry = p_.a.offsets[row], end = p_.a.offsets[row + 1]; entry < end;
         ++entry) {
      met.look_ahead(entry, indices, values);
      const Sum factor = of_a[entry];
      const typename Met::Row of_b = met[entry];
      if (may_search && is_worth_searching(of_b.end - of_b.begin, wanted, least_searched)) {
        search(row, factor, of_b, add);
        continue;
      }
      std::int64_t k = of_b.begin;
      for (; k + 2 <= of_b.end; k += 2) {
        const Index pair[] = {indices[k], indices[k + 1]};
        const Sum terms[] = {factor * values[k], factor * values[k + 1]};
        add(pair[0], terms[0]);
        add(pair[1], terms[1]);
      }
      if (k < of_b.end) add(indices[k], factor * values[k]);
    }
  }

  SampledProduct<Sum, Index> p_;
  Met met_;
  Sum* sums_;
  std::int64_t size_;
  std::int64_t defined_ = 0;
};

template <class Exec, class Sum, class Index>
void cpu_sampled_product(const Exec& exec, const SampledProduct<Sum, Index>& p,
                         const Blocks& blocks) {
  constexpr int always_affordable_sums = 4096;
  const RowShares shares =
      exec.concurrency() == 1 ? RowShares{{0, p.a.rows}} : share_rows<Exec, Index>(exec, p.a, p.b);
  const std::int64_t affordable = (p.a.nnz + p.b.nnz + p.c.nnz) / 2 / shares.parts();
  const auto kernel = BlockKernel<Sum, Index>::of(blocks);
  if (kernel.run != nullptr && kernel.height * p.c.cols <= affordable + always_affordable_sums) {
    const std::int64_t stride = round_up(p.c.cols, 16) + 8;
    const auto sums =
        allocate<Sum>("spalier::spgemm::sums", exec, kernel.height * stride * shares.parts());
    return for_each_part("spalier::spgemm::cpu_blocks", exec, shares.parts(), [&](int part) {
      Sum* const own = sums.data() + part * kernel.height * stride;
      std::fill_n(own, kernel.height * stride, Sum(0));
      kernel.run(p, round_up(shares.begins[part], kernel.height),
                 round_up(shares.begins[part + 1], kernel.height), own, stride);
    });
  }
  const std::int64_t size = round_up(min(p.c.cols, affordable + always_affordable_sums), 16);
  const auto sums = allocate<Sum>("spalier::spgemm::sums", exec, size * shares.parts());
  for_each_part("spalier::spgemm::cpu_values", exec, shares.parts(), [&](int part) {
    with_met_rows<Index>(p.a, p.b, [&](const auto& met) {
      CpuRowSums sum_row(p, met, sums.data() + part * size, size);
      for (std::int64_t row = shares.begins[part]; row < shares.begins[part + 1]; ++row)
        sum_row(row);
    });
  });
}

}  // namespace spalier::detail::spgemm
