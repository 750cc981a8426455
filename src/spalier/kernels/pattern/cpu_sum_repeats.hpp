// Sums each entry's repeats on a CPU, in the order of the source. They lie scattered over the
// source, where the processor's own prefetcher cannot follow, so each is asked for long before its
// turn.
#pragma once

#include <spalier/kernels/cpu_parts.hpp>
#include <spalier/kernels/pattern/mapped_csr.hpp>
#include <spalier/portable/launch.hpp>
#include <spalier/portable/prefetch.hpp>

#include <algorithm>

namespace spalier::detail {

/// A longer way ahead hides more of the memory's latency, and keeps more lines in the cache.
inline constexpr std::int64_t terms_ahead = 1024;

/// Entry k is the sum of the terms from firsts[k] on. `source` has origins of 32 bits, and no
/// gaps.
template <class Exec, class Value, class Source>
void cpu_sum_repeats(const Exec& exec, const ValueSource<Source>& source,
                     const std::uint32_t* firsts, std::int64_t entries, Value* values) {
  using Sum = SumOf<Value, Source>;
  const auto* const origins = static_cast<const std::uint32_t*>(source.origins.data);
  const std::int64_t terms = firsts[entries];
  const int parts = cpu_parts(exec, terms);
  for_each_part("spalier::values::sum_repeats", exec, parts, [=](int part) {
    const auto first_of = [&](int which) {
      return std::lower_bound(firsts, firsts + entries, share_begin(terms, which, parts)) - firsts;
    };
    const std::int64_t last = terms - 1;
    const auto term = [&](std::int64_t k) {
      prefetch_ahead(source.values, origins[min(k + terms_ahead, last)] * sizeof(Source));
      return value_cast<Sum>(origins[k] < source.codes.slots
                                 ? conjugate_if(source.conjugate, source.values[origins[k]])
                                 : source.derived(origins[k]));
    };
    for (std::int64_t entry = first_of(part), end = first_of(part + 1); entry < end; ++entry) {
      std::int64_t k = firsts[entry];
      Sum sum = term(k);
      for (const std::int64_t stop = firsts[entry + 1]; ++k < stop;) sum += term(k);
      values[entry] = value_cast<Value>(sum);
    }
  });
}

}  // namespace spalier::detail
