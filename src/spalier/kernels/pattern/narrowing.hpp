// Refuses finite values that would be stored as an infinity: by a narrower type, or as the sum of
// repeats.
#pragma once

#include <spalier/kernels/pattern/sum_repeats.hpp>
#include <spalier/portable/scan.hpp>

#include <cfloat>
#include <cmath>

namespace spalier::detail {

/// Whether Value has a smaller range than Source, or may have.
template <class Value, class Source>
inline constexpr bool narrows = sizeof(RealOf<Value>) <= sizeof(RealOf<Source>) &&
                                !std::is_same_v<RealOf<Value>, RealOf<Source>>;

/// The largest finite number of a real type. bhalf_t gets half_t's, which is less.
template <class Real>
inline constexpr double surely_finite = is_half<Real>       ? 65504
                                        : sizeof(Real) == 4 ? FLT_MAX
                                                            : DBL_MAX;

/// A quick look through the source in its own order. It counts the values with a part above a
/// limit.
template <class Source>
struct CountLargeValues {
  const Source* values;
  WideRealOf<Source> limit;

  KOKKOS_FUNCTION void operator()(std::int64_t position, std::int64_t& large) const {
    for (int part = 0; part < parts_in<Source>; ++part)
      large += ::fabs(part_of(values[position], part)) > limit ? 1 : 0;
  }
};

/// Finds the first value that overflows. It gives twice the position in the source, plus one if the
/// value is a sum of repeats.
template <class Value, class Source>
struct FindOverflow {
  MergedValues<Value, Source> values;

  KOKKOS_FUNCTION void operator()(std::int64_t entry, std::int64_t& first) const {
    const Value stored = values[entry];
    const std::int64_t begin = values.first_repeats.or_itself(entry);
    const std::int64_t end = values.first_repeats.or_itself(entry + 1);
    for (int part = 0; part < parts_in<Value>; ++part) {
      bool overflows = !is_finite(part_of(stored, part));
      for (std::int64_t k = begin; overflows && k < end; ++k)
        overflows = is_finite(part_of(values.term(k), part));
      if (overflows)
        first = min(first, 2 * values.source.codes.plain(values.source.origins.or_itself(begin)) +
                               (end - begin > 1 ? 1 : 0));
    }
  }
};

/// Throws `overflow` if one of `count` merged values is infinite, although its terms are finite.
/// `terms` is how many values of the source they hold. It waits, unless nothing is narrowed or
/// added.
template <class Exec, class Value, class Source>
void check_range(const Call& call, const Exec& exec, const MergedValues<Value, Source>& values,
                 std::int64_t count, const MatrixShape& source, std::int64_t terms,
                 bool names_position = true) {
  const bool adds = !values.first_repeats.empty();
  if (!narrows<Value, Source> && !adds) return;
  if (terms == source.nnz && values.source.gap == 0) {
    using Real = WideRealOf<Source>;
    const double limit = min(surely_finite<RealOf<Value>>, surely_finite<Real>) /
                         (adds ? 2 * static_cast<double>(terms + 1) : 1);
    const CountLargeValues<Source> screen{values.source.values, static_cast<Real>(limit)};
    if (reduce<Kokkos::Sum, std::int64_t>("spalier::values::find_large", exec, terms, screen) == 0)
      return;
  }
  const std::int64_t found = find_least("spalier::values::find_overflow", exec, count,
                                        FindOverflow<Value, Source>{values}, 2 * source.nnz);
  if (found == 2 * source.nnz) return;
  const char* const type = name_of(kind_of<Value>);
  if (found % 2 == 1)
    call.fail(ErrorCode::overflow,
              "the repeats of an entry are finite, but their sum is too large for ", type);
  const std::int64_t position = found / 2;
  call.fail(ErrorCode::overflow,
            !names_position ? "an entry"
            : source.format == Format::ell
                ? join("values(", position % source.rows, ", ", position / source.rows, ")")
                : join("values[", position, "]"),
            " is finite, but too large for ", type);
}

}  // namespace spalier::detail
