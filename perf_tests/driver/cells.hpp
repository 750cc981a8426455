// The text of a table's cells and rows.
#pragma once

#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

namespace spalier::bench {

inline std::string fixed(double value, int digits, const char* unit = "") {
  std::ostringstream text;
  text << std::fixed << std::setprecision(digits) << value << unit;
  return text.str();
}

inline std::string scientific(double value) {
  std::ostringstream text;
  text << std::scientific << std::setprecision(1) << value;
  return text.str();
}

inline std::string duration(double seconds) {
  if (seconds < 1e-3) return fixed(seconds * 1e6, seconds < 1e-4 ? 2 : 1, " us");
  return seconds < 1 ? fixed(seconds * 1e3, 2, " ms") : fixed(seconds, 2, " s");
}

/// The widths of a table's columns. The first has the rows' names.
struct Columns {
  std::vector<int> widths;

  std::string row(const std::string& name, const std::vector<std::string>& cells) const {
    std::ostringstream out;
    out << "  " << std::left << std::setw(widths[0]) << name << std::right;
    for (std::size_t i = 0; i < cells.size(); ++i) out << std::setw(widths[i + 1]) << cells[i];
    return out.str() + '\n';
  }
};

}  // namespace spalier::bench
