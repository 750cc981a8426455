// The pattern of a product whose rows of B are short, as in multigrid, in one pass.
//
// A loop over such a row ends where the processor does not expect it, which costs more than its few
// products. So a thread first lists a row's products, with a copy of fixed length for each row of
// B, and then drops the repeats in one loop without branches. It collects the columns in chunks of
// its own, which are copied once all rows have been counted.
#pragma once

#include <spalier/ops/spgemm/cpu/row_shares.hpp>
#include <spalier/ops/spgemm/row_counts.hpp>

#include <cstring>
#include <utility>

namespace spalier::detail::spgemm {

template <class Exec, class Index>
class CpuShortPattern {
  /// The entries of B that are copied at once, for any row that has no more.
  static constexpr int copied_at_once = 12;
  /// Longer rows of B, on average, gain nothing from a list.
  static constexpr int longest_listed_average = 16;

 public:
  /// Whether the threads' arrays, and all that a refused result would cost, stay in proportion to
  /// the factors; and B is so tall that the result's rows are short too.
  static bool suits(const FactorPatterns<Index>& factors, const RowShares& shares) {
    const auto& [a, b] = factors;
    return b.nnz <= longest_listed_average * b.rows && 2 * b.cols <= b.rows &&
           shares.products <= longest_listed_average * (a.nnz + b.nnz) &&
           (b.cols + shares.most_in_a_row) * shares.parts() <= a.nnz + b.nnz;
  }

  static void run(const Exec& exec, const FactorPatterns<Index>& factors, const RowShares& shares,
                  const AllocatePattern<Index>& allocate_pattern) {
    const std::int64_t marks = factors.b.cols + factors.b.base();
    const std::int64_t each = round_up(marks + shares.most_in_a_row + copied_at_once, 16);
    const auto memory = allocate<Index>("spalier::spgemm::marks", exec, each * shares.parts());
    const auto counts = allocate<Index>("spalier::spgemm::rows", exec, factors.a.rows);
    // No thread may allocate, so all stop when their chunks are full, and get new ones.
    std::vector<Part> parts(shares.parts());
    for (int part = 0; part < shares.parts(); ++part) parts[part].row = shares.begins[part];
    const std::int64_t chunk =
        max(shares.most_in_a_row, min(shares.products, factors.a.nnz) / 2 / shares.parts()) + 1;
    const auto is_open = [&](int part) { return parts[part].row < shares.begins[part + 1]; };
    for (bool has_more = true; has_more;) {
      for (int part = 0; part < shares.parts(); ++part) {
        if (is_open(part))
          parts[part].chunks.push_back({allocate<Index>("spalier::spgemm::columns", exec, chunk)});
      }
      for_each_part("spalier::spgemm::cpu_collect", exec, shares.parts(), [&](int part) {
        if (!is_open(part)) return;
        Index* const last_rows = memory.data() + part * each;
        if (parts[part].chunks.size() == 1) std::fill_n(last_rows, marks, Index(-1));
        with_met_rows(factors.a, factors.b, [&](const auto& met) {
          collect(factors, met, parts[part], shares.begins[part + 1],
                  {last_rows, last_rows + marks, counts.data()});
        });
      });
      has_more = false;
      for (int part = 0; part < shares.parts(); ++part) has_more = has_more || is_open(part);
    }

    const PatternArrays<Index> c =
        allocate_counted(exec, counts.data(), factors.a.rows, allocate_pattern);
    const Index shift = c.offsets.base - factors.b.base();
    for_each_part("spalier::spgemm::cpu_copy", exec, shares.parts(), [&](int part) {
      Index* out = c.indices + c.offsets.reader()[shares.begins[part]];
      for (const Chunk& held : parts[part].chunks) {
        out = std::transform(held.columns.data(), held.columns.data() + held.used, out,
                             [shift](Index index) { return index + shift; });
      }
    });
  }

 private:
  struct Chunk {
    Array<Index> columns;
    std::int64_t used = 0;
  };

  struct Part {
    std::int64_t row;  ///< the next one to collect
    std::vector<Chunk> chunks;
  };

  struct Arrays {
    Index* last_rows;  ///< for each column, the last row that had it
    Index* list;
    Index* counts;
  };

  /// Goes on until the row `end`, or until one may not fit the last chunk.
  template <class Met>
  [[gnu::noinline]] static void collect(const FactorPatterns<Index> factors, const Met met,
                                        Part& part, std::int64_t end, const Arrays arrays) {
    Chunk& chunk = part.chunks.back();
    Index* const list = arrays.list;
    Index* out = chunk.columns.data();
    const Index* const full = out + chunk.columns.size();
    std::int64_t row = part.row;
    for (std::int64_t last = factors.a.offsets[row]; row < end; ++row) {
      const std::int64_t first = std::exchange(last, factors.a.offsets[row + 1]);
      const std::int64_t products = list_products(met, factors.b, first, last, list);
      if (products > full - out) break;
      Index count = 0;
      for (std::int64_t k = 0; k < products; ++k) {
        const Index index = list[k];
        list[count] = index;
        count += std::exchange(arrays.last_rows[index], static_cast<Index>(row)) != row ? 1 : 0;
      }
      write_sorted(list, count, out);
      arrays.counts[row] = count;
      out += count;
    }
    part.row = row;
    chunk.used = out - chunk.columns.data();
  }

  /// Lists the products of A's entries [first, last), and returns their number. It writes up to
  /// `copied_at_once` more.
  template <class Met>
  [[gnu::always_inline]] static std::int64_t list_products(const Met& met,
                                                           const CsrPattern<Index>& b,
                                                           std::int64_t first, std::int64_t last,
                                                           Index* list) {
    std::int64_t listed = 0;
    for (std::int64_t entry = first; entry < last; ++entry) {
      met.look_ahead(entry, b.indices);
      const typename Met::Row row = met[entry];
      if (row.end - row.begin <= copied_at_once && row.begin + copied_at_once <= b.nnz) {
        std::memcpy(list + listed, b.indices + row.begin, copied_at_once * sizeof(Index));
      } else {
        std::copy(b.indices + row.begin, b.indices + row.end, list + listed);
      }
      listed += row.end - row.begin;
    }
    return listed;
  }

  /// A column's place is the number of columns below it. For a few, counting those with SIMD
  /// instructions beats the branches of a sort.
  [[gnu::always_inline]] static void write_sorted(Index* columns, Index count, Index* out) {
    constexpr int most_ranked = 96;
    constexpr int ranked_at_once = copied_at_once;
    if (count > most_ranked) {
      std::sort(out, std::copy_n(columns, count, out));
      return;
    }
    for (Index first = 0; first < count; first += ranked_at_once) {
      Index keys[ranked_at_once];
      Index below[ranked_at_once] = {};
      std::memcpy(keys, columns + first, sizeof(keys));
      for (Index k = 0; k < count; ++k) {
        const Index other = columns[k];
        for (int j = 0; j < ranked_at_once; ++j) below[j] += other < keys[j] ? 1 : 0;
      }
      for (Index j = 0; j < min<Index>(count - first, ranked_at_once); ++j) out[below[j]] = keys[j];
    }
  }
};

}  // namespace spalier::detail::spgemm
