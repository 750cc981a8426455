// Finds a finite value that a narrower type would turn into an infinity.
#pragma once

#include <spalier/core/numbers.hpp>
#include <spalier/portable/launch.hpp>

#include <cmath>

namespace spalier::detail {

template <class Value, class Source>
struct FindOverflow {
  const Source* values;

  KOKKOS_FUNCTION void operator()(std::int64_t entry, std::int64_t& first) const {
    for (int part = 0; part < parts_in<Source>; ++part) {
      const RealOf<Source> wide = part_of(values[entry], part);
      if (std::isfinite(wide) && !std::isfinite(static_cast<RealOf<Value>>(wide)))
        first = min(first, entry);
    }
  }
};

/// The first such value's position, or `count`. Waits, if Value is the narrower type.
template <class Value, class Exec, class Source>
std::int64_t first_overflow([[maybe_unused]] const Exec& exec,
                            [[maybe_unused]] const Source* values, std::int64_t count) {
  std::int64_t first = count;
  if constexpr (sizeof(RealOf<Value>) < sizeof(RealOf<Source>)) {
    Kokkos::parallel_reduce("spalier::values::find_overflow", Range<Exec>(exec, 0, count),
                            FindOverflow<Value, Source>{values}, Kokkos::Min<std::int64_t>(first));
  }
  return min(first, count);
}

}  // namespace spalier::detail
