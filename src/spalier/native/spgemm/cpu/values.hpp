// The values of a product on a known pattern, on a CPU. A thread sums a row in a dense array that
// begins at the row's first column, so the rows of a mesh reuse the same cache lines. A row that
// spans more columns than the workspace allows finds each sum by a binary search. Both add in the
// order of A's entries, so the bits never depend on the threads.
#pragma once

#include <spalier/native/spgemm/cpu/row_shares.hpp>

namespace spalier::detail {

template <class Sum, class Index>
class CpuRowSums {
 public:
  CpuRowSums(const SampledProduct<Sum, Index>& p, Sum* sums, std::int64_t size)
      : p_(p), sums_(sums), size_(size) {}

  void operator()(std::int64_t row) {
    const std::int64_t begin = p_.c.offsets[row];
    const std::int64_t length = p_.c.offsets[row + 1] - begin;
    if (length == 0) return;
    const Index* const indices = p_.c.indices + begin;
    Sum* const values = p_.values + begin;
    const Index least = indices[0];
    const auto reach = static_cast<std::make_unsigned_t<Index>>(indices[length - 1] - least);
    const Index to_c = p_.c.base() - p_.b.base();
    Sum* const sums = sums_;

    if (static_cast<std::int64_t>(reach) >= size_) {
      for (std::int64_t k = 0; k < length; ++k) values[k] = scaled_by<Sum>(p_.beta, values[k]);
      return for_each_product(row, [=](Index index, Sum term) {
        const Index* const found = std::lower_bound(indices, indices + length, index + to_c);
        if (found < indices + length && *found == index + to_c) values[found - indices] += term;
      });
    }
    // Columns that a mask lacks are summed too, and never read.
    for (; defined_ <= static_cast<std::int64_t>(reach); ++defined_) sums[defined_] = Sum(0);
    const Sum beta = p_.beta;
    for (std::int64_t k = 0; k < length; ++k)
      sums[indices[k] - least] = scaled_by<Sum>(beta, values[k]);
    for_each_product(row, [=, origin = least - to_c](Index index, Sum term) {
      const auto place = static_cast<std::make_unsigned_t<Index>>(index - origin);
      if (place <= reach) sums[place] += term;
    });
    for (std::int64_t k = 0; k < length; ++k) values[k] = sums[indices[k] - least];
  }

 private:
  template <class Add>
  [[gnu::always_inline]] void for_each_product(std::int64_t row, const Add& add) const {
    const CsrRef<Sum, Index> a = p_.a;
    const CsrRef<Sum, Index> b = p_.b;
    const Sum alpha = p_.alpha;
    for (std::int64_t entry = a.offsets[row], end = a.offsets[row + 1]; entry < end; ++entry) {
      const std::int64_t later = look_ahead<Index>(a, b, entry);
      __builtin_prefetch(b.indices + later);
      __builtin_prefetch(b.values + later);
      const Sum factor =
          is_complex<Sum> ? scaled_by<Sum>(alpha, a.values[entry]) : alpha * a.values[entry];
      const std::int64_t met = a.column(entry);
      for (std::int64_t k = b.offsets[met], stop = b.offsets[met + 1]; k < stop; ++k)
        add(b.indices[k], factor * b.values[k]);
    }
  }

  SampledProduct<Sum, Index> p_;
  Sum* sums_;
  std::int64_t size_;
  std::int64_t defined_ = 0;
};

template <class Exec, class Sum, class Index>
void cpu_sampled_product(const Exec& exec, const SampledProduct<Sum, Index>& p) {
  constexpr int always_affordable_sums = 4096;
  const RowShares shares =
      exec.concurrency() == 1 ? RowShares{{0, p.a.rows}} : share_rows<Exec, Index>(exec, p.a, p.b);
  const std::int64_t affordable = (p.a.nnz + p.b.nnz + p.c.nnz) / 2 / shares.parts();
  const std::int64_t size = round_up(min(p.c.cols, affordable + always_affordable_sums), 16);
  const auto sums = allocate<Sum>("spalier::spgemm::sums", exec, size * shares.parts());
  for_each_part("spalier::spgemm::cpu_values", exec, shares.parts(), [&](int part) {
    CpuRowSums<Sum, Index> sum_row(p, sums.data() + part * size, size);
    for (std::int64_t row = shares.begins[part]; row < shares.begins[part + 1]; ++row) sum_row(row);
  });
}

}  // namespace spalier::detail
