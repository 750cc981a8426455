#include "factor/table.hpp"

#include "driver/cells.hpp"

namespace spalier::bench {

std::string factor_table(const Result& result) {
  const Columns columns{{25, 11, 9, 11, 9, 11, 7, 9, 8}};
  std::string table =
      title_of(result) + ", and " + fixed(result.result_entries, 0) + " in L and U\n" +
      columns.row(
          "", {"set-up", "speed-up", "update", "speed-up", "apply", "+-", "speed-up", "memory"});
  std::string details;
  for (const Measurement& m : result.measurements) {
    if (!m.has_time()) {
      table += columns.row(m.label() + m.excuse(), {});
      continue;
    }
    const auto speed_up = [&](double Measurement::*phase) {
      const Measurement* const peer = least_of(result, phase, std::mem_fn(&Measurement::is_peer));
      return peer != nullptr && m.*phase > 0 ? fixed(peer->*phase / m.*phase, 2, "x") : "";
    };
    if (m.mode == "spmv") {
      table += columns.row(m.label(), {"", "", "", "", duration(m.seconds)});
      continue;
    }
    table +=
        columns.row(m.label(), {duration(m.set_up_seconds), speed_up(&Measurement::set_up_seconds),
                                duration(m.update_seconds), speed_up(&Measurement::update_seconds),
                                duration(m.seconds), fixed(50 * m.spread, 1, "%"),
                                speed_up(&Measurement::seconds),
                                m.bytes > 0 ? fixed(m.bytes / result.csr_bytes, 2, "x") : ""});
    if (m.mode != "narrow") details += "  " + m.label() + ": " + m.detail + '\n';
  }
  return table + details;
}

}  // namespace spalier::bench
