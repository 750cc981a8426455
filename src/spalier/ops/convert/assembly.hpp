// What an AssemblyPlan holds, and the checks of the calls that make and use it.
#pragma once

#include <spalier/kernels/pattern/narrowing.hpp>
#include <spalier/ops/convert/destinations.hpp>
#include <spalier/ops/convert/skipped_entries.hpp>
#include <spalier/runtime/native_only.hpp>
#include <spalier/runtime/replay.hpp>
#include <spalier/runtime/result_pattern.hpp>
#include <spalier/runtime/source_record.hpp>

namespace spalier::detail::convert {

/// The way from a source's values to the result's.
template <class Exec>
struct AssemblyMap {
  SourceRecord source;
  SourceRecord result;
  PositionArray origins;        ///< the source's position of each term, in the result's order
  PositionArray first_repeats;  ///< each entry's first term; empty if each has one
  Kokkos::View<std::int64_t*, typename Exec::memory_space> positions;

  std::int64_t bytes() const {
    return origins.bytes() + first_repeats.bytes() + 8 * extent_of(positions);
  }
};

/// The calls that make and use an AssemblyMap. Each waits.
template <class Exec, class Value, class Index>
struct Assembly {
  /// Allocates the result's pattern through `target`, and describes it in `result`.
  static AssemblyMap<Exec> symbolic(const Exec& exec, MatrixRef<Value, Index> a,
                                    const Adaptors& adaptors, const CsrTarget<Value, Index>& target,
                                    PatternRef<Index>& result, const Options& options);

  template <class Source>
  static void numeric(const Call& call, const Exec& exec, const AssemblyMap<Exec>& map,
                      const PatternRef<Index>& result, MatrixRef<Source, Index> a,
                      const Adaptors& adaptors, const MatrixRef<Value, Index>& c, Value* values,
                      const Options& options) {
    check_native_only(call, options);
    a.skips_minus_one = true;
    if (!adaptors.same_pattern(map.source.adaptors))
      call.fail(ErrorCode::invalid_pattern, "M has other adaptors than the plan was made with");
    if (a.overlaps(c.value_array().footprint()))
      call.fail(ErrorCode::invalid_value, "C's values share memory with M");
    map.source.check_same(call, exec, a, "the plan", "M");
    if (!c.is_same_as(result))
      values += map.result.check_same(call, exec, c, "the plan", "C", Slots::any);
    const MergedValues<Value, Source> merged{
        {a.value_array(), map.origins.reader(), adaptors.op.conjugate}, map.first_repeats.reader()};
    check_range(call, exec, merged, result.nnz, a,
                a.format == Format::coo ? a.nnz : map.source.facts.entries);
    replay(call, exec, a);
    call.trace([&] {
      return join(a.describe(adaptors.op), "; into ", c.nnz, " entries; on ", Exec::name(),
                  ": native");
    });
    sum_repeats(exec, merged.source, merged.first_repeats, result.nnz, values);
    fence(exec, "spalier::assemble_numeric");
  }

 private:
  template <class Source>
  static void replay(const Call& call, const Exec& exec, const MatrixRef<Source, Index>& a) {
    call.replay([&] {
      return named_command("convert", save_matrix(call, exec, a, {}, a.value_array()),
                           " --op=assemble");
    });
  }
};

template <class Exec, class Value, class Index>
AssemblyMap<Exec> Assembly<Exec, Value, Index>::symbolic(
    const Exec& exec, MatrixRef<Value, Index> a, const Adaptors& adaptors,
    const CsrTarget<Value, Index>& target, PatternRef<Index>& result, const Options& options) {
  const Call call("assemble_symbolic", options);
  check_native_only(call, options);
  a.skips_minus_one = true;
  replay(call, exec, a);
  call.trace([&] { return join(a.describe(adaptors.op), "; on ", Exec::name(), ": native"); });
  SourceRecord source = SourceRecord::of(call, exec, a, adaptors);
  source.take_fingerprint(exec, a);
  const PatternFacts& facts = source.facts;
  if (facts.sorted && !adaptors.triangle) target.check_count(call, facts.entries);
  const MappedCsr<Index> mapped = list_assembled(exec, a, facts, adaptors);
  const Merge<Exec, Index> merge(exec, mapped);
  target.check_count(call, merge.distinct());
  const CsrArrays<Value, Index> arrays = target.allocate_pattern(source.rows(), merge.distinct());
  const PositionArray first_repeats = merge.write(exec, arrays.offsets, arrays.indices);
  result = as_pattern_ref<Index>(filled(arrays, source.rows(), source.cols(), merge.distinct()).csr,
                                 Order::sorted);

  const auto positions = allocate_view<std::int64_t>("spalier::assemble::positions", exec, a.nnz);
  find_destinations(exec, mapped.origins.reader(), first_repeats.reader(), result.nnz,
                    positions.data(), a.nnz);
  const SourceRecord of_result = SourceRecord::of(call, exec, result);
  fence(exec, "spalier::assemble_symbolic");
  return {source, of_result, mapped.origins, first_repeats, positions};
}

/// The state of a plan. Matrix is the type of the results.
template <class Exec, class Matrix>
struct AssemblyState {
  static constexpr const char* when_empty = "the plan is empty (never made, or moved from)";

  ResultPattern<Exec, Matrix> result;
  AssemblyMap<Exec> map = {};

  /// Waits.
  template <class Value, class Index>
  static std::shared_ptr<const AssemblyState> make(const Exec& exec,
                                                   const MatrixRef<Value, Index>& a,
                                                   const Adaptors& adaptors,
                                                   const Options& options) {
    auto state = std::make_shared<AssemblyState>(AssemblyState{{options.base}});
    state->map = Assembly<Exec, Value, Index>::symbolic(
        exec, a, adaptors, state->result.views.target(exec, options.base), state->result.pattern,
        options);
    return state;
  }

  std::int64_t bytes() const { return result.bytes() + map.bytes(); }
};

}  // namespace spalier::detail::convert

namespace spalier::detail {
#define SPALIER_INSTANCES_OF_ASSEMBLY(linkage, Exec, Value, Index) \
  linkage template struct convert::Assembly<Exec, Value, Index>;
SPALIER_FOR_EACH_PRECOMPILED_TYPE(SPALIER_INSTANCES_OF_ASSEMBLY, extern)
}  // namespace spalier::detail
