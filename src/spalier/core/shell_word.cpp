#include <spalier/core/error.hpp>
#include <spalier/core/shell_word.hpp>

#include <algorithm>

namespace spalier::detail {

std::string shell_word(const std::string& text) {
  constexpr const char* plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
  // Only printf can spell a control character in every shell.
  const bool needs_printf = std::any_of(text.begin(), text.end(), is_control);
  std::string word = "'";
  for (const char letter : text) {
    if (needs_printf && (is_control(letter) || letter == '\\')) {
      word += join("\\0", letter / 64, letter / 8 % 8, letter % 8);
    } else {
      word += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
  }
  return needs_printf ? join("\"$(printf %b ", word, "')\"") : word + "'";
}

}  // namespace spalier::detail
