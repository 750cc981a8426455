// What a sample of a pattern's rows says of it: whether it has blocks, and
// how far its entries lie from the diagonal.
#pragma once

#include <spalier/kernels/check/facts.hpp>

namespace spalier::detail::prepared {

template <class Index>
struct SampleRows {
  enum { entries, equal, far, size };

  CsrPattern<Index> a;
  std::int64_t step;
  std::int64_t band;

  KOKKOS_FUNCTION void operator()(std::int64_t item, Counts<size>& counts) const {
    constexpr std::int64_t most_compared = 64;
    // A hashed place keeps the sample from falling in step with a grid or with blocks.
    const std::int64_t row = item * step + static_cast<std::int64_t>(Findings::mix(item, 1) % step);
    if (row + 1 >= a.rows) return;
    const std::int64_t begin = a.offsets[row];
    const std::int64_t next = a.offsets[row + 1];
    const std::int64_t length = min(next - begin, most_compared);
    const std::int64_t both = min(length, a.offsets[row + 2] - next);
    counts[entries] += length;
    for (std::int64_t k = 0; k < length; ++k) {
      const Index column = a.column(begin + k);
      counts[far] += column - row > band || row - column > band;
      counts[equal] += k < both && a.column(next + k) == column;
    }
  }
};

/// Each is a share of the sampled entries, in percent.
struct RowSample {
  int equal;  ///< the next row has the same column in the same place
  int far;    ///< further from the diagonal than the band

  /// Waits.
  template <class Exec, class Index>
  static RowSample of(const Exec& exec, const CsrPattern<Index>& a, std::int64_t band = 0) {
    using Sample = SampleRows<Index>;
    constexpr std::int64_t samples = 1024;
    const std::int64_t step = divide_up(a.rows, samples);
    const auto counts = reduce<Kokkos::Sum, Counts<Sample::size>>(
        "spalier::prepared::sample", exec, divide_up(a.rows, step), Sample{a, step, band});
    const auto share = [&](int which) {
      return static_cast<int>(100 * counts[which] / max<std::int64_t>(counts[Sample::entries], 1));
    };
    return {share(Sample::equal), share(Sample::far)};
  }
};

}  // namespace spalier::detail::prepared
