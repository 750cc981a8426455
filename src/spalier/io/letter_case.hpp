// Words and file names that may come in any case.
#pragma once

#include <algorithm>
#include <string_view>

namespace spalier::detail {

/// Unlike strcasecmp, it does not depend on the locale.
inline bool equal_ignoring_case(std::string_view text, std::string_view lower_case) {
  return std::equal(
      text.begin(), text.end(), lower_case.begin(), lower_case.end(),
      [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; });
}

}  // namespace spalier::detail
