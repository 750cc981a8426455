// Any sparse format, with its adaptors, to strictly sorted CSR.
#pragma once

#include <spalier/kernels/check/pattern.hpp>
#include <spalier/kernels/pattern/list_entries.hpp>
#include <spalier/kernels/pattern/merge.hpp>
#include <spalier/kernels/pattern/narrowing.hpp>
#include <spalier/kernels/pattern/occupied_rows.hpp>
#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/kernels/pattern/target.hpp>
#include <spalier/ops/convert/sorted_coo.hpp>

namespace spalier::detail::convert {

template <class Exec, class Value, class Index>
class SparseToCsr {
 public:
  SparseToCsr(const Call& call, const Exec& exec, const MatrixRef<Value, Index>& a,
              const Adaptors& adaptors, const CsrTarget<Value, Index>& target)
      : call_(call),
        exec_(exec),
        a_(a),
        adaptors_(adaptors),
        target_(target),
        transposed_(adaptors.op.transpose),
        conjugate_(is_complex<Value> && adaptors.op.conjugate),
        rows_(transposed_ ? a.cols : a.rows),
        cols_(transposed_ ? a.rows : a.cols) {}

  /// Checks the source, and converts it.
  Compressed<Value, Index> run() const {
    if (target_.kept_rows != nullptr && is_hypersparse(rows_, a_.nnz) &&
        !adaptors_.has_unit_diagonal())
      return without_empty_rows();
    bool fits = !adaptors_.triangle && a_.nnz > 0 && a_.nnz <= target_.most_entries;
    const bool is_coo = a_.format == Format::coo;
    if (fits && is_coo && !transposed_ && a_.order == Order::sorted) {
      CsrArrays<Value, Index> result = target_.allocate_pattern(rows_, a_.nnz);
      const auto copy_values = [&] {
        target_.allocate_values(result, a_.nnz);
        sum_repeats(exec_, ValueSource<Value>(a_.value_array(), {}, conjugate_), {}, a_.nnz,
                    result.values);
      };
      if (compress_sorted_coo(exec_, a_.coo(), result.offsets, result.indices, copy_values))
        return filled(result, rows_, cols_, a_.nnz);
    }
    const PatternFacts facts = PatternCheck<Exec, Index>::run(call_, exec_, a_);
    if (facts.sorted && !adaptors_.triangle) target_.check_count(call_, facts.entries);

    fits &= facts.spans;
    const bool is_compressed = a_.format == Format::csr || a_.format == Format::csc;
    const bool flip = transposed_ != a_.is_flipped();
    if (is_compressed && fits && !flip && facts.sorted && !conjugate_ && target_.may_be_source)
      return {a_.template with_values_as<Format::csr>(), nullptr};
    // A CPU has a quicker way than sorting to transpose rows.
    const bool sorts =
        is_coo ? flip || !facts.sorted : is_compressed && (flip ? !is_cpu<Exec> : !facts.sorted);
    if (sorts && fits && (sizeof(Value) == 4 || sizeof(Value) == 8)) return sort_with_values(facts);

    const MappedCsr<Index> mapped =
        EntryLister<Exec, Index>::list_in_order(exec_, a_, facts, adaptors_);
    return write(Merge<Exec, Index>(exec_, mapped), mapped.pattern,
                 {a_.value_array(), mapped.origins.reader(), conjugate_});
  }

 private:
  Compressed<Value, Index> without_empty_rows() const {
    const OccupiedRows<Exec, Index> occupied(
        exec_, a_, PatternCheck<Exec, Index>::run(call_, exec_, a_), adaptors_);
    const MappedCsr<Index>& mapped = occupied.mapped();
    *target_.kept_rows = occupied.rows();
    return write(Merge<Exec, Index>(exec_, mapped), mapped.pattern,
                 {a_.value_array(), mapped.origins.reader(), conjugate_});
  }

  /// The sort writes straight into the result, which saves a map of the values and a copy of the
  /// indices.
  Compressed<Value, Index> sort_with_values(const PatternFacts& facts) const {
    const CsrArrays<Value, Index> arrays = target_.allocate(rows_, a_.nnz);
    EntrySort<Exec, Index>::run(exec_, {a_,
                                        transposed_,
                                        facts.sorted,
                                        /*as_on_gpu=*/false,
                                        arrays.offsets,
                                        arrays.indices,
                                        {a_.values, arrays.values, /*wide=*/sizeof(Value) == 8}});
    Compressed<Value, Index> sorted = filled(arrays, rows_, cols_, a_.nnz);
    const ValueSource<Value> values({arrays.values, a_.nnz, 1}, {}, conjugate_);
    const Merge<Exec, Index> merge(exec_, {sorted.csr, facts.sorted});
    if (merge.has_repeats()) return write(merge, sorted.csr, values);
    sum_repeats(exec_, values, {}, a_.nnz, arrays.values);
    return sorted;
  }

  Compressed<Value, Index> write(const Merge<Exec, Index>& merge, const CsrPattern<Index>& listed,
                                 const ValueSource<Value>& values) const {
    target_.check_count(call_, merge.distinct());
    CsrArrays<Value, Index> result = target_.allocate_pattern(listed.rows, merge.distinct());
    const PositionArray first_repeats = merge.write(exec_, result.offsets, result.indices);
    target_.allocate_values(result, merge.distinct());
    check_range(call_, exec_, MergedValues<Value, Value>{values, first_repeats.reader()},
                merge.distinct(), a_, listed.nnz);
    sum_repeats(exec_, values, first_repeats.reader(), merge.distinct(), result.values);
    fence(exec_, "spalier::convert");
    return filled(result, listed.rows, listed.cols, merge.distinct());
  }

  const Call& call_;
  const Exec& exec_;
  const MatrixRef<Value, Index>& a_;
  const Adaptors& adaptors_;
  const CsrTarget<Value, Index>& target_;
  bool transposed_;
  bool conjugate_;
  std::int64_t rows_;
  std::int64_t cols_;
};

}  // namespace spalier::detail::convert
