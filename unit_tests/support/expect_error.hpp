// EXPECT_TRUE(throws(code, "words of the message", [&] { ... })).
#pragma once

#include <spalier/core/error.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <optional>

namespace spalier::test {

inline testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

inline testing::AssertionResult throws(ErrorCode code, const std::string& part,
                                       const std::function<void()>& call,
                                       std::optional<std::int64_t> row = {}) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() == code && error.row() == row.value_or(error.row()))
      return contains(error.what(), part);
    return testing::AssertionFailure() << "code " << static_cast<int>(error.code()) << ", row "
                                       << error.row() << ": " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace spalier::test
