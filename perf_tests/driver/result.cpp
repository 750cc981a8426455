#include "driver/result.hpp"

#include "driver/cells.hpp"

#include <cmath>

namespace spalier::bench {
namespace {

/// A native product may need none beyond its result.
bool has_memory(const Measurement& m) {
  return m.mode != "plain" && (m.bytes > 0 || (m.library == "native" && m.mode == "whole"));
}

/// The fastest measurement that `accept` takes, or null.
template <class Accept>
const Measurement* fastest(const Result& result, const Accept& accept) {
  return least_of(result, &Measurement::seconds, accept);
}

bool is_on_explicit_transpose(const Measurement& m) { return m.mode.rfind("explicit", 0) == 0; }

bool is_on_sliced_ell(const Measurement& m) { return m.mode.find("sell") != std::string::npos; }

/// Whether two times differ by less than their +- together.
bool is_within_noise(const Measurement& a, const Measurement& b) {
  return std::fabs(a.seconds - b.seconds) < (a.spread * a.seconds + b.spread * b.seconds) / 2;
}

/// After how many calls a set-up has paid for itself against the same library without one.
std::string pay_off(const Result& result, const Measurement& m) {
  const Measurement* plain = fastest(result, [&](const Measurement& other) {
    return other.library == m.library && other.mode == "plain";
  });
  if (plain == nullptr || (m.mode != "prepared" && m.mode != "sell" && m.mode != "live")) return "";
  if (is_within_noise(m, *plain)) return "unclear";
  return m.seconds < plain->seconds
             ? fixed(std::ceil(m.set_up_seconds / (plain->seconds - m.seconds)), 0)
             : "never";
}

/// The times over which speed-ups are taken. Each is null if there is no such time.
struct Baselines {
  const Measurement* peer;           ///< the fastest peer that was given Spalier's operands
  const Measurement* csr;            ///< the same without sliced ELL, if that was timed
  const Measurement* explicit_peer;  ///< the fastest peer that was given the explicit transpose
};

Baselines baselines_of(const Result& result) {
  const auto is_peer = [](const Measurement& m) {
    return m.is_peer() && !is_on_explicit_transpose(m);
  };
  const Measurement* sliced =
      fastest(result, [&](const Measurement& m) { return is_peer(m) && is_on_sliced_ell(m); });
  const Measurement* csr =
      fastest(result, [&](const Measurement& m) { return is_peer(m) && !is_on_sliced_ell(m); });
  return {fastest(result, is_peer), sliced != nullptr ? csr : nullptr,
          fastest(result, is_on_explicit_transpose)};
}

std::string speed_up(const Measurement& m, const Measurement* baseline) {
  return baseline != nullptr ? fixed(baseline->seconds / m.seconds, 2, "x") : "";
}

void print_rows(std::ostream& out, const Result& result, const Baselines& baselines) {
  const Columns columns{{25, 11, 7, 9, 8, 7, 9, 11, 9, 8, 10}};
  const double floor = result.floor_bytes / result.bandwidth;
  std::vector<std::string> cells{"time",     "+-",     "GFLOP/s", "GB/s",  "floor",
                                 "speed-up", "set-up", "pays at", "memory"};
  if (baselines.csr != nullptr) cells.emplace_back("over CSR");
  out << columns.row("", cells);
  for (const Measurement& m : result.measurements) {
    if (!m.has_time()) {
      out << columns.row(m.label() + m.excuse(), {});
      continue;
    }
    cells = {duration(m.seconds),
             fixed(50 * m.spread, 1, "%"),
             result.flops > 0 ? fixed(result.flops / m.seconds / 1e9, 1) : "",
             fixed(result.floor_bytes / m.seconds / 1e9, 1),
             fixed(100 * floor / m.seconds, 0, "%"),
             speed_up(m, baselines.peer),
             m.mode == "plain" || m.mode == "whole" ? "" : duration(m.set_up_seconds),
             pay_off(result, m),
             has_memory(m) ? fixed(m.bytes / result.csr_bytes, 2, "x") : ""};
    if (baselines.csr != nullptr) cells.push_back(speed_up(m, baselines.csr));
    out << columns.row(m.label(), cells);
  }
}

void print_comparisons(std::ostream& out, const Result& result, const Baselines& baselines) {
  if (baselines.peer != nullptr) {
    out << "  Speed-up is over the fastest peer: " << baselines.peer->label() << ".\n";
    if (result.index_bytes != 4) out << "  The peers have 32-bit indices.\n";
  }
  for (const Measurement& m : result.measurements) {
    if (m.is_peer() || !m.has_time()) continue;
    const Measurement* on_transpose = m.mode == "prepared" ? baselines.explicit_peer : nullptr;
    if (on_transpose != nullptr) {
      out << "  Over the fastest peer on the explicit transpose (" << on_transpose->label() << "), "
          << m.label() << " has " << speed_up(m, on_transpose) << ".\n";
    }
    for (const Measurement* other : {baselines.peer, on_transpose}) {
      if (other == nullptr || !is_within_noise(m, *other)) continue;
      out << "  The noise exceeds the difference between " << m.label() << " and " << other->label()
          << ".\n";
    }
  }
}

void print_details(std::ostream& out, const Result& result) {
  for (const Measurement& m : result.measurements) {
    const bool is_aside = (m.mode == "plain" && !result.shows_plain_details) ||
                          m.mode == "explicit" || m.mode == "narrow" || m.mode == "spmv";
    if (!m.has_time() || is_aside || m.detail.empty()) continue;
    out << "  " << (m.mode == "prepared" ? m.library : m.label()) << ": " << m.detail;
    if (m.bytes_in_use > m.bytes)
      out << "; memory grows to " << fixed(m.bytes_in_use / result.csr_bytes, 2, "x") << " in use";
    out << '\n';
  }
}

}  // namespace

std::string title_of(const Result& result) {
  return '\n' + result.title + ": " + fixed(result.rows, 0) + " x " + fixed(result.cols, 0) + ", " +
         fixed(result.nnz, 0) + " entries";
}

std::string table_of(const Result& result) {
  std::ostringstream out;
  out << title_of(result)
      << (result.levels > 0
              ? " in " + fixed(result.levels, 0, result.levels > 1 ? " levels" : " level")
              : "")
      << (result.result_entries > 0 ? ", and " + fixed(result.result_entries, 0) + " in the result"
                                    : "")
      << "; floor " << duration(result.floor_bytes / result.bandwidth) << '\n';
  const Baselines baselines = baselines_of(result);
  print_rows(out, result, baselines);
  print_comparisons(out, result, baselines);
  print_details(out, result);
  return out.str();
}

std::string legend() {
  return R"(
time     The median sample. +- is half the samples' interquartile range, so one repeat shows none.
floor    The time to move the CSR arrays and the other operands once, at the speed of a copy, over
         the measured time. Caches and compressed indices can take it past 100%.
pays at  The number of calls after which the set-up has paid for itself, against the same library's
         plain call. It is unclear if the noise exceeds the difference between the two.
memory   What the library holds beside the matrix, over the size of the CSR arrays.
)";
}

}  // namespace spalier::bench
