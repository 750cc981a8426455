#include "solver/table.hpp"

#include "driver/cells.hpp"

namespace spalier::bench {

namespace {

/// The mode without what says how the method is stored.
std::string method_of(const Measurement& m) {
  const bool has_prefix = m.mode.rfind("narrow-", 0) == 0 || m.mode.rfind("csr-", 0) == 0;
  return has_prefix ? m.mode.substr(m.mode.find('-') + 1) : m.mode;
}

}  // namespace

std::string solver_table(const Result& result) {
  const Columns columns{{37, 11, 9, 11, 11, 7, 11, 9, 8}};
  std::string table = title_of(result) + "; " + result.note + '\n' +
                      columns.row("", {"iterations", "residual", "set-up", "solve", "+-", "total",
                                       "speed-up", "memory"});
  for (const Measurement& m : result.measurements) {
    const std::string name = m.mode + ", " + m.library;
    if (!m.has_time()) {
      table += columns.row(name + m.excuse(), {});
      continue;
    }
    const Measurement* const peer =
        least_of(result, &Measurement::total_seconds, [&](const Measurement& other) {
          return other.is_peer() && method_of(other) == method_of(m);
        });
    table += columns.row(
        name, {std::to_string(m.convergence.iterations), scientific(m.convergence.residual),
               duration(m.set_up_seconds), duration(m.seconds), fixed(50 * m.spread, 1, "%"),
               duration(m.total_seconds()),
               peer != nullptr ? fixed(peer->total_seconds() / m.total_seconds(), 2, "x") : "",
               m.bytes > 0 ? fixed(m.bytes / result.csr_bytes, 2, "x") : ""});
  }
  const auto is_own = [](const Measurement& m) { return !m.is_peer(); };
  if (const Measurement* const once = least_of(result, &Measurement::total_seconds, is_own)) {
    table += "  Spalier's fastest method is " + once->mode + " with its set-up, and " +
             least_of(result, &Measurement::seconds, is_own)->mode + " without.\n";
  }
  return table;
}

}  // namespace spalier::bench
