// Lists only those rows of a hypersparse matrix that have entries, in time and memory that follow
// the entries and not the shape. The field calls this form doubly compressed, or DCSR.
#pragma once

#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/ranks.hpp>

namespace spalier::detail {

template <class Index>
struct IndexList {
  const Index* indices = nullptr;
  std::int64_t count = 0;
  int base = 0;
};

/// Leads each entry's origin on through another map.
struct ComposeOrigins {
  Positions first;
  Positions second;
  PositionWriter result;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    result.set(entry, second.or_itself(first.or_itself(entry)));
  }
};

template <class Index>
struct CountBelow {
  const Index* numbers;
  std::int64_t limit;

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& count) const {
    count += numbers[k] < limit;
  }
};

/// The rows of a matrix that have entries. All calls wait.
template <class Exec, class Index>
class OccupiedRows {
 public:
  /// `a` has been checked. The adaptors may name a triangle, but no unit diagonal. The rows in
  /// `wanted` are listed even if they are empty.
  OccupiedRows(const Exec& exec, const PatternRef<Index>& a, const PatternFacts& facts,
               const Adaptors& adaptors, IndexList<Index> wanted = {});

  /// The entries, with each row in order. Row k here is the matrix's row rows()[k].
  const MappedCsr<Index>& mapped() const { return mapped_; }
  /// The numbers of the listed rows, rising and counting from 0.
  const Array<Index>& rows() const { return rows_; }

  /// Each index of a list once, in rising order and counting from 0. All are below `size`.
  static Array<Index> distinct(const Exec& exec, IndexList<Index> list, std::int64_t size);

 private:
  void mirror(const Exec& exec, const Adaptors& adaptors, OriginCodes codes);

  MappedCsr<Index> mapped_;
  Array<Index> rows_;
};

template <class Exec, class Index>
OccupiedRows<Exec, Index>::OccupiedRows(const Exec& exec, const PatternRef<Index>& a,
                                        const PatternFacts& facts, const Adaptors& adaptors,
                                        IndexList<Index> wanted) {
  const bool transposed = adaptors.op.transpose;
  const std::int64_t count = facts.entries;
  CooPattern<Index> coo = a.coo();
  MappedCsr<Index> stored;
  Array<Index> lines;
  if (a.format != Format::coo && count > 0) {
    stored = EntryLister<Exec, Index>::as_stored(exec, a, facts);
    const CsrPattern<Index>& p = stored.pattern;
    lines = allocate<Index>("spalier::occupied::lines", exec, count);
    expand_rows(exec, p, lines.data(), p.base());
    coo = {p.rows, p.cols, count, lines.data(), p.indices, p.base()};
    if (a.is_flipped()) coo = coo.transposed();
  }
  if (transposed) coo = coo.transposed();

  // The mirror of an entry lies in the row that has the number of its column.
  const std::int64_t mirrored = adaptors.mirrors() ? count : 0;
  const auto keys =
      allocate<Index>("spalier::occupied::keys", exec, count + wanted.count + mirrored);
  const auto copy_keys = [&](IndexList<Index> list, Index* to) {
    copy_columns(exec,
                 CsrPattern<Index>{
                     1, coo.rows, list.count, {nullptr, /*wide=*/false, list.base}, list.indices},
                 to, 0);
  };
  copy_keys({coo.row_indices, count, coo.base}, keys.data());
  copy_keys(wanted, keys.data() + count);
  copy_keys({coo.col_indices, mirrored, coo.base}, keys.data() + count + wanted.count);
  rows_ =
      distinct(exec, {keys.data(), keys.size()}, mirrored > 0 ? max(coo.rows, coo.cols) : coo.rows);
  mapped_.pattern = {rows_.size(), coo.cols, 0, {}};

  if (count > 0) {
    rank_among(exec, rows_, coo.row_indices, count, coo.base, keys.data());
    const PatternRef<Index> compact{{Format::coo, rows_.size(), coo.cols, count},
                                    Order::unknown,
                                    {nullptr, /*wide=*/false, coo.base},
                                    coo.col_indices,
                                    keys.data()};
    mapped_ = EntryLister<Exec, Index>::list(exec, compact, {/*hash=*/0, /*sorted=*/false, count},
                                             {/*transposed=*/false, /*in_order=*/true});
    mapped_.sorted = facts.sorted;
    const PositionArray origins("spalier::list_entries::origins", exec, count, a.nnz);
    for_each("spalier::occupied::origins", exec, count,
             ComposeOrigins{mapped_.origins.reader(), stored.origins.reader(), origins.writer()});
    fence(exec, "spalier::occupied");
    mapped_.origins = origins;
  }
  if (adaptors.triangle) {
    mapped_ = select_triangle(exec, mapped_, *adaptors.triangle, a.nnz,
                              NamedRows<Index>{rows_.size(), min(a.rows, a.cols), rows_.data()});
  }
  if (mirrored > 0) mirror(exec, adaptors, {a.nnz});
}

template <class Exec, class Index>
void OccupiedRows<Exec, Index>::mirror(const Exec& exec, const Adaptors& adaptors,
                                       OriginCodes codes) {
  const std::int64_t size = mapped_.pattern.cols;
  // An oblong matrix has listed rows past its leading square. They are empty now, and come last.
  mapped_.pattern.rows = reduce<Kokkos::Sum, std::int64_t>(
      "spalier::occupied::square", exec, rows_.size(), CountBelow<Index>{rows_.data(), size});
  rows_ = rows_.template part<Index>(0, mapped_.pattern.rows);
  // With the columns numbered like the listed rows, the triangle is a small square one.
  rank_among(exec, rows_, mapped_.indices.data(), mapped_.pattern.nnz, 0, mapped_.indices.data());
  mapped_.pattern.cols = rows_.size();
  mapped_ = EntryLister<Exec, Index>::mirror(exec, mapped_, adaptors, codes);
  for_each("spalier::occupied::name", exec, mapped_.pattern.nnz,
           NameRanks<Index>{rows_.data(), mapped_.indices.data()});
  mapped_.pattern.cols = size;
  fence(exec, "spalier::occupied");
}

template <class Exec, class Index>
Array<Index> OccupiedRows<Exec, Index>::distinct(const Exec& exec, IndexList<Index> list,
                                                 std::int64_t size) {
  if (list.count == 0) return {};
  const PositionArray ends("spalier::occupied::ends", exec, 2, list.count + list.base);
  for_each("spalier::occupied::ends", exec, 2, WriteOneLine{list.count, ends.writer(list.base)});
  const CsrPattern<Index> line{1, size, list.count, ends.writer(list.base).reader(), list.indices};
  const MappedCsr<Index> sorted = EntryLister<Exec, Index>::list(
      exec, as_pattern_ref(line), {/*hash=*/0, /*sorted=*/false, list.count},
      {/*transposed=*/false, /*in_order=*/true});
  const Merge<Exec, Index> merge(exec, sorted);
  auto result = allocate<Index>("spalier::occupied::rows", exec, merge.distinct());
  const PositionArray first_repeats = merge.write(exec, ends.writer(), result.data());
  fence(exec, "spalier::occupied");
  return result;
}

#define SPALIER_INSTANCES_OF_OCCUPIED_ROWS(linkage, Exec, Index) \
  linkage template class OccupiedRows<Exec, Index>;
SPALIER_FOR_EACH_PRECOMPILED_INDEX(SPALIER_INSTANCES_OF_OCCUPIED_ROWS, extern)

}  // namespace spalier::detail
