// Fills the values of a merged pattern, with a thread for each: repeats are added in the order of
// the source, in at least single precision, and rounded once.
#pragma once

#include <spalier/kernels/pattern/cpu_sum_repeats.hpp>

namespace spalier::detail {

template <class Value, class Source>
struct MergedValues {
  using Sum = SumOf<Value, Source>;

  ValueSource<Source> source;
  Positions first_repeats;  ///< empty if there are no repeats

  KOKKOS_FORCEINLINE_FUNCTION Sum term(std::int64_t k) const { return value_cast<Sum>(source[k]); }

  KOKKOS_FORCEINLINE_FUNCTION Sum unrounded(std::int64_t entry) const {
    std::int64_t k = first_repeats.or_itself(entry);
    Sum sum = term(k);
    for (const std::int64_t end = first_repeats.or_itself(entry + 1); ++k < end;) sum += term(k);
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION Value operator[](std::int64_t entry) const {
    return value_cast<Value>(unrounded(entry));
  }
};

template <class Value, class Source>
struct SumRepeats {
  MergedValues<Value, Source> merged;
  Value* values;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const { values[entry] = merged[entry]; }
};

template <class Value, class Source>
struct CastValues {
  const Source* from;
  Value* to;

  KOKKOS_FUNCTION void operator()(std::int64_t entry) const {
    to[entry] = value_cast<Value>(from[entry]);
  }
};

/// Writes `count` merged values. Without origins or repeats, the target may be the source.
template <class Exec, class Value, class Source>
void sum_repeats(const Exec& exec, const ValueSource<Source>& source, Positions first_repeats,
                 std::int64_t count, Value* values) {
  if (first_repeats.empty() && source.is_as_stored()) {
    if constexpr (std::is_same_v<Value, Source>) {
      return copy_elements(exec, source.values, values, count);
    } else {
      return for_each_light("spalier::values::cast", exec, count,
                            CastValues<Value, Source>{source.values, values});
    }
  }
  if constexpr (is_cpu<Exec>) {
    const Positions& origins = source.origins;
    if (!first_repeats.empty() && !first_repeats.wide && !origins.empty() && !origins.wide &&
        source.gap == 0) {
      return cpu_sum_repeats(exec, source, static_cast<const std::uint32_t*>(first_repeats.data),
                             count, values);
    }
  }
  for_each("spalier::values::sum_repeats", exec, count,
           SumRepeats<Value, Source>{{source, first_repeats}, values});
}

}  // namespace spalier::detail
