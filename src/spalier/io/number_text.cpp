#include <spalier/io/number_text.hpp>
#include <spalier/io/real_bits.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string>

namespace spalier::detail {
namespace {

constexpr std::string_view payload_prefix = "(0x";

/// Gives a NaN the fraction bits that its text names, if they fit.
template <class Real>
void restore_payload(std::string_view text, Real& value) {
  using Nan = RealBits<Real>;
  typename Nan::Bits payload = 0;
  if (const std::size_t at = text.find(payload_prefix); at != std::string_view::npos) {
    std::from_chars(text.data() + at + payload_prefix.size(), text.data() + text.size(), payload,
                    16);
  }
  if (payload == 0 || payload > Nan::fraction) payload = Nan::quiet;
  const typename Nan::Bits result =
      (text[0] == '-' ? ~Nan::magnitude : 0) | Nan::infinity | payload;
  std::memcpy(&value, &result, sizeof value);
}

std::string_view without_plus(std::string_view text) {
  return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

/// Whether a well-formed number that is out of range is so by being tiny.
bool is_tiny(std::string_view text) {
  const std::size_t e = std::min(text.find_first_of("eE"), text.size());
  const std::string_view digits = text.substr(0, e);
  const auto point = static_cast<double>(std::min(digits.find('.'), digits.size()));
  const auto first = static_cast<double>(digits.find_first_of("123456789"));
  const std::string_view power = without_plus(text.substr(std::min(e + 1, text.size())));
  double exponent = 0;
  if (std::from_chars(power.data(), power.data() + power.size(), exponent).ec ==
      std::errc::result_out_of_range) {
    return power[0] == '-';
  }
  return point - first + exponent < 0;
}

template <class Real>
Parsed parse_c_syntax(std::string_view text, Real& value) {
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop != end || error == std::errc::invalid_argument) return Parsed::malformed;
  if (error == std::errc::result_out_of_range) {
    if (!is_tiny(text)) return Parsed::too_large;
    value = text[0] == '-' ? -Real(0) : Real(0);
  } else if (RealBits(value).is_nan()) {
    restore_payload(text, value);
  }
  return Parsed::number;
}

}  // namespace

template <class Real>
Parsed parse_real(std::string_view text, Real& value) {
  text = without_plus(text);
  const Parsed result = parse_c_syntax(text, value);
  if (result != Parsed::malformed) return result;

  std::string respelled(text);
  const std::size_t mark = respelled.find_first_of("dDqQ+-", 1);
  if (mark == std::string::npos) return Parsed::malformed;
  if (respelled[mark] != '+' && respelled[mark] != '-') {
    respelled[mark] = 'e';
  } else if (respelled.size() - mark == 4 && respelled.find('.') < mark) {
    respelled.insert(mark, "e");  // Fortran drops the letter before an exponent of three digits
  }
  return parse_c_syntax(respelled, value);
}

Parsed parse_integer(std::string_view text, std::int64_t& value) {
  text = without_plus(text);
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (stop == end && error == std::errc()) return Parsed::number;
  double real = 0;
  const Parsed result = parse_real(text, real);
  if (result != Parsed::number) return result;
  if (!RealBits(real).is_finite() || real != std::trunc(real)) return Parsed::malformed;
  // "1.000" could as well be a thousand.
  const std::size_t point = text.find('.');
  if (point != std::string_view::npos && text.size() - point == 4) return Parsed::malformed;
  if (std::abs(real) > 0x1p53) return Parsed::too_large;
  value = static_cast<std::int64_t>(real);
  return Parsed::number;
}

template <class Real>
char* print_real(char* target, Real value) {
  char* const limit = target + longest_number;
  target = std::to_chars(target, limit, value).ptr;
  using Nan = RealBits<Real>;
  const auto payload = Nan(value).bits & Nan::fraction;
  if (!Nan(value).is_nan() || payload == Nan::quiet) return target;
  target = std::to_chars(std::copy(payload_prefix.begin(), payload_prefix.end(), target), limit,
                         payload, 16)
               .ptr;
  *target = ')';
  return target + 1;
}

char* print_integer(char* target, std::int64_t value) {
  return std::to_chars(target, target + longest_number, value).ptr;
}

template Parsed parse_real(std::string_view, float&);
template Parsed parse_real(std::string_view, double&);
template char* print_real(char*, float);
template char* print_real(char*, double);

}  // namespace spalier::detail
