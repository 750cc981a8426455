// A matrix times a sparse vector. Its terms are listed as one row with repeats, which is then
// sorted and merged as a conversion would.
#pragma once

#include <spalier/kernels/pattern/occupied_rows.hpp>
#include <spalier/kernels/pattern/target.hpp>
#include <spalier/ops/spgemm/operands.hpp>
#include <spalier/ops/spgemm/vector_terms.hpp>
#include <spalier/ops/vector/check_indices.hpp>
#include <spalier/portable/scan.hpp>
#include <spalier/runtime/native_only.hpp>
#include <spalier/runtime/same_pattern.hpp>

namespace spalier::detail::spgemm {

template <class Exec, class Value, class Entry, class Index>
struct SparseTimesVector {
  using Sum = SumOf<Value, Entry>;

  /// Computes alpha A v. The target gets it as a matrix of one row. Waits.
  static void run(const Call& call, const Exec& exec, Scalar<Sum> alpha,
                  const MatrixRef<Value, Index>& a, const Adaptors& adaptors,
                  const VectorRef<const Entry, Index>& v, const CsrTarget<Sum, Index>& target,
                  const Options& options);

 private:
  /// Lists A's columns, without a check if they are the source's own arrays. Where only some are
  /// listed, `ranks` gets the number of each of v's indices among them.
  static MappedCsr<Index> list_columns(const Call& call, const Exec& exec,
                                       const PatternRef<Index>& a, const Adaptors& adaptors,
                                       const VectorPattern<Index>& v, Array<Index>& ranks) {
    const Adaptors turned = adaptors.transposed();
    if (a.format == (turned.op.transpose ? Format::csc : Format::csr) && !turned.triangle &&
        !settings().check)
      return {a.compressed()};
    const PatternFacts facts = check_operand(call, exec, a, "A");
    if (!is_hypersparse(turned.op.transpose ? a.cols : a.rows, facts.entries + v.nnz) ||
        turned.has_unit_diagonal())
      return EntryLister<Exec, Index>::list_in_order(exec, a, facts, turned);
    const OccupiedRows<Exec, Index> occupied(exec, a, facts, turned, {v.indices, v.nnz, v.base});
    ranks = allocate<Index>("spalier::spmspv::ranks", exec, v.nnz);
    rank_among(exec, occupied.rows(), v.indices, v.nnz, v.base, ranks.data());
    fence(exec, "spalier::spmspv");
    return occupied.mapped();
  }
};

template <class Exec, class Value, class Entry, class Index>
void SparseTimesVector<Exec, Value, Entry, Index>::run(
    const Call& call, const Exec& exec, Scalar<Sum> alpha, const MatrixRef<Value, Index>& a,
    const Adaptors& adaptors, const VectorRef<const Entry, Index>& v,
    const CsrTarget<Sum, Index>& target, const Options& options) {
  check_native_only(call, options);
  const TermShape shape{"A", a, adaptors};
  if (shape.cols() != v.size) {
    call.fail(ErrorCode::invalid_size, shape.name(), " is ", shape.rows(), " x ", shape.cols(),
              ", but v has the size ", v.size, " (expected ", shape.cols(), ")");
  }
  call.trace([&] {
    return join(a.describe(adaptors.op), "; ", v.describe(), "; on ", Exec::name(), ": native");
  });
  vector::VectorCheck<Exec, Index>::run(call, exec, v);
  Array<Index> ranks;
  const MappedCsr<Index> mapped = list_columns(call, exec, a, adaptors, v, ranks);
  VectorRef<const Entry, Index> listed = v;
  if (ranks.size() > 0) listed.indices = ranks.data();
  const CsrPattern<Index>& columns = mapped.pattern;

  using Measure = MeasureColumns<Index>;
  // Two offsets of the row of terms follow.
  const auto first_terms = allocate<std::int64_t>("spalier::spmspv::first_terms", exec, v.nnz + 3);
  const auto measured = scan("spalier::spmspv::measure", exec, v.nnz + 1,
                             Measure{columns, listed, first_terms.data()});
  // What is wrong in a column that v names is wrong in A, whose own check says where.
  if (measured[Measure::faults] > 0) check_operand(call, exec, a, "A");
  const std::int64_t count = measured[Measure::terms];
  const auto rows = allocate<Index>("spalier::spmspv::rows", exec, count);
  const auto terms = allocate<Sum>("spalier::spmspv::terms", exec, count);
  const MergedValues<Sum, Value> values{
      {a.value_array(), mapped.origins.reader(), adaptors.op.conjugate}, {}};
  walk_rows(
      "spalier::spmspv::terms", exec,
      CsrPattern<Index>{v.nnz, shape.rows(), count, {first_terms.data(), /*wide=*/true}},
      WriteTerms<Sum, Value, Entry, Index>{value_on_host(exec, alpha), columns, values, listed,
                                           first_terms.data(), rows.data(), terms.data()});

  const PositionWriter ends{first_terms.data() + v.nnz + 1, /*wide=*/true, columns.base()};
  for_each("spalier::spmspv::offsets", exec, 2, WriteOneLine{count, ends});
  const PatternRef<Index> line =
      as_pattern_ref(CsrPattern<Index>{1, shape.rows(), count, ends.reader(), rows.data()});
  PatternFacts facts;
  try {
    facts = PatternCheck<Exec, Index>::run(call, exec, line);
  } catch (const Error&) {
    check_operand(call, exec, a, "A");
    throw;
  }
  const MappedCsr<Index> sorted = EntryLister<Exec, Index>::list_in_order(exec, line, facts, {});
  const Merge<Exec, Index> merge(exec, sorted);
  const CsrArrays<Sum, Index> z = target.allocate(1, merge.distinct());
  const PositionArray first_repeats = merge.write(exec, z.offsets, z.indices);
  sum_repeats(
      exec,
      ValueSource<Sum>({terms.data(), count, 1}, sorted.origins.reader(), /*conjugated=*/false),
      first_repeats.reader(), merge.distinct(), z.values);
  fence(exec, "spalier::spmspv");
}

}  // namespace spalier::detail::spgemm
