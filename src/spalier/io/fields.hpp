// Takes a line apart into words and numbers, and says what is wrong where one is missing or bad.
#pragma once

#include <spalier/io/line_reader.hpp>
#include <spalier/io/number_text.hpp>

namespace spalier::detail {

class Fields {
 public:
  Fields(const LineReader& reader, std::string_view line)
      : reader_(reader), next_(line.data()), end_(line.data() + line.size()) {}

  /// Whether only blanks or a comment are left.
  bool at_end() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
    return next_ == end_ || *next_ == '%';
  }

  std::string_view word(const char* what) {
    if (at_end()) reader_.reject("the line ends where ", what, " should be");
    const char* const first = next_;
    while (next_ != end_ && !is_blank(*next_)) ++next_;
    return {first, static_cast<std::size_t>(next_ - first)};
  }

  std::int64_t integer(const char* what) {
    // Nearly every index is a few plain digits, and reading them here saves a second pass.
    constexpr int safe_digits = 18;
    at_end();
    std::int64_t value = 0;
    const char* digit = next_;
    for (; digit != end_ && digit - next_ < safe_digits && *digit >= '0' && *digit <= '9';
         ++digit) {
      value = value * 10 + (*digit - '0');
    }
    if (digit != next_ && (digit == end_ || is_blank(*digit))) {
      next_ = digit;
      return value;
    }
    const std::string_view text = word(what);
    const Parsed result = parse_integer(text, value);
    if (result == Parsed::too_large) reader_.reject(what, " ", quoted(text), " is too large");
    if (result == Parsed::malformed)
      reader_.reject(what, " ", quoted(text), " is not a whole number");
    return value;
  }

  template <class Real>
  Real real(const char* what) {
    const std::string_view text = word(what);
    Real value = 0;
    const Parsed result = parse_real(text, value);
    if (result == Parsed::too_large) {
      reader_.fail_at(reader_.number(), ErrorCode::overflow, what, " ", quoted(text),
                      " is too large for ", sizeof(Real) == 4 ? "float" : "double");
    }
    if (result == Parsed::malformed) {
      reader_.reject(what, " ", quoted(text), " is not a number",
                     text.find(',') != std::string_view::npos
                         ? " (numbers take a decimal point, and no comma)"
                         : "");
    }
    return value;
  }

  void expect_end(const char* after) {
    if (!at_end()) reader_.reject("unexpected ", quoted(word("")), " after ", after);
  }

  /// Short and printable, whatever the file holds.
  static std::string quoted(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
    return join("\"", shown, text.size() > longest ? "...\"" : "\"");
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t'; }

  const LineReader& reader_;
  const char* next_;
  const char* end_;
};

/// Moves to the next line that is neither blank nor a comment; false at the end.
inline bool next_content(LineReader& reader, std::string_view& line) {
  while (reader.next(line)) {
    if (!Fields(reader, line).at_end()) return true;
  }
  return false;
}

}  // namespace spalier::detail
