#include <spalier/core/error.hpp>
#include <spalier/core/settings.hpp>

#include <algorithm>
#include <cstdlib>
#include <initializer_list>

namespace spalier::detail {
namespace {

/// The position of a variable's value among `words`, or `unset`.
int choice(const char* variable, std::initializer_list<std::string_view> words, int unset) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return unset;
  const auto* found = std::find(words.begin(), words.end(), value);
  if (found != words.end()) return static_cast<int>(found - words.begin());
  std::string known;
  for (const std::string_view word : words) known += join(known.empty() ? "" : ", ", word);
  fail(ErrorCode::invalid_value, "the environment has ", variable, "=", value,
       " (expected one of: ", known, ")");
}

}  // namespace

Settings read_settings() {
  const int widest = static_cast<int>(widest_instruction_set());
  Settings result;
  const int log = choice("SPALIER_LOG", {"off", "trace", "bench"}, 0);
  result.trace = log == 1;
  result.bench = log == 2;
  if (const char* const folder = std::getenv("SPALIER_LOG_DIR")) result.log_dir = folder;
  result.check = choice("SPALIER_CHECK", {"0", "1"}, 0) == 1;
  result.simd = static_cast<InstructionSet>(
      std::min(widest, choice("SPALIER_SIMD", {"portable", "avx2", "avx512"}, widest)));
  return result;
}

Settings& settings() {
  static Settings current = read_settings();
  return current;
}

}  // namespace spalier::detail
