// The library's settings, as the environment would give them, for a part of one test.
#pragma once

#include <spalier/core/settings.hpp>

#include <gtest/gtest.h>

#include <functional>
#include <string>

namespace spalier::test {

/// Changes the library's settings for one scope.
class ScopedSettings {
 public:
  ScopedSettings() = default;
  ScopedSettings(const ScopedSettings&) = delete;
  ScopedSettings& operator=(const ScopedSettings&) = delete;
  ~ScopedSettings() { detail::settings() = saved_; }
  detail::Settings* operator->() const { return &detail::settings(); }

 private:
  detail::Settings saved_ = detail::settings();
};

/// What SPALIER_LOG=trace prints during `work`.
inline std::string trace_of(const std::function<void()>& work) {
  const ScopedSettings settings;
  settings->trace = true;
  testing::internal::CaptureStderr();
  work();
  return testing::internal::GetCapturedStderr();
}

}  // namespace spalier::test
