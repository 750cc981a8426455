// Quotes a path for a command that the user may paste.
#pragma once

#include <string>

namespace spalier::detail {

/// The text as one word of a POSIX shell, on one line and without control characters.
std::string shell_word(const std::string& text);

}  // namespace spalier::detail
